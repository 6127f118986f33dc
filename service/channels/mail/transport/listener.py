"""Mail in, straight over SMTP."""

import asyncio
import logging
import os
import ssl
from typing import cast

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


class _Connection(SMTP):
    """One too many closes the one that has been silent longest, so idle callers cannot keep real mail out."""

    # Real clients send a whole paragraph as one line, whatever the standard says.
    line_length_limit = limits.MAIL_BYTES
    buffered: dict["_Connection", int]
    """The listener's connections, the longest silent first, each with the bytes of its unfinished mail."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.buffered.setdefault(self, 0)
        if len(self.buffered) > MOST_CONNECTIONS:
            next(iter(self.buffered)).turn_away()

    def data_received(self, data: bytes) -> None:
        # Of a mail that is too large no more is kept, and its sender must hear the refusal.
        self.buffered[self] = min(self.buffered.pop(self, 0) + len(data), limits.MAIL_BYTES)
        super().data_received(data)
        if sum(self.buffered.values()) > MOST_MAILS_IN_MEMORY * limits.MAIL_BYTES:
            max(self.buffered, key=self.buffered.__getitem__).turn_away()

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
        raw = envelope.original_content or b""
        await asyncio.to_thread(self._intake.store, raw, envelope.rcpt_tos[0], envelope.mail_from == "<>")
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
