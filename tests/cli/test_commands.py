import json
import subprocess
import sys
from functools import partial

import pytest
from sqlalchemy import update

from service.settings import Settings
from service.store import blocks, tables
from service.store.context import Context
from tests.fixtures.make import MAILBOX, PHONE
from tests.ops.support import execute
from tests.process import run


@pytest.fixture
def players(darkdiaries, database_url):
    return partial(darkdiaries, "players", database_url=database_url)


def test_players_are_listed_counted_and_explained(real_room, players, darkdiaries, database_url):
    silent = real_room.phone().join()
    real_room.wait(days=9)
    active, paused, stopped = (real_room.phone().join() for _ in range(3))
    paused.say("PAUSE")
    stopped.say("STOP")
    (joining := real_room.phone()).say("JOIN")
    (unconfirmed := real_room.mailbox()).say("JOIN")
    active.say("A secret of my own.")

    listed = [line.split() for line in players("list").stdout.splitlines()[1:]]
    assert [line[1] for line in listed] == ["paused", "active", "paused", "stopped", "joining", "joining"]
    assert players("list", "--state", "active").stdout.splitlines()[1].split() == listed[1]
    assert "1 active, 2 paused, 1 stopped, 2 joining" in darkdiaries("status", database_url=database_url).stdout
    for person, why in {
        silent: "paused after 7 unanswered prompts",
        active: "Next prompt          2031-03-13 20:00 UTC",
        paused: "until they say RESUME",
        stopped: "they said STOP",
        joining: "until they have made a character",
        unconfirmed: "until they answer our first mail",
    }.items():
        shown = players("show", person.address).stdout
        assert why in shown
        assert ": sent" in shown
        assert "secret" not in shown


def test_a_player_is_found_however_the_address_is_typed(real_room, players):
    real_room.phone(PHONE).join()
    real_room.mailbox(MAILBOX).join()
    for typed in ("(202) 555-0101", "+1 202 555 0101", "12025550101", "1"):
        assert PHONE in players("show", typed).stdout
    assert MAILBOX in players("show", " Ilse <ILSE@Example.org>").stdout
    for typed in ("3", "9" * 30, "%", ""):
        assert "No player has the address" in players("show", typed).stderr


def test_pausing_and_resuming(real_room, players):
    mara = real_room.phone(PHONE).join()
    players("pause", PHONE)
    assert real_room.wait(days=2) == []
    assert players("resume", PHONE).stdout == "Next prompt: 2031-03-06 20:00 UTC.\n"
    assert real_room.tomorrow()
    mara.say("STOP")
    assert "every address is stopped" in players("resume", PHONE).stdout
    assert real_room.tomorrow() == []


def test_removing_asks_first(real_room, players):
    mara, ilse = real_room.phone(PHONE).join(), real_room.mailbox().join()
    assert players("remove", PHONE, typed="n\n").exit_code == 1
    assert mara.export()
    assert players("remove", PHONE, typed="y\n").exit_code == 0
    assert mara.export() is None
    assert {message["to"] for message in real_room.tomorrow()} == {ilse.address}


@pytest.mark.parametrize("command", ["status", "export 1", "backup saved", "players list", "retry aside --all"])
def test_a_mistyped_folder_gets_no_new_database(darkdiaries, tmp_path, command):
    refused = darkdiaries(*command.split(), data_dir=tmp_path / "mistyped")
    assert (refused.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert f"DARKDIARIES_DATA_DIR: there is no Dark Diaries database at {tmp_path}/mistyped" in refused.stderr


def test_postgresql_that_is_empty_or_refuses_us_is_explained(darkdiaries, postgres):
    with postgres.database("template0") as url:
        assert "there is no Dark Diaries database" in darkdiaries("status", database_url=url).stderr
        refused = darkdiaries("status", database_url=url.replace("open-sesame", "hunter2")).stderr
    assert all(part in refused for part in ("DARKDIARIES_DATABASE_URL", "password authentication failed"))
    assert "hunter2" not in refused


def test_a_file_that_is_not_a_database_is_explained(darkdiaries, tmp_path):
    (tmp_path / "diaries.sqlite3").write_text("Dear diary, " * 100)
    assert "is not a database that Dark Diaries can open" in darkdiaries("status").stderr


def test_help_loads_none_of_the_service():
    code = "import sys, service.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sqlalchemy", "pydantic", "flask", "rich", "celery"} & set(loaded)


@pytest.mark.parametrize("command", ["status", "players list", "invite", "invites list", "usage"])
def test_a_short_command_loads_no_more_than_it_needs(tmp_path, command):
    Context(Settings(data_dir=tmp_path / "data")).close()
    done = run(tmp_path, *command.split(), settings={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    slow = {"alembic", "phonenumbers", "jinja2", "flask", "rich", "service.games", "sqlalchemy.dialects.postgresql"}
    assert ("sqlalchemy" in loaded, "Error" in done.stderr, loaded & slow) == (True, False, set())


def test_status_fails_for_the_real_database_without_its_settings(real_room, darkdiaries, database_url):
    shown = darkdiaries("status", database_url=database_url)
    assert (shown.exit_code, "folder that holds its .env" in shown.stdout) == (1, True)


def test_export_goes_where_it_is_told_and_stays_private(real_room, darkdiaries, database_url, tmp_path):
    real_room.phone(PHONE).join()
    export = partial(darkdiaries, "export", PHONE, "-o", database_url=database_url)
    assert export("-").stdout.startswith("# The diary of Mara")
    assert "Give --format" in export("diary.htm").stderr
    assert not any((tmp_path / name).exists() for name in ("-", "diary.htm"))
    (old := tmp_path / "diary.htm").touch()
    old.chmod(0o644)
    export(old, "--format", "html")
    assert ("<!DOCTYPE html>" in old.read_text(), old.stat().st_mode & 0o777) == (True, 0o600)


def test_a_backup_that_cannot_be_written_is_named_as_it_was_typed(real_room, darkdiaries, database_url, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", path)

    real_room.phone().join()
    with monkeypatch.context() as patch:  # Permissions would not stop root.
        patch.setattr("os.mkdir", refuse)
        refused = darkdiaries("backup", "saved", database_url=database_url)
    assert refused.stderr.startswith("Error: saved cannot be written: Permission denied.")


def test_the_list_gives_character_day_and_last_reply(real_room, players):
    mara = real_room.phone(PHONE).join()
    real_room.tomorrow()
    mara.say("The kettle was already warm.")
    real_room.tomorrow()
    real_room.mailbox(MAILBOX).say("JOIN")
    playing, joining = json.loads(players("list", "--json").stdout)
    assert playing == {
        "id": 1,
        "state": "active",
        "character": "Mara",
        "day": 3,
        "last_reply": "2031-03-04T20:30:00+00:00",
        "next_due": "2031-03-06T20:00:00+00:00",
        "addresses": [PHONE],
    }
    assert (joining["character"], joining["day"]) == (None, None)
    assert "Mara       3    2031-03-04 20:30 UTC" in players("list").stdout
    assert players("list", "--state", "paused", "--json").stdout == "[]\n"
    execute(real_room.context, update(tables.diaries).values(state="{"))
    assert "(damaged)" in players("list").stdout


def test_show_says_why_a_message_was_ignored_or_held(real_room, players):
    mara, ilse = real_room.phone(PHONE).join(), real_room.mailbox(MAILBOX).join()
    mara.say(f"Liked “{mara.last}”")
    assert "ignored: a reaction to one of our texts" in players("show", PHONE).stdout
    ilse.say("A secret of my own, in a new mail.", fresh=True)
    real_room.mailbox("ilse@work.example.org").say("Another secret, from my desk.", to=ilse.received[-2])
    shown = players("show", MAILBOX).stdout
    assert all(why in shown for why in ("it answers no mail of ours", "it came from ilse@work.example.org"))
    assert "secret" not in shown


def test_an_hour_is_corrected(real_room, players):
    real_room.phone(PHONE).join()
    assert "Prompt time: 07:30 America/Chicago" in players("set", PHONE, "--time", "7:30am Chicago").stdout
    assert real_room.wait(hours=16) == []
    assert real_room.wait(hours=1)
    assert "The time was not changed" in players("set", PHONE, "--time", "whenever").stderr


@pytest.mark.parametrize(
    ("kind", "typed", "asked"), [("phone", "+1 202 555 0177", 0), ("mailbox", "New@Example.org", 1)]
)
def test_an_address_is_corrected_once_it_agrees(real_room, players, kind, typed, asked):
    old, other = (getattr(real_room, kind)().join() for _ in range(2))
    new = getattr(real_room, kind)(typed.replace(" ", "").lower())
    assert "is player 2's already" in players("set", old.address, "--address", other.address).stderr
    assert f"takes the place of {old.address}" in players("set", old.address, "--address", typed).stdout
    real_room.practice.context.wake_ups["email"]()
    real_room.tomorrow()
    assert len(new.received) == asked
    assert "now writes in Mara's diary" in new.say("OK")
    assert {message["to"] for message in real_room.tomorrow()} == {new.address, other.address}


def test_reports_are_listed_for_scripts(real_room, players):
    for _ in range(2):
        real_room.phone().join()
    real_room.context.write(lambda work: blocks.hear(work, 1, 2, "Ilse", "I know where you sleep."))
    real_room.context.write(lambda work: blocks.report(work, 1, 2))
    assert json.loads(players("reports", "--json").stdout) == [
        {"at": "2031-03-03T20:30:00+00:00", "by": 1, "about": 2, "name": "Ilse", "lines": ["I know where you sleep."]}
    ]
