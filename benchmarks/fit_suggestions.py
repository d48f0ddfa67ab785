"""Fits the classifiers behind plain suggestions to myths/fitting/, and writes them to data/suggestions/.

    python -m benchmarks.fit_suggestions

A row of those files is "god|kind bought|its name|myth". The mark {S5} gives the next sentence a sacrifice of 5.
Each approach is cross-validated, leaving one myth out at a time, which also sets its bar. No held-out myth is read.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec
import numpy as np

from companion.advisor.reading.classifiers import STEPS, Classifiers, Linear, case_made, terms, weights_file
from companion.advisor.reading.encoder import Matrix, embed
from companion.advisor.reading.lines import in_first_person, lines_of
from companion.advisor.reading.meaning import likeness
from companion.advisor.sentences import sentences, word_count
from companion.config.settings import models_folder
from companion.models.reading import fetch_encoder

AWARDS = {"F": "flawed creation", "G": "god story", "S": "sacrifice", "D": "new deity", "K": "slaying"}
FULL_LENGTH = 35  # words; shorter myths are fitted on, but not scored
_MARK = re.compile(r"\{(\w)(\d+)\}")
_RIDGE, _AMOUNTS_RIDGE, _WORDS_SHARE = 0.5, 0.15, 0.5
_AXES, _WHITENING = 256, 0.2

Kernel = Callable[[Matrix, Matrix], Matrix]


class Labelled(NamedTuple):
    kind: str  # empty for a sentence that stands alone
    lines: list[str]
    marks: list[dict[str, int]]  # what each line earns


class Fit(NamedTuple):
    linears: list[Linear]
    weights: Matrix  # a row an example, and a column a classifier
    inverse: Matrix


def load_fitting() -> list[Labelled]:
    files = sorted((Path(__file__).parent / "myths" / "fitting").glob("*.txt"))
    myths = (_labelled(*row.split("|")) for file in files for row in file.read_text("utf-8").splitlines())
    return [myth for myth in myths if myth.lines]


def _labelled(god: str, kind: str, _name: str, text: str) -> Labelled:
    lines, marks = [], []
    for sentence in sentences(text):
        for line in lines_of(_MARK.sub("", sentence)):
            lines.append(in_first_person(line, god))
            marks.append({AWARDS[letter]: int(points) for letter, points in _MARK.findall(sentence)})
    return Labelled(kind or ("nothing" if god else ""), lines, marks)


def embeddings(passages: Sequence[Sequence[str]]) -> Matrix:
    """A row a line. They are kept beside the models, so that a refit embeds only what is new."""
    encoder, file = fetch_encoder(print), models_folder() / "fitting-embeddings.npz"
    known = dict(np.load(file)) if file.is_file() else {}
    keys = [hashlib.sha256("\n".join(lines).encode()).hexdigest() for lines in passages]
    new = [(key, lines) for key, lines in zip(keys, passages, strict=True) if key not in known]
    for start in range(0, len(new), 20):
        batch = dict(new[start : start + 20])
        known.update(zip(batch, embed(encoder, list(batch.values())), strict=True))
    if new:
        np.savez(file, **{key: known[key] for key in keys})
    return np.vstack([known[key] for key in keys])


def principal_axes(rows: Matrix) -> Matrix:
    scale = 1 / (rows.std(axis=0) + 0.1 * rows.std(axis=0).mean())
    variances, axes = np.linalg.eigh(np.cov((rows * scale).T))
    return np.asarray(scale[:, None] * axes[:, -_AXES:] * variances[-_AXES:] ** -_WHITENING, np.float16).astype("f")


def fit(bags: Sequence[dict[str, float]], alike: Matrix | float, targets: Matrix, ridge: float) -> Fit:
    """Kernel ridge regression. The words' part of the kernel is linear, so it becomes a weight for each term."""
    holders = defaultdict(list)
    for at, bag in enumerate(bags):
        for term in bag:
            holders[term].append(at)
    kernel, columns = alike + ridge * np.eye(len(bags), dtype=np.float32), {}
    for term, rows in holders.items():
        if len(rows) > 2:
            values, rarity = np.array([bags[at][term] for at in rows]), np.log(len(bags) / len(rows)) / 4 + 0.25
            columns[term] = _WORDS_SHARE * rarity**2 * values
            kernel[np.ix_(rows, rows)] += np.outer(columns[term], values)
    inverse = np.asarray(np.linalg.inv(kernel), np.float32)
    weights = inverse @ (targets - targets.mean(axis=0))
    by_term = {term: (column @ weights[holders[term]]).round(2).tolist() for term, column in columns.items()}
    linears = [
        Linear(round(bias, 3), {term: row[at] for term, row in by_term.items() if abs(row[at]) > 0.02})
        for at, bias in enumerate(targets.mean(axis=0).tolist())
    ]
    return Fit(linears, weights, inverse)


def cross_validate(myths: Sequence[Labelled], fitted: Fit, targets: Matrix) -> tuple[float, str]:
    """The bar that best serves both targets, and the figures at it."""
    best, earned = [], []
    for myth, (start, end) in zip(myths, pairwise(accumulate((len(m.lines) for m in myths), initial=0)), strict=True):
        if word_count(" ".join(myth.lines)) >= FULL_LENGTH:
            errors = np.linalg.solve(fitted.inverse[start:end, start:end], fitted.weights[start:end])
            best.append([case_made(scores) for scores in (targets[start:end] - errors).T.tolist()])
            earned.append(targets[start:end].any(axis=0))

    def figures(bar: float) -> tuple[float, float]:
        given = np.array(best) > bar
        return given[np.array(earned)].mean(), (given == earned).all(axis=1).mean()

    merits = {n / 100: figures(n / 100)[0] + 2.5 * figures(n / 100)[1] for n in range(10, 70)}
    bar = round(fmean(bar for bar, merit in merits.items() if merit > max(merits.values()) - 0.03), 2)  # a flat top
    return bar, "awards found {:.0%}, right kinds {:.0%}".format(*figures(bar)) + f" of {len(best)} myths"


def main() -> None:
    myths = load_fitting()
    lines = [(line, myth.kind, marks) for myth in myths for line, marks in zip(myth.lines, myth.marks, strict=True)]
    # Amounts are fitted on a sentence alone, so that an earlier award can be weighed again from its quotation.
    earning = [(line, marks) for line, _, marks in lines if marks]
    rows = embeddings([myth.lines for myth in myths] + [[line] for line, _ in earning])
    centre, axes = rows[: len(lines)].mean(axis=0), principal_axes(rows[: len(lines)])
    places = (rows - centre) @ axes
    places = (places * 63 / abs(places).max(axis=1, keepdims=True)).round()
    bags = [terms(line, kind) for line, kind, _ in lines]
    targets = np.array([[award in marks for award in STEPS] for *_, marks in lines], np.float32)

    def fit_all(name: str, kernel: Kernel | None) -> tuple[Classifiers, Matrix]:
        def alike(among: Sequence[int]) -> Matrix | float:
            return kernel(places[among], places[among]) if kernel else 0

        fitted = fit(bags, alike(range(len(lines))), targets, _RIDGE)
        bar, figures = cross_validate(myths, fitted, targets)
        print(f"{name:<28}{figures}, at a bar of {bar}", flush=True)
        linears = dict(zip(STEPS, fitted.linears, strict=True))
        weights = [np.pad(fitted.weights, ((0, len(earning)), (0, 0)))]
        for award, steps in STEPS.items():
            among = [at for at, (_, marks) in enumerate(earning) if award in marks]
            # A mark counts as the nearest step, or the lower of two.
            reached = [[earning[at][1][award] > sum(two) / 2 for two in pairwise(steps)] for at in among]
            own = [len(lines) + at for at in among]
            fitted = fit(
                [terms(earning[at][0]) for at in among], alike(own), np.array(reached, np.float32), _AMOUNTS_RIDGE
            )
            linears.update(zip((f"{award} {step}" for step in steps[1:]), fitted.linears, strict=True))
            weights.append(np.zeros((len(places), len(steps) - 1), np.float32))
            weights[-1][own] = fitted.weights
        return Classifiers(bar, linears), np.hstack(weights)

    weights_file("words.json").write_bytes(msgspec.json.encode(fit_all("words", None)[0]) + b"\n")
    classifiers, weights = fit_all("words and meaning", likeness)
    weights_file("meaning.json").write_bytes(msgspec.json.encode(classifiers) + b"\n")
    np.savez_compressed(
        weights_file("meaning.npz"),
        centre=centre,
        axes=axes.astype(np.float16),
        places=places.astype(np.int8),
        weights=weights.astype(np.float16),
    )


if __name__ == "__main__":
    main()
