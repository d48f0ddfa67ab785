"""Whisper, from its download to its decoder."""
