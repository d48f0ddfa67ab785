"""Notices a microphone that clips, is too quiet, has gone dead or loses sound. Each is told seldom."""

import sys

import numpy as np

from companion.audio.sound import Samples

CLIPPING = "The microphone is clipping. Turn its level down, or move it further off."
FAINT = "The microphone's level is very low. Turn it up, or move it closer."
DEAD = "The microphone gives pure silence. " + (
    # macOS gives zeros, and no error, to a program that may not use the microphone.
    "Unmute it, or allow your terminal in System Settings > Privacy & Security > Microphone and restart the terminal."
    if sys.platform == "darwin"
    else "Check that it is plugged in and not muted."
)
OVERFLOW = "Some sound was lost, as the computer is too busy. Close other programs."
_TELL_EVERY = 300.0  # seconds
_DEAD_AFTER = 10.0
_FAINT_PEAK = 0.02


class Health:
    def __init__(self) -> None:
        self._now = self._last_sound = self._clipped = 0.0
        self._told: dict[str, float] = {}

    def _news(self, faults: dict[str, bool]) -> list[str]:
        fresh = [
            fault for fault in faults if faults[fault] and self._now - self._told.get(fault, -np.inf) > _TELL_EVERY
        ]
        self._told |= dict.fromkeys(fresh, self._now)
        return fresh

    def check(self, block: Samples, rate: int, overflow: bool) -> list[str]:
        self._now += len(block) / rate
        if block.any():
            self._last_sound = self._now
        self._clipped = self._clipped * 0.97 + int(np.count_nonzero(np.abs(block) >= 0.99)) / rate
        dead = self._now - self._last_sound > _DEAD_AFTER
        return self._news({OVERFLOW: overflow, CLIPPING: self._clipped > 0.005, DEAD: dead})

    def check_speech(self, samples: Samples) -> list[str]:
        return self._news({FAINT: is_faint(samples)})


def is_faint(samples: Samples) -> bool:
    return bool(np.abs(samples).max(initial=0) < _FAINT_PEAK)
