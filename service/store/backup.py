"""Backups. One is an SQLite file that holds every row of one moment, whichever database it came from."""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import (
    URL,
    Connection,
    MetaData,
    Table,
    create_engine,
    delete,
    event,
    exists,
    func,
    insert,
    select,
    text,
)
from sqlalchemy.engine import ExceptionContext

from service.channels.registry import is_practice
from service.errors import RequestRefused
from service.settings import Settings
from service.store import notes, schema, tables
from service.store.context import database_location, open_database

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Takes the number of rows to copy, and gives a function to call with each number done."""

_MARKS = {"diaries": 0x44447631, "practice": 0x44447072}
"""SQLite's `application_id`, by the database that a backup is of."""
_AT_ONCE = {"photos": 8, "inbox": 2}
"""Rows held in memory, in tables where one may be many megabytes."""
_BOOKKEEPING = (tables.notes, tables.counters)


def back_up(settings: Settings, name: str, file: Path, progress: Progress) -> int:
    """Returns the number of players. The database is left as it is, even if it is an older release's."""
    if file.exists() and file.stat().st_size and _backup_of(file) is None:
        raise RequestRefused(f"{file} exists, and is not a backup. Give another name.")
    if not file.parent.is_dir():
        raise RequestRefused(f"There is no folder {file.parent}.")
    with (
        closing(open_database(settings, name, create=False)) as db,
        _draft_of(file) as draft,
    ):
        try:
            with db.read() as source, _scratch(draft) as target:
                schema.upgrade(target, schema.version(source) or "head")
                shape = MetaData()
                shape.reflect(target, only=lambda table, _: table != "alembic_version")
                _copy(source, target, shape, progress)
                target.exec_driver_sql(f"PRAGMA application_id = {_MARKS[name]}")
                players = _count(target, tables.players)
        except sqlite3.Error as error:
            raise RequestRefused(f"{file} cannot be written: {error}.") from None
    return players


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    """A private file that takes this one's place once it is whole."""
    try:
        with TemporaryDirectory(prefix=".backup-", dir=file.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            yield draft
            _sync(draft)
            draft.replace(file)
            _sync(file.parent)
    except OSError as error:
        raise RequestRefused(
            f"{file} cannot be written: {error.strerror}. Give a folder that you can write in."
        ) from None


def restore(settings: Settings, file: Path, progress: Progress) -> tuple[int, str]:
    """All or nothing. Returns the number of players, and where they now are."""
    if not (name := _backup_of(file)):
        raise RequestRefused(f"{file} is not a whole backup made by `darkdiaries backup`.")
    if name == "practice" and not is_practice(settings):
        raise RequestRefused(f"{file} is a backup of the practice room, whose made-up players must not be written to.")
    name = "diaries" if settings.database_url else name
    place = database_location(settings, name)

    def load(target: Connection) -> int:
        schema.upgrade(target)
        _make_room(target, settings, place)
        _copy(source, target, tables.metadata, progress)
        target.execute(delete(tables.notes).where(tables.notes.c.key.startswith(notes.HEARTBEAT)))
        # Mail sent after the backup was made is still out there, with links that name its id. None may be used again.
        _set_last_id(target, tables.outbox, max(_last_id(target, tables.outbox), int(time.time() * 1000)))
        return _count(target, tables.players)

    try:
        with _up_to_date(file) as source, closing(open_database(settings, name)) as db:
            return db.write(load), place
    except sqlite3.Error as error:
        raise RequestRefused(f"{file} cannot be restored: {error}.") from None


def _backup_of(file: Path) -> str | None:
    with file.open("rb") as opened:
        header = opened.read(100)
    mark = header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:72])
    return next((name for name, known in _MARKS.items() if known == mark), None)


@contextmanager
def _scratch(file: Path) -> Iterator[Connection]:
    """A file that nobody else knows of, and that is thrown away if anything fails. Its faults are `sqlite3.Error`."""
    engine = create_engine(URL.create("sqlite", database=str(file)), hide_parameters=True)

    @event.listens_for(engine, "handle_error")
    def as_it_came(context: ExceptionContext) -> None:
        """Or it would be taken for a fault of the real database."""
        raise context.original_exception

    try:
        with engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = OFF").close()
            connection.exec_driver_sql("PRAGMA synchronous = OFF")
            yield connection
    finally:
        engine.dispose()


@contextmanager
def _up_to_date(file: Path) -> Iterator[Connection]:
    """A copy of a backup, checked, and migrated to this release's schema."""
    with TemporaryDirectory(prefix="darkdiaries-") as folder:
        copy = shutil.copyfile(file, Path(folder, "copy"))
        with _scratch(copy) as connection:
            if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
                raise sqlite3.DatabaseError("it is damaged")
            schema.upgrade(connection)
            yield connection


def _make_room(target: Connection, settings: Settings, place: str) -> None:
    """A database that has only been started or checked is as good as empty."""
    for table in tables.metadata.tables.values():
        if table not in _BOOKKEEPING and target.scalar(select(exists().select_from(table))):
            raise RequestRefused(f"{place} already holds data, and is left as it is. Restore into an empty database.")
    tick = select(tables.notes.c.noted_at).where(tables.notes.c.key == notes.SCHEDULE_HEARTBEAT)
    if time.time() - (target.scalar(tick) or 0) < settings.patience:
        raise RequestRefused(
            f"The service is using {place}. Stop it, wait {settings.patience:.0f} seconds, and try again."
        )
    for table in _BOOKKEEPING:
        target.execute(delete(table))


def _copy(source: Connection, target: Connection, shape: MetaData, progress: Progress) -> None:
    with progress(sum(_count(source, table) for table in shape.sorted_tables)) as advance:
        for table in shape.sorted_tables:
            streamed = select(table).execution_options(yield_per=_AT_ONCE.get(table.name, 200))
            with source.execute(streamed) as rows:
                for some in rows.mappings().partitions():
                    target.execute(insert(table), list(map(dict, some)))
                    advance(len(some))
            if "id" in table.c:
                _set_last_id(target, table, _last_id(source, table))


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _last_id(connection: Connection, table: Table) -> int:
    """The highest ever given out. Its row may be gone, while a link or a page still names it."""
    if connection.dialect.name == "sqlite":
        given = text("SELECT seq FROM sqlite_sequence WHERE name = :table")
    else:
        given = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id'))")
    highest = connection.scalar(select(func.max(table.c.id)))
    return int(max(connection.scalar(given, {"table": table.name}) or 0, highest or 0))


def _set_last_id(connection: Connection, table: Table, last: int) -> None:
    values = {"table": table.name, "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    elif last:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)"), values)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
