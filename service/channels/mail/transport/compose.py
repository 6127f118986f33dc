"""An outgoing message as the bytes of a mail: pure ASCII, with CRLF line ends."""

import base64
import binascii
import re
from collections.abc import Iterable
from dataclasses import replace
from email.base64mime import header_encode
from email.message import Message
from email.utils import formataddr, formatdate
from functools import cache
from urllib.parse import quote

from service.channels.base import File, Outgoing
from service.channels.mail import addressing
from service.settings import Mailbox
from templates import layout

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")


def compose(message: Outgoing, mail_from: Mailbox, plus_addressing: bool) -> bytes:
    letter = message.letter
    token = message.token
    domain = mail_from.address.rpartition("@")[2]
    tagged = addressing.tagged(mail_from.address, token) if plus_addressing else None
    reply_to = tagged or mail_from.address
    # A reply that a link starts has no thread headers, so if the address cannot bear the token its subject must.
    linked = letter if tagged else replace(letter, subject=f"{letter.subject} [{token}]")
    mail = {"MIME-Version": "1.0"}
    mail["From"] = _from(mail_from)
    mail["To"] = message.to if message.to.isascii() else "undisclosed-recipients:;"
    mail["Reply-To"] = reply_to
    mail["Subject"] = _subject(letter.subject)
    mail["Date"] = formatdate(message.written_at, usegmt=True).replace("GMT", "+0000")
    mail["Message-ID"] = f"<{token}@{domain}>"
    if thread := _MESSAGE_ID.fullmatch(message.thread.strip()):
        mail["In-Reply-To"] = mail["References"] = f"<{thread[1]}>"
    mail["Auto-Submitted"] = "auto-replied" if message.is_reply else "auto-generated"
    mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    ways_out = f"<mailto:{quote(reply_to, safe='+@')}?subject=STOP%20{token}>"
    if url := message.unsubscribe_url:
        ways_out = f"<{quote(url, safe='%/:?=&@+[]')}>, {ways_out}"
        if url.startswith("https:"):
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    mail["List-Unsubscribe"] = ways_out

    bodies = [
        _body("plain", _quoted(layout.text(letter)), "quoted-printable"),
        _body("html", layout.html(linked, reply_to), "7bit"),
    ]
    # Nobody can know the token before this is sent, so no search for a safe boundary is needed.
    content = _multipart("alternative", f"letter-{token[:12]}", bodies)
    if message.files:
        content = _multipart("mixed", f"files-{token[:12]}", [content, *map(_attachment, message.files)])
    return (_headers(mail.items()) + content).replace("\n", "\r\n").encode("ascii")


def _headers(headers: Iterable[tuple[str, str]]) -> str:
    """Each is written as it is given. The standard library's writer folds them, which is slow and breaks long URLs."""
    return "".join([f"{name}: {value}\n" for name, value in headers])


def _multipart(subtype: str, boundary: str, parts: list[str]) -> str:
    inside = "".join([f"--{boundary}\n{part}\n" for part in parts])
    return f'Content-Type: multipart/{subtype}; boundary="{boundary}"\n\n{inside}--{boundary}--\n'


@cache
def _from(mailbox: Mailbox) -> str:
    return formataddr((_one_line(mailbox.name), mailbox.address))


def _one_line(text: str) -> str:
    return _BREAKS.sub(" ", text).strip()


def _subject(text: str) -> str:
    text = _one_line(text)
    if text.isascii() and "=?" not in text and len(text) < 900:
        return text
    # Eleven characters are at most 44 bytes, which keeps each encoded word within its 75. Header is ten times slower.
    return "\n ".join(header_encode(text[at : at + 11], "utf-8") for at in range(0, len(text), 11))


def _quoted(text: str) -> str:
    """MIMEText would do the same encoding in Python, a character at a time."""
    return binascii.b2a_qp(text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")).decode()


def _body(subtype: str, payload: str, encoding: str) -> str:
    return f'Content-Type: text/{subtype}; charset="utf-8"\nContent-Transfer-Encoding: {encoding}\n\n{payload}'


def _attachment(file: File) -> str:
    part = Message()
    part["Content-Type"] = file.media_type
    if part.get_content_maintype() == "text":
        part.set_param("charset", "utf-8")
    part["Content-Transfer-Encoding"] = "base64"
    # Mail programs decode "=?" in a file's name however it is escaped.
    name = _one_line(re.sub(r"[/\\]|=\?", " ", file.name))
    if len(name) > 70:
        name = name[:60] + name[-10:]
    part.add_header("Content-Disposition", "attachment", filename=name)
    return f"{_headers(part.items())}\n{base64.encodebytes(file.data).decode()}"
