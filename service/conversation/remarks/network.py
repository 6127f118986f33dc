"""The two neural networks that look for remarks, and their weights.

A small convolution skims each sentence, and passes most story as story. A transformer reads the rest closely. It is a
BERT, and is run here on NumPy, which every Python has a build of. `python -m tests.remarks.fit` makes the weights.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from service.conversation.remarks.spelling import Speller

Numbers = NDArray[Any]

HEADS = 12
LONGEST = 96
"""The most pieces that are read together."""
SKIMMED = 3
"""How many pieces the skim sees at once."""
_STEADYING = 1e-12
_WIDENED_AT_ONCE = 2**17
"""So many weights, as floats, stay in the CPU's cache and need no fresh pages from the system."""


class Network:
    """Each matrix is kept as bytes, with a scale for each row, which is a quarter of the memory."""

    def __init__(self, weights: dict[str, Numbers]) -> None:
        about = json.loads(weights.pop("about").tobytes())
        self.fitted_to: str = about["fitted_to"]
        self.kinds: list[str] = about["kinds"]
        self.speller = Speller(about["pieces"])
        self._layers: int = about["layers"]
        self._weights = weights

    def skim(self, pieces: Sequence[int]) -> float:
        """The log odds that there is a remark among them."""
        margin = [0] * (SKIMMED // 2)
        rows = self._rows("skim.pieces", [*margin, *pieces, *margin])
        runs = np.concatenate([rows[at : at + len(pieces)] for at in range(SKIMMED)], axis=1)
        return float(self._dense("skim.out", self._dense("skim.runs", runs).max(axis=0, initial=0))[0])

    def read(self, sentences: Sequence[Sequence[int]]) -> list[Numbers]:
        """For each, a row for each piece: the log odds that it is said to us, then the log of each kind's chance if so.

        They go through together, which is quicker, but none sees another.
        """
        owners = np.repeat(np.arange(len(sentences)), [len(pieces) for pieces in sentences])
        apart = np.where(owners[:, None] == owners, 0, -np.inf).astype(np.float32)
        places = np.concatenate([self._weights["places"][: len(pieces)] for pieces in sentences])
        state = self._normal("start", self._rows("pieces", list(chain(*sentences))) + places)
        for layer in range(self._layers):
            attended = self._dense(f"{layer}.merge", _attend(self._dense(f"{layer}.ask", state), apart))
            state = self._normal(f"{layer}.middle", state + attended)
            thought = self._dense(f"{layer}.narrow", _gelu(self._dense(f"{layer}.widen", state)))
            state = self._normal(f"{layer}.end", state + thought)
        scores = self._dense("out", state)
        scores[:, 1:] -= np.logaddexp.reduce(scores[:, 1:], axis=1, keepdims=True)
        return [scores[owners == number] for number in range(len(sentences))]

    def _rows(self, name: str, numbers: Sequence[int]) -> Numbers:
        rows: Numbers = self._weights[name][numbers] * self._weights[f"{name}.scale"][numbers, None]
        return rows

    def _dense(self, name: str, state: Numbers) -> Numbers:
        matrix = self._weights[name]
        step = _WIDENED_AT_ONCE // matrix.shape[1]
        blocks = [matrix[at : at + step].astype(np.float32) @ state.T for at in range(0, len(matrix), step)]
        result: Numbers = np.concatenate(blocks).T
        result *= self._weights[f"{name}.scale"]
        result += self._weights[f"{name}.bias"]
        return result

    def _normal(self, name: str, state: Numbers) -> Numbers:
        state = state - state.mean(axis=1, keepdims=True)
        state /= np.sqrt((state * state).mean(axis=1, keepdims=True) + _STEADYING)
        result: Numbers = state * self._weights[name] + self._weights[f"{name}.bias"]
        return result


def _attend(joined: Numbers, apart: Numbers) -> Numbers:
    queries, keys, values = joined.reshape(len(joined), 3, HEADS, -1).transpose(1, 2, 0, 3)
    scores = queries @ keys.swapaxes(1, 2) / keys.shape[2] ** 0.5 + apart
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed: Numbers = shares @ values / shares.sum(axis=2, keepdims=True)
    return mixed.swapaxes(0, 1).reshape(len(joined), -1)


def _gelu(state: Numbers) -> Numbers:
    result: Numbers = 0.5 * state * (1 + np.tanh(state * (0.7978846 + 0.0356774 * state * state)))
    return result


@cache
def load() -> Network:
    # More threads would gain nothing at this size, and would spin on cores that are sending messages.
    threadpool_limits(1)
    with (files(__package__) / "weights.npz").open("rb") as file, np.load(file) as weights:
        return Network(dict(weights))
