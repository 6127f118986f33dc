"""What each member of a table is told."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

from engine.diary import Diary
from engine.events import Event, event
from engine.insomnia.character import Character
from engine.insomnia.table import Table
from templates.insomnia import conflict, sparks, suggestions
from templates.insomnia.quoting import clipped
from templates.letter import Block
from templates.view import speech
from templates.wording import phrase, say

SETTLED = ("table.settled", "table.settled_unasked")
_LATELY = {"table.joined", "table.left", "table.removed", "table.nightmare"}
_HEADLINES = 4
_LONGEST_TEXTED_TALENT = 60


def next_move(table: Table, who: int, diary: Diary[Any]) -> Event:
    """What the table is waiting for, from one member's side."""
    if not (current := table.conflict):
        if not table.names:
            return event("table.waiting.players")
        if who != table.gm:
            return event("table.waiting.open")
        player = _in_turn(table)[0]
        trouble = sparks.offered(table, player, sparks.TIERS["middling"])
        return event("table.your_move.open", name=table.names[player], trouble=trouble)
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


def _in_turn(table: Table) -> list[int]:
    """The players, from whoever is due a trouble."""
    players = list(table.names)
    due = table.conflicts % len(players)
    return players[due:] + players[:due]


def _offers(table: Table) -> Block:
    """A trouble of each weight for the GM to give, to the players in turn."""
    rows = []
    for player, tier in zip(cycle(_in_turn(table)), ("middling", "low", "high"), strict=False):
        pain = sparks.TIERS[tier]
        rows.append((f"PAIN {pain} {table.names[player]}: AUTO", sparks.offered(table, player, pain)))
    return Block("choices", phrase("table.your_move.offers"), tuple(rows))


def _what_next(table: Table, who: int, diary: Diary[Any], brief: bool, *, is_needed: bool) -> list[Block]:
    """Where there is room, this member's moves are choices."""
    waiting = Block("text" if is_needed else "note", say(next_move(table, who, diary), brief))
    if brief or table.closed:
        return [waiting]
    if who == table.gm and table.names and not table.conflict:
        return [_offers(table)]
    rows = tuple((move.send, move.does) for move in suggestions.moves(table, who, diary))
    if rows and table.waiting_for == who:
        return [Block("choices", phrase("table.your_move.choose"), rows)]
    return [Block("choices", rows=rows)] if rows else [waiting]


def talents(table: Table, player: int, brief: bool) -> str:
    talent, power = (clipped(one, _LONGEST_TEXTED_TALENT) if brief else one for one in table.talents[player])
    return phrase("table.talents", name=table.names[player], talent=talent, power=power)


def how_to_play(table: Table, who: int, brief: bool) -> str:
    name = next(iter(table.names.values()), phrase("table.how.example"))
    return phrase("table.how.gm" if who == table.gm else "table.how.player", brief, name=name)


def report(table: Table, who: int, name: str, diary: Diary[Any], events: Sequence[Event], brief: bool) -> list[Block]:
    """What has just happened, and what this member, known there as `name`, can do about it."""
    blocks = []
    for told in events:
        if "line" in told.facts:
            speaker = told.facts["name"] if told.kind == "table.said" else None
            blocks.append(speech(told, brief, is_own=speaker == name if speaker else who == table.gm))
        else:
            blocks += conflict.account(told, brief)
        if told.kind == "table.joined" and who == table.gm:
            blocks.append(Block("text", talents(table, list(table.names)[-1], brief)))
    for told in events:
        if told.kind in (*SETTLED, "table.changed") and told.facts["name"] == name:
            return blocks + conflict.aftermath(diary, told, brief)
    if who not in table.members:
        is_insomniac = isinstance(diary.character, Character)
        if is_insomniac and diary.character.is_gm:
            return blocks + conflict.final_page(diary, brief)
        is_back = is_insomniac and not diary.ended
        return [*blocks, Block("text", phrase("table.alone_again", brief))] if is_back else blocks
    if events[-1].kind == "table.said":
        return blocks
    if events[-1].kind in (*SETTLED, "table.mended"):
        blocks.append(Block("note", say(pot(table), brief)))
    waiting = next_move(table, who, diary)
    is_a_pause = events[-1].kind in SETTLED or (events[-1].kind == "table.joined" and len(table.names) == 1)
    is_theirs = (table.conflict or is_a_pause) and waiting.kind.startswith("table.your_move")
    is_needed = is_theirs or (events[-1].kind == "table.pain" and waiting.facts.get("may_aid"))
    return blocks + _what_next(table, who, diary, brief, is_needed=bool(is_needed))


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
        if who == table.gm:
            lines.append(talents(table, player, brief))
    lines.append(say(pot(table), brief))
    return [Block("text", "\n".join(lines).strip()), *_what_next(table, who, diaries[who], brief, is_needed=True)]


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
    # Worded here, since a prompt that is short of room drops an event's parts, and would then call the table quiet.
    return event("table.lately.all", parts=tuple(map(say, parts)))
