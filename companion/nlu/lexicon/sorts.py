"""Which sort of entry a noun stands for, by data/sorts.toml."""

import tomllib
from functools import cache
from typing import cast

from companion.english.wording import plural
from companion.rules.history import EntryKind
from companion.shipped import shipped


@cache
def _groups() -> dict[str, tuple[str, str]]:
    """Each form of a noun, with its singular and its group in the file."""
    listed: dict[str, str] = tomllib.loads(shipped("data", "sorts.toml").read_text("utf-8"))
    found = {noun: (noun, group) for group, nouns in listed.items() for noun in nouns.split()}
    return {plural(noun): meant for noun, meant in found.items()} | found


def sort_of(noun: str) -> tuple[str, EntryKind] | None:
    """Returns a noun's singular and its sort, if it is a known one."""
    singular, group = _groups().get(noun.lower(), ("", ""))
    return (singular, cast(EntryKind, "person" if group == "ruler" else group)) if group else None


def is_title(word: str) -> bool:
    """Whether a word is one that stands before a person's name, as "Queen" and "captain" do."""
    return _groups().get(word.lower(), ("", ""))[1] in ("ruler", "person")


def is_ruler(word: str) -> bool:
    return _groups().get(word.lower(), ("", ""))[1] == "ruler"
