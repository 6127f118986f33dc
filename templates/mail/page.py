"""A letter's blocks as one dark notebook page."""

import re
from collections.abc import Iterable
from html import escape

from templates.book.wording import JOKER, PIPS
from templates.letter import Block
from templates.mail import faces, style
from templates.mail.style import GRID
from templates.markup import to_html

Rows = tuple[tuple[str, ...], ...]

# Declaring both schemes tells mail programs not to recolour the page. Outlook knows no max-width, hence its own table.
TOP = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="dark light"><meta name="format-detection" content="telephone=no,date=no"></head>
<body style="margin:0;background:{style.NIGHT}">
<table {GRID} width="100%" bgcolor="{style.NIGHT}"><tr><td align="center">
<!--[if mso]><table width="620"><tr><td><![endif]-->
<table {GRID} width="100%" bgcolor="{style.PAGE}" style="max-width:620px;table-layout:fixed"><tr>
<td align="left" style="padding:28px 5%;border-left:3px solid {style.BLOOD};word-wrap:break-word;{style.BODY}">
"""
BOTTOM = "\n</td></tr></table><!--[if mso]></td></tr></table><![endif]--></td></tr></table></body></html>\n"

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

MOST_ROOMY_COLUMNS = 3
LONGEST_SHORT_CELL = 8
LONGEST_LINE = 880
UNBREAKABLE = re.compile(r"<[^>]*>|&#?\w+;|.")


def page(blocks: Iterable[Block]) -> str:
    document = TOP + "\n".join(map(_block, blocks)) + BOTTOM
    lines = document.replace("\0", "").encode("ascii", "xmlcharrefreplace").decode().split("\n")
    return "\n".join([line if len(line) <= LONGEST_LINE else _fold(line) for line in lines])


def _fold(line: str) -> str:
    """Breaks a line inside comments, which adds no space to the words on either side."""
    parts = [""]
    for piece in UNBREAKABLE.findall(line):
        if len(parts[-1]) + len(piece) > LONGEST_LINE:
            parts.append("")
        parts[-1] += piece
    return "<!--\n-->".join(parts)


def _words(text: str) -> str:
    return "<br>".join(escape(text, quote=False).splitlines())


def _block(block: Block) -> str:
    match block.kind:
        case "title":
            return f'<h1 style="{style.TITLE}">{_words(block.text)}</h1>'
        case "heading":
            return f'<h2 style="{style.HEADING}">{_words(block.text)}</h2>'
        case "text":
            return f'<p style="{style.PARAGRAPH}">{_words(block.text)}</p>'
        case "spark":
            return f'<p style="{style.SPARK}">{_words(block.text)}</p>'
        case "note":
            return f'<p style="{style.NOTE}">{_words(block.text)}</p>'
        case "quote":
            return _quote(block.text, block.rows)
        case "cards":
            return _cards(block.rows)
        case "table":
            return _table(*block.rows)
        case "dice":
            return _dice(block.rows)
        case "link":
            return _link(block.text, block.rows[0][0])
        case "markdown":
            return _markdown(block.text)


def _quote(text: str, rows: Rows) -> str:
    # Not a blockquote, which mail programs take for quoted mail and fold away.
    source = "".join(f'<div style="margin-top:6px;{style.LABEL}">{_words(row[0])}</div>' for row in rows)
    return f'<div style="{style.QUOTE}"><div dir="auto" style="white-space:pre-wrap">{_words(text)}</div>{source}</div>'


def _cards(rows: Rows) -> str:
    """Several cards lie side by side, unless there is more to say of them than fits underneath on a phone."""
    if len(rows) == 1 or any(len(row) > 2 for row in rows):
        cells = "\n".join(_card_beside_text(*row) for row in rows)
    else:
        cells = f"<tr>{''.join(_card_over_caption(*row) for row in rows)}</tr>"
    return f'<table {GRID} style="margin:0 0 12px;font:15px/1.45 {style.SERIF};color:{style.INK}">{cells}</table>'


def _card_beside_text(card: str, caption: str = "", *lines: str) -> str:
    more = "".join([f'<div style="margin-top:4px">{_lead_in(_words(line))}</div>' for line in lines])
    return (
        f'<tr><td valign="top" style="padding:0 16px 12px 0">{faces.card(card)}</td>\n'
        f'<td style="padding-bottom:12px"><b style="color:{style.CANDLE}">{_words(caption)}</b>{more}</td></tr>'
    )


def _lead_in(line: str) -> str:
    """Fades a label such as "As the good card:", which every card repeats."""
    label, colon, rest = line.partition(": ")
    return f'<i style="color:{style.FADED}">{label}:</i> {rest}' if colon else line


def _card_over_caption(card: str, caption: str = "") -> str:
    return (
        f'<td valign="top" align="center" width="80" style="padding:0 12px 8px 0">{faces.card(card)}\n'
        f'<div style="margin-top:8px;{style.LABEL}">{_words(caption)}</div></td>\n'
    )


def _table(headings: tuple[str, ...], *rows: tuple[str, ...]) -> str:
    table, label, padding = (
        (style.TABLE, style.LABEL, style.CELL)
        if len(headings) <= MOST_ROOMY_COLUMNS
        else (style.TIGHT_TABLE, style.TIGHT_LABEL, style.TIGHT_CELL)
    )
    lines = [f'<table width="100%" cellspacing="0" style="{table}">']
    if any(headings):
        cells = "".join([f'<th nowrap align="left" style="{padding}">{_words(cell)}</th>' for cell in headings])
        lines.append(f'<tr style="{style.ROW};{label}">{cells}</tr>')
    for first, *rest in rows:
        cells = "".join([f'<td style="{padding}">{_words(cell)}</td>' for cell in rest])
        whole = " nowrap" if len(first) <= LONGEST_SHORT_CELL else ""
        lines.append(
            f'<tr valign="top" style="{style.ROW}">'
            f'<td{whole} style="{padding};color:{style.CANDLE}"><b>{_words(first)}</b></td>{cells}</tr>'
        )
    return "\n".join(lines) + "</table>"


def _dice(rows: Rows) -> str:
    pools = "\n".join(
        f'<tr><td valign="top" style="padding:8px 14px 8px 0;{style.LABEL}">{_words(label)}</td>\n'
        f"<td>{faces.dice(colour, rolled)}</td></tr>"
        for label, colour, rolled in rows
    )
    return f'<table {GRID} style="margin:0 0 16px">{pools}</table>'


def _link(label: str, url: str) -> str:
    return f'<p style="{style.PARAGRAPH}"><a href="{escape(url)}" style="{style.LINK}">{_words(label or url)}</a></p>'


def _markdown(text: str) -> str:
    return MARKDOWN_PART.sub(_restyle, to_html(text))


def _restyle(part: re.Match[str]) -> str:
    if part["scores"]:
        return f'<p style="{style.SCORES}"'
    if part["tag"]:
        direction = ' dir="auto"' if part["tag"] in ("p", "blockquote") else ""
        return f'{part[0]}{direction} style="{MARKDOWN_STYLES[part["tag"]]}"'
    cards = BOLD_CARD.findall(part[0])
    return _cards(tuple(("JK" if card == JOKER else card.translate(SUIT_LETTERS), role) for card, role in cards))
