"""Finds data/ and prompts/, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def shipped(*parts: str) -> Path:
    """The path of a shipped file, such as ``shipped("data", "book.toml")``."""
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent).joinpath(*parts)
