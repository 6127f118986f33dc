"""The running service's few shared things: its settings, database, clock and source of chance."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from random import SystemRandom
from typing import TypeVar

from sqlalchemy import URL, Connection, exc, make_url

from engine.chance import Chance
from service.errors import Unavailable
from service.settings import INSTALL_EXTRAS, Settings, SettingsError, variable
from service.store import database, ledger, locations, notes, schema
from service.store.database import Database
from service.store.work import Work

T = TypeVar("T")


def database_url(settings: Settings, name: str = "diaries") -> URL:
    """The real database, or the practice room's or the terminal's own file."""
    if settings.database_url and name == "diaries":
        return make_url(settings.database_url)
    return URL.create("sqlite", database=str(settings.data_dir / f"{name}.sqlite3"))


def database_location(settings: Settings, name: str = "diaries") -> str:
    """Where a database is, without its password."""
    url = database_url(settings, name)
    if url.get_backend_name() == "sqlite":
        return str(Path(url.database or "").absolute())
    return URL.create("postgresql", None, None, url.host, url.port, url.database).render_as_string()


def open_database(settings: Settings, name: str = "diaries", *, create: bool = True) -> Database:
    """Open it as it stands, without migrating. Raises `SettingsError` or `TooNew`."""
    url = database_url(settings, name)
    place = database_location(settings, name)
    setting = variable("database_url" if settings.database_url and name == "diaries" else "data_dir")
    missing = SettingsError(
        f"{setting}: there is no Dark Diaries database at {place}. Run this with the same user and settings "
        "as `darkdiaries serve`, or start with `darkdiaries init`."
    )
    with ExitStack() as on_failure:
        try:
            if url.get_backend_name() == "sqlite" and not Path(place).exists():
                if not create:
                    raise missing
                Path(place).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            db = on_failure.enter_context(closing(database.connect(url)))
            with db.read() as connection:
                if not schema.version(connection) and not create:
                    raise missing
        except OSError as error:
            raise SettingsError(f"{setting}: {error.filename} cannot be used: {error.strerror}.") from None
        except ImportError:
            raise SettingsError(f"{setting}: PostgreSQL needs its extra. {INSTALL_EXTRAS}") from None
        except Unavailable as error:
            raise SettingsError(f"{setting}: {error}") from None
        except (exc.SQLAlchemyError, ValueError):
            raise SettingsError(f"{setting}: {place} is not a database that Dark Diaries can open.") from None
        on_failure.pop_all()
    return db


@cache
def _use_own_words(folder: Path) -> None:
    """Whatever words a message opens a `Context` first, in any process."""
    from templates import own, own_files
    from templates.own_files.source import Fault

    try:
        own.use(own_files.read(folder))
    except Fault as fault:
        raise SettingsError(f"{variable('words_dir')}: {fault}") from None


class Context:
    def __init__(
        self,
        settings: Settings,
        name: str = "diaries",
        clock: Callable[[], float] = time.time,
        chance: Chance | None = None,
        *,
        create: bool = True,
    ) -> None:
        if settings.words_dir:
            _use_own_words(settings.words_dir)
        self.settings = settings
        self.name = name
        self.clock = clock
        self.chance = chance or Chance(SystemRandom())
        self.wake_ups: dict[str, Callable[[], object]] = {"scrub": lambda: self.db.scrub()}
        """What to call after a commit, by the names in `Work.wakes`."""
        if name == "diaries":
            self.wake_ups[ledger.WAKE] = self._save_ledger
        self.secret = ""
        self.db = open_database(settings, name, create=create)
        try:
            self.secret = self._secret_if_ready() or self._prepare()
        except BaseException:
            self.close()
            raise

    def _secret_if_ready(self) -> str | None:
        """This only reads, so `status` and `export` work on a database that is busy or full."""
        with self.read() as work:
            return notes.get(work, "secret") if schema.version(work.connection) == schema.known()[-1] else None

    def _prepare(self) -> str:
        try:
            self.db.write(schema.upgrade)
        except exc.ProgrammingError as error:
            cause = str(error.orig).splitlines()[0]
            remedy = "Give an empty database that its user owns."
            raise SettingsError(f"{variable('database_url')}: the tables cannot be made: {cause}. {remedy}") from None
        return self.write(lambda work: notes.hold(work, "secret", secrets.token_hex(32)))

    def write(self, job: Callable[[Work], T]) -> T:
        """Run a job as one transaction. It may be run again if that fails, so it must change nothing else."""

        def run(connection: Connection) -> tuple[T, set[str]]:
            work = Work(connection, self.clock(), self.settings, self.chance, writing=True, secret=self.secret)
            result = job(work)
            work.flush()
            return result, work.wakes

        result, wakes = self.db.write(run)
        for name in wakes & self.wake_ups.keys():
            self.wake_ups[name]()
        return result

    @contextmanager
    def read(self) -> Iterator[Work]:
        with self.db.read() as connection:
            yield Work(connection, self.clock(), self.settings, self.chance, writing=False, secret=self.secret)

    def _save_ledger(self) -> None:
        ledger.save(self.read, self.secret, locations.ledger_folders(self.settings))

    def close(self) -> None:
        self.db.close()
