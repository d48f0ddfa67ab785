"""Moved to ``companion.advisor.chronicle.tones``."""

from companion.advisor.chronicle.tones import plain_tone, tone_names

__all__ = ["plain_tone", "tone_names"]
