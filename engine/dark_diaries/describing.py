"""Cards that are picked in a sentence: `the jack for good, and the bad one is the spade`.

A whole name, such as `QS`, is a pick wherever it stands apart. Half of one, such as `queen`, is an ordinary word too,
and needs a `good` or `bad` beside it, or to open the message with the other card.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations, product

from engine import grammar
from engine.cards import JOKER, Card
from engine.dark_diaries import mentions
from engine.dark_diaries.mentions import SEARCHED, WAY, Mention

_ANY_WAY = re.compile(WAY, re.IGNORECASE)
_WAY_AFTER = re.compile(
    r"(?:,? (?:is|was|as|for|gets|be|4|(?:will|can|would|to) be|has to be)\b|['’]s|,| ?[=:(–—-])?"
    rf" ?(?:(?:the|my|a) )?{WAY}\)?",
    re.IGNORECASE,
)
_WAY_BEFORE = re.compile(
    rf"(?:\b(?:the|my) )?{WAY}(?:['’]?s\b|,? (?:is|was|(?:will|can|would|has to) be|goes to"
    r"|(?:i(?:['’]?(?:ll|d)| will)? )?(?:have|take|pick|say|choose|go with|go for|do))\b| ?[=:,–—-])? ?$",
    re.IGNORECASE,
)
_NEARBY = 40
_FEW_WORDS = 5
_SHORT_FORM = len("10H")
_CLAUSE_END = re.compile(
    r" ?(?:[,.;:!?)\n–—-]|$)| (?:and|n|then|but|so|bec[aou]\w*s\w*|cause|cuz|cos|bc|please|pls|i|lol|today|tho)\b",
    re.IGNORECASE,
)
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
_BEFORE_A_HEADING = re.compile(r"(?:^|(?<=[.!?\n])|(?<=[,;] )) *(?:(?:and|then|so|but),? )?\Z", re.IGNORECASE)
_AFTER_A_HEADING = re.compile(
    r"(?: ?[,:;–—-]+ *+(?!(?:because|cause|cuz|cos|bc|since|as|which|that|who|for|and|but|so|when|tho|though|like|not"
    r"|of|with|if)\b)| (?=(?:my|i|we)\b))(?=\w+ \w)",
    re.IGNORECASE,
)
"""What parts a pick from words that can stand without it."""
_PICKED = re.compile(r"[*\"”]| (?:is )?for (?:that|the|my)\b", re.IGNORECASE)
_JOINT = re.compile(r"[\s,.;*]*(?:(?:i guess )?(?:and then|and|n|then|&|/|\+)\s+)?", re.IGNORECASE)
_PAUSE = re.compile(r" ?(?:please|pls|ta|today|i think|i guess)? ?(?:[,.;:!\n–—-]|$)", re.IGNORECASE)
_NOT_A_STORYS_START = re.compile(r" (?:i|we|had|went|did|got|today)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"[^.!?\n\s][^.!?\n]*[.!?]*")
_SENTENCE_END = re.compile(r"[.!?\n]")
_PLAY_WORDS = set(
    re.findall(
        r"\w+",
        "good positive bad negative the a my for as is be one card thing event and n then so today please pls thanks "
        "i ll ill d will would can like have take pick choose go with make it its s think guess say do that thats "
        "other keep",
    )
)


@dataclass(frozen=True, slots=True)
class _Pick:
    """A mention, with any words that make it good or bad."""

    mention: Mention
    way: str
    start: int
    end: int


_Pairs = list[tuple[_Pick, _Pick]]


def plays(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    """The good card, the bad one and the story, if the text can mean only one play."""
    found = mentions.find(text, hand)
    if len(found) < 2:
        return
    picks = _picks(text, found)
    pairs = _both_said(picks) or _one_said(text, found, picks) or _in_order(text, hand, found) or _apart(text, found)
    meant = {cards: pair for pair in pairs for cards in _could_be(*pair)}
    if len(meant) == 1:
        ((cards, pair),) = meant.items()
        yield *cards, _story(text, hand, *sorted(pair, key=lambda pick: pick.start))


def half_clear(text: str, hand: Sequence[Card]) -> tuple[Card, str, tuple[Card, ...], bool] | None:
    """For `10 and the jack`, with two tens: the clear card, its way, what the other could be, and if that is all."""
    found = mentions.find(text, hand)
    pairs = _opening(text, found) if len(found) > 1 else []
    for pair in pairs:
        for clear, unclear in permutations(pair):
            if len(clear.mention.cards) == 1 < len(unclear.mention.cards) and clear.mention.cards[0] in hand:
                (card,) = clear.mention.cards
                others = tuple(other for other in unclear.mention.cards if other != card)
                return card, clear.way, others, _is_all_play(text, hand)
    return None


def likely_cards(text: str, hand: Sequence[Card]) -> list[Card]:
    """Those that a text which picks none seems to be naming, in its order."""
    found = [one for one in mentions.find(text, hand) if len(one.cards) == 1 and one.cards[0] in hand]
    named = [one for one in found if one.is_whole or _is_pointed_at(text, one)]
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
    is_all = bool(found) and _is_all_play(text, hand)
    # `It did my heart good` picks nothing.
    picks = [
        pick for pick in _picks(text, found) if is_all or pick.mention.is_whole or _opens_a_clause(text, pick.start)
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
    if not (_PAUSE.match(text, one.end) or _is_all_play(text, hand)) or not _is_all_play(text[: one.end], hand):
        return ""
    return one.cards[0] if len(one.cards) == 1 else f"the {text[one.start : one.end].lower().removeprefix('the ')}"


def _sentence_start(text: str, at: int) -> int:
    return max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, at)), default=0)


def _picks(text: str, found: Sequence[Mention]) -> list[_Pick]:
    """`The queen is bad news` picks nothing, since half a card's name counts only at the end of a clause."""
    picks = []
    for one in found:
        after = _WAY_AFTER.match(text, one.end)
        # `The first one was good` tells of the day, and so does `three good things`.
        if after and ((one.is_place and "was" in after[0]) or after[0].endswith("things")):
            continue
        if after and (one.is_whole or after["noun"] or _ends_a_pick(text, after.end(), found)):
            picks.append(_Pick(one, mentions.way(after), one.start, after.end()))
        before = _WAY_BEFORE.search(text, max(0, one.start - _NEARBY), one.start)
        if before and (one.is_whole or _ends_a_pick(text, one.end, found)):
            picks.append(_Pick(one, mentions.way(before), before.start(), one.end))
    return picks


def _ends_a_pick(text: str, at: int, found: Sequence[Mention]) -> bool:
    """At the end of a clause, or in a run of both picks: `king good 9 bad got paid today`."""
    if _CLAUSE_END.match(text, at):
        return True
    near = [one for one in found if abs(one.start - at) < _NEARBY]
    ways = list(_ANY_WAY.finditer(text, max(0, near[0].start - _NEARBY // 2), at + _NEARBY)) if near else []
    if len(near) < 2 or len(set(map(mentions.way, ways[:2]))) < 2:
        return False
    start = min(near[0].start, ways[0].start())
    end = max(near[1].end, ways[1].end())
    between = _ANY_WAY.sub(
        "", text[start : near[0].start] + text[near[0].end : near[1].start] + text[near[1].end : end]
    )
    return at <= end and set(re.findall(r"\w+|[.!?]", between.lower())) <= _PLAY_WORDS


def _unsaid(mention: Mention, way: str) -> _Pick:
    return _Pick(mention, way, mention.start, mention.end)


def _opens_a_clause(text: str, at: int) -> bool:
    return at <= grammar.lead_in(text) or bool(_PICKING.search(text, max(0, at - _NEARBY), at))


def _stands_apart(text: str, one: Mention) -> bool:
    return _opens_a_clause(text, one.start) and bool(_CLAUSE_END.match(text, one.end) or _PICKED.match(text, one.end))


def _is_pointed_at(text: str, one: Mention) -> bool:
    """`and the queen.`, or `so that is hearts.`"""
    is_marked = one.has_article or _FRAMED.search(text, max(0, one.start - _NEARBY), one.start)
    return bool(is_marked) and not one.is_place and _stands_apart(text, one)


def _are_named_together(text: str, first: Mention, second: Mention) -> bool:
    is_joined = text[first.end : second.start].lower() in (" and ", " n ", " & ")
    is_a_clause = _opens_a_clause(text, first.start) and _CLAUSE_END.match(text, second.end)
    return bool(is_joined and is_a_clause) and not (first.is_place or second.is_place)


def _both_said(picks: Sequence[_Pick]) -> _Pairs:
    return [
        (good, bad)
        for good, bad in permutations(picks, 2)
        if (good.way, bad.way) == ("good", "bad") and (good.end <= bad.start or bad.end <= good.start)
    ]


def _is_named(text: str, one: Mention) -> bool:
    return one.is_whole or (not one.is_place and bool(one.has_article or _PICKED.match(text, one.end)))


def _one_said(text: str, found: Sequence[Mention], picks: Sequence[_Pick]) -> _Pairs:
    """`So that's the ace. Bad one is the spade.`"""
    if len(picks) != 1:
        return []
    (pick,) = picks
    others = [one for one in found if one != pick.mention and _is_named(text, one) and _stands_apart(text, one)]
    return [(pick, _unsaid(one, "bad")) if pick.way == "good" else (_unsaid(one, "good"), pick) for one in others]


def _in_order(text: str, hand: Sequence[Card], found: Sequence[Mention]) -> _Pairs:
    """Two cards that open the text, or have its last sentence to themselves: `6d and the jack`."""
    if opening := _opening(text, found):
        return opening
    *_, first, second = found
    start = _sentence_start(text, first.start)
    are_named = all(one.is_whole or (one.has_article and not one.is_place) for one in (first, second))
    # Spelt out in full, they may be two cards that the story has found.
    is_typed = any(one.is_whole and one.end - one.start <= _SHORT_FORM for one in (first, second))
    is_a_play = are_named and is_typed and _JOINT.fullmatch(text, first.end, second.start)
    is_alone = not _ANY_WAY.search(text, start) and _is_all_play(text[start:].strip(), hand)
    return [(_unsaid(first, "good"), _unsaid(second, "bad"))] if is_a_play and is_alone else []


def _opening(text: str, found: Sequence[Mention]) -> _Pairs:
    """`the queen and the 7`, before a pause."""
    first, second, *_ = found
    joint = _JOINT.fullmatch(text, first.end, second.start)
    is_first = not text[grammar.lead_in(text) : first.start].strip('*"“ ')
    has_ended = _PAUSE.match(text, second.end) or _NOT_A_STORYS_START.match(text, second.end)
    # `The first, the last, my everything.`
    if any(one.is_place and one.has_article and not text[: one.end].endswith(("one", "card")) for one in found[:2]):
        return []
    is_a_play = is_first and joint and (has_ended or (first.is_whole and second.is_whole and "and" not in joint[0]))
    return [(_unsaid(first, "good"), _unsaid(second, "bad"))] if is_a_play else []


def _apart(text: str, found: Sequence[Mention]) -> _Pairs:
    """`Best part was the sunrise, 7H. Worst was the commute, 3C.` Each takes the one way that its sentence has."""
    whole = [one for one in found if one.is_whole]
    if len(whole) != 2 or not all(_stands_apart(text, one) for one in whole):
        return []
    ways = []
    for one in whole:
        start = _sentence_start(text, one.start)
        stop = _SENTENCE_END.search(text, one.end)
        ways.append({mentions.way(way) for way in _ANY_WAY.finditer(text, start, stop.start() if stop else len(text))})
    if sorted(map(sorted, ways)) != [["bad"], ["good"]]:
        return []
    good, bad = whole if ways[0] == {"good"} else whole[::-1]
    return [(_unsaid(good, "good"), _unsaid(bad, "bad"))]


def _could_be(good: _Pick, bad: _Pick) -> list[tuple[Card, Card]]:
    both = list(product(good.mention.cards, bad.mention.cards))
    return [cards for cards in both if cards[0] != cards[1] or (good.mention.is_whole and bad.mention.is_whole)]


def _is_all_play(words: str, hand: Sequence[Card]) -> bool:
    left = mentions.without(words[grammar.lead_in(words) :], hand)
    left = re.sub(r"(?<!,) (?:like )?i said\W*$", "", left, flags=re.IGNORECASE)
    return set(re.findall(r"[^\W_]+", left.lower())) <= _PLAY_WORDS


def _story(text: str, hand: Sequence[Card], first: _Pick, second: _Pick) -> str:
    """Words that only pick are left out. If either pick is woven into what is told, both are kept whole."""
    if not text[grammar.lead_in(text) : first.start].strip('*"“ ') and _JOINT.fullmatch(text, first.end, second.start):
        return grammar.story_after_play(text, second.end + (text[second.end : second.end + 1] in tuple('*"”')))
    sentences = _SENTENCE.finditer(text, 0, SEARCHED)
    picking = [one for one in sentences if any(one.start() <= pick.start < one.end() for pick in (first, second))]
    spans = {sentence.span() for sentence in picking if _is_all_play(sentence[0], hand)}
    others = [pick for pick in (first, second) if not any(start <= pick.start < end for start, end in spans)]
    headings = [span for pick in others if (span := _heading(text, pick))]
    if len(headings) == len(others):
        for start, end in sorted((*spans, *headings), reverse=True):
            text = grammar.cut(text, start, end)
    return text if grammar.lead_in(text) < len(text) else ""


def _heading(text: str, pick: _Pick) -> tuple[int, int] | None:
    """Where `4H for good,` starts and ends, if it only heads a clause that reads whole."""
    is_said = pick.end - pick.start > pick.mention.end - pick.mention.start
    after = _AFTER_A_HEADING.match(text, pick.end)
    if not (is_said and after) or (after[0] == " " and not pick.mention.is_whole):
        return None
    if pick.start <= grammar.lead_in(text):
        return 0, after.end()
    before = _BEFORE_A_HEADING.search(text, 0, pick.start)
    return (before.start(), after.end()) if before else None
