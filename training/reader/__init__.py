"""Fits the reader's tagger on marked speaker turns. README.md has their notation."""
