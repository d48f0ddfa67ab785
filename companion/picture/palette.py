"""The colours of the map and of the gods, and the initials that tell makers apart without them."""

import colorsys
from collections.abc import Iterable

_ON_DARK = ("#f4c15d", "#6fc7f2", "#f78fb3", "#7fdca0", "#c3a6ff", "#ff9d6e", "#63dfd8", "#d5e36f")
_ON_LIGHT = ("#8a5a00", "#11629b", "#b02a62", "#1d7040", "#6842c2", "#ad4213", "#086e6b", "#5c6800")

INK, FAINT, RED, GOLD = "#33261a", "#66553f", "#9c2a1c", "#d9ad52"
PAPER, SOIL, SEA, LAKE, RIVER, SEA_INK = "#f6edd3", "#f1e6c3", "#8db7c0", "#a9cdd1", "#4a86a0", "#173f52"
NIGHT, ROCK, STARLIGHT, ROAD = "#222d48", "#3d2e26", "#f7ebc8", "#6b3414"
# The blues come last, since a blue border looks like a river.
TINCTURES = ("#97252b", "#5f3379", "#8a4a12", "#1f5f45", "#7d2757", "#4d5416", "#155c66", "#24507f")
WASHES = {
    "forest": "#8fae62", "pines": "#7fa389", "jungle": "#5f9f62", "desert": "#edbd68", "marsh": "#86a88c",
    "ice": "#fbfeff", "plain": "#d3d286", "waste": "#ab9a85", "volcanoes": "#96796a", "hills": "#c9bb7a",
    "mountains": "#ad9870",
}  # fmt: skip
# The ground of a land that is chiefly of one cover.
SOILS = {
    "desert": "#f3d38c", "ice": "#eef5f8", "volcanoes": "#b29c8d", "jungle": "#a3c688", "marsh": "#b4c2a0",
    "waste": "#cfc2ae", "forest": "#d5dba6", "pines": "#cfdac0",
}  # fmt: skip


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
