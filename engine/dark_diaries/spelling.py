"""The names of ranks, as thumbs and dictation get them wrong."""

from collections.abc import Iterator

from engine.grammar import RANK_NAMES

_REAL_WORDS = {"there", "tree", "thee", "seen", "sven"}
_LONG_ENOUGH_TO_SWAP = 4
_LONG_ENOUGH_TO_DROP = 5


def _slips(name: str) -> Iterator[str]:
    """The name itself, and with two letters swapped or one dropped. A changed letter too often makes another word."""
    yield name
    for at in range(1, len(name) - 1):
        if len(name) >= _LONG_ENOUGH_TO_SWAP:
            yield name[:at] + name[at + 1] + name[at] + name[at + 2 :]
        if len(name) >= _LONG_ENOUGH_TO_DROP:
            yield name[:at] + name[at + 1 :]


_NAMES = {name: name for name in RANK_NAMES} | {"deuce": "two"}
TYPED = {
    slip: rank for name, rank in _NAMES.items() for slip in _slips(name) if slip not in {*RANK_NAMES, *_REAL_WORDS}
}
"""What can only be a rank, though the grammar does not know it."""
HEARD = {"to": "two", "too": "two", "for": "four", "fore": "four", "ate": "eight"}
"""Other words, which are ranks only where no other word would fit: `the ate for good`, `too of clubs`."""


def rank(word: str) -> str:
    """The rank's usual name, or else the word as it is."""
    word = word.casefold()
    return TYPED.get(word) or HEARD.get(word) or word
