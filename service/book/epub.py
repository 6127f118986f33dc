"""The book as EPUB 3. Each page is a file of its own, so that it starts a new screen on every reader."""

from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from uuid import NAMESPACE_OID, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from service.book import chapters
from service.book.html import layouts
from service.book.model import Book


def book(book: Book) -> bytes:
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as epub:
        epub.writestr("mimetype", "application/epub+zip", ZIP_STORED)
        epub.writestr("META-INF/container.xml", layouts.get_template("epub/container.xml").render())
        for name, text in _texts(book):
            epub.writestr(f"book/{name}", text)
        for name, photo in chapters.photos(book).items():
            epub.writestr(f"book/{name}", photo.jpeg(), ZIP_STORED)
    return archive.getvalue()


def _texts(book: Book) -> Iterator[tuple[str, str]]:
    title = chapters.title(book.title)
    contents = chapters.chapters(book)
    drawings = chapters.drawings(book)
    parts = layouts.get_template("parts.html").make_module({"packaged": True, "source": chapters.photo_file})
    draw = vars(parts)
    pages = {"title": (title, draw["title_page"](title, chapters.dates(book)))}
    for chapter in contents:
        pages[chapter.key] = chapter.title, draw["opening"](chapter)
        for place, leaf in enumerate(chapter.leaves, 1):
            pages[f"{chapter.key}-{place}"] = leaf.heading, draw["page"](leaf)

    frame = layouts.get_template("epub/page.xhtml")
    for key, (heading, body) in pages.items():
        yield f"{key}.xhtml", frame.render(title=heading, body=body)
    for name, svg in drawings.items():
        yield f"{name}.svg", svg
    yield "book.css", layouts.get_template("book.css").render()
    yield "contents.xhtml", layouts.get_template("epub/contents.xhtml").render(title=title, chapters=contents)
    package = layouts.get_template("epub/package.opf").render(
        title=title,
        # The same for each export of the same diaries, so that a reader's library takes it as a newer edition.
        identifier=uuid5(NAMESPACE_OID, repr((title, [(volume.id, volume.began) for volume in book.volumes]))).urn,
        authors=dict.fromkeys(chapters.title(volume.name) for volume in book.volumes),
        modified=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        pages=pages,
        drawings=drawings,
        photos=chapters.photos(book),
    )
    yield "package.opf", package
