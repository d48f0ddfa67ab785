"""Words that a speech model may write for an invented name, and that must never become one that way."""

import re
from functools import cache

from companion.shipped import shipped


@cache
def _pattern() -> re.Pattern[str]:
    lines = shipped("data", "obscenities.txt").read_text("utf-8").splitlines()
    words = (re.escape(line).replace(r"\*", r"\w*") for line in lines if not line.startswith("#"))
    return re.compile(rf"(?i)\b(?:{'|'.join(words)})(?:e?s)?\b|\w\*+")


def is_obscene(name: str) -> bool:
    """A word that is starred out counts too."""
    return _pattern().search(name) is not None
