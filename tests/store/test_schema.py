"""Databases of every schema version, and the two kinds of database."""

import io
import json
import sqlite3
import threading
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from PIL import Image
from sqlalchemy import create_engine, text

from service.errors import Unavailable
from service.settings import Settings
from service.store import codes, notes, schema, tables
from service.store.context import Context
from tests.fixtures.make import FOLDER, MAILBOX, PHONE, SLEEPLESS
from tests.ops.support import execute
from tests.room import MONDAY, Room


@pytest.mark.parametrize("version", schema.known())
def test_a_stored_database_opens_whole(version, tmp_path, database_url, darkdiaries):
    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old/diaries.sqlite3")) as old:
        old.executescript((FOLDER / f"schema-{version}.sql").read_text(encoding="utf-8"))
    place = {"data_dir": tmp_path / "old", "database_url": database_url}
    if database_url:
        darkdiaries("backup", "saved", data_dir=tmp_path / "old")
        darkdiaries("restore", "saved", **place)

    def diary(address):
        return json.loads(darkdiaries("export", address, "--format", "json", **place).stdout)["diaries"][0]

    mara, ilse = diary(PHONE), diary(MAILBOX)
    assert [(page["date"], page["cards"], page["positive"], page["story"]) for page in mara["pages"]] == [
        ("2031-03-03", ["7H", "QS", "3C"], "QS", "The kettle was already warm."),
        ("2031-03-04", ["7H", "QS", "3C"], None, "Someone had wound the clock."),
    ]
    assert mara["reserves"]["skills"] == {"permanent": 7, "current": 7}
    assert (ilse["name"], ilse["pages"][0]["story"]) == ("Ilse", "Ça continue, 夜も。")
    assert Image.open(io.BytesIO(b64decode(ilse["pages"][0]["photos"][0]))).size == (12, 8)
    noor = diary(SLEEPLESS)
    assert (noor["rulebook"], noor["name"], noor["exhaustion"]) == ("insomnia", "Noor", 2)
    assert noor["pages"][0]["story"] == "The stairs went down too far."
    assert "Ilse" in darkdiaries("export", PHONE, **place).stdout

    room = Room(Settings(**place), "diaries")
    with closing(room.context):
        room.clock(MONDAY.replace(day=4, hour=21))
        room.phone(PHONE).say("SHARE: I saw it too.")
        assert "I saw it too." in room.mailbox(MAILBOX).last
        assert "Day 3" in " ".join(message["text"] for message in room.tomorrow() if message["to"] == PHONE)


def test_the_migrations_make_the_tables_that_the_code_expects(real_room):
    with real_room.context.read() as work:
        context = MigrationContext.configure(work.connection, opts={"compare_server_default": True})
        assert compare_metadata(context, tables.metadata) == []


def test_they_also_agree_on_what_alembic_does_not_compare():
    def described(make):
        engine = create_engine("sqlite://")
        with engine.begin() as connection:
            make(connection)
            found = connection.execute(
                text("SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE '%alembic%'")
            )
            shapes = {
                name: sql if kind == "index" else ("AUTOINCREMENT" in sql, "WITHOUT ROWID" in sql)
                for kind, name, sql in found
            }
        engine.dispose()
        return shapes

    assert described(schema.upgrade) == described(tables.metadata.create_all)


@pytest.mark.parametrize("command", [("status",), ("invite",), ("backup", "saved")])
def test_a_database_from_a_newer_release_is_refused(real_room, database_url, darkdiaries, command):
    execute(real_room.context, text("UPDATE alembic_version SET version_num = '9999'"))
    mail = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "diary@example.org", "smtp_listen": "127.0.0.1:1"}
    refused = darkdiaries(*command, database_url=database_url, **mail)
    assert (refused.exit_code, "9999, from a newer release" in refused.stderr) == (1, True)


def test_processes_that_start_together_share_one_secret(postgres):
    together = threading.Barrier(4)

    def start(url):
        together.wait()
        with closing(Context(Settings(database_url=url))) as context:
            return context.secret

    with postgres.database("template0") as url, ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, [url] * 4))) == 1


def test_nul_is_no_more_trouble_than_any_other_character(real_room):
    real_room.context.write(lambda work: notes.put(work, "a\0b", "c\0d"))
    with real_room.context.read() as work:
        assert notes.get(work, "a\0b")[::2] == "cd"
        assert codes.find(work, "\0", "diary") is None


def test_work_resumes_when_postgresql_comes_back(postgres):
    with postgres.database() as url, closing(Context(Settings(database_url=url))) as context:
        with postgres.down(), pytest.raises(Unavailable):
            context.write(lambda work: notes.put(work, "key", "lost"))
        assert context.write(lambda work: notes.hold(work, "key", "kept")) == "kept"
