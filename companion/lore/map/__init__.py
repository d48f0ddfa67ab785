"""Turns the lore into the plain description that the map is drawn from."""

from companion.lore.map.description import describe

__all__ = ["describe"]
