"""One Whisper model, driven below faster-whisper's ``transcribe`` so that short clips get a short window."""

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
from companion.hearing.sound import RATE, Samples

LONGEST_CLIP = 30  # seconds
SHORT_WINDOW = 10
PROMPT_TOKENS = 223  # half of Whisper's context
_HOP = 160
_TIMESTAMPS_FROM = 7.0  # seconds
_WORDS_SCORED = 60
_NEGLIGIBLE = 6.0  # logits below the chosen token's
_DIGITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_SPELT = {str(number): word for number, word in enumerate(_DIGITS.split())}
_TOKENS_A_SECOND = 8  # nobody speaks faster, so more is a loop


class Encoded(NamedTuple):
    output: Any
    seconds: float


class Decoded(NamedTuple):
    text: str
    confidence: float  # the mean log probability of a token
    silence: float  # how likely it is that nobody spoke
    words: tuple[tuple[str, float], ...] = ()  # each with its probability; only from greedy decoding


def _plain(piece: str) -> str:
    return _SPELT.get(piece.strip(), piece.strip().lower())


class Whisper:
    def __init__(self, folder: Path) -> None:
        """A GPU can load a model and then fail to run it, so each device is tried on a real clip."""
        failure: Exception | None = None
        for self.device in ["cuda"] * bool(ctranslate2.get_cuda_device_count()) + ["cpu"]:
            try:
                threads = 0 if os.environ.get("OMP_NUM_THREADS") else min(4, os.cpu_count() or 1)
                self._model = WhisperModel(str(folder), device=self.device, compute_type="int8", cpu_threads=threads)
                multilingual = self._model.model.is_multilingual
                self._tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", "en")
                if self.device == "cuda":
                    self.decode(self.encode(np.zeros(RATE, np.float32)), "")
            except Exception as error:
                failure = error
            else:
                return
        raise CompanionError(f"The speech model in {folder} does not load ({failure}). Delete it, or name another.")

    def tokens(self, text: str) -> list[int]:
        # Users' names stay text: "<|" could otherwise spell one of Whisper's own control tokens.
        return list(self._tokenizer.encode(" " + text.replace("<|", "").strip()))

    def encode(self, samples: Samples, window: float = SHORT_WINDOW) -> Encoded:
        seconds = len(samples) / RATE
        size = int(min(LONGEST_CLIP, max(window, math.ceil(seconds + 2))) * RATE)
        peak = float(np.abs(samples).max(initial=0))
        padded = np.zeros(min(size, len(samples) + 4 * _HOP), np.float32)
        padded[: len(samples)] = samples[:size] * min(30.0, 0.5 / (peak + 1e-9))
        mel = self._model.feature_extractor(padded, padding=0)
        # Silence is one value throughout, so it need not be transformed.
        features = np.full((1, len(mel), size // _HOP), mel.max() - 2, np.float32)
        features[0, :, : mel.shape[1]] = mel
        return Encoded(self._model.model.encode(ctranslate2.StorageView.from_array(features)), seconds)

    def _opening(self, prompt: str) -> list[int]:
        earlier = [self._tokenizer.sot_prev, *self.tokens(prompt)[-PROMPT_TOKENS:]] if prompt else []
        return [*earlier, *self._tokenizer.sot_sequence]

    def decode(self, encoded: Encoded, prompt: str, beams: int = 1, *, fullest: bool = False) -> Decoded:
        """``fullest`` favours the beam that leaves the least out."""
        brief = encoded.seconds < _TIMESTAMPS_FROM
        # Without timestamps Whisper is quicker, but passes over whole sentences of a long clip.
        opening = [*self._opening(prompt), *[self._tokenizer.no_timestamps] * brief]
        most = 12 + int(_TOKENS_A_SECOND * encoded.seconds)
        [result] = self._model.model.generate(
            encoded.output,
            [opening],
            beam_size=beams,
            patience=2 if fullest else 1,
            length_penalty=1.5 if fullest else 1,
            max_length=min(448, max(2 * most, len(opening) + most)),
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=beams == 1 and self.device == "cpu",
        )
        ids = result.sequences_ids[0]
        words = self._words(ids, result.logits[0]) if result.logits and result.logits[0] else ()
        return Decoded(self._tokenizer.decode(ids).strip(), result.scores[0], result.no_speech_prob, words)

    def _words(self, ids: list[int], steps: list[Any]) -> tuple[tuple[str, float], ...]:
        words: list[tuple[str, float]] = []
        for id, step in zip(ids[:_WORDS_SCORED], steps, strict=False):
            piece, logits = self._tokenizer.decode([id]), np.asarray(step).ravel()
            if not piece.strip().isalnum():
                continue
            rivals = np.flatnonzero(logits > logits[id] - _NEGLIGIBLE)
            odds = np.exp(logits[rivals] - logits[id])
            # "Three", "three" and "3" are one word, and so no doubt.
            same = [_plain(self._tokenizer.decode([int(rival)])) == _plain(piece) for rival in rivals[:200]]
            sure = float(odds[:200][same].sum() / odds.sum())
            if words and not piece.startswith(" "):
                piece, sure = words[-1][0] + piece, min(words.pop()[1], sure)
            words.append((piece.strip(), sure))
        return tuple(words)

    def weigh(self, encoded: Encoded, prompt: str, texts: Sequence[str], after: str = "") -> list[float]:
        """The log probability of each text, given the sound and that ``after`` was said first."""
        opening, frames = self._opening(prompt), int(encoded.seconds * RATE / _HOP)
        said = self.tokens(after)[-PROMPT_TOKENS // 2 :] if after.strip() else []
        align = self._model.model.align
        results = (align(encoded.output, opening, [said + self.tokens(text)[:_WORDS_SCORED]], frames) for text in texts)
        return [sum(math.log(max(p, 1e-9)) for p in result.text_token_probs[len(said) :]) for [result] in results]
