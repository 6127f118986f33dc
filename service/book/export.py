"""A player's diaries as a file, in any format. Making one takes much memory, so the service leaves it to `making`."""

import re
from typing import BinaryIO

from anyascii import anyascii

from service.book import data, load, markdown
from service.book.model import Book
from service.store.records import Player
from service.store.work import Work

MEDIA_TYPES = {
    "md": "text/markdown",
    "json": "application/json",
    "html": "text/html",
    "pdf": "application/pdf",
    "epub": "application/epub+zip",
}


def file_name(title: str, form: str) -> str:
    """A name that is safe on every system, whatever a character is called."""
    words = re.findall(r"[a-z0-9]+", anyascii(title).lower().replace("'", ""))
    return f"{'-'.join(words)[:80] or 'diary'}.{form}"


def write(
    work: Work, player: Player, form: str, out: BinaryIO, diary_id: int | None = None, *, substitute: bool = True
) -> None:
    """Without `substitute`, a PDF that lacks a font raises `pdf.MissingFonts` in place of printing stand-ins."""
    if form == "json":
        data.write(work, player, out, diary_id)
    else:
        write_book(load.book(work, player, diary_id), form, out, substitute=substitute)


def write_book(book: Book, form: str, out: BinaryIO, *, substitute: bool = True) -> None:
    if form == "md":
        out.write(markdown.book(book).encode())
        return
    # These bring large libraries with them, which most runs never need.
    from service.book import epub, html, pdf

    if form == "pdf":
        pdf.write(book, out, substitute=substitute)
    else:
        (epub if form == "epub" else html).write(book, out)
