"""Turns sound into words and their probabilities, and words into sound. It knows no game."""
