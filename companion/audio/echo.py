"""Takes the companion's own voice out of what the microphone hears.

The canceller is linear, so a person who speaks at the same time comes through unchanged. WebRTC's canceller also
suppresses what it cannot subtract, and that takes the wake word with it.
"""

from collections import deque
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from companion.audio.sound import RATE, Samples

BLOCK = 512  # samples
_PARTITIONS = 28  # blocks: 0.9 s, for the devices' delay and the room
_STEADINESS = 0.999  # of the echo's path, from one block to the next
_RINGS = 18  # blocks after the last word in which its echo is still loud
_SECOND = RATE // BLOCK  # blocks
_JUDGED = 30  # seconds of its own speech, by which the cancelling is judged
_CANCELLED, _STANDS_OUT = 16.0, 3.0  # ratios of power
_REMEMBERED = 40 * _SECOND


class Canceller:
    """A partitioned-block frequency-domain Kalman filter. It slows its own learning while someone else is speaking."""

    def __init__(self) -> None:
        self._spectra = np.zeros((_PARTITIONS, BLOCK + 1), np.complex64)  # of what was played, latest first
        self._previous = np.zeros(BLOCK, np.float32)
        self.restart()

    def restart(self) -> None:
        """Forgets the echo's path."""
        self._path = np.zeros_like(self._spectra)
        self._variance = np.ones(self._spectra.shape, np.float32)
        self._noise = np.zeros(BLOCK + 1, np.float32)

    def relearn(self, blocks: Sequence[tuple[Samples, Samples]], unexplained: float) -> None:
        """Goes over the latest blocks again, now knowing where in time the echo lies. One pass learns slowly.

        ``unexplained`` is the power of the echo that is still left.
        """
        played_power = float(np.mean([played.var() for _, played in blocks if played.any()] or 1))
        self._variance[:] = (
            np.mean(np.abs(self._path) ** 2, axis=1, keepdims=True) + unexplained / played_power / _PARTITIONS
        )
        self._spectra[:], self._previous = 0, np.zeros(BLOCK, np.float32)
        for heard, played in blocks:
            self(heard, played)

    def __call__(self, heard: Samples, played: Samples) -> Samples:
        """One block of the microphone's, less the echo of what was played up to its end."""
        if not (played.any() or self._previous.any() or self._spectra.any()):
            return heard
        self._spectra = np.roll(self._spectra, 1, axis=0)
        self._spectra[0], self._previous = np.fft.rfft(np.concatenate([self._previous, played])), played
        rest = heard - np.fft.irfft((self._path * self._spectra).sum(axis=0))[BLOCK:]
        error, power = np.fft.rfft(np.pad(rest, (BLOCK, 0))), np.abs(self._spectra) ** 2
        self._noise = (self._noise + np.abs(error) ** 2) / 2
        gain = self._variance / ((self._variance * power).sum(axis=0) + 2 * self._noise + 1e-9)
        self._path += np.fft.rfft(np.fft.irfft(gain * self._spectra.conj() * error)[:, :BLOCK], 2 * BLOCK)
        self._variance *= _STEADINESS * (1 - gain * power / 2)
        self._variance += (1 - _STEADINESS) * np.abs(self._path) ** 2
        return np.asarray(rest, np.float32)


class _Level(NamedTuple):
    """Powers while the companion speaks."""

    heard: float
    left: float  # once the echo was taken out


class EchoFilter:
    """Cancels the echo of a stream. Until that is seen to work, it gives only a hiss while the companion speaks."""

    def __init__(self) -> None:
        self._canceller = Canceller()
        self._held = np.zeros((2, 0), np.float32)
        self._since_words = _RINGS  # blocks
        self._second: list[_Level] = []  # by block
        self._levels: deque[_Level] = deque(maxlen=_JUDGED)
        self._room: deque[float] = deque([0.0], maxlen=10 * _SECOND)  # power, while the companion is silent
        self._recent: deque[_Level | None] = deque(maxlen=_REMEMBERED)  # by block; None where it was not speaking
        self._blocks: deque[tuple[Samples, Samples]] = deque(maxlen=5 * _SECOND)
        self._random = np.random.default_rng(0)
        self.works = False

    def pour(self, heard: Samples, played: Samples) -> Samples:
        """The samples so far, in whole blocks. ``played`` are the words that the loudspeaker was given meanwhile."""
        held = np.concatenate([self._held, [heard, played]], axis=1)
        whole = held.shape[1] // BLOCK * BLOCK
        self._held = held[:, whole:]
        blocks = (self._filtered(*held[:, at : at + BLOCK]) for at in range(0, whole, BLOCK))
        return np.concatenate([np.zeros(0, np.float32), *blocks])

    def overlaps(self, since: float, until: float) -> bool:
        """Whether the companion spoke in this stretch, which is given as seconds ago."""
        return any(self._stretch(since, until))

    def is_echo(self, since: float, until: float) -> bool:
        """Whether this stretch lies within the companion's speech, and is no louder than what is left of that."""
        stretch = self._stretch(since, until)
        during = [level for level in stretch if level]
        if not during or len(stretch) - len(during) > _SECOND // 5:
            return False
        if not self.works:  # it came through just before the cancelling was seen to fail
            return True
        heard, left = np.mean(during, axis=0)
        return bool(left < heard / _CANCELLED and left < _STANDS_OUT * median(each.left for each in self._levels))

    def distrust(self) -> None:
        """Starts learning the echo again. Call it when the companion's own words have come through."""
        self.works = False
        self._levels.clear()
        self._blocks.clear()
        self._canceller.restart()

    def _stretch(self, since: float, until: float) -> list[_Level | None]:
        first, last = (max(0, len(self._recent) - round(ago * RATE / BLOCK)) for ago in (since, until))
        return list(self._recent)[first:last]

    def _filtered(self, heard: Samples, played: Samples) -> Samples:
        rest = self._canceller(heard, played)
        self._blocks.append((heard, played))
        level = _Level(float(heard.var()), float(rest.var()))
        self._since_words = 0 if played.any() else self._since_words + 1
        if self._since_words >= _RINGS:
            self._room.append(level.left)
            self._recent.append(None)
            return rest
        self._recent.append(level)
        self._second.append(level)
        if len(self._second) == _SECOND:
            self._judge(_Level(*np.mean(self._second, axis=0)))
            self._second.clear()
        if self.works:
            return rest
        # Not zeros, after which the voice detector would take the room's noise for a sound.
        return self._random.normal(0, np.quantile(self._room, 0.1) ** 0.5, BLOCK).astype(np.float32)

    def _judge(self, level: _Level) -> None:
        room = median(self._room)
        if level.left > max(1.5 * level.heard, _STANDS_OUT * room):  # it adds an echo: the laptop has been moved
            self.distrust()
            return
        self._levels.append(level)
        # People talk over it, so a few good seconds are proof enough. With headphones there is no echo to cancel.
        good = [each.left <= max(each.heard / _CANCELLED, 2 * room) for each in self._levels]
        self.works = any(good) if self.works else sum(good) >= 2
        if not self.works:
            self._canceller.relearn(self._blocks, level.left)
