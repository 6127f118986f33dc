"""A mail provider's SMTP server."""

import asyncio
import email
import email.policy
import weakref
from collections import defaultdict, deque
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from aiosmtpd.smtp import SMTP, AuthResult

from tests.servers.support import HOST, background_loop

ADDRESS = "diary@example.org"


@dataclass(frozen=True)
class Fault:
    """A refusal, a command that hangs, or a dropped connection; with `accept`, after keeping the mail."""

    reply: str = "451 4.3.0 Try again"
    accept: bool = False
    hang: bool = False
    drop: bool = False


@dataclass
class Mail:
    sender: str
    to: str
    raw: bytes
    encrypted: bool

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)


class Smtp:
    """With a `Certificate` it offers STARTTLS, or TLS from the first byte. `login` is a (user, password) to demand."""

    def __init__(self, certificate=None, implicit_tls=False, login=None, delay=0.0, smtputf8=True):
        self.certificate, self.implicit_tls, self.login = certificate, implicit_tls, login
        self.delay, self.smtputf8 = delay, smtputf8
        self.mails = []
        self.connections = 0
        self.chaos = lambda stage: None
        """Asked for a `Fault` at each stage that has none scripted."""
        self._faults = defaultdict(deque)
        self._open = weakref.WeakSet()

    def __enter__(self):
        self._stack = ExitStack()
        self._run = self._stack.enter_context(background_loop())
        self._server = self._run(self._start())
        self.port = self._server.sockets[0].getsockname()[1]
        login = ":".join(quote(part, safe="") for part in self.login) + "@" if self.login else ""
        self.url = f"{'smtps' if self.implicit_tls else 'smtp'}://{login}{HOST}:{self.port}"
        self.env = {"DARKDIARIES_SMTP_URL": self.url, "DARKDIARIES_MAIL_FROM": ADDRESS}
        return self

    def __exit__(self, *_):
        with self._stack:
            self._run(self._hang_up(for_good=True))

    def fail(self, *faults, on="DATA"):
        """Script the next commands of one kind: MAIL, RCPT or DATA. None lets one through."""
        self._faults[on].extend(faults)

    def hang_up(self):
        self._run(self._hang_up())

    async def _hang_up(self, for_good=False):
        if for_good:
            self._server.close()
        for connection in list(self._open):
            if connection.transport:
                connection.transport.abort()
        await asyncio.sleep(0)

    async def _start(self):
        tls = self.certificate.server_context() if self.certificate else None
        starttls = None if self.implicit_tls else tls

        def connect():
            self.connections += 1
            connection = SMTP(
                self,
                hostname="mail.test",
                tls_context=starttls,
                authenticator=self._authenticate,
                auth_require_tls=bool(starttls),
                enable_SMTPUTF8=self.smtputf8,
            )
            self._open.add(connection)
            return connection

        loop = asyncio.get_running_loop()
        return await loop.create_server(connect, HOST, 0, ssl=tls if self.implicit_tls else None, backlog=1024)

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == self.login, handled=False)

    async def _step(self, stage, server, act):
        fault = self._faults[stage].popleft() if self._faults[stage] else self.chaos(stage)
        if not fault or fault.accept:
            act()
        if not fault:
            return "250 OK"
        if fault.drop:
            server.transport.abort()
        if fault.hang or fault.drop:
            await asyncio.Event().wait()
        return fault.reply

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        return await self._step("MAIL", server, lambda: setattr(envelope, "mail_from", address))

    async def handle_RCPT(self, server, session, envelope, address, options):
        return await self._step("RCPT", server, lambda: envelope.rcpt_tos.append(address))

    async def handle_DATA(self, server, session, envelope):
        if self.delay:
            await asyncio.sleep(self.delay)
        encrypted = self.implicit_tls or session.ssl is not None
        mails = [Mail(envelope.mail_from, to, envelope.original_content, encrypted) for to in envelope.rcpt_tos]
        return await self._step("DATA", server, lambda: self.mails.extend(mails))
