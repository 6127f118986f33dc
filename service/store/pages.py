"""Pages, their stories and their photos."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import ColumnElement, Executable, Row, Table, bindparam, delete, func, insert, literal, select, update

from engine.diary import Page
from service.store.records import Notebook
from service.store.tables import pages, passages, photos
from service.store.work import PAGE, Work

_OF_DIARY = select(pages.c.data).where(pages.c.diary_id == bindparam("diary"))
_NUMBERED = _OF_DIARY.where(pages.c.number.between(bindparam("first"), bindparam("last")))
_DATED = _OF_DIARY.where(pages.c.date.between(bindparam("first"), bindparam("last")))
_ADD_PASSAGE = insert(passages)
_LONGEST_LINE = 160


def _on(table: Table, notebook: Notebook, first: int, last: int | None = None) -> ColumnElement[bool]:
    return (table.c.diary_id == notebook.id) & table.c.number.between(first, last or first)


def _as_they_stand(work: Work, notebook: Notebook, stored: Executable, **span: object) -> list[Page]:
    """Stored pages, with those that this work has changed and not yet written."""
    found = map(PAGE.validate_json, work.connection.scalars(stored, {"diary": notebook.id, **span}))
    by_number = {page.number: page for page in found} | notebook.changed_pages
    return [by_number[number] for number in sorted(by_number)]


def between(work: Work, notebook: Notebook, first: int, last: int) -> list[Page]:
    found = _as_they_stand(work, notebook, _NUMBERED, first=first, last=last)
    return [page for page in found if first <= page.number <= last]


def every(work: Work, notebook: Notebook) -> list[Page]:
    return between(work, notebook, 1, notebook.diary.page.number)


def get(work: Work, notebook: Notebook, number: int) -> Page | None:
    if number == notebook.diary.page.number:
        return notebook.diary.page
    return next(iter(between(work, notebook, number, number)), None)


def dated(work: Work, notebook: Notebook, first: date, last: date) -> list[Page]:
    return [
        page for page in _as_they_stand(work, notebook, _DATED, first=first, last=last) if first <= page.date <= last
    ]


def stories(work: Work, notebook: Notebook, first: int, last: int) -> dict[int, str]:
    """The story of each page that has one. Each message is a paragraph."""
    texts = defaultdict(list)
    live = select(passages.c.number, passages.c.text).where(
        _on(passages, notebook, first, last), passages.c.struck_by.is_(None)
    )
    for number, text in work.connection.execute(live.order_by(passages.c.number, passages.c.id)):
        texts[number].append(text)
    return {number: "\n\n".join(paragraphs) for number, paragraphs in texts.items()}


def filed_by(work: Work, notebook: Notebook, message_id: int) -> Sequence[str]:
    """The passages that one message put in a diary."""
    found = select(passages.c.text).where(passages.c.diary_id == notebook.id, passages.c.message_id == message_id)
    return work.connection.scalars(found).all()


def _count_written(notebook: Notebook, page: Page, change: int) -> None:
    page = replace(page, written=page.written + change)
    if page.number == notebook.diary.page.number:
        notebook.update(replace(notebook.diary, page=page))
    else:
        notebook.changed_pages[page.number] = page
    notebook.book_owed |= notebook.diary.ended and page.final


def append(work: Work, notebook: Notebook, page: Page, text: str, message_id: int) -> None:
    row = {"diary_id": notebook.id, "number": page.number, "text": text, "message_id": message_id}
    work.connection.execute(_ADD_PASSAGE, row)
    _count_written(notebook, page, len(text))
    if page.number > (notebook.line_page or 0):
        sentence = re.split(r"(?<=[.!?])\s|\n", text[: _LONGEST_LINE + 1], maxsplit=1)[0]
        line = sentence if len(sentence) <= _LONGEST_LINE else sentence[:_LONGEST_LINE].rsplit(" ", 1)[0] + "…"
        notebook.line = line
        notebook.line_page = page.number


def strike(work: Work, notebook: Notebook, page: Page, message_id: int, most: int | None = None) -> list[str]:
    """Take passages off a page, the last first, and return them. They stay in its history."""
    live = select(passages.c.id, passages.c.text).where(
        _on(passages, notebook, page.number), passages.c.struck_by.is_(None)
    )
    struck = work.connection.execute(live.order_by(passages.c.id.desc()).limit(most)).all()
    if struck:
        taken = passages.c.id.in_([row.id for row in struck])
        work.connection.execute(update(passages).where(taken).values(struck_by=message_id))
        _count_written(notebook, page, -sum(len(row.text) for row in struck))
        if notebook.line_page == page.number:
            notebook.line = notebook.line_page = None
    return [row.text for row in struck]


def strike_last(work: Work, notebook: Notebook, page: Page, message_id: int) -> tuple[str, int]:
    """Take off what the last message put on a page. Returns its text, if any, and how many photos it had."""

    def last_to_add(table: Table, *live: ColumnElement[bool]) -> int:
        found = select(table.c.message_id).where(_on(table, notebook, page.number), *live)
        return work.connection.scalar(found.order_by(table.c.id.desc()).limit(1)) or 0

    wrote = last_to_add(passages, passages.c.struck_by.is_(None))
    pasted = last_to_add(photos)
    struck = strike(work, notebook, page, message_id, most=1) if wrote >= pasted else []
    its_photos = delete(photos).where(_on(photos, notebook, page.number), photos.c.message_id == max(wrote, pasted))
    return "".join(struck), work.connection.execute(its_photos).rowcount


def remove_photos(work: Work, photo_ids: Sequence[int]) -> None:
    work.connection.execute(delete(photos).where(photos.c.id.in_(photo_ids)))


def photo_count(work: Work, notebook: Notebook, page: Page) -> int:
    return work.connection.scalar(select(func.count()).where(_on(photos, notebook, page.number))) or 0


def add_photo(work: Work, notebook: Notebook, page: Page, jpeg: bytes, size: tuple[int, int], message_id: int) -> None:
    row = {"diary_id": notebook.id, "number": page.number, "message_id": message_id, "jpeg": jpeg}
    work.connection.execute(insert(photos), row | {"width": size[0], "height": size[1]})


def photo_sizes(work: Work, notebook: Notebook, first: int, last: int) -> Sequence[Row[int, int, int, int]]:
    """Rows of (number, id, width, height)."""
    found = select(photos.c.number, photos.c.id, photos.c.width, photos.c.height)
    return work.connection.execute(found.where(_on(photos, notebook, first, last)).order_by(photos.c.id)).all()


def jpeg(work: Work, photo_id: int) -> bytes:
    return bytes(work.connection.execute(select(photos.c.jpeg).where(photos.c.id == photo_id)).scalar_one())


def copy(work: Work, source: Notebook, target: Notebook) -> None:
    """Copy the pages as they now read: no struck text, and no words that others said to the writer."""
    for page in every(work, source):
        scenes = tuple(scene for scene in page.scenes if not scene.facts.get("theirs"))
        target.changed_pages[page.number] = replace(page, scenes=scenes)
    for table, names, kept in (
        (passages, ("number", "text"), passages.c.struck_by.is_(None)),
        (photos, ("number", "width", "height", "jpeg"), photos.c.id.is_not(None)),
    ):
        rows = (
            select(literal(target.id), *table.c[names]).where(table.c.diary_id == source.id, kept).order_by(table.c.id)
        )
        work.connection.execute(insert(table).from_select(("diary_id", *names), rows))
