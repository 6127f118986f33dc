"""The one way in for mail, whether it comes by IMAP, SMTP or a webhook."""

import re
from dataclasses import replace
from email.message import Message

from service import addresses, limits
from service.channels.base import NAMELESS, Arrival, Inbox
from service.channels.mail import addressing
from service.channels.mail.parse import envelope, mime, reading, relevance
from service.channels.mail.parse.relevance import Setting
from service.settings import Settings

_DAEMON = re.compile(r"mailer.daemon|postmaster|<>", re.IGNORECASE)
_QUICK_BYTES = 100_000
"""A reply of this size is read before it is acknowledged, as a text is, which saves two commits."""


class Intake:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        assert settings.mail_from
        self.inbox = inbox
        self._shared = settings.shared_mailbox
        self._mailbox = settings.mail_from.address
        game = addressing.of_the_game(settings) or ""
        self._game = game if "+" in game else None

    def store(
        self,
        raw: bytes,
        recipient: str = "",
        null_sender: bool = False,
        *,
        received_at: float | None = None,
        junk: bool = False,
    ) -> None:
        """Store a mail if it concerns us. Of one that is too large, enough is kept to tell its sender so."""
        raw = raw[: limits.MAIL_BYTES + 1]
        head = mime.headers(raw)
        setting = Setting.JUNK if junk else self._setting(head, recipient)
        if not relevance.concerns_us(raw, recipient, self.inbox.records(reading.CHANNEL), setting):
            return
        found = replace(arrival(raw, recipient, null_sender), received_at=received_at)
        if len(raw) <= _QUICK_BYTES and received_at is None and envelope.tokens(head, recipient):
            self.inbox.receive_now(found)
        else:
            self.inbox.receive(found)

    def _setting(self, head: Message, recipient: str) -> Setting:
        """Whoever writes from the service's own mailbox is its owner, whatever the settings say."""
        if not self._shared and addresses.mailbox(envelope.sender(head)[1]) != addresses.mailbox(self._mailbox):
            return Setting.OURS
        is_to_the_game = self._game in envelope.addresses_in(envelope.recipients(head, recipient))
        return Setting.OURS if is_to_the_game else Setting.PERSONAL


def arrival(raw: bytes, recipient: str = "", null_sender: bool = False) -> Arrival:
    found = reading.arrival(raw, recipient, null_sender)
    if found.sender or null_sender or _DAEMON.search(mime.headers(raw).get("From", "")):
        return found
    return replace(found, sender=NAMELESS)
