"""Mail that a provider posts to us: its forms, and Mailgun's signature."""

import hashlib
import hmac
import json
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, TypeVar
from urllib.parse import parse_qsl

from werkzeug import Request
from werkzeug.datastructures import Headers
from werkzeug.formparser import MultiPartParser

from service import limits
from service.channels.base import Inbox
from service.errors import PlainError, Unavailable
from service.isolation import Isolated

FORMS = {"multipart/form-data", "application/x-www-form-urlencoded"}
MOST_FIELDS = 1000
MAILGUN_SECONDS = 9 * 3600
"""How long a signature is good for. Mailgun retries for eight hours."""

_LARGE = 1_000_000
"""Unpacking a post takes many times its size in memory, so a larger one is left to a child process."""
_WANTED = ("body-mime", "recipient", "sender", "email", "envelope", "timestamp", "token", "signature")
UNPACKERS = Isolated(at_once=1, megabytes=1000, seconds=60)

T = TypeVar("T")
Form = dict[str, bytes]
_CLAIMS = threading.Lock()


@dataclass(frozen=True)
class Posted:
    raw: bytes
    recipient: str = ""
    null_sender: bool = False


class _ByteParser(MultiPartParser):
    def get_part_charset(self, headers: Headers) -> str:
        return "latin-1"


def _unpacked(request: Request, unpack: Callable[[IO[bytes]], T]) -> T:
    if (request.content_length or 0) <= _LARGE:
        return unpack(request.stream)
    with NamedTemporaryFile(prefix="darkdiaries-") as file:
        shutil.copyfileobj(request.stream, file)
        file.flush()
        try:
            return UNPACKERS.run(_from_file, unpack, Path(file.name))
        except Unavailable:
            raise
        except PlainError as error:
            raise ValueError(str(error)) from None


def _from_file(unpack: Callable[[IO[bytes]], T], path: Path) -> T:
    with path.open("rb") as file:
        return unpack(file)


def form(request: Request) -> Form:
    """A form's fields as bytes. `request.form` takes them for UTF-8, which would ruin mail in any other charset."""
    is_multipart = request.mimetype == "multipart/form-data"
    boundary = request.mimetype_params.get("boundary", "").encode() if is_multipart else None
    return _unpacked(request, partial(_wanted_fields, boundary))


def _wanted_fields(boundary: bytes | None, body: IO[bytes]) -> Form:
    if boundary is None:
        text = body.read().decode("latin-1")
        pairs = parse_qsl(text, keep_blank_values=True, encoding="latin-1", max_num_fields=MOST_FIELDS)
        fields = {name: value.encode("latin-1") for name, value in pairs}
    else:
        texts, files = _ByteParser(max_form_parts=MOST_FIELDS).parse(body, boundary, None)
        fields = {name: value.encode("latin-1") for name, value in texts.items()}
        for name, file in files.items(multi=True):
            with file.stream:
                fields.setdefault(name, file.read())
    return {name: fields[name][: limits.MAIL_BYTES + 1] for name in _WANTED if name in fields}


def of_raw(body: bytes) -> Posted:
    if not body:
        raise ValueError
    return Posted(body)


def of_form(fields: Form) -> Posted:
    """Mailgun's or SendGrid's. Raises `ValueError` for anything else."""
    if raw := fields.get("body-mime"):
        return Posted(raw, fields.get("recipient", b"").decode(errors="replace"), fields.get("sender") in {b"", b"<>"})
    if raw := fields.get("email"):
        match json.loads(fields.get("envelope", b"{}").decode(errors="replace")):
            case {"to": [str(recipient), *_], **rest}:
                return Posted(raw, recipient, rest.get("from") in ("", "<>"))
        return Posted(raw)
    raise ValueError


def of_json(request: Request) -> Posted:
    """Postmark's. Raises `ValueError` for anything else."""
    return _unpacked(request, _in_json)


def _in_json(body: IO[bytes]) -> Posted:
    match json.load(body):
        case {"RawEmail": str(raw), **rest} if raw:
            return Posted(
                raw.encode(errors="replace")[: limits.MAIL_BYTES + 1], str(rest.get("OriginalRecipient") or "")
            )
    raise ValueError


def signed_by_mailgun(fields: Form, key: str) -> bool:
    timestamp, token, signature = (fields.get(name, b"") for name in ("timestamp", "token", "signature"))
    expected = hmac.new(key.encode(), timestamp + token, "sha256").hexdigest().encode()
    return (
        hmac.compare_digest(signature, expected)
        and timestamp.isdigit()
        and abs(time.time() - float(timestamp)) < MAILGUN_SECONDS
    )


def claim_signature(inbox: Inbox, fields: Form, mail: Posted) -> bool:
    """Mailgun's signature does not cover the mail, so each is good only for the first mail that it came with."""
    key = "mailgun:" + fields["signature"].decode()
    digest = hashlib.sha256(f"{mail.recipient!r}{mail.null_sender}".encode() + mail.raw).hexdigest()
    with _CLAIMS:
        if (claimed := inbox.recall(key)) is None:
            inbox.remember(key, digest)
    return claimed in {None, digest}
