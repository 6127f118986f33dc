"""Stored times that a fast clock wrote, and that lie in the future now that it has been put right."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Column, func, or_, select, update

from service.store.outbox import OutboxState
from service.store.tables import inbox, notes, outbox, players
from service.store.work import Work

_MOMENTS: tuple[Column[float], ...] = (
    notes.c.noted_at,
    inbox.c.received_at,
    outbox.c.written_at,
    outbox.c.sent_at,
    players.c.acked_at,
)
"""When something happened, which cannot be later than now."""


def latest_note(work: Work) -> float:
    """The last time that any process is known to have read on its clock."""
    return work.connection.scalar(select(func.max(notes.c.noted_at))) or 0


def pull_back(work: Work, seconds: float, lease: float) -> None:
    """The clock has gone back by this much. A message with a reason to wait is put off again when next claimed."""
    now = work.now
    execute = work.connection.execute
    for moment in _MOMENTS:
        execute(update(moment.table).where(moment > now).values({moment: moment - seconds}))
        execute(update(moment.table).where(moment > now).values({moment: now}))
    execute(update(inbox).where(inbox.c.due_at > now).values(due_at=now))
    owed = update(outbox).where(outbox.c.due_at.is_not(None))
    execute(owed.where(outbox.c.state == OutboxState.WAITING, outbox.c.due_at > now).values(due_at=now))
    execute(owed.where(outbox.c.due_at > now + lease).values(due_at=now + lease))
    # To look for a message from too early a time does no harm, and from too late a one would send it twice.
    execute(owed.where(outbox.c.in_doubt_since.is_not(None)).values(in_doubt_since=outbox.c.in_doubt_since - seconds))
    execute(update(players).where(players.c.problem.is_not(None), players.c.due_at > now).values(due_at=now))


def scheduled_beyond(work: Work, day: date, until: float) -> Sequence[int]:
    """Players who seem to have had a prompt after this date, or who are not resting and get none until after then."""
    is_far_off = (players.c.due_at > until) & players.c.paused.is_(None)
    return work.connection.scalars(select(players.c.id).where(or_(players.c.prompted_on > day, is_far_off))).all()
