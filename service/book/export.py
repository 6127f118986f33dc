"""A player's diaries as a file, in any format."""

import json
import re
import threading

from anyascii import anyascii

from service.book import data, load, markdown
from service.store.records import Player
from service.store.work import Work

MEDIA_TYPES = {
    "md": "text/markdown",
    "json": "application/json",
    "html": "text/html",
    "pdf": "application/pdf",
    "epub": "application/epub+zip",
}
_TYPESETTING = threading.Lock()
"""A long PDF takes hundreds of megabytes to make, so only one is made at a time."""


def file_name(title: str, form: str) -> str:
    """A name that is safe on every system, whatever a character is called."""
    words = re.findall(r"[a-z0-9]+", anyascii(title).lower().replace("'", ""))
    return f"{'-'.join(words)[:80] or 'diary'}.{form}"


def render(work: Work, player: Player, form: str, diary_id: int | None = None, *, substitute: bool = True) -> bytes:
    """Without `substitute`, a PDF that lacks a font raises `pdf.MissingFonts` in place of printing stand-ins."""
    if form == "json":
        return (json.dumps(data.export(work, player, diary_id), ensure_ascii=False, indent=1) + "\n").encode()
    book = load.book(work, player, diary_id)
    if form == "md":
        return markdown.book(book).encode()
    # These bring large libraries with them, which most runs never need.
    from service.book import epub, html, pdf

    if form == "pdf":
        with _TYPESETTING:
            return pdf.book(book, substitute=substitute)
    return epub.book(book) if form == "epub" else html.book(book).encode()
