"""A game in memory at the moment when something is said."""

import json
from functools import cache
from typing import Any, NamedTuple

from companion import nlu
from companion.config.table_file import setup_from
from companion.session.moves import Moves
from companion.session.table import Table
from companion.store.game import Game, header_for
from companion.store.snapshot import Snapshot, opening
from companion.understand.decisions import Input


class Scene(NamedTuple):
    table: str  # a table file's keys, as JSON
    before: tuple[str, ...] = ()
    soon: bool = True  # the line comes right after the last one

    def grammar(self) -> Moves:
        """Returns the moves that speech may be at this moment."""
        context = _reached(self.table, self.before)[1]._replace(medium="speech")
        if not self.soon:
            return Moves(context._replace(earlier=None, at_once=False))
        return Moves(context._replace(earlier=context.earlier and context.earlier._replace(soon=True)))


def scene(table: dict[str, Any], *before: str, soon: bool = True) -> Scene:
    return Scene(json.dumps(table), before, soon)


def played(table: dict[str, Any], *lines: str) -> Snapshot:
    return _played(json.dumps(table), lines)


@cache
def _played(table: str, lines: tuple[str, ...]) -> Snapshot:
    if not lines:
        return opening(header_for(setup_from(json.loads(table))))
    return _reached(table, lines)[0]


@cache
def _reached(table: str, lines: tuple[str, ...]) -> tuple[Snapshot, nlu.Context]:
    # Lines are replayed from one that calls the companion, so that no answer is parted from its question.
    wake_word = _played(table, ()).state.setup.wake_word
    start = max((at for at, line in enumerate(lines[: -1 or None]) if line.startswith(wake_word)), default=0)
    playing = Table(Game(_played(table, lines[:start])), clock=lambda: 0.0)
    for line in lines[start:]:
        playing.hear(line)
    return playing.game.snapshot, playing.context(Input(""))
