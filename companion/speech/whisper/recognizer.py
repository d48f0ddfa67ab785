"""The quick model as a ``Recognizer``, on our own decoder, which can score texts and follow a grammar."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from companion.audio.sound import Samples
from companion.speech.cleaning import cleaned
from companion.speech.recognizer import Place
from companion.speech.whisper.clip import Clip
from companion.speech.whisper.model import Whisper
from companion.speech.whisper.search import search
from companion.speech.whisper.timestamps import timed_tokens

LONG = 7.0  # seconds, from which Whisper often passes over whole sentences unless it writes their times
NEUTRAL = "Well, all right."  # with no prompt at all, Whisper often writes no stops or capitals
ROOM = 0.3  # seconds of a clip, at least, in which nothing is said
_REACH = 20.0  # log probability below the transcript, within which a grammar's texts are sought
_TWO_SENTENCES, _SLOWEST = 2.6, 12  # seconds of a clip; letters a second


def stops_short(transcript: str, seconds: float) -> bool:
    """Whether a transcript is too short for its clip, as when Whisper ends at the first full stop."""
    return seconds >= _TWO_SENTENCES and 0 < len(transcript) < _SLOWEST * (seconds - ROOM)


class WhisperRecognizer:
    def __init__(self, folder: Path) -> None:
        """Raises ``CompanionError`` if the model does not load."""
        self.name, self.model = folder.name, Whisper(folder)

    def hear(self, samples: Samples, draft: str = "") -> "WhisperRecognition":
        return WhisperRecognition(Clip(self.model, self.model.encode(samples), NEUTRAL, draft))


class WhisperRecognition:
    def __init__(self, clip: Clip) -> None:
        self._clip, self._model = clip, clip.model

    @property
    def silence(self) -> float:
        return self._clip.silence

    def prompted(self, prompt: str, draft: str = "") -> "WhisperRecognition":
        return WhisperRecognition(Clip(self._model, self._clip.encoded, prompt, draft))

    def transcribe(self, said: str = "") -> str:
        seconds = self._clip.encoded.seconds
        if seconds >= LONG and self._timed.startswith(said):
            return self._timed[len(said) :].strip()
        rest = self._cleaned(self._clip.likeliest(self._model.tokens(said)))
        if stops_short(said + rest, seconds) and self._timed.startswith(said):
            return max(rest, self._timed[len(said) :].strip(), key=len)
        return rest

    def dictate(self) -> str:
        return self.transcribe()

    def score(self, texts: Sequence[str], said: str = "", *, whole: bool = True) -> list[float]:
        return self._clip.score([self._model.tokens(text) for text in texts], self._model.tokens(said), whole=whole)

    def search(self, starts: Sequence[Place], said: str, letters: float) -> list[str]:
        floor = self.score([self.transcribe(said)], said)[0] - _REACH
        found = search(self._clip, starts, self._model.tokens(said), floor, letters)
        return [text for text in map(self._cleaned, found) if text]

    @cached_property
    def _timed(self) -> str:
        clip = Clip(self._model, self._clip.encoded, self._clip.prompt, self._clip.draft, timed=True)
        return self._cleaned(timed_tokens(clip))

    def _cleaned(self, tokens: Sequence[int]) -> str:
        return cleaned(self._model.text(tokens), self._clip.prompt, self._clip.encoded.seconds - ROOM)
