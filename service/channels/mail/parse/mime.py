"""A raw mail as headers, the lines of its body, and files."""

import codecs
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from functools import lru_cache
from typing import Any

import webencodings

from service import limits
from service.channels.base import File, Unreadable
from service.channels.mail.parse.html_lines import from_html
from service.channels.mail.parse.lines import Line, from_flowed, from_plain

MALFORMED = (ValueError, TypeError, LookupError, RecursionError)
"""What the standard library's mail and HTML parsers raise on input that they cannot follow."""
_DEEPEST = 40
_MOST_PARTS = 1000
_MOST_LINES = 300_000
"""Lines and tags in a body: several times what the longest page needs."""
_HEADER_BYTES = 200_000
_HEADER_CHARACTERS = 2000

_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffc]")
_DATA_URL = re.compile(r"data:(image/(\w+));base64,([\w+/\s]+)", re.ASCII)
_SPLIT_OFF_BY_EXCHANGE = re.compile(r"ATT\d+\.(?:txt|html?)")
_SEALS = {"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}


class _Policy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Unfolded text, of a length that the standard library's header parsers are quick on."""
        value = " ".join(value.split())
        value = value[-_HEADER_CHARACTERS:] if name.lower() == "references" else value[:_HEADER_CHARACTERS]
        return value if value.isascii() else value.encode(errors="surrogateescape").decode(errors="replace")


class _Part(Message):
    """Stops the parser, whose work on each line grows with the nesting, at a shape that no client makes."""

    def __init__(self, policy: Any = None) -> None:
        super().__init__(policy)
        self.depth = 0
        self.whole_mail: Iterator[int] = iter(range(_MOST_PARTS))

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        payload.whole_mail = self.whole_mail
        if payload.depth > _DEEPEST or next(self.whole_mail, None) is None:
            raise Unreadable("it has too many parts")
        super().attach(payload)


_PARSER = BytesParser(_Part, policy=_Policy())


@dataclass(slots=True)
class Body:
    lines: list[Line] = field(default_factory=list)
    files: list[tuple[str, File]] = field(default_factory=list)
    """Each with the source by which the HTML would show it."""


def headers(raw: bytes) -> Message:
    end = _END_OF_HEADERS.search(raw, 0, _HEADER_BYTES)
    return _headers(raw[: end.end() if end else _HEADER_BYTES])


@lru_cache(maxsize=16)
def _headers(raw: bytes) -> Message:
    """Each step of a mail's way in asks for them."""
    return _PARSER.parsebytes(raw.removeprefix(codecs.BOM_UTF8), True)


def parse(raw: bytes) -> Message:
    if len(raw) > limits.MAIL_BYTES:
        raise Unreadable(f"it is larger than {limits.MAIL_BYTES // 1_000_000} MB")
    if raw.count(b"\n") + raw.count(b"\r") > limits.MAIL_BYTES // 20:
        raise Unreadable("it is too long")
    return _PARSER.parsebytes(raw.removeprefix(codecs.BOM_UTF8))


def words(header: str) -> str:
    """A header's text, with its encoded words decoded."""
    try:
        pieces = decode_header(header) if header.isascii() else [(header, None)]
    except HeaderParseError:
        pieces = [(header, None)]
    text = "".join(piece if isinstance(piece, str) else _decode(piece, charset) for piece, charset in pieces)
    return " ".join(printable(text).split())


def printable(text: str) -> str:
    return text if text.replace("\n", "").isprintable() else _UNPRINTABLE.sub("", text)


def body(mail: Message) -> Body:
    """The body, taken from the HTML wherever there is a choice: clients mangle their plain text."""
    found = Body()
    found.lines = _lines(mail, found.files)
    for source in (source for line in found.lines for source in line.images):
        if picture := _DATA_URL.match(source):
            found.files.append((source, File(f"image.{picture[2]}", picture[1], b64decode(picture[3] + "=="))))
    return found


def _lines(part: Message, files: list[tuple[str, File]]) -> list[Line]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise Unreadable("it is encrypted")
    if part.get_content_maintype() == "multipart":
        return _lines_of_parts(part, files)
    name = words(part.get_filename(""))
    attached = part.get_content_disposition() == "attachment" and not _SPLIT_OFF_BY_EXCHANGE.fullmatch(name)
    data = content(part)
    if attached or kind not in {"text/plain", "text/html"}:
        if data and kind not in _SEALS:
            files.append(("cid:" + part.get("Content-ID", "").strip("<>"), File(name, kind, data)))
        return []
    text = printable(_decode(data, part.get_content_charset()).replace("\r\n", "\n").replace("\r", "\n"))
    if text.count("\n") + text.count("<") > _MOST_LINES:
        raise Unreadable("it is too long")
    if kind == "text/html":
        return from_html(text)
    if _parameter(part, "format") == "flowed":
        return list(from_flowed(text, _parameter(part, "delsp") == "yes"))
    return from_plain(text)


def _lines_of_parts(whole: Message, files: list[tuple[str, File]]) -> list[Line]:
    if not whole.is_multipart():
        raise Unreadable("its parts are broken")
    parts = [part for part in whole.get_payload() if isinstance(part, Message)]
    if whole.get_content_subtype() != "alternative":
        return [line for part in parts for line in _lines(part, files)]
    chosen: list[Line] = []
    for part in sorted(parts, key=lambda part: part.get_content_type() == "text/plain"):
        kind = part.get_content_type()
        if kind.startswith("text/") and kind not in {"text/plain", "text/html"}:
            continue
        if not kind.startswith(("text/", "multipart/")):
            _lines(part, files)
        elif all(line.blank for line in chosen):
            chosen += _lines(part, files)
    return chosen


def content(part: Message) -> bytes:
    """A part's content. An attached mail gives none, since it may be one of ours, token and all."""
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _parameter(part: Message, name: str) -> str:
    return collapse_rfc2231_value(part.get_param(name, "")).lower()


def _decode(data: bytes, charset: str | None) -> str:
    """A label means what it does to a browser, since clients name the narrow character set and write the wide one."""
    label = "utf-8" if charset in (None, "us-ascii", "ascii") else charset
    known = webencodings.lookup(label)
    try:
        # Browsers refuse a few that mail still uses, such as UTF-7.
        if known and known.name != "replacement":
            return str(webencodings.decode(data, known, "replace")[0])
        return data.decode(label, "replace")
    except (LookupError, ValueError):
        return data.decode(errors="replace")
