"""What a sentence's meaning adds to each classifier: a quadratic kernel against the sentences that were fitted on."""

from functools import cache
from typing import NamedTuple

import numpy as np

from companion.advisor.reading.classifiers import weights_file
from companion.advisor.reading.encoder import Matrix


class Exemplars(NamedTuple):
    centre: Matrix
    axes: Matrix  # an embedding's principal components, partly whitened
    places: Matrix  # a row an exemplar
    weights: Matrix  # a row an exemplar, and a column a classifier

    def scores(self, embeddings: Matrix) -> Matrix:
        return likeness((embeddings - self.centre) @ self.axes, self.places) @ self.weights


def likeness(these: Matrix, those: Matrix) -> Matrix:
    cosines: Matrix = these @ those.T / np.outer(np.linalg.norm(these, axis=1), np.linalg.norm(those, axis=1))
    return cosines + 2 * cosines * cosines


@cache
def load_exemplars() -> Exemplars:
    with np.load(weights_file("meaning.npz")) as arrays:
        return Exemplars(*(arrays[name].astype(np.float32) for name in Exemplars._fields))
