"""The voices that a table has chosen to have learnt: numbers, in one file that nothing else reads."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from companion.errors import CompanionError
from companion.files import write_atomically

VOICES = "voices.json"


class Voice(msgspec.Struct, frozen=True):
    model: str  # what measured it; another's numbers mean nothing
    seconds: float  # of speech
    numbers: tuple[float, ...]


def read_voices(folder: Path) -> dict[str, Voice]:
    """Returns a game's learnt voices by seat: a god's number, or "gm"."""
    path = folder / VOICES
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Voice])
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise CompanionError(f"Cannot read {path} ({error}). Delete it, and learn the voices again.") from None


def write_voices(folder: Path, voices: Mapping[str, Voice]) -> None:
    """Saves a game's learnt voices, or deletes the file if there are none."""
    try:
        for left_by_a_crash in folder.glob(f".{VOICES}.*.tmp"):
            left_by_a_crash.unlink()
        if voices:
            write_atomically(folder / VOICES, msgspec.json.encode(voices), private=True)
        else:
            (folder / VOICES).unlink(missing_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot change {folder / VOICES}: {error.strerror}. Mend that, and try again.") from None
