"""Playing cards and dice, drawn with text and table cells because mail programs hold pictures back."""

from functools import cache
from html import escape

from templates.mail.style import BLOOD, BONE, GRID, NIGHT, SANS, SERIF

# U+FE0E asks for the plain glyph. Without it, phones draw a suit as an emoji.
SUITS = {
    "S": ("spades", "♠\ufe0e", NIGHT),
    "D": ("diamonds", "♦\ufe0e", BLOOD),
    "H": ("hearts", "♥\ufe0e", BLOOD),
    "C": ("clubs", "♣\ufe0e", NIGHT),
}
COURT = {"J": "♞", "Q": "♛", "K": "♚"}
# Pips in each outer column, and in the middle one.
PIPS = {
    "2": (0, 2),
    "3": (0, 3),
    "4": (2, 0),
    "5": (2, 1),
    "6": (3, 0),
    "7": (3, 1),
    "8": (3, 2),
    "9": (4, 1),
    "10": (4, 2),
}
FIELD_HEIGHT = 60

# Face and numeral.
DICE = {"white": (BONE, NIGHT), "grey": ("#5d5a62", BONE), "red": (BLOOD, BONE), "purple": ("#5e3591", BONE)}


@cache
def card(code: str) -> str:
    """The face of a card such as "10H", or of the joker, "JK"."""
    if code == "JK":
        return _face("joker", "★", "★", _figure("☾"), BONE, BLOOD)
    rank = code[:-1]
    suit, pip, colour = SUITS[code[-1]]
    if rank in PIPS:
        outer, middle = PIPS[rank]
        field = _column(pip, outer) + _column(pip, middle) + _column(pip, outer)
    else:
        field = _figure(COURT.get(rank, pip))
    return _face(f"{rank} of {suit}", f"{escape(rank)}{pip}", escape(rank), field, colour, BONE)


def dice(colour: str, faces: str) -> str:
    """One pool of dice, as a line that wraps."""
    face, numeral = DICE[colour]
    style = (
        f"display:inline-block;width:32px;margin:0 0 5px;border-radius:6px;background:{face};color:{numeral};"
        f"font:bold 18px/32px {SANS};text-align:center"
    )
    return "\n".join(f'<b style="{style}">&nbsp;{escape(die)}&nbsp;</b>' for die in faces.split())


def _face(name: str, top: str, bottom: str, field: str, ink: str, paper: str) -> str:
    index = f"padding:4px 6px;font:bold 15px/15px Times,{SERIF}"
    return (
        f'<div role="img" aria-label="{escape(name)}">'
        f'<table {GRID} width="76" bgcolor="{paper}" style="border-radius:7px;color:{ink};font:17px {SANS}">\n'
        f'<tr><td colspan="3" align="left" style="{index}">{top}</td></tr>\n'
        f'<tr align="center">{field}</tr>\n'
        f'<tr><td colspan="3" align="right" style="{index}">{bottom}</td></tr></table></div>'
    )


def _column(pip: str, count: int) -> str:
    if not count:
        return '<td width="33%"></td>'
    return f'<td width="33%" style="line-height:{FIELD_HEIGHT // count}px">{"<br>".join([pip] * count)}</td>'


def _figure(glyph: str) -> str:
    return f'<td colspan="3" style="font-size:46px;line-height:{FIELD_HEIGHT}px">{glyph}</td>'
