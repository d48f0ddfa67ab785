"""Who at the table is meant by the name on a post or a caption. Names match by whole words, never by likeness."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from companion.english.wording import name_key
from companion.rules.state import State

Author = int | Literal["gm"]
_GM = ("GM", "DM", "game master", "dungeon master", "narrator", "referee", "table")
_TWO_NAMES = re.compile(r"([^(<\[]+?)\s*(?:[(<\[]|\s[/|]\s|\bas\s)(?:as\s)?\s*([^()<>\[\]]+[)>\]]|\S+)")
_TAGS = re.compile(r"""^["'~@\s]+|(?:#\d{4}|["'\s)>\]])+$""")


def author_of(state: State, name: str) -> Author | None:
    """Finds the god, player or GM of this name. "Ana (Vael)" and "Ana <ana@example.org>" are known by either part."""
    known: dict[str, Author] = {name_key(title): "gm" for title in _GM}
    known |= {name_key(alias): god.id for god in state.gods for alias in (*god.former_names, god.player) if alias}
    known |= {name_key(god.name): god.id for god in state.gods}
    both = _TWO_NAMES.fullmatch(name)
    parts = [name_key(_TAGS.sub("", part)) for part in (name, *(both.groups() if both else ()))]
    gods = {name_key(god.name) for god in state.gods}
    exact = sorted((part for part in parts if part in known), key=lambda part: part not in gods)
    return known[exact[0]] if exact else None


def owner_of(state: State, account: str) -> Author | None:
    """Returns whose an account is, by its name: "Ana Silva", "Silva, Ana", "ana_92" and "Ana's iPad" are Ana's."""
    if (author := author_of(state, account[:200])) is not None:
        return author
    words = _words(account)
    owners = {
        name_key(god.player): god.id
        for god in state.gods
        # Ana Lopez is not the player Ana Silva.
        if (names := god.player.split()) and words[:1] == [name_key(names[0])] and 1 in (len(words), len(names))
    }
    return next(iter(owners.values())) if len(owners) == 1 else None


def namesakes(state: State, accounts: Iterable[str]) -> dict[str, list[str]]:
    """Finds the accounts that fit one player by first name and differ in the next. Each is given with its group."""
    groups: defaultdict[Author, list[str]] = defaultdict(list)
    for account in sorted(accounts):
        owner, surname = owner_of(state, account), _words(account)[1:2]
        if owner is not None and author_of(state, account[:200]) is None and surname and len(surname[0]) > 1:
            groups[owner].append(account)
    clashing = (group for group in groups.values() if len({_words(account)[1] for account in group}) > 1)
    return {account: group for group in clashing for account in group}


def _words(account: str) -> list[str]:
    name = re.split("[<(]", account[:200])[0].rpartition(",")[2] or account[:200]
    return [name_key(word) for word in re.findall(r"[^\W\d_]+", name)]
