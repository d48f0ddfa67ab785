"""An old world as the start of a new game."""
