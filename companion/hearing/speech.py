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

_WIDE_WINDOW = 18  # seconds


class Vocabulary(NamedTuple):
    """Whisper's prompts. ``quick`` and ``careful`` show it what may be said now; ``plain`` has words but no phrases."""

    names: str = ""
    quick: str = ""
    careful: str = ""
    plain: str = ""
    dictating: bool = False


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
        decoded = by.quick.decode(self._quickly, vocabulary.quick)
        self.text, self.confidence = without_inventions(decoded, vocabulary.quick), decoded.confidence
        self.words = decoded.words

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
        prompt = self.vocabulary.careful
        return without_inventions(self._by.careful().decode(self._carefully, prompt), prompt)

    def unled(self) -> str:
        model, prompt = self._by.careful(), self.vocabulary.plain
        return without_inventions(model.decode(model.encode(self.samples, _WIDE_WINDOW), prompt, beams=4), prompt)

    def weigh(self, lines: Sequence[str]) -> list[float]:
        return self._by.careful().weigh(self._carefully, self.vocabulary.plain, lines)
