"""A message as numbers: each word is spelt in the longest pieces that the network's vocabulary has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from service.conversation import phrases

BLANK = "[PAD]"
UNKNOWN = "[UNK]"
_WORD = re.compile(r"[^\W_]+(?:['’‘`][^\W_]+)*|([^\w\s])\1*|_+")
_MARKS = dict(zip("“”«»‘’–—…？！。", '""""\'\'--.?!.', strict=True))
_LONGEST_WORD = 24
_MOST_PIECES = 6


@dataclass(frozen=True, slots=True)
class Word:
    """Or a mark, or an emoji."""

    start: int
    is_spoken: bool
    pieces: Sequence[int]


class Speller:
    def __init__(self, pieces: Sequence[str]) -> None:
        self.numbers = {piece: number for number, piece in enumerate(pieces)}
        self._spell = lru_cache(maxsize=4096)(self._pieces)

    def words(self, text: str) -> list[Word]:
        return [
            Word(one.start(), one[0][0].isalnum(), self._spell(one[0][:_LONGEST_WORD])) for one in _WORD.finditer(text)
        ]

    def first_piece(self, word: str) -> int:
        return self._spell(word)[0]

    def _pieces(self, typed: str) -> list[int]:
        plain = phrases.words(typed).split() if typed[0].isalnum() else [_MARKS.get(typed[0], typed[0])]
        pieces = [piece for word in plain for piece in self._longest_first(word)]
        return pieces[:_MOST_PIECES] or [self.numbers[UNKNOWN]]

    def _longest_first(self, word: str) -> list[int]:
        """`##` marks a piece that goes on from another. A word with a letter that no piece has is not spelt."""
        pieces: list[int] = []
        while word:
            mark = "##" if pieces else ""
            length = next((n for n in range(len(word), 0, -1) if mark + word[:n] in self.numbers), 0)
            if not length:
                return []
            pieces.append(self.numbers[mark + word[:length]])
            word = word[length:]
        return pieces
