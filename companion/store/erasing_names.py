"""Carries out "forget the name": puts a stand-in for it in the record and in all words that mention it."""

import re
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

# The fields that can hold a name. Others hold the rules' own terms, which a name such as "the Land" must not change.
_NAMING = frozenset({
    "name", "names", "former_names", "sounds_like", "sound", "player", "shadow", "meddlers", "deity", "prophecy",
    "world", "place", "target", "maker", "subject", "object", "text", "texts", "title", "quote", "facts", "lore",
    "noun", "description", "flaw", "why", "reason", "fate", "lapsed", "god_goal", "shadow_goal", "portfolio",
    "appearance", "personality", "bounds", "disputes", "tone", "doubts",
})  # fmt: skip

T = TypeVar("T")


def without_name(value: T, name: str, stand_in: str) -> T:
    """A copy of a text, a journal's line or a tuple of them. The name is found as whole words, in any letter case."""
    bare = re.sub(r"(?i)^the\s+(?=\S)", "", name)
    # A script without spaces has no edges of words to look for.
    edge = ("", "") if re.search("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]", bare) else (r"(?<!\w)", r"(?!\w)")
    pattern = re.compile(rf"{edge[0]}{re.escape(bare)}{edge[1]}", re.IGNORECASE)

    def cleared(part: Any, naming: bool) -> Any:
        if isinstance(part, str):
            return pattern.sub(stand_in, part) if naming else part
        if isinstance(part, tuple):
            return tuple(cleared(item, naming) for item in part)
        if isinstance(part, Struct):
            return replace(part, **{field: cleared(item, field in _NAMING) for field, item in asdict(part).items()})
        return part

    return cleared(value, True)  # type: ignore[no-any-return]
