"""A letter's blocks as one dark notebook page. `letter.html` lays them out."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from templates.book.wording import JOKER, PIPS, card_name
from templates.letter import Letter
from templates.mail import style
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
# A page's top and bottom edges in the digest. Only we can write bold there: a player's asterisks are escaped.
SUIT_LETTERS = str.maketrans({pip: suit for suit, pip in PIPS.items()})
BOLD_CARD = re.compile(rf"<strong>((?:10|[2-9AJQK])[{''.join(PIPS.values())}]|{JOKER})</strong> ?(\w*)")
CARD_LINE = rf"<p>(?:{BOLD_CARD.pattern}(?:\s*· )?)+</p>"
SCORE_LINE = r"<p(?=>(?:\w+ <strong>[\d/]+</strong>(?: · )?)+</p>)"
MARKDOWN_PART = re.compile(rf"{CARD_LINE}|(?P<scores>{SCORE_LINE})|<(?P<tag>{'|'.join(MARKDOWN_STYLES)})(?=[\s>])")

LONGEST_LINE = 880
UNBREAKABLE = re.compile(r"<[^>]*>|&#?\w+;|.")


def page(letter: Letter, reply_to: str) -> str:
    document = _template("letter.html").render(blocks=letter.blocks, reply_link=_reply_link(letter, reply_to))
    lines = document.replace("\0", "").encode("ascii", "xmlcharrefreplace").decode().split("\n")
    return "\n".join([line if len(line) <= LONGEST_LINE else _fold(line) for line in lines])


def _reply_link(letter: Letter, reply_to: str) -> Callable[[str], str] | None:
    if not reply_to:
        return None
    subject = "Re: " + letter.subject.removeprefix("Re: ")
    start = f"mailto:{quote(reply_to, safe='@')}?subject={quote(subject, errors='replace')}&body="
    return lambda words: f"{start}{quote(words, errors='replace')}%0D%0A%0D%0A"


def _fold(line: str) -> str:
    """Breaks a line inside comments, which adds no space to the words on either side."""
    parts = [""]
    for piece in UNBREAKABLE.findall(line):
        if len(parts[-1]) + len(piece) > LONGEST_LINE:
            parts.append("")
        parts[-1] += piece
    return "<!--\n-->".join(parts)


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
    return _JINJA.get_template(name)


_JINJA = Environment(
    loader=PackageLoader("templates", "mail"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_JINJA.filters |= {"lines": _lines, "markdown": _markdown, "face": _face, "card_name": card_name}
_JINJA.globals |= {"PIPS": PIPS}
# As a filter of a constant, each style is written into the template once, when that is compiled.
_JINJA.filters["css"] = lambda name: Markup(getattr(style, name))
