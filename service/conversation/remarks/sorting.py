"""Sorting a message's sentences into story and remarks to us.

Story that is left off its page is the worse mistake. So the more story a message has, the surer we must be of a remark
in it, and a question that we are unsure of is both filed and answered.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import compress

from engine import grammar
from engine.grammar import Reading
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, echoes, enquiry, weighing
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import LOST, WORD, Enquiry
from service.conversation.wrapping import unwrapped


class Mood(Enum):
    """What the player is in the middle of."""

    WRITING = auto()
    TALKING = auto()
    """Their last message was a remark, so this is likelier to be one."""
    ANSWERING = auto()
    """We have just asked them something, so `ignoring it?` is likelier to be their answer."""
    PLAYING_A_PART = auto()
    """At a table or on a final page, `Can I run?` and `Thank you for it all` are story. Only stock phrases count."""


@dataclass(frozen=True, slots=True)
class Scene:
    """What a message is read against."""

    rulebook: str
    read: Callable[[str], Reading] = Reading
    """Finds the play or command in some words."""
    mood: Mood = Mood.WRITING
    asked: Sequence[str] = ()
    """Our questions for the open page."""


@dataclass(frozen=True, slots=True)
class _Bar:
    """How likely a sentence must be to be a remark."""

    to_take: float
    to_answer: float


_ALONE = _Bar(weighing.LIKELY, 0.4)
_WHILE_TALKING = _Bar(0.45, weighing.UNLIKELY)
_AT_THE_EDGE = _Bar(weighing.VERY_LIKELY, 0.65)
_IN_THE_MIDDLE = _Bar(weighing.ALL_BUT_CERTAIN, 0.95)
_NOT_A_QUESTION = 0.96
"""The bar for taking a statement from beside a story."""
_COULD_BE = 0.25
_SHORT = 3
_LONG = 8
"""Both in words."""
_STORY_IF_SHORT = 0.08
_STORY_IF_LONG = 0.55
_EDGE = 4
"""So many sentences at each end of a message are weighed, and between them only questions."""
_LONGEST_MESSAGE = 6000
_MOST_REASONS = 3
_HAVE_REASONS = ("time", "pause", "missed", "edit", "undo")
_LONGEST_REASON = 12
_STAY_WITH_STORY = (CHAT, "already", "question", "stop")


@dataclass(frozen=True, slots=True)
class Sorted:
    story: str
    remarks: str = ""
    enquiries: Sequence[Enquiry] = ()


@dataclass(frozen=True, slots=True)
class _Piece:
    """A sentence or part of one, with the space that follows it."""

    text: str
    chance: float
    has_a_move: bool = False
    is_a_move: bool = False
    """It is nothing else."""

    @property
    def is_story(self) -> bool:
        """The longer it is, the more would be lost with it."""
        words = len(self.text.split())
        most = _STORY_IF_LONG if words > _LONG else weighing.UNLIKELY if words > _SHORT else _STORY_IF_SHORT
        return not self.is_a_move and self.chance < most


def sort(scene: Scene, text: str) -> Sorted:
    rulebook = scene.rulebook
    if not text or len(text) > _LONGEST_MESSAGE:
        return Sorted(text)
    inside = unwrapped(text)
    if recognise.is_short(inside) and (found := enquiry.stock(rulebook, inside)) and not scene.read(inside).play:
        return Sorted("", text, [found])
    if recognise.is_short(inside) and phrases.whole("opt_out", "perhaps").fullmatch(phrases.bare(inside)):
        return Sorted(text, enquiries=[replace(enquiry.of_kind(rulebook, "stopping", ""), is_doubtful=True)])
    if scene.mood is Mood.PLAYING_A_PART:
        return Sorted(text)
    sentences = recognise.sentences(inside)
    is_weighed = [not _EDGE <= at < len(sentences) - _EDGE or "?" in one for at, one in enumerate(sentences)]
    cuts = [weighing.run_on_at(rulebook, one) if "?" in one or one is sentences[-1] else 0 for one in sentences]
    bar = _WHILE_TALKING if scene.mood is Mood.TALKING else _ALONE
    if scene.mood is Mood.ANSWERING and len(inside.split()) <= _SHORT and not recognise.opens_as_a_question(inside):
        return Sorted(text)
    if not any(cuts) and all(weighing.chance(rulebook, one) < bar.to_answer for one in compress(sentences, is_weighed)):
        return Sorted(text)
    pieces = [
        piece
        for sentence, cut, weighs in zip(sentences, cuts, is_weighed, strict=True)
        for piece in (_pieces(scene, sentence, cut) if weighs else [_Piece(sentence, 0)])
    ]
    if all(piece.is_a_move for piece in pieces):
        return Sorted(text)
    if max(piece.chance for piece in pieces) >= _AT_THE_EDGE.to_take:
        pieces = [_in_company(piece) for piece in pieces]
    if len(pieces) > 1 and any(piece.is_story for piece in pieces):
        return _beside_story(rulebook, text, inside, pieces)
    return _without_story(scene, text, pieces, bar)


def _in_company(piece: _Piece) -> _Piece:
    """Beside one remark, a question or a short sentence that could be another probably is."""
    if len(piece.text.split()) > _LONG and not recognise.is_asking(piece.text):
        return piece
    is_likelier = _COULD_BE < piece.chance < _ALONE.to_take and classifier.kind(piece.text)[0] != CHAT
    return replace(piece, chance=_ALONE.to_take) if is_likelier else piece


def _without_story(scene: Scene, text: str, pieces: Sequence[_Piece], bar: _Bar) -> Sorted:
    rulebook = scene.rulebook
    others = [piece for piece in pieces if not piece.is_a_move]
    found = [(piece, _enquiry(scene, piece.text)) for piece in others if piece.chance >= bar.to_answer]
    asked = [(piece, one) for piece, one in found if one.kind != CHAT]
    is_chat = min(piece.chance for piece in others) >= (1 + bar.to_take) / 2
    if not is_chat and all(piece.chance < bar.to_take for piece, _ in asked):
        return Sorted(text, enquiries=_doubtful(rulebook, found))
    # Beside one sure remark, a likely one is answered too.
    enquiries = [one if piece.chance >= bar.to_take else enquiry.explained(rulebook, one) for piece, one in asked]
    moves = "".join(piece.text for piece in pieces if piece.is_a_move).strip()
    if not moves:
        return Sorted("", text, enquiries or [Enquiry(CHAT)])
    # Beside a play, even a word or two is likely to be its story.
    if min(piece.chance for piece in others) < _ALONE.to_take:
        return Sorted(text, enquiries=_doubtful(rulebook, found))
    remarks = "".join(piece.text for piece in others).strip()
    return Sorted(moves, remarks, [one for one in enquiries if one.kind not in ("already", "arrived")])


def _beside_story(rulebook: str, text: str, inside: str, pieces: Sequence[_Piece]) -> Sorted:
    told = [at for at, piece in enumerate(pieces) if piece.is_story]
    taken: dict[int, Enquiry] = {}
    unsure = []
    for at, piece in enumerate(pieces):
        bar = _IN_THE_MIDDLE if told[0] < at < told[-1] else _AT_THE_EDGE
        paragraph = _paragraph(pieces, at)
        if paragraph[0] > told[0] and (_is_an_aside(pieces[paragraph[0]]) or (at > told[-1] and "?" in piece.text)):
            bar = _ALONE
        if piece.chance < bar.to_answer or (found := enquiry.likely(rulebook, piece.text)).kind in _STAY_WITH_STORY:
            continue
        # `Out of what? The wife, I suppose` is puzzled by our question, and goes on to answer it.
        if found.kind == LOST and not found.entries and at < told[0] and len(piece.text.split()) <= 2 * _SHORT:
            continue
        words = phrases.bare(piece.text)
        is_plain = found.command or recognise.is_asking(piece.text) or piece.chance >= _NOT_A_QUESTION
        if piece.chance >= bar.to_take and is_plain and not phrases.whole("question", "either").fullmatch(words):
            taken[at] = found
        else:
            unsure.append((piece, found))
    remarks = sorted({near for at, found in taken.items() for near in _with_its_reasons(pieces, at, found, told)})
    story = text
    for at in reversed(remarks):
        start = text.index(inside) + sum(len(piece.text) for piece in pieces[:at])
        story = grammar.cut(story, start, start + len(pieces[at].text.rstrip()))
    words = "".join(pieces[at].text for at in remarks).strip()
    return Sorted(story, words, list(taken.values()) or _doubtful(rulebook, unsure))


def _paragraph(pieces: Sequence[_Piece], at: int) -> range:
    starts = [0, *(n for n, piece in enumerate(pieces, 1) if "\n" in piece.text), len(pieces)]
    return range(max(n for n in starts if n <= at), min(n for n in starts if n > at))


def _is_an_aside(opening: _Piece) -> bool:
    return bool(phrases.somewhere("question", "aside").match(phrases.words(opening.text)))


def _with_its_reasons(pieces: Sequence[_Piece], at: int, found: Enquiry, told: Sequence[int]) -> Sequence[int]:
    """Under a story, a short paragraph that is there for a remark's sake goes with it."""
    paragraph = _paragraph(pieces, at)
    others = [pieces[n] for n in paragraph if n != at]
    if paragraph[0] <= told[0] or len(others) > _MOST_REASONS or any(one.has_a_move for one in others):
        return [at]
    is_last = paragraph[-1] == len(pieces) - 1
    is_led = _is_an_aside(pieces[paragraph[0]]) or (is_last and (at == paragraph[0] or found.kind in _HAVE_REASONS))
    return paragraph if is_led or all(one.chance > _COULD_BE for one in others) else [at]


def _doubtful(rulebook: str, found: Sequence[tuple[_Piece, Enquiry]]) -> list[Enquiry]:
    """Nothing is done on a doubt, so a request is only explained."""
    return [
        replace(enquiry.explained(rulebook, one), is_doubtful=True)
        for piece, one in found
        if one.kind not in (*_STAY_WITH_STORY, "other") and recognise.is_asking(piece.text)
    ][-1:]


def _enquiry(scene: Scene, sentence: str) -> Enquiry:
    """`What birds?` is about our question, if that had birds in it."""
    found = enquiry.likely(scene.rulebook, sentence)
    is_vague = found.kind in (WORD, LOST, "other") and not (found.is_particular or found.is_about_today)
    return Enquiry("question") if is_vague and echoes.mentions(scene.asked, sentence) else found


def _pieces(scene: Scene, sentence: str, cut: int) -> list[_Piece]:
    if cut:
        head = _piece(scene, sentence[:cut])
        tail = sentence[cut:]
        is_another_remark = head.chance >= weighing.SURE and recognise.is_asking(tail)
        if not head.has_a_move and _is_its_reason(head.text, tail):
            return [replace(_piece(scene, tail), text=sentence)]
        if head.is_a_move or ((head.is_story or is_another_remark) and len(phrases.bare(head.text).split()) > _SHORT):
            return [head, _piece(scene, tail)]
    return [_piece(scene, sentence)]


def _is_its_reason(head: str, request: str) -> bool:
    """`I am on the road tomorrow, so can you send it at 6?`"""
    is_joined = request.lower().startswith("so ") or (head.rstrip().endswith(",") and request.lower().startswith("c"))
    return is_joined and len(head.split()) <= _LONGEST_REASON and classifier.kind(request)[0] in _HAVE_REASONS


def _piece(scene: Scene, text: str) -> _Piece:
    """Words that pick a card are no remark, unless they ask about it. Nor is our own question, said back."""
    reading = scene.read(text.strip())
    if reading.play or ((reading.half or reading.offer) and not recognise.is_asking(text)):
        return _Piece(text, 0, has_a_move=True, is_a_move=not reading.story)
    return _Piece(text, 0 if echoes.repeats(scene.asked, text) else weighing.chance(scene.rulebook, text))
