"""From a matched phrase to what it means."""

from companion.language.orders import creation, history, records, shadows
from companion.language.orders.filled import MEANINGS, Filled, Meaning, Problem, Unmeant

__all__ = ["creation", "history", "mean", "records", "shadows"]  # importing a module registers its meanings


def mean(does: str, filled: Filled) -> Meaning | None:
    try:
        return MEANINGS[does](filled)
    except Unmeant as unmeant:
        return Problem(str(unmeant)) if str(unmeant) else None
