"""Sound into the table, from a recording, the microphone or a browser. Capture never waits for recognition."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from queue import Empty, Full, Queue
from typing import TYPE_CHECKING, NamedTuple

from companion.audio.health import DEAD, Health
from companion.audio.microphone import Microphone
from companion.audio.sound import Funnel, Samples, loudness
from companion.audio.stream_clock import StreamClock
from companion.errors import CompanionError
from companion.hearing.improving import Improver
from companion.models.voice import fetch_voice
from companion.models.whisper import Models, find_model, get_models
from companion.session.evening import Evening
from companion.speech.recognizer import Recognizer

if TYPE_CHECKING:
    from companion.hearing.listener import Listener
    from companion.hearing.own_voice import LiveVoice

_MOST_BLOCKS = 4_000  # about two minutes; sound beyond that is dropped, and the table is told
_BROWSER_HOLDS = 2.0  # seconds for which a browser's sound keeps the microphone out
_STREAM_ENDS = 0.7
_LOADED: dict[tuple[Path, Recognizer | None], Recognizer] = {}
_LOADING = threading.Lock()


class Block(NamedTuple):
    samples: Samples
    rate: int
    at: float
    overflow: bool = False


class Ear:
    def __init__(self, evening: Evening) -> None:
        self.level = 0.0
        self._evening = evening
        self._blocks: Queue[Block] = Queue(_MOST_BLOCKS)
        self._microphone: Microphone | None = None
        self._models: Models | None = None
        self._improver: Improver | None = None
        self._hearing: threading.Thread | None = None
        self._starting = threading.Lock()
        self._finishing = threading.Event()
        self._closed = self._dropped = self._fetching = self._deaf = False
        self._browser_until = 0.0

    def play_recording(self, path: Path) -> Callable[[], None]:
        """Opens the file and the models now, and returns what plays it."""
        from companion.audio.recordings import open_recording

        blocks = open_recording(path)
        self._get_models(_to_stderr)
        return partial(self._play, blocks, self._listener(self._evening.table.clock()))

    def _play(self, blocks: Iterator[Samples], listener: "Listener") -> None:
        self._hearing = threading.current_thread()
        entry = self._evening.game.snapshot.entry
        self._evening.submit(partial(self._evening.table.keep_time_by, lambda: listener.segmenter.now))
        try:
            for block in blocks:
                if self._finishing.is_set():
                    break
                self.level = loudness(block)
                listener.feed(block)
        finally:
            listener.flush()
            self._finish_improving()
            self._evening.wait_for_advice()
        if not listener.was_addressed and self._evening.game.snapshot.entry == entry:
            self._evening.notify(_nothing_for_us(listener.speech, self._evening.game.snapshot.state.setup.wake_word))

    def open_microphone(self) -> bool:
        """Whether there is one. If not, the table is told how to get one, and plays on."""
        microphone = Microphone(self._evening.settings.microphone, self._from_microphone, self._evening.notify)
        self._deaf = self._hearing is None  # nothing is heard during a download
        try:
            microphone.open()
            self._get_models(_to_stderr)
        except CompanionError as error:
            microphone.close()
            self._evening.notify(f"{error} Meanwhile, type your commands, or let the table's screen listen.")
            return False
        finally:
            self._deaf = False
        self._microphone = microphone
        self._start()
        return True

    def toggle(self) -> None:
        """The key that closes the microphone altogether, a browser's too, and opens it again."""
        self._closed = not self._closed and self._hearing is not None
        if not self._closed:
            self._evening.set_ear("open" if self.open_microphone() or self._hearing else "none")
            return
        if self._microphone:
            self._microphone.close()
        self._microphone, self.level = None, 0.0
        self._evening.set_ear("closed")

    def from_browser(self, samples: Samples, rate: int) -> None:
        self._browser_until = time.monotonic() + _BROWSER_HOLDS
        self._start()
        self._capture(samples, rate, False)

    def finish(self) -> None:
        self._finishing.set()
        if self._microphone:
            self._microphone.close()
        hearing = self._hearing if self._hearing is not threading.current_thread() else None
        while hearing and hearing.is_alive() and (self._models or not self._fetching):  # a download is not waited for
            hearing.join(0.1)

    def _from_microphone(self, samples: Samples, rate: int, overflow: bool) -> None:
        if time.monotonic() > self._browser_until:
            self._capture(samples, rate, overflow)

    def _capture(self, samples: Samples, rate: int, overflow: bool) -> None:
        now = time.monotonic()
        if self._closed or self._finishing.is_set() or self._deaf:
            return
        self.level = max(loudness(samples), self.level * 0.85)
        try:
            self._blocks.put_nowait(Block(samples, rate, now, overflow))
        except Full:
            self._dropped = True

    def _start(self) -> None:
        with self._starting:
            if not self._hearing:
                self._hearing = threading.Thread(target=self._hear, name="hearing", daemon=True)
                self._evening.submit(self._evening.table.pause)  # a forgotten "done" must not record the new evening
                self._hearing.start()

    def _get_models(self, tell: Callable[[str], None]) -> Models:
        """The voice comes with the first download, so that a later start needs no network."""
        if self._models:
            return self._models
        settings = self._evening.settings

        def fetching(text: str) -> None:
            self._fetching = True
            tell(text)

        is_first = not find_model(settings.speech_model)
        models = get_models(settings, fetching)
        if is_first and self._fetching:
            try:
                fetch_voice(tell)
            except CompanionError as error:
                tell(f"{error} Play goes on without it, until `companion doctor` fetches it.")
        self._models = models
        return models

    def _listener(self, now: float) -> "Listener":
        models = self._get_models(self._evening.notify)
        from companion.hearing.listener import Listener  # only now, when its libraries are known to load

        load_careful = partial(_loaded, models.careful, _loaded(models.quick)) if models.careful else None
        self._improver = self._improver or Improver(self._evening, load_careful)
        return Listener(self._evening, _loaded(models.quick), load_careful, self._improver, now)

    def _hear(self) -> None:
        try:
            listener = self._listener(time.monotonic())
        except Exception as error:
            self._closed = True
            self._evening.notify(f"Hearing did not start: {error} Play goes on by keyboard.")
            return
        health = Health()
        self._evening.set_ear("open")
        self._evening.notify(f'Listening. Begin with "{self._evening.game.snapshot.state.setup.wake_word}".')
        from companion.hearing.own_voice import LiveVoice

        voice = LiveVoice(self._evening)
        failed = False
        while True:
            try:
                self._follow(listener, health, voice)
                break
            except Exception as error:
                if not failed:
                    self._evening.notify(
                        f"Hearing failed ({type(error).__name__}) and has started again. Typing works too."
                    )
                failed, listener = True, self._listener(time.monotonic())
        voice.close()
        self._finish_improving()

    def _follow(self, listener: "Listener", health: Health, voice: "LiveVoice") -> None:
        funnel: Funnel | None = None
        listener.health, listener.own_voice, segmenter = health, voice, listener.segmenter
        clock = StreamClock()
        while not (self._finishing.is_set() and self._blocks.empty()):
            try:
                block = self._blocks.get(timeout=_STREAM_ENDS)
            except Empty:
                self.level, funnel = 0.0, None
                listener.flush()
                continue
            if not funnel or funnel.rate != block.rate or abs(block.at - segmenter.now) > _STREAM_ENDS * 2:
                listener.flush()
                funnel, clock, segmenter.now = Funnel(block.rate), StreamClock(), block.at
                voice.restart()
            dropped, self._dropped = self._dropped, False
            for fault in health.check(block.samples, block.rate, block.overflow or dropped):
                self._evening.notify(fault)
                if fault == DEAD and self._microphone:
                    threading.Thread(target=self._microphone.reopen, daemon=True).start()
            origin = clock.origin(block.at, len(block.samples) / block.rate)
            listener.feed(voice.cancel(funnel.pour(block.samples), origin))
        listener.flush()

    def _finish_improving(self) -> None:
        if self._improver:
            self._improver.finish()


def _nothing_for_us(speech: float, wake_word: str) -> str:
    if not speech:
        return "No speech was heard in the recording, so nothing has changed. Check that it plays, and how loudly."
    return f'Nothing in the recording was for me, so nothing has changed. A command holds the word "{wake_word}".'


def _loaded(model: Path, quick: Recognizer | None = None) -> Recognizer:
    """The quick model or, given that, the careful one."""
    from companion.speech.whisper.careful import CarefulRecognizer
    from companion.speech.whisper.recognizer import WhisperRecognizer

    with _LOADING:  # two threads want the careful model, and two copies would not fit
        if (model, quick) not in _LOADED:
            _LOADED[model, quick] = CarefulRecognizer(model, quick) if quick else WhisperRecognizer(model)
        return _LOADED[model, quick]


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
