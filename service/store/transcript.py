"""The practice room's latest messages, to show again after a reload."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, select

from service.store import notes, tables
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
