"""The short sounds that tell the table what kind of thing has happened."""

from functools import cache
from typing import Literal

import numpy as np

from companion.audio.sound import RATE, Samples

Chime = Literal["done", "refused", "question", "answer", "notice", "opened", "paused", "closed"]

_NOTES: dict[Chime, tuple[int, ...]] = {  # semitones above A 440
    "done": (7, 14),
    "refused": (0, -6),
    "question": (7, 7, 12),
    "answer": (10,),
    "notice": (3,),
    "opened": (3, 7, 10, 15),
    "paused": (10, 10),
    "closed": (15, 10, 7, 3),
}
_STEP, _RING = int(0.07 * RATE), int(0.16 * RATE)
_LEVEL = 0.15


@cache
def chime(name: Chime) -> Samples:
    notes, time = _NOTES[name], np.arange(_RING) / RATE
    envelope = np.minimum(1, time / 0.005) * (1 - time / time[-1]) ** 2
    sound = np.zeros(_STEP * (len(notes) - 1) + _RING, np.float32)
    for at, note in enumerate(notes):
        sound[at * _STEP :][:_RING] += _LEVEL * envelope * np.sin(2 * np.pi * 440 * 2 ** (note / 12) * time)
    return sound
