"""The way in. A message is stored as it came, and its turn is taken exactly once."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import uuid4

from sqlalchemy import Row, bindparam, exists, select, update

from service import delivery, faults, held, identity, limits, photos, post, unproven
from service.channels import registry
from service.channels.base import Arrival, Bounce, Ignored, Incoming, Outcome, Reading, Unavailable, Unreadable
from service.channels.mail.intake import NAMELESS
from service.channels.sms.reading import sent_at
from service.commands.addresses import ERASED
from service.conversation import Result
from service.core import Core
from service.identity import Message
from service.lookups import Lookups
from service.store import counters, notes
from service.store.records import Contact, Player
from service.store.statements import upsert
from service.store.tables import inbox, outbox
from service.store.work import Work
from service.together import Together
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
_EARLIER = inbox.alias("earlier")
_BEHIND = exists().where(
    _EARLIER.c.due_at.is_not(None), _EARLIER.c.id < inbox.c.id, _EARLIER.c.sender == inbox.c.sender
)
"""A sender's messages are read in the order in which they were stored."""
_DUE = inbox.c.due_at.is_not(None) & (inbox.c.due_at <= bindparam("now"))
_WAITING = select(inbox.c.id).where(_DUE, ~_BEHIND).order_by(inbox.c.id).limit(_BATCH)
_STILL_TO_READ = select(inbox.c.sender).where(
    inbox.c.due_at.is_not(None), inbox.c.sender.in_(bindparam("senders", expanding=True))
)
_START = _STILL_NEW.where(_DUE).values(attempts=inbox.c.attempts + 1).returning(inbox)
_PLACES = select(outbox.c.diary_id, outbox.c.page).where(outbox.c.page.is_not(None))


def _keep(work: Work, arrival: Arrival) -> int | None:
    """The new row's id, or None for a message that we have already."""
    row = {"channel": arrival.channel, "key": arrival.key, "sender": arrival.sender, "recipient": arrival.recipient}
    row_state = {
        "raw": arrival.raw,
        "received_at": sent_at(arrival) or work.now,
        "state": "new",
        "due_at": work.now,
        "attempts": 0,
    }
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
        self._take_now = Together(self._keep_and_take)

    def receive(self, arrival: Arrival) -> None:
        def keep(work: Work) -> None:
            if _keep(work, arrival):
                work.wakes.add("inbox")

        self._core.write(keep)

    def receive_now(self, arrival: Arrival) -> None:
        try:
            self._take_now((arrival, registry.CHANNELS[arrival.channel].read(arrival, self.records)))
        except Unavailable:
            raise
        except Exception:
            # Whatever went wrong, the words come first. The slow way will meet the fault again and deal with it.
            self.receive(arrival)

    def _keep_and_take(self, group: list[tuple[Arrival, Reading]]) -> list[None]:
        """Messages that come at once share a unit of work, and so its statements."""

        def keep_and_take(work: Work) -> None:
            senders = [arrival.sender for arrival, _ in group]
            work.load_players_at(senders)
            behind = set(work.connection.scalars(_STILL_TO_READ, {"senders": senders}))
            for arrival, reading in group:
                if not (message_id := _keep(work, arrival)):
                    continue
                if arrival.sender in behind:
                    work.wakes.add("inbox")
                else:
                    self._take(work, message_id, arrival, reading)

        self._core.write(keep_and_take)
        return [None] * len(group)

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
            ids = work.connection.scalars(_WAITING, {"now": work.now}).all()
        for message_id in ids:
            if row := self._core.write(partial(_start, message_id)):
                self._read_stored(row)
        return len(ids)

    def _read_stored(self, row: Row[Any]) -> None:
        arrival = Arrival(row.channel, row.key, row.sender, row.raw, row.recipient)
        try:
            if row.attempts > _ATTEMPTS:
                raise _Stuck("it was started on too often")
            if len(arrival.raw) > limits.MAIL_BYTES:
                raise Unreadable("it is too large")
            if not (reading := self._with_files(row, arrival)):
                return
            files = reading.files[: 2 * limits.PHOTOS_A_PAGE] if isinstance(reading, Incoming) else ()
            pictures = [picture for file in files if (picture := photos.develop(file.data))]

            def take(work: Work) -> None:
                if _claim(work, row.id):
                    self._take(work, row.id, arrival, reading, pictures, row)

            self._core.write(take)
        except Unavailable:
            raise
        except Exception as error:
            problem = str(error) if isinstance(error, Unreadable | _Stuck) else faults.describe(error)
            log.error("message %d was set aside: %s", row.id, problem)
            try:
                self._set_aside(row, arrival, problem, isinstance(error, Unreadable))
            except Unavailable:
                raise
            except Exception as further:
                log.error("the sender of message %d could not be told: %s", row.id, faults.describe(further))
                self._core.write(partial(_put_aside, row.id, problem))

    def _with_files(self, row: Row[Any], arrival: Arrival) -> Reading | None:
        """The reading, with any files that must be fetched. None if that is to be tried again later."""
        channel = registry.CHANNELS[arrival.channel]
        reading = channel.read(arrival, self.records)
        if not (channel.fetch and isinstance(reading, Incoming) and self.records.is_player(arrival.sender)):
            return reading
        try:
            return replace(reading, files=channel.fetch(self._core.settings, arrival))
        except Unavailable:
            return replace(reading, files=(registry.LOST_FILE,)) if row.attempts >= _MEDIA_ATTEMPTS else None

    def _take(
        self,
        work: Work,
        message_id: int,
        arrival: Arrival,
        reading: Reading,
        pictures: Sequence[photos.Developed] = (),
        stored: Row[Any] | None = None,
    ) -> None:
        """`stored` is the row of a message that has had to wait."""
        vouched_by = stored.player_id if stored else None
        if isinstance(reading, Bounce):
            delivery.report(work, reading.about.id, reading.outcome)
            result = Result("ignored", work.player_at(reading.about.to))
        elif isinstance(reading, Ignored):
            result = Result("ignored", work.player_at(arrival.sender))
        else:
            sender = "" if arrival.sender == NAMELESS else arrival.sender
            place = _place(work, reading, stored)
            message = Message(message_id, arrival.channel, sender, reading, pictures, place, vouched_by)
            result = identity.take(work, message)
        _record(work, message_id, result)
        proven = vouched_by or (isinstance(reading, Incoming) and reading.proven)
        if arrival.channel == "email" and not proven and result.state != "erased":
            unproven.ration(work, message_id, arrival.raw, held=result.state == "held")

    def _set_aside(self, row: Row[Any], arrival: Arrival, problem: str, unreadable: bool) -> None:
        too_large = len(arrival.raw) > limits.MAIL_BYTES
        kind = "trouble.too_large" if too_large else "trouble.unreadable" if unreadable else "trouble.fault"
        subject = phrase("mail.subject", title=post.title(None), about=phrase("trouble.subject"))
        letter = Letter(subject, (Block("text", phrase(kind, megabytes=limits.MAIL_BYTES // 1_000_000)),))
        proven = bool(row.player_id) or unproven.is_proven(arrival, self.records)

        def set_aside(work: Work) -> None:
            if not _put_aside(row.id, problem, work):
                return
            if not proven and not unproven.ration(work, row.id, arrival.raw):
                return
            # Their diary may be the very thing that is broken, so it is not loaded.
            contact = self.records.contact(work, arrival.sender)
            if not contact or not contact.confirmed or contact.stopped:
                return
            # A forger can have a player written to once a day, and cannot use up the notices for their own mail.
            if counters.count(work, "aside" if proven else "aside, unproven", contact.address) <= (3 if proven else 1):
                post.send(work, contact, letter, "notice")

        self._core.write(set_aside)


class _Stuck(Exception):
    """A message that may well be sound, but whose turn is never finished."""


def _start(message_id: int, work: Work) -> Row[Any] | None:
    """Count a try, and put off the next. Whatever becomes of this one, other senders' messages are then read first."""
    if row := work.connection.execute(_START, {"this": message_id, "now": work.now}).first():
        wait = work.settings.poll_seconds * 2 ** min(row.attempts - 1, _ATTEMPTS)
        work.connection.execute(_RECORD, {"this": message_id, "due_at": work.now + wait})
    return row


def _claim(work: Work, message_id: int) -> bool:
    """False if another process has taken this message's turn since we began reading it."""
    return bool(work.connection.execute(_STILL_NEW, {"this": message_id, "state": "done"}).rowcount)


def _put_aside(message_id: int, problem: str, work: Work) -> bool:
    aside = {"this": message_id, "state": "aside", "due_at": None, "problem": problem}
    return bool(work.connection.execute(_STILL_NEW, aside).rowcount)


def _place(work: Work, heard: Incoming, stored: Row[Any] | None) -> post.Place | None:
    """The page of the mail that a message answers. For a text that a prompt has overtaken, the page then open."""
    found = None
    if heard.answers:
        found = work.connection.execute(_PLACES.where(outbox.c.id == heard.answers.id)).first()
    elif stored and stored.channel == "sms":
        theirs, since = _PLACES.where(outbox.c.address == stored.sender), outbox.c.written_at > stored.received_at + 1
        if work.connection.execute(theirs.where(since, outbox.c.kind == "prompt").limit(1)).first():
            found = work.connection.execute(theirs.where(~since).order_by(outbox.c.id.desc()).limit(1)).first()
    return (found.diary_id, found.page) if found else None
