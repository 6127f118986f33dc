"""A mail's body as the lines that its writer saw, from plain text, and back again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

_QUOTE_MARKS = re.compile(r"(?: {0,3}>)++ ?")
_ADDED_BY_CLIENTS = re.compile(
    r"<mailto:[^<>]*+>|\[mailto:[^\[\]]*+\]|(?:https?://|mailto:|tel:|cid:)[^\s<>]++"
    r"|\[(?:image|img|bild|imagen) ?:[^\[\]]*+\]|\[\d\d?\]|^[> ]*+Links: *$",
    re.IGNORECASE,
)
_MAY_BE_ADDED = re.compile(r":(?:\S|(?<=(?i:links):))")
"""With no bracket in a text, only such a colon can be part of any of those."""
_BROKEN_LINK = re.compile(
    r"(?:<(?:https?://|mailto:)|[\[(]mailto:)(?:[^\s<>\[\]()]++\n(?:> ?)*+){1,20}[^\s<>\[\]()]++[>\])]"
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_OPENS_A_LINE = re.compile(r"\s|[>#]|[-*+•] |\d{1,2}[.)] |--|[A-Za-z]+: ")
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\"'”’»」)]*$")
_WRAP_COLUMNS = range(70, 81)


@dataclass(slots=True)
class Line:
    text: str = ""
    """As typed, with any quote marks: a story may have them too."""
    depth: int = 0
    """How many quotations it lies inside."""
    signature: bool = False
    """The client marked it as part of a signature."""
    wrapped: bool = False
    """The client may have broken it at a margin, leaving no sign."""
    images: tuple[str, ...] = ()
    """The sources of the pictures in it."""

    @property
    def blank(self) -> bool:
        return not self.text.strip()

    @property
    def bare(self) -> str:
        """Its text without quote marks or outer spaces."""
        marks = _QUOTE_MARKS.match(self.text) if self.depth else None
        return self.text[marks.end() if marks else 0 :].strip()


def quote_depth(text: str) -> int:
    return marks[0].count(">") if ">" in text and (marks := _QUOTE_MARKS.match(text)) else 0


def without_links(text: str) -> str:
    """Text less the link targets and picture names that clients write out, each in its own way."""
    return _ADDED_BY_CLIENTS.sub("", text) if "[" in text or "<" in text or _MAY_BE_ADDED.search(text) else text


def letters(text: str) -> str:
    """What is left of a text however a client wraps, spaces, marks or decorates it."""
    text = without_links(text)
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_LETTERS).lower().decode()
    return _NOT_LETTERS.sub("", text).casefold()


def ends_a_sentence(text: str) -> bool:
    return bool(_ENDS_A_SENTENCE.search(text.rstrip()[-8:]))


def from_plain(text: str) -> list[Line]:
    text = _BROKEN_LINK.sub(lambda link: re.sub(r"\n(?:> ?)*", "", link[0]), text)
    return [Line(row, quote_depth(row), wrapped=True) for row in text.split("\n")]


def from_flowed(text: str, delete_space: bool) -> Iterator[Line]:
    """Undo format=flowed (RFC 3676), in which a line that ends in a space runs on."""
    pending: list[str] = []
    depth = 0

    def line() -> Line:
        whole = Line(">" * depth + " " * bool(depth) + "".join(pending), depth)
        pending.clear()
        return whole

    for row in text.split("\n"):
        content = row.lstrip(">")
        marks = len(row) - len(content)
        content = content.removeprefix(" ")
        if pending and (marks != depth or content in {"", "-- "}):
            yield line()
        depth = marks
        runs_on = content.endswith(" ") and content != "-- " and bool(pending or content.strip())
        pending.append(content[:-1] if runs_on and delete_space else content)
        if not runs_on:
            yield line()
    if pending:
        yield line()


def unwrap(lines: Sequence[Line]) -> list[Line]:
    """Rejoin lines that a client broke at its margin: those on which the next word would not have fitted."""
    rows = [line.text.rstrip() if line.wrapped and not line.depth else "" for line in lines]
    margin = max([_WRAP_COLUMNS.start, *(len(row) for row in rows if " " in row.strip())])
    if margin not in _WRAP_COLUMNS:
        return list(lines)
    full = {
        at
        for at in range(1, len(rows))
        if " " in rows[at - 1]
        and len(rows[at - 1]) > margin // 2
        and rows[at]
        and not _OPENS_A_LINE.match(rows[at])
        and len(rows[at - 1]) + 1 + len(rows[at].partition(" ")[0]) > margin
    }
    # Breaks that all follow a full stop were as likely typed.
    if all(ends_a_sentence(rows[at - 1]) for at in full):
        return list(lines)
    starts = [at for at in range(len(lines)) if at not in full]
    return [
        replace(lines[start], text=" ".join(rows[start:stop])) if stop > start + 1 else lines[start]
        for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def as_text(lines: Sequence[Line]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.text.rstrip() for line in lines)).strip()
