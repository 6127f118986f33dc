"""The practice room: a page with a phone and a mailbox, and the calls behind it."""

import logging
import re
from base64 import b64encode
from dataclasses import asdict
from datetime import UTC, datetime
from email import message_from_bytes, policy
from typing import Annotated, Any
from urllib.parse import urlsplit
from uuid import uuid4

from flask import Blueprint, Response, abort, jsonify, render_template, request
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from engine.cards import JOKER, PACK
from service import addresses, errors, limits
from service.book import data
from service.channels.base import Address, Arrival, File, Outgoing
from service.channels.mail.addressing import PRACTICE as MAILBOX
from service.channels.mail.parse import reading as mail
from service.channels.mail.parse import relevance
from service.channels.mail.transport import intake
from service.channels.mail.transport.compose import compose
from service.channels.registry import CHANNELS
from service.channels.sms import reading as sms
from service.conversation.commands import setup
from service.practice import Delivered, Practice
from service.settings import is_loopback
from service.store import transcript
from service.store.inbox import InboxState, state_of
from service.store.work import Work
from service.web import guide
from templates import gsm, layout
from templates.wording import phrase

log = logging.getLogger(__name__)

# A mail is shown in a frame that inherits this policy, and mail can only be styled inline.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


def _phone(text: str) -> str:
    if not (number := addresses.phone(text, "US")):
        raise ValueError("give a phone number, such as +12025550101")
    return number


def _card(text: str) -> str:
    if text.upper() not in (*PACK, JOKER):
        raise ValueError("give a card such as 7H, 10S or JK")
    return text.upper()


class _SentText(BaseModel):
    sender: Annotated[str, AfterValidator(_phone)] = Field(alias="from")
    text: str


class _Clock(BaseModel):
    to: datetime | None = Field(None, gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
    days: int = Field(0, ge=0, le=31)
    asleep: bool = False


class _Stack(BaseModel):
    cards: list[Annotated[str, AfterValidator(_card)]] | None = None
    dice: list[Annotated[int, Field(ge=1, le=6)]] | None = None


def _shown(channel: str, message: Outgoing) -> dict[str, Any]:
    shown = {"id": message.id, "channel": channel, "to": message.to, "text": layout.text(message.letter)}
    if CHANNELS[channel].brief:
        return shown | {"segments": gsm.segments(layout.text(message.letter))}
    local, _, domain = MAILBOX.address.partition("@")
    reply_to = f"{local}+{message.token}@{domain}"
    html = layout.html(message.letter, reply_to)
    for picture in (file for file in message.files if file.inline):
        html = html.replace(f"cid:{picture.name}", _data_url(picture))
    return shown | {
        "subject": message.letter.subject,
        "html": html,
        "reply_to": reply_to,
        "message_id": f"<{message.token}@{domain}>",
        "files": [{"name": file.name, "url": _data_url(file)} for file in message.files if not file.inline],
    }


def _data_url(file: File) -> str:
    return f"data:{file.media_type};base64,{b64encode(file.data).decode()}"


def _why_unanswered(work: Work, arrival: Arrival) -> str:
    """The service is often silent on purpose, which a newcomer would take for a fault."""
    player = work.player_at(arrival.source)
    contact = player and player.contact(arrival.source)
    if arrival.channel == sms.CHANNEL and sms.is_consent(sms.body(arrival)):
        return phrase("room.silence.carrier")
    if not state_of(work, arrival.channel, arrival.key):
        return phrase("room.silence.not_ours")
    if contact and contact.stopped:
        return phrase("room.silence.stopped")
    return phrase("room.silence.filed" if transcript.was_filed(work, arrival) else "room.silence.other")


def _address(typed: str) -> Address:
    if mailbox := addresses.email(typed):
        return Address(mail.CHANNEL, mailbox)
    return Address(sms.CHANNEL, addresses.phone(re.sub("^ ", "+", typed), "US") or "")


def _mail_as_sent(raw: bytes) -> dict[str, Any]:
    """Only for showing again after a reload, so a mail that will not parse is shown empty."""
    try:
        parsed = message_from_bytes(raw[:200_000], policy=policy.default)
        body = parsed.get_body(("plain",))
        return {"subject": str(parsed["Subject"] or ""), "text": body.get_content() if body else ""}
    except Exception as error:
        log.info("a mail to the practice room cannot be shown again: %s", errors.describe(error))
        return {"subject": "", "text": ""}


def blueprint(room: Practice) -> Blueprint:
    page = Blueprint("practice", __name__)

    def now() -> str:
        return datetime.fromtimestamp(room.context.clock(), UTC).isoformat(timespec="seconds")

    def answer(delivered: Delivered, arrival: Arrival | None = None, **written: str) -> Response:
        shown = [_shown(*pair) for pair in delivered]
        if arrival and not any(entry["to"] == arrival.sender for entry in shown):
            with room.context.read() as work:
                written["silence"] = _why_unanswered(work, arrival)
        entries = (
            [{"channel": arrival.channel, "address": arrival.sender, "direction": "in", **written}] if arrival else []
        )
        entries += [entry | {"direction": "out", "address": entry["to"]} for entry in shown]

        def keep(work: Work) -> None:
            # The message that erases an account, and its farewell, would bring the address back.
            gone = (
                arrival.sender
                if arrival and state_of(work, arrival.channel, arrival.key) is InboxState.ERASED
                else None
            )
            transcript.add(work, [entry for entry in entries if entry["address"] != gone])

        room.context.write(keep)
        for entry, (channel, message) in zip(shown, delivered, strict=True):
            if channel == mail.CHANNEL:
                entry["raw"] = compose(message, MAILBOX, plus_addressing=True).decode()
        return jsonify(messages=shown, now=now(), silence=written.get("silence"))

    @page.before_app_request
    def only_from_here() -> None:
        """The room has no sign-in, so no other site may reach it: not by a form, nor by a name that points here."""
        foreign = request.origin not in (None, request.host_url.rstrip("/"))
        if (foreign and request.blueprint == page.name) or not is_loopback(urlsplit(request.host_url).hostname or ""):
            abort(403)

    @page.errorhandler(ValueError)
    def bad_call(error: ValueError) -> tuple[Response, int]:
        if isinstance(error, ValidationError):
            return jsonify(error="; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())), 400
        return jsonify(error=str(error)), 400

    @page.get("/")
    def index() -> Response:
        return Response(render_template("practice.html"), headers={"Content-Security-Policy": _POLICY})

    @page.post("/practice/sms")
    def text() -> Response:
        request.max_content_length = limits.MAIL_BYTES
        sent = _SentText.model_validate(request.get_json(force=True))
        arrival = sms.arrival({"MessageSid": uuid4().hex, "From": sent.sender, "Body": sent.text})
        return answer(room.receive(arrival), arrival, text=sent.text)

    @page.post("/practice/mail")
    def letter() -> Response:
        request.max_content_length = 4 * limits.MAIL_BYTES
        arrival = intake.arrival(request.get_data()[: limits.MAIL_BYTES + 1])
        is_ours = relevance.concerns_us(arrival.raw, "", room.receiver.records(mail.CHANNEL))
        return answer(room.receive(arrival) if is_ours else [], arrival, **_mail_as_sent(arrival.raw))

    @page.post("/practice/clock")
    def clock() -> Response:
        move = _Clock.model_validate_json(request.get_data())
        if not (move.to or move.days):
            raise ValueError('Give "to", a time such as 2031-03-03T20:00:00Z, or "days".')
        delivered = room.move_clock(move.to.timestamp(), asleep=move.asleep) if move.to else []
        return answer(delivered + [pair for _ in range(move.days) for pair in room.next_day()])

    @page.post("/practice/stack")
    def stack() -> Response:
        on_top = _Stack.model_validate_json(request.get_data())
        room.chance.stack(on_top.cards, on_top.dice)
        return answer([])

    @page.get("/practice/history")
    def history() -> Response:
        answer(room.receive())
        with room.context.read() as work:
            return jsonify(messages=transcript.read(work), now=now())

    @page.get("/practice/guide")
    def advise() -> Response:
        with room.context.read() as work:
            found = guide.of(work, _address(request.args.get("address", "")), request.args.get("answering", None, int))
        lists = {name: [one._asdict() for one in getattr(found, name)] for name in ("steps", "options")}
        return jsonify(asdict(found) | lists)

    @page.get("/practice/export")
    def export() -> Response:
        with room.context.read() as work:
            player = work.player_at(_address(request.args.get("address", "")))
            if not player:
                abort(404)
            exported = data.export(work, player)
            making = setup.of(player)
        exported["player"]["question"] = making and making.question
        return jsonify(exported)

    return page
