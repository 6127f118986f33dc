"""Mail in, straight over SMTP."""

import asyncio
import logging
import os
import ssl
from io import BytesIO
from typing import AnyStr, cast

from aiosmtpd.smtp import SMTP, Envelope, Session, TLSSetupException

from service import limits
from service.channels.base import Fate, Inbox
from service.channels.errors import ProviderError
from service.channels.mail.transport.intake import Intake
from service.settings import Settings

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 100
MOST_MAILS_IN_MEMORY = 1.4
"""One of the largest size, with room for ordinary ones beside it."""
_MOST_SENT_UNASKED = 1_000_000
"""Bytes, from a caller who does not wait to be asked for the mail."""
_END = b".\r\n"


class _Content:
    """A mail as it comes. aiosmtpd would keep an object for each line, which takes five times its size, or far more."""

    def __init__(self) -> None:
        self._kept = BytesIO()
        self._tail = b"\r\n"
        self.is_cut = False
        self.is_whole = False

    def take(self, data: bytes) -> bytes:
        """Gives back the line that ends the mail, once that has come, with whatever follows it."""
        seen = self._tail + data
        self._tail = seen[-4:]
        if self._kept.tell() <= limits.MAIL_BYTES + len(_END):
            self._kept.write(data)
        else:
            self.is_cut = True
        if (at := seen.find(b"\r\n" + _END)) < 0:
            return b""
        rest = seen[at + 2 :]
        if not self.is_cut:
            self._kept.truncate(self._kept.tell() - len(rest))
        self.is_whole = True
        return rest

    def raw(self) -> bytes:
        self.is_whole = True
        with self._kept:
            stuffed = self._kept.getvalue()
        return stuffed.removeprefix(b".").replace(b"\r\n.", b"\r\n")


class _Connection(SMTP):
    """One too many closes the one that has been silent longest, so idle callers cannot keep real mail out."""

    # Real clients send a whole paragraph as one line, whatever the standard says.
    line_length_limit = limits.MAIL_BYTES
    buffered: dict["_Connection", int]
    """The listener's connections, the longest silent first, each with the bytes of its unfinished mail."""
    content: _Content | None = None
    _last_line = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.buffered.setdefault(self, 0)
        if len(self.buffered) > MOST_CONNECTIONS:
            next(iter(self.buffered)).turn_away()

    def data_received(self, data: bytes) -> None:
        # Of a mail that is too large no more is kept, and its sender must hear the refusal.
        self.buffered[self] = min(self.buffered.pop(self, 0) + len(data), limits.MAIL_BYTES)
        if self.content and not self.content.is_whole:
            data = self.content.take(data)
        elif self.buffered[self] > _MOST_SENT_UNASKED and not self.content:
            self.turn_away()
            return
        if data:
            self._last_line = (self._last_line + data)[-6:]
            super().data_received(data)
        if sum(self.buffered.values()) > MOST_MAILS_IN_MEMORY * limits.MAIL_BYTES:
            max(self.buffered, key=self.buffered.__getitem__).turn_away()

    async def push(self, status: AnyStr) -> None:
        if isinstance(status, str) and status.startswith("354") and self._last_line.upper() == b"DATA\r\n":
            self.content = _Content()
        await super().push(status)

    def connection_lost(self, error: Exception | None) -> None:
        self.buffered.pop(self, None)
        super().connection_lost(error)

    def turn_away(self) -> None:
        del self.buffered[self]
        if transport := cast(asyncio.Transport | None, self.transport):
            transport.write(b"421 4.3.2 Too busy. Try again later\r\n")
            transport.abort()


class _Handler:
    def __init__(self, address: str, intake: Intake) -> None:
        self._local, _, self.domain = address.rpartition("@")
        self._intake = intake

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        local, _, domain = address.lower().rpartition("@")
        if domain != self.domain or not f"{local}+".startswith(f"{self._local}+"):
            return "550 5.1.1 No such mailbox here"
        # Of several spellings of our address, the longest is the one with a reply token.
        envelope.rcpt_tos = [max([*envelope.rcpt_tos, address], key=len)]
        return "250 OK"

    async def handle_DATA(self, server: _Connection, session: Session, envelope: Envelope) -> str:
        try:
            raw = (envelope.original_content or b"") + (server.content.raw() if server.content else b"")
            if len(raw) > limits.MAIL_BYTES or (server.content and server.content.is_cut):
                return "552 5.3.4 The mail is too large"
            await asyncio.to_thread(self._intake.store, raw, envelope.rcpt_tos[0], envelope.mail_from == "<>")
        finally:
            server.content = None
            if server in server.buffered:
                server.buffered[server] = 0
        # Mail that does not concern us gets the same answer, or anyone could ask who plays here.
        return "250 OK"

    async def handle_exception(self, error: Exception) -> str:
        if not isinstance(error, ConnectionError | TLSSetupException):
            log.warning("A mail could not be stored (%s). Its sender was asked to try again.", type(error).__name__)
        return "451 4.3.0 Not stored. Try again later"


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    """What STARTTLS is offered with, if there is a certificate. Raises `ProviderError` for a bad one."""
    if not settings.smtp_certificate:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With no password at all, OpenSSL would wait for one to be typed.
        context.load_cert_chain(settings.smtp_certificate, password="")
    except OSError as error:
        remedy = "Give one PEM file that holds the private key, with no passphrase, and its certificate chain"
        why = remedy if isinstance(error, ssl.SSLError) else error.strerror
        raise ProviderError(f"DARKDIARIES_SMTP_CERTIFICATE cannot be used: {why}.", Fate.OUR_FAULT) from None
    return context


async def listen(settings: Settings, inbox: Inbox) -> asyncio.Server:
    """Start receiving on the running loop, or raise `ProviderError`."""
    assert settings.smtp_listen
    assert settings.mail_from
    # aiosmtpd logs every address, and at DEBUG every line of the mail.
    logging.getLogger("mail.log").disabled = True
    handler = _Handler(settings.mail_from.address, Intake(settings, inbox))
    tls = tls_context(settings)
    loop = asyncio.get_running_loop()
    buffered: dict[_Connection, int] = {}

    def connection() -> SMTP:
        made = _Connection(
            handler,
            data_size_limit=limits.MAIL_BYTES,
            enable_SMTPUTF8=True,
            hostname=handler.domain,
            ident="ESMTP",
            tls_context=tls,
            loop=loop,
        )
        made.buffered = buffered
        return made

    try:
        return await loop.create_server(connection, *settings.smtp_listen)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise ProviderError(f"DARKDIARIES_SMTP_LISTEN cannot be listened on: {why}.", Fate.OUR_FAULT) from None
