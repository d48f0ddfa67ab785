"""The careful model as a ``Recognizer``, on faster-whisper."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer

from companion.audio.sound import RATE, Samples
from companion.errors import CompanionError
from companion.speech.cleaning import cleaned
from companion.speech.memory import give_back_memory, heavy_work
from companion.speech.recognizer import Place, Recognition, Recognizer
from companion.speech.whisper.model import levelled, windowed
from companion.speech.whisper.network import Floats, threads
from companion.speech.whisper.recognizer import LONG, NEUTRAL, ROOM, stops_short

_BEAMS = 2  # for words that will be kept; each takes 50 MB
_MOST_SCORED = 48  # tokens of a text; each takes memory for a whole vocabulary
_MOST_TOKENS, _TOKENS_A_SECOND = 215, 16  # the rest of the context is the prompt's


class _Model(WhisperModel):  # type: ignore[misc]
    """Encodes a short clip in a short window, and only once for all its prompts."""

    _last: tuple[bytes, Any] = b"", None

    def encode(self, features: Floats) -> Any:
        key, last = hashlib.sha256(features.tobytes()).digest(), self._last
        if key != last[0]:
            spoken = features[:, features.any(axis=0)]  # faster-whisper has padded it with zeros
            last = self._last = key, super().encode(windowed(spoken) if self.model.device == "cpu" else features)
        return last[1]


class CarefulRecognizer:
    """faster-whisper writes and scores texts. It cannot follow a grammar or score under a prompt: ``quick`` does."""

    def __init__(self, folder: Path, quick: Recognizer) -> None:
        """Uses a CUDA GPU if there is one that works. Raises ``CompanionError`` if the model does not load."""
        self.name, self.quick = quick.name, quick
        try:
            self.model = _load(folder)
        except Exception as error:  # CTranslate2 and the tokenizer raise nothing narrower
            raise CompanionError(
                f"The speech model in {folder} does not load ({error}). Delete it, or name another."
            ) from error
        finally:
            give_back_memory()

    @property
    def device(self) -> str:
        return str(self.model.model.device)

    def hear(self, samples: Samples, draft: str = "") -> "CarefulRecognition":
        quick = self.quick.hear(samples, draft)
        return CarefulRecognition(_Clip(self.model, levelled(samples), quick), NEUTRAL, quick)


def _load(folder: Path) -> _Model:
    model = _Model(str(folder), device="auto", compute_type="int8", cpu_threads=threads())
    if model.model.device != "cpu":
        try:  # a GPU can load a model and then lack a library to run it
            list(model.transcribe(np.zeros(RATE, np.float32), language="en", max_new_tokens=4)[0])
        except RuntimeError:
            return _Model(str(folder), device="cpu", compute_type="int8", cpu_threads=threads())
    return model


class _Clip:
    """One sound before both models, and what its prompts share."""

    def __init__(self, model: _Model, samples: Samples, quick: Recognition) -> None:
        self.model, self.samples, self._quick = model, samples, quick
        self._tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", "en")
        self._found: dict[tuple[str, str], float] = {}

    @cached_property
    def _spectrogram(self) -> Floats:
        return np.asarray(self.model.feature_extractor(self.samples)[:, :-1])

    @cached_property
    def _encoded(self) -> Any:
        return self.model.encode(pad_or_trim(self._spectrogram))

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(f" {_as_text(text)}")) if text else []

    def disagreement(self, text: str, said: str) -> float:
        """The careful model's log probability of a text's first words, less the quick one's."""
        if (text, said) not in self._found:
            before, tokens = self._tokens(said), self._tokens(text)[:_MOST_SCORED]
            opening, frames = self._tokenizer.sot_sequence, self._spectrogram.shape[1]
            with heavy_work():
                [aligned] = self.model.model.align(self._encoded, opening, [before + tokens], frames)
            careful = float(np.log(np.add(aligned.text_token_probs[len(before) :], 1e-12)).sum())
            self._found[text, said] = (
                careful - self._quick.score([self._tokenizer.decode(tokens)], said, whole=False)[0]
            )
        return self._found[text, said]


def _as_text(text: str) -> str:
    """Users' names stay text: "<|" could otherwise spell one of Whisper's own control tokens."""
    return text.replace("<|", "< |")


class CarefulRecognition:
    def __init__(self, clip: _Clip, prompt: str, quick: Recognition) -> None:
        self._clip, self._prompt, self._quick = clip, prompt, quick
        self._transcripts: dict[str, str] = {}

    @property
    def silence(self) -> float:
        return self._quick.silence

    def prompted(self, prompt: str, draft: str = "") -> "CarefulRecognition":
        return CarefulRecognition(self._clip, prompt, self._quick.prompted(prompt, draft))

    def transcribe(self, said: str = "") -> str:
        if (whole := self._transcripts.get("")) and whole.startswith(said):
            return whole[len(said) :].strip()
        if said not in self._transcripts:
            self._transcripts[said] = self._write(1, said)
        return self._transcripts[said]

    def dictate(self) -> str:
        return self._write(_BEAMS)

    def score(self, texts: Sequence[str], said: str = "", *, whole: bool = True) -> list[float]:
        """The quick model's scores, moved by how far this model, with no prompt, disagrees with it."""
        quick = self._quick.score(texts, said, whole=whole)
        if not whole:
            return quick
        return [score + self._clip.disagreement(text, said) for text, score in zip(texts, quick, strict=True)]

    def search(self, starts: Sequence[Place], said: str, letters: float) -> list[str]:
        return self._quick.search(starts, said, letters)

    def _write(self, beams: int, said: str = "") -> str:
        seconds = len(self._clip.samples) / RATE
        is_timed = seconds >= LONG and not said
        text = self._decode(beams, said, timed=is_timed)
        if not (is_timed or said) and stops_short(text, seconds):
            return max(text, self._decode(beams, said, timed=True), key=len)
        return text

    def _decode(self, beams: int, said: str, *, timed: bool) -> str:
        seconds = len(self._clip.samples) / RATE
        segments, _ = self._clip.model.transcribe(
            self._clip.samples,
            language="en",
            beam_size=beams,
            temperature=0,
            initial_prompt=_as_text(self._prompt) or None,
            prefix=_as_text(said) or None,
            without_timestamps=not timed,
            no_speech_threshold=None,
            max_new_tokens=max(8, min(24 + int(_TOKENS_A_SECOND * seconds), _MOST_TOKENS - len(said) // 2)),
        )
        # Where its last time falls short of the end, faster-whisper hears the rest again, and invents words for it.
        with heavy_work():  # the segments are decoded as they are asked for
            written = [each.text for each in segments if each.seek / 100 < seconds - 1 or not each.seek]
        return cleaned("".join(written).strip().removeprefix(said).strip(), self._prompt, seconds - ROOM)
