"""Sorting a message into story and remarks to us. A question that we are unsure of is both filed and answered."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from engine import grammar
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, echoes, enquiry, requests, taking
from service.conversation.remarks.classifier import CHAT, Stretch
from service.conversation.remarks.enquiry import LOST, Enquiry
from service.conversation.remarks.scene import Mood, Scene
from service.conversation.wrapping import unwrapped
from service.places import days

_STOCK = 0.7
"""The chance that a stock phrase among other sentences is to us."""
_TO_OBEY = 0.65
_TO_OBEY_BESIDE_STORY = 0.8
_LONGEST_MESSAGE = 6000
_NOT_WORTH_A_DOUBT = (CHAT, "already", "question", "stop", "other")
_NEEDS = {"auto": "of picking", "move": "of misdating"}
"""A remark of these kinds must have one of those words."""
_QUOTATION_MARK = re.compile(r"[\"“”«»]")
_COMMAND_LINE = re.compile(r"[A-Z]{4,}\s*:")
_EMPHASIS = re.compile(r"\*\w[^*\n]*\*")
_LATIN_OR_NO_LETTERS = re.compile(r"[A-Za-z]|^\W*$")
_UNTIL_THEN = re.compile(r"\b(?:until|till?) then\b", re.IGNORECASE)
_BACK_ON = re.compile(rf"(?:(?:i|we)['’]?(?:m|re|ll be) )?back (?:on )?{days.DAY}[.!]*", re.IGNORECASE)
_OPENING_CLAUSE = re.compile(
    r"(?:[^\s,]+ ){3,}?[^\s,]+(?:, | (?=so ))(?=(?:so )?(?:can|could|please|pls) )", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Sorted:
    story: str
    remarks: str = ""
    enquiries: Sequence[Enquiry] = ()


def sort(scene: Scene, text: str) -> Sorted:
    if not text or len(text) > _LONGEST_MESSAGE:
        return Sorted(text)
    if found := _by_its_wording(scene, text):
        return found
    parts = [part for stretch in _with_returns(_stretches(scene, text)) for part in _checked(scene, text, stretch)]
    taken = [at for at in taking.taken(parts) if not _is_a_move(scene, parts[at].text.strip())]
    if scene.mood is Mood.ANSWERING and taking.is_a_chatty_answer(parts):
        return Sorted(text)
    story = without(text, parts, taken)
    bar = _TO_OBEY_BESIDE_STORY if story else _TO_OBEY
    enquiries = [_enquiry(scene, _with_its_day(parts, at), bar) for at in taken if parts[at].kind]
    doubtful = [part for at, part in enumerate(parts) if part.kind and at not in taken]
    asked = [one for one in enquiries if one.kind != CHAT] or _in_case(
        scene, doubtful, has_played=bool(doubtful and scene.read(story).play)
    )
    if not story:
        return Sorted("", text, asked or [Enquiry(CHAT)])
    return Sorted(story, "".join(parts[at].text for at in taken).strip(), asked)


def _by_its_wording(scene: Scene, text: str) -> Sorted | None:
    """For a message that needs no classifier."""
    inside = unwrapped(text)
    is_short = recognise.is_short(inside)
    if is_short and (found := enquiry.stock(scene.rulebook, inside)) and not scene.read(inside).play:
        return Sorted("", text, [found])
    if is_short and phrases.whole("opt_out", "perhaps").fullmatch(phrases.bare(inside)):
        return Sorted(text, enquiries=[_how_to_stop(scene)])
    if scene.mood is Mood.PLAYING_A_PART:
        return Sorted(text)
    is_said_back = scene.mood is Mood.TALKING and "?" in inside
    if is_said_back and phrases.whole("follow_ups", "grumble").fullmatch(phrases.words(inside)):
        return Sorted("", text, [Enquiry(CHAT)])
    if is_short and echoes.queries(scene.asked, recognise.sentences(inside)):
        return Sorted("", text, [Enquiry("question")])
    return None


def _stretches(scene: Scene, text: str) -> Sequence[Stretch]:
    """An opening play is kept from the classifier, to which a card's name is a sign of a remark."""
    reading = scene.read(text) if grammar.opens_with_cards(text) else None
    if not (reading and reading.play and text.endswith(reading.story)):
        return classifier.stretches(text, scene.mood)
    return [Stretch(text.removesuffix(reading.story)), *classifier.stretches(reading.story, scene.mood)]


def _with_returns(parts: Sequence[Stretch]) -> list[Stretch]:
    """`Can you skip the weekend? Back Monday.` is one request."""
    joined = list(parts[:1])
    for part in parts[1:]:
        last = joined[-1]
        both = last.text + part.text
        if last.is_asking and _BACK_ON.fullmatch(part.text.strip()) and requests.command("pause", both):
            joined[-1] = replace(last, text=both, kind="pause")
        else:
            joined.append(part)
    return joined


def _checked(scene: Scene, message: str, part: Stretch) -> Iterator[Stretch]:
    """The classifier's judgement, less what is known better."""
    text = part.text.strip()
    may_be_stock = part.chance < _STOCK and text != message and recognise.is_short(message)
    if may_be_stock and (found := enquiry.stock(scene.rulebook, text)) and found.kind != CHAT:
        part = Stretch(part.text, _STOCK, found.kind, 1)
    if part.chance < _TO_OBEY_BESIDE_STORY and _is_a_whole_pause(part):
        part = Stretch(part.text, _TO_OBEY_BESIDE_STORY, "pause", 1)
    if not part.kind or _is_a_move(scene, text) or _is_not_theirs(scene, part):
        yield Stretch(part.text)
    elif (event := _OPENING_CLAUSE.match(part.text)) and taking.has_happened(event[0]):
        yield Stretch(event[0])
        yield replace(part, text=part.text[event.end() :])
    else:
        yield part


def _is_a_whole_pause(part: Stretch) -> bool:
    """A likely request for a pause is the likelier for having all that the command needs."""
    is_likely = part.is_asking and part.kind == "pause"
    if not (is_likely or ("til" in part.text.lower() and requests.is_a_plain_pause(part.text))):
        return False
    return bool(requests.command("pause", part.text))


def _is_a_move(scene: Scene, text: str) -> bool:
    """Words that pick a card are no remark, unless they ask about it."""
    reading = scene.read(text)
    picks = reading.play or ((reading.half or reading.offer) and not recognise.is_asking(text))
    return bool(picks or _COMMAND_LINE.match(text))


def _is_not_theirs(scene: Scene, part: Stretch) -> bool:
    """Whether it is speech, an *action*, in another alphabet, or our own question said back."""
    text = part.text.strip()
    if part.kind in _NEEDS and not phrases.somewhere("requests", _NEEDS[part.kind]).search(phrases.words(text)):
        return True
    is_an_action = part.kind in ("fix", CHAT) and _EMPHASIS.search(text)
    if is_an_action or not _LATIN_OR_NO_LETTERS.search(text):
        return True
    is_speech = _QUOTATION_MARK.match(text) or len(_QUOTATION_MARK.findall(text)) == 1
    is_anothers_stop = part.kind == "stop" and not recognise.asks_us_to_stop(text)
    return bool(is_speech or is_anothers_stop or echoes.repeats(scene.asked, text))


def without(text: str, parts: Sequence[Stretch], taken: Sequence[int]) -> str:
    """A greeting or a name round a letter that is all remarks is no story."""
    edges = list(accumulate((len(part.text) for part in parts), initial=0))
    story = text
    for at in reversed(taken):
        story = grammar.cut(story, edges[at], edges[at] + len(parts[at].text.rstrip()))
    before, _, after = text.partition(unwrapped(text))
    return "" if taken and set(story.split()) <= set(f"{before} {after}".split()) else story


def _with_its_day(parts: Sequence[Stretch], at: int) -> Stretch:
    """`Hold my cards till then` needs the sentence before it."""
    points_back = at and parts[at].kind == "pause" and _UNTIL_THEN.search(parts[at].text)
    return replace(parts[at], text=parts[at - 1].text + parts[at].text) if points_back else parts[at]


def _enquiry(scene: Scene, part: Stretch, to_obey: float) -> Enquiry:
    """`What birds?` is about our question, if that had birds in it."""
    found = enquiry.likely(scene.rulebook, part)
    if found.is_vague and echoes.mentions(scene.asked, part.text):
        return Enquiry("question")
    return found if part.chance >= to_obey else enquiry.explained(scene.rulebook, found)


def _in_case(scene: Scene, doubtful: Sequence[Stretch], *, has_played: bool) -> list[Enquiry]:
    """The last question that was filed but may have been to us. Nothing is done on a doubt: a request is explained."""
    if any(part.kind == "stop" and part.is_asking for part in doubtful):
        return [_how_to_stop(scene)]
    questions = [part for part in doubtful if recognise.is_asking(part.text) and not taking.has_happened(part.text)]
    asking = [enquiry.likely(scene.rulebook, part) for part in questions]
    worth = [one for one in asking if one.kind not in _NOT_WORTH_A_DOUBT and not (has_played and one.kind == LOST)]
    return [replace(enquiry.explained(scene.rulebook, one), is_doubtful=True) for one in worth[-1:]]


def _how_to_stop(scene: Scene) -> Enquiry:
    return replace(enquiry.of_kind(scene.rulebook, "stopping", ""), is_doubtful=True)
