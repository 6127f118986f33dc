"""The reserves as they stand, in words. What is coming back is left to SHEET."""

from collections.abc import Sequence

from engine.dark_diaries.sheet import RESERVE
from engine.diary import Scores
from engine.events import Event
from templates.wording import phrase

_MOVES = ("gained", "lost", "refreshed", "exhausted", "avoided")
"""The kinds of event that move a reserve."""


def _each(scores: Scores) -> tuple[str, ...]:
    return tuple(phrase("ledger.score", name=name, current=numbers[-1]) for name, numbers in scores.items())


def whole(scores: Scores) -> str:
    return phrase("ledger.all", scores=_each(scores))


def moved(events: Sequence[Event], after: Scores) -> str:
    """Only the reserves that these events touch."""
    suits = {told.facts["suit"] for told in events if told.kind in _MOVES}
    scores = {name: after[name] for suit, name in RESERVE.items() if suit in suits}
    return phrase("ledger.now", scores=_each(scores)) if scores else ""
