"""One Whisper model, driven below faster-whisper's ``transcribe`` so that short clips get a short window."""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from companion.errors import CompanionError
from companion.hearing.decoder import Decoder
from companion.hearing.hushing import hushed
from companion.hearing.memory import give_back_memory
from companion.hearing.models import laid_out
from companion.hearing.sound import RATE, Samples

LONGEST_CLIP = 30  # seconds
SHORT_WINDOW = 10
LONG_CLIP = 7.0
PROMPT_TOKENS = 223  # half of Whisper's context
_HOP = 160
_TOKENS_A_SECOND = 8  # nobody speaks faster, so more is a loop


class Encoded(NamedTuple):
    output: Any
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


class Decoded(NamedTuple):
    text: str
    confidence: float  # the mean log probability of a token
    silence: float  # how likely it is that nobody spoke


def _threads() -> int:
    named = os.environ.get("OMP_NUM_THREADS", "")
    return int(named) if named.isdecimal() else min(4, os.cpu_count() or 1)


def _decoder(model: Path) -> Decoder:
    graphs = laid_out(model)
    try:
        return Decoder(graphs, _threads())
    except Exception as error:  # ONNX Runtime's errors share no narrower class
        raise CompanionError(f"The files in {graphs} do not load. Delete that folder: it is made again.") from error
    finally:
        give_back_memory()


class Whisper:
    def __init__(self, folder: Path) -> None:
        """A GPU can load a model and then fail to run it, so each device is tried on a real clip."""
        self._folder = folder
        self.decoder = _decoder(folder)  # first, as it needs twice its size while it loads
        self._pieces: dict[str, tuple[int, ...]] = {}
        failure: Exception | None = None
        for self.device in ["cuda"] * bool(ctranslate2.get_cuda_device_count()) + ["cpu"]:
            try:
                threads = _threads()
                self._model = WhisperModel(str(folder), device=self.device, compute_type="int8", cpu_threads=threads)
                multilingual = self._model.model.is_multilingual
                self._tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", "en")
                self._read_special_tokens()
                if self.device == "cuda":
                    self.decode(self.encode(np.zeros(RATE, np.float32)), "")
            except Exception as error:
                failure = error
            else:
                break
        else:
            raise CompanionError(f"The speech model in {folder} does not load ({failure}). Delete it, or name another.")
        give_back_memory()

    def _read_special_tokens(self) -> None:
        config = json.loads((self._folder / "config.json").read_text("utf-8"))
        self.start, self.end = int(self._tokenizer.sot), int(self._tokenizer.eot)
        self.no_speech = int(self._tokenizer.no_timestamps) - 1
        self.never_first = list(config.get("suppress_ids_begin") or ())
        self.barred = np.zeros(self.decoder.tokens, np.float32)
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
        size = int(min(LONGEST_CLIP, max(window, math.ceil(seconds + 2))) * RATE)
        peak = float(np.abs(samples).max(initial=0))
        padded = np.zeros(min(size, len(samples) + 4 * _HOP), np.float32)
        padded[: len(samples)] = samples[:size] * min(30.0, 0.5 / (peak + 1e-9))
        mel = self._model.feature_extractor(padded, padding=0)
        mel = hushed(mel[:, : len(samples) // _HOP]) if hush and len(samples) >= _HOP else mel
        # Silence is one value throughout, so it need not be transformed.
        features = np.full((1, len(mel), size // _HOP), mel.max() - 2, np.float32)
        features[0, :, : mel.shape[1]] = mel
        return Encoded(self._model.model.encode(ctranslate2.StorageView.from_array(features), to_cpu=True), samples)

    def opening(self, prompt: str, *, timestamps: bool = False) -> list[int]:
        earlier = [self._tokenizer.sot_prev, *self.tokens(prompt)[-PROMPT_TOKENS:]] if prompt else []
        return [*earlier, *self._tokenizer.sot_sequence, *[self._tokenizer.no_timestamps] * (not timestamps)]

    def decode(self, encoded: Encoded, prompt: str, beams: int = 1, *, fullest: bool = False) -> Decoded:
        """``fullest`` favours the beam that leaves the least out."""
        # Without timestamps Whisper is quicker, but passes over whole sentences of a long clip.
        opening, most = self.opening(prompt, timestamps=encoded.seconds >= LONG_CLIP), self.most_tokens(encoded)
        [result] = self._model.model.generate(
            encoded.output,
            [opening],
            beam_size=beams,
            patience=2 if fullest else 1,
            length_penalty=1.5 if fullest else 1,
            max_length=min(448, max(2 * most, len(opening) + most)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        return Decoded(self.text(result.sequences_ids[0]), result.scores[0], result.no_speech_prob)
