"""Whom a player has heard from. A meeting or table may be older than the record of what was heard at it."""

from collections.abc import Iterator
from datetime import UTC, datetime

from engine.events import Event
from service.conversation.multiplayer.table.stored import state_of
from service.store import blocks, pages
from service.store.blocks import Heard
from service.store.records import Player
from service.store.work import Work
from templates.wording import phrase


def names(work: Work, player: Player) -> list[str]:
    """The latest first."""
    recorded = [one.name for one in reversed(blocks.heard_by(work, player.id))]
    return list(dict.fromkeys([*recorded, *(name for _, name in _company(work, player))]))


def heard(work: Work, player: Player) -> list[Heard]:
    """Oldest first. What present company said before there was a record is first taken from the player's pages."""
    recorded = blocks.heard_by(work, player.id)
    if not (company := _company(work, player)):
        return recorded
    began = recorded[0].heard_at if recorded else work.now
    lines = {one.line for one in recorded}
    unrecorded = [
        (at, told) for at, told in _lines(work, player) if told.facts.get("theirs") and told.facts["line"] not in lines
    ]
    speakers = {}
    for other, name in company:
        if not any(one.speaker_id == other.id for one in recorded):
            blocks.hear(work, player.id, other.id, name, "", began - 1)
        # A name is no proof: an earlier companion may have had the same one. A speaker's own pages have the line too.
        for _, told in _lines(work, other) if unrecorded else ():
            if not told.facts.get("theirs"):
                speakers[told.facts["line"]] = other.id, name
    for at, told in unrecorded:
        if speaker := speakers.get(told.facts["line"]):
            blocks.hear(work, player.id, *speaker, str(told.facts["line"]), min(at, began - 1))
    return blocks.heard_by(work, player.id)


def _company(work: Work, player: Player) -> list[tuple[Player, str]]:
    """Those who are at a meeting or a table with the player now, by the names that they have there."""
    state = state_of(work, player)
    found = []
    for other in work.players(blocks.seated_with(work, player.id)):
        if state and other.id in state.table.members:
            found.append((other, state.table.names.get(other.id) or phrase("table.gm")))
        elif other.notebook:
            found.append((other, other.notebook.diary.name))
    return found


def _lines(work: Work, player: Player) -> Iterator[tuple[float, Event]]:
    """The scenes in which somebody speaks, each with the start of its day."""
    for notebook in work.notebooks(player):
        for page in pages.every(work, notebook):
            at = datetime.fromisoformat(str(page.date)).replace(tzinfo=UTC).timestamp()
            yield from ((at, told) for told in page.scenes if told.facts.get("line"))
