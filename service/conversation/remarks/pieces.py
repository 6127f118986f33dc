"""A message cut into sentences and parts of them, each with its chance of being a remark."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from engine.grammar import Reading
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, echoes, weighing
from service.conversation.remarks.enquiry import Enquiry

COULD_BE = 0.25
SHORT = 3
LONG = 8
"""Both in words."""
_STORY_IF_SHORT = 0.08
_STORY_IF_LONG = 0.55
_MOST_REASONS = 2
_HAVE_REASONS = ("time", "pause", "missed", "edit", "undo")
_LONGEST_REASON = 16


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
class Piece:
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
        most = _STORY_IF_LONG if words > LONG else weighing.UNLIKELY if words > SHORT else _STORY_IF_SHORT
        return not self.is_a_move and self.chance < most


def of_sentence(scene: Scene, sentence: str, cut: int) -> list[Piece]:
    if cut:
        head = _piece(scene, sentence[:cut])
        tail = sentence[cut:]
        is_another_remark = head.chance >= weighing.SURE and recognise.is_asking(tail)
        if not head.has_a_move and _is_its_reason(head, tail):
            return [replace(_piece(scene, tail), text=sentence)]
        if head.is_a_move or ((head.is_story or is_another_remark) and len(phrases.bare(head.text).split()) > SHORT):
            return [head, _piece(scene, tail)]
    return [_piece(scene, sentence)]


def _is_its_reason(head: Piece, request: str) -> bool:
    """`I am on the road tomorrow, so can you send it at 6?` But what has happened is story, whatever it leads to."""
    is_joined = request.lower().startswith("so ") or head.text.rstrip().endswith(",")
    is_a_plan = not head.is_story or "tomorrow" in phrases.words(head.text)
    is_short = len(head.text.split()) <= _LONGEST_REASON
    return is_joined and is_a_plan and is_short and classifier.kind(request)[0] in _HAVE_REASONS


def _piece(scene: Scene, text: str) -> Piece:
    """Words that pick a card are no remark, unless they ask about it. Nor is our own question, said back."""
    reading = scene.read(text.strip())
    if reading.play or ((reading.half or reading.offer) and not recognise.is_asking(text)):
        return Piece(text, 0, has_a_move=True, is_a_move=not reading.story)
    return Piece(text, 0 if echoes.repeats(scene.asked, text) else weighing.chance(scene.rulebook, text))


def paragraph_of(pieces: Sequence[Piece], at: int) -> range:
    starts = [0, *(n for n, piece in enumerate(pieces, 1) if "\n" in piece.text), len(pieces)]
    return range(max(n for n in starts if n <= at), min(n for n in starts if n > at))


def is_an_aside(opening: Piece) -> bool:
    return bool(phrases.somewhere("question", "aside").match(phrases.words(opening.text)))


def with_its_reasons(pieces: Sequence[Piece], at: int, found: Enquiry, told: Sequence[int]) -> Sequence[int]:
    """Under a story, a short paragraph that is there for a remark's sake goes with it."""
    paragraph = paragraph_of(pieces, at)
    others = [pieces[n] for n in paragraph if n != at]
    is_long = len(others) > _MOST_REASONS or sum(len(one.text.split()) for one in others) > _LONGEST_REASON
    if paragraph[0] <= told[0] or is_long or any(one.has_a_move for one in others):
        return [at]
    is_last = paragraph[-1] == len(pieces) - 1
    has_one_reason = is_last and len(others) == 1 and (at == paragraph[0] or found.kind in _HAVE_REASONS)
    is_led = has_one_reason or is_an_aside(pieces[paragraph[0]])
    return paragraph if is_led or all(one.chance > COULD_BE for one in others) else [at]
