"""The inbox: every message as it arrived, and what became of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Executable, RowMapping, bindparam, delete, exists, func, insert, select, update

from service.channels.base import Address, Arrival
from service.store import bundles
from service.store.statements import earliest, is_at, retryable, upsert
from service.store.tables import inbox, inbox_rests
from service.store.work import Work

OPENING = 1_100_000
"""The bytes of a message that are in its row. The rest is read only by those who need it."""


class InboxState(StrEnum):
    NEW = "new"
    DONE = "done"
    IGNORED = "ignored"
    HELD = "held"
    """It may be a player's, who has not been asked yet."""
    ASKED = "asked"
    REFUSED = "refused"
    """Its words could not go on a page, and are kept for EXPORT."""
    ASIDE = "aside"
    """It could not be read, and waits for the operator."""
    ERASED = "erased"
    """Only its key is left, by which a replay is known."""


@dataclass(frozen=True, slots=True)
class InboxEntry:
    """A row, less the message itself."""

    id: int
    channel: str
    sender: str
    received_at: float
    state: InboxState
    attempts: int
    player_id: int | None
    """On a new message, the player who has confirmed that it is theirs."""
    problem: str | None
    text: str | None
    """Its words, if they are held or refused."""
    has_files: bool
    """It has some, or is large enough to, and so may be slow to read."""


_ENTRY = inbox.c[tuple(InboxEntry.__dataclass_fields__)]
_ARRIVAL = select(inbox.c.bundle_id, *inbox.c[tuple(Arrival.__dataclass_fields__)])
_ARRIVAL = _ARRIVAL.where(inbox.c.id == bindparam("this"))
_ERASED = {
    "state": InboxState.ERASED,
    "sender": "",
    "recipient": "",
    "raw": b"",
    **dict.fromkeys(("player_id", "due_at", "problem", "text", "bundle_id")),
}
_UNREAD = inbox.c.due_at.is_not(None)
_SET_ASIDE = inbox.c.problem.is_not(None) & (inbox.c.state == InboxState.ASIDE)
_DUE = _UNREAD & (inbox.c.due_at <= bindparam("now"))
_EARLIER = inbox.alias("earlier")
_BEHIND = exists().where(
    _EARLIER.c.due_at.is_not(None),
    _EARLIER.c.id < inbox.c.id,
    _EARLIER.c.channel == inbox.c.channel,
    _EARLIER.c.sender == inbox.c.sender,
)

_ADD = upsert(inbox, lambda insert: insert.on_conflict_do_nothing().returning(inbox.c.id))
_CHANGE = update(inbox).where(inbox.c.id == bindparam("this"))
_CHANGE_IF_NEW = _CHANGE.where(inbox.c.state == InboxState.NEW)
_COUNT_ATTEMPT = _CHANGE_IF_NEW.where(_DUE).values(attempts=inbox.c.attempts + 1).returning(*_ENTRY)
_NEXT = select(inbox.c.id).where(_DUE, inbox.c.has_files == bindparam("files"), ~_BEHIND)
_NEXT = _NEXT.order_by(inbox.c.id).limit(bindparam("most"))
_UNREAD_SENDERS = select(inbox.c.channel, inbox.c.sender).where(
    _UNREAD, inbox.c.sender.in_(bindparam("senders", expanding=True))
)


def _entries(work: Work, query: Executable, **values: Any) -> list[InboxEntry]:
    return list(map(_entry, work.connection.execute(query, values).mappings()))


def _entry(row: RowMapping) -> InboxEntry:
    return replace(InboxEntry(**row), state=InboxState(row["state"]))


def _from(addresses: Collection[Address]) -> ColumnElement[bool]:
    return is_at(inbox.c.channel, inbox.c.sender, addresses)


# Storing and reading.


def add(
    work: Work, arrival: Arrival, received_at: float, *, has_files: bool = False, done_for: int | None = None
) -> int | None:
    """The new row's id, or None for a message that we have already. `done_for` settles it as that player's."""
    row = {
        "channel": arrival.channel,
        "key": arrival.key,
        "sender": arrival.sender,
        "recipient": arrival.recipient,
        "raw": arrival.raw[:OPENING],
        "received_at": received_at,
        "state": InboxState.DONE if done_for else InboxState.NEW,
        "due_at": None if done_for else work.now,
        "player_id": done_for,
        "attempts": 0,
        "has_files": has_files,
    }
    message_id: int | None = work.connection.execute(_ADD(work.connection), row).scalar()
    if message_id and len(arrival.raw) > OPENING:
        work.connection.execute(insert(inbox_rests), {"message_id": message_id, "raw": arrival.raw[OPENING:]})
    return message_id


def arrival(work: Work, message_id: int) -> Arrival:
    found = opening(work, message_id)
    rest = select(inbox_rests.c.raw).where(inbox_rests.c.message_id == message_id)
    return replace(found, raw=found.raw + (work.connection.scalar(rest) or b"")) if is_cut(found) else found


def is_cut(opened: Arrival) -> bool:
    return len(opened.raw) == OPENING


def size(work: Work, message_id: int, opened: Arrival) -> int:
    rest = select(func.length(inbox_rests.c.raw)).where(inbox_rests.c.message_id == message_id)
    return len(opened.raw) + ((work.connection.scalar(rest) or 0) if is_cut(opened) else 0)


def opening(work: Work, message_id: int) -> Arrival:
    """The message, or the start of a large one."""
    bundle_id, *fields = work.connection.execute(_ARRIVAL, {"this": message_id}).one()
    found = Arrival(*fields)
    if bundle_id:
        return replace(found, raw=bundles.contents(work, bundle_id).get(bundles.Member(inbox, message_id).name, b""))
    return found


def next_to_read(work: Work, most: int, *, with_files: bool) -> Sequence[int]:
    """One for each sender, since a sender's messages are read in the order in which they were stored."""
    return work.connection.scalars(_NEXT, {"now": work.now, "most": most, "files": with_files}).all()


def with_unread(work: Work, addresses: Collection[Address]) -> set[Address]:
    rows = work.connection.execute(_UNREAD_SENDERS, {"senders": [one.address for one in addresses]})
    return {Address(row.channel, row.sender) for row in rows}


def count_attempt(work: Work, message_id: int) -> InboxEntry | None:
    """None if it is no longer due."""
    return next(iter(_entries(work, _COUNT_ATTEMPT, this=message_id, now=work.now)), None)


def put_off(work: Work, message_id: int, until: float) -> None:
    work.connection.execute(_CHANGE, {"this": message_id, "due_at": until})


def mark_has_files(work: Work, message_id: int) -> None:
    """It is due again at once, and the try that found them does not count."""
    marked = _CHANGE_IF_NEW.values(has_files=True, due_at=work.now, attempts=inbox.c.attempts - 1)
    work.connection.execute(marked, {"this": message_id})
    work.wakes.add("inbox")


def claim(work: Work, message_id: int) -> bool:
    """False if another process has taken this message's turn since we began reading it."""
    return bool(work.connection.execute(_CHANGE_IF_NEW, {"this": message_id, "state": InboxState.DONE}).rowcount)


def settle(work: Work, message_id: int, state: InboxState, player_id: int | None, text: str | None) -> None:
    if state is InboxState.ERASED:
        erase(work, message_id)
        return
    change = {"this": message_id, "state": state, "player_id": player_id, "text": text, "due_at": None, "problem": None}
    work.connection.execute(_CHANGE, change)


def set_aside(work: Work, message_id: int, problem: str) -> bool:
    """False if it has been dealt with meanwhile."""
    change = {"this": message_id, "state": InboxState.ASIDE, "due_at": None, "problem": problem}
    return bool(work.connection.execute(_CHANGE_IF_NEW, change).rowcount)


def id_of(work: Work, channel: str, key: str) -> int | None:
    found = select(inbox.c.id).where(inbox.c.channel == channel, inbox.c.key == key)
    return work.connection.execute(found).scalar()


def state_of(work: Work, channel: str, key: str) -> InboxState | None:
    """None for a message that has never come."""
    state = work.connection.scalar(select(inbox.c.state).where(inbox.c.channel == channel, inbox.c.key == key))
    return InboxState(state) if state else None


# A player's own.


def of_player(work: Work, player_id: int, state: InboxState, most: int | None = None) -> list[InboxEntry]:
    """Oldest first."""
    found = select(*_ENTRY).where(inbox.c.player_id == player_id, inbox.c.state == state)
    return _entries(work, found.order_by(inbox.c.id).limit(most))


def has_refused(work: Work, player_id: int) -> bool:
    found = exists().where(inbox.c.player_id == player_id, inbox.c.state == InboxState.REFUSED)
    return bool(work.connection.scalar(select(found)))


def among(work: Work, player_id: int, ids: Collection[int]) -> list[InboxEntry]:
    """Those of these messages that are the player's, newest first."""
    found = select(*_ENTRY).where(inbox.c.id.in_(ids), inbox.c.player_id == player_id)
    return _entries(work, found.order_by(inbox.c.id.desc()))


def last_before(work: Work, player_id: int, message_id: int) -> int:
    """The id of the player's message before this one, or 0."""
    found = select(func.max(inbox.c.id)).where(inbox.c.player_id == player_id, inbox.c.id < message_id)
    return work.connection.scalar(found) or 0


def latest(work: Work, player_id: int, addresses: Collection[Address], most: int) -> list[InboxEntry]:
    found = select(*_ENTRY).where(_theirs(player_id, addresses))
    return _entries(work, found.order_by(inbox.c.id.desc()).limit(most))


def _theirs(player_id: int, addresses: Collection[Address]) -> ColumnElement[bool]:
    return (inbox.c.player_id == player_id) | (inbox.c.player_id.is_(None) & _from(addresses))


def senders(work: Work, player_id: int) -> set[Address]:
    found = select(inbox.c.channel, inbox.c.sender).where(inbox.c.player_id == player_id).distinct()
    return {Address(row.channel, row.sender) for row in work.connection.execute(found)}


def mark_asked(work: Work, ids: Sequence[int]) -> None:
    work.connection.execute(update(inbox).where(inbox.c.id.in_(ids)).values(state=InboxState.ASKED))


def release(work: Work, ids: Sequence[int]) -> None:
    """Have confirmed messages read again. Their `player_id` now vouches for them."""
    _read_again(work, inbox.c.id.in_(ids), inbox.c.state == InboxState.ASKED)


def _read_again(work: Work, *chosen: ColumnElement[bool]) -> int:
    again = update(inbox).where(*chosen).values(state=InboxState.NEW, due_at=work.now, attempts=0, problem=None)
    work.wakes.add("inbox")
    return work.connection.execute(again).rowcount


# Erasing.


def _drop_rests(work: Work) -> None:
    """Of the messages that have lost their openings."""
    is_whole = exists().where(inbox.c.id == inbox_rests.c.message_id, func.length(inbox.c.raw) == OPENING)
    work.connection.execute(delete(inbox_rests).where(~is_whole))


def erase(work: Work, message_id: int) -> None:
    work.connection.execute(_CHANGE, {"this": message_id, **_ERASED})
    _drop_rests(work)


def cut_short(work: Work, message_id: int, opening: bytes) -> None:
    work.connection.execute(_CHANGE, {"this": message_id, "raw": opening})
    _drop_rests(work)


def erase_player(work: Work, player_id: int, addresses: Collection[Address]) -> None:
    work.connection.execute(update(inbox).where(_theirs(player_id, addresses)).values(_ERASED))
    _drop_rests(work)


def sweep(work: Work, before: float) -> None:
    """Erase strangers' and automatic messages. Held mail whose code has long expired keeps only its words."""
    old = update(inbox).where(inbox.c.received_at < before)
    from_strangers = inbox.c.player_id.is_(None) & (inbox.c.state == InboxState.DONE)
    work.connection.execute(old.where((inbox.c.state == InboxState.IGNORED) | from_strangers).values(_ERASED))
    work.connection.execute(old.where(inbox.c.state == InboxState.ASKED, inbox.c.raw != b"").values(raw=b""))
    _drop_rests(work)


def remove(work: Work, ids: Collection[int]) -> None:
    work.connection.execute(delete(inbox).where(inbox.c.id.in_(ids)))


# For the operator.


def last_id(work: Work) -> int:
    return work.connection.scalar(select(func.max(inbox.c.id))) or 0


def raw_since(work: Work, channel: str, after_id: int) -> dict[int, bytes]:
    found = select(inbox.c.id, inbox.c.raw).where(inbox.c.id > after_id, inbox.c.channel == channel)
    return {row.id: row.raw for row in work.connection.execute(found)}


def oldest_due(work: Work) -> float | None:
    return earliest(work.connection, inbox.c.due_at)


def count_unread(work: Work) -> int:
    return work.connection.execute(select(func.count()).where(_UNREAD)).scalar_one()


def has_unread_files(work: Work) -> bool:
    return bool(work.connection.scalar(select(exists().where(_UNREAD, inbox.c.has_files))))


def count_set_aside(work: Work) -> int:
    return work.connection.execute(select(func.count()).where(_SET_ASIDE)).scalar_one()


def latest_set_aside(work: Work, most: int) -> list[InboxEntry]:
    return _entries(work, select(*_ENTRY).where(_SET_ASIDE).order_by(inbox.c.received_at.desc()).limit(most))


def retry(work: Work, ids: Sequence[int]) -> int:
    """Have set-aside messages read again: these, or with no ids all of them. Raises `RequestRefused`."""
    return _read_again(work, *retryable(work.connection, inbox, ids, {"it is not set aside": _SET_ASIDE}))
