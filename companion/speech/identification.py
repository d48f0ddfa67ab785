"""Who of a few learnt voices is speaking, if any, and where in a segment one gives way to another."""

from collections.abc import Callable, Mapping
from itertools import groupby, pairwise

import numpy as np

from companion.audio.segment import Segment
from companion.audio.sound import RATE, Samples
from companion.speech.voiceprints import FRAME, PITCHES, Numbers, fitted, loud_frames, powers

STRANGER = ""  # any voice that has not been learnt
SURE = 0.62  # the probability at which a voice is named, and
RULED_OUT = 0.01  # that below which it is surely another's
GUESTS = 3.5  # the prior of a stranger against one learnt voice; high, as a wrong name costs more than none
_SWITCH = 1.5  # what a change of speaker costs, in log odds
_SHORTEST_TURN, _ONE_SENTENCE = 0.5, 2.5  # seconds
_PAUSE, _DIP = 7, 0.2  # frames, and their power against that of the speech around them
_REACH = 60  # frames


def signs(voiceprint: Numbers, frames: int, voices: Numbers) -> Numbers:
    """A row for each voice, and a last for a stranger. Their weighted sums are log odds. ``frames`` are the loud."""
    timbre, pitch = (voices[:, part] @ voiceprint[part] for part in (slice(-PITCHES), slice(-PITCHES, None)))
    length = np.log(np.clip(frames, 8, 300) / 75)
    # A room makes all its voices alike, and the less likely ones show by how much.
    room = (timbre.sum() - timbre.max()) / len(voices)
    rows = np.zeros((len(voices) + 1, 8), np.float32)
    rows[:-1, :4] = np.stack([timbre, timbre * length, pitch, pitch * length], axis=1)
    rows[-1, 4:] = 1, length, room, 1 / len(voices)
    return rows


def pauses(samples: Samples) -> list[int]:
    """The middle of each dip in the sound at which another may have begun, deepest first."""
    level, apart = np.convolve(powers(samples), np.ones(_PAUSE) / _PAUSE, "same"), round(_SHORTEST_TURN * RATE / FRAME)
    found: list[int] = []
    for at in map(int, np.argsort(level[2 * apart : -apart]) + 2 * apart):  # a segment opens with silence
        before, after = level[max(0, at - _REACH) : at].max(), level[at : at + _REACH].max()
        if level[at] < _DIP * min(before, after) and all(abs(at - other) >= apart for other in found):
            found.append(at)
    return [at * FRAME for at in found]


class Company:
    """The voices that have been learnt, by name."""

    def __init__(self, measure: Callable[[Samples], Numbers], voices: Mapping[str, Numbers], unlearnt: int = 0) -> None:
        """``unlearnt`` is how many more are known to be there."""
        self._measure, self.names, self._voices = measure, [*voices, STRANGER], np.stack(list(voices.values()))
        self._prior = np.log([*[1.0] * len(voices), GUESTS + unlearnt])

    def odds(self, samples: Samples) -> dict[str, float]:
        """The probability of each voice, and of a stranger's."""
        return dict(zip(self.names, np.exp(self._log_odds(samples)).tolist(), strict=True))

    def turns(
        self, segment: Segment, kept: str | None = None, sure: float = RULED_OUT
    ) -> list[tuple[Segment, dict[str, float]]]:
        """The segment, cut only where it is surely another who goes on, with the odds of each part.

        It is never cut between two parts that may both be in the voice ``kept``. Below the probability
        ``sure``, a part is not in a voice.
        """
        samples = segment.samples
        edges = self._changes(samples) if segment.seconds > _ONE_SENTENCE else [0, len(samples)]
        odds = [self.odds(samples[start:end]) for start, end in pairwise(edges)]
        while alike := [at for at, pair in enumerate(pairwise(odds)) if not _differ(*pair, kept, sure)]:
            at = alike[0]
            del edges[at + 1]
            odds[at : at + 2] = [self.odds(samples[edges[at] : edges[at + 1]])]
        # The room that a segment holds is mostly before its speech.
        times = [segment.end - (len(samples) - edge) / RATE for edge in edges[1:-1]]
        spans = pairwise([segment.start, *(max(segment.start, time) for time in times), segment.end])
        parts = (Segment(samples[start:end], *span) for (start, end), span in zip(pairwise(edges), spans, strict=True))
        return list(zip(parts, odds, strict=True))

    def _log_odds(self, samples: Samples) -> Numbers:
        found = signs(self._measure(samples), int(loud_frames(samples).sum()), self._voices)
        scores = found @ fitted().odds + self._prior
        return np.asarray(scores - np.logaddexp.reduce(scores))

    def _changes(self, samples: Samples) -> list[int]:
        """The edges of the runs in the likeliest sequence of voices, from pause to pause."""
        edges = [0, *sorted(pauses(samples)), len(samples)]
        totals, paths = np.zeros(len(self.names)), [list[int]() for _ in self.names]
        for start, end in pairwise(edges):
            best = int(totals.argmax())
            stays = totals >= totals[best] - _SWITCH
            paths = [[*paths[voice if stay else best], voice] for voice, stay in enumerate(stays)]
            totals = np.maximum(totals, totals[best] - _SWITCH) + self._log_odds(samples[start:end]) - self._prior
        runs = [len(list(run)) for _, run in groupby(paths[int(totals.argmax())])]
        return [edges[at] for at in np.cumsum([0, *runs])]


def likeliest(odds: Mapping[str, float]) -> str:
    return max(odds, key=odds.__getitem__)


def _differ(first: Mapping[str, float], second: Mapping[str, float], kept: str | None, sure: float) -> bool:
    if kept is not None and min(first[kept], second[kept]) >= sure:
        return False
    low, high = sorted((first[likeliest(second)], second[likeliest(first)]))
    return low < sure and high < 10 * sure
