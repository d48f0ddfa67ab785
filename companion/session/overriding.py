"""The last refusal that the GM may override. It is no part of the game, so it is kept beside the journal."""

from contextlib import suppress

import msgspec

from companion.files import write_atomically
from companion.rules.commands import Create
from companion.store.game import Game


class Refused(msgspec.Struct, frozen=True):
    command: Create
    at_step: tuple[int, ...]


class LastRefusal:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._path = game.folder and game.folder / "refused.json"
        self._refused: Refused | None = None
        if self._path:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                self._refused = msgspec.json.decode(self._path.read_bytes(), type=Refused)

    def _step(self) -> tuple[int, ...]:
        steps = self._game.snapshot.steps
        return steps[-1].entries if steps else ()

    def keep(self, command: Create | None) -> None:
        """Remembers a refused command. With ``None`` it deletes the file, and so any words in it."""
        self._refused = Refused(command, self._step()) if command else None
        with suppress(OSError):  # losing it costs only saying the command again
            if self._path and self._refused:
                write_atomically(self._path, msgspec.json.encode(self._refused), private=True)
            elif self._path:
                self._path.unlink(missing_ok=True)

    def overridden(self) -> Create | None:
        """The refused command with the GM's word on it, if the game has not moved on since."""
        if self._refused and self._refused.at_step == self._step():
            return msgspec.structs.replace(self._refused.command, override=True)
        return None
