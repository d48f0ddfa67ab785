"""Fits the scorer's weights, for text or for one speech model, and writes them to data/scorers/.

    python -m benchmarks.hearing.fit MATERIAL text
    python -m benchmarks.hearing.fit MATERIAL base

It prints what the policy does with each group of examples, each scored by weights that were not fitted on it.
"""

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from companion.language.candidates import TALK
from companion.understand.policy import choose
from scipy.optimize import minimize

from benchmarks.hearing.examples import Example, of_speech, of_text, with_speakers
from benchmarks.hearing.record import recorded
from benchmarks.hearing.voices import Material
from companion.config.settings import Settings
from companion.shipped import shipped
from companion.understand.decisions import Act, Ask
from companion.understand.scorer import TEXT, Weights, rank

_HIDDEN, _FITS = 10, 4
# The pull of each direct and each hidden weight towards nought. Sound is the noisier evidence.
OF_TEXT, OF_SPEECH = (0.05, 0.6), (3.0, 8.0)
_OF_WORDING = 0.3  # the weight of choosing the best words among readings that do the same
_FOLDS = 4


def fitted(examples: Sequence[Example], pulls: tuple[float, float]) -> Weights:
    """Maximises the probability of each example's right candidates, within its own list.

    It is the mean of several fits, as any one treats rare features by chance.
    """
    usable = [each for each in examples if any(each.right) and len(each.candidates) > 1]
    found = [candidate for each in usable for candidate in each.candidates]
    names = sorted({name for candidate in found for name, value in candidate.features.items() if value})
    signs = np.array([[1, *(each.features.get(name, 0) for name in names)] for each in found], np.float64)
    scored = np.array([each.intent != TALK for each in found])
    right, closest = (np.concatenate([getattr(each, marks) for each in usable]) for marks in ("right", "closest"))
    lists = np.repeat(np.arange(len(usable)), [len(each.candidates) for each in usable])
    weights = np.array([each.weight for each in usable])
    decay = np.tile([pulls[0], *[pulls[1]] * _HIDDEN], (signs.shape[1] + 1, 1))
    decay[0] = 0

    def loss(flat: Any) -> tuple[float, Any]:
        table = flat.reshape(-1, 1 + _HIDDEN)  # the bias, each feature, and then what the hidden units add
        sums = signs @ table[:-1]
        units = np.tanh(sums[:, 1:])
        odds = np.exp(np.clip((sums[:, 0] + units @ table[-1, 1:]) * scored, -60, 60))
        value, slope = 0.0, np.zeros(len(odds))
        for marked, share in ((True, 1), (right, _OF_WORDING - 1), (closest, -_OF_WORDING)):
            totals = np.bincount(lists, odds * marked)
            value += share * weights @ np.log(totals)
            slope += share * (weights / totals)[lists] * odds * marked * scored
        back = np.column_stack([slope, slope[:, None] * table[-1, 1:] * (1 - units**2)])
        gradient = np.vstack([signs.T @ back, [0, *(slope @ units)]])
        return value + (decay * table**2).sum() / 2, (gradient + decay * table).ravel()

    starts = np.random.default_rng(0).normal(0, 0.1, (_FITS, decay.size))
    fits = [minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 600}).x for start in starts]
    tables = np.reshape(fits, (_FITS, -1, 1 + _HIDDEN))
    tables[:, -1] /= _FITS
    bias, *rows, hidden = np.round(np.column_stack([tables[:, :, 0].mean(axis=0), *tables[:, :, 1:]]), 3).tolist()
    return Weights(bias, dict(zip(names, rows, strict=True)), hidden[1:])


def outcome(example: Example, weights: Weights) -> tuple[str, str]:
    """What the policy makes of it, and why."""
    if not example.candidates:
        return "missed", ""
    ranking = rank(example.candidates, weights)
    decision = choose(ranking, dictating=example.dictating)
    right = [each for each, is_right in zip(example.candidates, example.right, strict=True) if is_right]
    is_right = any(each.sense == decision.candidate.sense for each in right)
    why = " | ".join(f"{each.probability:.2f} {each.candidate.intent}: {each.candidate.head}" for each in ranking[:3])
    if isinstance(decision, Act):
        return "right" if is_right else "wrong", why
    if isinstance(decision, Ask) and (decision.options or not is_right):
        return "asked" if decision.options else "not understood", why
    return "right" if is_right else "missed", why


def report(examples: Sequence[Example], pulls: tuple[float, float], *, folds: int, misses: bool) -> None:
    """The same words are never on both sides of a fold."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    fold_of = [zlib.crc32((each.line or each.name).encode()) % folds for each in examples]
    for fold in range(folds):
        weights = fitted(
            [each for each, its in zip(examples, fold_of, strict=True) if its != fold or folds == 1], pulls
        )
        for example in (each for each, its in zip(examples, fold_of, strict=True) if its == fold):
            result, why = outcome(example, weights)
            tallies[example.group][result] += 1
            if misses and result != "right":
                print(f"{result}, {example.group}: {example.line or example.name!r}: {why}")
    for group, tally in sorted(tallies.items()):
        print(f"{group}: {', '.join(f'{count} {result}' for result, count in tally.most_common())}")


def save(weights: Weights, name: str) -> None:
    """A line for each feature, so that a refit shows in a diff."""
    text = msgspec.json.encode(weights).decode().replace('],"', '],\n"')
    shipped("data", "scorers", f"{name}.json").write_text(text + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("material", type=Path, help="the folder of recordings and tools: see docs/benchmarks.md")
    parser.add_argument("name", help=f'"{TEXT}", or a speech model that has been recorded')
    parser.add_argument("--folds", type=int, default=_FOLDS, help="with 1, examples are scored by a fit on themselves")
    parser.add_argument("--misses", action="store_true", help="print each example that does not come out right")
    options = parser.parse_args()
    material = Material(options.material)
    model = Settings().speech_model if options.name == TEXT else options.name
    if not recorded(model):
        raise SystemExit(f"Nothing is recorded for {model}. Run benchmarks.hearing.record first.")
    examples = list(with_speakers((of_text if options.name == TEXT else of_speech)(material, model)))
    pulls = OF_TEXT if options.name == TEXT else OF_SPEECH
    report(examples, pulls, folds=options.folds, misses=options.misses)
    save(fitted(examples, pulls), options.name)


if __name__ == "__main__":
    main()
