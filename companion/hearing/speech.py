"""An utterance with its words. The sound stays in memory only as long as the words are in doubt."""

import re
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from companion.errors import CompanionError
from companion.hearing.detection import FRAME
from companion.hearing.inventions import runs_away, without_inventions
from companion.hearing.models import Models
from companion.hearing.sound import Samples
from companion.hearing.whisper import LONGEST_CLIP, Decoded, Encoded, Whisper

_WIDE_WINDOW = 18  # seconds
_WOKEN, _SURELY_NOT, _HINTED = -9.0, -16.0, -2.5  # log probabilities of the wake word


class Vocabulary(NamedTuple):
    """Whisper's prompts. ``quick`` and ``careful`` show it what may be said now; ``plain`` has words but no phrases."""

    names: str = ""
    quick: str = ""
    careful: str = ""
    plain: str = ""
    wake_word: str = ""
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
        decoded = model.decode(model.encode(samples, LONGEST_CLIP), f"{names} {earlier}".strip(), beams=5, fullest=True)
        return without_inventions(decoded, names)


class Speech:
    def __init__(self, by: Recogniser, samples: Samples, start: float, end: float, vocabulary: Vocabulary) -> None:
        self.samples, self.start, self.end, self.vocabulary = samples, start, end, vocabulary
        self.same_voice = True  # as the utterance before
        self._by = by
        self._quickly = by.quick.encode(samples)
        decoded = by.quick.decode(self._quickly, vocabulary.quick)
        self._again: str | None = None
        self._wakings: dict[str, bool] = {}
        self.text = self._checked(decoded, vocabulary.quick)
        self.confidence, self.words = decoded.confidence, decoded.words
        if vocabulary.wake_word in self.text and runs_away(self.text, end - start):
            self.text, self.words = self.again(), ()

    def fill_in(self) -> None:
        """A passage's words must not be lost because the quick model made nothing of them."""
        if self.vocabulary.dictating and not self.text and self.end - self.start > 1:
            self.text = self._by.transcribe(self.samples, self.vocabulary.names, "")

    def _checked(self, decoded: Decoded, prompt: str) -> str:
        """A prompt full of the wake word makes Whisper write it where nobody said it: "Roll!" as "Scribe, roll"."""
        text, wake = without_inventions(decoded, prompt), self.vocabulary.wake_word
        calls = (
            re.finditer(rf"(?i)(?:^|(?<=[.?!] ))(?:\w+,? ){{0,2}}?({re.escape(wake)}\b[,.!]? ?)", text) if wake else ()
        )
        for call in reversed(list(calls)):
            if not self._was_woken(text[: call.start(1)]):
                text = text[: call.start(1)] + text[call.end(1) :]
        return text.strip()

    def opens_with_wake_word(self) -> bool:
        return self._was_woken("")

    def _was_woken(self, before: str) -> bool:
        if before not in self._wakings:
            wake = [self.vocabulary.wake_word]
            [unprompted] = self._by.quick.weigh(self._quickly, "", wake, before)
            # A rare wake word is unlikely however well it is said, so it gets a hearing with a hint.
            self._wakings[before] = unprompted > _WOKEN or (
                unprompted > _SURELY_NOT
                and self._by.careful().weigh(self._carefully, f"{wake[0]}.", wake, before)[0] > _HINTED
            )
        return self._wakings[before]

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
        if self._again is None:
            self._again = self._checked(self._by.careful().decode(self._carefully, prompt), prompt)
        return self._again

    def echoes(self, command: str) -> bool:
        """Whether it is word for word a phrase of the prompts, and so may have been copied from them."""
        phrases = re.findall(r"[^.,]+", f"{self.vocabulary.quick} {self.vocabulary.careful}".lower())
        return command.lower().strip(" .,!?") in map(str.strip, phrases)

    @cached_property
    def bare(self) -> str:
        return self._checked(self._by.quick.decode(self._quickly, self.vocabulary.plain), self.vocabulary.plain)

    def unled(self) -> str:
        model, prompt = self._by.careful(), self.vocabulary.plain
        return self._checked(model.decode(model.encode(self.samples, _WIDE_WINDOW), prompt, beams=4), prompt)

    def weigh(self, lines: Sequence[str]) -> list[float]:
        return self._by.careful().weigh(self._carefully, self.vocabulary.plain, lines)
