"""Blocks outlast a restore, and name no address."""

from hashlib import sha256

from service.players import safety
from service.store import blocks
from tests.conversation.insomnia.support import scenes
from tests.conversation.test_safety import CRUEL, meet
from tests.ops.test_restoring import restored


def test_blocks_from_before_and_after_the_backup_hold(real_room, darkdiaries, database_url, tmp_path):
    def run(*args):
        assert darkdiaries(*args, database_url=database_url).exit_code == 0

    (tmp_path / "safe").mkdir()
    mara, vic, zed = (real_room.phone().join(name=name) for name in ("Mara", "Vic", "Zed"))
    meet(real_room, mara, vic)
    vic.say(f"SHARE: {CRUEL}")
    run("players", "block", "early@example.org")
    run("backup", "safe/saved")
    late = real_room.mailbox("late@example.org").join()
    run("players", "block", zed.address)
    run("players", "block", late.address)
    mara.say("BLOCK")

    (ledger,) = (tmp_path / "safe").glob("*.ledger")
    assert not any(person.address in ledger.read_text() for person in (vic, zed, late))
    with restored(darkdiaries, tmp_path / "new", "safe/saved") as room:
        mara, vic, zed = (room.phone(person.address) for person in (mara, vic, zed))
        assert "The host has blocked" in zed.say("MEET ANYONE")
        for address in ("early@example.org", late.address):
            room.mailbox(address).say("JOIN", fresh=True)
            assert room.mailbox(address).export() is None
        room.mailbox("new@example.org").join()
        with room.context.read() as work:
            assert not blocks.blockers(work, 4, ())
        vic.say("SHARE: And again.")
        assert not any(line in scenes(mara) for line in (CRUEL, "And again."))
        room.tomorrow()
        assert "whom you have blocked" in meet(room, vic, mara)
        assert "Their line is back" in mara.say("UNBLOCK Vic")


def test_a_fingerprint_cannot_be_found_from_the_address_alone(room):
    mara, vic = room.phone().join(), room.phone().join(name="Vic")
    meet(room, mara, vic)
    mara.say("BLOCK")
    with room.context.read() as work:
        (stored,) = blocks.fingerprints_of(work, 2)
        assert stored == safety.fingerprint(work, vic.address) != sha256(vic.address.encode()).hexdigest()
        work.secret = "another installation's"
        assert stored != safety.fingerprint(work, vic.address)
