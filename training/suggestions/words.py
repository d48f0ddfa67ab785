"""Fits the weights of words: a logistic regression for each award, which errs in other places than the encoder does."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from companion.advisor.suggestions.plain.features import STEPS, terms_of
from training.suggestions.marked import Marked

_PENALTY, _ITERATIONS = 0.1, 60
_USUAL_RARITY = 5  # the inverse document frequency at which a term's value is left as it is


def fit_words(myths: Sequence[Marked]) -> dict[str, Any]:
    """Returns the arrays that ``Model`` reads. A term that only one line has is left out."""
    bags = [terms_of(line, marked.myth) for marked in myths for line in marked.lines]
    earned = np.array([[award in marks for award in STEPS] for marked in myths for marks in marked.marks])
    counts = Counter(term for bag in bags for term in bag)
    columns = {term: at for at, term in enumerate(term for term, count in counts.items() if count > 1)}
    rarity = np.log(len(bags) / np.array([counts[term] for term in columns])) / _USUAL_RARITY
    cells = [(row, columns[t], value) for row, bag in enumerate(bags) for t, value in bag.items() if t in columns]
    rows, places, values = map(np.array, zip(*cells, strict=True))
    inputs = csr_array((values * rarity[places], (rows, places)), shape=(len(bags), len(columns)))

    def loss_and_gradient(flat: Any) -> tuple[float, Any]:
        bias, weights = flat[: len(STEPS)], flat[len(STEPS) :].reshape(-1, len(STEPS))
        logits = inputs @ weights + bias
        errors = expit(logits) - earned
        loss = (np.logaddexp(0, logits) - earned * logits).sum() + _PENALTY / 2 * (weights**2).sum()
        return loss, np.vstack([errors.sum(axis=0), inputs.T @ errors + _PENALTY * weights]).ravel()

    start = np.zeros((1 + len(columns)) * len(STEPS))
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    fitted = found.x.reshape(-1, len(STEPS))
    weights = (fitted[1:] * rarity[:, None]).astype(np.float16)
    return {"words": list(columns), "words.weight": weights, "words.bias": fitted[0]}
