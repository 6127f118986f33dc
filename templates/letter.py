"""A message to a player, as words and structure. Each channel lays it out in its own way."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Kind = Literal[
    "title", "heading", "text", "spark", "quote", "note", "cards", "table", "dice", "link", "markdown", "choices",
    "document",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Block:
    """One piece of a letter. Every string is plain text, except the `text` of a markdown block.

    title, heading, text   `text`; a newline is a line break
    spark                  `text`: a question to write from
    quote                  `text`: a player's own words, never altered; `rows` may hold ((who or when,),)
    note                   `text`: small print
    cards                  `rows` of (card such as "10H" or "JK", caption, any further lines about the card)
    table                  `rows` of cells, the first row being the headings
    dice                   `rows` of (label, colour: white, grey, red or purple, faces such as "6 4 4")
    link                   `text` is the label, and `rows` is ((url,),)
    choices                `rows` of (words to reply with, what that does, any further lines); `text` may introduce them
    markdown               `text`: a document in which players' words are already escaped
    document               `rows`: a digest or a book, as `templates.book.document` describes them
    """

    kind: Kind
    text: str = ""
    rows: tuple[tuple[str, ...], ...] = ()
    plain: str = ""
    """If given, plain text shows this in the block's place."""


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A file that goes with a letter. Unless it is given as `text`, it is made only when the letter is sent."""

    name: str
    format: str
    text: str | None = None
    diary_id: int | None = None
    """Limits a book to one diary. Without it, the book holds all of the player's."""
    media_type: str = ""
    """For a file that is not in one of a book's formats."""
    is_body: bool = False
    """It holds the letter's own text."""
    photo_id: int | None = None
    """It is the preview of a photo that the letter shows."""
    photo_side: int | None = None
    """A book's photos are reduced to this many pixels."""
    dates: tuple[date, date] | None = None
    """Limits a book to the pages of these days, as one volume of several."""

    @property
    def is_book(self) -> bool:
        return self.text is None and not self.is_body and self.photo_id is None


@dataclass(frozen=True, slots=True)
class Button:
    """A quick way to send some words."""

    send: str
    label: str
    stamp: str
    """It comes back with the words, and tells whether they are still meant for the same thing. It has no spaces."""


@dataclass(frozen=True, slots=True)
class Letter:
    subject: str
    blocks: tuple[Block, ...]
    enclosures: tuple[Enclosure, ...] = ()
    buttons: tuple[Button, ...] = ()
