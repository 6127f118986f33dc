"""What each member of a table is told."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.diary import Diary
from engine.events import Event, event
from engine.insomnia.character import Character
from engine.insomnia.table import Table
from templates.insomnia import conflict
from templates.letter import Block
from templates.view import speech
from templates.wording import phrase, say

SETTLED = ("table.settled", "table.settled_unasked")
_LATELY = {"table.joined", "table.left", "table.nightmare"}
_HEADLINES = 4


def next_move(table: Table, who: int, diary: Diary[Any]) -> Event:
    """What the table is waiting for, from one member's side."""
    if not (current := table.conflict):
        if not table.names:
            return event("table.waiting.players")
        example = next(iter(table.names.values()))
        return event("table.your_move.open", name=example) if who == table.gm else event("table.waiting.open")
    name = table.names[current.player]
    pot = table.pot
    if current.roll:
        if who == table.gm:
            return event("table.your_move.settle", despair=pot.despair, short=current.roll.short_by)
        if who == current.player and 0 < current.roll.short_by <= pot.hope:
            return event("table.your_move.hope", hope=pot.hope)
        return event("table.waiting.settle", name=name)
    if who == current.player:
        return event("table.your_move.roll", awake=not diary.character.sheet.sleeper)
    may_aid = who != table.gm and who not in current.helpers and not diary.character.sheet.crashed
    return event("table.waiting.roll", name=name, pain=current.pain, may_aid=may_aid)


def report(table: Table, who: int, name: str, diary: Diary[Any], events: Sequence[Event], brief: bool) -> list[Block]:
    """What has just happened, and what this member, known there as `name`, can do about it."""
    blocks = []
    for told in events:
        if "line" in told.facts:
            speaker = told.facts["name"] if told.kind == "table.said" else None
            blocks.append(speech(told, brief, is_own=speaker == name if speaker else who == table.gm))
        else:
            blocks += conflict.account(told, brief)
    for told in events:
        if told.kind in (*SETTLED, "table.changed") and told.facts["name"] == name:
            return blocks + conflict.aftermath(diary, told, brief)
    if who not in table.members:
        is_back = isinstance(diary.character, Character) and not diary.ended
        return [*blocks, Block("text", phrase("table.alone_again", brief))] if is_back else blocks
    if events[-1].kind == "table.said":
        return blocks
    if events[-1].kind in (*SETTLED, "table.mended"):
        blocks.append(Block("note", say(pot(table), brief)))
    waiting = next_move(table, who, diary)
    is_theirs = table.conflict and waiting.kind.startswith("table.your_move")
    is_needed = is_theirs or (events[-1].kind == "table.pain" and waiting.facts.get("may_aid"))
    return [*blocks, Block("text" if is_needed else "note", say(waiting, brief))]


def pot(table: Table) -> Event:
    return event("table.pot", despair=table.pot.despair, hope=table.pot.hope)


def standing(table: Table, who: int, diaries: dict[int, Diary[Any]], brief: bool) -> list[Block]:
    """The answer to TABLE."""
    lines = []
    for player, name in table.names.items():
        character: Character = diaries[player].character
        sheet = character.sheet
        numbers = {"discipline": sheet.discipline, "exhaustion": sheet.exhaustion, "checked": len(sheet.checked)}
        lines.append(phrase("table.seat", brief, name=name, state=character.state, **numbers))
    lines += [say(pot(table), brief), say(next_move(table, who, diaries[who]), brief)]
    return [Block("text", "\n".join(lines))]


def headlines(events: Sequence[Event]) -> Iterator[Event]:
    """What is worth repeating in the next daily prompt. It holds nobody's words."""
    for told in events:
        if told.kind in SETTLED:
            yield Event("table.lately.conflict", told.facts)
        elif told.kind in _LATELY:
            yield Event(told.kind.replace(".", ".lately."), told.facts)
        elif told.kind == "table.said":
            yield event("table.lately.said", name=told.facts["name"])


def lately(recent: Sequence[Event]) -> Event:
    spoke = dict.fromkeys(
        str(told.facts["name"] or phrase("table.gm")) for told in recent if told.kind == "table.lately.said"
    )
    parts = [told for told in recent if told.kind != "table.lately.said"][-_HEADLINES:]
    if spoke:
        parts.append(event("table.lately.said", names=tuple(spoke)))
    return Event("table.lately.all", {"parts": ()}, tuple(parts))
