"""A run: its size, and what its measurements share."""

import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from multiprocessing import get_context
from pathlib import Path

from service.settings import Settings
from service.store.context import Context, database_location
from tests.bench import providers, seed
from tests.bench.report import Absent
from tests.bench.stage import Stage
from tests.servers import postgres, redis

WARM_UP = 48
"""Players who go first, untimed, so that nobody's lazy imports and compiling of templates are measured."""


def with_warm_up(count, **traits):
    """A crowd, the ids of its warm-up, and the ids of `count` more."""
    total = WARM_UP + count
    return seed.Crowd(total, **traits), range(1, WARM_UP + 1), range(WARM_UP + 1, total + 1)


def _seeded_file(folder, crowds):
    settings = Settings(data_dir=Path(tempfile.mkdtemp(dir=folder)))
    with closing(Context(settings)) as context:
        for crowd in crowds:
            seed.populate(context, crowd)
    return Path(database_location(settings))


class Bench:
    def __init__(self, stack, folder, scale, profile):
        self._stack, self._folder, self._scale, self._profile = stack, folder, scale, profile
        self._seeded = {}
        self.town = with_warm_up(self.size(5000))[0]
        """The crowd that most measurements share."""
        self.textbook = {}
        """Its burst on each channel, once measured."""
        self.texted = None
        """The texted turns, once measured."""
        self.missed = 0

    def size(self, full):
        return max(round(full * self._scale), min(full, 16))

    def sizes(self, *full):
        return sorted(set(map(self.size, full)))

    @cached_property
    def _postgres(self):
        if not postgres.PROGRAM:
            raise Absent("PostgreSQL is not installed")
        return self._stack.enter_context(postgres.Postgres(durable=True))

    def _file_of(self, crowds):
        """Seeded once, so that the product and a baseline start from copies of the same file."""
        if crowds not in self._seeded:
            self._seeded[crowds] = _seeded_file(self._folder, crowds)
        return self._seeded[crowds]

    def seed_side_by_side(self, *crowds):
        """It only saves time. Call it before any stage is made."""
        each = [(crowd,) for crowd in crowds]
        with ProcessPoolExecutor(len(each), get_context("fork"), initializer=seed.random.seed) as pool:
            self._seeded |= zip(each, pool.map(partial(_seeded_file, self._folder), each), strict=True)

    @contextmanager
    def stage(self, *crowds, channel="sms", on_postgres=False, broker=False, clone_to=0, delay=0, keep=False):
        """Nothing is running on it yet. The `channel` may be "both", for half and half."""
        with ExitStack() as stack:
            folder, env = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self._folder))), {}
            if channel == "telegram":
                env["DARKDIARIES_TELEGRAM_TOKEN"] = providers.BOT_TOKEN
            if broker:
                if not redis.PROGRAM:
                    raise Absent("Redis is not installed")
                env |= stack.enter_context(redis.Redis()).env
            if on_postgres:
                env["DARKDIARIES_DATABASE_URL"] = stack.enter_context(self._postgres.database())
            else:
                (folder / "data").mkdir()
                copy = shutil.copy(self._file_of(crowds), folder / "data")
                if clone_to:
                    seed.clone(copy, clone_to, history=crowds[0].archive)
                # Or the first commit would wait for all of this to reach the disk.
                with Path(copy).open("rb") as written:
                    os.fsync(written.fileno())
            stage = Stage(stack, folder, stack.enter_context(providers.running(delay, keep)), env, self._profile)
            for crowd in crowds if on_postgres else ():
                seed.populate(stage.context, crowd)
            if channel == "telegram":
                seed.move_to_telegram(stage.context)
            elif channel != "sms":
                seed.move_to_mail(stage.context, one_in=2 if channel == "both" else 1)
            if on_postgres:
                stage.context.write(lambda work: work.connection.exec_driver_sql("ANALYZE"))
            yield stage
            self.missed += stage.missed
