"""State that several players share: a meeting, or a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, delete, insert, select, update

from service.store.records import Player
from service.store.statements import earliest
from service.store.tables import gatherings, seats
from service.store.work import Work

_DUE = (
    select(gatherings.c.id)
    .where(gatherings.c.due_at.is_not(None), gatherings.c.due_at <= bindparam("now"))
    .order_by(gatherings.c.due_at, gatherings.c.id)
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)


@dataclass(slots=True)
class Gathering:
    id: int
    kind: str
    state: str
    """JSON, in a form that its kind decides."""
    due_at: float | None
    """When the schedule should call on it."""


def start(work: Work, kind: str, state: str, due_at: float | None, *members: Player) -> Gathering:
    row = {"kind": kind, "state": state, "due_at": due_at}
    gathering_id = work.connection.execute(insert(gatherings).returning(gatherings.c.id), row).scalar_one()
    gathering = Gathering(gathering_id, kind, state, due_at)
    for player in members:
        seat(work, gathering, player)
    return gathering


def seat(work: Work, gathering: Gathering, player: Player) -> None:
    work.connection.execute(insert(seats), {"gathering_id": gathering.id, "player_id": player.id})


def unseat(work: Work, gathering: Gathering, player: Player) -> None:
    work.connection.execute(delete(seats).where(seats.c.gathering_id == gathering.id, seats.c.player_id == player.id))


def get(work: Work, gathering_id: int) -> Gathering | None:
    """It stays locked until the commit."""
    return next(iter(_load(work, select(gatherings).where(gatherings.c.id == gathering_id))), None)


def of(work: Work, player: Player) -> list[Gathering]:
    """Those at which a player sits, newest first, locked."""
    found = select(gatherings).join(seats).where(seats.c.player_id == player.id).order_by(gatherings.c.id.desc())
    return _load(work, found)


def _load(work: Work, found: Select[*tuple[Any, ...]]) -> list[Gathering]:
    rows = work.connection.execute(found.with_for_update(of=gatherings) if work.locking else found)
    return [Gathering(**row) for row in rows.mappings()]


def due(work: Work, most: int) -> Sequence[int]:
    """Those whose time has come, locked, less any that another process has."""
    return work.connection.scalars(_DUE, {"now": work.now, "most": most}).all()


def earliest_due(work: Work) -> float | None:
    return earliest(work.connection, gatherings.c.due_at)


def put_off(work: Work, gathering_id: int, until: float) -> None:
    work.connection.execute(update(gatherings).where(gatherings.c.id == gathering_id).values(due_at=until))


def save(work: Work, gathering: Gathering) -> None:
    changed = update(gatherings).where(gatherings.c.id == gathering.id)
    work.connection.execute(changed.values(state=gathering.state, due_at=gathering.due_at))


def end(work: Work, gathering: Gathering) -> None:
    work.connection.execute(delete(gatherings).where(gatherings.c.id == gathering.id))
