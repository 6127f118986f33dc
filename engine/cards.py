"""Playing cards. A card is its short code: "7H", "10S", "QD", or "JK" for a joker."""

from collections.abc import Iterable

Card = str
Suit = str

SUITS: tuple[Suit, ...] = ("spades", "diamonds", "hearts", "clubs")
"""In book order, which settles every tie."""
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
JOKER: Card = "JK"

SUIT: dict[Card, Suit] = {rank + suit[0].upper(): suit for suit in SUITS for rank in RANKS}
PACK: tuple[Card, ...] = tuple(SUIT)
"""The 52 cards, without jokers."""
RANK: dict[Card, int] = {card: RANKS.index(card[:-1]) + 1 for card in PACK}


def jokers_last(hand: Iterable[Card]) -> tuple[Card, ...]:
    """So the places `1 2` are the two cards that a prompt lists."""
    return tuple(sorted(hand, key=JOKER.__eq__))
