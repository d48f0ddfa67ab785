"""A rough test of whether two utterances are in one voice. It tells high from low, and no more."""

import numpy as np

from companion.audio.sound import RATE, Samples

_WINDOW = 640
_LOWEST, _HIGHEST = 70, 350  # Hz
_VOICED = 0.45
_APART = 1.35


def pitch(samples: Samples) -> float | None:
    """The median over the louder, periodic frames."""
    frames = samples[: len(samples) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
    power = np.square(frames).sum(axis=1)
    loud = frames[power > power.mean()] if len(frames) else frames
    echoes = np.fft.irfft(np.abs(np.fft.rfft(loud, 2 * _WINDOW)) ** 2)
    lags = echoes[:, RATE // _HIGHEST : RATE // _LOWEST] / (echoes[:, :1] + 1e-12)
    periods = (lags.argmax(axis=1) + RATE // _HIGHEST)[lags.max(axis=1) > _VOICED]
    return RATE / float(np.median(periods)) if len(periods) >= 3 else None


def may_be_one_voice(first: float | None, second: float | None) -> bool:
    return not (first and second) or max(first, second) / min(first, second) < _APART
