"""An outgoing message as the bytes of a mail: pure ASCII, with CRLF line ends."""

import base64
import binascii
import re
import struct
from collections.abc import Iterable
from dataclasses import replace
from email.base64mime import header_encode
from email.message import Message
from email.utils import formataddr, formatdate
from functools import cache, lru_cache
from urllib.parse import quote

from service.channels.base import File, Outgoing
from service.channels.mail import addressing
from service.settings import Mailbox
from templates import layout

_PIECE = 57 * 4096
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")

MimePart = list[bytes]
"""In pieces that are joined only once, since a book is 20 MB."""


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
    mail["Date"] = _date(int(message.written_at))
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

    text = _body("plain", _quoted(layout.text(letter)), "quoted-printable")
    html = _body("html", layout.html(linked, reply_to), "7bit")
    # Nobody can know the token before this is sent, so no search for a safe boundary is needed.
    if shown := [_attachment(file) for file in message.files if file.inline]:
        html = _multipart('related; type="text/html"', f"shown-{token[:12]}", [html, *shown])
    content = _multipart("alternative", f"letter-{token[:12]}", [text, html])
    if attached := [_attachment(file) for file in message.files if not file.inline]:
        content = _multipart("mixed", f"files-{token[:12]}", [content, *attached])
    return b"".join([_lines(_headers(mail.items())), *content])


def _lines(text: str) -> bytes:
    """A lone CR could be taken for the end of a line, and a dot after it for the end of the mail."""
    return text.encode("ascii").replace(b"\r", b" ").replace(b"\n", b"\r\n")


def _headers(headers: Iterable[tuple[str, str]]) -> str:
    """Each is written as it is given. The standard library's writer folds them, which is slow and breaks long URLs."""
    return "".join([f"{name}: {value}\n" for name, value in headers])


def _multipart(subtype: str, boundary: str, parts: list[MimePart]) -> MimePart:
    pieces = [_lines(f'Content-Type: multipart/{subtype}; boundary="{boundary}"\n')]
    for part in parts:
        pieces += [_lines(f"\n--{boundary}\n"), *part]
    return [*pieces, _lines(f"\n--{boundary}--\n")]


@lru_cache(maxsize=16)
def _date(at: int) -> str:
    return formatdate(at, usegmt=True).replace("GMT", "+0000")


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


def _body(subtype: str, payload: str, encoding: str) -> MimePart:
    headers = f'Content-Type: text/{subtype}; charset="utf-8"\nContent-Transfer-Encoding: {encoding}\n'
    return [_lines(f"{headers}\n{payload}")]


def _attachment(file: File) -> MimePart:
    part = Message()
    part["Content-Type"] = file.media_type
    if part.get_content_maintype() == "text":
        part.set_param("charset", "utf-8")
    part["Content-Transfer-Encoding"] = "base64"
    # Mail programs decode "=?" in a file's name however it is escaped.
    name = _one_line(re.sub(r"[/\\]|=\?", " ", file.name))
    if len(name) > 70:
        name = name[:60] + name[-10:]
    part.add_header("Content-Disposition", "inline" if file.inline else "attachment", filename=name)
    if file.inline:
        part["Content-ID"] = f"<{name}>"
    pieces = (file.data[at : at + _PIECE] for at in range(0, len(file.data), _PIECE))
    return [_lines(f"{_headers(part.items())}\n"), *map(_base64, pieces)]


def _base64(data: bytes) -> bytes:
    """In lines of 76. `base64.encodebytes` encodes each by itself, which is several times slower."""
    encoded = base64.b64encode(data)
    whole, rest = divmod(len(encoded), 76)
    lines = struct.Struct("76s" * whole + f"{rest}s" * bool(rest)).unpack(encoded)
    return b"\r\n".join([*lines, b""])
