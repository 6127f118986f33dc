"""The character sheet: reserves, marks and bonuses."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal

from engine.cards import SUITS, Suit
from engine.cast import Member

RESERVE: dict[Suit, str] = {"hearts": "connections", "clubs": "wealth", "spades": "possessions", "diamonds": "skills"}
"""In the order in which a page lists them."""
CAST_SUIT: dict[str, Suit] = {"person": "hearts", "object": "spades", "ability": "diamonds"}

KINDS = ("avoid", "advantage", "sacrifice", "acquisition")
SUB_RULES = tuple(f"{suit} {kind}" for suit in SUITS for kind in KINDS)
Mark = Literal["clear", "highlight", "pencil", "pen"]
WORKING = ("clear", "highlight")

State = Literal["steady", "strained", "shattered"]
WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Reserve:
    permanent: int
    exhausted: tuple[date, ...] = ()
    """For each exhausted point, the day it is back; soonest first."""
    boosts: tuple[date, ...] = ()
    """For each boost, the day it is gone."""

    @property
    def current(self) -> int:
        left = self.permanent - len(self.exhausted) + len(self.boosts)
        return left if left > 0 else 0

    def exhaust(self, points: int, until: date) -> "Reserve":
        exhausted = sorted((*self.exhausted, *[until] * min(points, self.current)))
        return Reserve(self.permanent, tuple(exhausted), self.boosts)

    def refresh(self, points: int) -> "Reserve":
        return Reserve(self.permanent, self.exhausted[: max(0, len(self.exhausted) - points)], self.boosts)

    def gain(self) -> "Reserve":
        return Reserve(self.permanent + 1, self.exhausted, self.boosts)

    def lose(self) -> "Reserve":
        if not self.permanent:
            return self
        return Reserve(self.permanent - 1, self.exhausted if self.current else self.exhausted[:-1], self.boosts)

    def as_of(self, today: date) -> "Reserve":
        if all(day > today for day in self.exhausted + self.boosts):
            return self
        exhausted, boosts = (tuple(day for day in days if day > today) for days in (self.exhausted, self.boosts))
        return Reserve(self.permanent, exhausted, boosts)


@dataclass(frozen=True, slots=True)
class Bonus:
    suit: Suit
    until: date
    """The day it is gone."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """All that a play reads or changes."""

    reserves: dict[Suit, Reserve]
    marks: dict[str, Mark]
    bonuses: tuple[Bonus, ...] = ()
    state: State = "steady"

    def as_of(self, today: date) -> "Sheet":
        reserves = {suit: reserve.as_of(today) for suit, reserve in self.reserves.items()}
        return Sheet(reserves, self.marks, tuple(bonus for bonus in self.bonuses if bonus.until > today), self.state)

    def with_reserve(self, suit: Suit, reserve: Reserve) -> "Sheet":
        return replace(self, reserves=self.reserves | {suit: reserve})

    def bonus(self, suit: Suit | None = None) -> Bonus | None:
        """The bonus, of this suit if one is named, that would end first."""
        return min((b for b in self.bonuses if suit in (None, b.suit)), key=lambda b: b.until, default=None)

    def without(self, bonus: Bonus) -> "Sheet":
        at = self.bonuses.index(bonus)
        return replace(self, bonuses=self.bonuses[:at] + self.bonuses[at + 1 :])

    def holding(self, bonus: Bonus) -> "Sheet":
        return replace(self, bonuses=(*self.bonuses, bonus))


Choices = dict[str, str]
"""The player's changes to the engine's choices, by command word: {"pen": "clubs avoid", "use": "diamonds"}."""


@dataclass(frozen=True, slots=True)
class Undo:
    """What is needed to take back today's play, or to resolve it again."""

    sheet: Sheet
    lost: tuple[Member, ...]


@dataclass(frozen=True, slots=True)
class Character:
    social_class: str
    capital: str
    sheet: Sheet
    choices: Choices = field(default_factory=dict)
    undo: Undo | None = None
    strained_on: date | None = None
    met_on: date | None = None
    own_deck: bool = False
    long_pace: bool = False
    paper_pace: bool = False
    """Every hand comes from the whole pack, with no respite."""
    joker_hand: int = 0
    """Which hand held the last joker. A diary that was stored without it has only `strained_on`."""
