"""A line about each player, for the operator. No diary is opened as one, since it may be what is broken."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import select

from service.store import roster
from service.store.inbox import InboxState
from service.store.tables import diaries, inbox, pages, players
from service.store.work import Work

_AT_ONCE = 500
_LAST_REPLY = select(inbox.c.received_at).where(
    inbox.c.player_id == players.c.id, inbox.c.state.in_((InboxState.DONE, InboxState.REFUSED))
)
_DAY = select(pages.c.number).where(pages.c.diary_id == players.c.diary_id).order_by(pages.c.number.desc())
_SUMMARIES = select(
    players.c.id,
    diaries.c.state,
    _DAY.limit(1).scalar_subquery().label("day"),
    _LAST_REPLY.order_by(inbox.c.id.desc()).limit(1).scalar_subquery().label("replied_at"),
).select_from(players.outerjoin(diaries, diaries.c.id == players.c.diary_id))


@dataclass(frozen=True, slots=True)
class Summary:
    character: str | None
    day: int | None
    replied_at: float | None


def of(work: Work, player_ids: list[int]) -> dict[int, Summary]:
    rows = work.connection.execute(_SUMMARIES.where(players.c.id.in_(player_ids)))
    return {row.id: Summary(row.state and _name(row.state), row.day, row.replied_at) for row in rows}


def everyone(work: Work, state: str | None) -> Iterator[tuple[roster.Listed, Summary]]:
    listed = iter(list(roster.everyone(work, state)))
    while some := list(islice(listed, _AT_ONCE)):
        found = of(work, [one.id for one in some])
        yield from ((one, found[one.id]) for one in some)


def _name(state: str) -> str:
    try:
        return str(json.loads(state)["name"])
    except (ValueError, KeyError, TypeError):
        return "(damaged)"
