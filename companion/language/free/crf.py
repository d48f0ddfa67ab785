"""A conditional random field over a line's intent and its words' labels together (a triangular-chain CRF).

A state is one label under one intent, and no path leaves its intent. So the sum over an intent's paths is that
intent's weight, and the words inside a name or a goal say nothing about which intent it is.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray

from companion.language.free.features import Features
from companion.language.free.labels import ASIDE, PLAIN
from companion.shipped import shipped

Floats = NDArray[np.float64]
STEP = 1 / 32  # weights are kept as whole numbers of this


class Intent(msgspec.Struct, frozen=True):
    """One heading of data/sentences/."""

    does: str
    values: tuple[tuple[str, str], ...]  # that the heading sets
    labels: tuple[str, ...]
    reply: str = ""  # it needs no wake word while this is awaited


class Layout:
    """The states, and the columns of weights that each adds up. Intents that do the same share a column."""

    def __init__(self, intents: tuple[Intent, ...]) -> None:
        self.intents = intents
        self.states = [(at, label) for at, intent in enumerate(intents) for label in intent.labels]
        self.labels = sorted({label for _, label in self.states})
        self.intent_of = np.array([at for at, _ in self.states])
        self.label_of = np.array([self.labels.index(label) for _, label in self.states])
        self.is_plain = np.array([label == PLAIN for _, label in self.states])
        self.linked = self.intent_of[:, None] == self.intent_of
        self.cue_columns = self._columns([(at, intents[at].does) if not label else () for at, label in self.states])
        self.slot_columns = self._columns(
            [(label,) if label in (PLAIN, ASIDE) else (label, (intents[at].does, label)) for at, label in self.states]
        )

    def _columns(self, keys: list[tuple[object, ...]]) -> NDArray[np.float32]:
        columns = {key: at for at, key in enumerate(dict.fromkeys(key for own in keys for key in own))}
        matrix = np.zeros((len(columns), len(keys)), np.float32)
        for state, own in enumerate(keys):
            matrix[[columns[key] for key in own], state] = 1
        return matrix

    def links(self, transitions: Floats) -> Floats:
        """The score of going from each state to each other, from the scores between labels."""
        return np.where(self.linked, transitions[self.label_of][:, self.label_of], -np.inf)


class Table(NamedTuple):
    """Sparse weights, a row for each feature, in the order of their hashes."""

    hashes: NDArray[np.uint32]
    starts: NDArray[np.uint32]
    columns: NDArray[np.uint16]
    weights: NDArray[np.int8]

    def rows(self, features: list[str]) -> list[int]:
        wanted = np.array([hashed(feature) for feature in features], np.uint32)
        found = np.minimum(np.searchsorted(self.hashes, wanted), len(self.hashes) - 1)
        return [int(row) for row in found[self.hashes[found] == wanted]]

    def sums(self, features: list[list[str]], columns: NDArray[np.float32]) -> Floats:
        total = np.zeros((len(features), len(columns)))
        for at, own in enumerate(features):
            for row in self.rows(own):
                cells = slice(self.starts[row], self.starts[row + 1])
                total[at, self.columns[cells]] += self.weights[cells]
        return STEP * total @ columns


class Tagging(NamedTuple):
    intent: Intent
    labels: tuple[str, ...]  # of each unit
    probability: float  # of the intent
    label_probability: float  # of these labels, given the intent


def hashed(feature: str) -> int:
    return crc32(feature.encode(errors="replace"))


class Model:
    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            self.intents, self.words = msgspec.json.decode(
                saved["about"].tobytes(), type=tuple[tuple[Intent, ...], dict[str, frozenset[str]]]
            )  # ``words``: the stems that the sentences have outside slots, by what they do
            self._cues, self._slots = (
                Table(*(saved[f"{t}_{part}"] for part in Table._fields)) for t in ("cue", "slot")
            )
            self._layout = Layout(self.intents)
            self._links = self._layout.links(saved["transitions"])
            self._bias: Floats = saved["bias"]
        self._odds = np.exp(self._links)

    def taggings(self, features: Features, least: float) -> Iterator[Tagging]:
        """The best labels under each intent whose probability is at least ``least``, likeliest intent first."""
        layout = self._layout
        scores = self._cues.sums(features.cues, layout.cue_columns) + self._bias
        scores += self._slots.sums(features.slots, layout.slot_columns)
        scores[0, ~layout.is_plain] = -np.inf
        scores -= scores.max(axis=1, keepdims=True)
        forward, scale = np.exp(scores[0]), 0.0
        for row in np.exp(scores[1:]):
            forward = forward @ self._odds * row
            scale += np.log(forward.sum())
            forward /= forward.sum()
        shares = np.bincount(layout.intent_of, forward)
        for at in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares >= least)]:
            own = np.flatnonzero(layout.intent_of == at)
            path, score = _viterbi(scores[:, own], self._links[np.ix_(own, own)])
            labels = tuple(layout.intents[at].labels[state] for state in path[1:])
            yield Tagging(layout.intents[at], labels, float(shares[at]), float(np.exp(score - scale) / shares[at]))


def _viterbi(scores: Floats, links: Floats) -> tuple[list[int], float]:
    best, back = scores[0], []
    for row in scores[1:]:
        through = best[:, None] + links
        back.append(through.argmax(axis=0))
        best = through.max(axis=0) + row
    path = [int(best.argmax())]
    for pointers in reversed(back):
        path.append(int(pointers[path[-1]]))
    return path[::-1], float(best.max())


@cache
def model() -> Model:
    return Model(shipped("data", "sentences", "weights.npz"))
