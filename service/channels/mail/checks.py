"""Signing in to the mail servers, and a mail to ourselves that must come back through the intake."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from email.parser import BytesHeaderParser
from functools import partial

from service.channels.base import Fate, Outgoing, Records
from service.channels.errors import ProviderError
from service.channels.findings import Check, Finding, Prober, fail, note, ok
from service.channels.mail import addressing
from service.channels.mail.parse import automatic, envelope, mime, relevance
from service.channels.mail.parse.reading import CHANNEL
from service.channels.mail.transport import imap, listener, smtp
from service.settings import Settings, is_loopback
from templates.letter import Block, Letter

log = logging.getLogger(__name__)

_BODY = (Block("text", "`darkdiaries doctor` sent this to see whether mail comes back. You may delete it."),)
_NO_REPLY = re.compile(r"[^@]*(?:no|do.?not).?reply")
_MAILS_LOOKED_AT = 50
_CORRESPONDENTS_OF_A_PERSON = 2
_WAYS_IN = {
    "imap_url": "that DARKDIARIES_IMAP_URL is the mailbox and folder that it goes to, and that no filter moves it",
    "smtp_listen": "that the domain's MX record and port 25 lead to DARKDIARIES_SMTP_LISTEN",
    "mail_hook_secret": "that your provider posts to /hooks/mail with DARKDIARIES_MAIL_HOOK_SECRET",
}


def checks(settings: Settings, prober: Prober | None) -> Iterator[Check]:
    passed = set()

    async def sign_in_to_send() -> Finding:
        (await smtp.connect(settings)).close()
        passed.add("smtp")
        return ok("Signed in." if settings.smtp_url and settings.smtp_url.user else "Connected.")

    def sign_in_to_read() -> Finding:
        with imap.connect(settings) as mailbox:
            junk = imap.junk_folder(mailbox)
        passed.add("imap")
        return ok("Signed in, and the folder opens." + (f" Replies that land in {junk} are read too." if junk else ""))

    def round_trip(prober: Prober, plus: bool) -> Finding:
        finding = asyncio.run(_RoundTrip(settings, prober, plus).run())
        passed.add(finding.verdict)
        return finding

    if settings.smtp_listen and (settings.smtp_certificate or not is_loopback(settings.smtp_listen[0])):
        yield "STARTTLS", partial(_starttls, settings)
    yield "SMTP", lambda: asyncio.run(sign_in_to_send())
    if settings.imap_url:
        yield "IMAP", sign_in_to_read
    if prober and "imap" in passed:
        yield "Whose mailbox", partial(_whose_mailbox, settings, prober.inbox.records(CHANNEL))
    if prober and "smtp" in passed and ("imap" in passed or not settings.imap_url):
        yield "Mail round trip", partial(round_trip, prober, plus=False)
        if "ok" in passed and settings.plus_addressing:
            yield "Plus-addressing", partial(round_trip, prober, plus=True)


def _whose_mailbox(settings: Settings, records: Records) -> Finding:
    """Only headers are looked at, and nothing is kept or shown of them."""
    assert settings.imap_url
    if settings.shared_mailbox:
        return ok(f"It is also somebody's own. Strangers should write to {addressing.of_the_game(settings)}.")
    with imap.connect(settings) as mailbox:
        latest = imap.latest_headers(mailbox, settings.imap_url.folder, _MAILS_LOOKED_AT)
    people = set(filter(None, (_correspondent(raw, records) for raw in latest)))
    if len(people) < _CORRESPONDENTS_OF_A_PERSON:
        return ok("It seems to be the game's alone.")
    return note(
        f"It has recent mail from {len(people)} people that is not for the game. If it is also somebody's own, set "
        "DARKDIARIES_SHARED_MAILBOX=true, or what players write to its owner will be stored and answered."
    )


def _correspondent(raw: bytes, records: Records) -> str:
    """The person who wrote this, if it was not to the game."""
    head = mime.headers(raw)
    sender = envelope.sender(head)[1]
    if automatic.why_automatic(head, sender) or automatic.is_list_mail(head) or _NO_REPLY.match(sender):
        return ""
    return "" if relevance.concerns_us(raw, "", records) else sender


def _starttls(settings: Settings) -> Finding:
    if listener.tls_context(settings):
        return ok("The listener's certificate and key can be used.")
    return note("Mail to DARKDIARIES_SMTP_LISTEN crosses the network unencrypted. Set DARKDIARIES_SMTP_CERTIFICATE.")


class _RoundTrip:
    def __init__(self, settings: Settings, prober: Prober, plus: bool) -> None:
        assert settings.mail_from
        self._settings = settings
        self._prober = prober
        self._plus = plus
        self._ours = settings.mail_from.address
        token = secrets.token_hex(12)
        letter = Letter(f"Dark Diaries check {token[:8]}", _BODY)
        self._mail = Outgoing(0, self._ours, letter, token, time.time(), is_reply=False)

    async def run(self) -> Finding:
        settings = self._settings
        prober = self._prober
        with ExitStack() as stack:
            reader = settings.imap_url and stack.enter_context(closing(imap.ImapReader(settings, prober.inbox)))
            if reader:
                # Only mail that comes after the first look is ever read.
                await asyncio.to_thread(reader.poll)
            if settings.smtp_listen:
                await self._listen(stack)
            arrived = stack.enter_context(prober.expecting(CHANNEL, self._mail))
            if failure := await self._send():
                return failure
            deadline = time.monotonic() + prober.wait
            pause = 0.1
            while not (back := arrived()) and time.monotonic() < deadline:
                pause = min(2 * pause, 2)
                await asyncio.sleep(pause)
                if reader:
                    await asyncio.to_thread(reader.poll)
        subjects = [str(BytesHeaderParser().parsebytes(raw)["Subject"]) for raw in back]
        if self._mail.letter.subject in subjects:
            return ok(f"A mail to {self._shown} came back through the intake.")
        return self._failure("bounced" if back else f"did not come back within {prober.wait:g} s")

    async def _listen(self, stack: ExitStack) -> None:
        try:
            server = await listener.listen(self._settings, self._prober.inbox)
        except ProviderError as error:
            log.info("%s If `serve` holds the port, the round trip will tell.", error)
        else:
            stack.callback(server.close)

    async def _send(self) -> Finding | None:
        """It bears its token as a player's reply would: in the address, or else as the mail that it answers."""
        local, _, domain = self._ours.rpartition("@")
        if self._plus:
            mail = replace(self._mail, to=f"{local}+{self._mail.token}@{domain}")
        else:
            mail = replace(self._mail, thread=f"{self._mail.token}@{domain}")
        sender = smtp.SmtpSender(self._settings)
        try:
            outcome = await sender.send(mail)
        finally:
            await sender.close()
        if outcome.fate in (Fate.DEAD, Fate.SUSPECT):
            return self._failure(f"was refused: {outcome.reason.rstrip('.')}")
        return None if outcome.fate is Fate.SENT else fail(outcome.reason)

    @property
    def _shown(self) -> str:
        return self._ours.replace("@", "+...@") if self._plus else self._ours

    def _failure(self, what: str) -> Finding:
        if self._plus:
            return fail(
                f"A mail to {self._shown} {what}, so players' replies would be lost. "
                "Switch plus-addressing on at your provider, or set DARKDIARIES_PLUS_ADDRESSING=false."
            )
        ways = "; or ".join(remedy for way, remedy in _WAYS_IN.items() if getattr(self._settings, way))
        return fail(f"A mail to DARKDIARIES_MAIL_FROM {what}. Check that address, and {ways}.")
