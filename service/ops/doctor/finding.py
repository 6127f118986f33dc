"""What one check finds."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    """A failure names its setting and the mend."""


Checks = Generator[tuple[str, Callable[[], Finding]]]
"""Each subject, with its check. A check must be run before the next is asked for, which may depend on it."""


def ok(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str) -> Finding:
    return Finding("note", text)


def fail(text: str) -> Finding:
    return Finding("FAIL", text)
