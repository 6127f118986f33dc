"""An outgoing message as the bytes of a mail: pure ASCII, with CRLF line ends."""

import base64
import binascii
import re
from email.base64mime import header_encode
from email.generator import Generator
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.policy import Compat32
from email.utils import formataddr, formatdate
from functools import cache
from io import StringIO
from urllib.parse import quote

from service.channels.base import File, Outgoing
from service.settings import Mailbox
from templates import layout

LOCAL_PART = 64
"""The most octets that may stand before an address's @."""
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")


class _Unfolded(Compat32):
    """Writes headers as they are given. Folding is slow, and breaks long URLs."""

    def fold(self, name: str, value: str) -> str:
        return f"{name}: {value}\n"


class _Writer(Generator):
    def _write_lines(self, lines: str) -> None:
        """Line ends are already as they should be, and mending them one by one is a quarter of the work."""
        self.write(lines)


_POLICY = _Unfolded(mangle_from_=False)


def compose(message: Outgoing, mail_from: Mailbox, plus_addressing: bool) -> bytes:
    letter, token = message.letter, message.token
    # Nobody can know the token before this is sent, so no search for a safe boundary is needed.
    bodies = [
        _body("plain", _quoted(layout.text(letter)), "quoted-printable"),
        _body("html", layout.html(letter), "7bit"),
    ]
    mail = MIMEMultipart("alternative", _subparts=bodies, boundary=f"letter-{token[:12]}")
    if message.files:
        mail = MIMEMultipart(
            "mixed", _subparts=[mail, *map(_attachment, message.files)], boundary=f"files-{token[:12]}"
        )

    local, _, domain = mail_from.address.rpartition("@")
    tagged = f"{local}+{token}"
    reply_to = f"{tagged}@{domain}" if plus_addressing and len(tagged) <= LOCAL_PART else mail_from.address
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

    written = StringIO()
    _Writer(written, policy=_POLICY).flatten(mail)
    return written.getvalue().replace("\n", "\r\n").encode("ascii")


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


def _body(subtype: str, payload: str, encoding: str) -> Message:
    part = Message()
    part["Content-Type"] = f'text/{subtype}; charset="utf-8"'
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(payload)
    return part


def _attachment(file: File) -> Message:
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
    part.set_payload(base64.encodebytes(file.data).decode())
    return part
