"""What an insomniac or a GM could send just now."""

from collections.abc import Iterator
from typing import Any

from engine.diary import Diary
from engine.events import Fact, Refusal
from engine.insomnia import conflict
from engine.insomnia.character import Character, InsomniaDiary
from engine.insomnia.options import MOST_MADNESS
from engine.insomnia.sheet import spend_hope
from engine.insomnia.table import Conflict, Table
from templates.insomnia import odds, prompt, sparks
from templates.view import Suggestion
from templates.wording import phrase


def _offer(send: str, key: str, **facts: Fact) -> Suggestion:
    return Suggestion(send, phrase(f"insomnia.suggest.{key}", **facts))


def own(diary: InsomniaDiary) -> Iterator[Suggestion]:
    """The moves that need no table. Someone who sits at one gets the rest from `at_table`."""
    character = diary.character
    if diary.page.final:
        return
    if not diary.page.played:
        troubles = sparks.troubles(diary)
        for stake in odds.stakes(diary):
            does = phrase("insomnia.suggest.face", trouble=troubles[stake.card][1], pain=stake.pain, odds=stake.odds)
            yield Suggestion(stake.card, does, is_play=True)
        yield _offer("AUTO", "auto")
        yield _offer("CARDS", "cards")
    # After a rest the open page is a later one, and the last roll's choices are closed.
    for choice in conflict.alternatives(character.last) if character.seated or diary.page.parts else ():
        yield _offer(choice.upper(), choice)
    if not character.seated and not diary.ended:
        yield from _mends(character, may_reflect=not diary.page.played)


def extras(diary: InsomniaDiary) -> Iterator[Suggestion]:
    """What may follow the card in tonight's play."""
    character = diary.character
    if diary.page.played:
        return
    ways = ["hope"] * bool(character.pot.hope)
    if not character.sheet.sleeper:
        madness = (f"mad {count}" for count in range(1, MOST_MADNESS + 1))
        ways = ["push", *madness, *["minor"] * bool(character.sheet.exhaustion), "major", "power", *ways]
    for way in ways:
        yield Suggestion(way, prompt.extra_does(diary, way))


def _mends(character: Character, *, may_reflect: bool) -> Iterator[Suggestion]:
    for on in ("exhaustion", "response", *["discipline"] * may_reflect):
        try:
            _, _, spent = spend_hope(character.sheet, character.coins, on)
        except Refusal:
            continue
        yield _offer(f"HOPE {on.upper()}", f"hope_{on}", coins=spent.facts["coins"])


def at_table(table: Table, who: int, diary: Diary[Any]) -> Iterator[Suggestion]:
    yield from moves(table, who, diary)
    if who != table.gm and not (table.conflict and table.conflict.player == who):
        yield from _mends(diary.character, may_reflect=True)
    is_talking = who in table.talkers
    yield _offer("SAY:", "say")
    yield _offer("TALK OFF" if is_talking else "TALK ON", "talk", is_on=is_talking)
    yield _offer("TABLE", "table", is_gm=who == table.gm)
    yield _offer("LEAVE", "leave", is_gm=who == table.gm)


def moves(table: Table, who: int, diary: Diary[Any]) -> Iterator[Suggestion]:
    """Those that would move the table's game on."""
    return _for_gm(table) if who == table.gm else _for_player(table, who, diary.character)


def _for_gm(table: Table) -> Iterator[Suggestion]:
    if not table.conflict:
        for name in table.names.values():
            yield _offer(f"PAIN 4 {name}:", "pain", name=name)
    elif rolled := table.conflict.roll:
        yield _offer("SETTLE", "settle", won=not rolled.short_by)
        if rolled.short_by:
            yield _offer("SETTLE EXHAUSTION", "settle_exhaustion")
            yield _offer("SETTLE RESPONSE", "settle_response")
        if table.pot.despair:
            yield _offer("DESPAIR +pain", "despair")


def _for_player(table: Table, who: int, character: Character) -> Iterator[Suggestion]:
    current = table.conflict
    if current and current.player == who:
        yield from _in_conflict(table, current, character)
    elif current and not current.roll and who not in current.helpers and not character.sheet.crashed:
        yield _offer("AID", "aid", name=table.names[current.player])


def _in_conflict(table: Table, current: Conflict, character: Character) -> Iterator[Suggestion]:
    if not current.roll:
        yield _offer("ROLL", "roll")
        if not character.sheet.sleeper:
            yield _offer("ROLL push", "roll_push")
            yield _offer("ROLL mad 2", "roll_mad")
    elif current.roll.short_by and table.pot.hope:
        yield _offer("HOPE", "hope")
