"""The words that make a card good or bad: `the jack for good`, `bad is the spade`.

A whole name, such as `QS`, takes any label beside it. Half of one, such as `queen`, is an ordinary word too, and takes
a label only if a clause ends there.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from engine import grammar
from engine.cards import Card
from engine.dark_diaries import mentions
from engine.dark_diaries.mentions import WAY, Mention

NEARBY = 40
ANY_WAY = re.compile(WAY, re.IGNORECASE)
_WAY_AFTER = re.compile(
    r"(?:,? (?:is|was|as|for|gets|be|4|(?:will|can|would|to) be|has to be)\b|['’]s|,| ?[=:(–—-])?"
    rf" ?(?:(?:the|my|a) )?{WAY}\)?",
    re.IGNORECASE,
)
_WAY_BEFORE = re.compile(
    rf"(?:\b(?:the|my) )?{WAY}(?: first)?(?:['’]?s\b|,? (?:is|was|(?:will|can|would|has to) be|goes to"
    r"|(?:i(?:['’]?(?:ll|d)| will)? )?(?:have|take|pick|say|choose|go with|go for|do))\b| ?[=:,–—-])? ?$",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(
    r" ?(?:[,.;:!?)\n–—-]|$)| (?:and|n|then|but|so|bec[aou]\w*s\w*|cause|cuz|cos|bc|please|pls|i|lol|today|tho)\b",
    re.IGNORECASE,
)
SUBJECT = re.compile(r" (?:i|im|ive|we|s?hes?|its?|they|theres?|my|our|his|her|their|the|an?)\b(?!-)", re.IGNORECASE)
"""It starts a clause where there is no punctuation to do so, and cannot follow an adjective."""
_A_PLURAL = re.compile(r" \w+s\b")
_BEFORE_A_CLAUSE = re.compile(r"(?:^|(?<=[.!?\n])|(?<=[,;] )) *(?:(?:and|then|so|but),? )?\Z", re.IGNORECASE)
JOINT = re.compile(r"[\s,.;*]*(?:(?:i guess )?(?:and then|and|n|then|&|/|\+)\s+)?", re.IGNORECASE)
_PLAY_WORDS = set(
    re.findall(
        r"\w+",
        "good positive bad negative the a my for as is be one card thing event and n then so today please pls thanks "
        "i ll ill d will would can like have take pick choose go with make it its s think guess say do that thats "
        "other keep",
    )
)


@dataclass(frozen=True, slots=True)
class Pick:
    """A mention, with any words that make it good or bad."""

    mention: Mention
    way: str
    start: int
    end: int

    @property
    def is_labelled(self) -> bool:
        return (self.start, self.end) != (self.mention.start, self.mention.end)


Pairs = list[tuple[Pick, Pick]]
"""In each, the good one is first."""


def picks(text: str, found: Sequence[Mention]) -> list[Pick]:
    """`The queen is bad news` picks nothing. `2 bad he left` does only if a good card is picked too."""
    beside = list(_beside(text, found))
    sure = [pick for pick in beside if _is_sure(text, pick, found)]
    run_on = [pick for pick in beside if pick in sure or _runs_on(text, pick)]
    return run_on if pairs(run_on) and not pairs(sure) else sure


def doubtful_picks(text: str, found: Sequence[Mention]) -> list[Pick]:
    """With the sure ones, those that may be story: `ace bad dropped my phone`. `8 good reasons` only counts things."""
    return [
        pick
        for pick in _beside(text, found)
        if _is_sure(text, pick, found) or (_heads_a_clause(text, pick) and not _A_PLURAL.match(text, pick.end))
    ]


def pairs(labelled: Sequence[Pick]) -> Pairs:
    return [
        (good, bad)
        for good, bad in permutations(labelled, 2)
        if (good.way, bad.way) == ("good", "bad") and (good.end <= bad.start or bad.end <= good.start)
    ]


def clause_start(text: str, at: int) -> int | None:
    """Where a clause starts, if only a lead-in or a word such as `and` is between there and `at`."""
    if at <= grammar.lead_in(text):
        return 0
    before = _BEFORE_A_CLAUSE.search(text, max(0, at - NEARBY), at)
    return before.start() if before else None


def is_all_play(words: str, hand: Sequence[Card]) -> bool:
    left = mentions.without(words[grammar.lead_in(words) :], hand)
    left = re.sub(r"(?<!,) (?:like )?i said\W*$", "", left, flags=re.IGNORECASE)
    return set(re.findall(r"[^\W_]+", left.lower())) <= _PLAY_WORDS


def _beside(text: str, found: Sequence[Mention]) -> Iterator[Pick]:
    """Each mention with each label that touches it."""
    for one in found:
        after = _WAY_AFTER.match(text, one.end)
        # `The first one was good` tells of the day, and so does `three good things`.
        if after and ((one.is_place and "was" in after[0]) or after[0].endswith("things")):
            continue
        if after:
            yield Pick(one, mentions.way(after), one.start, after.end())
        if before := _WAY_BEFORE.search(text, max(0, one.start - NEARBY), one.start):
            yield Pick(one, mentions.way(before), before.start(), one.end)


def _is_sure(text: str, pick: Pick, found: Sequence[Mention]) -> bool:
    after = _WAY_AFTER.fullmatch(text, pick.mention.end, pick.end)
    return pick.mention.is_whole or bool(after and after["noun"]) or _ends_a_pick(text, pick.end, found)


def _heads_a_clause(text: str, pick: Pick) -> bool:
    """`Good 4 my back` and `first good day` are headed by no pick."""
    one = pick.mention
    is_named = not one.is_place and (one.has_article or pick.start == one.start)
    return is_named and clause_start(text, pick.start) is not None


def _runs_on(text: str, pick: Pick) -> bool:
    """`ace bad he dropped my phone`"""
    return _heads_a_clause(text, pick) and bool(SUBJECT.match(text, pick.end))


def _ends_a_pick(text: str, at: int, found: Sequence[Mention]) -> bool:
    """At the end of a clause, or in a run of both picks: `king good 9 bad got paid today`."""
    if CLAUSE_END.match(text, at):
        return True
    near = [one for one in found if abs(one.start - at) < NEARBY]
    ways = list(ANY_WAY.finditer(text, max(0, near[0].start - NEARBY // 2), at + NEARBY)) if near else []
    if len(near) < 2 or len(set(map(mentions.way, ways[:2]))) < 2:
        return False
    start = min(near[0].start, ways[0].start())
    end = max(near[1].end, ways[1].end())
    between = ANY_WAY.sub("", text[start : near[0].start] + text[near[0].end : near[1].start] + text[near[1].end : end])
    return at <= end and set(re.findall(r"\w+|[.!?]", between.lower())) <= _PLAY_WORDS
