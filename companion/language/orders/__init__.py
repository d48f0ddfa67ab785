"""From a matched phrase to what it means."""

from msgspec.structs import replace

from companion.language.orders import amending, buying, creation, history, records, shadows
from companion.language.orders.filled import MEANINGS, Filled, Lacking, Meaning, Missing, Problem, Unmeant, missing
from companion.store.snapshot import Snapshot

# Importing a module registers its meanings.
__all__ = ["amending", "buying", "completed", "creation", "history", "mean", "records", "shadows"]

_NEVER_GUESSED = ("god", "rival", "thing", "foe", "bearer", "meddler")  # a name that was not caught has no default


def completed(lacking: Lacking, answer: int | str, snapshot: Snapshot) -> Meaning | None:
    values = (*lacking.values, (lacking.label, answer), (f"answered {lacking.label}", ""))
    return mean(lacking.does, Filled(values, snapshot, lacking.voice))


def mean(does: str, filled: Filled) -> Meaning | None:
    try:
        for label in _NEVER_GUESSED:
            if filled.has(f"unknown {label}") and not filled.has(f"answered {label}"):
                missing(label)
        return MEANINGS[does](filled)
    except Missing as part:
        return replace(part.lacking, does=does, values=filled.values, voice=filled.voice)
    except Unmeant as unmeant:
        return Problem(str(unmeant)) if str(unmeant) else None
