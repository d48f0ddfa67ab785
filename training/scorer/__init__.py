"""Fits the scorer of speech, whose weights are in data/scorers/."""
