"""The lines with which a client introduces a quote: `On <date>, <name> wrote:`, or a block of headers.

A story can hold lines of the same shape, so finding one proves nothing. `quotes` decides what is cut.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from service.channels.mail.lines import Line, letters

_LONGEST = 300
_MOST_HEADER_LINES = 14
_HEADER = re.compile(r"\*?([^\W\d_][\w -]{0,19}?) ?\*?[:：]")
_FROM = re.compile(r"from|von|de|da|van|från|fra|od|от|lähettäjä|kimden|差出人|发件人|寄件者|보낸 ?사람", re.IGNORECASE)
_DATE_OR_SUBJECT = re.compile(r"date|sent|subject|datum|betreff|sujet|fecha|asunto|data|oggetto", re.IGNORECASE)
_RULE = re.compile(r"[-_]{10,}|[-_‐]{2,} ?\w+(?:[ '’-]\w+){0,3} ?[-_‐]{2,}|Begin forwarded message:")
_WROTE = re.compile(
    r"\b(?:wrote|writes|quoting|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|napsal|yazdı"
    r"|писал|пишет)|写道|寫道|のメール|작성",
    re.IGNORECASE,
)
_DATE = re.compile(r"(?<!\d)(?:20\d\d(?!\d)|\d\d?[./-]\d\d?[./-]\d\d)")
_TIME = re.compile(r"\d[:.h]\d\d")
_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den) (?=[^\d]{0,25}\d)")
_NAME_WROTE = re.compile(r"(?:[A-Z]\w* ){2,4}(?:wrote|writes|schrieb|a écrit) ?:")


@dataclass(frozen=True, slots=True)
class Attribution:
    start: int
    stop: int
    author: str
    """The part that says who wrote the quote, in lower case."""
    whole: str
    dated: bool
    before: str = ""
    """Words on its first line that are no part of it."""


def find(lines: Sequence[Line], addresses: Sequence[str], subjects: Sequence[str]) -> Iterator[Attribution]:
    """Every attribution, in order. A header block must show one of these addresses or subjects."""
    rows = [text if len(text := line.bare) <= _LONGEST else "\0" for line in lines]
    floor = 0
    for at, row in enumerate(rows):
        if at < floor or not row:
            continue
        found = _header_block(rows, at, floor, addresses, subjects) or _sentence(lines, rows, at, floor, addresses)
        if found:
            floor = found.stop
            yield found


def _label(row: str) -> str:
    return found[1] if (found := _HEADER.match(row)) else ""


def _names(text: str, addresses: Sequence[str]) -> bool:
    return "@" in text and any(address in text.lower() for address in addresses)


def _header_block(
    rows: list[str], at: int, floor: int, addresses: Sequence[str], subjects: Sequence[str]
) -> Attribution | None:
    label = _label(rows[at])
    if not label or not (_FROM.fullmatch(label) or (_names(rows[at], addresses) and not _WROTE.search(rows[at]))):
        return None
    stop, field = at + 1, rows[at]
    for below in range(at + 1, min(at + _MOST_HEADER_LINES, len(rows))):
        row = rows[below]
        if _FROM.fullmatch(_label(row)) or (not row and stop > at + 1):
            break
        if _label(row):
            stop, field = below + 1, row
        elif row and below == stop and _ends_a_subject(f"{field} {row}", field, subjects):
            stop += 1
    whole = " ".join(rows[at:stop])
    if stop == at + 1 or not (_names(whole, addresses) or any(subject in letters(whole) for subject in subjects)):
        return None
    start = at
    while start > floor and _DATE_OR_SUBJECT.fullmatch(_label(rows[start - 1])):
        start -= 1
    above = next((row for row in range(start - 1, max(floor, start - 3) - 1, -1) if rows[row]), None)
    if above is not None and _RULE.fullmatch(rows[above]):
        start = above
    return Attribution(start, stop, rows[at].lower(), whole.lower(), dated=True)


def _ends_a_subject(longer: str, field: str, subjects: Sequence[str]) -> bool:
    return any(letters(longer).endswith(subject) and subject not in letters(field) for subject in subjects)


def _sentence(
    lines: Sequence[Line], rows: list[str], at: int, floor: int, addresses: Sequence[str]
) -> Attribution | None:
    start, text = at, rows[at]
    if not text.endswith((":", "：", "--")) and not (_WROTE.search(text[-12:]) and _DATE.search(text)):
        return None
    while start > max(floor, at - 2) and lines[start - 1].depth == lines[at].depth:
        above = rows[start - 1]
        was_wrapped = above.endswith("<") or len(above) + len(text.partition(" ")[0]) > 55
        if _DATE.search(text) and (_OPENING.match(text) or not _names(above, addresses)):
            break
        if not was_wrapped or not (_DATE.search(above) or _names(above, addresses)):
            break
        start, text = start - 1, f"{above} {text}"
    date = _DATE.search(text)
    dated = bool(date and (_TIME.search(text) or _WROTE.search(text)))
    if not (dated or _NAME_WROTE.fullmatch(text) or (_names(text, addresses) and (date or _WROTE.search(text)))):
        return None
    opening = max(
        (found.start() for found in _OPENING.finditer(text) if date and found.end() <= date.start()), default=0
    )
    before, text = text[:opening], text[opening:].lower()
    return Attribution(start, at + 1, text, text, dated, before if letters(before) else "")
