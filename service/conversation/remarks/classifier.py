"""How likely a sentence is to be said to us, and what kind of remark it would be.

Both are logistic regressions over its words, runs of words and word shapes. `python -m tests.remarks.fit` makes
`weights.json` from the examples beside it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from math import exp, sqrt

from service.conversation import phrases, recognise

CHAT = "chat"
"""The kind that needs no answer. `tests/remarks/README.md` lists them all."""
_LONGEST_GREETING = 5
RARE = 2
"""A word that is in no more remarks than this is probably of the writer's own world."""
_CARD = re.compile(r"(?:10|[2-9jqk])[shdc]")
_QUOTED = re.compile(r"[\"“”«»]")


@dataclass(frozen=True, slots=True)
class Weights:
    fitted_to: str
    """A fingerprint of the examples."""
    uses: dict[str, int]
    """In how many of the remarks each word is found."""
    common: Collection[str]
    """Words that are usually written without a capital."""
    to_us: dict[str, float]
    kinds: dict[str, dict[str, float]]
    """By feature, and then by kind."""


@cache
def weights() -> Weights:
    tables = json.loads((files(__package__) / "weights.json").read_bytes())
    return Weights(**tables | {"common": frozenset(tables["common"])})


def tokens(sentence: str) -> list[str]:
    return [_token(word) for word in phrases.words(sentence).split()]


@lru_cache(maxsize=4096)
def _token(word: str) -> str:
    return "<number>" if word.isdecimal() else "<card>" if _CARD.fullmatch(word) else word


def features(sentence: str, uses: Mapping[str, int], own_uses: int = 0) -> dict[str, float]:
    """`own_uses` is 1 for an example that was itself counted in `uses`."""
    words = tokens(sentence)
    counts = [uses.get(word, 0) - own_uses for word in words]
    outline = ["^", *(word if count > RARE else "_" for word, count in zip(words, counts, strict=True)), "$"]
    found = {*words, *map(" ".join, pairwise(outline)), " ".join(outline[:3])}
    familiar = [word for word in outline[1:-1] if word != "_"]
    found.update(map(" ".join, zip(familiar, familiar[1:], familiar[2:], strict=False)))
    found.update([word[:4] + "~" for word in words if len(word) > 3])
    found.update(["~" + word[-2:] for word in words if len(word) > 4])
    found.update([mark for mark, is_there in (("?", "?" in sentence), ('"', _QUOTED.search(sentence))) if is_there])
    values = dict.fromkeys(found, 1 / sqrt(len(found)))
    for name, number in (("unseen", counts.count(0)), ("rare", outline.count("_"))):
        values[f"<{min(number, 4)} {name}>"] = 0.5
        values[f"<share {name}>"] = number / (len(words) or 1)
    values["<always>"] = 1
    return values


@lru_cache(maxsize=256)
def to_us(sentence: str) -> float:
    """From 0, for story, to 1."""
    known = weights()
    weight = known.to_us.get
    score = sum([value * weight(name, 0) for name, value in features(sentence, known.uses).items()])
    return 1 / (1 + exp(-score))


@lru_cache(maxsize=256)
def kind(sentence: str) -> tuple[str, float]:
    """If it is a remark: its likeliest kind, and how likely that is."""
    known = weights()
    scores: dict[str, float] = defaultdict(float)
    for name, value in features(sentence, known.uses).items():
        for label, weight in known.kinds.get(name, {}).items():
            scores[label] += value * weight
    if recognise.is_asking(sentence) and len(tokens(sentence)) > _LONGEST_GREETING:
        del scores[CHAT]
    label, best = max(scores.items(), key=lambda one: one[1])
    return label, 1 / sum(exp(score - best) for score in scores.values())


def is_clear(sentence: str) -> bool:
    """Whether it has enough words, and familiar enough, for its kind to be trusted."""
    return len(tokens(sentence)) > 2 and to_us(sentence) > 0.5 and kind(sentence)[1] > 0.5
