"""Sound as the rest of hearing takes it: mono, 16 kHz, floats."""

from typing import TypeAlias

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16_000
Samples: TypeAlias = NDArray[np.float32]


class Funnel:
    """Turns a stream at any rate, with any number of channels, into ours."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, dtype="float32")
        self._power: Samples | None = None

    def pour(self, block: Samples) -> Samples:
        """``block`` is (frames,) or (frames, channels)."""
        block = np.nan_to_num(block, nan=0.0, posinf=1.0, neginf=-1.0)
        if block.ndim == 2:
            block = block[:, 0] if block.shape[1] == 1 else self._mix(block)
        mono = np.ascontiguousarray(block, dtype=np.float32)
        return self._resampler.resample_chunk(mono) if self._resampler else mono

    def _mix(self, block: Samples) -> Samples:
        """Weighs channels by their loudness, so that a silent one takes nothing away and opposed ones do not cancel."""
        power = np.square(block).sum(axis=0)
        if self._power is not None and self._power.shape == power.shape:
            power += 0.9 * self._power
        self._power = power
        signs = np.where(block.T @ block[:, power.argmax()] < -0.5 * np.square(block).sum(axis=0), -1, 1)
        mixed: Samples = block @ (signs * power / (power.sum() + 1e-12)).astype(np.float32)
        return mixed


def loudness(samples: Samples) -> float:
    """For a meter: 0 at 60 dB below full scale, 1 at 10 dB below."""
    decibels = 10 * np.log10(np.square(samples).mean() + 1e-12) if len(samples) else -120
    return float(np.clip((decibels + 60) / 50, 0, 1))
