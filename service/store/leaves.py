"""All that is on a run of pages, in one query. A burst of digests asks this once for each player."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Executable,
    LargeBinary,
    Table,
    bindparam,
    cast,
    func,
    insert,
    literal_column,
    null,
    select,
    union_all,
)

from engine.diary import Page
from service.store import old_pages
from service.store.records import Notebook
from service.store.tables import PASSAGE_ORDER, pages, passages, photos
from service.store.work import PAGE, Work

_PAGE, _PASSAGE, _PHOTO = range(3)
_EARLIER_STORIES = 14


@dataclass(slots=True)
class Contents:
    """By page number."""

    pages: dict[int, Page] = field(default_factory=dict)
    passages: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    photos: defaultdict[int, list[tuple[int, int, int, int]]] = field(default_factory=lambda: defaultdict(list))
    """Each is (id, width, height, bytes)."""


def _constant(value: object) -> ColumnElement[Any]:
    return literal_column(repr(value))


def _query(first: ColumnElement[int], last: ColumnElement[int], *, with_pages: bool) -> Executable:
    def among(table: Table) -> ColumnElement[bool]:
        start = first - _EARLIER_STORIES if with_pages and table is passages else first
        return (table.c.diary_id == bindparam("diary")) & table.c.number.between(start, last)

    none = [_constant(0)] * 3
    unpacked = cast(null(), LargeBinary)
    sizes = photos.c.width, photos.c.height, func.length(photos.c.jpeg)
    parts = [
        select(_constant(_PASSAGE), passages.c.number, PASSAGE_ORDER, passages.c.text, unpacked, *none).where(
            among(passages), passages.c.struck_by.is_(None)
        ),
        select(_constant(_PHOTO), photos.c.number, photos.c.id, _constant(""), unpacked, *sizes).where(among(photos)),
    ]
    if with_pages:
        parts.append(
            select(_constant(_PAGE), pages.c.number, _constant(0), *old_pages.STORED, *none).where(among(pages))
        )
    return union_all(*parts).order_by(literal_column("3"))


_ADD_STORY = insert(passages)
_NUMBERED = _query(bindparam("first"), bindparam("last"), with_pages=False)
_EARLIER = pages.alias("earlier")
_LAST_BEFORE = (
    select(_EARLIER.c.number)
    .where(_EARLIER.c.diary_id == bindparam("diary"), _EARLIER.c.date < bindparam("day"))
    .order_by(_EARLIER.c.number.desc())
    .limit(1)
)
_SINCE = _query(func.coalesce(_LAST_BEFORE.scalar_subquery(), 0), bindparam("last"), with_pages=True)


def on(work: Work, notebook: Notebook, first: int, last: int) -> Contents:
    """The stories and photos of the pages with these numbers."""
    return _read(work, _NUMBERED, {"diary": notebook.id, "first": first, "last": last})


def since(work: Work, notebook: Notebook, day: date) -> Contents:
    """The pages too, from the last one before this date, with any that this work has yet to write.

    The stories go back a fortnight further.
    """
    found = _read(work, _SINCE, {"diary": notebook.id, "day": day, "last": notebook.diary.page.number})
    found.pages |= notebook.changed_pages
    return found


def add_story(work: Work, notebook: Notebook, number: int, story: str) -> None:
    """A story that no message brought. Its page must already count it."""
    work.defer(_ADD_STORY, {"diary_id": notebook.id, "number": number, "text": story})


def _read(work: Work, query: Executable, values: dict[str, object]) -> Contents:
    found = Contents()
    for kind, number, row_id, text, packed, width, height, size in work.connection.execute(query, values).all():
        if kind == _PAGE:
            found.pages[number] = PAGE.validate_json(old_pages.json_of(text, packed))
        elif kind == _PASSAGE:
            found.passages[number].append(text)
        else:
            found.photos[number].append((row_id, width, height, size))
    return found
