"""Making a correction, and taking it back. Each passage keeps its page and its place, and the photos stay."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from engine import grammar
from engine.cast import Member
from engine.diary import Page
from engine.events import Refusal
from service import limits
from service.conversation import awaiting, phrases, recognise
from service.conversation.corrections.removing import Span
from service.conversation.corrections.respelling import Respelling, opens_a_sentence, whole_words
from service.conversation.turn import Turn
from service.store import pages
from service.store.pages import Passage
from templates.wording import listing, phrase

SPANS = r"(?: #\d{1,18}:\d{1,9}-\d{1,9})+"
"""What follows STRIKE in the command that a yes stands for: passages' ids, each with a range of its characters."""

RESPELT = "respelt"
_TAKE_BACK = "\x1e"
"""What KEEP would file begins so if it is a correction to take back. No message can, once it is tidied."""
_QUOTATION = re.compile(r"[\"“](.{10,})[\"”]")
_QUOTED_AT_MOST = 140
_SAME_LINE = 0.8


def page_of(turn: Turn, number: int) -> Page:
    return pages.get(turn.work, turn.notebook, number) or turn.notebook.diary.page


def days(turn: Turn, passages: Sequence[Passage]) -> str:
    """The pages that these are on, such as `Day 2 (4 Mar)`."""
    view = turn.notebook.game.view
    found = [page_of(turn, number) for number in sorted({passage.number for passage in passages})]
    return listing([phrase("correction.day", heading=view.heading(page), date=page.date.isoformat()) for page in found])


def quoted(spans: Sequence[Span]) -> str:
    """A long one shows where it begins and ends."""
    half = _QUOTED_AT_MOST // 2
    texts = (" ".join(span.text.split()) for span in spans)
    short = [f"{text[:half]} ... {text[-half:]}" if len(text) > _QUOTED_AT_MOST else text for text in texts]
    return listing([f'"{text}"' for text in short])


def respell(turn: Turn, wanted: Respelling, passages: Sequence[Passage]) -> None:
    member = wanted.member
    name = wanted.applied(member.name) if member else ""
    if passages:
        for passage in passages:
            _amend(turn, passage, wanted.applied(passage.text))
        found = wanted.places("\n".join(passage.text for passage in passages))
        turn.say(
            "correction.changed",
            old=found[0],
            new=wanted.applied(found[0]),
            count=len(found),
            days=days(turn, passages),
        )
    if member:
        _rename(turn, member, name)
    offer_to_take_back(turn, member.name if member else "", name)
    awaiting.corrected(turn, RESPELT)
    turn.say("correction.way_back")


def command(spans: Sequence[Span]) -> str:
    return "STRIKE" + "".join(f" #{span.passage.id}:{span.start}-{span.end}" for span in spans)


def obey(turn: Turn, typed: str) -> None:
    """Take out the `SPANS` of a command."""
    standing = {passage.id: passage for passage in pages.standing_from(turn.work, turn.notebook, 0)}
    named = [tuple(map(int, found)) for found in re.findall(r"#(\d+):(\d+)-(\d+)", typed)]
    if any(passage_id not in standing for passage_id, _, _ in named):
        raise Refusal("correction.moved_on")
    take_out(turn, [Span(standing[passage_id], start, end) for passage_id, start, end in named])


def take_out(turn: Turn, spans: Sequence[Span]) -> None:
    left = {span.passage: span.passage.text for span in spans}
    for span in sorted(spans, key=lambda one: -one.start):
        left[span.passage] = grammar.cut(left[span.passage], span.start, span.end)
    for passage, text in left.items():
        _amend(turn, passage, text if text.strip(" .,!?") else "")
    offer_to_take_back(turn)
    awaiting.corrected(turn, "taken out")
    turn.say("correction.taken_out", words=quoted(spans), days=days(turn, list(left)))


def offer_to_take_back(turn: Turn, old_name: str = "", new_name: str = "") -> None:
    """The words that asked for it are kept too, since they may have been story."""
    words = turn.player.keepable or ""
    record = [turn.message_id, old_name, new_name, "" if is_offered(words) else words]
    turn.player.offer_to_keep(_TAKE_BACK + json.dumps(record))


def is_offered(keepable: str) -> bool:
    return keepable.startswith(_TAKE_BACK)


def take_back(turn: Turn, keepable: str) -> str:
    """Returns the words that had asked for the correction."""
    message_id, old_name, new_name, words = json.loads(keepable.removeprefix(_TAKE_BACK))
    work = turn.work
    notebook = turn.notebook
    if pages.last_striker(work, notebook) > message_id:
        raise Refusal("correction.moved_on")
    standing = {passage.first_id: passage for passage in pages.standing_from(work, notebook, 0)}
    struck = pages.struck_by(work, notebook, message_id)
    for passage in struck:
        _amend(turn, standing.get(passage.first_id) or passage._replace(id=0, text=""), passage.text)
    if struck:
        turn.say("correction.put_back", days=days(turn, struck))
    if member := next((member for member in notebook.diary.cast if member.name == new_name), None):
        _rename(turn, member, old_name)
    elif not struck:
        turn.say("correction.stays")
    return str(words)


def _amend(turn: Turn, passage: Passage, text: str) -> None:
    page = page_of(turn, passage.number)
    if page.written - len(passage.text) + len(text) > limits.PAGE_CHARACTERS:
        raise Refusal("page.full", most=limits.PAGE_CHARACTERS)
    pages.amend(turn.work, turn.notebook, page, passage, text, turn.message_id)
    _reword_questions(turn, passage.number + 1, partial(_requoted, passage.text, text))


def _requoted(old: str, new: str, question: str) -> str:
    """A question that quoted the old words quotes the new, or goes with them."""
    found = _QUOTATION.search(question)
    if not found or found[1] not in old or found[1] in new:
        return question
    lines = get_close_matches(found[1], [line.strip() for line in recognise.sentences(new)], 1, _SAME_LINE)
    return question.replace(found[1], lines[0]) if lines else ""


def _reword_questions(turn: Turn, first: int, reworded: Callable[[str], str]) -> None:
    notebook = turn.notebook
    for page in pages.between(turn.work, notebook, first, notebook.diary.page.number):
        page = notebook.diary.page if page.number == notebook.diary.page.number else page
        if (questions := tuple(filter(None, map(reworded, page.questions)))) != page.questions:
            pages.keep(notebook, replace(page, questions=questions))


def _rename(turn: Turn, member: Member, name: str) -> None:
    def renamed(found: re.Match[str]) -> str:
        """One who is called `A` or `Will` is not every such word."""
        may_be_a_word = member.name.istitle() and member.name.lower() in phrases.common_words()
        is_the_word = found[0].islower() or (len(found[0]) == 1 and opens_a_sentence(found))
        return found[0] if may_be_a_word and is_the_word else name

    reworded = partial(whole_words(member.name).sub, renamed)
    _reword_questions(turn, 0, reworded)
    diary = turn.notebook.diary
    memory = diary.memory
    asking = replace(memory.asking, questions={slot: reworded(one) for slot, one in memory.asking.questions.items()})
    called = {name if other == member.name else other: page for other, page in memory.called.items()}
    members = tuple(
        replace(other, name=name) if (other.kind, other.name) == (member.kind, member.name) else other
        for other in diary.cast
    )
    turn.notebook.update(replace(diary, cast=members, memory=replace(memory, asking=asking, called=called)))
    turn.say("correction.renamed", old=member.name, new=name)
