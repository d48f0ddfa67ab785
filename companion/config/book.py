"""The book's own prices and awards, from which a table's house rules depart."""

import tomllib
from functools import cache

import msgspec

from companion.rules.book import Book
from companion.shipped import shipped


@cache
def load_book() -> Book:
    raw = tomllib.loads(shipped("data", "book.toml").read_text("utf-8"))
    return msgspec.convert(raw, Book, str_keys=True)
