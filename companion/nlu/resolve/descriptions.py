"""Puts together what was said about a new thing, in the speaker's own words."""

import re
from collections.abc import Iterator, Sequence

from companion.nlu.frames import Frame, Slot
from companion.nlu.resolve.naming import as_prose

_OF_A_CLAUSE = ("about", "way", "place")
_PAUSE = re.compile(r"[,.;:!?…—]")
_LONGEST_GAP = 3  # words between two slots of one clause


def description_in(frame: Frame, before: Sequence[str], after: Sequence[str]) -> str:
    """Returns the frame's descriptions between other words that are to be kept. Nothing is said twice."""
    clauses = list(_clauses(frame))
    new = (words for words in after if not any(words.removeprefix("in ") in each for each in clauses))
    return as_prose([*before, *clauses, *new])


def _clauses(frame: Frame) -> Iterator[str]:
    """Each description, with any place that is part of it: "they pass messages along the Long Road"."""
    runs: list[list[Slot]] = []
    for slot in frame.slots:
        last = runs[-1][-1] if runs else None
        if last and _are_joined(last, slot, frame):
            runs[-1].append(slot)
        else:
            runs.append([slot])
    for previous, run in zip([None, *runs], runs, strict=False):
        abouts = [slot for slot in run if slot.label == "about"]
        if len(run) == len(abouts):
            yield from (slot.words for slot in abouts)
        elif abouts:
            lead = _PAUSE.split(_between(frame, previous[-1].end, run[0].start))[-1] if previous else None
            first = abouts[0] if lead is None else run[0]
            words = f"{lead if first.label != 'about' else ''}{_between(frame, first.start, run[-1].end)}"
            yield words.strip().removeprefix("and ")


def _are_joined(first: Slot, second: Slot, frame: Frame) -> bool:
    gap = _between(frame, first.end, second.start)
    are_placed = min(first.start, second.start) >= 0 and {first.label, second.label} <= set(_OF_A_CLAUSE)
    return are_placed and not _PAUSE.search(gap) and len(gap.split()) <= _LONGEST_GAP


def _between(frame: Frame, start: int, end: int) -> str:
    return frame.words[max(0, start - frame.start) : end - frame.start]
