"""The reserves, in words."""

from collections import Counter
from collections.abc import Sequence

from engine.dark_diaries.sheet import RESERVE
from engine.diary import Scores
from engine.events import Event
from templates.wording import phrase

MOVES = {"gained": "gained", "lost": "lost", "refreshed": "back", "exhausted": "spent", "avoided": "spent"}
"""The kinds of event that move a reserve, and how."""


def _each(scores: Scores) -> tuple[str, ...]:
    return tuple(phrase("ledger.score", name=name, permanent=n[0], current=n[1]) for name, n in scores.items())


def whole(scores: Scores) -> str:
    return phrase("ledger.all", scores=_each(scores))


def moves(effects: Sequence[Event], after: Scores) -> list[str]:
    """What happened to each reserve that these touch, and where it has ended up."""
    found = []
    for suit, name in RESERVE.items():
        points: Counter[str] = Counter()
        for told in effects:
            if told.facts.get("suit") == suit:
                points[MOVES[told.kind]] += int(str(told.facts.get("points", 1)))
        if points:
            steps = tuple(phrase(f"ledger.{how}", points=count) for how, count in points.items())
            permanent, current = after[name]
            found.append(phrase("ledger.moved", name=name, steps=steps, permanent=permanent, current=current))
    return found
