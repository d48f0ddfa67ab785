"""Plays a transcript at the table, as if it were heard."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import msgspec

from companion.english.wording import name_key
from companion.errors import CompanionError
from companion.files import read_text
from companion.nlu import calls_by_name
from companion.rules.state import State
from companion.session.authors import owner_of
from companion.session.evening import Evening
from companion.session.speakers import name_of
from companion.store.snapshot import Snapshot
from companion.transcripts.cues import lines_of
from companion.transcripts.standard_input import batches
from companion.transcripts.utterances import Sort, Transcript, Utterance
from companion.understand.decisions import Input

_ABOUT_ADVICE = re.compile("suggest|accept|dismiss|chronicle", re.I)


def open_transcript(evening: Evening, path: Path) -> Callable[[], None]:
    """Reads a file, and so checks it, now. Returns what plays it. Standard input is played as it arrives."""
    piped = str(path) == "-"
    parts = batches() if piped else [_read(path)]

    def play() -> None:
        entry = evening.game.snapshot.entry
        answered = _play(evening, utterances_of(parts, lambda: evening.game.snapshot.state))
        if not (piped or answered or entry != evening.game.snapshot.entry):
            evening.notify(_unheeded(path, evening.game.snapshot))
        evening.wait_for_advice()

    return play


def utterances_of(parts: Iterable[list[str]], state: Callable[[], State]) -> Iterable[Utterance]:
    """Reads a transcript for this table. A speaker is given as their god's name or "GM", and a stranger as written."""

    def sort_of(name: str) -> Sort:
        if (seat := owner_of(state(), name)) is None:
            return None
        return "god" if seat != "gm" and name_key(name) == name_key(state().gods[seat].name) else "person"

    transcript = Transcript(sort_of, lambda words: calls_by_name(words[:200], state().setup.wake_word))
    for utterance in transcript.utterances(parts):
        seat = owner_of(state(), utterance.speaker) if utterance.speaker else None
        yield utterance if seat is None else utterance._replace(speaker=name_of(state(), seat))


def _read(path: Path) -> list[str]:
    try:
        return lines_of(read_text(path, "transcript"))
    except (msgspec.DecodeError, RecursionError) as error:
        raise CompanionError(f"The transcript {path} is not Whisper's JSON ({error}). Save it as SRT.") from None


def _unheeded(path: Path, snapshot: Snapshot) -> str:
    wake_word = snapshot.state.setup.wake_word
    if not snapshot.margins.listening:
        return f'Nothing in {path} was played: the companion is not listening, until "{wake_word}, start listening".'
    return f'Nothing in {path} was for the companion, so nothing has changed. A command begins with "{wake_word}".'


def _play(evening: Evening, lines: Iterable[Utterance]) -> bool:
    """Whether any line got a reply. The table keeps the transcript's time, where it has any."""
    table, began, answered = evening.table, evening.table.clock(), False
    for words, speaker, times in lines:
        if _ABOUT_ADVICE.search(words):
            evening.wait_for_advice()  # a file runs faster than a table
        if span := times and (began + times[0], began + times[1]):
            evening.submit(partial(setattr, table, "clock", partial(float, span[1])))
        taken = evening.submit(partial(table.take, Input(words, "voice", speaker, span)))
        answered |= bool(taken.exception() or taken.result())
    return answered
