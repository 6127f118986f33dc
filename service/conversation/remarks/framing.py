"""The few words that the classifier reads before a sentence, which are all that it knows of the rest of the message.

Given the whole message, it learns that the end of a long one is usually a remark, and takes story for one.
"""

from collections.abc import Mapping, Sequence

PLACES = ("only", "first", "middle", "last", "end", "foot")
NOTHING_BESIDE = "none"
_LONGEST_FOOT = 5
"""In words."""
_NEAR = 2


def place(sentences: Sequence[str], at: int) -> str:
    """`end` is the last of several paragraphs, and `foot` is such a paragraph, short enough to be a signature."""
    if not at:
        return "first" if len(sentences) > 1 else "only"
    last_break = next((n for n in reversed(range(len(sentences) - 1)) if sentences[n].count("\n") > 1), at)
    if at > last_break:
        return "foot" if len("".join(sentences[last_break + 1 :]).split()) <= _LONGEST_FOOT else "end"
    return "last" if at == len(sentences) - 1 else "middle"


def beside(sentences: Sequence[str], at: int, asking: Mapping[int, str]) -> str:
    """The kind of a question or request that is near it in its paragraph. `asking` has those, by their sentences."""
    for other in sorted(range(at - _NEAR, at + _NEAR + 1), key=lambda other: abs(other - at))[1:]:
        if other in asking and "\n" not in "".join(sentences[min(at, other) : max(at, other)]):
            return asking[other]
    return NOTHING_BESIDE
