"""The one way in for mail, whether it comes by IMAP, SMTP or a webhook."""

import re
from dataclasses import replace

from service import limits
from service.channels.base import NAMELESS, Arrival, Inbox
from service.channels.mail.parse import mime, reading

_DAEMON = re.compile(r"mailer.daemon|postmaster|<>", re.IGNORECASE)


def store_mail(inbox: Inbox, raw: bytes, recipient: str = "", null_sender: bool = False) -> None:
    """Store a mail if it concerns us. Of one that is too large, enough is kept to tell its sender so."""
    raw = raw[: limits.MAIL_BYTES + 1]
    if reading.concerns_us(raw, recipient, inbox.records(reading.CHANNEL)):
        inbox.receive(arrival(raw, recipient, null_sender))


def arrival(raw: bytes, recipient: str = "", null_sender: bool = False) -> Arrival:
    found = reading.arrival(raw, recipient, null_sender)
    if found.sender or null_sender or _DAEMON.search(mime.headers(raw).get("From", "")):
        return found
    return replace(found, sender=NAMELESS)
