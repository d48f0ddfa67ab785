"""What a reading does, apart from its wording, and the signs of doubt that come from the games' own phrases."""

from collections.abc import Hashable
from typing import Any

import msgspec

from companion.language.orders.filled import Lacking, Problem
from companion.language.readings import Reading, belongs
from companion.requests import Ask
from companion.rules import commands as c
from companion.rules.state import State

_NEVER_FREE = ("type", "role", "kind", "award")  # fields
_FREE = ("names", "description", "noun", "misheard")


def sense(reading: Reading, state: State) -> Hashable:
    """Equal for two readings that do the same, whatever their new names and dictated words."""
    free = {taken.fill.value for taken in reading.taken if taken.fill.free}
    closed = {value for _, value in reading.values if value not in free}

    def plain(value: Any, field: str = "") -> Hashable:
        if isinstance(value, dict):
            return tuple((key, plain(held, key)) for key, held in value.items() if key not in _FREE)
        if isinstance(value, list | tuple):
            return tuple(map(plain, value))
        return value if not isinstance(value, str) or value in closed or field in _NEVER_FREE else ""

    meaning, roll = reading.meaning, state.open_roll
    if isinstance(meaning, Lacking):
        return reading.phrase.does, meaning.label
    if isinstance(meaning, c.Throw) and roll and len(meaning.dice) == len(roll.dice_awaited):
        meaning = msgspec.structs.replace(
            meaning,
            dice=(),
            **{f"{side}_die": face for side, face in zip(roll.dice_awaited, meaning.dice, strict=True)},
        )
    return plain(msgspec.to_builtins(meaning))


def of_reading(reading: Reading, best: Reading, state: State) -> dict[str, float]:
    """``best`` is the cheapest reading of the same words. Whether a move is legal plays no part."""
    behind, meaning, roll = reading.cost - best.cost, reading.meaning, state.open_roll
    restated = isinstance(meaning, c.StateGoals) and roll and roll.goal("god" if meaning.god_goal else "shadow")
    return {
        "behind": behind,
        "second": min(1, behind / 0.3),
        "kindless": reading.lacks_kind,
        "pointless": type(meaning) is Problem,
        "lacking": isinstance(meaning, Lacking),
        "statement": reading.phrase.does == "record",
        "out_of_place": not belongs(reading.phrase, state),
        "unawaited": isinstance(meaning, c.Throw) and not _is_awaited(meaning, state),
        "restated": bool(restated),
        "inquiry": isinstance(meaning, Ask),
        "nobody_named": isinstance(meaning, c.GiveAwards) and all(taken.slot != "god" for taken in reading.taken),
    }


def _is_awaited(throw: c.Throw, state: State) -> bool:
    """Whether these are as many faces as are waited for, and faces of these dice."""
    faces = [face for face in (throw.god_die, throw.shadow_die, *throw.dice) if face is not None]
    if fight := state.open_fight:
        fitting = all(1 <= face <= die for face, die in zip(faces, fight.dice_needed, strict=False))
        return fitting and len(faces) in (0, len(fight.dice_needed))
    counted = state.open_roll is not None and len(throw.dice) in (0, 2, len(state.open_roll.dice_awaited))
    return counted and all(1 <= face <= state.setup.die for face in faces)
