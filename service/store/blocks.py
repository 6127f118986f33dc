"""Who is blocked, by a player or by the operator, and the lines that players have heard from each other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, insert, select, update

from service.store import ledger
from service.store.tables import blocks, contacts, former_contacts, heard_lines, seats
from service.store.work import Work

_HEAR = insert(heard_lines)


@dataclass(frozen=True, slots=True)
class Heard:
    id: int
    player_id: int
    speaker_id: int
    name: str
    """The speaker's, as this player knew it. Empty where the line is this player's own reason for a report."""
    line: str
    """Empty where they only met."""
    heard_at: float
    reported_at: float | None


def hear(work: Work, player_id: int, speaker_id: int, name: str, line: str, at: float | None = None) -> None:
    row = {"player_id": player_id, "speaker_id": speaker_id, "name": name, "line": line, "heard_at": at or work.now}
    work.defer(_HEAR, row)


def _heard(work: Work, which: ColumnElement[bool]) -> list[Heard]:
    work.flush()
    rows = work.connection.execute(select(heard_lines).where(which).order_by(heard_lines.c.heard_at, heard_lines.c.id))
    return [Heard(**row) for row in rows.mappings()]


def heard_by(work: Work, player_id: int) -> list[Heard]:
    """Oldest first."""
    return _heard(work, (heard_lines.c.player_id == player_id) & (heard_lines.c.name != ""))


def seated_with(work: Work, player_id: int) -> Sequence[int]:
    theirs = select(seats.c.gathering_id).where(seats.c.player_id == player_id)
    others = select(seats.c.player_id).where(seats.c.gathering_id.in_(theirs), seats.c.player_id != player_id)
    return work.connection.scalars(others.distinct().order_by(seats.c.player_id)).all()


def report(work: Work, player_id: int, speaker_id: int, reason: str = "") -> None:
    if reason:
        hear(work, player_id, speaker_id, "", reason)
    work.flush()
    theirs = (heard_lines.c.player_id == player_id) & (heard_lines.c.speaker_id == speaker_id)
    work.connection.execute(update(heard_lines).where(theirs).values(reported_at=work.now))


def reported(work: Work) -> list[Heard]:
    return _heard(work, heard_lines.c.reported_at.is_not(None))


def close_reports(work: Work, speaker_id: int) -> bool:
    """Whether there were any."""
    open_ones = heard_lines.c.reported_at.is_not(None) & (heard_lines.c.speaker_id == speaker_id)
    return bool(work.connection.execute(update(heard_lines).where(open_ones).values(reported_at=None)).rowcount)


def addresses_of(work: Work, player_id: int) -> Sequence[str]:
    """Those that they have, and those that they have replaced."""
    present = select(contacts.c.address).where(contacts.c.player_id == player_id)
    former = select(former_contacts.c.address).where(former_contacts.c.player_id == player_id)
    return work.connection.scalars(present.union(former)).all()


def fingerprints_of(work: Work, blocked_id: int) -> Sequence[str]:
    """Those under which anyone has blocked this player, who may since have been erased."""
    return work.connection.scalars(select(blocks.c.fingerprint).where(blocks.c.blocked_id == blocked_id)).all()


def _naming(blocked_id: int | None, fingerprints: Collection[str]) -> ColumnElement[bool]:
    by_address = blocks.c.fingerprint.in_([one for one in fingerprints if one])
    return by_address | (blocks.c.blocked_id == blocked_id) if blocked_id else by_address


def add(work: Work, player_id: int | None, blocked_id: int | None, fingerprints: Collection[str]) -> None:
    """`player_id` is None for the operator."""
    row = {"player_id": player_id, "blocked_id": blocked_id}
    work.connection.execute(delete(blocks).where(blocks.c.player_id == player_id, _naming(blocked_id, fingerprints)))
    work.connection.execute(insert(blocks), [row | {"fingerprint": one} for one in fingerprints or [""]])
    work.wakes.add(ledger.WAKE)


def remove(work: Work, player_id: int | None, blocked_id: int | None, fingerprints: Collection[str]) -> bool:
    """Lift a block from all of that person's addresses. Returns whether there was one."""
    named = (blocks.c.player_id == player_id) & _naming(blocked_id, fingerprints)
    people = work.connection.scalars(select(blocks.c.blocked_id).where(named)).all()
    theirs = (blocks.c.player_id == player_id) & blocks.c.blocked_id.in_([one for one in people if one])
    work.wakes.add(ledger.WAKE)
    return bool(work.connection.execute(delete(blocks).where(named | theirs)).rowcount)


def blockers(work: Work, blocked_id: int | None, fingerprints: Collection[str]) -> set[int | None]:
    """Who has blocked this player or these addresses. None is the operator."""
    return set(work.connection.scalars(select(blocks.c.player_id).where(_naming(blocked_id, fingerprints))))


def blocked_by(work: Work, player_id: int) -> set[int | None]:
    return set(work.connection.scalars(select(blocks.c.blocked_id).where(blocks.c.player_id == player_id)))
