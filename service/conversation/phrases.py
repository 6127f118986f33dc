"""The patterns of `phrases.toml`, and text in the form that they are matched against."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from anyascii import anyascii

_NOT_A_LETTER = re.compile(r"[^\w\s]|_")
_REPEATED = re.compile(r"(.)\1+")
_STRETCHED = re.compile(r"(.)\1\1|(.)\2$")
_APOSTROPHE = re.compile(r"['’‘`]")


@cache
def data() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))


@cache
def common_words() -> frozenset[str]:
    """Those that are usually written without a capital. `python -m tests.remarks.fit` lists them."""
    return frozenset((files(__package__) / "common_words.txt").read_text("utf-8").split())


def any_of(table: str, key: str) -> str:
    return _expanded(table, f"(?:{'|'.join(data()[table][key])})")


def _expanded(table: str, pattern: str) -> str:
    """`<name>` stands for another list, of the same table or of its own name."""
    return re.sub(
        r"(?<!P)<([a-z _]+)>", lambda name: any_of(table if name[1] in data()[table] else name[1], name[1]), pattern
    )


@cache
def whole(table: str, key: str) -> re.Pattern[str]:
    return re.compile(any_of(table, key))


@cache
def run_of(*lists: tuple[str, str]) -> re.Pattern[str]:
    """Any number of these, each followed by a space."""
    return re.compile(f"(?:(?:{'|'.join(any_of(*one) for one in lists)}) )*")


@cache
def somewhere(table: str, key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(table, key)}\b")


@cache
def each(table: str, key: str) -> list[re.Pattern[str]]:
    """For patterns that capture, and so cannot be joined."""
    return [re.compile(_expanded(table, pattern)) for pattern in data()[table][key]]


@lru_cache(maxsize=256)
def words(text: str) -> str:
    """In lower case, without accents, apostrophes or punctuation, and with `spellings` written out."""
    return " ".join(filter(None, map(_plain, text.split())))


@lru_cache(maxsize=4096)
def _plain(typed: str) -> str:
    letters = anyascii(_NOT_A_LETTER.sub(" ", _APOSTROPHE.sub("", typed))).lower()
    spellings = data()["spellings"]
    return " ".join([spellings.get(word, word) for word in map(_unstretched, letters.split())])


def _unstretched(word: str) -> str:
    """`yesss` as `yes`."""
    short = _REPEATED.sub(r"\1", word)
    return short if short in data()["common"]["stretchable"] and _STRETCHED.search(word) else word


@cache
def _filler_at_the_edges() -> re.Pattern[str]:
    filler = any_of("common", "filler")
    return re.compile(rf"^(?:{filler}(?: |$))++|(?: {filler}\b)++$")


def bare(text: str) -> str:
    """As `words`, less any filler at either end."""
    return _filler_at_the_edges().sub("", words(text))


def is_narration(plain: str) -> bool:
    """Whether words tell of someone else, or of the past."""
    return bool(somewhere("common", "narration").search(plain))
