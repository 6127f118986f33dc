"""When each recurring job last succeeded. It is kept in the database, so that any process can tell for them all."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import select, update

from service import logs
from service.core import Core
from service.settings import Settings
from service.store import notes, tables
from service.store.work import Work

PREFIX = "beat:"
SCHEDULE, MAILBOX, CATCH_UP = "schedule", "mailbox", "catch-up"


@dataclass(frozen=True)
class Beat:
    at: float
    trouble: str
    """Why the latest try failed, if it did."""


def intervals(settings: Settings) -> dict[str, float]:
    """The jobs that these settings call for, and the seconds between their runs."""
    poll = settings.poll_seconds
    jobs = {SCHEDULE: poll, MAILBOX: settings.imap_url and poll, CATCH_UP: settings.sms_from and 30 * poll}
    return {job: seconds for job, seconds in jobs.items() if seconds}


def begin(work: Work) -> None:
    """Start the clock for jobs that have never run."""
    for job in intervals(work.settings):
        notes.hold(work, PREFIX + job, "")


def beat(core: Core, job: str) -> None:
    core.write(lambda work: notes.put(work, PREFIX + job, ""))


def watch(core: Core, job: str, run: Callable[[], object]) -> None:
    """Run a job, and note how it went."""
    try:
        run()
    except Exception as error:
        failed = update(tables.notes).where(tables.notes.c.key == PREFIX + job).values(value=logs.explain(error))
        core.write(lambda work: work.connection.execute(failed))
        raise
    beat(core, job)


def latest(work: Work, job: str) -> Beat | None:
    row = work.connection.execute(select(tables.notes).where(tables.notes.c.key == PREFIX + job)).first()
    return Beat(row.noted_at, row.value) if row else None
