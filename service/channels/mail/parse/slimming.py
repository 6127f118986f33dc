"""A raw mail without the pictures that it carries. Its words and its other files stay as they came."""

import logging
import mimetypes
import quopri
import re
from base64 import encodebytes
from collections.abc import Callable
from email.message import Message

from service.channels.base import Unreadable
from service.channels.mail.parse import html_tags, mime

log = logging.getLogger(__name__)

_SMALLEST = 1000
"""Bytes. Less saves nothing, and could be found in the mail's words as well."""
_MOST_DRAWN_IN = 100
_PICTURES = ("image/", "video/")
_DATA_ADDRESS = re.compile(r"data:image/[\w.+-]++;base64,([\w+/=%&#;\s]++)", re.IGNORECASE | re.ASCII)
_ENCODERS: dict[str, Callable[[bytes], bytes]] = {"base64": encodebytes, "quoted-printable": quopri.encodestring}


def without_pictures(raw: bytes) -> bytes:
    """Their parts remain, with their names and no content, and so do the tags of those that were `data:` addresses."""
    try:
        parts = list(mime.parse(raw).walk())
        attached = [_as_sent(part) for part in parts if _is_picture(part)]
        bodies = [(part, mime.content(part)) for part in parts if _is_body(part)]
    except (Unreadable, *mime.MALFORMED):
        log.info("a mail is kept whole, since its parts cannot be told apart")
        return raw
    for payload in attached:
        if len(payload) >= _SMALLEST:
            raw = raw.replace(payload, b"", 1)
    pages = [content for part, content in bodies if part.get_content_subtype() == "html"]
    drawn_in = [picture for page in pages for picture in _drawn_in(page) if len(picture) >= _SMALLEST]
    for part, content in bodies:
        raw = _without(drawn_in[:_MOST_DRAWN_IN], part, content, raw)
    return raw


def _drawn_in(page: bytes) -> list[bytes]:
    """The base64 of its pictures, as it stands in the page. Latin-1 keeps each byte, whatever the character set."""
    addresses = map(_DATA_ADDRESS.fullmatch, html_tags.sources_as_written(page.decode("latin-1")))
    return [address[1].encode() for address in addresses if address]


def _without(pictures: list[bytes], part: Message, content: bytes, raw: bytes) -> bytes:
    """The mail, with these taken out of one part. A client may have copied their addresses into its plain text."""
    slim = content
    for picture in pictures:
        slim = slim.replace(b";base64," + picture, b";base64,")
    if slim == content:
        return raw
    if not (encode := _ENCODERS.get(part.get("Content-Transfer-Encoding", "").lower())):
        return raw.replace(content, slim, 1)
    sent = _as_sent(part)
    encoded = encode(slim)
    if b"\r\n" in sent and b"\r\n" not in encoded:
        encoded = encoded.replace(b"\n", b"\r\n")
    return raw.replace(sent, encoded, 1) if sent else raw


def _as_sent(part: Message) -> bytes:
    """Its content, still encoded. Nothing, if that is not ASCII as it should be."""
    payload = part.get_payload()
    return payload.encode() if isinstance(payload, str) and payload.isascii() else b""


def _is_body(part: Message) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and part.get_content_disposition() != "attachment"


def _is_picture(part: Message) -> bool:
    kind = part.get_content_type()
    if kind == "application/octet-stream":
        kind = mimetypes.guess_type(mime.words(part.get_filename("")))[0] or kind
    return kind.startswith(_PICTURES)
