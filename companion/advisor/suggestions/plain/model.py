"""Finds the line of a myth that best earns each award. ``training.suggestions`` fits the model.

Whether a line earns an award is the mean of two opinions, the encoder's and that of the line's words alone.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from companion.advisor.suggestions.case import Told
from companion.advisor.suggestions.plain.features import (
    OUTPUTS,
    STEPS,
    WINDOW,
    Find,
    Pieces,
    pieces_of,
    terms_of,
    window_of,
)
from companion.advisor.suggestions.plain.lines import lines_of
from companion.config.settings import models_folder
from companion.errors import CompanionError
from companion.models.encoder import Encoder, Floats
from companion.shipped import shipped


class Model:
    def __init__(self, base: Path, adapters: Path) -> None:
        self._encoder = Encoder(base, adapters)
        own = self._encoder.own
        self._weight, self._bias = own["output.weight"].astype("f"), own["output.bias"].astype("f")
        self._terms = dict(zip(own["words"].tolist(), own["words.weight"].astype("f"), strict=True))
        self._terms_bias, self._bar = own["words.bias"], float(own["bar"])

    def read(self, myth: Told, stopped: Callable[[], bool] = lambda: False) -> dict[str, Find]:
        """Each award's best line, earned or not. It is empty if the myth has no words, or once ``stopped`` is true."""
        tokenizer = self._encoder.tokenizer
        lines = [(line, each) for line in lines_of(myth.text) if (each := pieces_of(line, myth, tokenizer)).ids]
        if not lines or (logits := self._by_meaning([each for _, each in lines], myth.kind, stopped)) is None:
            return {}
        by_words, finds = np.array([self._by_words(line, myth) for line, _ in lines]), {}
        for at, (award, steps) in enumerate(STEPS.items()):
            column = OUTPUTS.index((award, steps[0]))
            earned = (logits[:, column] + by_words[:, at]) / 2
            # A deed's size may be told a line or two later, so each line has a say as far as it earns the award.
            say = 1 / (1 + np.exp(-earned))
            sizes = say**2 @ logits[:, column + 1 : column + len(steps)]
            points = steps[len(list(takewhile(lambda size: size > 0, sizes)))]
            finds[award] = Find(float(np.logaddexp.reduce(earned)) - self._bar, lines[earned.argmax()][0], points)
        return finds

    def _by_meaning(self, lines: Sequence[Pieces], kind: str, stopped: Callable[[], bool]) -> "Floats | None":
        """A row of ``OUTPUTS`` for each line, averaged over the windows that hold it."""
        readings: list[list[Floats]] = [[] for _ in lines]
        for start in range(max(1, len(lines) - WINDOW + 2)):
            if stopped():
                return None
            window = window_of(lines[start : start + WINDOW], kind, self._encoder.tokenizer)
            vectors = self._encoder.encode(window.ids, window.types)
            for at, (first, last) in enumerate(window.spans):
                if at or not start:  # without the line before it, "he" could be anyone
                    readings[start + at].append(vectors[first:last].mean(axis=0))
        return np.asarray(np.array([np.mean(each, axis=0) for each in readings]) @ self._weight + self._bias)

    def _by_words(self, line: str, myth: Told) -> Floats:
        known = (value * self._terms[term] for term, value in terms_of(line, myth).items() if term in self._terms)
        return np.asarray(sum(known, self._terms_bias))


def load_model(base: Path) -> Model:
    """The shipped model. Raises ``CompanionError`` if the base encoder's files are damaged."""
    try:
        return Model(base, shipped("data", "suggestions.npz"))
    except CompanionError:
        raise
    except Exception as error:  # the tokenizer and ONNX Runtime raise nothing narrower
        remedy = f"Delete {base} and {models_folder() / 'suggestions-*'}, and run `companion doctor`."
        raise CompanionError(f"The model that reads myths is damaged. {remedy}") from error
