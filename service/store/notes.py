"""What the service remembers for itself."""

from sqlalchemy import bindparam, select

from service.store.statements import overwrite, upsert
from service.store.tables import notes
from service.store.work import Work

_GET = select(notes.c.value).where(notes.c.key == bindparam("key"))
_PUT = overwrite(notes)
_HOLD = upsert(
    notes,
    lambda insert: insert.on_conflict_do_update(index_elements=["key"], set_={"value": notes.c.value}).returning(
        notes.c.value
    ),
)


def get(work: Work, key: str) -> str | None:
    return work.connection.execute(_GET, {"key": key}).scalar()


def put(work: Work, key: str, value: str) -> None:
    work.connection.execute(_PUT(work.connection), {"key": key, "value": value, "noted_at": work.now})


def hold(work: Work, key: str, default: str) -> str:
    """The note, made if it is missing. No other transaction can hold it until this one ends."""
    values = {"key": key, "value": default, "noted_at": work.now}
    return str(work.connection.execute(_HOLD(work.connection), values).scalar_one())
