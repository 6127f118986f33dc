"""Which process does a job that only one may do at a time. A lease lapses unless it is renewed."""

from service.settings import Settings
from service.store import notes
from service.store.notes import Note
from service.store.work import Work


def seconds(settings: Settings) -> float:
    return max(1.5 * settings.poll_seconds, 0.5)


def current(work: Work, job: str) -> Note | None:
    """Its holder, and when it was last renewed."""
    note = notes.dated(work, _key(job))
    is_live = note and note.value and -notes.CLOCK_SLACK < work.now - note.noted_at < seconds(work.settings)
    return note if is_live else None


def take(job: str, holder: str, work: Work) -> Note:
    """Take or renew it, unless another holds it. Gives the lease as it then is."""
    notes.hold(work, _key(job), "")
    if (lease := current(work, job)) and lease.value != holder:
        return lease
    notes.put(work, _key(job), holder)
    return Note(holder, work.now)


def release(job: str, holder: str, work: Work) -> None:
    if notes.hold(work, _key(job), "") == holder:
        notes.put(work, _key(job), "")


def _key(job: str) -> str:
    return f"lease:{job}"
