"""The reserves, in words."""

from engine.diary import Scores
from templates.wording import phrase


def _each(scores: Scores) -> tuple[str, ...]:
    return tuple(phrase("ledger.score", name=name, permanent=n[0], current=n[1]) for name, n in scores.items())


def whole(scores: Scores) -> str:
    return phrase("ledger.all", scores=_each(scores))


def moves(before: Scores, after: Scores) -> list[str]:
    """Where each reserve that changed has ended up."""
    found = []
    for name, (permanent, current) in after.items():
        was_permanent, was_current = before[name]
        if permanent != was_permanent:
            how = "gained" if permanent > was_permanent else "lost"
        elif current != was_current:
            how = "back" if current > was_current else "spent"
        else:
            continue
        found.append(phrase("ledger.moved", name=name, how=how, permanent=permanent, current=current))
    return found
