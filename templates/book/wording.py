"""The words that every format of the book shares."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

CONTENTS = "Contents"
MARKS = "The marks"
CAST = "The cast"
KEEPERS = "The line of keepers"
MEETINGS = "Meetings"
SHIFTS = "The week's change"
SHIFT_COLUMNS = ("Score", "Start", "End")
LOST = "lost"
GONE = "gone"
UNFILED = "Words that found no page"
CONTINUED = "continued"
SEALED = "sealed"
SEALED_NOTE = "These pages were sealed when the notebook was passed on."
UNWRITTEN = "Nothing was written."
JOKER = "Joker"
UNTITLED = "Untitled"
IMPRINT = "Dark Diaries"

MARK_NAMES = {"highlight": "highlighted", "pen": "penned", "pencil": "pencilled", "clear": "clear"}
MARK_MEANINGS = {"highlight": "always works", "pen": "off for good", "pencil": "off for now"}
PIPS = {"S": "♠", "D": "♦", "H": "♥", "C": "♣"}
SUITS = {"S": "spades", "D": "diamonds", "H": "hearts", "C": "clubs"}
RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def card(code: str) -> str:
    return JOKER if code == "JK" else code[:-1] + PIPS[code[-1]]


def card_name(code: str) -> str:
    return JOKER if code == "JK" else f"{RANKS.get(code[:-1], code[:-1])} of {SUITS[code[-1]]}"


def dice(pool: str) -> str:
    return f"{pool} dice"


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def weekday(when: date) -> str:
    return f"{when:%A} {day(when)}"


def span(first: date, last: date) -> str:
    if first == last:
        return day(first)
    if first.year != last.year:
        return f"{day(first)} to {day(last)}"
    return f"{first.day if first.month == last.month else f'{first.day} {first:%B}'} to {day(last)}"


@lru_cache(maxsize=64)
def entry_date(when: date) -> str:
    """Where the year is known."""
    return f"{when:%A} {when.day} {when:%B}"


def week(number: int) -> str:
    return f"Week {_NUMBERS[number - 1] if 0 < number <= len(_NUMBERS) else number}"


def fates(ended: bool) -> str:
    return "What became of them" if ended else "As things stand"


def kept_by(name: str) -> str:
    return f"The diary of {name}"


def inherited_from(name: str) -> str:
    return f"Inherited from {name}"


def photo(number: int, heading: str) -> str:
    return f"Photo {number} from {heading}"


def score_key(scores: Iterable[tuple[str, str]]) -> str:
    """How to read `8/6`, shown by a score whose two numbers differ, if there is one."""
    pairs = [(name, *score.split("/")) for name, score in scores if re.fullmatch(r"\d+/\d+", score)]
    if not pairs:
        return ""
    name, usual, now = max(pairs, key=lambda pair: pair[1] != pair[2])
    return f"{name} {usual}/{now} means usually {usual}, and {now} for now."


def photos_elsewhere(count: int) -> str:
    photos = "A photo belongs" if count == 1 else f"{count} photos belong"
    return f"{photos} here: see the web diary, or the PDF, EPUB or HTML book."


def cut_short(is_attached: bool) -> str:
    where = "It is all in the attached file." if is_attached else "EXPORT sends all of it."
    return f"The rest is too long to show here. {where}"


def fonts_missing(needs: list[str]) -> str:
    return f"No installed font can print all of this diary. Install {'; '.join(needs)}."


def stand_ins(needs: list[str]) -> str:
    return (
        "Some characters are printed as a name or number in brackets, because the computer that made this book has no"
        f" font for them. It needs {'; '.join(needs)}. The EPUB and HTML books hold every character."
    )


def cast_kind(kind: str, lost: bool, gone: bool = False) -> str:
    return f"{kind}, {GONE if gone else LOST}" if lost or gone else kind
