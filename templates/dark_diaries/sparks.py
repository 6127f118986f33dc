"""Which question to write from, out of those in sparks.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from engine import cast
from engine.cards import SUIT, Card
from engine.dark_diaries.day import DarkDiary
from engine.dark_diaries.sheet import CAST_SUIT
from engine.diary import Page
from templates.view import pick

_CAST_KIND = {suit: kind for kind, suit in CAST_SUIT.items()}


@cache
def _sparks() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "sparks.toml").read_text("utf-8"))


def for_card(diary: DarkDiary, card: Card, part: str) -> str:
    """If the suit has a cast, one of the card's two sparks calls on it, each in turn."""
    page = diary.page
    names = [member.name for member in cast.present(diary.cast, _CAST_KIND.get(SUIT[card], ""))] if diary.cast else []
    if names and (page.number + page.cards.index(card)) % 2 == (part == "negative"):
        return str(_sparks()[f"{part}_cast"][card]).replace("{name}", pick(names, page))
    return str(_sparks()[part][card])


def sinister(diary: DarkDiary) -> str:
    """Deeper with each day since the joker."""
    page = diary.page
    stages = _sparks()["strained"]["turns"]
    days = (page.date - (diary.character.strained_on or page.date)).days
    if days < len(stages):
        return pick(stages[max(0, days)], page)
    return pick([turn for stage in stages[-3:] for turn in stage], page)


def about(topic: str, key: str, page: Page, name: str = "") -> str:
    return pick(_sparks()[topic][key], page).replace("{name}", name)
