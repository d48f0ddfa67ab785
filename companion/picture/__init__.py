"""Draws a plain description of a world (world.py) as an old chart in SVG (sheet.py)."""

from companion.picture.palette import colour, initials

__all__ = ["colour", "initials"]
