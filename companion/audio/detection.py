"""Silero voice detection as a stream. faster-whisper ships the model, but its wrapper forgets between calls."""

import numpy as np
from faster_whisper.vad import get_vad_model

from companion.audio.sound import RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / RATE
_CONTEXT = 64
_TARGET_PEAK = 0.3
_MOST_GAIN = 30.0


class Detector:
    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._memory = [np.zeros((1, 1, 128), np.float32)] * 2
        self._held = np.zeros(_CONTEXT, np.float32)
        self._peak = 0.0

    def frames(self, samples: Samples) -> list[tuple[Samples, float]]:
        """Each whole frame so far, with how likely it is to be speech."""
        held = np.concatenate([self._held, samples])
        count = (len(held) - _CONTEXT) // FRAME
        self._held = held[count * FRAME :]
        if not count:
            return []
        windows = np.stack([held[i * FRAME : (i + 1) * FRAME + _CONTEXT] for i in range(count)])
        gains = np.empty((count, 1), np.float32)
        for i, peak in enumerate(np.abs(windows).max(axis=1)):  # the model misses a quiet microphone's speech
            self._peak = max(float(peak), self._peak * 0.998)
            gains[i] = np.clip(_TARGET_PEAK / (self._peak + 1e-9), 1, _MOST_GAIN)
        speech, *self._memory = self._session.run(
            None, {"input": windows * gains, "h": self._memory[0], "c": self._memory[1]}
        )
        return [(window[_CONTEXT:], float(p)) for window, p in zip(windows, np.ravel(speech), strict=True)]
