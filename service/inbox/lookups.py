"""What a channel may ask while it reads a message: the `Records` of `channels.base`."""

import logging
from collections.abc import Sequence
from hmac import compare_digest

from pydantic import ValidationError

from service import addresses
from service.channels.base import Address, Sent
from service.conversation import keywords, redeemable
from service.games import GAMES
from service.players import tokens as signing
from service.players.links import Unsubscribing
from service.store import aliases, notes, outbox, roster, sightings
from service.store.aliases import Writer
from service.store.context import Context
from service.store.outbox import LETTER, OutboxEntry
from service.store.work import Work
from templates import glossary
from templates.letter import Letter

log = logging.getLogger(__name__)

_MOST_TOKENS = 200
_MOST_SIGNED = 5
_NO_LETTER = Letter("", ())


def _sent(context: Context, entry: OutboxEntry) -> Sent:
    try:
        letter = LETTER.validate_json(entry.letter)
        if entry.token and entry.player_id:
            letter = Unsubscribing(context.settings, context.secret).with_link(letter, entry.to, entry.kind)
    except ValidationError:
        log.warning("%s %d is damaged, so an answer to it is read without it", entry.kind, entry.id)
        letter = _NO_LETTER
    place = None if entry.diary_id is None or entry.page is None else (entry.diary_id, entry.page)
    return Sent(entry.id, entry.address, entry.token or "", letter, written_at=entry.written_at, place=place)


class Lookups:
    """For one message: what it has once learned of an address, it does not ask again."""

    def __init__(self, context: Context, channel: str) -> None:
        self._context = context
        self._channel = channel
        self._writers: dict[str, Writer | None] = {}

    def by_token(self, tokens: Sequence[str]) -> list[Sent]:
        if not tokens:
            return []
        with self._context.read() as work:
            found = {entry.token: entry for entry in outbox.by_token(work, self._channel, tokens[:_MOST_TOKENS])}
            # Whoever it went to is about to be asked after, and a connection costs more than a query.
            if (first := found.get(tokens[0])) and first.address not in self._writers:
                self._writers[first.address] = aliases.writer(work, first.to)
        return [_sent(self._context, found[token]) for token in tokens if token in found]

    def by_provider_id(self, address: str, provider_id: str, sent_at: float) -> Sent | None:
        to = Address(self._channel, address)
        with self._context.read() as work:
            entry = outbox.by_provider_id(work, to, provider_id)
            restored = None if entry else notes.dated(work, notes.RESTORED)
            if restored and float(restored.value) < sent_at < restored.noted_at:
                return Sent(0, address, "", _NO_LETTER, lost_at=sent_at)
            entry = entry or outbox.last_tried_by(work, to, sent_at + sightings.SAME_MOMENT)
        return _sent(self._context, entry) if entry else None

    def signed(self, tokens: Sequence[str], sender: str) -> list[Sent]:
        found = (self._lost(token, [sender]) or self._for_another(token, sender) for token in tokens[:_MOST_SIGNED])
        return list(filter(None, found))

    def _for_another(self, token: str, sender: str) -> Sent | None:
        with self._context.read() as work:
            theirs = aliases.written_for(work, Address(self._channel, sender))
            return self._lost(token, theirs) or self._saved(work, token)

    def _lost(self, token: str, candidates: Sequence[str]) -> Sent | None:
        for address in candidates:
            if at := signing.written_at(self._context.secret, Address(self._channel, address), token):
                return Sent(0, address, token, _NO_LETTER, lost_at=at)
        return None

    def _saved(self, work: Work, token: str) -> Sent | None:
        player_id = signing.saved_by(token)
        for address in aliases.addresses_of(work, player_id, self._channel):
            if compare_digest(token, signing.for_saving(work.secret, Address(self._channel, address), player_id)):
                return Sent(0, address, token, _NO_LETTER)
        return None

    def writes_for(self, sender: str, address: str) -> bool:
        return addresses.mailbox(sender) == addresses.mailbox(address) or address in self._written_for(sender)

    def address_of(self, sender: str) -> str:
        return sender if self.is_player(sender) else next(iter(self._written_for(sender)), "")

    def _written_for(self, sender: str) -> list[str]:
        with self._context.read() as work:
            return aliases.written_for(work, Address(self._channel, sender))

    def latest(self, address: str, count: int) -> list[Sent]:
        with self._context.read() as work:
            return [
                _sent(self._context, entry) for entry in outbox.latest(work, Address(self._channel, address), count)
            ]

    def _writer(self, address: str) -> Writer | None:
        if address not in self._writers:
            with self._context.read() as work:
                self._writers[address] = aliases.writer(work, Address(self._channel, address))
        return self._writers[address]

    def is_player(self, address: str) -> bool:
        return bool(self._writer(address))

    def was_player(self, address: str) -> bool:
        with self._context.read() as work:
            return bool(roster.former_owner(work, Address(self._channel, address)))

    def is_joining(self, address: str) -> bool:
        writer = self._writer(address)
        return bool(writer and writer.is_joining)

    def habits(self, address: str) -> str:
        writer = self._writer(address)
        return writer.habits if writer else ""

    def is_join(self, line: str) -> bool:
        return keywords.is_surely_join(line)

    def join_in(self, text: str) -> str:
        request = keywords.strangers_join(text, self._is_valid)
        return request.line if request else ""

    def holds_code(self, text: str) -> bool:
        return any(map(self._is_valid, keywords.codes_in(text)))

    def _is_valid(self, code: str) -> bool:
        with self._context.read() as work:
            return bool(redeemable.find(work, code))

    def command(self, word: str, rest: str) -> str:
        entries = (glossary.names(rulebook).get(word) for rulebook in GAMES)
        usage = next((one.usage for one in entries if one and one.usage.lower().startswith(word)), "")
        colon = ":" if rest and usage[len(word) :].startswith(":") else ""
        return usage and f"{word.upper()}{colon} {rest}".strip()

    def is_stop(self, line: str) -> bool:
        return keywords.is_stop(line)

    def keyword(self, text: str) -> str:
        return keywords.keyword(text)
