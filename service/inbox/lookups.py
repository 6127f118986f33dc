"""What a channel may ask while it reads a message: the `Records` of `channels.base`."""

import logging
from collections.abc import Sequence

from pydantic import ValidationError

from service.channels.base import Address, Sent
from service.conversation import keywords
from service.store import outbox, roster
from service.store.context import Context
from service.store.outbox import LETTER, OutboxEntry
from service.store.records import Contact
from templates.letter import Letter

log = logging.getLogger(__name__)

_MOST_TOKENS = 200


def _sent(entry: OutboxEntry) -> Sent:
    try:
        letter = LETTER.validate_json(entry.letter)
    except ValidationError:
        log.warning("%s %d is damaged, so an answer to it is read without it", entry.kind, entry.id)
        letter = Letter("", ())
    return Sent(entry.id, entry.address, entry.token or "", letter)


class Lookups:
    def __init__(self, context: Context, channel: str) -> None:
        self._context = context
        self._channel = channel

    def by_token(self, tokens: Sequence[str]) -> list[Sent]:
        if not tokens:
            return []
        with self._context.read() as work:
            found = {entry.token: entry for entry in outbox.by_token(work, self._channel, tokens[:_MOST_TOKENS])}
        return [_sent(found[token]) for token in tokens if token in found]

    def latest(self, address: str, count: int) -> list[Sent]:
        with self._context.read() as work:
            return list(map(_sent, outbox.latest(work, Address(self._channel, address), count)))

    def _contact(self, address: str) -> Contact | None:
        with self._context.read() as work:
            return roster.contact(work, Address(self._channel, address))

    def is_player(self, address: str) -> bool:
        return bool(self._contact(address))

    def was_player(self, address: str) -> bool:
        with self._context.read() as work:
            return bool(roster.former_owner(work, Address(self._channel, address)))

    def is_joining(self, address: str) -> bool:
        with self._context.read() as work:
            return roster.is_in_setup(work, Address(self._channel, address))

    def habits(self, address: str) -> str:
        contact = self._contact(address)
        return contact.habits if contact else ""

    def is_join(self, line: str) -> bool:
        return keywords.is_surely_join(line)

    def is_stop(self, line: str) -> bool:
        return keywords.is_stop(line)
