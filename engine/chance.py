"""Where luck comes from. The caller supplies it, so a step can be repeated exactly."""

from collections import deque
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from engine.cards import JOKER, Card, jokers_last

T = TypeVar("T")


class Chance:
    def __init__(self, random: Random) -> None:
        self._random = random

    def cards(self, pack: Sequence[Card], count: int) -> tuple[Card, ...]:
        """The top cards of a freshly shuffled pack."""
        return tuple(self._random.sample(pack, count))

    def hand(self, pack: Sequence[Card], count: int, most_jokers: int) -> tuple[Card, ...]:
        """As `cards`, but a joker too many is set aside and another card drawn."""
        hand = list(Chance.cards(self, pack, count))
        while hand.count(JOKER) > most_jokers:
            hand.remove(JOKER)
            hand += Chance.cards(self, [card for card in pack if card != JOKER and card not in hand], 1)
        return jokers_last(hand)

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
        drawn, left = self._from_the_top(pack, count)
        return (*drawn, *super().cards(left, count - len(drawn)))

    def hand(self, pack: Sequence[Card], count: int, most_jokers: int) -> tuple[Card, ...]:
        """Stacked jokers fall as they were put."""
        drawn, left = self._from_the_top(pack, count)
        return (*drawn, *super().hand(left, count - len(drawn), max(0, most_jokers - drawn.count(JOKER))))

    def _from_the_top(self, pack: Sequence[Card], count: int) -> tuple[list[Card], list[Card]]:
        """The stacked cards that this pack has, and the rest of the pack."""
        left = list(pack)
        drawn = list[Card]()
        while self._cards and len(drawn) < count:
            if (card := self._cards.popleft()) in left:
                left.remove(card)
                drawn.append(card)
        return drawn, left

    def dice(self, count: int) -> tuple[int, ...]:
        stacked = [self._dice.popleft() for _ in range(min(count, len(self._dice)))]
        return (*stacked, *super().dice(count - len(stacked)))
