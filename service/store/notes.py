"""What the service remembers for itself."""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete, select, update

from service.store.statements import overwrite, upsert
from service.store.tables import notes
from service.store.work import Work

HEARTBEAT = "beat:"
SCHEDULE_HEARTBEAT = HEARTBEAT + "schedule"
RESTORED = "restored"
"""Its value is the time at which the backup was made, and it was noted as that was restored."""
CLOCK_SLACK = 60
"""Seconds by which machines that share the database may disagree about the time."""

_GET = select(notes.c.value).where(notes.c.key == bindparam("key"))
_PUT = overwrite(notes)
_HOLD = upsert(
    notes,
    lambda insert: insert.on_conflict_do_update(index_elements=["key"], set_={"value": notes.c.value}).returning(
        notes.c.value
    ),
)


@dataclass(frozen=True, slots=True)
class Note:
    value: str
    noted_at: float


def get(work: Work, key: str) -> str | None:
    return work.connection.execute(_GET, {"key": key}).scalar()


def put(work: Work, key: str, value: str) -> None:
    work.connection.execute(_PUT(work.connection), {"key": key, "value": value, "noted_at": work.now})


def hold(work: Work, key: str, default: str) -> str:
    """The note, made if it is missing. No other transaction can hold it until this one ends."""
    values = {"key": key, "value": default, "noted_at": work.now}
    return str(work.connection.execute(_HOLD(work.connection), values).scalar_one())


def dated(work: Work, key: str) -> Note | None:
    row = work.connection.execute(select(notes.c.value, notes.c.noted_at).where(notes.c.key == key)).mappings().first()
    return Note(**row) if row else None


def amend(work: Work, key: str, value: str) -> None:
    """Change a note, and leave its time as it is."""
    work.connection.execute(update(notes).where(notes.c.key == key).values(value=value))


def sweep(work: Work, prefix: str, before: float) -> None:
    work.connection.execute(delete(notes).where(notes.c.key.startswith(prefix), notes.c.noted_at < before))
