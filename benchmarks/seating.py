"""A real evening on a scratch game, with sound fed to it as the microphone or a recording would."""

import tempfile
import threading
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from companion.audio.health import Health
from companion.audio.sound import RATE, Samples
from companion.config.settings import Settings
from companion.config.table_file import setup_from
from companion.moment import Moment, Reply
from companion.session.evening import Evening
from companion.session.listening import Listening
from companion.speech.speech import Recogniser
from companion.speech.utterances import Utterances
from companion.speech.whisper.models import get_models
from companion.store.game import SavedGame, create_game
from companion.store.snapshot import Snapshot

GAMES = Path(__file__).parent / "games"
_BLOCK = 512


class Script(NamedTuple):
    table: str
    lines: list[str]


def read_script(name: str) -> Script:
    table, lines = (GAMES / f"{name}.txt").read_text("utf-8").split("\n---\n")
    return Script(table, lines.splitlines())


@cache
def recogniser() -> Recogniser:
    loaded = Recogniser(get_models(Settings(), print, insist=True))
    loaded.careful()
    return loaded


class Seated:
    def __init__(self, evening: Evening) -> None:
        self.evening = evening
        self.written_at: list[float] = []
        self.replies: list[Reply] = []
        self._steps, self._passage = len(self.snapshot.steps), self.snapshot.state.open_passage
        self._listening = Listening(evening, recogniser())
        self._utterances = Utterances(recogniser(), self._listening)
        evening.table.keep_time_by(lambda: self._utterances.now)
        evening.watchers.append(self._note)

    @property
    def snapshot(self) -> Snapshot:
        return self.evening.game.snapshot

    def _note(self, moment: Moment) -> None:
        self.replies += moment.replies_since(len(self.replies))
        if len(moment.snapshot.steps) != self._steps or moment.snapshot.state.open_passage is not self._passage:
            self._steps, self._passage = len(moment.snapshot.steps), moment.snapshot.state.open_passage
            self.written_at.append(time.perf_counter())

    def hear(self, lines: list[str]) -> None:
        for line in lines:
            self.evening.submit(partial(self.evening.table.hear, line)).result()

    def play(self, samples: Samples, *, live: bool = False) -> float:
        """Returns when the sound began. Live, no block is fed before its time."""
        self._listening.health = Health() if live else None
        began, size = time.perf_counter(), _BLOCK if live else RATE // 4
        for at in range(0, len(samples), size):
            if live:
                time.sleep(max(0, began + (at + size) / RATE - time.perf_counter()))
            self._utterances.feed(samples[at : at + size])
        self._utterances.flush()
        return began

    def finish(self) -> None:
        self._listening.improver.finish()


@contextmanager
def seated(table: str, said: list[str]) -> Iterator[Seated]:
    """A game in which ``said`` has been said as text, and which has then been stopped and started again."""
    with tempfile.TemporaryDirectory() as name:
        create_game(Path(name), setup_from({"seed": 3} | tomllib.loads(table)))
        with SavedGame(Path(name)) as game:
            earlier = Evening(game, Settings())
            for line in said:
                earlier.table.hear(line)
            earlier.close()
            evening = Evening(game, Settings())
            loop = threading.Thread(target=evening.run)
            loop.start()
            try:
                yield Seated(evening)
            finally:
                evening.end()
                loop.join()
                evening.close()
