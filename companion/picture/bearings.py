"""How far a set of positions is from obeying a bearing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.picture.geometry import WIDE, Points, Values, widened
from companion.picture.world import COMPASS, Bearing


class Disc(NamedTuple):
    at: complex | Points  # many, when places are being tried for it
    radius: float


def strain(bearing: Bearing, subject: Disc, others: Sequence[Disc]) -> Values:
    """Zero where the bearing is met exactly, and at most 1 where a reader would say that it holds.

    That is within 40 degrees of a compass point, within 50 of straight between two things, or all but touching.
    """
    other = others[0]
    away = np.asarray(subject.at - other.at)
    if bearing.way == "between":
        return np.asarray(abs(np.angle(away * np.conj(others[-1].at - subject.at))) / np.radians(50) + (away == 0) * 4)
    if bearing.way == "middle":
        return np.asarray(abs(away) / (other.radius * 0.45))
    if bearing.way == "next to":
        return np.asarray(abs(widened(away, 1 / WIDE)) / ((subject.radius + other.radius) * 1.25 + 25))
    askew = abs(np.angle(away / COMPASS[bearing.way])) / np.radians(40)
    least = other.radius * 0.4 if bearing.inside else 15
    return np.asarray(np.maximum(askew, 2 - abs(away) / least))


def supersedes(new: Bearing, old: Bearing) -> bool:
    """Of two bearings of one sort between the same things, only the later counts."""
    same = {new.subject, *new.others} == {old.subject, *old.others}
    return same and (new.way in COMPASS) == (old.way in COMPASS)
