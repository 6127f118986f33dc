"""The lines with which a client introduces a quote: `On <date>, <name> wrote:`, or a block of headers.

A story can hold lines of the same shape, so finding one proves nothing. `quotes` decides what is cut.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from service.channels.mail.parse.lines import Line, ends_a_sentence, letters

_LONGEST = 300
_MOST_HEADER_LINES = 14
_MOST_SENTENCE_LINES = 5
_MOST_PLAIN_WORDS = 6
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
_DATE = re.compile(r"(?<!\d)(?:\d{4}(?!\d)|\d\d?[./-]\d\d?[./-]\d\d)")
"""Any four digits are a year, since calendars and numerals differ."""
_TIME = re.compile(r"\d[:.h]\d\d")
_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den|Dnia|Dne|W dniu|In data) (?=[^\d]{0,25}\d)")
_NUMBER = re.compile(r"\d+")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{2,}\b")
_ABBREVIATED = re.compile(r"\d.*(?:\d|\b\w{1,5})\.$")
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


def _facts(text: str, addresses: Sequence[str]) -> set[str]:
    """Which of an attribution's parts a text holds."""
    found = {
        "opening": _OPENING.match(text),
        "address": _names(text, addresses),
        "date": _DATE.search(text),
        "time": _TIME.search(text),
    }
    return {fact for fact, is_there in found.items() if is_there}


def _is_open(row: str) -> bool:
    """Whether it breaks off inside the brackets around an address."""
    return bool(_OPEN_BRACKET.search(row))


def _leads_into(above: str, text: str, addresses: Sequence[str]) -> bool:
    """Whether a line supplies what the attribution under it lacks. Any other line there is story."""
    if _is_open(above) and _CLOSES_BRACKET.match(text):
        return True
    has = _facts(text, addresses)
    if {"opening", "date"} <= has or (ends_a_sentence(above) and not _ABBREVIATED.search(above)):
        return False
    new = _facts(above, addresses) - has
    if "address" in new:
        return True
    if len(_PLAIN_WORD.findall(above)) > _MOST_PLAIN_WORDS:
        return False
    if "date" in new and len(_NUMBER.findall(above)) > 1:
        return True
    if _BEGINS_MID_DATE.match(text) and _NUMBER.search(above):
        return bool(_DAY_AND_MONTH.match(above))
    if "time" in new and "date" not in has:
        return len(_PLAIN_WORD.findall(above)) <= 2
    return ("opening" in new and "date" not in has) or (text.startswith("<") and bool(_NAME.fullmatch(above)))


def _whole_sentence(
    lines: Sequence[Line], rows: list[str], at: int, floor: int, addresses: Sequence[str]
) -> tuple[int, str]:
    """Where the sentence that ends on a line begins, and all of it."""
    start = at
    text = rows[at]
    while start > max(floor, at - _MOST_SENTENCE_LINES) and (above := rows[start - 1]):
        deeper = lines[start].depth - lines[start - 1].depth
        # A line that begins with the bracket after an address looks quoted.
        below = ">" * deeper + " " * text[:1].isalpha() + text if deeper > 0 and _is_open(above) else text
        if (deeper and below is text) or not _leads_into(above, below, addresses):
            break
        start -= 1
        text = above + " " * (not _is_open(above)) + below
    return start, text


def _sentence(
    lines: Sequence[Line], rows: list[str], at: int, floor: int, addresses: Sequence[str]
) -> Attribution | None:
    has_colon = rows[at].endswith((":", "：", "--"))
    if not has_colon and not _WROTE.search(rows[at][-12:]):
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
