"""Questions about players and their addresses that are answered without loading a diary."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import bindparam, case, exists, func, select, update

from service.channels.base import Address
from service.store.records import Contact
from service.store.statements import earliest, is_at, overwrite
from service.store.tables import contacts, former_contacts, players
from service.store.work import Work

STATES = ("active", "paused", "stopped", "joining", "blocked")
_STATE = case(
    (players.c.blocked_at.is_not(None), "blocked"),
    (~exists().where(contacts.c.player_id == players.c.id, contacts.c.stopped.is_(None)).correlate(players), "stopped"),
    (players.c.diary_id.is_(None), "joining"),
    (players.c.paused.is_not(None), "paused"),
    else_="active",
).label("state")

_CONTACT = select(contacts).where(
    contacts.c.channel == bindparam("channel"), contacts.c.address == bindparam("address")
)
_FORMER_OWNER = select(former_contacts.c.player_id).where(
    former_contacts.c.channel == bindparam("channel"), former_contacts.c.address == bindparam("address")
)
_KEEP_FORMER = overwrite(former_contacts)
_DUE = (
    select(players.c.id)
    .where(players.c.due_at.is_not(None), players.c.due_at <= bindparam("now"))
    .order_by(players.c.due_at, players.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    state: str
    due_at: float | None
    addresses: list[str]


def contact(work: Work, at: Address) -> Contact | None:
    """A copy, to which changes are not written."""
    row = work.connection.execute(_CONTACT, at._asdict()).mappings().first()
    return Contact(**row) if row else None


def in_use(work: Work, addresses: Collection[Address]) -> set[Address]:
    found = select(contacts.c.channel, contacts.c.address).where(
        is_at(contacts.c.channel, contacts.c.address, addresses)
    )
    return {Address(**row) for row in work.connection.execute(found).mappings()}


def keep_former(work: Work, replaced: Contact) -> None:
    work.connection.execute(_KEEP_FORMER(work.connection), replaced.at._asdict() | {"player_id": replaced.player_id})


def former_owner(work: Work, at: Address) -> int | None:
    """The player who had this address until another took its place."""
    return work.connection.execute(_FORMER_OWNER, at._asdict()).scalar()


def owners(work: Work, addresses: Sequence[str]) -> Sequence[int]:
    """The players who have any of these, on any channel."""
    found = select(contacts.c.player_id).where(contacts.c.address.in_(addresses)).distinct()
    return work.connection.scalars(found).all()


def hours(work: Work, player_ids: Collection[int]) -> dict[int, tuple[str, int]]:
    """Each player's zone, and the minute of their prompt."""
    found = select(players.c.id, players.c.zone, players.c.minute).where(players.c.id.in_(player_ids))
    return {row.id: (row.zone, row.minute) for row in work.connection.execute(found)}


def reachable_on(work: Work, channel: str) -> list[tuple[Contact, str]]:
    """Every address on a channel that may be written to, with its player's zone."""
    found = select(contacts.c.address, players.c.id, players.c.zone).join_from(contacts, players)
    found = found.where(
        contacts.c.channel == channel,
        contacts.c.confirmed,
        contacts.c.stopped.is_(None),
        players.c.blocked_at.is_(None),
    )
    return [(Contact(row.address, channel, row.id), row.zone) for row in work.connection.execute(found)]


def seeking(work: Work) -> Sequence[int]:
    """Those who are waiting to meet anyone, longest first."""
    waiting = select(players.c.id).where(players.c.seeking_until > work.now).order_by(players.c.seeking_until)
    return work.connection.scalars(waiting).all()


def never_answered(work: Work, before: float, most: int) -> Sequence[int]:
    """Sign-ups from before this time whose address has not been confirmed."""
    confirmed = exists().where(contacts.c.player_id == players.c.id, contacts.c.confirmed)
    found = select(players.c.id).where(players.c.diary_id.is_(None), players.c.joined_at < before, ~confirmed)
    return work.connection.scalars(found.limit(most)).all()


def due(work: Work, most: int) -> Sequence[int]:
    """Those whose time has come, locked, less any that another process has."""
    return work.connection.scalars(_DUE, {"now": work.now, "most": most}).all()


def earliest_due(work: Work) -> float | None:
    return earliest(work.connection, players.c.due_at)


def latest_due(work: Work, until: float) -> float | None:
    latest: float | None = work.connection.scalar(select(func.max(players.c.due_at)).where(players.c.due_at <= until))
    return latest


def put_off(work: Work, player_id: int, until: float, problem: str) -> None:
    """For a player whose prompt could not be made."""
    work.connection.execute(update(players).where(players.c.id == player_id).values(due_at=until, problem=problem))


def first_put_off(work: Work, until: float) -> tuple[int, str] | None:
    """A player whose prompt could not be made and is tried again by this time, with the problem."""
    found = select(players.c.id, players.c.problem).where(players.c.due_at <= until, players.c.problem.is_not(None))
    row = work.connection.execute(found.limit(1)).first()
    return (row.id, row.problem) if row else None


def has(work: Work, player_id: int) -> bool:
    return bool(work.connection.scalar(select(players.c.id).where(players.c.id == player_id)))


def state_of(work: Work, player_id: int) -> str:
    return str(work.connection.scalar(select(_STATE).select_from(players).where(players.c.id == player_id)))


def count_by_state(work: Work) -> dict[str, int]:
    states = select(_STATE).select_from(players).subquery()
    rows = work.connection.execute(select(states.c.state, func.count()).group_by(states.c.state))
    return dict.fromkeys(STATES, 0) | dict(rows.all())


def everyone(work: Work, state: str | None) -> Iterator[Listed]:
    known = contacts.alias()
    found = select(players.c.id, _STATE, players.c.due_at, known.c.address).join_from(players, known)
    if state:
        found = found.where(_STATE.in_([state]))
    with work.connection.execute(
        found.order_by(players.c.id, known.c.channel).execution_options(yield_per=1000)
    ) as rows:
        for player, theirs in groupby(rows, lambda row: (row.id, row.state, row.due_at)):
            yield Listed(*player, [row.address for row in theirs])
