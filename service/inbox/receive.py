"""The way in. A message is stored as it came, and its turn is taken exactly once."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from uuid import uuid4

from service import errors, limits
from service.channels.base import (
    NAMELESS,
    Address,
    Arrival,
    Bounce,
    Decoded,
    Ignored,
    Incoming,
    Outcome,
    Records,
    Unreadable,
)
from service.channels.local import WEB
from service.channels.registry import CHANNELS
from service.conversation import held_mail
from service.conversation.dispatch import Result
from service.conversation.turn import Turn
from service.errors import PlainError, Unavailable
from service.inbox import aside, files, gaps, identify, placing, quota
from service.inbox.identify import Received
from service.inbox.lookups import Lookups
from service.outbox import outcomes, usage
from service.photos import CleanPhoto
from service.store import child, inbox, notes, reasons
from service.store.context import Context
from service.store.group_commit import GroupCommit
from service.store.inbox import InboxEntry, InboxState
from service.store.records import Contact, Place, Player
from service.store.work import Work

log = logging.getLogger(__name__)

_ATTEMPTS = 8
"""A message that has been started on this often has probably been what killed the process."""
_BATCH = 50


def from_the_web(
    work: Work,
    player: Player,
    text: str,
    act: Callable[[Turn], Result],
    page: Place | None = None,
    key: str | None = None,
) -> Turn:
    """Store what a signed-in player sent from a form, and take it as a turn. The answer is in `Turn.sent`."""
    message_id = _store(work, Arrival(WEB.key, key or uuid4().hex, "", text.encode(errors="replace"))) or 0
    turn = Turn(work, player, Contact("", WEB.key, player.id), message_id, Incoming(text, proven=True), page)
    _record(work, message_id, act(turn))
    return turn


class Receiver:
    """The `Inbox` that channels hand things to."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._take_now = GroupCommit(self._store_and_take)

    def records(self, channel: str) -> Records:
        return Lookups(self._context, channel)

    def receive(self, arrival: Arrival) -> None:
        if len(arrival.raw) <= files.LARGE:
            _store_for_later(arrival, self._context)
            return
        try:
            child.run(files.PARSERS, self._context, partial(_store_for_later, arrival))
        except PlainError as error:
            raise Unavailable(f"a large message could not be stored: {error}") from None
        if wake := self._context.wake_ups.get("inbox"):
            wake()

    def receive_now(self, arrival: Arrival) -> None:
        try:
            decoded = self._decode(arrival)
            if _has_files(decoded):
                self.receive(arrival)
            else:
                self._take_now((arrival, decoded))
        except Unavailable:
            raise
        except Exception as error:
            # The words come first. The slow way will meet the fault again and deal with it.
            log.warning("a message is stored to be read later: %s", errors.describe(error))
            self.receive(arrival)

    def report(self, outbox_id: int, outcome: Outcome) -> None:
        self._context.write(lambda work: outcomes.report(work, outbox_id, outcome))

    def looked(self, channel: str, kept_seconds: float) -> None:
        self._context.write(partial(gaps.note_look, channel, kept_seconds))

    def recall(self, key: str) -> str | None:
        with self._context.read() as work:
            return notes.get(work, key)

    def remember(self, key: str, value: str) -> None:
        self._context.write(lambda work: notes.put(work, key, value))

    def read_some(self) -> int:
        """Take the turns of the oldest stored messages, one after another, and return how many there were."""
        return self.read_words() + self._read_each(self.waiting(with_files=True))

    def read_words(self) -> int:
        """As `read_some`, but it leaves those with files, which may be slow."""
        return self._read_each(self.waiting(with_files=False))

    def waiting(self, *, with_files: bool) -> Sequence[int]:
        with self._context.read() as work:
            return inbox.next_to_read(work, _BATCH, with_files=with_files)

    def read(self, message_id: int) -> bool:
        """Try once to take a stored message's turn. False if it was no longer due."""
        if started := self._context.write(partial(_start, message_id)):
            self._read_stored(*started)
        return bool(started)

    def _read_each(self, ids: Sequence[int]) -> int:
        for message_id in ids:
            self.read(message_id)
        return len(ids)

    def _decode(self, arrival: Arrival) -> Decoded:
        return CHANNELS[arrival.channel].read(arrival, self.records(arrival.channel))

    def _store_and_take(self, group: list[tuple[Arrival, Decoded]]) -> list[None]:
        """Messages that come at once share a unit of work, and so its statements."""

        def job(work: Work) -> None:
            senders = [arrival.source for arrival, _ in group]
            work.load_players_at(senders)
            behind = inbox.with_unread(work, senders)
            for arrival, decoded in group:
                if arrival.source in behind or placing.crosses_a_prompt(work, arrival.source):
                    _store_unread(arrival, work)
                else:
                    _take_new(work, arrival, decoded)

        self._context.write(job)
        return [None] * len(group)

    def _read_stored(self, entry: InboxEntry, arrival: Arrival, size: int) -> None:
        """Of a large message this has only the opening. A child process reads the whole."""
        try:
            if entry.attempts > _ATTEMPTS:
                raise PlainError("it was started on too often")
            if size > limits.MAIL_BYTES:
                raise Unreadable("it is too large")
            if entry.has_files:
                if found := files.read(self._context, entry, arrival):
                    self._context.write(partial(_take_stored, entry, arrival, *found))
            elif _has_files(decoded := self._decode(arrival)):
                self._context.write(partial(inbox.mark_has_files, message_id=entry.id))
            else:
                placing.wait_for_crossing(self._context, entry)
                self._context.write(partial(_take_stored, entry, arrival, decoded, ()))
        except Unavailable:
            raise
        except Exception as error:
            with self._context.read() as work:
                whole = inbox.arrival(work, entry.id)
            aside.set_aside(self._context, entry, whole, error)


def _has_files(decoded: Decoded) -> bool:
    return isinstance(decoded, Incoming) and bool(decoded.files)


def _store_for_later(arrival: Arrival, context: Context) -> None:
    context.write(partial(_store_unread, arrival))


def _store_unread(arrival: Arrival, work: Work) -> None:
    if _store(work, arrival):
        work.wakes.add("inbox")


def _store(work: Work, arrival: Arrival, done_for: int | None = None) -> int | None:
    received_at = CHANNELS[arrival.channel].sent_at(arrival) or work.now
    if message_id := inbox.add(work, arrival, received_at, has_files=files.are_likely(arrival), done_for=done_for):
        usage.count_received(work, arrival)
    return message_id


def _start(message_id: int, work: Work) -> tuple[InboxEntry, Arrival, int] | None:
    """Count a try, and put off the next. Whatever becomes of this one, other senders' messages are then read first."""
    if not (entry := inbox.count_attempt(work, message_id)):
        return None
    wait = work.settings.poll_seconds * 2 ** min(entry.attempts - 1, _ATTEMPTS)
    inbox.put_off(work, message_id, work.now + wait)
    opening = inbox.opening(work, message_id)
    return entry, opening, inbox.size(work, message_id, opening)


def _take_new(work: Work, arrival: Arrival, decoded: Decoded) -> None:
    """Its row is written as nearly every turn leaves one, since to change a row is to write the message again."""
    player = work.loaded_player_at(arrival.source)
    stored_as = Result(InboxState.DONE, player) if player else None
    if message_id := _store(work, arrival, done_for=player.id if player else None):
        _take(work, message_id, arrival, decoded, stored_as=stored_as)


def _take_stored(
    entry: InboxEntry, arrival: Arrival, decoded: Decoded, pictures: Sequence[CleanPhoto], work: Work
) -> None:
    if inbox.claim(work, entry.id):
        _take(work, entry.id, arrival, decoded, pictures, entry)


def _take(
    work: Work,
    message_id: int,
    arrival: Arrival,
    decoded: Decoded,
    pictures: Sequence[CleanPhoto] = (),
    stored: InboxEntry | None = None,
    stored_as: Result | None = None,
) -> None:
    """`stored` is the entry of a message that has had to wait, and `stored_as` what its row already says."""
    vouched_by = stored.player_id if stored else None
    if isinstance(decoded, Bounce):
        outcomes.report(work, decoded.about.id, decoded.outcome)
        reasons.note(work, message_id, f"a report on message {decoded.about.id}: {decoded.outcome.fate}")
        result = Result(InboxState.IGNORED, work.player_at(Address(arrival.channel, decoded.about.to)))
    elif isinstance(decoded, Ignored):
        reasons.note(work, message_id, decoded.why)
        result = Result(InboxState.IGNORED, work.player_at(arrival.source))
    else:
        sender = Address(arrival.channel, "" if arrival.sender == NAMELESS else arrival.sender)
        decoded = replace(decoded, received_at=stored.received_at) if stored else decoded
        place = placing.named_page(decoded)
        result = identify.take(work, Received(message_id, sender, decoded, pictures, place, vouched_by))
    if result != stored_as:
        _record(work, message_id, result)
    is_proven = vouched_by or (isinstance(decoded, Incoming) and decoded.proven)
    if CHANNELS[arrival.channel].needs_proof and not is_proven and result.state is not InboxState.ERASED:
        whole = inbox.arrival(work, message_id) if inbox.is_cut(arrival) else arrival
        quota.charge(work, message_id, whole.raw, held=result.state is InboxState.HELD)


def _record(work: Work, message_id: int, result: Result) -> None:
    inbox.settle(work, message_id, result.state, result.player.id if result.player else None, result.text)
    if result.state is InboxState.HELD and result.player:
        held_mail.ask(work, result.player)
