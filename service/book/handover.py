"""Where there are workers, one of them makes each download. They may be on other machines, so it comes by database."""

import logging
import time
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from service.book import making
from service.book.making import Order
from service.errors import PlainError, Unavailable
from service.isolation import OverLimit
from service.store import downloads
from service.store.context import Context
from service.store.downloads import Download, DownloadState

log = logging.getLogger(__name__)

JOB = "books"
_PART_BYTES = 2_000_000
_LOOK_SECONDS = 0.1
_SECONDS_FOR_A_WORKER = 120


def fetch(context: Context, order: Order, folder: Path) -> Path:
    """Ask a worker for a book, and wait for it. Raises `PlainError`."""
    wanted = context.write(lambda work: downloads.add(work, order.player_id, order.form, order.diary_id))
    try:
        context.wake_ups[JOB]()
        _wait_for(context, wanted)
        path = folder / f"book.{order.form}"
        with path.open("wb") as out, context.read() as work:
            out.writelines(downloads.parts(work, wanted))
        return path
    finally:
        context.write(partial(downloads.remove, download_id=wanted))


def _wait_for(context: Context, wanted: int) -> None:
    began = time.monotonic()
    patience = {
        DownloadState.ASKED: _SECONDS_FOR_A_WORKER,
        DownloadState.MAKING: 2 * making.BOOKS.seconds,
    }
    while True:
        with context.read() as work:
            download = downloads.get(work, wanted)
        if not download:
            raise PlainError("its player has been erased")
        if download.state == DownloadState.FAILED:
            raise OverLimit(download.problem)
        if download.state == DownloadState.MADE:
            return
        if time.monotonic() - began > patience[download.state]:
            raise Unavailable("no worker has made the book")
        time.sleep(_LOOK_SECONDS)


def make_some(context: Context) -> bool:
    """On a worker: make the oldest book that is asked for. False if there is none."""
    with context.read() as work:
        if not downloads.any_asked(work):
            return False
    if download := context.write(downloads.claim):
        problem = None
        try:
            _make(context, download)
        except PlainError as error:
            log.error("a download for player %d could not be made: %s", download.player_id, error)
            problem = str(error)
        context.write(partial(downloads.finish, download_id=download.id, problem=problem))
    return True


def _make(context: Context, download: Download) -> None:
    order = Order(download.player_id, download.form, download.diary_id)
    with (
        TemporaryDirectory(prefix="darkdiaries-") as folder,
        making.file(context, order, Path(folder)).open("rb") as book,
    ):
        for number, part in zip(count(), iter(partial(book.read, _PART_BYTES), b"")):
            context.write(partial(downloads.add_part, download_id=download.id, number=number, data=part))
