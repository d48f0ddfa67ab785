"""An era's chronicle: its record, the plain telling of it, and a model's telling checked against it."""
