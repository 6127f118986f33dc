"""The practice room's latest messages, to show again after a reload, and what else it tells of them."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import delete, select

from service.channels.base import Arrival
from service.store import notes, tables
from service.store.records import Player
from service.store.work import Work

Entry = dict[str, Any]
"""A message as the room shows it. Its "address" is the player's, whichever way it went."""

_MOST = 400
_ENTRIES = tables.notes.c.key.startswith("history:")


def add(work: Work, entries: Sequence[Entry]) -> None:
    first = int(notes.hold(work, "history", "0"))
    for number, entry in enumerate(entries, first):
        notes.put(work, f"history:{number % _MOST}", json.dumps([number, entry]))
    notes.put(work, "history", str(first + len(entries)))


def read(work: Work) -> list[Entry]:
    kept = map(json.loads, work.connection.scalars(select(tables.notes.c.value).where(_ENTRIES)))
    return [entry for _, entry in sorted(kept, key=lambda pair: pair[0])]


def forget(work: Work, addresses: Iterable[str]) -> None:
    for address in addresses:
        theirs = tables.notes.c.value.contains(f'"address": {json.dumps(address)}', autoescape=True)
        work.connection.execute(delete(tables.notes).where(_ENTRIES, theirs))


def was_filed(work: Work, arrival: Arrival) -> bool:
    """Whether a message put words on a page."""
    inbox = tables.inbox
    found = select(inbox.c.id).join(tables.passages, tables.passages.c.message_id == inbox.c.id)
    return bool(work.connection.scalar(found.where(inbox.c.channel == arrival.channel, inbox.c.key == arrival.key)))


def codes_of_others(work: Work, player: Player | None, kinds: Collection[str]) -> list[str]:
    """The newest code that still works of each other player's, and of each of these kinds."""
    codes = tables.codes
    live = select(codes).where(codes.c.kind.in_(kinds), codes.c.uses > 0, codes.c.expires_at > work.now)
    rows = work.connection.execute(live.order_by(codes.c.expires_at))
    return list(
        {(row.player_id, row.kind): row.code for row in rows if not player or row.player_id != player.id}.values()
    )
