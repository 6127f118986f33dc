"""The reply that gives the other card, when half of a play is known."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine import grammar
from engine.cards import JOKER, Card
from engine.chat import without_filler, without_hemming
from engine.dark_diaries import assignment, cutting, labels, mentions
from engine.dark_diaries.labels import CLAUSE_END
from engine.dark_diaries.mentions import Mention
from engine.grammar import Reading

_MOST_WORDS = 14
_A_PAUSE = re.compile(r"[,.;:!?\n–—-]\s*\w")
_BEFORE_A_CLAUSE = re.compile(r".*[,.;:!?\n–—]\s*", re.DOTALL)
_A_NO = re.compile(r"^no+,? (?=(?:the|i|it|its)\b)", re.IGNORECASE)
_SAID_AGAIN = re.compile(
    r"(?:i (?:already |just )?(?:said|told you|meant) |it['’]?s |(?:it )?(?:is|(?:has to|must|should) be) )?(?:the )?",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(r"[,.]\s*(?:no,? (?:wait|the other)|not sure|maybe|hm+)\b", re.IGNORECASE)
_DOUBT = re.compile(
    r"\?|n['’]t\b|\b(?:not|no(?= \w)|never|dont|cant|wont|isnt|didnt|except|but|or|instead|than|if|what|why|how"
    r"|leave|drop|skip|discard|forget|without)\b",
    re.IGNORECASE,
)
"""It may turn down the card that is named, or only ask about it."""


def read(half: str, text: str, hand: Sequence[Card]) -> Reading | None:
    """The whole play, or an offer of it. None if the text is to be read as if nothing had been asked."""
    bare = _A_NO.sub("", without_filler(text))
    if bare != text and (reading := _read(half, bare, hand)) and (reading.play or reading.offer):
        return replace(reading, story=text if reading.story else "")
    return _read(half, text, hand)


def _read(half: str, text: str, hand: Sequence[Card]) -> Reading | None:
    alone = assignment.read(text, hand)
    if alone.play or not hand or (len(text.split()) <= _MOST_WORDS and _SECOND_THOUGHTS.search(text)):
        return None
    if alone.half and (play := assignment.read(f"{half}, {alone.half}", hand).play):
        is_only_the_card = not alone.problem and not _A_PAUSE.search(text)
        return Reading("" if is_only_the_card else _story(alone.story, hand), play)
    has_asked_again = alone.problem and alone.problem.kind not in ("play.names_one", "play.one_card")
    return None if has_asked_again or len(text.split()) > _MOST_WORDS else _short_reply(half, text, hand)


def _short_reply(half: str, text: str, hand: Sequence[Card]) -> Reading | None:
    known = {card for one in mentions.find(half, hand) for card in one.cards}
    found = [one for one in mentions.find(text, hand) if set(one.cards) != known]
    picks = labels.picks(text, found)
    labelled = [pick.mention for pick in picks if pick.mention.has_article]
    named = [one for one in found if one in labelled or _may_be_a_card(text, hand, one)]
    cards = set(hand).difference(known, [JOKER]).intersection(*(one.cards for one in named))
    if not named or len(cards) != 1 or _is_in_doubt(text, found):
        return None
    (card,) = cards
    if not (play := assignment.read(f"{half}, {card}", hand).play):
        return None
    good, bad = play.args
    way = "good" if card == good else "bad"
    if any(pick.way != way for pick in picks):
        return None
    if labelled or any(_is_typed(text, one) or _stands_alone(text, hand, one) for one in named):
        return Reading(_story(text, hand), play)
    return replace(assignment.offering(text, hand, good, bad), half=half)


def _is_in_doubt(text: str, found: Sequence[Mention]) -> bool:
    return any(
        _DOUBT.search(sentence[0]) and any(sentence.start() <= one.start < sentence.end() for one in found)
        for sentence in cutting.SENTENCE.finditer(text)
    )


def _may_be_a_card(text: str, hand: Sequence[Card], one: Mention) -> bool:
    """Not `the 2 of us`, `Jack rang`, `bed at 2` or `at last`."""
    opens = one.start <= grammar.lead_in(text) and not text.startswith(" of ", one.end)
    is_pointed_at = one.has_article and not one.is_place and (opens or CLAUSE_END.match(text, one.end))
    return one.is_whole or bool(is_pointed_at) or _stands_alone(text, hand, one)


def _is_typed(text: str, one: Mention) -> bool:
    """As `2S`, in a clause of its own. Otherwise it may be a card that the story has found, or `flat 3C`."""
    before = text[_clause_start(text, one) : one.start]
    stands_out = _SAID_AGAIN.fullmatch(without_hemming(before))
    return one.is_whole and " " not in text[one.start : one.end] and bool(stands_out)


def _stands_alone(text: str, hand: Sequence[Card], one: Mention) -> bool:
    """Among words of picking, a whole name needs a clause to itself, and half of one a sentence."""
    if not one.is_whole:
        return one.has_article and bool(cutting.own_sentence(text, hand, one.start))
    clause = text[_clause_start(text, one) : one.end]
    return bool(CLAUSE_END.match(text, one.end)) and labels.is_all_play(clause, hand)


def _clause_start(text: str, one: Mention) -> int:
    earlier = _BEFORE_A_CLAUSE.match(text, 0, one.start)
    return earlier.end() if earlier else 0


def _story(text: str, hand: Sequence[Card]) -> str:
    return cutting.without_sentences(text, hand, [one.start for one in mentions.find(text, hand)])
