"""Where a text may be naming a card of the hand, or calling something good or bad."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from engine import grammar
from engine.cards import SUITS, Card
from engine.dark_diaries import spelling

SEARCHED = 5000
"""How far into a message cards are looked for, other than at its ends."""

_PLACES = {
    **dict.fromkeys(("first", "1st", "top", "#1"), 0),
    **dict.fromkeys(("second", "2nd", "middle", "#2"), 1),
    **dict.fromkeys(("third", "3rd", "last", "bottom", "#3"), 2),
}
_HEARD = rf"(?<=the )(?:{'|'.join(spelling.HEARD)})(?=[,.;!\n]|$| (?:(?:is|as|for) )?(?:good|bad)\b)"
_MENTION = re.compile(
    rf"(?<![\w'’:$£€])(?<!\d[.,])(?P<article>(?:the|your) )?(?:(?P<card>{grammar.CARD})"
    r"|(?P<rank>\w+) off? (?P<suit>[a-z]+)\b"
    rf"|(?P<part>{grammar.PART_OF_A_CARD}|[23jqk]|{'|'.join(spelling.TYPED)}|{_HEARD})(?:['’]?s)?(?![\w'’%]|[.:,]\d)"
    # In `bad first: 7C`, the card is named and `first` is no place.
    rf"|(?P<place>{'|'.join(_PLACES)})\b(?!(?<=first)(?::| is) (?:the )?{grammar.CARD}))(?: (?:one|card)\b)?",
    re.IGNORECASE,
)
_CLOSE_ENOUGH = 0.72

GOOD = r"good|gud|positive|best|happy|high point|👍"
BAD = r"bad|negative|worst|sad|low point|👎"
WAY = rf"(?<!\w)(?:(?P<good>{GOOD})|{BAD})(?!\w)(?P<noun> (?:one|card|thing|bit|part|pick)(?:['’]?s)?\b)?"
"""Match it ignoring case."""


@dataclass(frozen=True, slots=True)
class Mention:
    cards: tuple[Card, ...]
    """Those that it could mean."""
    start: int
    end: int
    is_whole: bool
    """It has both rank and suit."""
    has_article: bool
    is_place: bool


def find(text: str, hand: Sequence[Card]) -> list[Mention]:
    found = []
    plain = grammar.plain(text[:SEARCHED])
    at = 0
    while one := _MENTION.search(plain, at):
        cards = _cards(one, hand)
        if one["rank"] and not cards:
            # `one of the queen's`, or `7 of them`: the words may each still be half of a name.
            one = _MENTION.match(plain, one.start(), one.end("rank")) or one
            cards = _cards(one, hand) if not one["rank"] else []
        # With three jacks in the hand, `jack` tells nothing.
        if cards and len(cards) < len(hand):
            is_whole = bool(one["card"] or one["rank"])
            found.append(
                Mention(tuple(cards), one.start(), one.end(), is_whole, bool(one["article"]), bool(one["place"]))
            )
        at = one.end("rank") if one["rank"] and not cards else one.end()
    return found


def without(text: str, hand: Sequence[Card]) -> str:
    for one in reversed(find(text, hand)):
        text = text[: one.start] + text[one.end :]
    return text


def way(found: re.Match[str]) -> str:
    return "good" if found["good"] else "bad"


def _cards(found: re.Match[str], hand: Sequence[Card]) -> list[Card]:
    if found["card"]:
        return [] if found["card"] in grammar.ALSO_WORDS else [grammar.card(found["card"])]
    if found["part"]:
        return [card for card in hand if grammar.has_part(card, spelling.rank(found["part"]))]
    if found["place"]:
        return [hand[_PLACES[found["place"].lower()]]]
    return _misspelt(spelling.rank(found["rank"]), found["suit"].lower(), hand)


def _misspelt(rank: str, suit: str, hand: Sequence[Card]) -> list[Card]:
    """`sevn of harts`, or `Q of S`."""
    suits = [one for one in SUITS if one[0] == suit] or get_close_matches(suit, SUITS, 1, _CLOSE_ENOUGH)
    ranks = get_close_matches(rank, grammar.RANK_NAMES, 1, _CLOSE_ENOUGH) if suits else []
    return [card for card in hand if ranks and grammar.has_part(card, ranks[0]) and grammar.has_part(card, suits[0])]
