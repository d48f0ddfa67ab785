"""A stretch of speech as numbers that are alike for one person: its timbre, and how much of it is at each pitch.

The timbre is the mean and deviation, over the louder frames, of the two convolutions with which Whisper begins, less
the ways in which they vary within one person. The layers after those attend to the whole clip, so they change with
its length. data/voices.npz is written by ``python -m training.voices``.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from companion.audio.sound import RATE, Samples
from companion.errors import CompanionError
from companion.models.whisper import fetch_model, find_model
from companion.shipped import shipped
from companion.speech.whisper.weights import Weights

Numbers: TypeAlias = NDArray[np.float32]

WHISPER = "base"  # whichever model hears the words, so that a voice outlasts a change of settings
VERSION = f"{WHISPER} 1"  # goes up when a refit or a change here makes learnt voices useless
FRAME = 320  # samples
PITCHES = 56  # quarter tones from the lowest
SIZE = 1024 + PITCHES
_LOWEST, _HARMONICS, _PERIODIC = 70, 8, 0.15
_WINDOW, _BINS = 1024, 96
_QUIET, _FAINT = 0.25, 0.04  # a share of the frames, and of the loud ones' power, below which is mostly the room


class Fitted(NamedTuple):
    mean: Numbers
    deviation: Numbers
    varying: Numbers  # directions in which one person's timbre varies
    damping: Numbers  # the share of each that is taken away
    odds: Numbers  # the weights of ``identification.signs``


@cache
def fitted() -> Fitted:
    with np.load(shipped("data", "voices.npz")) as arrays:
        return Fitted(**{name: arrays[name].astype(np.float32) for name in Fitted._fields})


class Voiceprinter:
    def __init__(self, folder: Path) -> None:
        """``folder`` is that of the model ``WHISPER``."""
        try:
            weights = Weights(folder / "model.bin")
            self._kernels = [np.concatenate(weights[f"encoder/conv{n}/weight"].T) for n in (1, 2)]
            self._biases = [weights[f"encoder/conv{n}/bias"] for n in (1, 2)]
        except Exception as error:  # a damaged file fails anywhere in its reading
            raise CompanionError(f"The speech model in {folder} does not load ({error}). Delete it.") from error
        self._spectrogram = FeatureExtractor()

    def __call__(self, samples: Samples) -> Numbers:
        return finished(self.raw(samples), fitted())

    def raw(self, samples: Samples) -> Numbers:
        """Returns a stretch of speech's measurements, before any fitted weights are applied."""
        sound = np.pad(samples, (0, max(-len(samples) % FRAME, 4 * FRAME - len(samples))))
        loud = loud_frames(sound)
        sound = sound * np.float32(0.1 / (np.sqrt(powers(sound)[loud].mean()) + 1e-9))
        rows = self._convolved(self._spectrogram(sound, padding=0).T, 0, slice(None))
        rows = self._convolved(rows, 1, 2 * np.flatnonzero(loud))
        return np.concatenate([rows.mean(axis=0), rows.std(axis=0), _pitches(sound, loud)], dtype=np.float32)

    def _convolved(self, rows: Numbers, layer: int, at: slice | NDArray[np.intp]) -> Numbers:
        padded = np.pad(rows, ((1, 1), (0, 0)))
        sums = np.hstack([padded[:-2][at], padded[1:-1][at], padded[2:][at]]) @ self._kernels[layer]
        sums += self._biases[layer]
        return np.asarray(sums * (0.5 + 0.5 * np.tanh(0.851 * sums)))  # close to GELU


def voiceprinter(tell: Callable[[str], None]) -> Voiceprinter:
    """Fetches the model if it is not here."""
    return Voiceprinter(fetch_model(WHISPER, tell))


def voiceprinter_at_hand() -> Voiceprinter | None:
    """Returns a voiceprinter if its model is already cached. It never uses the network."""
    folder = find_model(WHISPER)
    return Voiceprinter(folder) if folder else None


def powers(samples: Samples) -> Numbers:
    """Returns the mean power of each whole frame."""
    return np.asarray(np.square(samples[: len(samples) // FRAME * FRAME]).reshape(-1, FRAME).mean(axis=1))


def loud_frames(samples: Samples) -> NDArray[np.bool_]:
    quiet, loud = np.quantile(power := powers(samples), [_QUIET, 0.9])
    return np.asarray(power >= max(quiet, _FAINT * loud))


def finished(raw: Numbers, fit: Fitted) -> Numbers:
    """The timbre and the pitches each have a length of one."""
    timbre = (raw[:-PITCHES] - fit.mean) / fit.deviation
    timbre -= (fit.varying @ timbre * fit.damping) @ fit.varying
    return np.concatenate([timbre / (np.linalg.norm(timbre) + 1e-9), raw[-PITCHES:]], dtype=np.float32)


@cache
def _combs() -> Numbers:
    """For each pitch, weights on a spectrum: high at its harmonics, and low between them."""
    hertz = np.arange(_BINS) * RATE / _WINDOW
    harmonic = hertz / (_LOWEST * 2 ** (np.arange(PITCHES) / 24))[:, None]
    within = (harmonic > 0.5) & (harmonic < _HARMONICS + 0.25)
    combs = np.cos(2 * np.pi * harmonic) / np.sqrt(hertz + 50)
    combs = (combs - combs.mean(axis=1, keepdims=True, where=within)) * within
    return np.asarray(combs / np.linalg.norm(combs, axis=1, keepdims=True), np.float32)


def _pitches(sound: Samples, loud: NDArray[np.bool_]) -> Numbers:
    frames = sliding_window_view(np.pad(sound, (_WINDOW - FRAME) // 2), _WINDOW)[::FRAME][loud]
    spectra = (np.abs(np.fft.rfft(frames * np.hanning(_WINDOW))[:, :_BINS]) ** 2 + 1e-3) ** 0.25
    fits = spectra @ _combs().T / np.linalg.norm(spectra, axis=1, keepdims=True)
    counts = np.bincount(fits.argmax(axis=1), (fits.max(axis=1) - _PERIODIC).clip(0), PITCHES)
    shares = np.convolve(counts, np.hanning(9), "same")
    return np.asarray(np.sqrt(shares / (shares.sum() + 1e-9)), np.float32)
