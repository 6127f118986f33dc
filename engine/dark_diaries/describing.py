"""Cards that are picked in a sentence: `the jack for good, and the bad one is the spade`.

A whole name, such as `QS`, is a pick wherever it stands apart. Half of one, such as `queen`, is an ordinary word too,
and needs a `good` or `bad` beside it, or to open the message with the other card.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations, product

from engine import grammar
from engine.cards import JOKER, Card
from engine.dark_diaries import cutting, labels, mentions
from engine.dark_diaries.labels import ANY_WAY, CLAUSE_END, JOINT, NEARBY, Pairs, Pick, is_all_play
from engine.dark_diaries.mentions import Mention

_FEW_WORDS = 5
_SHORT_FORM = len("10H")
_THAT_IS = (
    r"\b(?:(?:that|this|which)(?: i (?:think|suppose|guess))?"
    r"(?:['’]?s| is| makes(?: it)?| (?:would|will|can|must) be|['’]?(?:d|ll) be)"
    r"|call that)(?: my)?"
)
_PICKING = re.compile(
    rf"(?:^|[,.;:!?\n(=*\"“–—-]|{_THAT_IS}|\b(?:so|and|then|but|pick(?:ing)?|take|with|cards are)) ?$",
    re.IGNORECASE,
)
_FRAMED = re.compile(rf"{_THAT_IS} $", re.IGNORECASE)
_PICKED = re.compile(r"[*\"”]| (?:is )?for (?:that|the|my)\b", re.IGNORECASE)
_PAUSE = re.compile(r" ?(?:please|pls|ta|today|i think|i guess)? ?(?:[,.;:!\n–—-]|$)", re.IGNORECASE)
_NOT_A_STORYS_START = re.compile(r" (?:i|we|had|went|did|got|today)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n]")


def plays(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    """The good card, the bad one and the story, if the text can mean only one play."""
    found = mentions.find(text, hand)
    if len(found) < 2:
        return
    picks = labels.picks(text, found)
    pairs = labels.pairs(picks) or _one_said(text, found, picks) or _in_order(text, hand, found) or _apart(text, found)
    meant = {cards: pair for pair in pairs for cards in _could_be(*pair)}
    if len(meant) == 1:
        ((cards, pair),) = meant.items()
        yield *cards, cutting.story(text, hand, pair)


def half_clear(text: str, hand: Sequence[Card]) -> tuple[Card, str, tuple[Card, ...], str] | None:
    """For `10 and the jack`, with two tens: the clear card, its way, what the other could be, and the story."""
    found = mentions.find(text, hand)
    if len(found) < 2:
        return None
    said = [pair for pair in labels.pairs(labels.picks(text, found)) if _opens_a_clause(text, _start(pair))]
    for pair in said if len(said) == 1 else _opening(text, found):
        for clear, unclear in permutations(pair):
            if len(clear.mention.cards) == 1 < len(unclear.mention.cards) and clear.mention.cards[0] in hand:
                (card,) = clear.mention.cards
                others = tuple(other for other in unclear.mention.cards if other != card)
                story = cutting.story(text, hand, pair) if clear.is_labelled else text
                return card, clear.way, others, "" if is_all_play(text, hand) else story
    return None


def likely_cards(text: str, hand: Sequence[Card]) -> list[Card]:
    """Those that a text which picks none seems to be naming: the good one first, or else in its order."""
    found = [one for one in mentions.find(text, hand) if len(one.cards) == 1 and one.cards[0] in hand]
    named = [one for one in found if one.is_whole or _is_pointed_at(text, one)]
    if len(labelled := labels.pairs(labels.doubtful_picks(text, found))) == 1:
        # `ace bad dropped my phone. 8 good sun came out`
        named = [pick.mention for pick in labelled[0]]
    if len(named) < 2 and len(for_things := [one for one in found if _PICKED.match(text, one.end)]) == 2:
        # `10 for the game, 7 for the scanner`
        named = for_things
    if len(named) < 2:
        # `Clear as mud. Jack and the 6 then.`
        named = next((list(pair) for pair in pairwise(found) if _are_named_together(text, *pair)), named)
    return [card for card in dict.fromkeys(one.cards[0] for one in named) if card != JOKER]


def one_card(text: str, hand: Sequence[Card]) -> tuple[Card, str, bool] | None:
    """The only card that a text names; whether as "good" or "bad", or ""; and whether the text says nothing else."""
    found = mentions.find(text, hand)
    is_all = bool(found) and is_all_play(text, hand)
    # `It did my heart good` picks nothing.
    picks = [
        pick
        for pick in labels.picks(text, found)
        if is_all or pick.mention.is_whole or _opens_a_clause(text, pick.start)
    ]
    picked = [pick.mention for pick in picks]
    meant = [one for one in found if one.is_whole or one in picked or (is_all and one.has_article)]
    # Of `8 for good, the 2 for bad` with two eights in the hand, half is clear.
    meant = [one for one in meant if len(one.cards) == 1]
    cards = {card for one in meant for card in one.cards if card in hand} - {JOKER}
    if len(cards) != 1:
        return None
    ways = {pick.way for pick in picks if pick.mention in meant}
    return cards.pop(), ways.pop() if len(ways) == 1 else "", is_all


def perhaps_one_card(text: str, hand: Sequence[Card]) -> str:
    """`queen`, or `the hearts, sorry`, which is a pick only if one has just been asked for. It may fit two cards."""
    found = mentions.find(text, hand)
    if len(found) != 1 or len(text.split()) > _FEW_WORDS:
        return ""
    (one,) = found
    if not (_PAUSE.match(text, one.end) or is_all_play(text, hand)) or not is_all_play(text[: one.end], hand):
        return ""
    return one.cards[0] if len(one.cards) == 1 else f"the {text[one.start : one.end].lower().removeprefix('the ')}"


def _start(pair: Sequence[Pick]) -> int:
    return min(pick.start for pick in pair)


def _sentence_start(text: str, at: int) -> int:
    return max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, at)), default=0)


def _unsaid(mention: Mention, way: str) -> Pick:
    return Pick(mention, way, mention.start, mention.end)


def _opens_a_clause(text: str, at: int) -> bool:
    return at <= grammar.lead_in(text) or bool(_PICKING.search(text, max(0, at - NEARBY), at))


def _stands_apart(text: str, one: Mention) -> bool:
    return _opens_a_clause(text, one.start) and bool(CLAUSE_END.match(text, one.end) or _PICKED.match(text, one.end))


def _is_pointed_at(text: str, one: Mention) -> bool:
    """`and the queen.`, or `so that is hearts.`"""
    is_marked = one.has_article or _FRAMED.search(text, max(0, one.start - NEARBY), one.start)
    return bool(is_marked) and not one.is_place and _stands_apart(text, one)


def _are_named_together(text: str, first: Mention, second: Mention) -> bool:
    is_joined = text[first.end : second.start].lower() in (" and ", " n ", " & ")
    is_a_clause = _opens_a_clause(text, first.start) and CLAUSE_END.match(text, second.end)
    return bool(is_joined and is_a_clause) and not (first.is_place or second.is_place)


def _is_named(text: str, one: Mention) -> bool:
    return one.is_whole or (not one.is_place and bool(one.has_article or _PICKED.match(text, one.end)))


def _one_said(text: str, found: Sequence[Mention], picks: Sequence[Pick]) -> Pairs:
    """`So that's the ace. Bad one is the spade.`"""
    if len(picks) != 1:
        return []
    (pick,) = picks
    others = [one for one in found if one != pick.mention and _is_named(text, one) and _stands_apart(text, one)]
    return [(pick, _unsaid(one, "bad")) if pick.way == "good" else (_unsaid(one, "good"), pick) for one in others]


def _in_order(text: str, hand: Sequence[Card], found: Sequence[Mention]) -> Pairs:
    """Two cards that open the text, or have its last sentence to themselves: `6d and the jack`."""
    if opening := _opening(text, found):
        return opening
    *_, first, second = found
    start = _sentence_start(text, first.start)
    are_named = all(one.is_whole or (one.has_article and not one.is_place) for one in (first, second))
    # Spelt out in full, they may be two cards that the story has found.
    is_typed = any(one.is_whole and one.end - one.start <= _SHORT_FORM for one in (first, second))
    is_a_play = are_named and is_typed and JOINT.fullmatch(text, first.end, second.start)
    is_alone = not ANY_WAY.search(text, start) and is_all_play(text[start:].strip(), hand)
    return [(_unsaid(first, "good"), _unsaid(second, "bad"))] if is_a_play and is_alone else []


def _opening(text: str, found: Sequence[Mention]) -> Pairs:
    """`the queen and the 7`, before a pause."""
    first, second, *_ = found
    joint = JOINT.fullmatch(text, first.end, second.start)
    is_first = not text[grammar.lead_in(text) : first.start].strip('*"“ ')
    has_ended = _PAUSE.match(text, second.end) or _NOT_A_STORYS_START.match(text, second.end)
    # `The first, the last, my everything.`
    if any(one.is_place and one.has_article and not text[: one.end].endswith(("one", "card")) for one in found[:2]):
        return []
    is_a_play = is_first and joint and (has_ended or (first.is_whole and second.is_whole and "and" not in joint[0]))
    return [(_unsaid(first, "good"), _unsaid(second, "bad"))] if is_a_play else []


def _apart(text: str, found: Sequence[Mention]) -> Pairs:
    """`Best part was the sunrise, 7H. Worst was the commute, 3C.` Each takes the one way that its sentence has."""
    whole = [one for one in found if one.is_whole]
    if len(whole) != 2 or not all(_stands_apart(text, one) for one in whole):
        return []
    ways = []
    for one in whole:
        start = _sentence_start(text, one.start)
        stop = _SENTENCE_END.search(text, one.end)
        ways.append({mentions.way(way) for way in ANY_WAY.finditer(text, start, stop.start() if stop else len(text))})
    if sorted(map(sorted, ways)) != [["bad"], ["good"]]:
        return []
    good, bad = whole if ways[0] == {"good"} else whole[::-1]
    return [(_unsaid(good, "good"), _unsaid(bad, "bad"))]


def _could_be(good: Pick, bad: Pick) -> list[tuple[Card, Card]]:
    both = list(product(good.mention.cards, bad.mention.cards))
    return [cards for cards in both if cards[0] != cards[1] or (good.mention.is_whole and bad.mention.is_whole)]
