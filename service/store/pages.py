"""Pages, their stories and their photos."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Executable,
    Row,
    Table,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from engine import recall
from engine.diary import Diary, Page, blank_before, without_hand
from service.store import old_pages
from service.store.records import Notebook
from service.store.tables import PASSAGE_ORDER, inbox, pages, passages, photos
from service.store.work import PAGE, Work

_OF_DIARY = select(*old_pages.STORED).where(pages.c.diary_id == bindparam("diary"))
_NUMBERED = _OF_DIARY.where(pages.c.number.between(bindparam("first"), bindparam("last")))
_DATED = _OF_DIARY.where(pages.c.date.between(bindparam("first"), bindparam("last")))
_NEXT = _OF_DIARY.where(pages.c.number >= bindparam("first")).order_by(pages.c.number).limit(1)
_DROP_IF_EMPTY = delete(pages).where(
    pages.c.diary_id == bindparam("diary"),
    pages.c.number == bindparam("page"),
    ~exists().where(photos.c.diary_id == pages.c.diary_id, photos.c.number == pages.c.number),
    ~exists().where(
        passages.c.diary_id == pages.c.diary_id, passages.c.number == pages.c.number, passages.c.struck_by.is_(None)
    ),
)
_ADD_PASSAGE = insert(passages)


def _on(table: Table, notebook: Notebook, first: int, last: int | None = None) -> ColumnElement[bool]:
    return (table.c.diary_id == notebook.id) & table.c.number.between(first, last or first)


def _order(table: Table) -> ColumnElement[Any]:
    return PASSAGE_ORDER if table is passages else table.c.id


def _as_they_stand(work: Work, notebook: Notebook, stored: Executable, **span: object) -> list[Page]:
    """Stored pages, with those that this work has changed and not yet written."""
    rows = work.connection.execute(stored, {"diary": notebook.id, **span}).all()
    found = (PAGE.validate_json(old_pages.json_of(*row)) for row in rows)
    by_number = {page.number: page for page in found} | notebook.changed_pages
    return [by_number[number] for number in sorted(by_number)]


def between(work: Work, notebook: Notebook, first: int, last: int) -> list[Page]:
    found = _as_they_stand(work, notebook, _NUMBERED, first=first, last=last)
    return [page for page in found if first <= page.number <= last]


def every(work: Work, notebook: Notebook) -> list[Page]:
    return between(work, notebook, 0, notebook.diary.page.number)


def get(work: Work, notebook: Notebook, number: int) -> Page | None:
    """A number that was passed over gives a blank page, which is kept once something is put on it."""
    newest = notebook.diary.page
    if not 0 <= number < newest.number:
        return newest if number == newest.number else None
    found = next(
        (page for page in _as_they_stand(work, notebook, _NEXT, first=number) if page.number >= number), newest
    )
    return found if found.number == number else blank_before(found, number)


def neighbours(work: Work, notebook: Notebook, number: int) -> tuple[int | None, int | None]:
    """The numbers of the kept pages before and after this one."""
    before = select(func.max(pages.c.number)).where(pages.c.diary_id == notebook.id, pages.c.number < number)
    after = select(func.min(pages.c.number)).where(pages.c.diary_id == notebook.id, pages.c.number > number)
    row = work.connection.execute(select(before.scalar_subquery(), after.scalar_subquery())).one()
    return row[0], row[1]


def count(work: Work, notebook: Notebook) -> int:
    return work.connection.scalar(select(func.count()).where(pages.c.diary_id == notebook.id)) or 0


def on_date(work: Work, notebook: Notebook, day: date) -> Page | None:
    """The last page of a date, kept or blank. None if no number stands for it."""
    newest = notebook.diary.page
    if not (found := dated(work, notebook, day, newest.date)):
        return None
    if same := [page for page in found if page.date == day]:
        return same[-1]
    page = get(work, notebook, found[0].number - (found[0].date - day).days)
    return page if page and page.date == day else None


def with_hand(work: Work, notebook: Notebook, page: Page) -> Page:
    """The page that holds the last hand that had been dealt by this one's date."""
    newest = notebook.diary.page
    if not page.handless:
        return page
    if not newest.handless and newest.dealt_on <= page.number:
        return newest
    dealt = [one for one in every(work, notebook) if not one.handless and one.dealt_on <= page.number]
    return dealt[-1] if dealt else page


def keep(notebook: Notebook, page: Page) -> None:
    """Store a page as it now is, whether or not it is the newest."""
    if page.number == notebook.diary.page.number:
        notebook.update(replace(notebook.diary, page=page))
    else:
        notebook.changed_pages[page.number] = page


def turn(work: Work, notebook: Notebook, diary: Diary[Any]) -> None:
    """Take a diary that may have turned its page. Whatever is on the old one stays under its date."""
    left = notebook.diary.page
    notebook.update(diary)
    if left.number < diary.page.number:
        if left.number >= diary.page.dealt_on:
            left = without_hand(left)
            keep(notebook, left)
        _drop_if_blank(work, notebook, left)


def _drop_if_blank(work: Work, notebook: Notebook, page: Page) -> None:
    if page.handless and not (page.scenes or page.events or page.reflection):
        work.defer(_DROP_IF_EMPTY, {"diary": notebook.id, "page": page.number})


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
    for number, text in work.connection.execute(live.order_by(passages.c.number, PASSAGE_ORDER)):
        texts[number].append(text)
    return {number: "\n\n".join(paragraphs) for number, paragraphs in texts.items()}


def written_since(work: Work, notebook: Notebook, since: float) -> Page | None:
    """The page of a diary's last passage, if the message that first brought it came after this time."""
    last = select(func.max(PASSAGE_ORDER)).where(passages.c.diary_id == notebook.id, passages.c.struck_by.is_(None))
    found = select(passages.c.number).join_from(passages, inbox, inbox.c.id == passages.c.message_id)
    found = found.where(passages.c.id == last.correlate(None).scalar_subquery(), inbox.c.received_at > since)
    number = work.connection.scalar(found)
    return None if number is None else get(work, notebook, number)


def filed_by(work: Work, notebook: Notebook, message_id: int) -> Sequence[str]:
    """The passages that one message put in a diary."""
    found = select(passages.c.text).where(passages.c.diary_id == notebook.id, passages.c.message_id == message_id)
    return work.connection.scalars(found).all()


def _count_written(notebook: Notebook, page: Page, change: int) -> None:
    keep(notebook, replace(page, written=page.written + change))
    notebook.book_owed |= notebook.diary.ended and page.final


def append(work: Work, notebook: Notebook, page: Page, text: str, message_id: int) -> None:
    row = {"diary_id": notebook.id, "number": page.number, "text": text, "message_id": message_id}
    work.connection.execute(_ADD_PASSAGE, row)
    _count_written(notebook, page, len(text))
    notebook.update(recall.filed(notebook.diary, page.number, text))


class Passage(NamedTuple):
    id: int
    first_id: int
    number: int
    text: str


def standing(work: Work, notebook: Notebook, message_id: int) -> list[Passage]:
    """What one message put in a diary and is still there, as its edits have left it."""
    in_diary = passages.c.diary_id == notebook.id
    firsts = select(passages.c.id).where(in_diary, passages.c.message_id == message_id).correlate(None)
    return _passages(work, notebook, PASSAGE_ORDER.in_(firsts), passages.c.struck_by.is_(None))


def standing_from(work: Work, notebook: Notebook, first: int) -> list[Passage]:
    """What is on the pages from this number on, in the order in which it was first written."""
    return _passages(work, notebook, passages.c.number >= first, passages.c.struck_by.is_(None))


def struck_by(work: Work, notebook: Notebook, message_id: int) -> list[Passage]:
    return _passages(work, notebook, passages.c.struck_by == message_id)


def _passages(work: Work, notebook: Notebook, *tests: ColumnElement[bool]) -> list[Passage]:
    found = select(passages.c.id, PASSAGE_ORDER, passages.c.number, passages.c.text)
    found = found.where(passages.c.diary_id == notebook.id, *tests)
    return [Passage(*row) for row in work.connection.execute(found.order_by(PASSAGE_ORDER))]


def last_striker(work: Work, notebook: Notebook) -> int:
    """The last message that took words off any page or changed them, or 0."""
    return work.connection.scalar(select(func.max(passages.c.struck_by)).where(passages.c.diary_id == notebook.id)) or 0


def amend(work: Work, notebook: Notebook, page: Page, old: Passage, text: str, message_id: int) -> None:
    """Put other words, or none, in a passage's place. The old ones stay in the page's history."""
    work.connection.execute(update(passages).where(passages.c.id == old.id).values(struck_by=message_id))
    if page.reflection and page.reflection[1] == old.text:
        page = replace(page, reflection=(page.reflection[0], text))
    _count_written(notebook, page, len(text) - len(old.text))
    notebook.update(recall.struck(notebook.diary, page.number, [old.text]))
    if text:
        row = {"diary_id": notebook.id, "number": page.number, "text": text, "message_id": message_id}
        work.connection.execute(_ADD_PASSAGE, row | {"first_id": old.first_id})
        notebook.update(recall.filed(notebook.diary, page.number, text))
    elif page.number < notebook.diary.page.number:
        _drop_if_blank(work, notebook, page)


def strike(work: Work, notebook: Notebook, page: Page, message_id: int, most: int | None = None) -> list[str]:
    """Take passages off a page, the last first, and return them. They stay in its history."""
    live = select(passages.c.id, passages.c.text).where(
        _on(passages, notebook, page.number), passages.c.struck_by.is_(None)
    )
    struck = work.connection.execute(live.order_by(PASSAGE_ORDER.desc()).limit(most)).all()
    if struck:
        taken = passages.c.id.in_([row.id for row in struck])
        work.connection.execute(update(passages).where(taken).values(struck_by=message_id))
        _count_written(notebook, page, -sum(len(row.text) for row in struck))
        notebook.update(recall.struck(notebook.diary, page.number, [row.text for row in struck]))
    return [row.text for row in struck]


def strike_last(work: Work, notebook: Notebook, page: Page, message_id: int) -> tuple[str, int]:
    """Take off what the last message put on a page. Returns its text, if any, and how many photos it had."""

    def last_to_add(table: Table, *live: ColumnElement[bool]) -> int:
        """A passage that has been changed counts from its first version, as its photos do."""
        last = select(func.max(_order(table))).where(_on(table, notebook, page.number), *live).correlate(None)
        return work.connection.scalar(select(table.c.message_id).where(table.c.id == last.scalar_subquery())) or 0

    wrote = last_to_add(passages, passages.c.struck_by.is_(None))
    pasted = last_to_add(photos)
    struck = strike(work, notebook, page, message_id, most=1) if wrote >= pasted else []
    its_photos = delete(photos).where(_on(photos, notebook, page.number), photos.c.message_id == max(wrote, pasted))
    if page.number < notebook.diary.page.number:
        _drop_if_blank(work, notebook, page)
    return "".join(struck), work.connection.execute(its_photos).rowcount


def remove_photos(work: Work, photo_ids: Sequence[int]) -> None:
    work.connection.execute(delete(photos).where(photos.c.id.in_(photo_ids)))


def has_photos_from(work: Work, notebook: Notebook, message_id: int) -> bool:
    found = select(photos.c.id).where(photos.c.diary_id == notebook.id, photos.c.message_id == message_id)
    return work.connection.scalar(found.limit(1)) is not None


def photo_count(work: Work, notebook: Notebook, page: Page) -> int:
    return work.connection.scalar(select(func.count()).where(_on(photos, notebook, page.number))) or 0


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
        rows = select(literal(target.id), *table.c[names]).where(table.c.diary_id == source.id, kept)
        rows = rows.order_by(_order(table))
        work.connection.execute(insert(table).from_select(("diary_id", *names), rows))
