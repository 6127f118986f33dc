import json
import sqlite3
import stat
import tracemalloc
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import func, insert, select

from service.schedule import heartbeats
from service.settings import Settings
from service.store import backup, tables
from service.store.context import Context
from tests.fixtures.make import MAILBOX, PHONE, populate
from tests.ops.support import SECRET, execute, rows
from tests.room import Room

MAIL = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "diary@example.org", "mail_hook_secret": SECRET}


@contextmanager
def quietly(total):
    yield lambda done: None


def everything(context):
    found = {
        name: rows(context, select(table).order_by(*table.primary_key))
        for name, table in tables.metadata.tables.items()
    }
    return found | {"notes": [note for note in found["notes"] if note.key != backup.RESTORED]}


@pytest.fixture(params=["to a file", "to postgresql"])
def target(request, tmp_path):
    """Settings for a database that has never been opened."""
    if request.param == "to a file":
        yield {"data_dir": tmp_path / "new", "database_url": None}
    else:
        with request.getfixturevalue("postgres").database("template0") as url:
            yield {"data_dir": tmp_path / "new", "database_url": url}


@pytest.fixture
def saved(tmp_path, darkdiaries):
    room = Room(Settings(data_dir=tmp_path), "diaries")
    with closing(room.context):
        room.phone(PHONE).join().say("The kettle was already warm.")
    darkdiaries("backup", "saved")
    return tmp_path / "saved"


def test_play_carries_on_from_a_backup(real_room, database_url, target, darkdiaries, tmp_path):
    populate(real_room)
    real_room.phone().join(name="Gone")
    darkdiaries("players", "remove", "4", "--yes", database_url=database_url)
    made = darkdiaries("backup", "saved", database_url=database_url)
    assert "Backed up 3 players" in made.stdout
    assert stat.S_IMODE((tmp_path / "saved").stat().st_mode) == 0o600
    before = everything(real_room.context)
    real_room.tomorrow()
    ((last_sent,),) = rows(real_room.context, select(func.max(tables.outbox.c.id)))

    assert "Restored 3 players" in darkdiaries("restore", "saved", **target).stdout
    room = Room(Settings(**target), "diaries")
    with closing(room.context):
        assert everything(room.context) == before
        assert before["photos"]
        assert room.context.secret == real_room.context.secret
        prompts = room.tomorrow()
        assert {PHONE, MAILBOX} <= {message["to"] for message in prompts}
        assert min(message["id"] for message in prompts) > last_sent
        room.phone("+12025550177").join().say("A new hand.")
        assert rows(room.context, select(tables.players.c.id).order_by("id")) == [(1,), (2,), (3,), (5,)]


def test_a_backup_is_of_one_moment_and_holds_nobody_up(real_room, tmp_path):
    mara = real_room.phone().join()
    before = everything(real_room.context)

    @contextmanager
    def while_they_write(total):
        yield lambda done: mara.say("Written meanwhile.")

    backup.back_up(real_room.context.settings, "diaries", tmp_path / "saved", while_they_write)
    assert "Written meanwhile." in mara.page["story"]
    backup.restore(elsewhere := Settings(data_dir=tmp_path / "new"), tmp_path / "saved", quietly)
    with closing(Context(elsewhere)) as restored:
        assert everything(restored) == before


def test_photos_are_not_all_held_in_memory(real_room, tmp_path):
    real_room.phone().join()
    photo = {"diary_id": 1, "number": 1, "width": 1, "height": 1, "jpeg": bytes(250_000)}
    execute(real_room.context, insert(tables.photos).values([photo] * 160))
    tracemalloc.start()
    try:
        backup.back_up(real_room.context.settings, "diaries", tmp_path / "saved", quietly)
        backup.restore(Settings(data_dir=tmp_path / "new"), tmp_path / "saved", quietly)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (tmp_path / "saved").stat().st_size / 3


def test_a_backup_that_is_cut_off_leaves_the_last_one(saved, tmp_path):
    @contextmanager
    def interrupted(total):
        def advance(done):
            raise KeyboardInterrupt

        yield advance

    before = saved.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        backup.back_up(Settings(data_dir=tmp_path), "diaries", saved, interrupted)
    assert (saved.read_bytes(), list(tmp_path.glob(".backup*"))) == (before, [])
    with pytest.raises(KeyboardInterrupt):
        backup.restore(elsewhere := Settings(data_dir=tmp_path / "new"), saved, interrupted)
    assert backup.restore(elsewhere, saved, quietly)[0] == 1


def test_a_backup_replaces_only_a_backup(saved, darkdiaries):
    assert darkdiaries("backup", saved).exit_code == 0
    assert "is not a backup" in darkdiaries("backup", "diaries.sqlite3").stderr
    assert "There is no folder" in darkdiaries("backup", "nowhere/saved").stderr
    assert "kettle" in darkdiaries("export", PHONE).stdout


def test_restore_overwrites_no_data(saved, darkdiaries, target):
    Context(Settings(**target)).close()
    assert darkdiaries("restore", saved, **target).exit_code == 0
    darkdiaries("players", "pause", PHONE, **target)
    again = darkdiaries("restore", saved, **target)
    assert (again.exit_code, "already holds data" in again.stderr) == (1, True)
    assert json.loads(darkdiaries("export", PHONE, "--format", "json", **target).stdout)["player"]["status"] == "paused"


def test_restore_waits_for_the_service_to_stop(saved, darkdiaries, target):
    with closing(Context(Settings(**target))) as context:
        heartbeats.beat(context, heartbeats.SCHEDULE)
        assert "The service is using" in darkdiaries("restore", saved, **target).stderr


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda whole: b"", "not a whole backup"),
        (lambda whole: b"Dear diary", "not a whole backup"),
        (lambda whole: whole[: len(whole) // 2], "cannot be restored"),
        (lambda whole: whole[:-20_000] + bytes(20_000), "cannot be restored"),
    ],
)
def test_a_spoilt_backup_is_refused(saved, darkdiaries, tmp_path, spoil, said):
    saved.write_bytes(spoil(saved.read_bytes()))
    assert said in darkdiaries("restore", saved, data_dir=tmp_path / "new").stderr
    assert not (tmp_path / "new").exists()


def test_a_backup_from_a_newer_release_is_refused(saved, darkdiaries, tmp_path):
    with closing(sqlite3.connect(saved)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in darkdiaries("restore", saved, data_dir=tmp_path / "new").stderr


def test_the_practice_room_restores_only_to_a_practice_room(tmp_path, darkdiaries):
    room = Room(Settings(data_dir=tmp_path))
    with closing(room.context):
        room.phone().join()
    assert "practice room" in darkdiaries("backup", "saved").stderr
    assert "made-up players" in darkdiaries("restore", "saved", data_dir=tmp_path / "new", **MAIL).stderr
    assert "practice.sqlite3" in darkdiaries("restore", "saved", data_dir=tmp_path / "new").stdout


def test_a_folder_keeps_the_newest_and_all_that_is_not_its_own(saved, darkdiaries, tmp_path):
    made = [darkdiaries("backup", "nightly", "--keep", 2).stdout.split()[5] for _ in range(2)]
    (tmp_path / "nightly/by-hand.backup").write_bytes(saved.read_bytes())
    last = darkdiaries("backup", "nightly", "--keep", 2).stdout
    kept = {f"nightly/{file.name}" for file in tmp_path.glob("nightly/*.backup")}
    assert kept == {made[1], last.split()[5], "nightly/by-hand.backup"}
    assert "Dropped 1 older backup." in last
    assert "--keep needs a folder" in darkdiaries("backup", saved, "--keep", 2).stderr


def test_a_copy_that_fails_its_check_drops_nothing(saved, darkdiaries, tmp_path, monkeypatch):
    darkdiaries("backup", "nightly/")
    before = set(tmp_path.glob("nightly/*"))
    copy = backup._copy

    def losing_rows(source, target, shape, progress):
        counts = copy(source, target, shape, progress)
        target.execute(tables.passages.delete())
        return counts

    monkeypatch.setattr(backup, "_copy", losing_rows)
    assert "rows are missing" in darkdiaries("backup", "nightly", "--keep", 1).stderr
    assert set(tmp_path.glob("nightly/*")) == before
