"""Where a story names one of the cast."""

import re
from collections.abc import Sequence
from functools import lru_cache

from service.book.model import CastEntry, Leaf

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_SMALL_WORDS = {"the", "a", "an", "my", "our", "his", "her", "their", "old", "little", "mr", "mrs", "ms", "miss", "dr"}
_WHERE_OR_WHOSE = re.compile(r" (?:of|from|in|on|at|with|to|for|who|that) .*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)(?<=[.!?…])\s+|(?<=[.!?…][\"”’])\s+|(?<=[。！？])|\n")
_LONGEST_SENTENCE = 200


@lru_cache(maxsize=4096)
def _words(kind: str, name: str) -> tuple[str, ...]:
    """A person goes by any of their names, and a thing by its noun: "my father's watch" is "the watch"."""
    head = _WHERE_OR_WHOSE.sub("", name).casefold()
    words = [word for word in _WORD.findall(head) if word not in _SMALL_WORDS] or [name.casefold()]
    return tuple(words if kind == "person" else words[-1:])


def names(folded: str, entry: CastEntry) -> bool:
    """Whether this text, in folded case, names them."""
    return any(_holds(folded, word) for word in _words(entry.kind, entry.name))


def _holds(text: str, word: str) -> bool:
    """As a whole word. Some scripts have no spaces, so only a letter that has cases joins on to it."""
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        if not text[at - 1 : at].islower() and not text[end : end + 1].islower():
            return True
        at = text.find(word, end)
    return False


def last(leaves: Sequence[Leaf], entry: CastEntry) -> tuple[Leaf, str] | None:
    """The last page that names them, and the sentence that does, if it is short enough to quote."""
    for leaf in reversed(leaves):
        if names(leaf.story.casefold(), entry):
            sentences = reversed(_SENTENCE_END.split(leaf.story))
            said = next((one.strip() for one in sentences if names(one.casefold(), entry)), "")
            return leaf, said if len(said) <= _LONGEST_SENTENCE else ""
    return None
