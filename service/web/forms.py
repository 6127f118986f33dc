"""A form, taken as a turn. Its answer is stored as a receipt, and shown by the page that the form redirects to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from flask import Response, abort, g, request, url_for
from pydantic import TypeAdapter
from werkzeug.exceptions import HTTPException

from engine import grammar
from engine.events import Refusal
from service import limits
from service.channels.local import WEB
from service.conversation import dating, dispatch
from service.conversation.dispatch import Result
from service.conversation.turn import Turn
from service.inbox import receive
from service.players import consent
from service.store import counters, inbox, pages, receipts
from service.store.inbox import InboxState
from service.store.records import Place
from service.store.work import Work
from service.web.session import COOKIE, Visit, admitted, context, holder, notice, see_notice, see_other, typed_words
from templates.letter import Block
from templates.wording import phrase

Action = Callable[[Turn], Result | None]
"""It may raise `Refusal`. It may run on another thread, so it must not look at the request."""

_OUR_FIELDS = ("token", "once", "do")


@dataclass(frozen=True, slots=True)
class Receipt:
    blocks: tuple[Block, ...]
    refused: bool
    fields: Mapping[str, list[str]]
    """What was typed or chosen and not used, to go back in the form."""

    def value(self, name: str, default: str = "") -> str:
        return self.fields.get(name, [default])[0]


NO_RECEIPT = Receipt((), False, {})
_RECEIPT = TypeAdapter(Receipt)


def field(name: str) -> str:
    return grammar.tidy(request.form.get(name, ""))


def receipt(visit: Visit) -> Receipt:
    """The answer to the form that led to this page."""
    key = request.args.get("sent", "")
    return (key.isalnum() and _stored(visit, key)) or NO_RECEIPT


def _stored(visit: Visit, key: str) -> Receipt | None:
    data = receipts.get(visit.work, visit.player, key)
    return _RECEIPT.validate_json(data) if data else None


def identity(key: str) -> str:
    """Equal for two sendings of one form. One that is sent again with anything changed is another."""
    digest = sha256(repr((key, request.path, sorted(request.form.lists()))).encode(errors="replace"))
    for _, file in request.files.items(multi=True):
        file.seek(0)
        digest.update(file.read())
        file.seek(0)
    return digest.hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Taken:
    key: str
    refused: bool

    def show(self, endpoint: str, **values: Any) -> Response:
        return see_other(url_for(endpoint, **values, sent=self.key))


def take(text: str, act: Action, page: Place | None = None, *, uses: Sequence[str] = ()) -> Taken:
    """Store the text and act on it, once however often the form is sent.

    The fields that it `uses` are emptied if it is accepted. All others go back in the form either way.
    """
    link_key = request.cookies.get(COOKIE, "")
    key = identity(link_key)
    _admit_unless_repeated(key)
    fields = {name: list(map(grammar.tidy, values)) for name, values in request.form.lists() if name not in _OUR_FIELDS}

    def job(work: Work) -> Receipt | None:
        """None if the link no longer opens the diary."""
        if not (visit := holder(work, link_key, "diary")):
            return None
        if earlier := _stored(visit, key):
            return earlier
        if inbox.state_of(work, WEB.key, key):
            answer = Receipt((Block("text", phrase("web.already")),), True, fields)
        elif counters.count(work, "forms", str(visit.player.id)) > limits.MESSAGES_A_DAY:
            answer = Receipt((Block("text", phrase("web.too_many")),), True, fields)
        else:
            turn = receive.from_the_web(work, visit.player, text, lambda turn: _obey(turn, act, text), page, key)
            if not holder(work, link_key, "diary"):
                return None
            answer = _receipt_of(turn, fields, uses)
        receipts.add(work, visit.player, key, _RECEIPT.dump_json(answer).decode())
        return answer

    if not (answer := context().write(job)):
        with context().read() as work:
            abort(_farewell(work, key))
    return Taken(key, answer.refused)


def _admit_unless_repeated(key: str) -> None:
    """The second click on a form that ends its session must get what the first did."""
    try:
        with admitted():
            return
    except HTTPException:
        with context().read() as work:
            is_closed = not holder(work, request.cookies.get(COOKIE, ""), "diary")
            if is_closed and inbox.state_of(work, WEB.key, key):
                abort(_farewell(work, key))
        raise


def _obey(turn: Turn, act: Action, text: str) -> Result:
    consent.heard_from(turn.work, turn.player, turn.contact)
    try:
        with turn.all_or_nothing():
            if result := act(turn):
                return result
    except Refusal as refusal:
        turn.tell([refusal.event])
    return dispatch.finish(turn, text)


def _receipt_of(turn: Turn, fields: Mapping[str, list[str]], uses: Sequence[str]) -> Receipt:
    blocks = tuple(block for letter in turn.sent for block in letter.blocks)
    answer = Receipt(blocks, turn.refused or turn.declined, fields)
    # A story is filed even if the play that came with it is refused.
    if answer.refused and not pages.filed_by(turn.work, dating.locate(turn)[0], turn.message_id):
        return answer
    return replace(answer, fields={name: values for name, values in fields.items() if name not in uses})


def _farewell(work: Work, key: str) -> Response:
    """For a form that has ended its own session, or has found it ended."""
    state = inbox.state_of(work, WEB.key, key)
    if not state:
        g.typed = typed_words()
        return notice("gone", 403)
    kind = "erased" if state is InboxState.ERASED else "links_ended"
    # With no session there can be no receipt, so a redirect would lose what is still in the story box.
    g.typed = field("text")
    return notice(kind) if g.typed else see_notice(kind)
