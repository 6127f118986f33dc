"""The rows of `templates.book.document` as a mail's HTML. A burst of digests comes through here, so it is not Jinja."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape

from markupsafe import Markup

from templates.book import wording
from templates.book.document import DOT, Row, pairs
from templates.mail import style
from templates.markup import paragraphs

_SMALL = f"margin:0 0 8px;font:13px/1.5 {style.SANS};color:{style.FADED}"
_CHIP = f"padding:5px 6px;border-radius:4px;font:bold 15px Times,{style.SERIF}"


def html(rows: Sequence[Row]) -> Markup:
    return Markup("\n".join([_HTML[row[0]](*row[1:]) for row in rows]))


def _words(text: str) -> str:
    return " ".join(escape(text, quote=False).splitlines())


def _heading(level: str, text: str) -> str:
    if level == "1":
        return f'<h1 style="{style.TITLE}">{_words(text)}</h1>'
    name, dot, rest = text.partition(DOT)
    when = dot and f' <span style="font-size:14px;color:{style.FADED}">{_words(rest)}</span>'
    rule = f"padding-top:18px;border-top:1px solid {style.RULE}"
    return f'<h2 style="{style.HEADING};{rule}">{_words(name)}{when}</h2>'


def _paragraph(css: str) -> Callable[[str], str]:
    return lambda text: f'<p style="{css}">{_words(text)}</p>'


def _prose(text: str, direction: str = "auto") -> str:
    opening = f'<p dir="{direction}" style="{style.PARAGRAPH}">'
    return "\n".join([f"{opening}{'<br>'.join(lines)}</p>" for lines in paragraphs(escape(text, quote=False))])


def _photo(name: str, description: str) -> str:
    image = f'<img src="cid:{escape(name)}" alt="{escape(description)}" style="max-width:100%;border-radius:3px">'
    return f'<p align="center" style="{style.PARAGRAPH}">{image}</p>'


@cache
def _card(card: str, part: str) -> str:
    paper = style.BLOOD if card == "JK" else style.BONE
    ink = style.BONE if card == "JK" else style.BLOOD if card[-1] in "DH" else style.NIGHT
    # The selector asks for the plain glyph. Without it, phones draw an emoji.
    face = wording.card(card) + "\ufe0e" * (card != "JK")
    return f'<b style="{_CHIP};background:{paper};color:{ink}">{face}</b>&nbsp;{_words(part)}&nbsp;&nbsp;'


def _cards(*cells: str) -> str:
    cards = "\n".join([_card(*pair) for pair in pairs(cells)])
    return f'<p style="{_SMALL};margin-bottom:14px;line-height:28px">{cards}</p>'


@lru_cache(maxsize=1024)
def _figures(*cells: str) -> str:
    shown = DOT.join([f"{_words(label)}&nbsp;<b>{_words(numbers)}</b>" for label, numbers in pairs(cells)])
    return f'<p style="{_SMALL}">{shown}</p>'


def _list(*items: str) -> str:
    return f'<p style="{_SMALL}">{" ".join(map(_words, items))}</p>'


def _terms(*cells: str) -> str:
    line = '<p style="margin:0 0 8px;font-size:15px"><b>{}</b> {}</p>'
    return "\n".join([line.format(_words(term), _words(rest)) for term, rest in pairs(cells)])


def _table(columns: str, *cells: str) -> str:
    count = int(columns)
    rows = []
    for at in range(0, len(cells), count):
        row = "".join([f'<td style="{style.CELL}">{_words(cell)}</td>' for cell in cells[at : at + count]])
        rows.append(f'<tr style="{style.ROW}{"" if at else ";" + style.LABEL}">{row}</tr>\n')
    return f'<table width="100%" cellspacing="0" style="{style.TABLE}">\n{"".join(rows)}</table>'


_HTML: dict[str, Callable[..., str]] = {
    "heading": _heading,
    "aside": _paragraph(style.NOTE),
    "question": _paragraph(f"margin:0 0 10px;font:italic 15px/1.45 {style.SERIF};color:{style.FADED}"),
    "ask": _paragraph(f"{style.SPARK};margin-bottom:10px"),
    "text": _paragraph(style.PARAGRAPH),
    "prose": _prose,
    # Not a blockquote, which mail programs take for quoted mail and fold away.
    "scene": lambda text: f'<div style="{style.QUOTE};padding-top:14px">{_prose(text, "ltr")}</div>',
    "photo": _photo,
    "cards": _cards,
    "figures": _figures,
    "list": _list,
    "terms": _terms,
    "table": _table,
}
