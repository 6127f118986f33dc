"""Events put into words.

Each file in `words/` maps kinds of event to Jinja phrases. A phrase is one string, or a table of `long` and `sms`.
The result is plain text; a layout escapes it.
"""

import tomllib
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from engine.cards import JOKER, RANK, SUIT, Card
from engine.dark_diaries.sheet import RESERVE
from engine.events import Event, Fact
from templates import naming, own

_HALF_A_YEAR = 182
_RANKS = ("Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King")


def card_name(card: Card) -> str:
    return "Joker" if card == JOKER else f"{_RANKS[RANK[card] - 1]} of {SUIT[card]}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def _day(iso: str, today: str = "") -> str:
    """A date that is half a year or more from `today` would be taken for a nearer one without its year."""
    day = date.fromisoformat(iso)
    is_far = today and abs((day - date.fromisoformat(today)).days) >= _HALF_A_YEAR
    return f"{short_date(day)} {day.year}" if is_far else short_date(day)


@lru_cache(maxsize=64)
def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def listing(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _change(rule: str, how: str) -> str:
    """What it means for the player that a sub-rule is penned, pencilled, erased or highlighted."""
    suit, kind = rule.split()
    if how in ("pen", "pencil"):
        return phrase(f"rule.off.{kind}", suit=suit, span=phrase(f"rule.off.{how}"))
    return phrase(f"rule.{how}.{kind}", suit=suit)


JINJA = Environment(undefined=StrictUndefined, autoescape=False)
JINJA.globals.clear()
JINJA.filters |= {
    "spoken": lambda name, kind: naming.spoken(kind, name),
    "reserve": lambda suit: RESERVE[suit].capitalize(),
    "change": _change,
    "day": _day,
    "card": card_name,
    "place": lambda channel: phrase(f"channel.{channel}.place"),
    "way": lambda channel: phrase(f"channel.{channel}.way"),
    "listing": listing,
    "counted": counted,
}


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, tuple[str, str]]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, (value, value)
        elif value.keys() == {"long", "sms"}:
            yield prefix + key, (value["long"], value["sms"])
        else:
            yield from _flatten(value, f"{prefix}{key}.")


@cache
def phrases() -> dict[str, tuple[str, str]]:
    """Every phrase's source, long and for SMS."""
    tables = (tomllib.loads(path.read_text("utf-8")) for path in (files("templates") / "words").iterdir())
    return {kind: forms for table in tables for kind, forms in _flatten(table)}


@cache
def _template(kind: str, brief: bool) -> Template:
    template = JINJA.from_string(phrases()[kind][brief])
    template.globals = {}  # Jinja's own is a ChainMap, and copying that, even empty, is a third of a render.
    return template


@lru_cache(maxsize=4096)
def _render(kind: str, brief: bool, facts: tuple[tuple[str, Fact], ...]) -> str:
    return own.phrase(kind, brief, facts) or _template(kind, brief).render(facts).strip()


def phrase(kind: str, brief: bool = False, /, **facts: Fact) -> str:
    return _render(kind, brief, tuple(facts.items()))


def say(told: Event, brief: bool = False) -> str:
    """An event in words. Its parts, once worded, are the fact `parts`."""
    facts = tuple(told.facts.items())
    if told.parts:
        facts += (("parts", tuple(filter(None, (say(part, brief) for part in told.parts)))),)
    return _render(told.kind, brief, facts)
