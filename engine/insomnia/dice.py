"""Pools of dice: their successes, which one dominates, and the odds."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from math import comb

Faces = tuple[int, ...]
"""Highest first."""
Pools = Mapping[str, Faces]
"""By name. A pool of which no dice were rolled is absent."""

POOLS = ("discipline", "exhaustion", "madness", "pain")
"""In the order in which they are rolled."""
_PRECEDENCE = ("discipline", "madness", "exhaustion", "pain")


def successes(faces: Faces) -> int:
    return sum(face <= 3 for face in faces)


def dominant(pools: Pools) -> str:
    """Tuples compare as pools do: face by face, and the one that runs out loses. `max` keeps the first of equals."""
    return max((name for name in _PRECEDENCE if name in pools), key=pools.__getitem__)


@cache
def odds(dice: int, pain: int, at_least: int = 0, added: int = 0) -> Fraction:
    """The exact chance of matching Pain's successes. Every die is a coin toss."""
    wins = sum(
        comb(dice, mine) * comb(pain, theirs)
        for mine in range(dice + 1)
        for theirs in range(pain + 1)
        if max(mine, at_least) + added >= theirs
    )
    return Fraction(wins, 2 ** (dice + pain))
