"""A whole diary at a glance, read without its stories."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter
from sqlalchemy import Row, select

from engine.diary import Scores
from engine.events import Event
from service.store import old_pages
from service.store.records import Notebook
from service.store.tables import pages, photos
from service.store.work import Work


@dataclass(frozen=True, slots=True)
class Edge:
    """The part of a page that a sheet needs. It is read far more quickly than the whole."""

    number: int
    date: date
    scores: Scores
    scenes: tuple[Event, ...] = ()


_EDGE = TypeAdapter(Edge)


def edges(work: Work, notebook: Notebook) -> list[Edge]:
    found = select(*old_pages.STORED).where(pages.c.diary_id == notebook.id).order_by(pages.c.number)
    return [_EDGE.validate_json(old_pages.json_of(*row)) for row in work.connection.execute(found).all()]


def with_scenes(work: Work, diary_ids: Collection[int]) -> list[tuple[int, Edge]]:
    """The pages on which something happened with other people, each with its diary's id."""
    found = select(pages.c.diary_id, pages.c.data).where(pages.c.diary_id.in_(diary_ids), old_pages.HAS_SCENES)
    return [(diary_id, _EDGE.validate_json(data)) for diary_id, data in work.connection.execute(found)]


def months(work: Work, notebook: Notebook) -> list[date]:
    """The first day of each month that has pages."""
    days = work.connection.scalars(select(pages.c.date).where(pages.c.diary_id == notebook.id)).all()
    return sorted({day.replace(day=1) for day in days})


def photo_place(work: Work, photo_id: int) -> Row[int, date] | None:
    """A photo's diary, and the date of its page."""
    on_its_page = (pages.c.diary_id == photos.c.diary_id) & (pages.c.number == photos.c.number)
    found = select(pages.c.diary_id, pages.c.date).join_from(photos, pages, on_its_page)
    return work.connection.execute(found.where(photos.c.id == photo_id)).first()
