"""A real evening on a scratch game, with sound fed to it as the microphone or a recording would."""

import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from companion.audio.health import Health
from companion.audio.sound import RATE, Samples
from companion.config.settings import Settings, load_settings
from companion.config.table_file import setup_from
from companion.hearing.improving import Improver
from companion.hearing.listener import Listener
from companion.models.whisper import fetch_model, find_model
from companion.moment import Moment, Reply
from companion.session.evening import Evening
from companion.speech.whisper.careful import CarefulRecognizer
from companion.speech.whisper.recognizer import WhisperRecognizer
from companion.store.game import SavedGame, create_game
from companion.store.snapshot import Snapshot

_BLOCK = 512


@cache
def recognizer(model: str) -> WhisperRecognizer:
    return WhisperRecognizer(find_model(model) or fetch_model(model, print))


@cache
def careful_recognizer(model: str, quick: str) -> CarefulRecognizer:
    return CarefulRecognizer(find_model(model) or fetch_model(model, print), recognizer(quick))


class Seated:
    def __init__(self, evening: Evening, *, improving: bool) -> None:
        self.evening = evening
        self.written_at: list[float] = []
        self.replies: list[Reply] = []
        self._steps, self._passage = len(self.snapshot.steps), self.snapshot.state.open_passage
        settings = load_settings()
        careful = partial(careful_recognizer, settings.careful_model, settings.speech_model)
        has_careful = settings.careful_model != "none"
        self.improver = Improver(evening, careful if improving and has_careful else None)
        self.listener = Listener(
            evening, recognizer(settings.speech_model), careful if has_careful else None, self.improver
        )
        evening.table.keep_time_by(lambda: self.listener.segmenter.now)
        evening.watchers.append(self._note)

    @property
    def snapshot(self) -> Snapshot:
        return self.evening.game.snapshot

    def _note(self, moment: Moment) -> None:
        self.replies += moment.replies_since(len(self.replies))
        if len(moment.snapshot.steps) != self._steps or moment.snapshot.state.open_passage is not self._passage:
            self._steps, self._passage = len(moment.snapshot.steps), moment.snapshot.state.open_passage
            self.written_at.append(time.perf_counter())

    def hear(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.evening.submit(partial(self.evening.table.hear, line)).result()

    def play(self, samples: Samples, *, live: bool = False) -> float:
        """Returns when the sound began. Live, no block is fed before its time."""
        self.listener.health = Health() if live else None
        began, size = time.perf_counter(), _BLOCK if live else RATE // 4
        for at in range(0, len(samples), size):
            if live:
                time.sleep(max(0, began + (at + size) / RATE - time.perf_counter()))
            self.listener.feed(samples[at : at + size])
        self.listener.flush()
        return began


@contextmanager
def seated(table: dict[str, Any], said: Iterable[str], *, improving: bool = False) -> Iterator[Seated]:
    """A game in which ``said`` has been said as text, and which has then been stopped and started again.

    Hearing kept words again changes only spelling, so it is left out unless it is asked for.
    """
    with tempfile.TemporaryDirectory() as name:
        create_game(Path(name), setup_from(table))
        with SavedGame(Path(name)) as game:
            earlier = Evening(game, Settings())
            for line in said:
                earlier.table.hear(line)
            earlier.close()
        with seated_at(Path(name), improving=improving) as table_in_play:
            yield table_in_play


@contextmanager
def seated_at(folder: Path, *, improving: bool) -> Iterator[Seated]:
    with SavedGame(folder) as game:
        evening = Evening(game, Settings())
        loop = threading.Thread(target=evening.run)
        loop.start()
        try:
            yield Seated(evening, improving=improving)
        finally:
            evening.end()
            loop.join()
            evening.close()
