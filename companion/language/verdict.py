"""Whether a line's best reading is clear enough to act on. Asking beats guessing."""

from typing import NamedTuple

from companion.language.readings import Reading
from companion.language.sounds import code

_CLEAR = 0.21  # the share of a command's sound that may be misheard
_WORTH_ASKING = 0.3
_STRICT = 0.09
WEIGHTY = ("forget", "end_game", "presence", "join")
_SHORT = 9  # units of sound; short kinds and numbers are too like other words: "planet", "plant", "plane"
_LEAST_CUE = 20  # units of sound, about four words


class Verdict(NamedTuple):
    """One option if sure. If not, those to ask about; none if the line was not understood."""

    options: tuple[Reading, ...] = ()
    sure: bool = False


def rivals(readings: list[Reading], margin: float) -> list[Reading]:
    """The best reading, and those within the margin that mean something else."""
    close: list[Reading] = []
    for reading in readings:
        is_new = all(reading.gist != other.gist and reading.said != other.said for other in close)
        if is_new and reading.cost <= readings[0].cost + margin:
            close.append(reading)
    return close


def is_shaky(reading: Reading) -> bool:
    """A misheard word where one sound changes the price, or who is paid, or makes a command of any sentence."""
    if reading.leaves_out_a_god or (reading.cue and reading.error >= 1 and reading.size <= _LEAST_CUE):
        return True
    return any(
        taken.slot in ("kind", "number") and taken.fill.error >= 1 and len(code(taken.fill.said)) <= _SHORT
        for taken in reading.taken
    )


def _may_be_other_words(reading: Reading) -> bool:
    words = [taken.fill for taken in reading.taken if not taken.slot and taken.fill.heard]
    return is_shaky(reading) or any(fill.error >= max(3, 0.3 * len(code(fill.said))) for fill in words)


def judge(readings: list[Reading], *, strict: bool = False) -> Verdict:
    """``strict`` is for a line that may well be table talk: it is acted on if clear, and never asked about."""
    if not readings:
        return Verdict()
    best = readings[0]
    close = rivals(readings, 0.6 if best.error else 0.3)
    if strict and (best.doubt > _STRICT or _may_be_other_words(best)):
        return Verdict()
    limit = _STRICT if best.phrase.does in WEIGHTY else _CLEAR
    if len(close) == 1 and best.doubt <= limit and not _may_be_other_words(best):
        return Verdict((best,), sure=True)
    return Verdict(tuple(close[:3])) if best.doubt <= _WORTH_ASKING else Verdict()
