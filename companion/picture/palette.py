"""The colours of the picture, and the initials that tell makers apart without them."""

import colorsys
from collections.abc import Iterable
from typing import NamedTuple

_ON_DARK = ("#f4c15d", "#6fc7f2", "#f78fb3", "#7fdca0", "#c3a6ff", "#ff9d6e", "#63dfd8", "#d5e36f")
_ON_LIGHT = ("#8a5a00", "#11629b", "#b02a62", "#1d7040", "#6842c2", "#ad4213", "#086e6b", "#5c6800")


class Palette(NamedTuple):
    ink: str
    faint: str
    stranger: str  # a maker who is not one of the gods
    zenith: str
    horizon: str
    star: str
    sea: str
    deep: str
    wave: str
    shore: str
    soil: str
    rock: str
    cave: str
    footer: str


NIGHT = Palette(
    "#f3eee2", "#b4bbcb", "#c9ccd6", "#0b1026", "#2b2a52", "#dfe4ff", "#12364d", "#0c2236", "#3f7896", "#1b4a62",
    "#25281f", "#1e1420", "#120b14", "#0b0e19",
)  # fmt: skip
PAPER = Palette(
    "#26211a", "#5b5546", "#55524c", "#f3f1f8", "#fdf6e6", "#b5aecb", "#e3eff2", "#d5e6ec", "#9dbfcc", "#f2f8f8",
    "#fbf6e4", "#e9dfd6", "#f7f1ea", "#ffffff",
)  # fmt: skip


def colour(index: int, dark: bool = True) -> str:
    """The colour of the maker at ``index``, legible as text on a dark or a light ground."""
    chosen = _ON_DARK if dark else _ON_LIGHT
    if index < len(chosen):
        return chosen[index]
    channels = colorsys.hls_to_rgb(index * 0.381966 % 1, 0.76 if dark else 0.26, 0.7)  # by the golden angle
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def initials(makers: Iterable[str]) -> dict[str, str]:
    """A short, distinct mark for each maker. Earlier makers keep theirs when more are added."""
    marks: dict[str, str] = {}
    taken: set[str] = set()
    for maker in dict.fromkeys(makers):
        name = maker[4:] if maker.lower().startswith("the ") else maker
        first, *rest = [letter for letter in name if letter.isalnum()] or ["?"]
        choices = (first.upper() + second.lower() for second in ("", *rest))
        marks[maker] = next((mark for mark in choices if mark not in taken), f"{first.upper()}#{len(marks) + 1}")
        taken.add(marks[maker])
    return marks
