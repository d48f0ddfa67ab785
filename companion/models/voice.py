"""The Piper voice in which the companion speaks. It was trained on public-domain recordings."""

from collections.abc import Callable
from pathlib import Path

from companion.models.cache import fetch

REPOSITORY = "rhasspy/piper-voices"
_MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
FILES = (_MODEL, f"{_MODEL}.json")


def fetch_voice(tell: Callable[[str], None]) -> Path:
    """The model's file. Its settings lie beside it, with ``.json`` added to the name."""
    return fetch(REPOSITORY, FILES, tell) / _MODEL
