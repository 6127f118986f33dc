"""Which pages have really reached their players, as the outbox tells it."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from service.channels import timeouts
from service.channels.base import Address
from service.store.outbox import OutboxState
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
        func.coalesce(outbox.c.sent_at, outbox.c.written_at).label("sent_at"),
        outbox.c.in_doubt_since,
    )
    .where(outbox.c.diary_id == bindparam("diary"), _PLACED, outbox.c.written_at <= bindparam("at"))
    .order_by(outbox.c.page.desc())
    .limit(_LETTERS_LOOKED_AT)
)
_BEING_SENT = select(outbox.c.id).where(
    outbox.c.diary_id == bindparam("diary"),
    outbox.c.page == bindparam("page"),
    outbox.c.state == OutboxState.SENDING,
    outbox.c.due_at > bindparam("lease_end"),
)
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
    at += SAME_MOMENT
    found = []
    for row in work.connection.execute(_LETTERS, {"diary": diary_id, "at": at}):
        may_have_gone = row.in_doubt_since is not None and row.in_doubt_since <= at
        went = row.state in _WENT and min(row.sent_at, work.now) <= at
        is_coming = not went and row.state not in (OutboxState.FAILED, OutboxState.DROPPED)
        found.append(Sighting(row.page, Address(row.channel, row.address), went, is_coming, may_have_gone))
    return found


def is_being_sent(work: Work, diary_id: int, page: int) -> bool:
    """An attempt that has hung, or whose process died, is not worth waiting for."""
    lease_end = work.now - _QUICK_ATTEMPT + timeouts.CLAIM * work.settings.provider_timeout
    return bool(work.connection.execute(_BEING_SENT, {"diary": diary_id, "page": page, "lease_end": lease_end}).first())


def newest_sent(work: Work, diary_ids: Collection[int]) -> dict[int, int]:
    """For each diary, the newest page that has gone to any address; 0 if none has."""
    if not diary_ids:
        return {}
    return {
        diary_id: page or 0 for diary_id, page in work.connection.execute(_NEWEST_OF_EACH, {"ids": list(diary_ids)})
    }
