"""Mail that a provider posts to us: its forms, and Mailgun's signature."""

import hashlib
import hmac
import json
import threading
import time
from dataclasses import dataclass
from urllib.parse import parse_qsl

from werkzeug import Request
from werkzeug.datastructures import Headers
from werkzeug.formparser import MultiPartParser

from service.channels.base import Inbox

FORMS = {"multipart/form-data", "application/x-www-form-urlencoded"}
MOST_FIELDS = 1000
MAILGUN_SECONDS = 9 * 3600
"""How long a signature is good for. Mailgun retries for eight hours."""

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


def form(request: Request) -> Form:
    """A form's fields as bytes. `request.form` takes them for UTF-8, which would ruin mail in any other charset."""
    if request.mimetype == "multipart/form-data":
        boundary = request.mimetype_params.get("boundary", "").encode()
        texts, files = _ByteParser(max_form_parts=MOST_FIELDS).parse(request.stream, boundary, request.content_length)
        fields = {name: value.encode("latin-1") for name, value in texts.items()}
        for name, file in files.items(multi=True):
            with file.stream:
                fields.setdefault(name, file.read())
        return fields
    body = request.stream.read().decode("latin-1")
    pairs = parse_qsl(body, keep_blank_values=True, encoding="latin-1", max_num_fields=MOST_FIELDS)
    return {name: value.encode("latin-1") for name, value in pairs}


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


def of_json(body: bytes) -> Posted:
    """Postmark's. Raises `ValueError` for anything else."""
    match json.loads(body):
        case {"RawEmail": str(raw), **rest} if raw:
            return Posted(raw.encode(errors="replace"), str(rest.get("OriginalRecipient") or ""))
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
