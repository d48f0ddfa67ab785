"""One Whisper model, driven below faster-whisper's ``transcribe`` so that short clips get a short window."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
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


class Whisper:
    """The decoder always runs on the CPU. The encoder runs on a CUDA GPU, under CTranslate2, if there is one."""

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
        self._on_gpu: Any = None
        if ctranslate2.get_cuda_device_count():
            self._try_gpu(folder)

    @property
    def device(self) -> str:
        return "cuda" if self._on_gpu else "cpu"

    def _try_gpu(self, folder: Path) -> None:
        """A GPU can load a model and then fail to run it, so it is tried on a real clip."""
        try:
            self._on_gpu = ctranslate2.models.Whisper(str(folder), "cuda", compute_type="int8")
            self.encode(np.zeros(RATE, np.float32))
        except Exception:
            self._on_gpu = None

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
        seconds = len(samples) / RATE
        size = int(min(_WINDOW, max(_LEAST_WINDOW, math.ceil(2 * (seconds + _TRAILING)) / 2)) * RATE)
        peak = float(np.abs(samples).max(initial=0))
        padded = np.zeros(min(size, len(samples) + 4 * _HOP), np.float32)
        padded[: len(samples)] = samples[:size] * min(30.0, 0.5 / (peak + 1e-9))
        mel = self._features(padded, padding=0)
        # Silence is one value throughout, so it need not be transformed.
        features = np.full((len(mel), size // _HOP), mel.max() - 2, np.float32)
        features[:, : mel.shape[1]] = mel
        return Encoded(self.network.remember(self._encoder_output(features)), seconds)

    def _encoder_output(self, features: Floats) -> Floats:
        if not self._on_gpu:
            return self.network.encode(features)
        output = self._on_gpu.encode(ctranslate2.StorageView.from_array(features[None]), to_cpu=True)
        return np.asarray(np.array(output.to(ctranslate2.DataType.float32))[0])

    def opening(self, prompt: str, *, timed: bool) -> list[int]:
        earlier = [self._tokenizer.sot_prev, *self.tokens(prompt)[-PROMPT_TOKENS:]] if prompt else []
        return [*earlier, *self._tokenizer.sot_sequence, self.first_time if timed else self._tokenizer.no_timestamps]
