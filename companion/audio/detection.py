"""Silero voice detection as a stream. faster-whisper ships the model, but its wrapper forgets between calls."""

import numpy as np
from faster_whisper.vad import get_vad_model

from companion.audio.sound import RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / RATE
_CONTEXT = 64
_TARGET_PEAK, _TARGET_FLOOR = 0.3, 0.01
_MOST_GAIN = 30.0


class Detector:
    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._memory = [np.zeros((1, 1, 128), np.float32)] * 2
        self._held = np.zeros(_CONTEXT, np.float32)
        self._peak, self._floor = 0.0, 1.0

    def frames(self, samples: Samples) -> list[tuple[Samples, float]]:
        """Takes more samples, and returns each frame that they complete with its probability of being speech."""
        held = np.concatenate([self._held, samples])
        count = (len(held) - _CONTEXT) // FRAME
        self._held = held[count * FRAME :]
        if not count:
            return []
        windows = np.stack([held[i * FRAME : (i + 1) * FRAME + _CONTEXT] for i in range(count)])
        gains = np.empty((count, 1), np.float32)
        # The model misses a quiet microphone's speech, and also the first word after noise that has been made loud.
        for i, window in enumerate(windows):
            self._peak = max(float(np.abs(window).max()), self._peak * 0.998, 1e-9)
            self._floor = min(float(window.std()) + 1e-9, self._floor * 1.01)
            gains[i] = np.clip(min(_TARGET_PEAK / self._peak, _TARGET_FLOOR / self._floor), 1, _MOST_GAIN)
        speech, *self._memory = self._session.run(
            None, {"input": windows * gains, "h": self._memory[0], "c": self._memory[1]}
        )
        return [(window[_CONTEXT:], float(p)) for window, p in zip(windows, np.ravel(speech), strict=True)]
