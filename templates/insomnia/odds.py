"""The exact chance of beating each of tonight's troubles, with each extra that could matter."""

from functools import lru_cache
from typing import NamedTuple

from engine.cards import Card
from engine.insomnia import conflict, night, options
from engine.insomnia.character import Character, InsomniaDiary
from engine.insomnia.sheet import RESPONSES, Sheet

_TIRED = 3
"""From this much Exhaustion, we no longer suggest taking more."""


class Stake(NamedTuple):
    card: Card
    pain: int
    chances: dict[str, str]
    """By the extras as they are typed, the plain roll first."""

    @property
    def odds(self) -> str:
        return self.chances[""]


def stakes(diary: InsomniaDiary) -> list[Stake]:
    character = diary.character
    pains = {card: night.pain(card, character.dawn) for card in diary.page.cards}
    return [Stake(card, pain, _chances(character.sheet, character.pot.hope, pain)) for card, pain in pains.items()]


@lru_cache(maxsize=16384)
def _chances(sheet: Sheet, hope: int, pain: int) -> dict[str, str]:
    ways = [""] if sheet.sleeper else ["", "push", "mad 2", *["minor"] * bool(sheet.exhaustion), "major", "major mad 2"]
    found = {way: conflict.odds(sheet, pain, options.read(way), hope) for way in ways + ["hope"] * bool(hope)}
    # Only what is certain reads as 100%.
    return {way: f"{100 if odds == 1 else min(99, max(1, round(odds * 100)))}%" for way, odds in found.items()}


def advised(character: Character) -> str:
    """The extra that helps most for the least risk, to show as an example. It is empty if there is none."""
    sheet = character.sheet
    if sheet.sleeper:
        return "hope" if character.pot.hope else ""
    if sheet.exhaustion < _TIRED:
        return "major"
    return "mad 2" if sheet.exhaustion == _TIRED and len(sheet.checked) < RESPONSES - 1 else "minor"
