"""A raw mail without the pictures that it carries. Every other byte stays as it came."""

import logging
import mimetypes
from email.message import Message

from service.channels.base import Unreadable
from service.channels.mail.parse import mime

log = logging.getLogger(__name__)

_SMALLEST = 1000
"""Bytes. Less saves nothing, and could be found in the mail's words as well."""
_PICTURES = ("image/", "video/")


def without_pictures(raw: bytes) -> bytes:
    """Their parts remain, with their names and no content."""
    try:
        payloads = [part.get_payload() for part in mime.parse(raw).walk() if _is_picture(part)]
    except (Unreadable, *mime.MALFORMED):
        log.info("a mail is kept whole, since its parts cannot be told apart")
        return raw
    for payload in payloads:
        if isinstance(payload, str) and len(payload) >= _SMALLEST and payload.isascii():
            raw = raw.replace(payload.encode(), b"", 1)
    return raw


def _is_picture(part: Message) -> bool:
    kind = part.get_content_type()
    if kind == "application/octet-stream":
        kind = mimetypes.guess_type(mime.words(part.get_filename("")))[0] or kind
    return kind.startswith(_PICTURES)
