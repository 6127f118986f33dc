"""A form, taken as a turn."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from flask import abort, g, request

from engine import grammar
from engine.events import Refusal
from service import limits
from service.channels.local import WEB
from service.conversation import dispatch
from service.conversation.dispatch import Result
from service.conversation.turn import Turn
from service.inbox import receive
from service.players import consent
from service.store import counters, inbox
from service.store.inbox import InboxState
from service.store.records import Place
from service.store.work import Work
from service.web.session import admitted, context, holder, notice
from templates.letter import Block
from templates.wording import phrase


@dataclass(frozen=True, slots=True)
class Answer:
    blocks: tuple[Block, ...]
    refused: bool = False
    """Its words are on no page, so they go back in their box."""


def field(name: str) -> str:
    return grammar.tidy(request.form.get(name, ""))


def said(kind: str, *, refused: bool = False) -> Answer:
    return Answer((Block("text", phrase(kind)),), refused)


def take(text: str, act: Callable[[Turn], Result | None], page: Place | None = None, ticked: str = "") -> Answer:
    """Store the text and act on it, once however often the form is sent. `act` may raise `Refusal`.

    `act` may run on another thread, so it must not look at the request.
    """
    with admitted() as visit:
        key = visit.code.code
    # A form that is gone back to and sent with other words, or other boxes ticked, is a new message.
    identity = sha256(f"{key}\n{field('once')}\n{ticked}\n{text}".encode()).hexdigest()

    def obey(turn: Turn) -> Result:
        consent.heard_from(turn.work, turn.player, turn.contact)
        try:
            with turn.all_or_nothing():
                if result := act(turn):
                    return result
        except Refusal as refusal:
            turn.tell([refusal.event])
        return dispatch.finish(turn, text)

    def job(work: Work) -> tuple[Answer | None, bool]:
        """The answer, and whether the key still opens the diary."""
        if not (visit := holder(work, key, "diary")):
            return None, False
        if state := inbox.state_of(work, WEB.key, identity):
            return said("web.still_refused", refused=True) if state is InboxState.REFUSED else said("web.already"), True
        if counters.count(work, "forms", str(visit.player.id)) > limits.MESSAGES_A_DAY:
            return said("web.too_many", refused=True), True
        turn = receive.from_the_web(work, visit.player, text, obey, page, identity)
        answer = Answer(tuple(block for letter in turn.sent for block in letter.blocks), turn.refused)
        return answer, bool(holder(work, key, "diary"))

    answer, still_open = context().write(job)
    if not answer:
        abort(notice("gone", 403))
    if not still_open:
        g.typed = field("text")
        abort(notice("farewell", answer=answer))
    return answer
