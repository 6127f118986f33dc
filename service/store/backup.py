"""Backups. One is an SQLite file that holds every row of one moment, whichever database it came from."""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from random import SystemRandom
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

from engine.chance import Chance
from service.channels.registry import is_practice
from service.errors import RequestRefused
from service.settings import Settings
from service.store import ledger, locations, notes, schema, tables
from service.store.context import database_location, open_database
from service.store.database import Database
from service.store.work import Work

Progress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Takes the number of rows to copy, and gives a function to call with each number done."""

RESTORED = "restored"
"""A note, dated at the latest restore, of the time up to which its backup went."""

_MARKS = {"diaries": 0x44447631, "practice": 0x44447072}
"""SQLite's `application_id`, by the database that a backup is of."""
_AT_ONCE = {"photos": 8, "inbox": 2, "inbox_rests": 1, "bundles": 2}
"""Rows held in memory, in tables where one may be many megabytes."""
_BOOKKEEPING = (tables.notes, tables.counters)


def back_up(settings: Settings, name: str, file: Path, progress: Progress) -> int:
    """Returns the number of players. The database is left as it is, even if it is an older release's.

    The copy is read back and checked before it takes the file's place.
    """
    if file.exists() and file.stat().st_size and backup_of(file) is None:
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
                counts = _copy(source, target, shape, progress)
                target.exec_driver_sql(f"PRAGMA application_id = {_MARKS[name]}")
            with _scratch(draft) as copy:
                _require_sound(copy)
                if counts != {table.name: _count(copy, table) for table in shape.sorted_tables}:
                    raise sqlite3.DatabaseError("rows are missing from the copy")
        except sqlite3.Error as error:
            raise RequestRefused(f"{file} cannot be written: {error}.") from None
    return counts["players"]


def keep_ledger_in(settings: Settings, folder: Path) -> None:
    """Put the ledger beside the backups, where the service then keeps it up to date."""
    locations.note_backup_folder(settings, folder)
    with closing(open_database(settings, create=False)) as db:
        _save_ledger(settings, db)


def _save_ledger(settings: Settings, db: Database) -> None:
    @contextmanager
    def read() -> Iterator[Work]:
        with db.read() as connection:
            yield _work(settings, connection, writing=False)

    with read() as work:
        secret = work.secret
    ledger.save(read, secret, locations.ledger_folders(settings))


def _work(settings: Settings, connection: Connection, *, writing: bool) -> Work:
    work = Work(connection, time.time(), settings, Chance(SystemRandom()), writing=writing)
    work.secret = notes.get(work, "secret") or ""
    return work


def last_use(settings: Settings) -> tuple[float | None, int]:
    """When the service last ticked on the real database, and how many players that has."""
    with closing(open_database(settings, create=False)) as db, db.read() as connection:
        return _last_tick(connection), _count(connection, tables.players)


def _last_tick(connection: Connection) -> float | None:
    tick = select(tables.notes.c.noted_at).where(tables.notes.c.key == notes.SCHEDULE_HEARTBEAT)
    ticked_at: float | None = connection.scalar(tick)
    return ticked_at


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


def restore(
    settings: Settings, file: Path, progress: Progress, amend: Callable[[Work], None] = lambda work: None
) -> tuple[int, str]:
    """All or nothing, `amend` included. Returns the number of players, and where they now are."""
    if not (name := backup_of(file)):
        raise RequestRefused(f"{file} is not a whole backup made by `darkdiaries backup`.")
    if name == "practice" and not is_practice(settings):
        raise RequestRefused(f"{file} is a backup of the practice room, whose made-up players must not be written to.")
    name = "diaries" if settings.database_url else name
    place = database_location(settings, name)

    def load(target: Connection) -> int:
        schema.upgrade(target)
        _make_room(target, settings, place)
        _copy(source, target, tables.metadata, progress)
        went_up_to = target.scalar(select(func.max(tables.notes.c.noted_at))) or 0
        target.execute(delete(tables.notes).where(tables.notes.c.key.startswith(notes.HEARTBEAT)))
        # Mail sent after the backup was made is still out there, with links that name its id. None may be used again.
        _set_last_id(target, tables.outbox, max(_last_id(target, tables.outbox), int(time.time() * 1000)))
        work = _work(settings, target, writing=True)
        notes.put(work, RESTORED, str(went_up_to))
        amend(work)
        work.flush()
        return _count(target, tables.players)

    try:
        with _up_to_date(file) as source, closing(open_database(settings, name)) as db:
            players = db.write(load)
            db.scrub()
            if name == "diaries":
                locations.note_database(settings, place)
                _save_ledger(settings, db)
            return players, place
    except sqlite3.Error as error:
        raise RequestRefused(f"{file} cannot be restored: {error}.") from None


def backup_of(file: Path) -> str | None:
    """Which database a file is a backup of, if it is one."""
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
            _require_sound(connection)
            schema.upgrade(connection)
            yield connection


def _require_sound(connection: Connection) -> None:
    if connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
        raise sqlite3.DatabaseError("it is damaged")


def _make_room(target: Connection, settings: Settings, place: str) -> None:
    """A database that has only been started or checked is as good as empty."""
    for table in tables.metadata.tables.values():
        if table not in _BOOKKEEPING and target.scalar(select(exists().select_from(table))):
            raise RequestRefused(f"{place} already holds data, and is left as it is. Restore into an empty database.")
    if abs(time.time() - (_last_tick(target) or 0)) < settings.patience:
        raise RequestRefused(
            f"The service is using {place}. Stop it, wait {settings.patience:.0f} seconds, and try again."
        )
    for table in _BOOKKEEPING:
        target.execute(delete(table))


def _copy(source: Connection, target: Connection, shape: MetaData, progress: Progress) -> dict[str, int]:
    """Returns the number of rows in each table of the source."""
    counts = {table.name: _count(source, table) for table in shape.sorted_tables}
    with progress(sum(counts.values())) as advance:
        for table in shape.sorted_tables:
            streamed = select(table).execution_options(yield_per=_AT_ONCE.get(table.name, 200))
            with source.execute(streamed) as rows:
                for some in rows.mappings().partitions():
                    target.execute(insert(table), list(map(dict, some)))
                    advance(len(some))
            if "id" in table.c:
                _set_last_id(target, table, _last_id(source, table))
    return counts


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
