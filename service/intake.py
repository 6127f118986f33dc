"""The way in. A message is stored as it came, and its turn is taken exactly once."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

from sqlalchemy import Row, bindparam, select, update

from service import conversation, delivery, faults, held, limits, photos, post
from service.channels import registry
from service.channels.base import Arrival, Bounce, Ignored, Incoming, Outcome, Reading, Unavailable, Unreadable
from service.commands.addresses import ERASED
from service.conversation import Message, Result
from service.core import Core
from service.lookups import Lookups
from service.store import counters, notes
from service.store.records import Contact, Player
from service.store.statements import upsert
from service.store.tables import inbox, outbox
from service.store.work import Work
from service.turn import WEB, Turn
from templates.letter import Block, Letter
from templates.wording import phrase

log = logging.getLogger(__name__)

_ATTEMPTS = 8
"""A message that has been started on this often has probably been what killed the process."""
_MEDIA_ATTEMPTS = 4
_BATCH = 50

_KEEP = upsert(inbox, lambda insert: insert.on_conflict_do_nothing().returning(inbox.c.id))
_THIS = inbox.c.id == bindparam("this")
_RECORD = update(inbox).where(_THIS)
_STILL_NEW = update(inbox).where(_THIS, inbox.c.state == "new")
_START = _STILL_NEW.values(attempts=inbox.c.attempts + 1).returning(inbox)
_WAITING = select(inbox.c.id).where(inbox.c.due_at.is_not(None), inbox.c.due_at <= bindparam("now"))
_PLACE = select(outbox.c.diary_id, outbox.c.page).where(outbox.c.id == bindparam("id"), outbox.c.page.is_not(None))


def _keep(work: Work, arrival: Arrival) -> int | None:
    """The new row's id, or None for a message that we have already."""
    row = {"channel": arrival.channel, "key": arrival.key, "sender": arrival.sender, "recipient": arrival.recipient}
    row_state = {"raw": arrival.raw, "received_at": work.now, "state": "new", "due_at": work.now, "attempts": 0}
    return work.connection.execute(_KEEP(work.connection), row | row_state).scalar()


def _record(work: Work, message_id: int, result: Result) -> None:
    values = {"state": result.state, "player_id": result.player and result.player.id, "text": result.text}
    kept = ERASED if result.state == "erased" else values | {"due_at": None, "problem": None}
    work.connection.execute(_RECORD, {**kept, "this": message_id})
    if result.state == "held" and result.player:
        held.ask(work, result.player)


def from_the_web(
    work: Work,
    player: Player,
    text: str,
    act: Callable[[Turn], Result],
    page: post.Place | None = None,
    key: str | None = None,
) -> Turn:
    """Store what a signed-in player sent from a form, and take it as a turn. The answer is in `Turn.sent`."""
    message_id = _keep(work, Arrival(WEB, key or uuid4().hex, "", text.encode(errors="replace"))) or 0
    turn = Turn(work, player, Contact("", WEB, player.id), message_id, Incoming(text), page)
    _record(work, message_id, act(turn))
    return turn


class Intake:
    """The `Desk` that channels hand things to."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self.records = Lookups(core)

    def receive(self, arrival: Arrival) -> None:
        def keep(work: Work) -> None:
            if _keep(work, arrival):
                work.wakes.add("inbox")

        self._core.write(keep)

    def receive_now(self, arrival: Arrival) -> None:
        def keep_and_take(work: Work) -> None:
            if message_id := _keep(work, arrival):
                self._take(work, message_id, arrival, reading, (), None)

        try:
            reading = registry.CHANNELS[arrival.channel].read(arrival, self.records)
            self._core.write(keep_and_take)
        except Unavailable:
            raise
        except Exception:
            # Whatever went wrong, the words come first. The slow way will meet the fault again and deal with it.
            self.receive(arrival)

    def report(self, outbox_id: int, outcome: Outcome) -> None:
        self._core.write(lambda work: delivery.report(work, outbox_id, outcome))

    def recall(self, key: str) -> str | None:
        with self._core.read() as work:
            return notes.get(work, key)

    def remember(self, key: str, value: str) -> None:
        self._core.write(lambda work: notes.put(work, key, value))

    def read_some(self) -> int:
        """Take the turns of the oldest stored messages, and return how many there were."""
        with self._core.read() as work:
            ids = work.connection.scalars(_WAITING.order_by(inbox.c.id).limit(_BATCH), {"now": work.now}).all()
        for message_id in ids:
            if row := self._core.write(partial(_start, message_id)):
                self._read_stored(row)
        return len(ids)

    def _read_stored(self, row: Row[Any]) -> None:
        arrival = Arrival(row.channel, row.key, row.sender, row.raw, row.recipient)
        try:
            if row.attempts > _ATTEMPTS:
                raise Unreadable("it was started on too often")
            if len(arrival.raw) > limits.MAIL_BYTES:
                raise Unreadable("it is too large")
            if not (reading := self._with_files(row, arrival)):
                return
            files = reading.files[: 2 * limits.PHOTOS_A_PAGE] if isinstance(reading, Incoming) else ()
            pictures = [picture for file in files if (picture := photos.develop(file.data))]

            def take(work: Work) -> None:
                if _claim(work, row.id):
                    self._take(work, row.id, arrival, reading, pictures, row.player_id)

            self._core.write(take)
        except Unavailable:
            raise
        except Exception as error:
            problem = str(error) if isinstance(error, Unreadable) else faults.describe(error)
            log.error("message %d was set aside: %s", row.id, problem)
            self._set_aside(row.id, arrival, problem, isinstance(error, Unreadable))

    def _with_files(self, row: Row[Any], arrival: Arrival) -> Reading | None:
        """The reading, with any files that must be fetched. None if that is to be tried again later."""
        channel = registry.CHANNELS[arrival.channel]
        reading = channel.read(arrival, self.records)
        if not (channel.fetch and isinstance(reading, Incoming) and self.records.is_player(arrival.sender)):
            return reading
        try:
            return replace(reading, files=channel.fetch(self._core.settings, arrival))
        except Unavailable:
            if row.attempts >= _MEDIA_ATTEMPTS:
                return replace(reading, files=(registry.LOST_FILE,))
            wait = self._core.settings.poll_seconds * row.attempts
            self._core.write(
                lambda work: work.connection.execute(_STILL_NEW, {"this": row.id, "due_at": work.now + wait})
            )
            return None

    def _take(
        self,
        work: Work,
        message_id: int,
        arrival: Arrival,
        reading: Reading,
        pictures: Sequence[photos.Developed],
        vouched_by: int | None,
    ) -> None:
        if isinstance(reading, Bounce):
            delivery.report(work, reading.about.id, reading.outcome)
            result = Result("ignored", work.player_at(reading.about.to))
        elif isinstance(reading, Ignored):
            result = Result("ignored", work.player_at(arrival.sender))
        else:
            found = reading.answers and work.connection.execute(_PLACE, {"id": reading.answers.id}).first()
            place = (found.diary_id, found.page) if found else None
            message = Message(message_id, arrival.channel, arrival.sender, reading, pictures, place, vouched_by)
            result = conversation.take(work, message)
        _record(work, message_id, result)

    def _set_aside(self, message_id: int, arrival: Arrival, problem: str, unreadable: bool) -> None:
        too_large = len(arrival.raw) > limits.MAIL_BYTES
        kind = "trouble.too_large" if too_large else "trouble.unreadable" if unreadable else "trouble.fault"
        subject = phrase("mail.subject", title=post.title(None), about=phrase("trouble.subject"))
        letter = Letter(subject, (Block("text", phrase(kind, megabytes=limits.MAIL_BYTES // 1_000_000)),))

        def set_aside(work: Work) -> None:
            if not _claim(work, message_id):
                return
            work.connection.execute(_RECORD, {"this": message_id, "state": "aside", "due_at": None, "problem": problem})
            # The sender is unproven, and their diary may be the very thing that is broken, so it is not loaded.
            contact = self.records.contact(work, arrival.sender)
            if (
                contact
                and contact.confirmed
                and not contact.stopped
                and counters.count(work, "aside", contact.address) <= 3
            ):
                post.send(work, contact, letter, "notice")

        self._core.write(set_aside)


def _start(message_id: int, work: Work) -> Row[Any] | None:
    return work.connection.execute(_START, {"this": message_id}).first()


def _claim(work: Work, message_id: int) -> bool:
    """False if another process has taken this message's turn since we began reading it."""
    return bool(work.connection.execute(_STILL_NEW, {"this": message_id, "state": "done"}).rowcount)
