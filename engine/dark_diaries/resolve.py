"""One play, resolved: the two event tables and the four kinds of sub-rule."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache, partial
from itertools import permutations

from engine.cards import JOKER, RANK, SUIT, SUITS, Card, Suit
from engine.dark_diaries.sheet import WEEK, WORKING, Choices, Mark, Sheet
from engine.events import Event, Fact

# The order in which the engine prefers sub-rules: it crosses out the least useful, and restores the most useful.
_TO_CROSS_OUT = {
    suit: [f"{suit} {kind}" for kind in ("sacrifice", "advantage", "acquisition", "avoid")] for suit in SUITS
}
_TO_RESTORE = [f"{suit} {kind}" for kind in ("avoid", "acquisition", "advantage", "sacrifice") for suit in SUITS]


@lru_cache(maxsize=8)
def _a_week_after(day: date) -> tuple[date, str]:
    return day + WEEK, (day + WEEK).isoformat()


class Resolution:
    """A play worked out from a sheet, which it leaves untouched.

    Each event has a `source`: the card, or the kind of sub-rule, that caused it.
    """

    def __init__(
        self, sheet: Sheet, hand: Sequence[Card], positive: Card, negative: Card, day: date, choices: Choices
    ) -> None:
        self.positive = positive
        self.negative = negative
        (self.discard,) = {*hand} - {positive, negative}
        self.effects: list[tuple[str, str, dict[str, Fact]]] = []
        """What happened, in order: its source, its kind and its facts."""
        self.options: dict[str, list[str]] = {}
        """For each choice that was made, all that qualified."""
        self.chosen: dict[str, str] = {}
        self._before = sheet
        self.reserves = sheet.reserves.copy()
        self._marks = sheet.marks
        self._bonuses = sheet.bonuses
        self._state = sheet.state
        self._choices = choices
        self._source = ""
        self._until, self._back_on = _a_week_after(day)

        self._acquisition()
        self._source = positive
        POSITIVE[RANK[positive]](self, SUIT[positive])
        self._advantage()
        self._source = negative
        self._negative_event()
        if self._state != "shattered":
            self._sacrifice()

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.reserves, self._marks, self._bonuses, self._state)

    @property
    def events(self) -> list[Event]:
        return [Event(kind, facts | {"source": source}) for source, kind, facts in self.effects]

    # The sub-rules

    def _acquisition(self) -> None:
        good = SUIT[self.positive]
        bad = SUIT[self.negative]
        unused = SUIT.get(self.discard)
        pair = good if good in (bad, unused) else bad if bad == unused else None
        if pair and self._works(pair, "acquisition"):
            self.gain(pair)

    def _advantage(self) -> None:
        if self._works(SUIT[self.positive], "advantage"):
            if tired := [suit for suit in SUITS if self.reserves[suit].exhausted]:
                if len(tired) > 1:
                    tired.sort(key=lambda suit: -len(self.reserves[suit].exhausted))
                self.refresh(self._choose("refresh", tired), 1)
            else:
                self._tell("none_exhausted", suit=None)

    def _negative_event(self) -> None:
        suit = SUIT[self.negative]
        effect = NEGATIVE[RANK[self.negative]]
        if effect is Resolution.nothing or not (self._spend_bonus() or self._avoid(suit)):
            effect(self, suit)

    def _spend_bonus(self) -> bool:
        if bonus := "bonus" in self._choices and self._before.bonus(self._choices["bonus"]):
            self._bonuses = self._before.without(bonus).bonuses
            self._tell("cancelled", suit=bonus.suit)
        return bool(bonus)

    def _avoid(self, own: Suit) -> bool:
        if self._marks[f"{own} avoid"] not in WORKING:
            return False
        rank = RANK[self.negative]
        reserves = self.reserves
        ranked = [
            (suit != own, -score, at) for at, suit in enumerate(SUITS) if (score := reserves[suit].current) > rank
        ]
        if able := [SUITS[at] for _, _, at in sorted(ranked)]:
            suit = self._choose("use", able)
            self.reserves[suit] = self.reserves[suit].exhaust(1, self._until)
            self._tell("avoided", suit=suit, until=self._back_on)
        return bool(able)

    def _sacrifice(self) -> None:
        if self.discard != JOKER and self._works(SUIT[self.discard], "sacrifice"):
            self.exhaust(SUIT[self.discard], 1)

    # The effects in the tables

    def nothing(self, suit: Suit) -> None:
        self._tell("nothing")

    def refresh(self, suit: Suit, points: int) -> None:
        if points := min(points, len(self.reserves[suit].exhausted)):
            self.reserves[suit] = self.reserves[suit].refresh(points)
            self._tell("refreshed", suit=suit, points=points)
        else:
            self._tell("none_exhausted", suit=suit)

    def erase(self, suit: Suit) -> None:
        if not self._mark("erase", _TO_RESTORE, ("pencil",), "clear"):
            self._tell("none_pencilled")

    def highlight(self, suit: Suit) -> None:
        if not self._mark("highlight", _TO_RESTORE, ("clear",), "highlight"):
            self._tell("none_clear")

    def gain(self, suit: Suit) -> None:
        self.reserves[suit] = self.reserves[suit].gain()
        self._tell("gained", suit=suit)

    def pen(self, suit: Suit) -> None:
        if all(self._marks[rule] == "pen" for rule in _TO_CROSS_OUT[suit]):
            self._state = "shattered"
            self._tell("all_penned", suit=suit)
        elif not self._mark("pen", _TO_CROSS_OUT[suit], ("clear", "pencil"), "pen"):
            self._tell("none_to_pen", suit=suit)

    def pencil(self, suit: Suit) -> None:
        if not self._mark("pencil", _TO_CROSS_OUT[suit], ("clear",), "pencil"):
            self.pen(suit)

    def lose(self, suit: Suit) -> None:
        self._tell("lost" if self.reserves[suit].permanent else "none_to_lose", suit=suit)
        self.reserves[suit] = self.reserves[suit].lose()

    def exhaust(self, suit: Suit, points: int) -> None:
        if points := min(points, self.reserves[suit].current):
            self.reserves[suit] = self.reserves[suit].exhaust(points, self._until)
            self._tell("exhausted", suit=suit, points=points, until=self._back_on)
        else:
            self._tell("none_to_exhaust", suit=suit)

    def _works(self, suit: Suit, kind: str) -> bool:
        self._source = kind
        return self._marks[f"{suit} {kind}"] in WORKING

    def _mark(self, choice: str, rules: list[str], before: tuple[Mark, ...], after: Mark) -> bool:
        if options := [rule for rule in rules if self._marks[rule] in before]:
            rule = self._choose(choice, options)
            self._marks = self._marks | {rule: after}
            self._tell("marked", how=choice, rule=rule)
        return bool(options)

    def _choose(self, choice: str, options: list[str]) -> str:
        self.options[choice] = options
        wanted = self._choices.get(choice, "")
        self.chosen[choice] = wanted if wanted in options else options[0]
        return self.chosen[choice]

    def _tell(self, kind: str, **facts: Fact) -> None:
        self.effects.append((self._source, kind, facts))


Effect = Callable[[Resolution, Suit], None]


def _table(rows: dict[tuple[int, ...], Effect]) -> dict[int, Effect]:
    return {rank: effect for ranks, effect in rows.items() for rank in ranks}


A = 1
J = 11
Q = 12
K = 13

POSITIVE = _table(
    {
        (A, 2, 3): Resolution.nothing,
        (4, 5): partial(Resolution.refresh, points=1),
        (6, 7): partial(Resolution.refresh, points=2),
        (8, 9): Resolution.erase,
        (10, J): Resolution.highlight,
        (Q, K): Resolution.gain,
    }
)
NEGATIVE = _table(
    {
        (A, 2): Resolution.pen,
        (3, 4): Resolution.pencil,
        (5, 6): Resolution.lose,
        (7, 8): partial(Resolution.exhaust, points=2),
        (9, 10): partial(Resolution.exhaust, points=1),
        (J, Q, K): Resolution.nothing,
    }
)


def every_play(sheet: Sheet, hand: Sequence[Card], day: date, choices: Choices) -> list[Resolution]:
    """The six plays of a hand (two, with a joker), in the hand's order."""
    pairs = permutations([card for card in hand if card != JOKER], 2)
    return [Resolution(sheet, hand, positive, negative, day, choices) for positive, negative in pairs]


def merit(play: Resolution) -> tuple[bool, int, int, int]:
    """How AUTO ranks a play. Of equals, it takes the first."""
    sheet = play.sheet
    return (
        sheet.state != "shattered",
        sum(reserve.permanent for reserve in sheet.reserves.values()),
        sum(mark in WORKING for rule, mark in sheet.marks.items() if not rule.endswith("sacrifice")),
        sum(reserve.current for reserve in sheet.reserves.values()),
    )
