"""Who at the table is meant by the name on a post or a caption."""

import re
from typing import Literal

from rapidfuzz import fuzz, process

from companion.rules.state import State
from companion.rules.wording import name_key

Author = int | Literal["gm"]
_GM = ("GM", "DM", "game master", "dungeon master", "narrator", "referee", "table")
_NEAR = 80  # of 100
_TWO_NAMES = re.compile(r"([^(<\[]+?)\s*(?:[(<\[]|\s[/|]\s|\bas\s)(?:as\s)?\s*([^()<>\[\]]+[)>\]]|\S+)")
_TAGS = re.compile(r"""^["'~@\s]+|(?:#\d{4}|["'\s)>\]])+$""")


def author_of(state: State, name: str, *, near: bool = True) -> Author | None:
    """A god, a player or the GM. "Ana (Vael)" and "Ana <ana@example.org>" are known by either part."""
    known: dict[str, Author] = {name_key(title): "gm" for title in _GM}
    known |= {name_key(alias): god.id for god in state.gods for alias in (*god.former_names, god.player) if alias}
    known |= {name_key(god.name): god.id for god in state.gods}
    both = _TWO_NAMES.fullmatch(name)
    parts = [name_key(_TAGS.sub("", part)) for part in (name, *(both.groups() if both else ()))]
    gods = {name_key(god.name) for god in state.gods}
    if exact := sorted((part for part in parts if part in known), key=lambda part: part not in gods):
        return known[exact[0]]
    alike = [key for key in known if near and abs(len(key) - len(parts[0])) <= 1]
    found = process.extract(parts[0], alike, scorer=fuzz.ratio, score_cutoff=_NEAR)
    return known[found[0][0]] if len({known[key] for key, _, _ in found}) == 1 else None


def owner_of(state: State, account: str) -> Author | None:
    """As ``author_of``, for the name of an account: "Ana Silva", "Silva, Ana", "ana_92" and "Ana's iPad" are Ana."""
    if (author := author_of(state, account[:200])) is not None:
        return author
    words = re.findall(r"[^\W\d_]+", re.split("[<(]", account[:200])[0].rpartition(",")[2] or account[:200])
    first = name_key(words[0]) if words else None
    alone = len(words) == 1  # so that Ana Lopez is not taken for the player Ana Silva
    players = [(god.id, god.player.split()) for god in state.gods if god.player]
    owners = [id for id, names in players if name_key(names[0]) == first and (alone or len(names) == 1)]
    return owners[0] if len(owners) == 1 else None
