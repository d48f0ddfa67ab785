"""The world as one SVG picture, for the screen and for the book."""

from collections.abc import Sequence

from companion.picture.layout import lay_out
from companion.picture.legend import Legend
from companion.picture.painting import paint
from companion.picture.palette import colour, initials
from companion.picture.realms import Drawn

__all__ = ["Drawn", "colour", "draw_world", "initials"]


def draw_world(
    things: Sequence[Drawn], makers: Sequence[str], width: int = 1200, height: int = 700, dark: bool = True
) -> str:
    """Self-contained inline SVG. ``things`` are in order of making; a maker not in ``makers`` is drawn in grey."""
    legend = Legend(things, makers, width, height, dark)
    return paint(lay_out(things, width, height - legend.height), legend, width, height, dark)
