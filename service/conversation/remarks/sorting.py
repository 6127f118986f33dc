"""Sorting a message's sentences into story and remarks to us.

Story that is left off its page is the worse mistake. So the more story a message has, the surer we must be of a remark
in it, and a question that we are unsure of is both filed and answered.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from engine import grammar
from service.conversation import phrases, recognise
from service.conversation.remarks import classifier, echoes, enquiry, weighing
from service.conversation.remarks.classifier import CHAT
from service.conversation.remarks.enquiry import LOST, WORD, Enquiry
from service.conversation.remarks.pieces import (
    COULD_BE,
    LONG,
    SHORT,
    Mood,
    Piece,
    Scene,
    is_an_aside,
    of_sentence,
    paragraph_of,
    with_its_reasons,
)
from service.conversation.wrapping import unwrapped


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
_WHO_ASKS = re.compile(
    r"\b(?:wants? to|wanna) (?:know|no|read|see)\b|\b(?:is|was|keeps) asking\b|\bjust (?:curious|wondering)"
)
_EDGE = 4
"""So many sentences at each end of a message are weighed, and between them only questions."""
_LONGEST_MESSAGE = 6000
_STAY_WITH_STORY = (CHAT, "already", "question", "stop")


@dataclass(frozen=True, slots=True)
class Sorted:
    story: str
    remarks: str = ""
    enquiries: Sequence[Enquiry] = ()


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
    if echoes.queries(scene.asked, sentences):
        return Sorted("", text, [Enquiry("question")])
    is_weighed = [not _EDGE <= at < len(sentences) - _EDGE or "?" in one for at, one in enumerate(sentences)]
    cuts = [weighing.run_on_at(rulebook, one) if "?" in one or one is sentences[-1] else 0 for one in sentences]
    bar = _WHILE_TALKING if scene.mood is Mood.TALKING else _ALONE
    if scene.mood is Mood.ANSWERING and len(inside.split()) <= SHORT:
        bar = _AT_THE_EDGE
    if not any(cuts) and all(weighing.chance(rulebook, one) < bar.to_answer for one in compress(sentences, is_weighed)):
        return Sorted(text)
    pieces = [
        piece
        for sentence, cut, weighs in zip(sentences, cuts, is_weighed, strict=True)
        for piece in (of_sentence(scene, sentence, cut) if weighs else [Piece(sentence, 0)])
    ]
    if all(piece.is_a_move for piece in pieces):
        return Sorted(text)
    if max(piece.chance for piece in pieces) >= _AT_THE_EDGE.to_take:
        pieces = [_in_company(piece) for piece in pieces]
    if len(pieces) > 1 and any(piece.is_story for piece in pieces):
        return _beside_story(rulebook, text, inside, pieces)
    return _without_story(scene, text, pieces, bar)


def _in_company(piece: Piece) -> Piece:
    """Beside one remark, a question or a short sentence that could be another probably is."""
    if len(piece.text.split()) > LONG and not recognise.is_asking(piece.text):
        return piece
    is_likelier = COULD_BE < piece.chance < _ALONE.to_take and classifier.kind(piece.text)[0] != CHAT
    return replace(piece, chance=_ALONE.to_take) if is_likelier else piece


def _without_story(scene: Scene, text: str, pieces: Sequence[Piece], bar: _Bar) -> Sorted:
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


def _beside_story(rulebook: str, text: str, inside: str, pieces: Sequence[Piece]) -> Sorted:
    told = [at for at, piece in enumerate(pieces) if piece.is_story]
    # In `Is this costing me anything? Tammy wants to know`, the question is as good as last.
    if len(told) > 1 and told[-1] == len(pieces) - 1 and _trails(pieces[-2], pieces[-1]):
        told.pop()
    taken: dict[int, Enquiry] = {}
    unsure = []
    for at, piece in enumerate(pieces):
        bar = _IN_THE_MIDDLE if told[0] < at < told[-1] else _AT_THE_EDGE
        paragraph = paragraph_of(pieces, at)
        if paragraph[0] > told[0] and (is_an_aside(pieces[paragraph[0]]) or (at > told[-1] and "?" in piece.text)):
            bar = _ALONE
        if piece.chance < bar.to_answer or (found := enquiry.likely(rulebook, piece.text)).kind in _STAY_WITH_STORY:
            continue
        # `Out of what? The wife, I suppose` is puzzled by our question, and goes on to answer it.
        if found.kind == LOST and not found.entries and at < told[0] and len(piece.text.split()) <= 2 * SHORT:
            continue
        words = phrases.bare(piece.text)
        is_plain = found.command or recognise.is_asking(piece.text) or piece.chance >= _NOT_A_QUESTION
        is_inside = paragraph[0] < at < paragraph[-1]
        is_a_line = found.command and is_inside and (bar is _IN_THE_MIDDLE or not recognise.is_asking(piece.text))
        could_be_story = is_a_line or phrases.whole("question", "either").fullmatch(words)
        if piece.chance >= bar.to_take and is_plain and not could_be_story:
            taken[at] = found
        else:
            unsure.append((piece, found))
    remarks = sorted({near for at, found in taken.items() for near in with_its_reasons(pieces, at, found, told)})
    story = text
    for at in reversed(remarks):
        start = text.index(inside) + sum(len(piece.text) for piece in pieces[:at])
        story = grammar.cut(story, start, start + len(pieces[at].text.rstrip()))
    words = "".join(pieces[at].text for at in remarks).strip()
    return Sorted(story, words, list(taken.values()) or _doubtful(rulebook, unsure))


def _trails(question: Piece, last: Piece) -> bool:
    return question.chance >= weighing.SURE and "?" in question.text and bool(_WHO_ASKS.search(last.text))


def _doubtful(rulebook: str, found: Sequence[tuple[Piece, Enquiry]]) -> list[Enquiry]:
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
