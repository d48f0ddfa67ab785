"""A game in memory at the moment when something is said, and what a line does there as text."""

import json
from functools import cache
from typing import Any, NamedTuple

from companion.language.candidates import TALK, Candidate
from companion.language.moves import Moves

from companion.config.table_file import setup_from
from companion.nlu.context import Mood
from companion.nlu.lexicon.names import Cast
from companion.session.table import Table
from companion.store.game import Game, header_for
from companion.store.snapshot import Snapshot, opening
from companion.understand.decisions import Input


class Scene(NamedTuple):
    table: str  # a table file's keys, as JSON
    before: tuple[str, ...] = ()
    soon: bool = True  # the line comes right after the last one

    def grammar(self, *, spoken: bool = False, typed: bool = False) -> Moves:
        mood = _reached(self.table, self.before, typed)[1]
        mood = mood if self.soon else mood._replace(lead=None, at_once=typed)
        return Moves(_cast(self.table, self.before, typed), mood._replace(spoken=spoken))


def scene(table: dict[str, Any], *before: str, soon: bool = True) -> Scene:
    return Scene(json.dumps(table), before, soon)


def played(table: dict[str, Any], *lines: str) -> Snapshot:
    return _played(json.dumps(table), lines)


@cache
def _played(table: str, lines: tuple[str, ...]) -> Snapshot:
    if not lines:
        return opening(header_for(setup_from(json.loads(table))))
    return _reached(table, lines, False)[0]


@cache
def _reached(table: str, lines: tuple[str, ...], typed: bool) -> tuple[Snapshot, Mood]:
    # Lines are replayed from one that calls the companion, so that no answer is parted from its question.
    wake_word = _played(table, ()).state.setup.wake_word
    start = max((at for at, line in enumerate(lines[: -1 or None]) if line.startswith(wake_word)), default=0)
    playing = Table(Game(_played(table, lines[:start])), clock=lambda: 0.0)
    for line in lines[start:]:
        playing.hear(line)
    return playing.game.snapshot, playing.mood(Input("", "keyboard" if typed else "voice"))


@cache
def _cast(table: str, lines: tuple[str, ...], typed: bool) -> Cast:
    return Cast(_reached(table, lines, typed)[0])


def plainly(line: str, grammar: Moves) -> Candidate:
    """What a line in the grammar's own words does, with no scorer: its exact reading, or else no move."""
    found = grammar.parse(line, by_sound=False)
    exact = [each for each in found if each.features.get("exact") and not each.features.get("unawaited")]
    return (
        exact[0] if exact else next((each for each in found if each.meaning is None and each.intent != TALK), found[0])
    )
