"""Learns who is telling a passage from the passage itself, and marks what is surely someone else's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from companion.audio.segment import Segment
from companion.audio.sound import RATE, Samples
from companion.speech.identification import STRANGER, Company
from companion.speech.voiceprints import PITCHES, Numbers

_TELLER = "teller"
_ENOUGH = 3.0  # seconds of a voice before another can be told from it
_ANOTHER = 0.13  # the teller's probability below which a stretch is someone else's
_VOUCHED = 0.08  # the probability of the teller's learnt voice, from which a stretch is kept all the same


@dataclass
class _Voice:
    total: Numbers  # the sum of its voiceprints, each weighted by its seconds
    seconds: float

    @property
    def voiceprint(self) -> Numbers:
        parts = self.total[:-PITCHES], self.total[-PITCHES:]
        return np.concatenate([part / (np.linalg.norm(part) + 1e-9) for part in parts], dtype=np.float32)


class Teller:
    """Tells the voice of one passage's teller from others. What it learns is held in memory only.

    The teller is whoever has spoken longest so far, so a remark before the first sentence does not cost the myth.
    """

    def __init__(self, measure: Callable[[Samples], Numbers]) -> None:
        self._measure = measure
        self._voices: list[_Voice] = []

    def turns(self, segment: Segment, learnt: Callable[[Samples], float] = lambda _: 0) -> list[Segment]:
        """The segment, cut where the teller gives way to another or goes on. Another's parts have ``another`` set.

        ``learnt`` gives the probability that a sound is in the teller's voice, if the table has taught that.
        """
        teller, opening = self._teller(), segment.samples[: int((_ENOUGH + 0.5) * RATE)]
        voiceprint = teller.voiceprint if teller else self._measure(opening)
        turns = Company(self._measure, {_TELLER: voiceprint}, unlearnt=1).turns(segment, _TELLER, _ANOTHER)
        return [turn._replace(another=self._is_another(turn) and learnt(turn.samples) < _VOUCHED) for turn, _ in turns]

    def _teller(self) -> _Voice | None:
        longest = max(self._voices, key=lambda voice: voice.seconds, default=None)
        return longest if longest and longest.seconds >= _ENOUGH else None

    def _is_another(self, turn: Segment) -> bool:
        """Adds the turn to its voice: the teller's, unless it is surely not, or else the likeliest of the others."""
        voiceprint, teller = self._measure(turn.samples), self._teller()

        def chance(voice: _Voice) -> float:
            return 1 - Company(lambda _: voiceprint, {_TELLER: voice.voiceprint}, 1).odds(turn.samples)[STRANGER]

        voice = teller if teller and chance(teller) >= _ANOTHER else max(self._voices, key=chance, default=None)
        if not voice or chance(voice) < _ANOTHER:
            self._voices.append(voice := _Voice(np.zeros_like(voiceprint), 0.0))
        voice.total += turn.seconds * voiceprint
        voice.seconds += turn.seconds
        return bool(teller) and voice is not self._teller()
