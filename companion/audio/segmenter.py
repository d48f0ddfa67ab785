"""Cuts a stream of sound into segments of speech. Whoever reads it decides when a pause has been long enough."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from companion.audio.detection import FRAME_SECONDS, Detector
from companion.audio.segment import Segment
from companion.audio.sound import Samples

_SPEECH, _SILENCE = 0.5, 0.35  # the odds of speech above which it starts, and below which it stops
_A_WORD = 0.3  # seconds
_EAGER = 0.28  # in place of both; one short word, such as "six", may never reach the others
_PRE_ROLL, _POST_ROLL, _CUT_WITHIN = (round(seconds / FRAME_SECONDS) for seconds in (0.45, 0.16, 2))


class Segmenter:
    """Keeps no sound but the open segment and the moment before it."""

    def __init__(self, now: float = 0.0) -> None:
        self.now = now
        self.eager = False  # a reply of one word is expected
        self._detector = Detector()
        self._before: deque[tuple[Samples, float]] = deque(maxlen=_PRE_ROLL)
        self._frames: list[tuple[Samples, float]] = []
        self._start = self._voiced = now

    @property
    def is_open(self) -> bool:
        return bool(self._frames)

    @property
    def spoken(self) -> float:
        """Seconds from the open segment's start to its last speech."""
        return self._voiced - self._start

    @property
    def pause(self) -> float:
        """Seconds since then."""
        return self.now - self._voiced + 1e-6

    def feed(self, samples: Samples) -> Iterator[None]:
        """Yields after each frame, so that the reader may close the segment there."""
        for frame, speech in self._detector.frames(samples):
            in_speech = self.is_open and self.pause < FRAME_SECONDS
            self.now += FRAME_SECONDS
            if speech >= (_EAGER if self.eager and self._is_young(in_speech) else _SILENCE if in_speech else _SPEECH):
                if not self.is_open:
                    self._frames, self._start = list(self._before), self.now - FRAME_SECONDS
                self._voiced = self.now
            (self._frames if self.is_open else self._before).append((frame, speech))
            yield

    def segment(self) -> Segment:
        """The open segment so far. It does not change while a pause goes on."""
        kept = self._frames[: len(self._frames) - max(0, self._silent_frames() - _POST_ROLL)]
        return Segment(np.concatenate([frame for frame, _ in kept]), self._start, self._voiced)

    def close(self) -> Segment:
        segment, silent = self.segment(), self._silent_frames()
        self._before.clear()
        self._before.extend(self._frames[len(self._frames) - silent :])
        self._frames = []
        return segment

    def cut(self) -> Segment:
        """Closes unbroken speech at its quietest in the last seconds, and opens the next segment with the rest."""
        recent = self._frames[-_CUT_WITHIN:]
        levels = np.convolve([np.std(frame) * (0.2 + speech) for frame, speech in recent], np.ones(3), "valid")
        rest = recent[int(levels.argmin()) + 2 :]
        at = self.now - len(rest) * FRAME_SECONDS
        segment = Segment(np.concatenate([frame for frame, _ in self._frames[: -len(rest)]]), self._start, at)
        self._frames, self._start, self._voiced = rest, at, max(self._voiced, at)
        return segment

    def _is_young(self, in_speech: bool) -> bool:
        """Whether a segment is yet to open, or is in its first word."""
        return not self.is_open or (in_speech and self.spoken < _A_WORD)

    def _silent_frames(self) -> int:
        return round((self.now - self._voiced) / FRAME_SECONDS)
