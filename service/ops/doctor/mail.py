"""Signing in to the mail servers, and a mail to ourselves that must come back through the intake."""

import asyncio
import secrets
import time
from contextlib import AsyncExitStack, closing, suppress
from email.parser import BytesHeaderParser
from functools import partial

from sqlalchemy import delete, func, insert, select

from service.channels.base import Fate, Outgoing
from service.channels.errors import ProviderError
from service.channels.mail import imap, listener, smtp
from service.core import Core
from service.intake import Intake
from service.ops.doctor.finding import Checks, Finding, fail, note, ok
from service.post import LETTER
from service.settings import Settings, is_loopback
from service.store.tables import inbox, outbox
from service.store.work import Work
from templates.letter import Block, Letter

_BODY = (Block("text", "`darkdiaries doctor` sent this to see whether mail comes back. You may delete it."),)
_WAYS_IN = {
    "imap_url": "that DARKDIARIES_IMAP_URL is the mailbox and folder that it goes to, and look in Spam",
    "smtp_listen": "that the domain's MX record and port 25 lead to DARKDIARIES_SMTP_LISTEN",
    "mail_hook_secret": "that your provider posts to /hooks/mail with DARKDIARIES_MAIL_HOOK_SECRET",
}


def checks(settings: Settings, core: Core | None, wait: float) -> Checks:
    passed = set()

    async def sign_in_to_send() -> Finding:
        (await smtp.connect(settings)).close()
        passed.add("smtp")
        return ok("Signed in." if settings.smtp_url and settings.smtp_url.user else "Connected.")

    def sign_in_to_read() -> Finding:
        imap.connect(settings).shutdown()
        passed.add("imap")
        return ok("Signed in, and the folder opens.")

    def round_trip(core: Core, plus: bool) -> Finding:
        finding = asyncio.run(_Probe(core, plus).round_trip(wait))
        passed.add(finding.verdict)
        return finding

    if settings.smtp_listen and (settings.smtp_certificate or not is_loopback(settings.smtp_listen[0])):
        yield "STARTTLS", partial(_starttls, settings)
    yield "SMTP", lambda: asyncio.run(sign_in_to_send())
    if settings.imap_url:
        yield "IMAP", sign_in_to_read
    if core and "smtp" in passed and ("imap" in passed or not settings.imap_url):
        yield "Mail round trip", partial(round_trip, core, plus=False)
        if "ok" in passed and settings.plus_addressing:
            yield "Plus-addressing", partial(round_trip, core, plus=True)


def _starttls(settings: Settings) -> Finding:
    if listener.tls_context(settings):
        return ok("The listener's certificate and key can be used.")
    return note("Mail to DARKDIARIES_SMTP_LISTEN crosses the network unencrypted. Set DARKDIARIES_SMTP_CERTIFICATE.")


class _Probe:
    """It is in the outbox while it travels, so that the intake of any process knows it and keeps it."""

    def __init__(self, core: Core, plus: bool) -> None:
        assert core.settings.mail_from
        self._core, self._plus, self._token = core, plus, secrets.token_hex(12)
        self._ours = core.settings.mail_from.address
        self._letter = Letter(f"Dark Diaries check {self._token[:8]}", _BODY)

    async def round_trip(self, wait: float) -> Finding:
        settings, intake = self._core.settings, Intake(self._core)
        async with AsyncExitStack() as stack:
            reader = settings.imap_url and stack.enter_context(closing(imap.ImapReader(settings, intake)))
            if reader:
                # Only mail that comes after the first look is ever read.
                await asyncio.to_thread(reader.poll)
            if settings.smtp_listen:
                await self._listen(stack, intake)
            self._after = self._core.write(self._enter)
            stack.callback(self._core.write, self._forget)
            if failure := await self._send():
                return failure
            deadline, pause = time.monotonic() + wait, 0.1
            while not (back := self._subjects()) and time.monotonic() < deadline:
                await asyncio.sleep(pause := min(2 * pause, 2))
                if reader:
                    await asyncio.to_thread(reader.poll)
            if self._letter.subject in back:
                return ok(f"A mail to {self._shown} came back through the intake.")
            return self._failure("bounced" if back else f"did not come back within {wait:g} s")

    async def _listen(self, stack: AsyncExitStack, intake: Intake) -> None:
        """If the port is taken, it should be by `serve`, and the round trip will tell."""
        with suppress(ProviderError):
            stack.callback((await listener.listen(self._core.settings, intake)).close)

    async def _send(self) -> Finding | None:
        """It bears its token as a player's reply would: in the address, or else as the mail that it answers."""
        local, _, domain = self._ours.rpartition("@")
        to, thread = (f"{local}+{self._token}@{domain}", "") if self._plus else (self._ours, f"{self._token}@{domain}")
        sender = smtp.SmtpSender(self._core.settings)
        try:
            outcome = await sender.send(Outgoing(0, to, self._letter, self._token, time.time(), False, thread))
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
        ways = "; or ".join(mend for way, mend in _WAYS_IN.items() if getattr(self._core.settings, way))
        return fail(f"A mail to DARKDIARIES_MAIL_FROM {what}. Check that address, and {ways}.")

    def _enter(self, work: Work) -> int:
        row = {"channel": "email", "address": self._ours, "kind": "notice", "state": "sent", "written_at": work.now}
        row |= {"token": self._token, "thread": "", "letter": LETTER.dump_json(self._letter).decode()}
        work.connection.execute(insert(outbox), row | dict.fromkeys(("priority", "attempts", "strikes", "segments"), 0))
        return work.connection.scalar(select(func.max(inbox.c.id))) or 0

    def _arrived(self, work: Work) -> dict[int, bytes]:
        since = select(inbox.c.id, inbox.c.raw).where(inbox.c.id > self._after, inbox.c.channel == "email")
        return {row.id: row.raw for row in work.connection.execute(since) if self._token.encode() in row.raw}

    def _subjects(self) -> list[str]:
        with self._core.read() as work:
            return [str(BytesHeaderParser().parsebytes(raw)["Subject"]) for raw in self._arrived(work).values()]

    def _forget(self, work: Work) -> None:
        work.connection.execute(delete(inbox).where(inbox.c.id.in_(self._arrived(work))))
        work.connection.execute(delete(outbox).where(outbox.c.token == self._token))
