"""The quick Whisper model's tokens and encoder. It runs on ONNX Runtime, on the CPU, so that it can be steered."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from companion.audio.sound import RATE, Samples
from companion.errors import CompanionError
from companion.models.whisper import laid_out
from companion.speech.whisper.network import Floats, Network

_LEAST_WINDOW, _WINDOW = 10, 30  # seconds; in a shorter window Whisper is apt to say a line twice
PROMPT_TOKENS = 223  # half of Whisper's context
_TRAILING = 1.2  # seconds of silence, without which Whisper does not know to stop
_HOP = 160
_MULTILINGUAL = 51865  # tokens; the English models have one fewer


class Encoded(NamedTuple):
    memory: list[Floats]  # each decoder layer's keys and values
    seconds: float


def levelled(samples: Samples) -> Samples:
    """Scales samples to the level that Whisper hears best, adds a moment of silence, and cuts them to its window."""
    gain = min(30.0, 0.5 / (float(np.abs(samples).max(initial=0)) + 1e-9))
    return np.asarray(np.pad(samples * gain, (0, 4 * _HOP))[: _WINDOW * RATE], np.float32)


def windowed(mel: Floats) -> Floats:
    """A clip's spectrogram in the shortest window that serves, which takes far less time than the usual 30 s."""
    seconds = min(_WINDOW, max(_LEAST_WINDOW, math.ceil(2 * (mel.shape[1] * _HOP / RATE + _TRAILING)) / 2))
    # Silence is one value throughout, so it need not be transformed.
    features = np.full((len(mel), int(seconds * RATE) // _HOP), mel.max() - 2, np.float32)
    features[:, : mel.shape[1]] = mel
    return features


class Whisper:
    def __init__(self, folder: Path) -> None:
        self.network = Network(laid_out(folder))
        self._features = FeatureExtractor(feature_size=self.network.bands)
        self._pieces: dict[str, tuple[int, ...]] = {}
        try:
            self._read_tokens(folder)
        except Exception as error:  # the tokenizer raises nothing narrower
            raise CompanionError(
                f"The speech model in {folder} does not load ({error}). Delete it, or name another."
            ) from error

    def _read_tokens(self, folder: Path) -> None:
        pieces = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(pieces, self.network.tokens >= _MULTILINGUAL, "transcribe", "en")
        config = json.loads((folder / "config.json").read_text("utf-8"))
        self.start, self.end = int(self._tokenizer.sot), int(self._tokenizer.eot)
        self.no_speech, self.first_time = (int(self._tokenizer.no_timestamps) + step for step in (-1, 1))
        self.never_first = list(config.get("suppress_ids_begin") or ())
        self.barred = np.zeros(self.network.tokens, np.float32)
        self.barred[[*(config.get("suppress_ids") or ()), *range(self.end + 1, len(self.barred))]] = -np.inf

    def tokens(self, text: str) -> tuple[int, ...]:
        return self._encode(" " + text.strip()) if text.strip() else ()

    def piece(self, text: str) -> tuple[int, ...]:
        """A word or a mark as it is written, any space before it included."""
        if text not in self._pieces:
            self._pieces[text] = self._encode(text)
        return self._pieces[text]

    def _encode(self, text: str) -> tuple[int, ...]:
        # Users' names stay text: "<|" could otherwise spell one of Whisper's own control tokens.
        return tuple(self._tokenizer.encode(text.replace("<|", "< |")))

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens)).strip()

    def encode(self, samples: Samples) -> Encoded:
        mel = self._features(levelled(samples), padding=0)
        return Encoded(self.network.remember(self.network.encode(windowed(mel))), len(samples) / RATE)

    def opening(self, prompt: str, *, timed: bool) -> list[int]:
        earlier = [self._tokenizer.sot_prev, *self.tokens(prompt)[-PROMPT_TOKENS:]] if prompt else []
        return [*earlier, *self._tokenizer.sot_sequence, self.first_time if timed else self._tokenizer.no_timestamps]
