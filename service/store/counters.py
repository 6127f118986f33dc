"""Daily tallies, behind every cap and rate limit, and the record of usage. A day is a UTC day."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import bindparam, delete, select

from service.store.statements import upsert
from service.store.tables import counters
from service.store.work import Work

DAY = 86_400
_KEPT = "kept:"
"""Begins the name of a tally that is never swept."""


def _adding(insert: Any) -> Any:
    total = counters.c.total + insert.excluded.total
    return insert.on_conflict_do_update(index_elements=counters.primary_key.columns, set_={"total": total})


_ADD = upsert(counters, _adding)
_COUNT = upsert(counters, lambda insert: _adding(insert).returning(counters.c.total))
_TOTALS = select(counters.c.subject, counters.c.total).where(
    counters.c.day == bindparam("day"),
    counters.c.name == bindparam("name"),
    counters.c.subject.in_(bindparam("subjects", expanding=True)),
)


def today(work: Work) -> int:
    return int(work.now // DAY)


def count(work: Work, name: str, subject: str = "") -> int:
    """Add one, and return today's total."""
    values = {"day": today(work), "name": name, "subject": subject, "total": 1}
    return int(work.connection.execute(_COUNT(work.connection), values).scalar_one())


def add(work: Work, name: str, amounts: Mapping[str, int]) -> None:
    rows = [{"day": today(work), "name": name, "subject": subject, "total": n} for subject, n in amounts.items()]
    if rows:
        work.connection.execute(_ADD(work.connection), rows)


def totals(work: Work, name: str, subjects: Iterable[str]) -> dict[str, int]:
    found = dict.fromkeys(subjects, 0)
    rows = work.connection.execute(_TOTALS, {"day": today(work), "name": name, "subjects": list(found)})
    return found | {row.subject: row.total for row in rows}


def total(work: Work, name: str, subject: str = "") -> int:
    return totals(work, name, [subject])[subject]


def keep(work: Work, channel: str, measure: str, amount: int) -> None:
    """Add to a channel's lasting tally. It is written with the rest of the work's changes."""
    row = {"day": today(work), "name": f"{_KEPT}{channel}:{measure}", "subject": "", "total": amount}
    work.defer(_ADD(work.connection), row)


def kept(work: Work) -> Iterator[tuple[int, str, str, int]]:
    """Every lasting tally's day, channel, measure and total, oldest first."""
    found = select(counters).where(counters.c.name.startswith(_KEPT)).order_by(counters.c.day, counters.c.name)
    for row in work.connection.execute(found):
        _, channel, measure = row.name.split(":")
        yield row.day, channel, measure, row.total


def forget(work: Work, subjects: Iterable[str]) -> None:
    work.connection.execute(delete(counters).where(counters.c.subject.in_(subjects)))


def sweep(work: Work) -> None:
    old = delete(counters).where(counters.c.day < today(work) - 1, ~counters.c.name.startswith(_KEPT))
    work.connection.execute(old)
