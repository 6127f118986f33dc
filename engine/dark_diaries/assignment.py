"""Finding the two cards in a message: at its start, set apart in it, each heading a paragraph, or described."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine import grammar
from engine.cards import JOKER, RANK, SUIT, Card
from engine.chat import HEMMING
from engine.dark_diaries import describing, mentions
from engine.dark_diaries.mentions import SEARCHED
from engine.events import Event, event
from engine.grammar import ALSO_WORDS, Command, Reading

_LONGEST = 200
"""No assignment is longer, so no more of a message than this is searched."""
_WORDS_IN_A_PLAY = 4

_ROLE = r"(?:(?P<positive>good|positive|pos)|(?P<negative>bad|negative|neg)|(?P<discard>discard|unused))\b"
_PLACE = r"(?P<place>[123])(?![\w'’%]|[.:]\d)\)?"
_PICK = rf"(?:(?:the )?(?P<card>{grammar.CARD})|{_PLACE})"
_ROLE_FIRST = re.compile(
    rf"(?:(?:the |my )?{_ROLE}(?: card| event| one)?(?: is)?[ :=-]*+|(?P<sign>[+–-] ?))?{_PICK}", re.IGNORECASE
)
_ROLE_LAST = re.compile(
    rf"{_PICK}(?: is| as| for)?(?: (?:the|my))?[ :=(-]*+{_ROLE}(?: (?:card|one)\b)?\)?", re.IGNORECASE
)
_BETWEEN = re.compile(r"\s*+(?:[,;.、]\s*+)?(?P<joint>(?:and|n|then)\s++|[&/]\s*+)?", re.IGNORECASE)
_PAUSE = re.compile(r"[^\S\n]*+(?:$|\n|[:;,.!–—-])")
_BY_PLACE = re.compile(_PLACE)
_TWO_SHORT_WORDS = re.compile(rf"(\w{{2,3}})[ ,]+(\w{{2,3}})(?={_PAUSE.pattern})")
_ONE_CARD = re.compile(grammar.CARD, re.IGNORECASE)
_ANY_CARD = re.compile(rf"(?<![\w'’]){grammar.CARD}", re.IGNORECASE)
_SET_APART = re.compile(rf"(?:[.!?…,;\n]\s*|\b(?:{HEMMING}|but|picking|cards are) )$", re.IGNORECASE)
_TELLING = re.compile(
    r"\b(?:the|an?|of|my|and|was|were|is|are|said|says|reads?"
    r"|wrote|written|marked|held|saw|found|showed|drew|dealt|good|bad|not):? $",
    re.IGNORECASE,
)
"""Before two cards, what shows that the story is telling of them."""
_CORRECTION = re.compile(r"[\s,.]*(?:(?:no|wait|sorry|oops|actually|i meant?)\b[\s,.]*)+", re.IGNORECASE)
_WONDERING = re.compile(
    rf"(?:{HEMMING},? )*(?:what (?:happens|if|would|does)|is(?= (?!it\b))|should i|would|does)\b", re.IGNORECASE
)
_COUNTING_ON = re.compile(r",? ?3,? ?4\b|,? ?4\b,|, then\b|,? [13] (?:and|knocks|steps|times)\b")
_AS_A_WORD = re.compile(r" (?:(?:i|you) (?:just |already )?(?:said|say|told|wrote)|usual|before)\b", re.IGNORECASE)
_A_REASON = re.compile(r"(?:i (?:guess|think) )?(?:because|cause|cuz|cos|bc)\b", re.IGNORECASE)
"""It would not read without the cards that it is about."""
_PART_NUMBER = re.compile(r"\d/\d")
_A_NEW_SENTENCE = re.compile(r" (?:[A-Z]|i )")
_SENTENCE_END = re.compile(r"[.!?…\n]")
_LABEL = r"good|positive|pos|bad|negative|neg"
_HEADING = re.compile(
    rf"(?:^|(?<=[.!?,;] )|(?<!\w)(?=(?:{_LABEL})\b))"
    rf"(?:(?P<before>{_LABEL})(?: card)?(?: is)?[ :=(-]*+)?(?P<card>{grammar.CARD})\)?"
    rf"(?:(?: is| as| for)?[ (]*+(?P<after>{_LABEL})\b(?: card)?\)?(?= ?[:,.–—-]|$))?(?: ?[:,.–—-]+)?",
    re.IGNORECASE | re.MULTILINE,
)
_COUNTED = re.compile(
    r" (?:times|days?|nights?|weeks?|months?|years?|hours?|minutes?|mins?|seconds?"
    r"|miles?|many|knocks|steps|of|or|more|[ap]\.?m|o.clock)\b",
    re.IGNORECASE,
)
"""After two numbers, what shows that they count something."""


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
    """Take the assignment out of a message. If its cards cannot be played, all that may be story stays."""
    if not hand:
        return Reading(text)
    refused = None
    for positive, negative, story in _candidates(text, hand):
        if not (fault := _fault(positive, negative, hand)):
            # Once the hand is played, `2 3 men knocked` is far more likely to be story.
            is_story = played and story and _BY_PLACE.match(text) and not _ONE_CARD.match(text)
            return Reading(text if is_story else story, Command("play", (positive, negative)))
        refused = refused or _refused(text, story, (positive, negative), hand, fault, played)
    return refused or (Reading(text) if played else _near_miss(text, hand))


def _refused(
    text: str, story: str, cards: tuple[Card, Card], hand: Sequence[Card], fault: Event, played: bool
) -> Reading:
    """Two cards that cannot be played. If just one is not in the hand, it is taken for a slip of the thumb."""
    # `As ah walked` and `2 2` name no card for certain.
    if not any(one.is_whole for one in mentions.find(text.replace(story, "", 1), hand)):
        return Reading(text, problem=fault)
    held = [card for card in cards if card in hand]
    is_apart = not story or (held and _has_a_line_of_cards(text, story))
    reading = Reading(story if is_apart else text, problem=fault)
    if played or len(held) != 1 or JOKER in cards:
        return reading
    (right,) = held
    is_good = cards[0] == right
    wrong = cards[1] if is_good else cards[0]
    others = tuple(card for card in hand if card not in (right, JOKER))
    near = _nearest(wrong, others)
    good, bad = ("", "") if not near else (right, near) if is_good else (near, right)
    way = "bad" if is_good else "good"
    problem = event("play.mistyped", card=wrong, hand=tuple(hand), way=way, others=others, good=good, bad=bad)
    half = f"{'good' if is_good else 'bad'} {right}"
    return replace(reading, problem=problem, offer=f"{good} {bad}".strip(), half=half)


def _has_a_line_of_cards(text: str, story: str) -> bool:
    """Whether all that is not story is a first or last line such as `8d as`. Spelt out, cards may be story."""
    is_a_line = text.endswith(f"\n{story}") or text.startswith(f"{story}\n")
    return is_a_line and len(text.split()) - len(story.split()) <= _WORDS_IN_A_PLAY


def _nearest(wrong: Card, others: Sequence[Card]) -> Card:
    """The only one of its rank, or else of its suit, or else the only one. Empty if there is none."""
    same_rank = [card for card in others if RANK[card] == RANK[wrong]]
    same_suit = [card for card in others if SUIT[card] == SUIT[wrong]]
    near = same_rank or same_suit or others
    return near[0] if len(near) == 1 else ""


def _near_miss(text: str, hand: Sequence[Card]) -> Reading:
    """A message that names today's cards and plays none is always answered."""
    pickable = tuple(card for card in hand if card != JOKER)
    if half := describing.half_clear(text, hand):
        return _asking_for_the_other(*half)
    named = _autocorrected(text, pickable) or describing.likely_cards(text, hand)
    if len(named) > 1:
        good, bad, *_ = named
        return offering(text, hand, good, bad)
    if not (found := describing.one_card(text, hand)):
        return Reading(text, half=describing.perhaps_one_card(text, hand))
    card, way, is_all = found
    if not (way or is_all or grammar.opens_with_cards(text)):
        return Reading(text, problem=event("play.names_one", hand=pickable))
    others = tuple(other for other in pickable if other != card)
    return _asking_for_the_other(card, way, others, "" if is_all else text)


def offering(text: str, hand: Sequence[Card], good: Card, bad: Card) -> Reading:
    """All the text is story, and a yes will make the play."""
    pickable = tuple(card for card in hand if card != JOKER)
    return Reading(text, problem=event("play.unclear", good=good, bad=bad, hand=pickable), offer=f"{good} {bad}")


def _asking_for_the_other(card: Card, way: str, others: tuple[Card, ...], story: str) -> Reading:
    """Beside a joker there is only one other, so a yes will do."""
    problem = event("play.one_card", card=card, way=way, others=others)
    play = (*others, card) if way == "bad" else (card, *others)
    return Reading(
        story, problem=problem, offer=" ".join(play) if len(others) == 1 else "", half=f"{way} {card}".strip()
    )


def _autocorrected(text: str, hand: Sequence[Card]) -> list[Card]:
    """The two cards of `KFC 4d.`, where a phone has made a word of one by adding a letter."""
    if not (found := _TWO_SHORT_WORDS.match(text, grammar.lead_in(text))):
        return []
    typed = [word.upper() for word in found.groups()]
    cards = [word if word in hand else word[0] + word[-1] for word in typed]
    return cards if len({*cards} & {*hand}) == 2 and len({*typed} & {*hand}) == 1 else []


def _candidates(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    # In `1/2: QS 3C` the numbers are a part's, and no places.
    is_a_part = _PART_NUMBER.match(text) and grammar.opens_with_cards(text)
    if not is_a_part and (found := _assignment(text[:_LONGEST], hand)):
        # `7H 3C no wait 7H QS`
        again = _CORRECTION.match(text, found[2])
        if (
            again
            and _ONE_CARD.match(text, again.end())
            and (meant := _assignment(text[again.end() :][:_LONGEST], hand))
        ):
            found = meant[0], meant[1], again.end() + meant[2]
        yield found[0], found[1], grammar.story_after_play(text, found[2])
    if (start := grammar.lead_in(text)) and (found := _after_lead_in(text[start:], hand)):
        yield found[0], found[1], grammar.story_after_play(text, start + found[2])
    for lines in (3, 2, 1):
        story, *tail = text.rsplit("\n", lines)
        if found := _alone("\n".join(tail).strip(), hand):
            yield found[0], found[1], story.rstrip()
    yield from _headings(text, hand)
    if not _is_a_question(text):
        yield from describing.plays(text, hand)
        yield from _set_apart(text, hand)


def _is_a_question(text: str) -> bool:
    """`what happens if I do 7H good QS bad?`"""
    card = _ANY_CARD.search(text, 0, SEARCHED)
    start = max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, card.start())), default=0) if card else 0
    return bool(_WONDERING.match(text[start : start + _LONGEST].lstrip()))


def _after_lead_in(text: str, hand: Sequence[Card]) -> tuple[Card, Card, int] | None:
    """After other words, bare numbers are places only if they stand apart: `So 2 3 of us went` is story."""
    found = _assignment(text[:_LONGEST], hand)
    is_apart = found and (_PAUSE.match(text, found[2]) or _A_NEW_SENTENCE.match(text, found[2]))
    if not (is_apart or _ONE_CARD.match(text)) and _BY_PLACE.match(text):
        return None
    is_a_word = text[:2] in ALSO_WORDS and not text[2:3].isalpha()
    is_labelled = found and {*found[:2]} <= {*hand} and _ROLE_LAST.match(text)
    return None if is_a_word and not is_labelled else found


def _alone(line: str, hand: Sequence[Card]) -> tuple[Card, Card, int] | None:
    """An assignment with nothing after it."""
    if len(line) > _LONGEST:
        return None
    for rest in (line, line[grammar.lead_in(line) :]):
        found = _assignment(rest, hand)
        if found and not grammar.story_after(rest, found[2]):
            return found
    return None


def _set_apart(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    """A text has few line breaks, so its cards may follow a pause in the story, or simply come last."""
    for card in _ANY_CARD.finditer(text, 0, SEARCHED):
        start = card.start()
        found = _assignment(text[start : start + _LONGEST], hand) if card[0] not in ALSO_WORDS else None
        if not found:
            continue
        before = text[max(0, start - _LONGEST) : start]
        rest = grammar.story_after_play(text, start + found[2])
        is_opening = rest and not _PAUSE.match(text, start + found[2])
        # `7H and QS lay on the mat` is a sentence about them.
        is_a_subject = is_opening and re.search(r" (?:and|of) ", text[start : start + found[2]], re.IGNORECASE)
        if _SET_APART.search(before) and _A_REASON.match(rest) and not _SENTENCE_END.search(before[-2:]):
            yield found[0], found[1], text
        elif (_SET_APART.search(before) and not is_a_subject) or not (rest or _TELLING.search(before)):
            clause = _SENTENCE_END.split(before)[-1].lstrip()
            start -= len(clause) if grammar.lead_in(clause) == len(clause) else 0
            yield found[0], found[1], grammar.cut(text, start, len(text) - len(rest))


def _headings(text: str, hand: Sequence[Card]) -> Iterator[tuple[Card, Card, str]]:
    """`7H: what went well`, and under it or after it `QS: what did not`."""
    found = [one for one in _HEADING.finditer(grammar.plain(text[:SEARCHED])) if one["card"] not in ALSO_WORDS]
    if len(found) != 2 or found[0].start() > grammar.lead_in(text):
        return
    first, second = found
    roles = [(one["before"] or one["after"] or "").lower() for one in found]
    if roles[0] and roles[0] == roles[1]:
        return
    is_turned = roles[0].startswith(("bad", "neg")) or roles[1].startswith(("good", "pos"))
    cards = [grammar.card(one["card"]) for one in (found[::-1] if is_turned else found)]
    paragraphs = (text[first.end() : second.start()].strip(), text[second.end() :].strip())
    yield cards[0], cards[1], "\n\n".join(filter(None, paragraphs))


def _assignment(text: str, hand: Sequence[Card]) -> tuple[Card, Card, int] | None:
    """The positive and negative cards with which the text begins, and where they end."""
    text = re.sub(r"[^\S\n]", " ", grammar.plain(text))
    for form in (_ROLE_LAST, _ROLE_FIRST):
        picks = _picks(text, form)
        if len(picks) < 2:
            continue
        first, second, *third = picks
        # `The six of hearts, as I said`
        if first.typed not in ALSO_WORDS and second.typed in ALSO_WORDS and _AS_A_WORD.match(text, second.end):
            continue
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
    if first.is_place != second.is_place or (first.is_place and _COUNTED.match(text, second.end)):
        return True
    if first.is_place and (_COUNTING_ON.match(text, second.end) or text[first.end : first.end + 2] == ". "):
        return not _PAUSE.match(text, second.end) or text[first.end] != "."
    linked = second.joined or (second.sign and not first.sign)
    return bool(first.is_place and linked and not _PAUSE.match(text, second.end))


def _is_discard(text: str, second: _Pick, third: _Pick) -> bool:
    """Whether a third card, which is the discard, was meant as one and not as the story's first word."""
    if third.role:
        return third.role == "discard"
    after = text[third.end :]
    if third.is_place != second.is_place or third.sign or (third.typed in ALSO_WORDS and after.strip()):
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
