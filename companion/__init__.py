"""Table Companion: a listening scribe for the games Creation and Shadows.

The public Python surface is what ``__all__`` lists. Every submodule is internal.
"""

from os import PathLike, environ
from pathlib import Path
from typing import Any

from companion.errors import CompanionError

__all__ = ["CompanionError", "status"]

# Both libraries report to their makers unless told not to, and read this when they are first imported.
environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# The garbage collector walks every item of every version of pyrsistent's C vector, and undo keeps all the versions.
environ.setdefault("PYRSISTENT_NO_C_EXTENSION", "1")


def status(game: str | PathLike[str]) -> dict[str, Any]:
    """What ``companion status GAME --json`` prints. Safe while the game is being played."""
    from companion.store.game import read_game
    from companion.store.status import status_of

    return status_of(read_game(Path(game)))
