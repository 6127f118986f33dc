"""Playing cards and dice, drawn with text and table cells because mail programs hold pictures back."""

from functools import cache
from html import escape

from templates.book.wording import PIPS, card_name
from templates.mail.style import BLOOD, BONE, GRID, NIGHT, SANS, SERIF

# Follows a suit to ask for the plain glyph. Without it, phones draw an emoji.
NOT_EMOJI = "\ufe0e"
SUIT_COLOURS = {"S": NIGHT, "D": BLOOD, "H": BLOOD, "C": NIGHT}
COURT = {"J": "♞", "Q": "♛", "K": "♚"}
# Pips in each outer column, and in the middle one.
PIP_COUNTS = {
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
        return _face(card_name(code), "★", "★", _figure("☾"), BONE, BLOOD)
    rank, suit = code[:-1], code[-1]
    pip = PIPS[suit] + NOT_EMOJI
    if rank in PIP_COUNTS:
        outer, middle = PIP_COUNTS[rank]
        field = _column(pip, outer, "right", 28) + _column(pip, middle, "center", 20) + _column(pip, outer, "left", 28)
    else:
        field = _figure(COURT.get(rank, pip))
    return _face(card_name(code), f"{escape(rank)}{pip}", escape(rank), field, SUIT_COLOURS[suit], BONE)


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
        f"<tr>{field}</tr>\n"
        f'<tr><td colspan="3" align="right" style="{index}">{bottom}</td></tr></table></div>'
    )


def _column(pip: str, count: int, align: str, width: int) -> str:
    spacing = f' style="line-height:{FIELD_HEIGHT // count}px"' if count else ""
    return f'<td align="{align}" width="{width}"{spacing}>{"<br>".join([pip] * count)}</td>'


def _figure(glyph: str) -> str:
    return f'<td colspan="3" align="center" style="font-size:46px;line-height:{FIELD_HEIGHT}px">{glyph}</td>'
