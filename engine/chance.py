"""Where luck comes from. The caller supplies it, so a step can be repeated exactly."""

from collections import deque
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from engine.cards import Card

T = TypeVar("T")


class Chance:
    def __init__(self, random: Random) -> None:
        self._random = random

    def cards(self, pack: Sequence[Card], count: int) -> tuple[Card, ...]:
        """The top cards of a freshly shuffled pack."""
        return tuple(self._random.sample(pack, count))

    def dice(self, count: int) -> tuple[int, ...]:
        return tuple(self._random.randint(1, 6) for _ in range(count))

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self._random.sample(options, len(options))


class Stacked(Chance):
    """Gives the cards and dice put on top, in order, and is random once they run out."""

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self._cards: deque[Card] = deque()
        self._dice: deque[int] = deque()

    def stack(self, cards: Iterable[Card] | None = None, dice: Iterable[int] | None = None) -> None:
        if cards is not None:
            self._cards = deque(cards)
        if dice is not None:
            self._dice = deque(dice)

    def cards(self, pack: Sequence[Card], count: int) -> tuple[Card, ...]:
        left = list(pack)
        drawn = list[Card]()
        while self._cards and len(drawn) < count:
            if (card := self._cards.popleft()) in left:
                left.remove(card)
                drawn.append(card)
        return (*drawn, *super().cards(left, count - len(drawn)))

    def dice(self, count: int) -> tuple[int, ...]:
        stacked = [self._dice.popleft() for _ in range(min(count, len(self._dice)))]
        return (*stacked, *super().dice(count - len(stacked)))
