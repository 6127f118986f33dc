"""Asking whether our questions may mention someone, and taking the reply. Nobody joins the cast without a yes."""

import re
from collections.abc import Callable
from dataclasses import replace

from engine import cast, introducing
from engine.grammar import Command
from service.conversation import awaiting, phrases, remembering, yes_or_no
from service.conversation.commands import cast as cast_commands
from service.conversation.reading import Parts
from service.conversation.remarks.classifier import CHAT, NO, YES
from service.conversation.remarks.enquiry import Enquiry
from service.conversation.turn import Turn
from service.conversation.wrapping import unwrapped
from templates.letter import Block
from templates.wording import phrase

_ABOUT_THE_OFFER = ("harm", "privacy", "cast", "question", "whom", "lost", "other")
_NEVER_DROPPED = ("pause", "time")
_NOR = re.compile(r"\b(?:not|nor|or) ((?:my |our )?\w+) either\b", re.IGNORECASE)
_ONLY_AN_ANSWER = {YES: 6, NO: 3}
"""In words. A longer one may have story in it, so we say that it was left out."""


def make(turn: Turn, command: Command) -> None:
    """A yes will stand for the command."""
    asked = phrase("cast.was_that_one", turn.brief, kind=command.word, name=_name(command))
    turn.blocks = remembering.above_small_print(turn.blocks, [Block("text", asked)])
    awaiting.offer(turn, f"{command.word.upper()}: {command.args[0]}")


def _name(command: Command) -> str:
    return introducing.as_typed(command.args[0])


def reply(turn: Turn, text: str, take_apart: Callable[[str], Parts]) -> Parts | None:
    """For a message that comes after an offer. None if there was no offer, or the message is not about it."""
    if not (offered := awaiting.cast_offer(turn)):
        return None
    is_a_plain_no = phrases.whole("follow_ups", "no").fullmatch(phrases.bare(unwrapped(text)))
    answer = yes_or_no.Answer(NO, text) if is_a_plain_no else yes_or_no.read(text)
    if not awaiting.offered_for_the_cast(turn) and not _is_about(offered, answer):
        return None
    whole = take_apart(text)
    if whole.before or any(command.word == "stop" for command in whole.requests):
        return whole
    if answer.kind not in (YES, NO):
        is_asking = not whole.story and any(one.kind in _ABOUT_THE_OFFER for one in whole.enquiries)
        return replace(whole, offer=offered if is_asking or answer.kind else None)
    rest = take_apart(answer.rest)
    requests = [*(rest.requests or (command for command in whole.requests if command.word in _NEVER_DROPPED))]
    enquiries = [one for one in rest.enquiries if one.kind != CHAT]
    if answer.kind == YES:
        requests.insert(0, offered)
    elif offered.word == "person" and cast_commands.can_forget(turn.notebook.diary, _name(offered)):
        requests.insert(0, Command("forget", (_name(offered),)))
    else:
        enquiries.insert(0, Enquiry("declined"))
    if answer.kind == NO and (other := _NOR.search(answer.words)):
        requests.append(Command("forget", (other[1],)))
    may_be_story = len(answer.words.split()) > _ONLY_AN_ANSWER[answer.kind]
    return replace(
        rest,
        requests=list(dict.fromkeys(requests)),
        enquiries=enquiries,
        keepable=f"{answer.words} {rest.keepable}".strip(),
        left_out=f"{answer.words if may_be_story else ''} {rest.left_out}".strip(),
        may_be_story=True,
        answer=answer.words,
    )


def _is_about(offered: Command, answer: yes_or_no.Answer) -> bool:
    """Once new cards have come, an answer must name whom it is about, or be the very word that we asked for."""
    words = phrases.words(answer.words)
    members = [cast.Member(offered.word, _name(offered))]
    names = (word for word in words.split() if word not in phrases.common_words())
    return words in ("yes", "yes please") or any(cast.partly_named(members, word) for word in names)
