"""What a trouble is, and what to write from, out of sparks.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from engine import cast
from engine.cards import SUIT, Card
from engine.diary import Page
from engine.insomnia.character import InsomniaDiary
from templates.view import pick

_CAST_KIND = {"hearts": "person", "spades": "object", "diamonds": "ability"}


@cache
def _sparks() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "sparks.toml").read_text("utf-8"))


def trouble(diary: InsomniaDiary, card: Card) -> str:
    """One place in the hand, a different one each night, calls on the cast if its suit has any."""
    page = diary.page
    kind = _CAST_KIND.get(SUIT[card], "")
    if page.cards.index(card) == page.number % 3 and (members := cast.present(diary.cast, kind)):
        return pick(_sparks()["cast"][kind], page).replace("{name}", pick([member.name for member in members], page))
    return str(_sparks()["trouble"][card])


def after(what: str, page: Page) -> str:
    return pick(_sparks()["after"][what], page)
