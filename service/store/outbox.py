"""The outbox: every letter that we owe or have sent. What to do with one is decided in `service.outbox`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Executable,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    tuple_,
    update,
)

from service.channels.base import Address
from service.store import bundles
from service.store.records import Place
from service.store.statements import field_names, is_at, retryable
from service.store.tables import contacts, outbox, players
from service.store.work import Work
from templates.letter import Letter

LETTER = TypeAdapter(Letter)
ATTEMPTS_THAT_HOLD_ORDER = 8
"""Failed attempts during which a message keeps back the later ones to its address."""


class LetterKind(StrEnum):
    REPLY = "reply"
    NOTICE = "notice"
    PROMPT = "prompt"
    DIGEST = "digest"
    BOOK = "book"
    ANNOUNCEMENT = "announcement"
    CAPPED = "cap notice"
    FAREWELL = "farewell"
    """The answer to DELETE. It is all that is left of its player, so its row goes once it is settled."""

    @property
    def priority(self) -> int:
        """What someone is waiting for goes before what the clock sends."""
        return SCHEDULED if self.keeps or self in (LetterKind.PROMPT, LetterKind.DIGEST) else URGENT

    @property
    def keeps(self) -> bool:
        """It is as good on another day."""
        return self in (LetterKind.BOOK, LetterKind.ANNOUNCEMENT)


URGENT = 0
SCHEDULED = 1


class OutboxState(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"
    SENT = "sent"
    DELIVERED = "delivered"
    FAILED = "failed"
    DROPPED = "dropped"
    """We chose not to send it."""


class Failure(StrEnum):
    """Why a message has not gone. `problem` says the same in words."""

    PROVIDER = "provider"
    """It is busy, or cannot be reached."""
    IN_DOUBT = "in doubt"
    SETTINGS = "settings"
    DAILY_CAP = "daily cap"
    PLAYER_CAP = "player cap"
    ADDRESS = "address"
    MESSAGE = "message"
    STOPPED = "stopped"
    OVERTAKEN = "overtaken"
    """A newer prompt is due, or has gone."""

    @property
    def is_operators(self) -> bool:
        return self in (Failure.SETTINGS, Failure.DAILY_CAP)


@dataclass(slots=True)
class OutboxEntry:
    id: int
    channel: str
    address: str
    kind: LetterKind
    priority: int
    written_at: float
    state: OutboxState
    due_at: float | None
    """While it is being sent: when to take its sender for dead."""
    expires_at: float | None
    attempts: int
    strikes: int
    """Attempts that count towards giving up."""
    in_doubt_since: float | None
    provider_id: str | None
    failure: Failure | None
    problem: str | None
    segments: int
    player_id: int | None
    diary_id: int | None
    page: int | None
    """With `diary_id`: where a reply to this goes."""
    token: str | None
    thread: str
    letter: str
    """As JSON."""
    sent_at: float | None = None
    by_clock: bool | None = None
    """Nobody is waiting for it."""
    bundle_id: int | None = None
    overtaken: bool = False
    """A letter about a newer page has gone to its address. Only `due` finds this out."""

    @property
    def to(self) -> Address:
        return Address(self.channel, self.address)


@dataclass(slots=True)
class Progress:
    """Where a message stands after an attempt."""

    state: OutboxState
    due_at: float | None
    strikes: int
    in_doubt_since: float | None
    provider_id: str | None
    failure: Failure | None
    problem: str | None


class Backlog(NamedTuple):
    size: int = 0
    age: float = 0
    """Of the oldest, in seconds."""


_OWED = outbox.c.due_at.is_not(None)
_WENT = (OutboxState.SENT, OutboxState.DELIVERED)
_TROUBLED = outbox.c.problem.is_not(None)
_OTHER = outbox.alias("other")
_SAME_ADDRESS = (_OTHER.c.address == outbox.c.address) & (_OTHER.c.channel == outbox.c.channel)
_IN_FLIGHT = (_OTHER.c.state == OutboxState.SENDING) & (_OTHER.c.due_at > bindparam("now"))
_RETRIED_FIRST = _OTHER.c.attempts.between(1, ATTEMPTS_THAT_HOLD_ORDER - 1) & (
    (outbox.c.attempts == 0) | (_OTHER.c.id < outbox.c.id)
)
_BEHIND = exists().where(
    _SAME_ADDRESS,
    _OTHER.c.id >= bindparam("oldest"),  # This spares reading the address's whole past.
    _OTHER.c.due_at.is_not(None),
    _IN_FLIGHT | _RETRIED_FIRST,
)
_OVERTAKEN = exists().where(
    _SAME_ADDRESS,
    _OTHER.c.id > outbox.c.id,
    _OTHER.c.state.in_(_WENT),
    tuple_(_OTHER.c.diary_id, _OTHER.c.page) > tuple_(outbox.c.diary_id, outbox.c.page),
)
_OWED_ON_CHANNEL = (outbox.c.channel == bindparam("channel")) & _OWED
_OLDEST = select(
    *(
        select(func.min(outbox.c.id)).where(_OWED_ON_CHANNEL, outbox.c.priority == priority).scalar_subquery()
        for priority in (URGENT, SCHEDULED)
    )
)
_DUE = (
    select(outbox, _OVERTAKEN.label("overtaken"))
    .where(_OWED_ON_CHANNEL, outbox.c.due_at <= bindparam("now"), ~_BEHIND)
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, of=outbox)
)
_ADD = insert(outbox)
_CHANGE = update(outbox).where(outbox.c.id == bindparam("this"))
_CHANGE_IF_CLAIMED = _CHANGE.where(outbox.c.state == OutboxState.SENDING, outbox.c.attempts == bindparam("attempt"))
_ON_CHANNEL = select(outbox).where(outbox.c.channel == bindparam("channel"))
_BY_TOKEN = _ON_CHANNEL.where(outbox.c.token.in_(bindparam("tokens", expanding=True)))
_LATEST = _ON_CHANNEL.where(outbox.c.address == bindparam("address")).order_by(outbox.c.id.desc())
_LATEST = _LATEST.limit(bindparam("most"))
_PLACE = select(outbox.c.diary_id, outbox.c.page).where(outbox.c.id == bindparam("this"), outbox.c.page.is_not(None))


def _entry(row: dict[str, Any]) -> OutboxEntry:
    entry = OutboxEntry(**row)
    entry.kind = LetterKind(entry.kind)
    entry.state = OutboxState(entry.state)
    entry.failure = Failure(entry.failure) if entry.failure else None
    return entry


def _entries(work: Work, query: Executable, **values: Any) -> list[OutboxEntry]:
    found = work.connection.execute(query, values)
    names = field_names(found.keys())
    entries = [_entry(dict(zip(names, row, strict=True))) for row in found.all()]
    for bundle_id in {entry.bundle_id for entry in entries if entry.bundle_id}:
        held = bundles.contents(work, bundle_id)
        for entry in entries:
            entry.letter = entry.letter or held.get(bundles.Member(outbox, entry.id).name, b"").decode()
    return entries


def _to(*addresses: Address) -> ColumnElement[bool]:
    return is_at(outbox.c.channel, outbox.c.address, addresses)


# Writing.


def add(
    work: Work,
    to: Address,
    letter: Letter,
    kind: LetterKind,
    *,
    player_id: int | None = None,
    place: Place | None = None,
    token: str | None = None,
    thread: str = "",
    segments: int = 0,
    expires_at: float | None = None,
    already_sent: bool = False,
) -> None:
    """It is written with the rest of the work's changes."""
    row = {
        "channel": to.channel,
        "address": to.address,
        "kind": kind,
        "priority": kind.priority,
        "written_at": work.now,
        "state": OutboxState.SENT if already_sent else OutboxState.WAITING,
        "due_at": None if already_sent else work.now,
        "sent_at": work.now if already_sent else None,
        "by_clock": work.by_clock,
        "expires_at": expires_at,
        "attempts": 0,
        "strikes": 0,
        "segments": segments,
        "player_id": player_id,
        "diary_id": place and place[0],
        "page": place and place[1],
        "token": token,
        "thread": thread,
        "letter": LETTER.dump_json(letter).decode(),
    }
    work.defer(_ADD, row)
    work.wakes.add(to.channel)


def drop_waiting(work: Work, to: Address) -> None:
    work.flush()
    waiting = update(outbox).where(_to(to), outbox.c.state == OutboxState.WAITING)
    work.connection.execute(waiting.values(state=OutboxState.DROPPED, due_at=None, failure=Failure.STOPPED))


def replace_letter(work: Work, message_id: int, letter: Letter) -> None:
    work.connection.execute(_CHANGE, {"this": message_id, "letter": LETTER.dump_json(letter).decode()})


def readdress(work: Work, entry: OutboxEntry, to: Address, letter: Letter, token: str | None) -> None:
    """Start a message afresh on a channel that counts no segments."""
    afresh = Progress(OutboxState.WAITING, work.now, 0, None, None, None, None)
    change = {"letter": LETTER.dump_json(letter).decode(), "token": token, "thread": "", "segments": 0, "attempts": 0}
    work.connection.execute(_CHANGE, _change(work, entry, afresh) | to._asdict() | change)
    work.wakes.add(to.channel)


def put_off(work: Work, entry: OutboxEntry, until: float) -> None:
    """It keeps back nothing else to its address meanwhile."""
    attempts = entry.attempts and max(entry.attempts, ATTEMPTS_THAT_HOLD_ORDER)
    change = {"this": entry.id, "state": OutboxState.WAITING, "due_at": until, "attempts": attempts}
    work.connection.execute(_CHANGE, change)


def hold_over(work: Work, entry: OutboxEntry, until: float, failure: Failure, why: str) -> None:
    """Put off a text that has not been paid for."""
    waiting = Progress(OutboxState.WAITING, until, entry.strikes, entry.in_doubt_since, entry.provider_id, failure, why)
    work.connection.execute(_CHANGE, _change(work, entry, waiting) | {"attempts": 0})


# Sending.


def due(work: Work, channel: str, most: int) -> list[OutboxEntry]:
    """What could go now, replies first, locked. An address with a message in flight or being retried is left out."""
    oldest = min(filter(None, work.connection.execute(_OLDEST, {"channel": channel}).one()), default=None)
    if not oldest:
        return []
    return _entries(work, _DUE, channel=channel, now=work.now, most=most, oldest=oldest)


def claim(work: Work, claimed: Sequence[tuple[OutboxEntry, int]], until: float) -> None:
    """Begin an attempt at each, given with its strikes. Each is in doubt until that attempt is recorded."""
    rows = [
        {
            "this": entry.id,
            "state": OutboxState.SENDING,
            "due_at": until,
            "attempts": entry.attempts + 1,
            "strikes": strikes,
            "in_doubt_since": entry.in_doubt_since or work.now,
        }
        for entry, strikes in claimed
    ]
    work.connection.execute(_CHANGE, rows)


def extend_claim(work: Work, entry: OutboxEntry, until: float, strikes: int) -> bool:
    """`entry` is as it was before it was claimed. False if that claim has been lost."""
    change = {"this": entry.id, "attempt": entry.attempts + 1, "due_at": until, "strikes": strikes}
    return bool(work.connection.execute(_CHANGE_IF_CLAIMED, change).rowcount)


def end_claims(work: Work, ended: Sequence[tuple[OutboxEntry, Progress]]) -> None:
    """Each entry is as it was before it was claimed. One whose row has moved on since then changes nothing."""
    rows = []
    for entry, progress in ended:
        if _leaves_no_trace(entry, progress):
            move_on(work, entry, progress)
        else:
            rows.append(_change(work, entry, progress) | {"attempt": entry.attempts + 1})
    if rows:
        work.connection.execute(_CHANGE_IF_CLAIMED, rows)


def move_on(work: Work, entry: OutboxEntry, progress: Progress) -> None:
    if _leaves_no_trace(entry, progress):
        work.connection.execute(delete(outbox).where(outbox.c.id == entry.id))
        work.wakes.add("scrub")
    else:
        work.connection.execute(_CHANGE, _change(work, entry, progress))


def _leaves_no_trace(entry: OutboxEntry, progress: Progress) -> bool:
    return entry.kind is LetterKind.FAREWELL and not progress.due_at


def _change(work: Work, entry: OutboxEntry, progress: Progress) -> dict[str, object]:
    sent_at = (entry.sent_at or work.now) if progress.state in _WENT else None
    change = {name: getattr(progress, name) for name in Progress.__dataclass_fields__}
    return change | {"this": entry.id, "sent_at": sent_at}


def unpaid_urgent_segments(work: Work, to: Address) -> tuple[int, int]:
    """Of the texts that would go before a new answer: those to this address, and those to others."""
    is_theirs = (outbox.c.address == to.address).label("is_theirs")
    found = select(is_theirs, func.sum(outbox.c.segments)).where(
        outbox.c.channel == to.channel, outbox.c.priority == URGENT, outbox.c.due_at <= work.now, outbox.c.attempts == 0
    )
    sums = dict(work.connection.execute(found.group_by(is_theirs)).all())
    return sums.get(True, 0), sums.get(False, 0)


def provider_ids(work: Work, to: Address) -> frozenset[str]:
    known = select(outbox.c.provider_id).where(_to(to), outbox.c.provider_id.is_not(None))
    return frozenset(work.connection.scalars(known))


# Looking up.


def get(work: Work, message_id: int) -> OutboxEntry | None:
    """It stays locked until the commit."""
    found = select(outbox).where(outbox.c.id == message_id)
    return next(iter(_entries(work, found.with_for_update() if work.locking else found)), None)


def by_token(work: Work, channel: str, tokens: Sequence[str]) -> list[OutboxEntry]:
    return _entries(work, _BY_TOKEN, channel=channel, tokens=tokens)


def by_provider_id(work: Work, to: Address, provider_id: str) -> OutboxEntry | None:
    is_among = (" " + outbox.c.provider_id + " ").contains(f" {provider_id} ", autoescape=True)
    return next(iter(_entries(work, _LATEST.where(is_among), **to._asdict(), most=1)), None)


def last_tried_by(work: Work, to: Address, at: float) -> OutboxEntry | None:
    tried = _LATEST.where(outbox.c.attempts > 0, outbox.c.written_at <= at)
    return next(iter(_entries(work, tried, **to._asdict(), most=1)), None)


def latest(work: Work, to: Address, most: int) -> list[OutboxEntry]:
    return _entries(work, _LATEST, channel=to.channel, address=to.address, most=most)


def latest_of_kind(work: Work, to: Address, kind: LetterKind) -> OutboxEntry | None:
    found = _entries(work, _LATEST.where(outbox.c.kind == kind), **to._asdict(), most=1)
    return found[0] if found else None


def went_after(work: Work, entry: OutboxEntry) -> bool:
    """Whether a later message has gone to its address."""
    later = exists().where(_to(entry.to), outbox.c.id > entry.id, outbox.c.state.in_(_WENT))
    return bool(work.connection.scalar(select(later)))


def place_of(work: Work, message_id: int) -> Place | None:
    row = work.connection.execute(_PLACE, {"this": message_id}).first()
    return (row.diary_id, row.page) if row else None


# Erasing.


def erase_player(work: Work, player_id: int, addresses: Collection[Address]) -> None:
    to_nobody_else = _to(*addresses) & ~exists().where(players.c.id == outbox.c.player_id)
    work.connection.execute(delete(outbox).where((outbox.c.player_id == player_id) | to_nobody_else))


def sweep(work: Work, before: float) -> None:
    """Remove settled answers to strangers."""
    work.connection.execute(delete(outbox).where(outbox.c.player_id.is_(None), ~_OWED, outbox.c.written_at < before))


def remove(work: Work, token: str) -> None:
    work.connection.execute(delete(outbox).where(outbox.c.token == token))


# For the operator.


def backlogs(work: Work) -> dict[str, Backlog]:
    found = select(outbox.c.channel, func.count(), func.min(outbox.c.written_at)).where(_OWED)
    rows = work.connection.execute(found.group_by(outbox.c.channel))
    return {channel: Backlog(size, work.now - oldest) for channel, size, oldest in rows}


def count_given_up(work: Work, since: float) -> dict[str, int]:
    """By channel."""
    found = select(outbox.c.channel, func.count()).where(_TROUBLED, outbox.c.written_at > since, ~_OWED)
    return dict(work.connection.execute(found.group_by(outbox.c.channel)).all())


def has_overdue(work: Work, channel: str, before: float) -> bool:
    """Whether one was due before this time, and is not held back by another to its address."""
    behind = exists().where(_SAME_ADDRESS, _OTHER.c.attempts > 0, _OTHER.c.due_at >= before)
    overdue = select(outbox.c.id).where(outbox.c.channel == channel, _OWED, outbox.c.due_at < before, ~behind)
    return bool(work.connection.scalar(overdue.limit(1)))


def troubled_since_last_success(
    work: Work, channel: str, priority: int, written: tuple[float, float], most: int
) -> list[OutboxEntry]:
    """Players' messages that have met a problem, newest first. A reply that goes does not vouch for prompts."""
    troubled = select(outbox).where(
        _TROUBLED,
        outbox.c.written_at.between(*written),
        outbox.c.channel == channel,
        outbox.c.player_id.is_not(None),
        outbox.c.priority == priority,
    )
    entries = _entries(work, troubled.order_by(outbox.c.written_at.desc(), outbox.c.id.desc()).limit(most))
    if not entries:
        return []
    went = select(func.max(outbox.c.id)).where(
        outbox.c.id > min(entry.id for entry in entries),
        outbox.c.channel == channel,
        outbox.c.priority >= priority,
        outbox.c.state.in_(_WENT),
    )
    last_went = work.connection.scalar(went) or 0
    return [entry for entry in entries if entry.id > last_went]


def latest_problems(work: Work, since: float, most: int) -> list[tuple[OutboxEntry, int]]:
    """For each problem, the newest message that has it, and how many do."""
    newest = func.max(outbox.c.id)
    causes = select(newest, func.count()).where(_TROUBLED, outbox.c.written_at > since).group_by(outbox.c.problem)
    counts = dict(work.connection.execute(causes.order_by(newest.desc()).limit(most)).all())
    found = select(outbox).where(outbox.c.id.in_(counts)).order_by(outbox.c.id.desc())
    return [(entry, counts[entry.id]) for entry in _entries(work, found)]


def retry(work: Work, ids: Sequence[int], since: float) -> int:
    """Send failed messages again: these, or with no ids all that were written since then. Raises `RequestRefused`."""
    willing = exists().where(
        contacts.c.channel == outbox.c.channel, contacts.c.address == outbox.c.address, contacts.c.stopped.is_(None)
    )
    needs = {
        "it has not failed": _TROUBLED,
        "it is being sent now": outbox.c.state != OutboxState.SENDING,
        "its address is stopped, or is not a player's": willing,
        "the next prompt has taken its place": outbox.c.expires_at.is_(None) | (outbox.c.expires_at > work.now),
    }
    chosen = update(outbox).where(*retryable(work.connection, outbox, ids, needs))
    if not ids:
        chosen = chosen.where(outbox.c.written_at > since)
    hurried = work.connection.execute(chosen.where(outbox.c.state == OutboxState.WAITING).values(due_at=work.now))
    # With no attempts to its name, a text is charged to the day's caps again.
    afresh = chosen.values(
        state=OutboxState.WAITING, due_at=work.now, attempts=0, strikes=0, failure=None, problem=None
    )
    revived = work.connection.execute(afresh.where(outbox.c.state.in_((OutboxState.FAILED, OutboxState.DROPPED))))
    return hurried.rowcount + revived.rowcount
