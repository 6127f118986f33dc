"""A letter's blocks as one dark notebook page. `letter.html` lays them out."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape
from itertools import chain
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from templates.book.wording import JOKER, PIPS, card_name, cut_short
from templates.letter import Block, Letter
from templates.mail import document, style
from templates.markup import to_html

MARKDOWN_STYLES = {
    "h1": style.TITLE,
    "h2": style.HEADING,
    "h3": f"{style.HEADING};font-size:18px",
    "p": style.PARAGRAPH,
    "ul": f"margin:0 0 10px;padding:0 0 0 18px;font:14px/1.55 {style.SANS};color:{style.FADED}",
    "strong": f"color:{style.INK}",
    "em": f"color:{style.FADED}",
    "blockquote": f"{style.QUOTE};padding-top:14px",
    "hr": f"margin:28px 0;border:0;{style.ROW}",
    "table": f"width:100%;{style.TABLE}",
    "tr": style.ROW,
    "th": f"{style.CELL};text-align:left;{style.LABEL}",
    "td": f"{style.CELL};text-align:left",
}
# A page's top and bottom edges, in a digest that was stored as Markdown.
# Only we can write bold there: a player's asterisks are escaped.
SUIT_LETTERS = str.maketrans({pip: suit for suit, pip in PIPS.items()})
BOLD_CARD = re.compile(rf"<strong>((?:10|[2-9AJQK])[{''.join(PIPS.values())}]|{JOKER})</strong> ?(\w*)")
CARD_LINE = rf"<p>(?:{BOLD_CARD.pattern}(?:\s*· )?)+</p>"
SCORE_LINE = r"<p(?=>(?:\w+ <strong>[\d/]+</strong>(?: · )?)+</p>)"
MARKDOWN_PART = re.compile(rf"{CARD_LINE}|(?P<scores>{SCORE_LINE})|<(?P<tag>{'|'.join(MARKDOWN_STYLES)})(?=[\s>])")

LONGEST_PAGE = 95_000
"""Gmail hides what follows the first 102 KB."""
_SHORTEST_CUT = 200
LONGEST_LINE = 880


def page(letter: Letter, reply_to: str) -> str:
    """A block that would take it past `LONGEST_PAGE` is cut short, and says so. The text part is always whole."""
    most = LONGEST_PAGE
    while True:
        blocks = [part for block in letter.blocks for part in _within(most, block, bool(letter.enclosures))]
        html = _render(blocks, _reply_link(letter, reply_to))
        if len(html) <= LONGEST_PAGE or most < _SHORTEST_CUT:
            return html
        most = min(most, max(map(_characters, blocks))) * 3 // 4


def _characters(block: Block) -> int:
    return len(block.text) + sum(map(len, chain.from_iterable(block.rows)))


def _within(most: int, block: Block, is_attached: bool) -> tuple[Block, ...]:
    if _characters(block) <= most or block.kind == "link":
        return (block,)
    rows: list[tuple[str, ...]] = []
    left = most - len(block.text)
    for row in block.rows:
        if left < (size := sum(map(len, row))) and (rows or block.kind == "quote"):
            if block.kind == "document" and row[0] == "prose":
                rows.append((row[0], row[1][: max(0, left)] + "…"))
            break
        rows.append(row)
        left -= size
    text = block.text[:most] + "…" * (len(block.text) > most)
    return Block(block.kind, text, tuple(rows)), Block("note", cut_short(is_attached))


def _render(blocks: Sequence[Block], reply_link: Callable[[str], str] | None) -> str:
    document = _template("letter.html").render(blocks=blocks, reply_link=reply_link)
    lines = document.replace("\0", "").encode("ascii", "xmlcharrefreplace").decode().split("\n")
    return "\n".join([line if len(line) <= LONGEST_LINE else _fold(line) for line in lines])


def _reply_link(letter: Letter, reply_to: str) -> Callable[[str], str] | None:
    if not reply_to:
        return None
    subject = "Re: " + letter.subject.removeprefix("Re: ")
    start = escape(f"mailto:{quote(reply_to, safe='@')}?subject={quote(subject, errors='replace')}&body=")
    return lambda words: Markup(start + _reply_body(words))


@lru_cache(maxsize=4096)
def _reply_body(words: str) -> str:
    return quote(f"{words}\r\n\r\n", errors="replace")


def _fold(line: str) -> str:
    """Breaks a line inside comments, which adds no space to the words on either side."""
    parts = []
    start = 0
    while len(line) - start > LONGEST_LINE:
        end = start + LONGEST_LINE
        for opener, closer in ("&;", "<>"):
            opened = line.rfind(opener, start, end)
            if opened > line.rfind(closer, start, end):
                end = opened if opened > start else line.find(closer, end) + 1 or len(line)
        parts.append(line[start:end])
        start = end
    return "<!--\n-->".join([*parts, line[start:]])


def _lines(text: str) -> Markup:
    """Text, with its line breaks. Quotation marks need no escape between tags, and a mail's size counts."""
    return Markup("<br>".join(escape(text, quote=False).splitlines()))


def _markdown(text: str) -> Markup:
    return Markup(MARKDOWN_PART.sub(_restyle, to_html(text)))


def _restyle(part: re.Match[str]) -> str:
    if part["scores"]:
        return f'<p style="{style.SCORES}"'
    if part["tag"]:
        direction = ' dir="auto"' if part["tag"] in ("p", "blockquote") else ""
        return f'{part[0]}{direction} style="{MARKDOWN_STYLES[part["tag"]]}"'
    cards = BOLD_CARD.findall(part[0])
    rows = [("JK" if card == JOKER else card.translate(SUIT_LETTERS), role) for card, role in cards]
    return str(_macros().cards_in_a_row(rows))


@cache
def _face(card: str) -> Markup:
    return Markup(_macros().card_face(card))


def _macros() -> Any:
    return _template("pictures.html").module


@cache
def _template(name: str) -> Template:
    template = _JINJA.get_template(name)
    template.globals = _JINJA.globals  # Jinja's own is a ChainMap, which each render would be slow to copy.
    return template


_JINJA = Environment(
    loader=PackageLoader("templates", "mail"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_JINJA.filters |= {"lines": _lines, "markdown": _markdown, "face": _face, "card_name": card_name}
_JINJA.globals = {"PIPS": PIPS, "document": document.html}
# As a filter of a constant, each style is written into the template once, when that is compiled.
_JINJA.filters["css"] = lambda name: Markup(getattr(style, name))
