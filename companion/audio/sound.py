"""Sound as the rest of hearing takes it: mono, 16 kHz, floats."""

from collections import deque
from typing import TypeAlias

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16_000
Samples: TypeAlias = NDArray[np.float32]
_FRAMES_REMEMBERED = 600  # a minute
_CHANGE = 3.0  # the ratio of power by which a live channel varies


class Funnel:
    """Turns a stream at any rate, with any number of channels, into ours."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, dtype="float32")
        self._mixer: _Mixer | None = None

    def pour(self, block: Samples) -> Samples:
        """Converts a block, shaped (frames,) or (frames, channels), to mono at 16 kHz."""
        block = np.nan_to_num(block, nan=0.0, posinf=1.0, neginf=-1.0)
        if block.ndim == 2:
            if not self._mixer or self._mixer.channels != block.shape[1]:
                self._mixer = _Mixer(block.shape[1], self.rate)
            block = self._mixer.mix(block) if block.shape[1] > 1 and len(block) else block[:, 0]
        mono = np.ascontiguousarray(block, dtype=np.float32)
        return self._resampler.resample_chunk(mono) if self._resampler else mono


class _Mixer:
    """Weighs channels by their loudness, so that a silent one takes nothing away and opposed ones do not cancel.

    A channel whose level never changes is a spare input, with only hum or an offset on it, and is left out.
    """

    def __init__(self, channels: int, rate: int) -> None:
        self.channels, self._frame = channels, rate // 10  # whole cycles of both 50 and 60 Hz
        self._held = np.zeros((0, channels), np.float32)
        self._levels: deque[Samples] = deque(maxlen=_FRAMES_REMEMBERED)
        self._offset, self._blocks = np.zeros(channels, np.float32), 0
        self._power = np.zeros(channels, np.float32)

    def mix(self, block: Samples) -> Samples:
        is_live = self._live_channels(block)
        self._blocks += 1
        self._offset += (block.mean(axis=0) - self._offset) / min(self._blocks, 100)
        block = block - self._offset
        power = np.square(block).sum(axis=0)
        self._power = 0.9 * self._power + power
        weights = self._power * is_live
        signs = np.where(block.T @ block[:, weights.argmax()] < -0.5 * power, -1, 1)
        mixed: Samples = block @ (signs * weights / (weights.sum() + 1e-12)).astype(np.float32)
        return mixed

    def _live_channels(self, block: Samples) -> NDArray[np.bool_]:
        """Those whose level has lately changed. Until one has, all count."""
        held = np.concatenate([self._held, block])
        whole = len(held) // self._frame * self._frame
        self._held = held[whole:]
        self._levels.extend(held[:whole].reshape(-1, self._frame, self.channels).var(axis=1))
        levels = np.reshape(self._levels, (-1, self.channels))
        changed = levels.max(axis=0, initial=0) > _CHANGE * levels.min(axis=0, initial=np.inf) + 1e-10
        return np.asarray(changed | ~changed.any())


def loudness(samples: Samples) -> float:
    """Returns a level for a meter: 0 at 60 dB below full scale, and 1 at 10 dB below."""
    decibels = 10 * np.log10(np.square(samples).mean() + 1e-12) if len(samples) else -120
    return float(np.clip((decibels + 60) / 50, 0, 1))
