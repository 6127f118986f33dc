"""The book as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from typing import BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from service.book import chapters
from service.book.model import Book
from templates.book import wording
from templates.markup import paragraphs, printable

layouts = Environment(
    loader=PackageLoader("templates.book", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
layouts.globals.update(wording=wording, paragraphs=paragraphs, marks=chapters.marks, photo_file=chapters.photo_file)

_PHOTO = re.compile(r'(?<=<img src=")(photo-\d+\.jpg)')
"""A player's own brackets are escaped, so only our tags match."""


def write(book: Book, out: BinaryIO) -> None:
    """One photo is in memory at a time."""
    page = layouts.get_template("book.html").render(
        title=chapters.title(book.title),
        dates=chapters.dates(book),
        parts=chapters.parts(book),
        unfiled=book.unfiled,
        drawings=chapters.drawings(book),
        packaged=False,
    )
    photos = chapters.photos(book)
    for piece in _PHOTO.split(page):
        out.write(b"data:image/jpeg;base64," + b64encode(photos[piece].jpeg()) if piece in photos else piece.encode())
