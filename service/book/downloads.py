"""A book as a file, for a request that waits while it is made."""

import shutil
import threading
import weakref
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import BinaryIO

from service.book import handover, making
from service.book.making import Order
from service.store.context import Context

_KEPT_SECONDS = 60
"""How long a book waits for a request that had no patience, and comes back."""
_SHARED_SECONDS = 3
"""And, once one has, for any others."""

_maker = ThreadPoolExecutor(1, "downloads")
_lock = threading.Lock()


class _Download:
    """Its folder goes when nothing refers to it. A file that is open can still be read."""

    def __init__(self, context: Context, order: Order) -> None:
        self.is_expected = False
        folder = Path(mkdtemp(prefix="darkdiaries-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        make = handover.fetch if handover.JOB in context.wake_ups else making.file
        self.made = _maker.submit(make, context, order, folder)


_wanted: dict[tuple[Context, Order], _Download] = {}


def open_book(context: Context, order: Order, patience: float | None = None) -> BinaryIO | None:
    """The book, open for reading, once its turn has come. Requests for the same book share one making.

    None if it is not ready in `patience` seconds; it is still made, for the next call. Raises `PlainError`.
    """
    key = context, order
    with _lock:
        if not (download := _wanted.get(key)):
            download = _wanted[key] = _Download(context, order)
            download.made.add_done_callback(partial(_forget_soon, _KEPT_SECONDS, key))
    if not wait([download.made], patience).done:
        download.is_expected = True
        return None
    if download.is_expected:
        _forget_soon(_SHARED_SECONDS, key, download.made)
    else:
        _forget(key, download.made)
    return download.made.result().open("rb")


def _forget_soon(seconds: float, key: tuple[Context, Order], made: Future[Path]) -> None:
    timer = threading.Timer(seconds, _forget, (key, made))
    timer.daemon = True
    timer.start()


def _forget(key: tuple[Context, Order], made: Future[Path]) -> None:
    with _lock:
        if key in _wanted and _wanted[key].made is made:
            del _wanted[key]
