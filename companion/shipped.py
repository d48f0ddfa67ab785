"""Finds data/ and prompts/, in a wheel or in a checkout."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from companion.rules.book import Book

_PACKAGE = Path(__file__).parent


def shipped(*parts: str) -> Path:
    """The path of a shipped file, such as ``shipped("data", "book.toml")``."""
    in_wheel = _PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent).joinpath(*parts)


@cache
def load_book() -> Book:
    raw = tomllib.loads(shipped("data", "book.toml").read_text("utf-8"))
    return msgspec.convert(raw, Book, str_keys=True)
