"""An utterance with its words. The sound stays in memory only as long as the words are in doubt."""

import re
import threading
from functools import cache, cached_property
from typing import NamedTuple

from companion.audio.sound import Samples
from companion.errors import CompanionError
from companion.speech.cleaning import runs_away, without_inventions, without_repeats
from companion.speech.dictation import Dictation
from companion.speech.whisper.clip import Clip
from companion.speech.whisper.model import LONG_CLIP, Whisper
from companion.speech.whisper.models import Models
from companion.speech.witness import Witness

_QUICK_WINDOW, _CAREFUL_WINDOW, _WIDE_WINDOW = 7, 6, 12  # seconds, at the least
_LONGEST_CAREFUL = 10  # seconds; a longer clip would take the careful model hundreds of megabytes
_ONE_WORD = 0.75  # seconds
_FEWEST_LETTERS = 2  # a second
_SPARSE = 5  # letters a second; people say about fifteen
_LONGEST_HINTED = 17  # words
_INSIDE = 4.0  # the lead in log probability by which a syllable came before the wake word
_SURELY, _WOKEN, _SURELY_NOT, _HINTED = -3.5, -9.0, -16.0, -2.5  # log probabilities of the wake word


class Vocabulary(NamedTuple):
    """Whisper's prompts. ``full`` shows it what may be said now; ``plain`` has words but no phrases."""

    names: str = ""
    full: str = ""
    plain: str = ""
    wake_word: str = ""
    dictating: bool = False
    idle: bool = False  # nothing can matter without the wake word
    spelling: str = ""  # takes the place of both prompts for a line that spells something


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

    def clip(self, samples: Samples) -> Clip:
        """For the quick model, with no prompt."""
        return Clip(self.quick, self.quick.encode(samples, _QUICK_WINDOW, hush=True))

    def transcribe(self, samples: Samples, names: str, earlier: str) -> Dictation:
        return Dictation(self.careful(), samples, names, earlier)


class Speech:
    def __init__(
        self, by: Recogniser, clip: Clip, start: float, end: float, vocabulary: Vocabulary, draft: str = ""
    ) -> None:
        """``clip`` is the recogniser's own, and ``draft`` is what the words may well begin with."""
        self.samples, self.start, self.end, self.vocabulary = clip.encoded.samples, start, end, vocabulary
        self.same_voice = True  # as the utterance before
        self._by, self._unprompted, self._witness = by, clip, cache(Witness)
        self._quickly = clip.prompted(vocabulary.full, draft or f"{vocabulary.wake_word}," * vocabulary.idle)
        self.text = self._checked(self._quickly)
        if vocabulary.spelling and re.match(
            rf"{re.escape(vocabulary.wake_word)}\W[^.?!]*\b[Ss]pel(l (it|that)|t|led)", self.text
        ):
            self.vocabulary = vocabulary._replace(full=vocabulary.spelling, plain=vocabulary.spelling)
            self._quickly = self._quickly.prompted(vocabulary.spelling, self.text)
            self.text = self._checked(self._quickly)
        elif vocabulary.wake_word in self.text and runs_away(self.text, end - start):
            self._quickly = self._quickly.prompted(vocabulary.plain)
            self.text = self._checked(self._quickly)

    def finish(self) -> None:
        """The slow checks, which are left until the utterance is known to be over."""
        self.text = self._checked(self._quickly, last=True)
        if not self.vocabulary.dictating:
            self.text = "" if self._is_recited() else self.text
            return
        self.text = without_repeats(self.text, self._quickly.encoded.seconds)
        # A passage's words must not be lost because the quick model made little or nothing of them.
        if len(self.text) < _FEWEST_LETTERS * (self.end - self.start - 1):
            self.text = max(self.text, self._by.transcribe(self.samples, self.vocabulary.names, "").text, key=len)

    def _checked(self, clip: Clip, *, last: bool = False) -> str:
        """A prompt full of the wake word makes Whisper write it where nobody said it: "Roll!" as "Scribe, roll"."""
        text, wake = without_inventions(clip.decoded, clip.prompt), self.vocabulary.wake_word
        if wake and text.startswith(wake) and self._is_one_word():
            text = f"{wake},"  # the rest is from the prompt too
        calls = (
            re.finditer(rf"(?i)(?:^|(?<=[.?!] ))(?:\w+,? ){{0,2}}?({re.escape(wake)}\b[,.!]? ?)", text) if wake else ()
        )
        for call in reversed(list(calls)):
            said, brief = text[: call.start(1)], len(text[call.start(1) :].split()) <= _LONGEST_HINTED
            if not (self.wake_word_follows(said, likely=brief) if last else self._wake_odds(said) > _SURELY_NOT):
                text = text[: call.start(1)] + text[call.end(1) :]
        return text.strip()

    def _is_recited(self) -> bool:
        """Long talk that opens a little like the wake word can come out as one phrase of the prompt, and no more."""
        seconds, wake = self.end - self.start, self.vocabulary.wake_word
        sparse = seconds >= LONG_CLIP and len(self.text) < _SPARSE * seconds
        return bool(wake and sparse and self.text.startswith(wake) and not self.surely_woken(""))

    def _is_one_word(self) -> bool:
        return self.end - self.start < _ONE_WORD and len(self._unprompted.decoded.text.split()) == 1

    def wake_word_follows(self, said: str, *, likely: bool) -> bool:
        """By the sound alone. Where it is ``likely``, a doubt is worth the careful model's time."""
        wake, odds = self.vocabulary.wake_word, self._wake_odds(said)
        if odds > _WOKEN or odds <= _SURELY_NOT or not likely:
            return odds > _WOKEN
        longer = (syllable + wake.lower() for syllable in ("De", "The "))
        if any(_odds_of(words, said, self._unprompted) > odds + _INSIDE for words in longer):
            return False
        # A rare wake word is unlikely however well it is said, so it gets a hearing with a hint.
        return _odds_of(wake, said, self._hinted) > _HINTED

    def surely_woken(self, said: str) -> bool:
        return self._wake_odds(said) > _SURELY

    def _wake_odds(self, said: str) -> float:
        return _odds_of(self.vocabulary.wake_word, said, self._unprompted)

    @cached_property
    def _carefully_unprompted(self) -> Clip:
        return self._carefully.prompted("", self.text)

    @cached_property
    def _hinted(self) -> Clip:
        return self._carefully.prompted(f"{self.vocabulary.wake_word}.")

    @cached_property
    def _carefully(self) -> Clip:
        model = self._by.careful()
        if model is self._by.quick or self._quickly.encoded.seconds > _LONGEST_CAREFUL:
            return self._quickly.prompted(self.vocabulary.plain, self.text)
        return Clip(model, model.encode(self.samples, _CAREFUL_WINDOW, hush=True), self.vocabulary.full, self.text)

    @cached_property
    def _afresh(self) -> Clip:
        model = self._carefully.model
        return Clip(model, model.encode(self.samples, _WIDE_WINDOW), self.vocabulary.plain, self.text)

    def echoes(self, command: str) -> bool:
        """Whether it is word for word a phrase of the prompt, and so may have been copied from it."""
        return command.lower().strip(" .,!?") in map(str.strip, re.findall(r"[^.,]+", self.vocabulary.full.lower()))

    def unprompted(self, said: str = "", *, careful: bool = False) -> Witness:
        self._unprompted.expect(self.text)
        return Witness(self._carefully_unprompted if careful else self._unprompted, said)

    def quick(self, said: str = "") -> Witness:
        return self._witness(self._quickly, said)

    def careful(self, said: str = "") -> Witness:
        return self._witness(self._carefully, said)

    def afresh(self, said: str = "") -> Witness:
        return self._witness(self._afresh, said)


def _odds_of(word: str, said: str, clip: Clip) -> float:
    return clip.weigh([clip.model.tokens(word)], clip.model.tokens(said), whole=False)[0]
