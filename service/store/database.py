"""Connections and transactions, on SQLite or PostgreSQL."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from service.errors import Unavailable
from service.store.group_commit import GroupCommit

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[Connection], T]

_RACES = {"23505", "40001", "40P01"}
"""PostgreSQL's codes for losing to another transaction: a unique key, serialisation, a deadlock."""
_TRIES = 6


class Database:
    """A job given to `write` may be run more than once, so it must change nothing outside the database."""

    def __init__(self, engine: Engine, reader: Engine) -> None:
        self.engine = engine
        self._reader = reader

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection that sees one moment throughout."""
        with _available(), self._reader.connect() as connection:
            yield self._reading(connection)

    def _reading(self, connection: Connection) -> Connection:
        return connection

    def write(self, job: Job[T]) -> T:
        """Run a job in a transaction, and return once that is durable."""
        with _available():
            for _ in range(_TRIES - 1):
                try:
                    return self._once(job)
                except exc.DBAPIError as error:
                    if getattr(error.orig, "sqlstate", None) not in _RACES:
                        raise
                    log.debug("a transaction lost a race, and is run again")
            return self._once(job)

    def _once(self, job: Job[T]) -> T:
        with self.engine.begin() as connection:
            return job(connection)

    def left_to_another(self) -> AbstractContextManager[object]:
        """Hold it while another process writes for us. Where writers take turns, ours then wait without polling."""
        return nullcontext()

    def scrub(self) -> None:
        """Clear what lingers of deleted rows, where the database leaves that to us."""

    def close(self) -> None:
        self.engine.dispose()
        self._reader.dispose()


class _Sqlite(Database):
    """One writer at a time. Jobs that wait for it together share one commit."""

    def __init__(self, url: URL) -> None:
        Path(url.database or "").touch(mode=0o600)
        engine = create_engine(url, hide_parameters=True, max_overflow=-1)
        super().__init__(engine, engine)
        event.listen(self.engine, "connect", self._set_up)
        self._group_commit = GroupCommit(self._run)
        self._log_is_stale = False
        with _available():
            self._writer = self.engine.connect()
            # A burst among many players touches pages all over the file. Keep more of them, and copy back less often.
            with self._writer.begin():
                for pragma in ("cache_size=-16000", "wal_autocheckpoint=8000"):
                    self._writer.exec_driver_sql(f"PRAGMA {pragma}").close()

    @staticmethod
    def _set_up(driver: Any, _: object) -> None:
        driver.isolation_level = None
        try:
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                driver.execute(f"PRAGMA {pragma}")
        except BaseException:
            driver.close()
            raise

    def _reading(self, connection: Connection) -> Connection:
        connection.exec_driver_sql("BEGIN")
        return connection

    def write(self, job: Job[T]) -> T:
        return cast(T, self._group_commit(job))

    def _run(self, jobs: list[Job[Any]]) -> list[Any]:
        with _available(), self._writer.begin():
            # A plain BEGIN would fail at once, without waiting, if another process wrote after our first read.
            self._writer.exec_driver_sql("BEGIN IMMEDIATE")
            values = [job(self._writer) for job in jobs]
        if self._log_is_stale:
            self._empty_log()
        return values

    def left_to_another(self) -> AbstractContextManager[object]:
        return self._group_commit.lock_after_the_rest()

    def scrub(self) -> None:
        with self._group_commit.lock:
            self._empty_log()

    def _empty_log(self) -> None:
        """A long read, such as a backup, keeps the log from being emptied. Then each later write tries again."""
        self._log_is_stale = True
        try:
            with self._writer.begin():
                self._log_is_stale = self._checkpoint_is_blocked()
        except exc.OperationalError:
            log.warning("SQLite's log could not be emptied of erased rows. The next write tries again.")

    def _checkpoint_is_blocked(self) -> bool:
        usual_wait = self._writer.exec_driver_sql("PRAGMA busy_timeout").scalar()
        self._writer.exec_driver_sql("PRAGMA busy_timeout=0").close()
        try:
            return bool(self._writer.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())
        finally:
            self._writer.exec_driver_sql(f"PRAGMA busy_timeout={usual_wait}").close()

    def close(self) -> None:
        with self._group_commit.lock:
            self._writer.close()
        super().close()


@contextmanager
def _available() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
        cause = str(getattr(error, "orig", None) or "no connection is free").strip().splitlines()[0]
        raise Unavailable(f"the database cannot be used: {cause}") from error


def connect(url: str | URL) -> Database:
    url = make_url(url)
    if url.get_backend_name() == "sqlite":
        return _Sqlite(url)
    from service.store import postgres, tables

    tables.describe_to_postgresql()
    return Database(postgres.engine(url, writing=True), postgres.engine(url, writing=False))
