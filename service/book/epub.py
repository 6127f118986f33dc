"""The book as EPUB 3. Each chapter is a file of its own, so that it starts a new screen on every reader."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import BinaryIO
from uuid import NAMESPACE_OID, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from service.book import chapters
from service.book.html import layouts
from service.book.model import Book
from templates.book import wording


def write(book: Book, out: BinaryIO) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED) as epub:
        epub.writestr("mimetype", "application/epub+zip", ZIP_STORED)
        epub.writestr("META-INF/container.xml", layouts.get_template("epub/container.xml").render())
        for name, text in _texts(book):
            epub.writestr(f"book/{name}", text)
        for name, photo in chapters.photos(book).items():
            epub.writestr(f"book/{name}", photo.jpeg(), ZIP_STORED)


def _texts(book: Book) -> Iterator[tuple[str, str]]:
    title = chapters.title(book.title)
    parts = chapters.parts(book)
    drawings = chapters.drawings(book)
    draw = vars(layouts.get_template("parts.html").make_module({"packaged": True}))
    pages = {"title": (title, draw["title_page"](title, chapters.dates(book), parts))}
    for part in parts:
        if len(parts) > 1:
            pages[part.key] = part.title, draw["opening"](part)
        for chapter in part.chapters:
            pages[chapter.key] = chapter.title, draw["week"](chapter)
        if part.volume.fates and not part.keepers:
            pages[f"{part.key}-fates"] = wording.fates(part.volume.ended), draw["closing"](part)
    if book.unfiled:
        pages["unfiled"] = wording.UNFILED, draw["appendix"](book.unfiled)

    frame = layouts.get_template("epub/page.xhtml")
    for key, (heading, body) in pages.items():
        yield f"{key}.xhtml", frame.render(title=heading, body=body)
    for name, svg in drawings.items():
        yield f"{name}.svg", svg
    yield "book.css", layouts.get_template("book.css").render()
    yield "contents.xhtml", layouts.get_template("epub/contents.xhtml").render(title=title, pages=pages)
    firsts = [(leaf.number, leaf.date) for leaf in islice(chapters.leaves(book), 1)]
    package = layouts.get_template("epub/package.opf").render(
        title=title,
        # The same for each export that starts on the same page, so that a library takes it as a newer edition.
        identifier=uuid5(NAMESPACE_OID, repr([(volume.id, volume.began) for volume in book.volumes] + firsts)).urn,
        authors=dict.fromkeys(chapters.title(volume.name) for volume in book.volumes),
        modified=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        pages=pages,
        drawings=drawings,
        photos=chapters.photos(book),
    )
    yield "package.opf", package
