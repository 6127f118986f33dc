"""Which pages have really reached their players, as the outbox tells it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select

from service.channels import timeouts
from service.channels.base import Address
from service.store.outbox import OutboxState
from service.store.records import Notebook
from service.store.tables import diaries, outbox
from service.store.work import Work

_LETTERS_LOOKED_AT = 100
_QUICK_ATTEMPT = 3
SAME_MOMENT = 1
"""Seconds by which a send may be recorded late, or a provider's time be rounded down."""

_WENT = (OutboxState.SENT, OutboxState.DELIVERED)
_PLACED = outbox.c.page.is_not(None)
_LETTERS = (
    select(
        outbox.c.page,
        outbox.c.channel,
        outbox.c.address,
        outbox.c.state,
        outbox.c.written_at,
        func.coalesce(outbox.c.sent_at, outbox.c.written_at).label("sent_at"),
        outbox.c.in_doubt_since,
        outbox.c.due_at,
    )
    .where(outbox.c.diary_id == bindparam("diary"))
    .order_by(outbox.c.page.desc())
    .limit(_LETTERS_LOOKED_AT)
)
_WRITTEN_BY = _LETTERS.where(_PLACED, outbox.c.written_at <= bindparam("at"))
_AFTER_PAGE = _LETTERS.where(outbox.c.page > bindparam("page"))
_NEWEST_SENT = (
    select(outbox.c.page)
    .where(outbox.c.diary_id == diaries.c.id, _PLACED, outbox.c.state.in_(_WENT))
    .order_by(outbox.c.page.desc())
    .limit(1)
    .scalar_subquery()
)
_NEWEST_OF_EACH = select(diaries.c.id, _NEWEST_SENT).where(diaries.c.id.in_(bindparam("ids", expanding=True)))


@dataclass(frozen=True, slots=True)
class Sighting:
    """A letter about a page, as it stood at some moment."""

    page: int
    to: Address
    went: bool
    is_coming: bool
    may_have_gone: bool


def as_of(work: Work, diary_id: int, at: float) -> list[Sighting]:
    """The latest letters about a diary's pages, newest page first."""
    return _sightings(work, work.connection.execute(_WRITTEN_BY, {"diary": diary_id, "at": at + SAME_MOMENT}), at)


def unseen_as_of(work: Work, notebook: Notebook, at: float) -> list[Sighting]:
    """The same, less those about pages that are known to have been seen."""
    return _sightings(work, _unseen(work, notebook), at)


def _unseen(work: Work, notebook: Notebook) -> Sequence[Any]:
    """Read once in a unit of work, which asks both before a turn and within it."""
    if notebook.id not in work.unseen_letters:
        rows = work.connection.execute(_AFTER_PAGE, {"diary": notebook.id, "page": notebook.diary.seen})
        work.unseen_letters[notebook.id] = rows.all()
    return work.unseen_letters[notebook.id]


def _sightings(work: Work, rows: Iterable[Any], at: float) -> list[Sighting]:
    at += SAME_MOMENT
    found = []
    for page, channel, address, state, written_at, sent_at, in_doubt_since, _ in rows:
        may_have_gone = in_doubt_since is not None and in_doubt_since <= at
        went = state in _WENT and min(sent_at, work.now) <= at
        is_coming = not went and state not in (OutboxState.FAILED, OutboxState.DROPPED)
        if written_at <= at:
            found.append(Sighting(page, Address(channel, address), went, is_coming, may_have_gone))
    return found


def is_being_sent(work: Work, notebook: Notebook) -> bool:
    """Its newest page, if that is unseen. An attempt that has hung, or whose process died, is not worth waiting for."""
    newest = notebook.diary.page.number
    if notebook.diary.seen >= newest:
        return False
    lease_end = work.now - _QUICK_ATTEMPT + timeouts.CLAIM * work.settings.provider_timeout
    return any(
        row.state == OutboxState.SENDING and row.page == newest and row.due_at > lease_end
        for row in _unseen(work, notebook)
    )


def newest_sent(work: Work, diary_ids: Collection[int]) -> dict[int, int]:
    """For each diary, the newest page that has gone to any address; 0 if none has."""
    if not diary_ids:
        return {}
    return {
        diary_id: page or 0 for diary_id, page in work.connection.execute(_NEWEST_OF_EACH, {"ids": list(diary_ids)})
    }
