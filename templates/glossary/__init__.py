"""Every game word and command, explained once: for HELP, for teaching a word when it first comes up, and for the docs.

`shared.toml` holds what all games have, and `<rulebook>.toml` a game's own, which come first. An entry has:

means     what HELP says
also      other words for it
usage     for a command, how it is typed, and `does`, a few words for COMMANDS
teach     for a game word, one short sentence, added to the first letter that holds any of `on` (default: the word)
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from importlib.resources import files

SHARED = "shared"
_CLOSE_ENOUGH = 0.8
_ENDINGS = re.compile(r"(?:led|ling|ned|ed|ing|ion|es|s|d)$")


@dataclass(frozen=True)
class Entry:
    word: str
    means: str
    also: tuple[str, ...] = ()
    usage: str = ""
    does: str = ""
    teach: str = ""
    on: tuple[str, ...] = ()

    @cached_property
    def _sightings(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(map(re.escape, self.on or (self.word,)))})")

    def comes_up_in(self, text: str) -> bool:
        """Letter case counts, so that the game's Hope is not anyone's hope."""
        for word in self.on or (self.word,):
            if word in text:
                return bool(self._sightings.search(text))
        return False


@cache
def section(name: str) -> tuple[Entry, ...]:
    path = files(__name__) / f"{name}.toml"
    tables = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    return tuple(
        Entry(word, **fields | {key: tuple(fields[key]) for key in ("also", "on") if key in fields})
        for word, fields in tables.items()
    )


def entries(rulebook: str) -> Iterator[Entry]:
    yield from section(rulebook)
    yield from section(SHARED)


@cache
def names(rulebook: str) -> dict[str, Entry]:
    """Every way to name an entry, in lower case."""
    found: dict[str, Entry] = {}
    for entry in entries(rulebook):
        for name in (entry.word, *entry.also):
            found.setdefault(name.lower(), entry)
    return found


def exact(rulebook: str, word: str) -> Entry | None:
    """The entry for a word in lower case, or for a form of it such as `pencilled`."""
    known = names(rulebook)
    stem = _ENDINGS.sub("", word)
    return known.get(word) or known.get(stem) or known.get(stem + "e")


def find(rulebook: str, word: str) -> Entry | None:
    """As `exact`, but it forgives a slip of the finger."""
    if entry := exact(rulebook, word):
        return entry
    close = get_close_matches(word, names(rulebook), 1, _CLOSE_ENOUGH)
    return names(rulebook)[close[0]] if close else None
