"""Fits the small weights in data/. Nothing here is installed with the companion."""
