"""The computer's loudspeaker, and a record of the words that it has lately played, for cancelling their echo."""

import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from companion.audio.device import Device
from companion.audio.playback import HEADER
from companion.audio.sound import RATE, Funnel, Samples
from companion.audio.stream_clock import StreamClock

_KEPT = 150 * RATE  # samples; hearing may run this far behind
_REPORTS_WITHIN = 0.1  # seconds


class Loudspeaker(Device):
    kind, module = "loudspeaker", "companion.audio.playback"

    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__("", self._note, tell)
        self._funnel, self._clock = Funnel(RATE), StreamClock()
        self._played: deque[tuple[int, Samples]] = deque()  # by where each block starts; silent ones are not kept
        self.origin = 0.0  # the time of its stream's first sample
        self._until = 0
        self._reported = threading.Condition()
        self._sending = threading.Lock()

    def play(self, samples: Samples, rate: int, *, words: bool) -> None:
        """Plays the samples after those that are waiting, and returns at once."""
        if len(data := soxr.resample(samples, rate, self.rate).astype(np.float32).tobytes()):
            with self._sending:
                self._write(HEADER.pack(len(data), words) + data)

    def hush(self) -> None:
        with self._sending:
            self._write(HEADER.pack(0, False))

    def close(self) -> None:
        super().close()
        self._funnel = Funnel(RATE)  # soxr warns at exit of any resampler that a thread still holds

    def words_played(self, start: int, count: int) -> Samples:
        """What it was given to say in these samples of its stream. Chimes are left out."""
        found = np.zeros(count, np.float32)
        with self._reported:
            if time.monotonic() - self._last_block < 5 * _REPORTS_WITHIN:
                self._reported.wait_for(lambda: self._until >= start + count, _REPORTS_WITHIN)
            for at, block in reversed(self._played):
                if at + len(block) <= start:
                    break
                if part := len(shared := block[max(0, start - at) : max(0, start + count - at)]):
                    found[max(0, at - start) :][:part] = shared
        return found

    def _note(self, block: Samples, rate: int, _: bool) -> None:
        if self._closed.is_set():
            return
        if rate != self._funnel.rate:
            self._funnel = Funnel(rate)
        samples = self._funnel.pour(block)
        self.origin, at = self._clock.origin(time.monotonic(), len(block) / rate), self._until
        with self._reported:
            if np.abs(samples).max(initial=0) > 1e-5:
                self._played.append((at, samples))
            while self._played and self._played[0][0] < at - _KEPT:
                self._played.popleft()
            self._until = at + len(samples)
            self._reported.notify_all()
