"""What a player may add to a roll, and how it is written."""

import re
from dataclasses import dataclass
from itertools import takewhile

from engine.events import Refusal

MOST_MADNESS = 6

WORD = r"(?:push|minor|major|power|hope|mad(?:ness)?)(?![^\W\d]|['’])"
_ONE = rf"(?:mad(?:ness)?\s*+[+-]?\d{{1,9}}\b|{WORD})"
RUN = rf"{_ONE}(?:[\s,+&]++(?:and\s++)?{_ONE})*+"
"""One or more options, on one line. Match it ignoring case."""

_NAMES = {"push", "pushing", "minor", "major", "power", "hope", "mad", "madness"}
_PADDING = {
    *("i", "ll", "will", "use", "using", "spend", "spending", "add", "adding", "take", "taking", "with", "w", "plus"),
    *("and", "also", "too", "please", "a", "my", "x", "talent", "die", "dice", "coin"),
    *("one", "two", "three", "four", "five", "six"),
}
_WORDS = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Options:
    push: bool = False
    mad: int = 0
    minor: bool = False
    major: bool = False
    power: bool = False
    hope: bool = False


PLAIN = Options()


def opening_words(text: str) -> list[str]:
    """The options that a text opens with, and the words that people put among them."""
    return list(takewhile((_NAMES | _PADDING).__contains__, map(str.lower, _WORDS.findall(text))))


def loosely(text: str) -> tuple[int, str]:
    """How many options a text opens with, written in any way (`use hope`, `+2 mad`), and the word after them."""
    words = _WORDS.findall(text)
    opening = opening_words(text)
    if opening[:2] == ["i", "hope"]:
        return 0, ""
    return sum(word in _NAMES for word in opening), "".join(words[len(opening) :][:1])


def read(typed: str) -> Options:
    """The options in text that matches `RUN`, or is empty."""
    typed = typed.lower()
    words = set(re.findall(r"[a-z]+", typed))
    counts = [int(count or 0) for count in re.findall(r"mad(?:ness)?\s*([+-]?\d+)?", typed)]
    if len(counts) > 1 or not all(1 <= count <= MOST_MADNESS for count in counts):
        raise Refusal("insomnia.option.mad", most=MOST_MADNESS)
    if {"minor", "major"} <= words:
        raise Refusal("insomnia.option.both")
    if "power" in words and not counts:
        raise Refusal("insomnia.option.power")
    push = bool(words & {"push", "major"})
    return Options(push, sum(counts), "minor" in words, "major" in words, "power" in words, "hope" in words)
