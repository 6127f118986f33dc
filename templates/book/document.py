"""A digest or a book as rows of plain text, which become Markdown here and a mail's HTML in `templates.mail`.

A row's first cell is its kind, and the rest are:

    heading    level (1 to 6), words
    aside      words of ours, in italics
    question   what the words below it answer
    ask        a question that waits for an answer
    text       a sentence or two of ours
    prose      a player's words, as typed
    scene      what happened with other people
    photo      a file's name, its description
    cards      each card, then its part
    figures    each label, then its numbers
    list       its items
    terms      each term, then what follows it
    table      how many columns, then its cells, the headings first
"""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from templates.book import wording
from templates.markup import escape, escape_line

Row = tuple[str, ...]
DOT = " · "
_LONGEST_REMEMBERED = 20_000


def markdown(rows: tuple[Row, ...]) -> str:
    """It also reads well raw."""
    is_short = sum([len(row[-1]) for row in rows]) < _LONGEST_REMEMBERED
    return _remembered(rows) if is_short else _written(rows)


def _written(rows: tuple[Row, ...]) -> str:
    return "\n\n".join(filter(None, [_MARKDOWN[row[0]](*row[1:]) for row in rows])) + "\n"


_remembered = lru_cache(maxsize=256)(_written)
"""Each of the digests in flight is asked for twice: as a file, and as its mail's text."""


def pairs(cells: Sequence[str]) -> Iterator[tuple[str, str]]:
    return zip(cells[::2], cells[1::2], strict=True)


def runs_right_to_left(text: str) -> bool:
    return next((way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL")), "L") != "L"


def _wrapped(mark: str, text: str) -> str:
    line = escape_line(text)
    return line and f"{mark}{line}{mark}"


def _scene(scene: str) -> str:
    """Readers take a paragraph's direction from its first letter, which here may be a name's."""
    text = "\N{LEFT-TO-RIGHT MARK}" * runs_right_to_left(scene) + scene
    return "\n".join(f"> {line}" if line else ">" for line in escape(text).split("\n"))


@lru_cache(maxsize=1024)
def _figures(*cells: str) -> str:
    return DOT.join([f"{escape_line(label)} {_wrapped('**', numbers)}" for label, numbers in pairs(cells)])


def _cards(*cells: str) -> str:
    return DOT.join([f"**{wording.card(card)}** {escape_line(part)}".rstrip() for card, part in pairs(cells)])


def _terms(*cells: str) -> str:
    return "\n".join([f"- {_wrapped('**', term)} {escape_line(rest)}".rstrip() for term, rest in pairs(cells)])


def _table(columns: str, *cells: str) -> str:
    count = int(columns)
    rows = [list(map(escape_line, cells[at : at + count])) for at in range(0, len(cells), count)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join([f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows])


_MARKDOWN: dict[str, Callable[..., str]] = {
    "heading": lambda level, text: f"{'#' * min(int(level), 6)} {escape_line(text)}",
    "aside": lambda text: _wrapped("*", text),
    "question": lambda text: _wrapped("*", text),
    "ask": lambda text: _wrapped("**", text),
    "text": escape_line,
    "prose": escape,
    "scene": _scene,
    "photo": lambda name, description: f"![{escape_line(description)}]({name})",
    "cards": _cards,
    "figures": _figures,
    "list": lambda *items: "\n".join([f"- {escape_line(item)}" for item in items]),
    "terms": _terms,
    "table": _table,
}
