"""Finding the two cards in a message: at its very start, or alone at its end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine import grammar
from engine.cards import JOKER, Card
from engine.events import Event, event
from engine.grammar import Command, Reading

_LONGEST = 200
"""No assignment is longer, so no more of a message than this is searched."""

_ROLE = r"(?:(?P<positive>good|positive|pos)|(?P<negative>bad|negative|neg)|(?P<discard>discard|unused))\b"
_PLACE = r"(?P<place>[123])(?![\w'’%]|[.:]\d)\)?"
_PICK = rf"(?:(?:the )?(?P<card>{grammar.CARD})|{_PLACE})"
_ROLE_FIRST = re.compile(rf"(?:{_ROLE}(?: card| event)?(?: is)?[ :=-]*+|(?P<sign>[+–-] ?))?{_PICK}", re.IGNORECASE)
_ROLE_LAST = re.compile(rf"{_PICK}(?: is| as| for)?[ :=(-]*+{_ROLE}\)?", re.IGNORECASE)
_BETWEEN = re.compile(r"\s*+(?:[,;.、]\s*+)?(?P<joint>(?:and|then)\s++|[&/]\s*+)?", re.IGNORECASE)
_PAUSE = re.compile(r"[^\S\n]*+(?:$|\n|[:;,.!–—-])")
_BY_PLACE = re.compile(_PLACE)
_ONE_CARD = re.compile(grammar.CARD, re.IGNORECASE)
_ALSO_WORDS = {"as", "As", "ah", "Ah", "ad", "Ad"}


@dataclass(frozen=True, slots=True)
class _Pick:
    """One card or place, as it was written."""

    typed: str
    is_place: bool
    role: str
    sign: str
    joined: bool
    end: int

    def card(self, hand: Sequence[Card]) -> Card:
        return hand[int(self.typed) - 1] if self.is_place else grammar.card(self.typed)


def read(text: str, hand: Sequence[Card], played: bool = False) -> Reading:
    """Take the assignment out of a message. If its cards cannot be played, every word stays in the story."""
    problem = None
    for positive, negative, story in _candidates(text, hand) if hand else ():
        if not (fault := _fault(positive, negative, hand)):
            # Once the hand is played, `2 3 times I knocked` is far more likely to be story.
            is_story = played and story and _BY_PLACE.match(text) and not _ONE_CARD.match(text)
            return Reading(text if is_story else story, Command("play", (positive, negative)))
        problem = problem or fault
    if not (problem or played) and (one := _ONE_CARD.match(text)) and one[0] not in _ALSO_WORDS:
        problem = event("play.one_card", hand=tuple(hand)) if grammar.card(one[0]) in hand else None
    return Reading(text, problem=problem)


def _candidates(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    if found := _assignment(text[:_LONGEST], hand):
        yield found[0], found[1], grammar.story_after(text, found[2])
    for lines in (3, 2, 1):
        story, *tail = text.rsplit("\n", lines)
        last = "\n".join(tail).strip()
        found = _assignment(last, hand) if len(last) <= _LONGEST else None
        if found and not grammar.story_after(last, found[2]):
            yield found[0], found[1], story.rstrip()


def _assignment(text: str, hand: Sequence[Card]) -> tuple[Card, Card, int] | None:
    """The positive and negative cards with which the text begins, and where they end."""
    text = re.sub(r"[^\S\n]", " ", grammar.plain(text))
    for form in (_ROLE_LAST, _ROLE_FIRST):
        picks = _picks(text, form)
        if len(picks) < 2:
            continue
        first, second, *third = picks
        roles = _roles(first, second)
        if not roles or _is_a_number(text, first, second):
            continue
        cards = dict(zip(roles, (first.card(hand), second.card(hand)), strict=True))
        discards = [card for card in hand if card not in cards.values()]
        last = third[0] if third and third[0].card(hand) in discards and _is_discard(text, second, third[0]) else second
        return cards["positive"], cards["negative"], last.end
    return None


def _picks(text: str, form: re.Pattern[str]) -> list[_Pick]:
    picks: list[_Pick] = []
    at = 0
    while len(picks) < 3 and (between := _BETWEEN.match(text, at)) and (match := form.match(text, between.end())):
        found = match.groupdict()
        role = next((role for role in ("positive", "negative", "discard") if found[role]), "")
        at = match.end()
        typed = found["card"] or found["place"]
        picks.append(_Pick(typed, not found["card"], role, found.get("sign") or "", bool(between["joint"]), at))
    return picks


def _roles(first: _Pick, second: _Pick) -> tuple[str, str] | None:
    """Positive comes first, unless labels or signs say otherwise. A sign on the second card alone only joins them."""
    one = first.role
    two = second.role
    if not (one or two) and first.sign[:1] in ("-", "–"):
        one = "negative" if second.sign[:1] == "+" or (len(first.sign) == 1 and not second.sign) else ""
    if "discard" in (one, two) or (one and one == two):
        return None
    return ("negative", "positive") if one == "negative" or two == "positive" else ("positive", "negative")


def _is_a_number(text: str, first: _Pick, second: _Pick) -> bool:
    """Whether what looks like places is the start of a sentence: `2-3 people`, `1 and 2 were gone`, `2 as always`."""
    if first.role and second.role:
        return False
    if first.is_place != second.is_place:
        return True
    linked = second.joined or (second.sign and not first.sign)
    return bool(first.is_place and linked and not _PAUSE.match(text, second.end))


def _is_discard(text: str, second: _Pick, third: _Pick) -> bool:
    """Whether a third card, which is the discard, was meant as one and not as the story's first word."""
    if third.role:
        return third.role == "discard"
    after = text[third.end :]
    if third.is_place != second.is_place or third.sign or (third.typed in _ALSO_WORDS and after.strip()):
        return False
    if "\n" in text[second.end : third.end]:
        return not after.partition("\n")[0].strip()
    in_short = not third.is_place and len(third.typed) <= 3
    return in_short or bool(_PAUSE.match(after)) or after.lstrip()[:1].isupper()


def _fault(positive: Card, negative: Card, hand: Sequence[Card]) -> Event | None:
    if strangers := tuple(dict.fromkeys(card for card in (positive, negative) if card not in hand)):
        return event("play.not_in_hand", cards=strangers, hand=tuple(hand))
    if JOKER in (positive, negative):
        return event("play.joker", hand=tuple(hand))
    if positive == negative:
        return event("play.same_card", card=positive, hand=tuple(hand))
    return None
