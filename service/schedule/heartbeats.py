"""When each recurring job last succeeded. It is kept in the database, so that any process can tell for them all."""

from collections.abc import Callable
from dataclasses import dataclass

from service import errors
from service.channels import registry
from service.settings import Settings
from service.store import notes
from service.store.context import Context
from service.store.work import Work

SCHEDULE = "schedule"


@dataclass(frozen=True)
class Heartbeat:
    at: float
    trouble: str
    """Why the latest try failed, if it did."""

    def is_ahead(self, now: float) -> bool:
        """Whether a fast clock wrote it, so that it says nothing of how lately the job has run."""
        return self.at > now + notes.CLOCK_SLACK


def intervals(settings: Settings) -> dict[str, float]:
    """The jobs that these settings call for, and the seconds between their runs."""
    return {SCHEDULE: settings.poll_seconds} | {poller.name: poller.seconds for poller in registry.pollers(settings)}


def begin(work: Work) -> None:
    """Start the clock for jobs that have never run."""
    for job in intervals(work.settings):
        notes.hold(work, notes.HEARTBEAT + job, "")


def beat(context: Context, job: str) -> None:
    context.write(lambda work: notes.put(work, notes.HEARTBEAT + job, ""))


def watch(context: Context, job: str, run: Callable[[], object]) -> None:
    """Run a job, and note how it went."""
    try:
        run()
    except Exception as error:
        trouble = errors.explain(error)
        context.write(lambda work: notes.amend(work, notes.HEARTBEAT + job, trouble))
        raise
    beat(context, job)


def latest(work: Work, job: str) -> Heartbeat | None:
    note = notes.dated(work, notes.HEARTBEAT + job)
    return Heartbeat(note.noted_at, note.value) if note else None
