"""The running service's few shared things: its settings, database, clock and luck."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import SystemRandom
from typing import TypeVar

from sqlalchemy import URL, Connection, exc

from engine.chance import Chance
from service.settings import Settings, SettingsError, variable
from service.store import database, notes, schema
from service.store.work import Work

T = TypeVar("T")


def database_url(settings: Settings, name: str = "diaries") -> str | URL:
    """The real database, or the practice room's or the terminal's own file."""
    if settings.database_url and name == "diaries":
        return settings.database_url
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return URL.create("sqlite", database=str(settings.data_dir / f"{name}.sqlite3"))


class Core:
    def __init__(
        self,
        settings: Settings,
        name: str = "diaries",
        clock: Callable[[], float] = time.time,
        chance: Chance | None = None,
    ) -> None:
        self.settings, self.clock, self.chance = settings, clock, chance or Chance(SystemRandom())
        self.bells: dict[str, Callable[[], object]] = {"scrub": lambda: self.db.scrub()}
        """What to call after a commit, by the names in `Work.wakes`."""
        setting = variable("database_url" if settings.database_url else "data_dir")
        try:
            self.db = database.connect(database_url(settings, name))
        except OSError as error:
            raise SettingsError(f"{setting}: {error.filename} cannot be used: {error.strerror}.") from None
        except ModuleNotFoundError:
            raise SettingsError(f"{setting}: PostgreSQL needs the extra: pip install '.[postgres]'") from None
        except (exc.SQLAlchemyError, ValueError):
            raise SettingsError(f"{setting}: that is not a database that Dark Diaries can open.") from None
        try:
            self.db.write(schema.upgrade)
            self.secret = self.write(lambda work: notes.hold(work, "secret", secrets.token_hex(32)))
        except BaseException:
            self.close()
            raise

    def write(self, job: Callable[[Work], T]) -> T:
        """Run a job as one transaction. It may be run again if that fails, so it must change nothing else."""

        def run(connection: Connection) -> tuple[T, set[str]]:
            work = Work(connection, self.clock(), self.settings, self.chance, writing=True)
            result = job(work)
            work.flush()
            return result, work.wakes

        result, wakes = self.db.write(run)
        for name in wakes & self.bells.keys():
            self.bells[name]()
        return result

    @contextmanager
    def read(self) -> Iterator[Work]:
        with self.db.read() as connection:
            yield Work(connection, self.clock(), self.settings, self.chance, writing=False)

    def close(self) -> None:
        self.db.close()
