"""Keeping a photo, and its preview."""

from collections.abc import Collection
from datetime import date

from sqlalchemy import bindparam, delete, exists, insert, select

from service.photos import CleanPhoto
from service.store.tables import pages, photos, previews
from service.store.work import Work

_PREVIEWS = (
    select(photos.c.id, previews.c.jpeg)
    .select_from(photos.outerjoin(previews))
    .where(photos.c.id.in_(bindparam("ids", expanding=True)))
)


def add(work: Work, diary_id: int, number: int, photo: CleanPhoto, message_id: int | None) -> None:
    row = {"diary_id": diary_id, "number": number, "message_id": message_id}
    row |= {"width": photo.width, "height": photo.height}
    photo_id = work.connection.execute(insert(photos).returning(photos.c.id), {**row, "jpeg": photo.jpeg}).scalar_one()
    if photo.preview:
        work.connection.execute(insert(previews), {"photo_id": photo_id, "jpeg": photo.preview})


def previews_of(work: Work, photo_ids: Collection[int]) -> dict[int, bytes | None]:
    """For those of the photos that still exist. None where a photo has no preview."""
    return {row.id: row.jpeg for row in work.connection.execute(_PREVIEWS, {"ids": list(photo_ids)})}


def sweep_previews(work: Work, before: date) -> None:
    """Remove those on pages from before this date."""
    is_old = exists().where(
        photos.c.id == previews.c.photo_id,
        pages.c.diary_id == photos.c.diary_id,
        pages.c.number == photos.c.number,
        pages.c.date < before,
    )
    work.connection.execute(delete(previews).where(is_old))
