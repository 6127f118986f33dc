"""Why a message came to nothing, in words for the operator. A reason holds nothing that its sender wrote."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select, update

from service.store.tables import inbox
from service.store.work import Work

JOIN_REFUSED = "JOIN refused: "


@dataclass(frozen=True, slots=True)
class RefusedJoin:
    at: float
    channel: str
    address: str
    why: str


def note(work: Work, message_id: int, reason: str) -> None:
    work.connection.execute(update(inbox).where(inbox.c.id == message_id).values(reason=reason))


def of(work: Work, ids: Collection[int]) -> dict[int, str]:
    found = select(inbox.c.id, inbox.c.reason).where(inbox.c.id.in_(ids), inbox.c.reason.is_not(None))
    return {row.id: row.reason for row in work.connection.execute(found)}


def refused_joins(work: Work, most: int) -> list[RefusedJoin]:
    """Newest first, for as long as strangers' messages are kept."""
    found = select(inbox.c.received_at, inbox.c.channel, inbox.c.sender, inbox.c.reason).where(
        inbox.c.reason.is_not(None), inbox.c.reason.startswith(JOIN_REFUSED), inbox.c.sender != ""
    )
    rows = work.connection.execute(found.order_by(inbox.c.received_at.desc(), inbox.c.id.desc()).limit(most))
    return [
        RefusedJoin(row.received_at, row.channel, row.sender, row.reason.removeprefix(JOIN_REFUSED)) for row in rows
    ]
