"""The lines with which a client introduces a quote: `On <date>, <name> wrote:`, or a block of headers.

A story can hold lines of the same shape, so finding one proves nothing. `quotes` decides what is cut.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from service.channels.mail.parse.lines import Line, ends_a_sentence, letters

_LONGEST = 300
_MOST_HEADER_LINES = 14
_MOST_SENTENCE_LINES = 5
_MOST_PLAIN_WORDS = 5
_HEADER = re.compile(r"\*?([^\W\d_][\w -]{0,19}?) ?\*?[:：]")
_FROM = re.compile(r"from|von|de|da|van|från|fra|od|от|lähettäjä|kimden|差出人|发件人|寄件者|보낸 ?사람", re.IGNORECASE)
_BARE_HEADER = re.compile(r"(From(?= .*@)|To(?= .*@)|Cc(?= .*@)|Date(?= .*\d:\d\d)|Subject(?= ))")
_RULE = re.compile(
    r"[-_]{10,}|Begin forwarded message:|Message du [\d/]+ [\d:]+"
    r"|[-_‐]{2,} ?(?:[\w'’]+ ){0,2}[\w'’]*"
    r"(?:origin|forward|messag|mensa[gj]e|nachricht|bericht|meddel|melding|viesti|wiadomo|сообщени|邮件|郵件|メッセージ|메[일시])"
    r"[\w'’]*(?: [\w'’]+){0,2} ?[-_‐]{2,}",
    re.IGNORECASE,
)
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_WROTE = re.compile(
    r"\b(?:wrote|writes|quoting|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|napsal|yazdı"
    r"|geschreven|írta|pisze|scris|έγραψε|viết|menulis|писал|написал|пишет)|写道|寫道|のメール|작성",
    re.IGNORECASE,
)
_DATE = re.compile(r"(?<![\d+])(?<! -)(?:\d{4}(?!\d)|\d\d?[./-]\d\d?[./-]\d\d)")
"""Any four digits are a year, since calendars and numerals differ."""
_TIME = re.compile(r"\d[:.h]\d\d")
_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den|Dnia|Dne|W dniu|In data) (?=[^\d]{0,25}\d)")
_WHOLE_DATE = re.compile(
    r"(?:[^\W\d]+[.,]* ){0,3}(?:\d\d?:\d\d (?:[AP]M, )?(?:\w+ )?)?"
    r"(?:\d\d?(?:st|nd|rd|th)?[.,]? (?:[^\W\d]+[.,]* ){0,3}\d{4}|\d{1,4}[./年-] ?\d\d?[./月-] ?\d)"
)
_CLOCK = re.compile(r"\d\d?:\d\d(?: [AP]M)?,")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{2,}\b")
_ABBREVIATED = re.compile(r"\d(?:.*\b\w{1,5})?\.$")
"""A line of a date that ends as `3.`, `Mar.` or `kl.` does."""
_DAY_AND_MONTH = re.compile(r"(?:\w+[.,]* ){0,3}\d\d?(?:\w\w)?[.,]?(?: \w+[.,]?){0,3}$")
_BEGINS_MID_DATE = re.compile(r"(?:[^\W\d]+\.? ){0,2}\d{4}(?![./年-]|\. ?\d)\b")
_NAME = re.compile(r'"?[A-Z]\w+(?: [A-Z]\w+){1,3}"?')
_OPEN_BRACKET = re.compile(r"[<(\[][^\s<>()\[\]]*+$|<[^\s<>]*+<[^\s<>]*+>$")
_CLOSES_BRACKET = re.compile(r"[^\s<>()\[\]]*+(?:<[^\s<>]*+>)?[>)\]]|[^\s<>]*+<")
_NAME_WROTE = re.compile(r"(?:[A-Z]\w* ){2,4}(?:wrote|writes|schrieb|a écrit) ?:")


@dataclass(frozen=True, slots=True)
class Attribution:
    start: int
    stop: int
    author: str
    """The part that says who wrote the quote, in lower case."""
    whole: str
    before: str = ""
    """Words on its first line that are no part of it."""


def find(lines: Sequence[Line], addresses: Sequence[str], subjects: Sequence[str]) -> Iterator[Attribution]:
    """Every attribution, in order. A header block must show one of these addresses or subjects."""
    rows = [_DIRECTION_MARKS.sub("", line.bare).strip() if len(line.text) <= _LONGEST else "\0" for line in lines]
    floor = 0
    for at, row in enumerate(rows):
        if at < floor or not row:
            continue
        found = _header_block(rows, at, addresses, subjects) or _sentence(lines, rows, at, floor, addresses)
        if found:
            yield found if found.before else _with_preamble(found, rows, floor, addresses, subjects)
            floor = found.stop


def _label(row: str) -> str:
    return found[1] if (found := _HEADER.match(row) or _BARE_HEADER.match(row)) else ""


def _names(text: str, addresses: Sequence[str]) -> bool:
    return "@" in text and any(address in text.lower() for address in addresses)


def shows_subject(text: str, subjects: Sequence[str]) -> bool:
    run = letters(text)
    return any(subject in run for subject in subjects)


def _is_timed(text: str) -> bool:
    return bool(_DATE.search(text) and _TIME.search(text))


def _was_wrapped(above: str, row: str) -> bool:
    return above.endswith("<") or len(above) + len(row.partition(" ")[0]) > 55


def _header_block(rows: list[str], at: int, addresses: Sequence[str], subjects: Sequence[str]) -> Attribution | None:
    label = _label(rows[at])
    if not label or not (_FROM.fullmatch(label) or (_names(rows[at], addresses) and not _WROTE.search(rows[at]))):
        return None
    stop = at + 1
    field = rows[at]
    for below in range(at + 1, min(at + _MOST_HEADER_LINES, len(rows))):
        row = rows[below]
        if not row or _FROM.fullmatch(_label(row)):
            break
        if _label(row):
            stop = below + 1
            field = row
        elif below == stop and _ends_a_subject(f"{field} {row}", field, subjects):
            stop += 1
        elif below > stop or not _was_wrapped(field, row):
            break
    whole = " ".join(rows[at:stop])
    under = "".join(rows[stop : stop + 1])
    if not _FROM.fullmatch(label) and under.endswith(":") and _names(under, addresses):
        return None  # These are the preamble of the sentence under them.
    if stop == at + 1 or not (_names(whole, addresses) or shows_subject(whole, subjects)):
        return None
    return Attribution(at, stop, rows[at].lower(), whole.lower())


def _with_preamble(
    head: Attribution, rows: list[str], floor: int, addresses: Sequence[str], subjects: Sequence[str]
) -> Attribution:
    """Add the headers above it that supply what it lacks, and the rule above them. Any other line there is story."""
    start = head.start
    whole = head.whole
    while start > floor and _label(row := rows[start - 1]):
        is_date = _is_timed(row) and not _is_timed(whole)
        is_subject = shows_subject(row, subjects) and not shows_subject(whole, subjects)
        if not (is_date or is_subject or (start < head.start and _names(row, addresses))):
            break
        start = start - 1
        whole = f"{row.lower()} {whole}"
    above = next((row for row in range(start - 1, max(floor, start - 3) - 1, -1) if rows[row]), None)
    if above is not None and _RULE.fullmatch(rows[above]):
        start = above
    return replace(head, start=start, whole=whole)


def _ends_a_subject(longer: str, field: str, subjects: Sequence[str]) -> bool:
    return any(letters(longer).endswith(subject) and subject not in letters(field) for subject in subjects)


def _is_open(row: str) -> bool:
    """Whether it breaks off inside the brackets around an address."""
    return bool(_OPEN_BRACKET.search(row))


def _is_fragment(row: str) -> bool:
    """Whether a line could be the middle of an attribution: mostly names and numbers, and no finished sentence."""
    is_finished = ends_a_sentence(row) and not _ABBREVIATED.search(row)
    return not is_finished and len(_PLAIN_WORD.findall(row)) <= _MOST_PLAIN_WORDS


def _supplies(above: str, text: str, addresses: Sequence[str]) -> bool:
    """Whether a line holds a part that the attribution under it lacks."""
    if _names(above, addresses) and not _names(text, addresses):
        return True
    if not _DATE.search(text):
        return bool(_WHOLE_DATE.match(above) or (_OPENING.match(above) and _DAY_AND_MONTH.match(above)))
    return bool(_CLOCK.fullmatch(above) or (_BEGINS_MID_DATE.match(text) and _DAY_AND_MONTH.match(above)))


def _whole_sentence(
    lines: Sequence[Line], rows: list[str], at: int, floor: int, addresses: Sequence[str]
) -> tuple[int, str]:
    """Where the sentence that ends on a line begins, and all of it. Above its first part, every line is story."""
    found = at, rows[at]
    text = rows[at]
    for start in range(at - 1, max(floor, at - _MOST_SENTENCE_LINES) - 1, -1):
        above = rows[start]
        deeper = lines[start + 1].depth - lines[start].depth
        if deeper > 0 and above.count("<") > above.count(">") - above.startswith("mailto:"):
            # A line that begins with the bracket after an address looks quoted.
            text = ">" * deeper + " " * text[:1].isalpha() + text
        elif deeper or not above or (_OPENING.match(text) and _DATE.search(text)):
            break
        is_split = _is_open(above) and bool(_CLOSES_BRACKET.match(text))
        if not (is_split or _is_fragment(above)):
            break
        is_name = text.startswith("<") and _NAME.fullmatch(above)
        is_part = is_split or is_name or _supplies(above, text, addresses)
        text = above + " " * (not is_split) + text
        if is_part:
            found = start, text
    return found


def _runs_on(lines: Sequence[Line], rows: list[str], at: int) -> bool:
    """Whether the address of whoever wrote comes on one of the next lines."""
    below = takewhile(lambda row: rows[row] and lines[row].depth == lines[at].depth, range(at + 1, len(rows))[:2])
    return any("@" in rows[row] for row in below)


@lru_cache(maxsize=1024)
def _says_wrote(ending: str) -> bool:
    """Most lines are our own, and end the same for everyone."""
    return bool(_WROTE.search(ending))


def _sentence(
    lines: Sequence[Line], rows: list[str], at: int, floor: int, addresses: Sequence[str]
) -> Attribution | None:
    has_colon = rows[at].endswith((":", "：", "--"))
    if not has_colon and (not _says_wrote(rows[at][-12:]) or _runs_on(lines, rows, at)):
        return None
    start, text = _whole_sentence(lines, rows, at, floor, addresses)
    if not has_colon and not _DATE.search(text):
        return None
    date = _DATE.search(text)
    dated = bool(date and (_TIME.search(text) or _WROTE.search(text)))
    if not (dated or _NAME_WROTE.fullmatch(text) or (_names(text, addresses) and (date or _WROTE.search(text)))):
        return None
    opening = max(
        (found.start() for found in _OPENING.finditer(text) if date and found.end() <= date.start()), default=0
    )
    before = text[:opening]
    text = text[opening:].lower()
    return Attribution(start, at + 1, text, text, before if letters(before) else "")
