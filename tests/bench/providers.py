"""Twilio, Telegram and a mail server, in a process of their own.

They share the cores with what is measured, so they do little: they speak no TLS and call nothing back.
"""

import asyncio
import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from email.utils import formatdate
from multiprocessing.connection import Connection, Pipe

HOST = "127.0.0.1"
ACCOUNT, TOKEN, NUMBER = "AC" + "0" * 32, "bench-token", "+15550000000"
BOT_TOKEN = "1:bench-token"
STALLED = 30
"""Seconds without a message, after which no more are waited for."""

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_TO = re.compile(rb"(?:^|&)To=%2B(\d+)")
_CHAT = re.compile(rb'chat_id(?:=|"\r\n(?:[^\r]+\r\n)*\r\n)(\d+)')
_BOT = b'{"ok": true, "result": {"id": 1, "is_bot": true, "first_name": "Bench", "username": "bench_bot"}}'
_POSTED = b'{"ok": true, "result": {"message_id": 1, "date": 1, "chat": {"id": %s, "type": "private"}}}'
_NOTHING_LISTED = b'{"messages": [], "next_page_uri": null}'
_QUEUED = json.dumps(
    {
        "sid": "SM%032d",
        "account_sid": ACCOUNT,
        "api_version": "2010-04-01",
        "body": "x" * 300,
        "date_created": formatdate(usegmt=True).replace("GMT", "+0000"),
        "date_updated": formatdate(usegmt=True).replace("GMT", "+0000"),
        "direction": "outbound-api",
        "from": NUMBER,
        "to": "+%s",
        "num_media": "0",
        "num_segments": "2",
        "status": "queued",
    }
).encode()


class _Tally:
    def __init__(self, pipe, delay, keep):
        self._pipe, self._delay, self._keep = pipe, delay, keep
        self._loop = asyncio.get_running_loop()
        self._received, self._wanted = [], None
        self.closed = asyncio.Event()
        self._loop.add_reader(pipe.fileno(), self._asked)

    def accept(self, to, raw, transport, answer):
        self._received.append((time.time(), to, bytes(raw) if self._keep else b""))
        if self._delay:
            self._loop.call_later(self._delay, transport.write, answer)
        else:
            transport.write(answer)
        if len(self._received) == self._wanted:
            self._wake()

    def _asked(self):
        try:
            wanted = self._pipe.recv()
        except EOFError:
            self.closed.set()
            return
        if wanted is None:
            self._pipe.send(self._received)
            self._received = []
        elif len(self._received) >= wanted:
            self._pipe.send(None)
        else:
            self._wanted = wanted
            self._watch(None)

    def _watch(self, before):
        self._watchdog = self._loop.call_later(STALLED, self._watch, len(self._received))
        if before == len(self._received):
            self._wake()

    def _wake(self):
        self._watchdog.cancel()
        self._wanted = None
        self._pipe.send(None)


class _Provider(asyncio.Protocol):
    def __init__(self, tally):
        self.tally, self.buffer = tally, bytearray()

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.buffer += data
        while self.buffer and (used := self.answer()):
            del self.buffer[:used]

    def answer(self):
        """Deal with the first thing in the buffer and return its length, or 0 if it is not all there."""
        raise NotImplementedError


class _Http(_Provider):
    _HEAD = b"HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"

    def answer(self):
        if (head := self.buffer.find(b"\r\n\r\n") + 4) < 4:
            return 0
        length = _LENGTH.search(self.buffer, 0, head)
        end = head + (int(length[1]) if length else 0)
        if len(self.buffer) < end:
            return 0
        self.respond(head, end)
        return end


class _Telegram(_Http):
    def respond(self, head, end):
        method, form = self.buffer[:head].split()[1].rpartition(b"/")[2], self.buffer[head:end]
        if method == b"getUpdates":
            wait = int(re.search(rb"timeout=(\d+)", form)[1])
            asyncio.get_running_loop().call_later(wait, self._write, b'{"ok": true, "result": []}')
        elif not method.startswith(b"send"):
            self._write(_BOT if method == b"getMe" else b'{"ok": true, "result": true}')
        elif b"disable_notification" in form:
            # It is the rest of a letter that has been counted.
            self._write(_POSTED % _CHAT.search(form)[1])
        else:
            body = _POSTED % (chat := _CHAT.search(form)[1])
            self.tally.accept(chat.decode(), form, self.transport, self._HEAD % (b"200 OK", len(body), body))

    def _write(self, body):
        self.transport.write(self._HEAD % (b"200 OK", len(body), body))


class _Twilio(_Http):
    def respond(self, head, end):
        if self.buffer.startswith(b"GET /Media/"):
            # A picture hangs.
            return
        if self.buffer.startswith(b"GET"):
            self.transport.write(self._HEAD % (b"200 OK", len(_NOTHING_LISTED), _NOTHING_LISTED))
        else:
            to = _TO.search(form := self.buffer[head:end])[1]
            body = _QUEUED % (time.monotonic_ns(), to)
            self.tally.accept(f"+{to.decode()}", form, self.transport, self._HEAD % (b"201 Created", len(body), body))


class _Smtp(_Provider):
    def connection_made(self, transport):
        super().connection_made(transport)
        self.in_data, self.to = False, ""
        transport.write(b"220 bench ESMTP\r\n")

    def answer(self):
        if self.in_data:
            if not self.buffer.endswith(b"\r\n.\r\n"):
                return 0
            self.in_data = False
            self.tally.accept(self.to, self.buffer, self.transport, b"250 OK\r\n")
            return len(self.buffer)
        if not (end := self.buffer.find(b"\n") + 1):
            return 0
        verb, reply = self.buffer[:4].upper(), b"250 OK\r\n"
        if verb == b"RCPT":
            self.to = self.buffer[self.buffer.index(b"<") + 1 : self.buffer.index(b">")].decode()
        elif verb == b"DATA":
            self.in_data, reply = True, b"354 Go on\r\n"
        elif verb == b"EHLO":
            reply = b"250-bench\r\n250-8BITMIME\r\n250-PIPELINING\r\n250 SMTPUTF8\r\n"
        elif verb == b"QUIT":
            reply = b"221 Bye\r\n"
        self.transport.write(reply)
        return end


async def _serve(pipe):
    loop, tally = asyncio.get_running_loop(), _Tally(pipe, *pipe.recv())
    kinds = (_Twilio, _Smtp, _Telegram)
    servers = [await loop.create_server(lambda kind=kind: kind(tally), HOST, 0) for kind in kinds]
    pipe.send([server.sockets[0].getsockname()[1] for server in servers])
    await tally.closed.wait()


class Providers:
    def __init__(self, pipe, delay, keep):
        self._pipe = pipe
        twilio, smtp, telegram = self._ask((delay, keep))
        self.env = {
            "TWILIO_ACCOUNT_SID": ACCOUNT,
            "TWILIO_AUTH_TOKEN": TOKEN,
            "DARKDIARIES_SMS_FROM": NUMBER,
            "DARKDIARIES_TWILIO_URL": f"http://{HOST}:{twilio}",
            "DARKDIARIES_SMTP_URL": f"smtp://{HOST}:{smtp}",
            "DARKDIARIES_TELEGRAM_URL": f"http://{HOST}:{telegram}",
            "no_proxy": HOST,
        }

    def _ask(self, question):
        self._pipe.send(question)
        return self._pipe.recv()

    def wait_for(self, count):
        """Sleep until this many messages have come since the last `take`, or they have stalled."""
        self._ask(count)

    def take(self):
        """The (time, address, raw message) of each that has come."""
        return self._ask(None)


@contextmanager
def running(delay=0, keep=False):
    """Each message is answered after `delay` seconds. Its bytes are thrown away unless `keep`."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen([sys.executable, "-I", __file__, str(theirs.fileno())], pass_fds=[theirs.fileno()])
    with process, ours:
        yield Providers(ours, delay, keep)


if __name__ == "__main__":
    asyncio.run(_serve(Connection(int(sys.argv[1]))))
