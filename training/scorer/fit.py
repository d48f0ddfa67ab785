"""Fits the scorer's weights to examples, and says what the policy then makes of them."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from companion.understand.choosing import choose
from companion.understand.decisions import Act, Ask
from companion.understand.scorer import Weights, rank
from training.scorer.examples import Example

_HIDDEN, _FITS = 10, 4
_PULLS = 3.0, 8.0  # on each direct and each hidden weight, towards nought or what it was
_OF_WORDING = 0.3  # the weight of choosing the best words among readings that do the same

Fit = Callable[[Sequence[Example]], Weights]


class _Loss:
    """The negative log probability of each example's right candidates, within its own list.

    Weights are a table: a row for the bias, one for each feature, and one for what the hidden units add.
    """

    def __init__(self, examples: Sequence[Example], names: Sequence[str]) -> None:
        usable = [each for each in examples if any(each.closest) and len(each.candidates) > 1]
        found = [candidate for each in usable for candidate in each.candidates]
        self._features = np.array([[1, *(each.features.get(name, 0) for name in names)] for each in found], np.float64)
        self._scored = np.array([bool(each.features) for each in found])
        self._as_text = np.array([each.probability for each in found])
        self._right = np.concatenate([each.right for each in usable])
        self._closest = np.concatenate([each.closest for each in usable])
        self._lists = np.repeat(np.arange(len(usable)), [len(each.candidates) for each in usable])
        self._weights = np.array([each.weight for each in usable])

    def __call__(self, table: Any) -> tuple[float, Any]:
        """Returns the loss and its gradient."""
        sums = self._features @ table[:-1]
        units = np.tanh(sums[:, 1:])
        odds = self._as_text * np.exp(np.clip((sums[:, 0] + units @ table[-1, 1:]) * self._scored, -60, 60))
        value, slope = 0.0, np.zeros(len(odds))
        for marked, share in ((True, 1), (self._right, _OF_WORDING - 1), (self._closest, -_OF_WORDING)):
            totals = np.bincount(self._lists, odds * marked)
            value += share * self._weights @ np.log(totals)
            slope += share * (self._weights / totals)[self._lists] * odds * marked * self._scored
        back = np.column_stack([slope, slope[:, None] * table[-1, 1:] * (1 - units**2)])
        return value, np.vstack([self._features.T @ back, [0, *(slope @ units)]])

    def least(self, start: Any, centre: Any, rows: Sequence[int]) -> Any:
        """Returns the best table that differs from ``start`` only in these rows. The bias is pulled nowhere."""
        table = start.copy()
        decay = np.outer([row > 0 for row in rows], [_PULLS[0], *[_PULLS[1]] * (start.shape[1] - 1)])

        def pulled(flat: Any) -> tuple[float, Any]:
            table[rows] = flat.reshape(decay.shape)
            (value, gradient), away = self(table), (table - centre)[rows]
            return value + (decay * away**2).sum() / 2, (gradient[rows] + decay * away).ravel()

        best = minimize(pulled, start[rows].ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 600})
        table[rows] = best.x.reshape(decay.shape)
        return table


def fitted(examples: Sequence[Example]) -> Weights:
    """Returns the mean of several fits, as any one treats rare features by chance."""
    names = sorted({name for example in examples for candidate in example.candidates for name in candidate.features})
    loss, starts = _Loss(examples, names), np.random.default_rng(0).normal(0, 0.1, (_FITS, len(names) + 2, 1 + _HIDDEN))
    fits = np.array([loss.least(start, 0, list(range(len(start)))) for start in starts])
    fits[:, -1] /= _FITS
    return _weights(np.column_stack([fits[:, :, 0].mean(axis=0), *fits[:, :, 1:]]), names)


def adapted(earlier: Weights, features: Collection[str], examples: Sequence[Example]) -> Weights:
    """Returns the earlier weights with only those of some features fitted again, which needs far fewer examples."""
    names = sorted({*earlier.features, *features})
    rows = (earlier.features.get(name, [0] * len(earlier.bias)) for name in names)
    start = np.array([earlier.bias, *rows, [0, *earlier.hidden]])
    return _weights(_Loss(examples, names).least(start, start, [1 + names.index(name) for name in features]), names)


def _weights(table: Any, names: Sequence[str]) -> Weights:
    bias, *by_feature, hidden = np.round(table, 3).tolist()
    return Weights(bias, dict(zip(names, by_feature, strict=True)), hidden[1:])


def outcome(example: Example, weights: Weights) -> tuple[str, str]:
    """Returns what the policy makes of an example, and why."""
    if not example.candidates:
        return "missed", ""
    ranking = rank(example.candidates, weights)
    decision = choose(ranking, dictating=example.dictating)
    right = [each for each, is_right in zip(example.candidates, example.right, strict=True) if is_right]
    is_right = any(each.sense == decision.candidate.sense for each in right)
    why = " | ".join(f"{each.probability:.2f} {each.candidate.intent}: {each.candidate.text}" for each in ranking[:3])
    if isinstance(decision, Act):
        return "right" if is_right else "wrong", why
    if isinstance(decision, Ask) and (decision.candidate.meaning or not is_right):
        return "asked" if decision.candidate.meaning else "not understood", why
    return "right" if is_right else "missed", why


def report(examples: Sequence[Example], fit: Fit, *, folds: int, misses: bool) -> None:
    """Prints each group's outcomes, by cross-validation. The same words are never on both sides of a fold."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    fold_of = [zlib.crc32((each.line or each.name).encode()) % folds for each in examples]
    for fold in range(folds):
        weights = fit([each for each, its in zip(examples, fold_of, strict=True) if its != fold or folds == 1])
        for example in (each for each, its in zip(examples, fold_of, strict=True) if its == fold):
            result, why = outcome(example, weights)
            tallies[example.group][result] += 1
            if misses and result != "right":
                print(f"{result}, {example.group}: {example.line or example.name!r}: {why}")
    for group, tally in sorted(tallies.items()):
        print(f"{group}: {', '.join(f'{count} {result}' for result, count in tally.most_common())}")
