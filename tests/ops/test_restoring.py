"""What happened after a backup, and must outlast its restore."""

import shutil
from contextlib import closing, contextmanager

import pytest

from service.channels.sms import reading
from service.settings import Settings
from tests.fixtures.make import PHONE
from tests.room import Room, code_in


@contextmanager
def restored(darkdiaries, folder, *args):
    """Into a new data folder, as after the loss of the old one."""
    done = darkdiaries("restore", *args, data_dir=folder)
    assert done.exit_code == 0, done.stderr
    room = Room(Settings(data_dir=folder), "diaries")
    room.said = done.output
    with closing(room.context):
        yield room


@pytest.fixture
def run(darkdiaries, database_url, tmp_path):
    (tmp_path / "safe").mkdir()
    return lambda *args: darkdiaries(*args, database_url=database_url)


def text(sid, body, sent_at=None, sender=PHONE):
    when = {reading.SENT_AT: str(sent_at.timestamp())} if sent_at else {}
    return reading.arrival({"MessageSid": sid, "From": sender, "Body": body} | when)


def test_whoever_was_erased_or_stopped_since_stays_so(real_room, run, darkdiaries, tmp_path):
    deleted, removed, stays = (real_room.phone().join() for _ in range(3))
    stopped = real_room.mailbox().join()
    run("backup", "safe/saved")
    deleted.say("DELETE " + code_in(deleted.say("DELETE"), "DELETE"))
    run("players", "remove", removed.address, "--yes")
    stopped.say("STOP")

    (ledger,) = (tmp_path / "safe").glob("*.ledger")
    assert not any(person.address in ledger.read_text() for person in (deleted, removed, stopped))
    with restored(darkdiaries, tmp_path / "new", "safe/saved") as room:
        assert "Restored 2 players" in room.said
        assert "2 erased since were left out, and 1 were stopped" in room.said
        assert {message["to"] for message in room.tomorrow()} == {stays.address}
        assert room.mailbox(stopped.address).export()["player"]["status"] == "stopped"
    left = b"".join(file.read_bytes() for file in (tmp_path / "new").iterdir())
    assert (stays.address.encode() in left, removed.address.encode() in left) == (True, False)


def test_the_data_folder_knows_when_the_backup_comes_from_elsewhere(real_room, run, darkdiaries, tmp_path):
    real_room.phone(PHONE).join()
    streamed = run("backup", "-").stdout_bytes
    run("players", "remove", PHONE, "--yes")
    (tmp_path / "new").mkdir()
    shutil.copy(next(tmp_path.glob("*.ledger")), tmp_path / "new")
    assert "Restored 0 players" in darkdiaries("restore", "-", typed=streamed, data_dir=tmp_path / "new").stdout
    blind = darkdiaries("restore", "-", typed=streamed, data_dir=tmp_path / "blind")
    assert ("Restored 1 player" in blind.stdout, "No ledger" in blind.stderr) == (True, True)


def test_an_erased_players_texts_are_not_stored_again(real_room, run, darkdiaries, tmp_path):
    real_room.phone(PHONE).join()
    run("backup", "safe/saved")
    code = code_in(real_room.phone(PHONE).say("DELETE"), "DELETE")
    texts = [text("SM1", "An unrepeatable secret."), text("SM2", f"DELETE {code}")]
    real_room.practice.receive(*texts)
    with restored(darkdiaries, tmp_path / "new", "safe/saved") as room:
        assert room.practice.receive(*texts) == []
        assert room.practice.receive(text("SM3", "JOIN"))


@pytest.mark.parametrize(("minutes", "is_erased"), [(1, True), (90, False)])
def test_a_delete_that_twilio_still_holds_needs_no_ledger(real_room, run, darkdiaries, tmp_path, minutes, is_erased):
    mara = real_room.phone(PHONE).join()
    (tmp_path / "alone").mkdir()
    (tmp_path / "alone/saved").write_bytes(run("backup", "-").stdout_bytes)
    real_room.wait(hours=1)
    confirmation = "DELETE " + code_in(mara.say("DELETE"), "DELETE")
    real_room.wait(minutes=minutes)
    sent_at = real_room.now
    with restored(darkdiaries, tmp_path / "new", "alone/saved") as room:
        room.wait(hours=12)
        room.practice.receive(text("SM1", confirmation, sent_at))
        assert (room.phone(PHONE).export() is None) == is_erased


def test_a_mailed_delete_needs_no_ledger_though_its_code_and_letter_are_lost(real_room, run, darkdiaries, tmp_path):
    ilse = real_room.mailbox().join()
    (tmp_path / "alone").mkdir()
    (tmp_path / "alone/saved").write_bytes(run("backup", "-").stdout_bytes)
    code = code_in(ilse.say("DELETE"), "DELETE")
    with restored(darkdiaries, tmp_path / "new", "alone/saved") as room:
        again = room.mailbox(ilse.address)
        assert again.export()
        again.say(f"DELETE {code}", to=ilse.received[-1])
        assert again.export() is None


def test_a_removal_can_be_undone_on_purpose_and_the_ledger_is_left_alone(real_room, run, darkdiaries, tmp_path):
    real_room.phone(PHONE).join()
    run("backup", "safe/saved")
    run("players", "remove", PHONE, "--yes")
    with restored(darkdiaries, tmp_path / "scratch", "safe/saved", "--as-it-was") as room:
        assert room.phone(PHONE).export()
    with restored(darkdiaries, tmp_path / "new", "safe/saved") as room:
        assert room.phone(PHONE).export() is None


def test_a_damaged_ledger_stops_the_restore(real_room, run, darkdiaries, tmp_path):
    real_room.phone().join()
    run("backup", "safe/saved")
    next((tmp_path / "safe").glob("*.ledger")).write_text("{")
    assert "ledger is damaged" in darkdiaries("restore", "safe/saved", data_dir=tmp_path / "new").stderr
