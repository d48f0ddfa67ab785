"""Fits the free parser's weights from data/sentences/, in about three minutes.

python -m benchmarks.fit_sentences
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from benchmarks.sentences import Heading, Writer, cast, sentences
from companion.language.free import NO_ORDER
from companion.language.free.crf import STEP, Intent, Layout, hashed
from companion.language.free.features import features
from companion.language.free.labels import ASIDE, GOAL, GOALS, PLAIN
from companion.language.free.lexicon import lex
from companion.language.free.vocabulary import stem
from companion.shipped import shipped

_BATCH = 48
_RATE = 0.12
_SAMPLED = 20  # batches between the samples that are averaged
_UNSEEN = 0.08  # the share of words that are hidden, as if new
_DROPOUT = 0.25  # the share of features that each step does without
_RAREST = 3  # a feature met less often gets no weights
_SMALLEST = 0.3  # nor is a smaller weight kept, over the fourth root of its count: a common feature's add up
_MOST_SAYINGS = 10  # times as many as the plainest sentence gets


class Row(NamedTuple):
    heading: tuple[str, tuple[tuple[str, str], ...]]
    labels: list[str]
    cues: list[list[int]]
    slots: list[list[int]]


def rows(sayings: int) -> tuple[list[Row], tuple[Intent, ...], dict[str, list[str]]]:
    """Each sentence is said more often the more ways there are to say it."""
    writer, names, chance, found = Writer(seed=1), cast(), Random(2), []
    labels: dict[Any, set[str]] = defaultdict(set)
    words: dict[str, set[str]] = defaultdict(set)
    replies = {}
    for heading, pattern in sentences():
        key = heading.does, heading.values
        replies[key] = heading.reply
        for _ in range(round(sayings * _variety(heading, pattern))):
            example = writer.example(heading, pattern)
            line = lex(example.text, names)
            if not line.units:
                continue
            own = [example.labels[line.tokens[unit.last - 1].start] for unit in line.units]
            own = [GOAL if at and label == own[at - 1] and label in GOALS else label for at, label in enumerate(own)]
            unseen = frozenset(at for at in range(len(own)) if chance.random() < _UNSEEN)
            seen = features(line, names.state, example.when, unseen)
            found.append(Row(key, [PLAIN, *own], *([list(map(hashed, f)) for f in part] for part in seen)))
            labels[key] |= {PLAIN, ASIDE, *own}
            words[heading.does] |= {stem(u.word) for u, label in zip(line.units, own, strict=True) if not label}
    intents = tuple(Intent(key[0], key[1], tuple(sorted(own)), replies[key]) for key, own in labels.items())
    return found, intents, {does: sorted(own) for does, own in words.items()}


def _variety(heading: Heading, pattern: str) -> float:
    ways = 1 + pattern.count("|") / 4 + pattern.count("<") / 3 + pattern.count("[") / 5
    return min(ways * (1.5 if heading.does == NO_ORDER else 1), _MOST_SAYINGS)


class Weights:
    """Dense while they are fitted, by AdaGrad."""

    def __init__(self, rows: int, columns: int) -> None:
        self.values = np.zeros((rows, columns), np.float32)
        self._squares = np.full((rows, columns), 0.05, np.float32)
        self.mean, self._samples = np.zeros_like(self.values), 0

    def step(self, gradient: Any, rows: Any = slice(None)) -> None:
        squares = self._squares[rows] + gradient * gradient
        self._squares[rows] = squares
        self.values[rows] -= _RATE * gradient / np.sqrt(squares)

    def sample(self) -> None:
        """The mean over the last pass is what is kept: at any one step, the latest lines weigh too much."""
        self._samples += 1
        self.mean += (self.values - self.mean) / self._samples


class Features:
    """One table of weights, and which of its rows each word of each line has."""

    def __init__(self, lines: list[list[list[int]]], columns: Any) -> None:
        counts = Counter(feature for line in lines for word in line for feature in word)
        self.hashes = np.array(sorted(feature for feature, count in counts.items() if count >= _RAREST), np.uint32)
        flat = np.array([feature for line in lines for word in line for feature in word], np.uint32)
        at = np.minimum(np.searchsorted(self.hashes, flat), len(self.hashes) - 1)
        starts = np.cumsum([0, *(len(word) for line in lines for word in line)])
        self._words = sparse.csr_array(((self.hashes[at] == flat).astype(np.float32), at, starts))
        self._words.eliminate_zeros()
        self._columns, self.weights = sparse.csr_array(columns), Weights(len(self.hashes), len(columns))

    def scores(self, words: Any, random: np.random.Generator) -> Any:
        chosen = self._words[words]
        kept = (random.random(chosen.nnz) > _DROPOUT).astype(np.float32) / (1 - _DROPOUT)
        self._rows, local = np.unique(chosen.indices, return_inverse=True)
        self._batch = sparse.csr_array((kept, local, chosen.indptr))
        return self._batch @ self.weights.values[self._rows] @ self._columns

    def step(self, gradient: Any) -> None:
        self.weights.step(self._batch.T @ (gradient @ self._columns.T), self._rows)

    def saved(self, name: str) -> dict[str, Any]:
        values, smallest = self.weights.mean, _SMALLEST / self._words.sum(axis=0)[:, None] ** 0.25
        steps = np.where(abs(values) < smallest, 0, np.clip(np.round(values / STEP), -127, 127)).astype(np.int8)
        used = steps.any(axis=1)
        table = sparse.csr_array(steps[used])
        parts = self.hashes[used], table.indptr.astype(np.uint32), table.indices.astype(np.uint16), table.data
        return {
            f"{name}_{key}": part for key, part in zip(("hashes", "starts", "columns", "weights"), parts, strict=True)
        }


def _expected(scores: Any, odds: Any) -> tuple[Any, Any]:
    """Forward-backward over lines of one length: each state's probability at each word, and each link's count."""
    emitted = np.exp(scores - scores.max(axis=2, keepdims=True), dtype=np.float64)
    forward, sums = emitted.copy(), np.ones((*scores.shape[:2], 1))
    for at in range(len(scores)):
        if at:
            forward[at] *= forward[at - 1] @ odds
        sums[at] = forward[at].sum(axis=1, keepdims=True)
        forward[at] /= sums[at]
    backward, onward = np.ones_like(forward), np.zeros_like(forward)
    for at in range(len(scores) - 1, 0, -1):
        onward[at] = emitted[at] * backward[at] / sums[at]
        backward[at - 1] = onward[at] @ odds.T
    width = scores.shape[2]
    return forward * backward, odds.multiply(forward[:-1].reshape(-1, width).T @ onward[1:].reshape(-1, width))


def fit(found: list[Row], layout: Layout, epochs: int) -> dict[str, Any]:
    random = np.random.default_rng(3)
    numbers = {(intent.does, intent.values): at for at, intent in enumerate(layout.intents)}
    states = {state: at for at, state in enumerate(layout.states)}
    right = np.array([states[numbers[row.heading], label] for row in found for label in row.labels])
    sizes = np.array([len(row.labels) for row in found])
    starts = np.cumsum(sizes) - sizes
    cues = Features([row.cues for row in found], layout.cue_columns)
    slots = Features([row.slots for row in found], layout.slot_columns)
    transitions, bias = Weights(len(layout.labels), len(layout.labels)), Weights(1, len(states))
    to_labels = np.eye(len(layout.labels))[layout.label_of]
    before, after = np.nonzero(layout.linked)
    for epoch in range(epochs):
        alike = [random.permutation(np.flatnonzero(sizes == size)) for size in np.unique(sizes)]
        batches = [lines[at : at + _BATCH] for lines in alike for at in range(0, len(lines), _BATCH)]
        loss = 0.0
        for number, lines in enumerate(batches[at] for at in random.permutation(len(batches))):
            words = starts[lines] + np.arange(sizes[lines[0]])[:, None]
            flat = words.ravel()
            scores = (cues.scores(flat, random) + slots.scores(flat, random) + bias.values).reshape(*words.shape, -1)
            scores[0][:, ~layout.is_plain] = -np.inf
            links = transitions.values[layout.label_of[before], layout.label_of[after]]
            shares, counts = _expected(scores, sparse.csr_array((np.exp(links, dtype=float), (before, after))))
            gradient = shares.reshape(len(flat), -1).astype(np.float32)
            loss -= np.log(gradient[np.arange(len(lines)), right[words[0]]] + 1e-9).sum()
            gradient[np.arange(len(flat)), right[flat]] -= 1
            gradient[abs(gradient) < 1e-6] = 0  # denormal numbers are slow
            between = to_labels.T @ (counts @ to_labels)
            np.subtract.at(between, (layout.label_of[right[words[:-1]]], layout.label_of[right[words[1:]]]), 1)
            cues.step(gradient)
            slots.step(gradient)
            transitions.step(between)
            bias.step(gradient.sum(axis=0))
            if epoch == epochs - 1 and number % _SAMPLED == 0:
                for weights in (cues.weights, slots.weights, transitions, bias):
                    weights.sample()
        print(f"pass {epoch + 1}: the intent's log loss is {loss / len(found):.3f}", flush=True)
    return cues.saved("cue") | slots.saved("slot") | {"transitions": transitions.mean, "bias": bias.mean[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sayings", type=int, default=10, help="how often the plainest sentence is said")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--out", type=Path, default=shipped("data", "sentences", "weights.npz"))
    options = parser.parse_args()
    found, intents, words = rows(options.sayings)
    print(f"{len(found):,} lines of {len(intents)} intents", flush=True)
    about = np.frombuffer(msgspec.json.encode((intents, words)), np.uint8)
    np.savez_compressed(options.out, about=about, **fit(found, Layout(intents), options.passes))
    print(f"{options.out}: {options.out.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
