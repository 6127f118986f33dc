"""The stock lines of mail programs and virus scanners, which are known without being learned. See `footers.toml`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import compress
from typing import Literal

from service.channels.mail.parse.lines import Line, letters, without_links

Kind = Literal["apps", "scanners"]

_MOST_LINES = 12
_LONGEST = 600
_SLOT = re.compile(r"\{(\w+)\}")
_MODEL_NUMBER = r"[a-z]?\d++(?:(?:[a-z]|th|fe|xl)(?!\d))?"
_ANCHOR = re.compile(r"<#[\w-]+>")
_RULE = re.compile(r"[-_=—]+")
_A_VOICE = re.compile(r"[?？\"“”„«»…☀-➿\U0001f000-\U0001faff]|\.\.\.|!$")
"""What a person adds to such a line, and no program does."""


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(map(letters, words), key=len, reverse=True)) + ")"


class _Stock:
    """Forms are matched on letters alone, so that a client's wrapping and decoration do not count."""

    def __init__(self, names: list[str], models: list[str], forms: list[str], details: Sequence[str] = ()) -> None:
        word = rf"(?:{_any_of([*names, *models])}|{_MODEL_NUMBER})"
        self._name = re.compile(_any_of(names))
        self._product = re.compile(rf"{word}{{1,16}}")
        self._details = re.compile(rf"(?:{_any_of(details)}|\d++)+")
        self._forms = [[letters(part) for part in _SLOT.split(form)] for form in forms]
        self._fixed = [max(form[::2], key=len) for form in self._forms]

    def matches(self, run: str) -> bool:
        return any(self._fits(run, form) for form in compress(self._forms, map(run.__contains__, self._fixed)))

    def _fits(self, run: str, form: list[str]) -> bool:
        """`form` is fixed words and slots by turns."""
        if not (run.startswith(form[0]) and run.endswith(form[-1])):
            return False
        if len(form) == 1:
            return run == form[0]
        rest = run[len(form[0]) :]
        ends = (at for at in range(1, len(rest) + 1) if self._fits(rest[at:], form[2:]))
        return any(self._fills(form[1], rest[:at]) for at in ends)

    def _fills(self, slot: str, run: str) -> bool:
        if slot == "details":
            return bool(self._details.fullmatch(run))
        return bool(self._name.search(run) and self._product.fullmatch(run))


@cache
def _stock(kind: Kind) -> _Stock:
    return _Stock(**tomllib.loads(files(__package__).joinpath("footers.toml").read_text("utf-8"))[kind])


def start(lines: Sequence[Line], kind: Kind) -> int | None:
    """Where a stock footer begins, with any rule above it, if these lines end in one."""
    found = None
    run = ""
    for at in [at for at, line in enumerate(lines) if not line.blank][: -_MOST_LINES - 1 : -1]:
        line = lines[at]
        text = _ANCHOR.sub("", without_links(line.text)).strip(" <>[]()") if len(line.text) <= _LONGEST else line.text
        if line.depth or len(run) + len(text) > _LONGEST or _A_VOICE.search(text):
            break
        if key := letters(text):
            run = key + run
            if not text.islower() and _stock(kind).matches(run):
                found = at
            elif found is not None:
                break
        elif _RULE.fullmatch(text.replace(" ", "")):
            found = found if found is None else at
        elif text or (found is not None and not _is_badge(line)):
            break
        elif found is not None:
            found = at
    return found


def end_of_banner(lines: Sequence[Line]) -> int:
    """In webmail a scanner may put its line above the words as well. 0 if there is none."""
    first = next((at for at, line in enumerate(lines) if not line.blank), 0)
    opening = lines[first : first + 1]
    return first + 1 if opening and "www." in opening[0].text and start(opening, "scanners") == 0 else 0


def _is_badge(line: Line) -> bool:
    """The scanner's picture and link, as plain text shows them."""
    return "utm_campaign=sig-email" in line.text
