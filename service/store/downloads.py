"""Books on their way from a worker to the web."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import delete, insert, select, update

from service.store.tables import download_parts, downloads
from service.store.work import Work


class DownloadState(StrEnum):
    ASKED = "asked"
    MAKING = "making"
    MADE = "made"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Download:
    id: int
    player_id: int
    form: str
    diary_id: int | None
    asked_at: float
    state: DownloadState
    problem: str | None


_OLDEST_ASKED = select(downloads.c.id).where(downloads.c.state == DownloadState.ASKED).order_by(downloads.c.id).limit(1)


def add(work: Work, player_id: int, form: str, diary_id: int | None) -> int:
    row = {"player_id": player_id, "form": form, "diary_id": diary_id, "asked_at": work.now}
    added = insert(downloads).values(**row, state=DownloadState.ASKED).returning(downloads.c.id)
    return int(work.connection.execute(added).scalar_one())


def get(work: Work, download_id: int) -> Download | None:
    row = work.connection.execute(select(downloads).where(downloads.c.id == download_id)).mappings().first()
    return Download(**row) if row else None


def any_asked(work: Work) -> bool:
    return work.connection.scalar(_OLDEST_ASKED) is not None


def claim(work: Work) -> Download | None:
    if download_id := work.connection.scalar(_OLDEST_ASKED.with_for_update(skip_locked=True)):
        _change(work, download_id, state=DownloadState.MAKING)
        return get(work, download_id)
    return None


def add_part(work: Work, download_id: int, number: int, data: bytes) -> None:
    """Nothing is added to a download that has been given up."""
    if get(work, download_id):
        work.connection.execute(insert(download_parts), {"download_id": download_id, "number": number, "data": data})


def finish(work: Work, download_id: int, problem: str | None) -> None:
    _change(work, download_id, state=DownloadState.FAILED if problem else DownloadState.MADE, problem=problem)


def _change(work: Work, download_id: int, **values: object) -> None:
    work.connection.execute(update(downloads).where(downloads.c.id == download_id).values(values))


def parts(work: Work, download_id: int) -> Iterator[bytes]:
    """One query for each, since a driver would fetch them all at once."""
    its = download_parts.c.download_id == download_id
    for number in work.connection.scalars(select(download_parts.c.number).where(its).order_by("number")).all():
        part = select(download_parts.c.data).where(its, download_parts.c.number == number)
        yield work.connection.execute(part).scalar_one()


def remove(work: Work, download_id: int) -> None:
    work.connection.execute(delete(downloads).where(downloads.c.id == download_id))


def sweep(work: Work, before: float) -> None:
    """Those left by a process that died while it waited."""
    work.connection.execute(delete(downloads).where(downloads.c.asked_at < before))
