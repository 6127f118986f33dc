"""The book as one HTML file that needs nothing else."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from service.book import chapters
from service.book.model import Book, Photo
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
layouts.globals.update(wording=wording, paragraphs=paragraphs, marks=chapters.marks)


def book(book: Book) -> str:
    return layouts.get_template("book.html").render(
        title=chapters.title(book.title),
        dates=chapters.dates(book),
        chapters=chapters.chapters(book),
        drawings=chapters.drawings(book),
        source=_data_url,
        packaged=False,
    )


def _data_url(photo: Photo) -> str:
    return "data:image/jpeg;base64," + b64encode(photo.jpeg()).decode()
