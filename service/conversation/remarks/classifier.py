"""Which stretches of a message are said to us, and what kind of remark each is.

The network judges each word of a sentence. Its judgements are then steadied, since people seldom turn from their diary
to us in the middle of a clause.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby

import numpy as np

from service.conversation import recognise
from service.conversation.remarks import framing, network
from service.conversation.remarks.network import Numbers
from service.conversation.remarks.scene import Mood
from service.conversation.remarks.spelling import Word

CHAT = "chat"
"""The kind that needs no answer. `tests/remarks/README.md` lists them all."""
YES = "yes"
NO = "no"
"""These two are found only when we have asked for one of them."""

_WORTH_READING = -1.0
_WORTH_READING_IF_ASKED = -3.0
"""The log odds from the skim below which a statement, or a question, is story."""
_MOST_READ = 5
"""So many sentences of a message are read closely, and then those that are beside its questions."""
_OF_READING = 0.7
_OF_SKIM = 0.4
_SUREST_SKIM = 4.0
_FOR_STORY = 1.7
"""The two networks err in different places, so a word's log odds are a sum of both, less a bias."""
_LEAN = 1.2
"""Added to each word's log odds, so that a doubtful remark is still found, and can be answered."""
_AT_A_COMMA = 2.0
_IN_A_CLAUSE = 4.0
"""What a change costs at each place, in log odds."""
_OF_KIND = 3.0
"""How much dearer a change of kind is."""
_LIKELY = 0.6
_NEVER = -100


@dataclass(frozen=True, slots=True)
class Stretch:
    """A sentence or part of one, with the marks and space that follow it."""

    text: str
    chance: float = 0
    """That it is said to us."""
    kind: str = ""
    """Story has none."""
    clarity: float = 0
    """The chance that it is of that kind, if it is said to us."""

    @property
    def is_asking(self) -> bool:
        """Whether it is likely to be a question or a request."""
        return self.chance >= _LIKELY and self.kind != CHAT


@dataclass(frozen=True)
class _Framed:
    text: str
    words: Sequence[Word]
    """Of a very long sentence, only the last. What goes before them is story."""
    frame: Sequence[int]
    mood: Mood

    @property
    def pieces(self) -> list[int]:
        return [*self.frame, *(piece for word in self.words for piece in word.pieces)]

    @cached_property
    def skimmed(self) -> float:
        return network.load().skim(self.pieces)

    @property
    def is_worth_reading(self) -> bool:
        if self.skimmed < _WORTH_READING_IF_ASKED:
            return False
        return self.skimmed >= _WORTH_READING or recognise.is_asking(self.text)

    def weighed(self, scores: Numbers) -> Numbers:
        """The rows of its spoken words, with the skim's share in their odds."""
        scores = scores[list(self.spoken.values())]
        scores[:, 0] = _OF_READING * scores[:, 0] + _OF_SKIM * min(self.skimmed, _SUREST_SKIM) - _FOR_STORY
        for column, kind in enumerate(network.load().kinds, 1):
            if kind in (YES, NO) and self.mood is not Mood.OFFERED:
                scores[:, column] = _NEVER
        return scores

    @cached_property
    def spoken(self) -> dict[int, int]:
        """For each word that is not a mere mark: where it starts in the text, and in `pieces`."""
        rows = accumulate((len(word.pieces) for word in self.words), initial=len(self.frame))
        return {word.start: row for word, row in zip(self.words, rows, strict=False) if word.is_spoken}


@lru_cache(maxsize=64)
def stretches(text: str, mood: Mood) -> Sequence[Stretch]:
    """They join up again into the text."""
    sentences = recognise.sentences(text)
    each = {at: one for at in range(len(sentences)) if (one := _framed(sentences, at, mood, {})).spoken}
    worth = sorted((at for at in each if each[at].is_worth_reading), key=lambda at: each[at].skimmed)
    found = _read({at: each[at] for at in worth[-_MOST_READ:]})
    asking = {at: part.kind for at, parts in found.items() for part in parts if part.is_asking}
    others = each.keys() - asking.keys() if asking else ()
    near = [at for at in others if framing.beside(sentences, at, asking) != framing.NOTHING_BESIDE]
    found |= _read({at: _framed(sentences, at, mood, asking) for at in near})
    return [part for at, sentence in enumerate(sentences) for part in found.get(at, [Stretch(sentence)])]


@lru_cache(maxsize=64)
def as_one(sentence: str, mood: Mood = Mood.TALKING) -> Stretch:
    """With the kind that it would be, even if it is story."""
    framed = _framed([sentence], 0, mood, {})
    if not framed.spoken:
        return Stretch(sentence)
    return _remark(sentence, framed.weighed(network.load().read([framed.pieces])[0]))


def _framed(sentences: Sequence[str], at: int, mood: Mood, asking: Mapping[int, str]) -> _Framed:
    speller = network.load().speller
    about = mood.value, framing.place(sentences, at), framing.beside(sentences, at, asking)
    words = speller.words(sentences[at])
    totals = accumulate(len(word.pieces) for word in reversed(words))
    fitting = sum(len(about) + total <= network.LONGEST for total in totals)
    frame = [speller.first_piece(word) for word in about]
    return _Framed(sentences[at], words[len(words) - fitting :], frame, mood)


def _read(sentences: Mapping[int, _Framed]) -> dict[int, list[Stretch]]:
    scores = network.load().read([one.pieces for one in sentences.values()]) if sentences else []
    return {at: list(_cut_up(one, rows)) for (at, one), rows in zip(sentences.items(), scores, strict=True)}


def _cut_up(sentence: _Framed, scores: Numbers) -> Iterator[Stretch]:
    text = sentence.text
    scores = sentence.weighed(scores)
    edges = [*(_before_its_marks(text, start) for start in sentence.spoken), len(text)]
    if any(map(str.isalnum, text[: edges[0]])):
        yield Stretch(text[: edges[0]])
    else:
        edges[0] = 0
    costs = np.array([_cost_of_a_change(text[:edge][-2:]) for edge in edges[:-1]])
    is_remark = _steadied((scores[:, :1] + _LEAN) * [0, 1], costs)
    for is_said_to_us, run in groupby(range(len(costs)), is_remark.__getitem__):
        words = list(run)
        kinds = _steadied(scores[words, 1:], costs[words] * _OF_KIND) if is_said_to_us else [0] * len(words)
        for _, part in groupby(words, dict(zip(words, kinds, strict=True)).get):
            each = list(part)
            said = text[edges[each[0]] : edges[each[-1] + 1]]
            yield _remark(said, scores[each]) if is_said_to_us else Stretch(said)


def _before_its_marks(text: str, start: int) -> int:
    """An opening bracket, quotation mark or star goes with its word."""
    before = text[:start].rstrip("([*\"“'‘«")
    return len(before) if before[-1:].isspace() else start


def _cost_of_a_change(before: str) -> float:
    if not before[-1:].isspace():
        return 10 * _IN_A_CLAUSE
    return _IN_A_CLAUSE if before[0].isalnum() else _AT_A_COMMA


def _steadied(scores: Numbers, costs: Numbers) -> list[int]:
    """The best label for each row, when a change of label before a row has its cost: the Viterbi path."""
    best = [scores[0]]
    for row, cost in zip(scores[1:], costs[1:], strict=True):
        best.append(row + np.maximum(best[-1], best[-1].max() - cost))
    path = [int(best[-1].argmax())]
    for before, cost in zip(best[-2::-1], costs[:0:-1], strict=True):
        path.append(path[-1] if before[path[-1]] >= before.max() - cost else int(before.argmax()))
    return path[::-1]


def _remark(text: str, scores: Numbers) -> Stretch:
    chance = float(1 / (1 + np.exp(-scores[:, 0].mean())))
    kinds = np.exp(scores[:, 1:]).mean(axis=0)
    return Stretch(text, chance, network.load().kinds[kinds.argmax()], float(kinds.max()))
