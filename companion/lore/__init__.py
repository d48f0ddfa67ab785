"""Asking the lore store about a world, and handing that world on to a new game."""
