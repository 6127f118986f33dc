"""Mail out, over SMTP. A server's own words can hold addresses, so only its codes are reported."""

import asyncio
import logging
import re
import ssl
import time
from typing import cast

from aiosmtplib import (
    SMTP,
    SMTPAuthenticationError,
    SMTPException,
    SMTPResponseException,
    SMTPServerDisconnected,
    SMTPStatus,
)

from service.channels import timeouts
from service.channels.base import LARGEST_MESSAGE, Fate, Outcome, Outgoing, Sender
from service.channels.errors import ProviderError
from service.channels.mail import refusals
from service.channels.mail.transport.compose import compose
from service.settings import Settings, is_loopback

log = logging.getLogger(__name__)

SERVER = "The mail server in DARKDIARIES_SMTP_URL"
IDLE_SECONDS = 60
"""A connection unused for longer may have been dropped without a word, by the server or a router."""
_LARGE_FILES = 1_000_000
"""Bytes that are too slow to encode on the event loop."""
SLOW_UPLINK = 100_000
"""Bytes a second. A large mail is allowed longer to send, up to `timeouts.UPLOAD`."""

# A bad sender, or no right to send as this address. Servers say so at any stage.
_ABOUT_US = {"5.1.7", "5.1.8", "5.2.252", "5.7.60"}
_UNVERIFIED = re.compile(r"not verified|verified sender|sender address rejected", re.IGNORECASE)
_NO_RELAY = re.compile(r"relay|client host|authenticat", re.IGNORECASE)


async def connect(settings: Settings, tls: ssl.SSLContext | None = None) -> SMTP:
    """An open, signed-in connection, or `ProviderError`."""
    server = settings.smtp_url
    assert server
    assert settings.mail_from
    smtp = SMTP(
        hostname=server.host,
        port=server.port,
        local_hostname=settings.mail_from.address.rpartition("@")[2],
        use_tls=server.implicit_tls,
        start_tls=False,
        tls_context=tls or ssl.create_default_context(),
        timeout=None,
    )
    try:
        async with asyncio.timeout(timeouts.CONNECT * settings.provider_timeout):
            await smtp.connect()
            await smtp.ehlo()
            # A relay on this machine seldom has a valid certificate, so it gets TLS only if it withholds sign-in.
            plain = is_loopback(server.host) and (not server.user or smtp.supports_extension("auth"))
            if not server.implicit_tls and not plain:
                if not smtp.supports_extension("starttls"):
                    raise ProviderError(f"{SERVER} does not offer STARTTLS. Try smtps://.", Fate.OUR_FAULT)
                await smtp.starttls()
                await smtp.ehlo()
            if server.user:
                await smtp.login(server.user, server.password)
    except BaseException as error:
        _drop(smtp)
        if isinstance(error, SMTPException | OSError | UnicodeError):
            raise _not_connected(error) from None
        raise
    return smtp


def _drop(smtp: SMTP) -> None:
    # A plain close lingers: it goes on sending, and waits for the server to end TLS.
    if smtp.transport:
        cast(asyncio.Transport, smtp.transport).abort()
    smtp.close()


def _not_connected(error: Exception) -> ProviderError:
    causes = (error, error.__cause__)
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        return ProviderError(f"{SERVER} has a certificate that cannot be trusted for that name.", Fate.OUR_FAULT)
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return ProviderError(f"{SERVER} did not agree on TLS. Port 465 takes smtps://, and 587 smtp://.")
    if isinstance(error, OSError | UnicodeError):
        return ProviderError(f"{SERVER} cannot be reached, or did not answer. Check its host and port.")
    if isinstance(error, SMTPResponseException) and error.code < 500:
        return ProviderError(f"{SERVER} is busy ({error.code}).")
    if isinstance(error, SMTPAuthenticationError):
        return ProviderError(f"{SERVER} refused the user or password. It may need an app password.", Fate.OUR_FAULT)
    return ProviderError(f"{SERVER} turned us away, or takes no sign-in by password.", Fate.OUR_FAULT)


def _refusal(stage: str, error: SMTPResponseException) -> Outcome:
    words = error.message
    status = found[0] if (found := refusals.STATUS.match(words)) else ""
    codes = f"{error.code} {status}".strip()
    if refusals.is_spent_quota(status, words):
        return Outcome(Fate.OUR_FAULT, f"{SERVER} says that its sending limit is reached ({codes}).")
    if error.code < 500:
        return Outcome(Fate.LATER, f"{SERVER} asked us to try later ({codes}).")
    if refusals.is_too_large(status) or (error.code == 552 and not status and stage != "RCPT"):
        return Outcome(Fate.TOO_LARGE, f"{SERVER} refused this mail for its size ({codes}).")
    not_ours_to_send = f"{SERVER} will not send for DARKDIARIES_MAIL_FROM ({codes}). {refusals.SENDER_REMEDY}."
    if stage == "MAIL" or error.code == 530 or status in _ABOUT_US or _UNVERIFIED.search(words):
        return Outcome(Fate.OUR_FAULT, not_ours_to_send)
    mailbox = refusals.of_mailbox(status, words)
    if mailbox and (stage == "RCPT" or mailbox[0] is Fate.UNREACHABLE):
        return Outcome(mailbox[0], f"{mailbox[1]} ({codes}).")
    if stage == "DATA":
        return Outcome(Fate.REFUSED, f"{SERVER} refused this mail ({codes}).")
    if _NO_RELAY.search(words):
        return Outcome(Fate.OUR_FAULT, not_ours_to_send)
    if status.startswith("5.7."):
        return Outcome(Fate.BARRED, f"{SERVER} does not let us write to this address ({codes}).")
    return Outcome(Fate.SUSPECT, f"{SERVER} refused the address ({codes}).")


def _largest(smtp: SMTP) -> int:
    """A server may state no SIZE, or 0, which both mean that it has no limit (RFC 1870)."""
    stated = smtp.esmtp_extensions.get("size", "")
    return min(int(stated) or LARGEST_MESSAGE, LARGEST_MESSAGE) if stated.isdecimal() else LARGEST_MESSAGE


async def _data(smtp: SMTP, mail: bytes) -> None:
    """As `SMTP.data`, less its mending of line ends: ours need none, and that is a fifth of the cost of a digest."""
    answer = await smtp.execute_command(b"DATA")
    if answer.code == SMTPStatus.start_input:
        if not smtp.is_connected:
            raise SMTPServerDisconnected("it hung up")
        cast(asyncio.Transport, smtp.transport).write(mail.replace(b"\n.", b"\n.."))
        answer = await smtp.execute_command(b".")
        if answer.code == SMTPStatus.completed:
            return
    raise SMTPResponseException(answer.code, answer.message)


class SmtpSender(Sender):
    def __init__(self, settings: Settings) -> None:
        assert settings.mail_from
        self._settings = settings
        self._from = settings.mail_from
        self._tls = ssl.create_default_context()
        self._idle: list[tuple[SMTP, float]] = []

    async def send(self, message: Outgoing) -> Outcome:
        parts = message, self._from, self._settings.plus_addressing
        is_large = sum(len(file.data) for file in message.files) > _LARGE_FILES
        mail = await asyncio.to_thread(compose, *parts) if is_large else compose(*parts)
        if (smtp := self._reuse()) and (outcome := await self._transmit(smtp, message.to, mail)):
            return outcome
        try:
            smtp = await connect(self._settings, self._tls)
        except ProviderError as error:
            return error.outcome
        return await self._transmit(smtp, message.to, mail) or Outcome(Fate.LATER, f"{SERVER} hung up or fell silent.")

    async def largest(self) -> int:
        smtp = self._reuse() or await connect(self._settings, self._tls)
        self._idle.append((smtp, time.monotonic()))
        return _largest(smtp)

    def _reuse(self) -> SMTP | None:
        while self._idle:
            smtp, since = self._idle.pop()
            if smtp.is_connected and time.monotonic() - since < IDLE_SECONDS:
                return smtp
            _drop(smtp)
        return None

    async def _transmit(self, smtp: SMTP, to: str, mail: bytes) -> Outcome | None:
        """None if the connection gave out before any of the mail was sent."""
        if len(mail) > (largest := _largest(smtp)):
            self._idle.append((smtp, time.monotonic()))
            return Outcome(Fate.TOO_LARGE, f"The mail is over the {largest / 1e6:.1f} MB that can be sent.")
        stage = "MAIL"
        usual = self._settings.provider_timeout
        try:
            if not to.isascii() and not smtp.supports_extension("smtputf8"):
                return Outcome(Fate.DEAD, f"{SERVER} cannot write to an address that is not ASCII.")
            async with asyncio.timeout(min(usual + len(mail) / SLOW_UPLINK, timeouts.UPLOAD * usual)):
                await smtp.mail(self._from.address, options=None if to.isascii() else ["SMTPUTF8"])
                stage = "RCPT"
                await smtp.rcpt(to, encoding="utf-8")
                stage = "DATA"
                await _data(smtp, mail)
            stage = "done"
        except (SMTPException, OSError) as error:
            if isinstance(error, SMTPResponseException) and error.code >= 400:
                return None if (stage, error.code) == ("MAIL", 421) else _refusal(stage, error)
            return Outcome(Fate.UNKNOWN, f"{SERVER} did not say whether it took the mail.") if stage == "DATA" else None
        finally:
            if stage != "done":
                _drop(smtp)
        self._idle.append((smtp, time.monotonic()))
        return Outcome(Fate.SENT)

    async def close(self) -> None:
        idle = self._idle
        self._idle = []
        await asyncio.gather(*(_quit(smtp) for smtp, _ in idle))


async def _quit(smtp: SMTP) -> None:
    try:
        await smtp.execute_command(b"QUIT", timeout=1)
    except (SMTPException, OSError):
        log.debug("the mail server had gone before we said QUIT")
    _drop(smtp)
