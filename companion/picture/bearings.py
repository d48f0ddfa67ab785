"""How far a set of positions is from obeying a bearing."""

from collections.abc import Sequence

import numpy as np

from companion.picture.geometry import WIDE, Points, Values, widened
from companion.picture.spot import Spot
from companion.picture.world import AREAS, COMPASS, COURSES, Bearing

_BANK = 14  # what is this near to a road or river is on it


def strain(bearing: Bearing, parties: Sequence[Spot], moved: Spot | None = None, to: Points | complex = 0j) -> Values:
    """Zero where the bearing is met exactly, and at most 1 where a reader would say that it holds.

    That is within 40 degrees of a compass point, within 50 of straight between two things, or all but touching.
    ``parties`` are the subject and the others. With ``moved``, there is a strain for each of the places ``to``.
    """
    subject, other = parties[:2]
    here, there, *beyond = (to if spot is moved else spot.at for spot in parties)
    away = np.asarray(here - there)
    if bearing.way == "between":
        turn = np.angle(away * np.conj((beyond or [there])[-1] - here))
        return np.asarray(abs(turn) / np.radians(50) + (away == 0) * 4)
    if bearing.way == "middle":
        return np.asarray(abs(away) / (other.radius * 0.45))
    if bearing.way in COMPASS:
        askew = abs(np.angle(away / COMPASS[bearing.way])) / np.radians(40)
        least = other.radius * (0.42 if other.land else 0.3) if bearing.inside else 15
        return np.asarray(np.maximum(askew, 2 - abs(away) / least))
    return _beside(bearing.way, subject, other, away)


def _beside(way: str, subject: Spot, other: Spot, away: Points) -> Values:
    """The strain of "next to", "mouth", "source" or "foot". ``away`` leads from the other to the subject."""
    if subject.afloat or other.afloat:
        return np.asarray(abs(widened(away, 1 / WIDE)) / ((subject.radius + other.radius) * 1.25 + 25))
    if subject.thing.form in COURSES:  # it runs through its own spot
        return np.asarray(abs(abs(away) - other.radius) / _BANK)
    if len(other.course):
        reach = {"mouth": other.course[-1:], "source": other.course[:1]}.get(way, other.course[::2])
        return np.asarray(abs(np.subtract.outer(away, reach - other.at)).min(axis=-1) / (_BANK + subject.radius * 0.6))
    if other.thing.form in AREAS and subject.thing.form not in AREAS:
        return np.asarray(abs(other.remoteness(other.at + away) - 1.4) / 0.25)
    if way == "foot":
        return np.asarray(abs(away - 26j) / 24)
    return np.asarray(abs(widened(away, 1 / WIDE)) / ((subject.radius + other.radius) * 1.25 + 25))


def supersedes(new: Bearing, old: Bearing) -> bool:
    """Of two bearings of one sort between the same things, only the later counts."""
    return (new.way in COMPASS) == (old.way in COMPASS) and {*new.parties} == {*old.parties}
