"""An utterance with its words. The sound stays in memory only as long as the words are in doubt."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.hearing.detection import FRAME
from companion.hearing.inventions import without_inventions
from companion.hearing.models import Models
from companion.hearing.sound import Samples
from companion.hearing.whisper import LONGEST_CLIP, Encoded, Whisper


class Vocabulary(NamedTuple):
    """``names`` and ``terms`` are spelt out for Whisper, and ``phrases`` show it what may be said now."""

    names: str = ""
    phrases: str = ""
    terms: str = ""
    dictating: bool = False

    @property
    def prompt(self) -> str:
        return f"{self.terms} {self.names} {self.phrases}".strip()


class Recogniser:
    """A quick model for everything, and a careful one for what matters and is in doubt."""

    def __init__(self, models: Models) -> None:
        self.quick = Whisper(models.quick)
        self._folder = models.careful
        self._careful: Whisper | None = None
        self._loading = threading.Lock()

    @property
    def has_careful(self) -> bool:
        return self._folder is not None

    def careful(self) -> Whisper:
        """Loaded on first use. The quick model stands in where there is none."""
        with self._loading:
            if self._folder and not self._careful:
                try:
                    self._careful = Whisper(self._folder)
                except CompanionError:
                    self._folder = None
        return self._careful or self.quick

    def transcribe(self, samples: Samples, names: str, earlier: str) -> str:
        """As exactly as can be, for words that will be kept."""
        model = self.careful()
        decoded = model.decode(model.encode(samples, LONGEST_CLIP), f"{names} {earlier}".strip(), beams=5)
        return without_inventions(decoded, names)


class Speech:
    def __init__(self, by: Recogniser, samples: Samples, start: float, end: float, vocabulary: Vocabulary) -> None:
        self.samples, self.start, self.end, self.vocabulary = samples, start, end, vocabulary
        self._by = by
        self._quickly = by.quick.encode(samples)
        decoded = by.quick.decode(self._quickly, vocabulary.prompt)
        self.text, self.confidence = without_inventions(decoded, vocabulary.prompt), decoded.confidence

    @cached_property
    def _carefully(self) -> Encoded:
        return self._by.careful().encode(self.samples) if self._by.has_careful else self._quickly

    @cached_property
    def clarity(self) -> float:
        """Decibels by which the speech stands above the room's noise."""
        frames = self.samples[: len(self.samples) // FRAME * FRAME].reshape(-1, FRAME)
        power = np.square(frames).mean(axis=1) + 1e-12
        return float(10 * np.log10(power.mean() / np.percentile(power, 8)))

    def again(self) -> str:
        prompt = self.vocabulary.prompt
        return without_inventions(self._by.careful().decode(self._carefully, prompt), prompt)

    def weigh(self, lines: Sequence[str]) -> list[float]:
        return self._by.careful().weigh(self._carefully, self.vocabulary.prompt, lines)
