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
from companion.speech.memory import give_back_memory
from companion.speech.whisper.denoising import hushed
from companion.speech.whisper.models import laid_out
from companion.speech.whisper.network import Floats, Network, threads

LONGEST_CLIP = 30  # seconds
SHORT_WINDOW = 10
LONG_CLIP = 7.0
PROMPT_TOKENS = 223  # half of Whisper's context
_TRAILING = 1.2  # seconds of silence, without which Whisper does not know to stop
_HOP = 160
_MULTILINGUAL = 51865  # tokens; the English models have one fewer
_TOKENS_A_SECOND = 8  # nobody speaks faster, so more is a loop


class Encoded(NamedTuple):
    output: Floats
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


class Decoded(NamedTuple):
    text: str
    confidence: float  # the mean log probability of a token
    silence: float  # how likely it is that nobody spoke


class Whisper:
    """On the CPU, CTranslate2's copy of the weights is loaded only while it decodes, as it doubles the memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.network = Network(laid_out(folder))
        self._features = FeatureExtractor(feature_size=self.network.bands)
        self._pieces: dict[str, tuple[int, ...]] = {}
        try:
            self._read_tokens()
        except Exception as error:  # the tokenizer raises nothing narrower
            raise self._damaged(error) from error
        self._on_gpu: Any = None
        if ctranslate2.get_cuda_device_count():
            self._try_gpu()

    @property
    def device(self) -> str:
        return "cuda" if self._on_gpu else "cpu"

    def _damaged(self, error: Exception) -> CompanionError:
        return CompanionError(
            f"The speech model in {self._folder} does not load ({error}). Delete it, or name another."
        )

    def _load(self, device: str) -> Any:
        try:
            return ctranslate2.models.Whisper(str(self._folder), device, compute_type="int8", intra_threads=threads())
        except (RuntimeError, ValueError) as error:
            raise self._damaged(error) from error

    def _try_gpu(self) -> None:
        """A GPU can load a model and then fail to run it, so it is tried on a real clip."""
        try:
            self._on_gpu = self._load("cuda")
            self.decode(self.encode(np.zeros(RATE, np.float32)), "")
        except Exception:
            self._on_gpu = None

    def _read_tokens(self) -> None:
        pieces = tokenizers.Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        self._tokenizer = Tokenizer(pieces, self.network.tokens >= _MULTILINGUAL, "transcribe", "en")
        config = json.loads((self._folder / "config.json").read_text("utf-8"))
        self.start, self.end = int(self._tokenizer.sot), int(self._tokenizer.eot)
        self.no_speech = int(self._tokenizer.no_timestamps) - 1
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

    def most_tokens(self, encoded: Encoded) -> int:
        return 12 + int(_TOKENS_A_SECOND * encoded.seconds)

    def encode(self, samples: Samples, window: float = SHORT_WINDOW, *, hush: bool = False) -> Encoded:
        seconds = len(samples) / RATE
        size = int(min(LONGEST_CLIP, max(window, math.ceil(2 * (seconds + _TRAILING)) / 2)) * RATE)
        peak = float(np.abs(samples).max(initial=0))
        padded = np.zeros(min(size, len(samples) + 4 * _HOP), np.float32)
        padded[: len(samples)] = samples[:size] * min(30.0, 0.5 / (peak + 1e-9))
        mel = self._features(padded, padding=0)
        mel = hushed(mel[:, : len(samples) // _HOP]) if hush and len(samples) >= _HOP else mel
        # Silence is one value throughout, so it need not be transformed.
        features = np.full((len(mel), size // _HOP), mel.max() - 2, np.float32)
        features[:, : mel.shape[1]] = mel
        if not self._on_gpu:
            return Encoded(self.network.encode(features), samples)
        output = self._on_gpu.encode(ctranslate2.StorageView.from_array(features[None]), to_cpu=True)
        return Encoded(np.array(output.to(ctranslate2.DataType.float32))[0], samples)

    def opening(self, prompt: str, *, timestamps: bool = False) -> list[int]:
        earlier = [self._tokenizer.sot_prev, *self.tokens(prompt)[-PROMPT_TOKENS:]] if prompt else []
        return [*earlier, *self._tokenizer.sot_sequence, *[self._tokenizer.no_timestamps] * (not timestamps)]

    def decode(self, encoded: Encoded, prompt: str, beams: int = 1, *, fullest: bool = False) -> Decoded:
        """``fullest`` favours the beam that leaves the least out."""
        # Without timestamps Whisper is quicker, but passes over whole sentences of a long clip.
        opening, most = self.opening(prompt, timestamps=encoded.seconds >= LONG_CLIP), self.most_tokens(encoded)
        [result] = (self._on_gpu or self._load("cpu")).generate(
            ctranslate2.StorageView.from_array(encoded.output[None]),
            [opening],
            beam_size=beams,
            patience=2 if fullest else 1,
            length_penalty=1.5 if fullest else 1,
            max_length=min(448, max(2 * most, len(opening) + most)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        give_back_memory()  # or the weights' room would lie idle under whatever is heard next
        return Decoded(self.text(result.sequences_ids[0]), result.scores[0], result.no_speech_prob)
