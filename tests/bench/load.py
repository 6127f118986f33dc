"""Callers. Every request is written out beforehand, so that making the load costs little."""

import asyncio
import re
import statistics
import time
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from html import escape
from urllib.parse import urlencode
from uuid import uuid4

from twilio.request_validator import RequestValidator

from tests.bench.providers import ACCOUNT, HOST, NUMBER, TOKEN

CLIENTS = 8
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Calls:
    began: float
    seconds: float
    waits: list[float]
    """How long each call took."""

    @property
    def rate(self):
        return len(self.waits) / self.seconds

    @property
    def median_ms(self):
        return 1000 * statistics.median(self.waits)

    @property
    def p99_ms(self):
        return 1000 * sorted(self.waits)[len(self.waits) * 99 // 100]


def text_fields(phone, text):
    sid = f"SM{uuid4().hex}"
    fields = dict.fromkeys(("MessageSid", "SmsSid", "SmsMessageSid"), sid)
    fields |= {"AccountSid": ACCOUNT, "From": phone, "To": NUMBER, "Body": text, "ApiVersion": "2010-04-01"}
    fields |= {"SmsStatus": "received", "NumMedia": "0", "NumSegments": str(1 + len(text) // 153)}
    for end in ("From", "To"):
        fields |= {f"{end}Country": "US", f"{end}State": "DC", f"{end}City": "WASHINGTON", f"{end}Zip": "20001"}
    return fields


def webhook(settings, phone, text, **more):
    """A text as Twilio posts it, signed."""
    fields = text_fields(phone, text) | more
    signature = RequestValidator(TOKEN).compute_signature(f"{settings.public_url}/hooks/twilio", fields)
    body = urlencode(fields)
    return (
        f"POST /hooks/twilio HTTP/1.1\r\nHost: {HOST}:{settings.port}\r\nUser-Agent: TwilioProxy/1.1\r\n"
        f"X-Twilio-Signature: {signature}\r\nContent-Type: application/x-www-form-urlencoded\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def webmail_reply(raw, text, photos=()):
    """An answer to one of our mails, which it quotes whole in both text and HTML."""
    ours = message_from_bytes(raw, policy=policy.default)
    plain, html = (ours.get_body((kind,)).get_content() for kind in ("plain", "html"))
    wrote, quoted = f"On {ours['Date']}, {ours['From']} wrote:", re.sub("(?m)^", "> ", plain)
    mail = EmailMessage(policy.SMTP)
    mail["From"], mail["To"], mail["Subject"] = ours["To"], ours["Reply-To"], f"Re: {ours['Subject']}"
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.org")
    mail["In-Reply-To"] = mail["References"] = str(ours["Message-ID"])
    mail.set_content(f"{text}\n\n{wrote}\n{quoted}")
    mail.add_alternative(
        f'<div dir="ltr">{escape(text)}</div><br><div class="gmail_quote"><div class="gmail_attr">{escape(wrote)}<br>'
        f'</div><blockquote class="gmail_quote">{html}</blockquote></div>',
        subtype="html",
    )
    for name, jpeg in photos:
        mail.add_attachment(jpeg, "image", "jpeg", filename=name)
    return mail


def unstuffed(sent):
    return sent.removesuffix(b".\r\n").replace(b"\r\n..", b"\r\n.")


def reply(sent, text, photos=()):
    """The SMTP commands of such an answer, to a mail as the provider received it."""
    mail = webmail_reply(unstuffed(sent), text, photos)
    return (
        f"MAIL FROM:<{mail['From']}>\r\n".encode(),
        f"RCPT TO:<{mail['To']}>\r\n".encode(),
        b"DATA\r\n",
        mail.as_bytes().replace(b"\r\n.", b"\r\n..") + b".\r\n",
    )


async def _post(reader, writer, request):
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200"), head
    await reader.readexactly(int(_LENGTH.search(head)[1]))


async def _command(reader, writer, commands):
    for command in commands:
        writer.write(command)
        while (line := await reader.readline())[3:4] == b"-":
            pass
        assert line[:1] in (b"2", b"3"), line


def send(settings, channel, requests, clients=CLIENTS):
    """Make each request once, over connections that are kept open and each have one in flight."""
    port, call = (settings.port, _post) if channel == "sms" else (settings.smtp_listen[1], _command)
    queue, waits = iter(requests), []

    async def client(reader, writer):
        for request in queue:
            began = time.perf_counter()
            await call(reader, writer, request)
            waits.append(time.perf_counter() - began)
        writer.close()

    async def run():
        connections = [await asyncio.open_connection(HOST, port) for _ in range(clients)]
        for connection in connections if channel == "email" else ():
            await _command(*connection, (b"", b"EHLO example.org\r\n"))
        began = time.time()
        await asyncio.gather(*(client(*connection) for connection in connections))
        return Calls(began, time.time() - began, waits)

    return asyncio.run(run())
