"""Making a book fit a message: whole, then with smaller pictures, then in volumes. It runs where books are made."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from service import photos
from service.book import chapters, data, export, load
from service.book.model import Book, Photo
from service.store.records import Player
from service.store.work import Work
from templates.letter import Enclosure

_SIDES = (1100, 800)
"""The least still prints at 250 dots to the inch, at the size that the book gives a photo."""
_SIDES_OF_DATA = (*_SIDES, 560, 400, 280)
"""The JSON is of use only in one piece."""


class Made(NamedTuple):
    enclosure: Enclosure
    """With the sizes and dates that make just this file again."""
    path: Path
    size: int


def whole(wanted: Enclosure, room: int, folder: Path, work: Work, player: Player) -> list[Made]:
    """Empty if it does not fit as it is."""
    made = _Fitting(room, folder, work, player, wanted.diary_id).make(wanted)
    return [made] if made else []


def somehow(wanted: Enclosure, room: int, folder: Path, work: Work, player: Player) -> list[Made]:
    """Files of at most `room` bytes each, that hold all of it between them. Empty if there is no way."""
    fitting = _Fitting(room, folder, work, player, wanted.diary_id)
    sides = _SIDES_OF_DATA if wanted.format == "json" else _SIDES
    smaller = [side for side in sides if side < (wanted.photo_side or photos.LONGEST_SIDE)]
    for side in (wanted.photo_side, *(smaller if fitting.photos_in(wanted) else ())):
        wanted = replace(wanted, photo_side=side)
        if made := fitting.make(wanted):
            return [made]
    return [] if wanted.format == "json" else fitting.in_volumes(wanted)


class _Fitting:
    def __init__(self, room: int, folder: Path, work: Work, player: Player, diary_id: int | None) -> None:
        self._room = room
        self._folder = folder
        self._write_data = partial(data.write, work, player, diary_id=diary_id)
        self._whole = load.book(work, player, diary_id)

    def make(self, wanted: Enclosure) -> Made | None:
        """None if it is too large."""
        if any(total > self._room for total in accumulate(photo.size for photo in self._reduced_photos(wanted))):
            return None
        path = self._folder / uuid4().hex
        reduce = partial(self._reduced, wanted.photo_side)
        with path.open("wb") as out:
            if wanted.format == "json":
                self._write_data(out, change=reduce)
            else:
                book = self._book(wanted)
                export.write_book(
                    book if wanted.format == "md" else chapters.with_photos(book, reduce), wanted.format, out
                )
            size = out.tell()
        return Made(wanted, path, size) if size <= self._room else None

    def in_volumes(self, wanted: Enclosure) -> list[Made]:
        """Even shares of its days. One that is still too large is divided again."""
        weights = self._weights(wanted)
        if len(weights) < 2:
            return []
        found: list[Made] = []
        for dates, opens in _shares(weights, self._room, wanted.dates or (date.min, date.max)):
            stem = wanted.name.rpartition(".")[0].partition("--")[0]
            volume = replace(wanted, name=f"{stem}--from-{opens}.{wanted.format}", dates=dates)
            made = self.make(volume)
            if not (files := [made] if made else self.in_volumes(volume)):
                return []
            found += files
        return found

    def photos_in(self, wanted: Enclosure) -> list[Photo]:
        return [] if wanted.format == "md" else list(chapters.photos(self._book(wanted)).values())

    def _book(self, wanted: Enclosure) -> Book:
        return chapters.between(self._whole, *wanted.dates) if wanted.dates else self._whole

    def _reduced_photos(self, wanted: Enclosure) -> Iterator[Photo]:
        return (self._reduced(wanted.photo_side, photo) for photo in self.photos_in(wanted))

    def _reduced(self, side: int | None, photo: Photo) -> Photo:
        if not side:
            return photo
        path = self._folder / f"{photo.id}-{side}.jpg"
        if not path.exists():
            path.write_bytes(min(jpeg := photo.jpeg(), photos.reduced(jpeg, side), key=len))
        return replace(photo, jpeg=path.read_bytes, size=path.stat().st_size)

    def _weights(self, wanted: Enclosure) -> Counter[date]:
        """About how many bytes each day adds."""
        book = self._book(wanted)
        weights: Counter[date] = Counter()
        for leaf in chapters.leaves(book):
            shown = () if wanted.format == "md" else leaf.photos
            pictures = sum(self._reduced(wanted.photo_side, photo).size for photo in shown)
            weights[leaf.date] += 1 + len(leaf.story.encode()) + pictures * (4 if wanted.format == "html" else 3) // 3
        for day, text in book.unfiled:
            weights[day] += len(text.encode())
        return weights


def _shares(weights: Counter[date], room: int, span: tuple[date, date]) -> Iterator[tuple[tuple[date, date], date]]:
    """Two or more runs of days that cover the span, each with its first day that has a page."""
    days = sorted(weights)
    total = weights.total()
    count = max(2, total * 10 // (9 * room) + 1)
    openings = {0: days[0]}
    for day, before in zip(days[1:], accumulate(weights[day] for day in days), strict=False):
        openings.setdefault(before * count // total, day)
    starts = list(openings.values()) if len(openings) > 1 else [days[0], days[-1]]
    ends = [day - timedelta(1) for day in starts[1:]]
    return zip(zip([span[0], *starts[1:]], [*ends, span[1]], strict=True), starts, strict=True)
