"""Takes a little of the room's steady noise out of a spectrogram. Taking more harms Whisper as much as the noise."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_SMOOTHED, _QUIETEST = 10, 25  # frames
_UNDERESTIMATE = 1.2  # the quietest stretches lie below the noise's mean
_LEAST_KEPT = 0.25  # of the power


def hushed(mel: NDArray[np.float32]) -> NDArray[np.float32]:
    """``mel`` is as Whisper takes it: a row for each band, and a quarter of the power's logarithm."""
    if mel.shape[1] < 2 * _QUIETEST:
        return mel
    power = 10 ** (4 * mel.astype(np.float64))
    stretches = np.sort(sliding_window_view(power, _SMOOTHED, axis=1).mean(axis=2))
    noise = _UNDERESTIMATE * stretches[:, :_QUIETEST].mean(axis=1, keepdims=True)
    local = sliding_window_view(np.pad(power, ((0, 0), (1, 1)), "edge"), 3, axis=1) @ np.array([0.25, 0.5, 0.25])
    quieter = mel + np.log10(np.maximum(1 - noise / local, _LEAST_KEPT)) / 4
    return np.asarray(np.maximum(quieter, mel.max() - 2), np.float32)
