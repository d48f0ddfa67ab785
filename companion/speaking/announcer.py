"""Watches the table, and plays each reply's cue on a thread of its own."""

import threading
import time
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Protocol

from companion.audio.chimes import chime
from companion.audio.sound import RATE, Samples
from companion.moment import Moment
from companion.speaking.pronouncing import phrases
from companion.speaking.script import Cue, cues

_AHEAD = 2.0  # seconds of sound still to play at which the next phrase is made
_STALE = 20.0  # seconds after which a cue that has waited behind others is dropped
_LONGEST_WAIT = 3.0  # seconds
_REMEMBERED = 6  # phrases


class Output(Protocol):
    def play(self, samples: Samples, rate: int, *, words: bool) -> None: ...

    def hush(self) -> None: ...


class Voice(Protocol):
    rate: int

    def say(self, text: str) -> Samples: ...


class Announcer:
    """Every method is safe from any thread, and all but ``close`` return at once."""

    def __init__(self, output: Callable[[], Output | None], voice: Callable[[], Voice | None], sound: str) -> None:
        """``output`` and ``voice`` are called whenever they are needed, and may be slow. ``sound`` is the setting."""
        self._open, self._voice, self._sound = output, voice, sound
        self._output: Output | None = None
        self._moment: Moment | None = None
        self._waiting: SimpleQueue[tuple[Cue, float, threading.Event] | None] = SimpleQueue()
        self._hushed = threading.Event()  # set, and replaced, to drop every cue so far
        self._busy_until = 0.0
        self._playing = threading.Lock()
        self._said: deque[str] = deque(maxlen=_REMEMBERED)
        self._speaking = threading.Thread(target=self._work, name="speaking", daemon=True)
        self._speaking.start()

    def __call__(self, moment: Moment) -> None:
        """As a watcher. Replies from before its first moment are not announced."""
        before, self._moment = self._moment, moment
        sound, self._sound = self._sound, moment.sound or self._sound
        if not before:
            return
        if sound != self._sound or any(r.forgets is not None for r in moment.replies_since(before.reply_count)):
            self.hush()
        for cue in cues(before, moment):
            self.announce(cue)

    @property
    def lately_said(self) -> str:
        with self._playing:
            return " ".join(self._said)

    def announce(self, cue: Cue) -> None:
        if self._sound != "none":
            cue = cue if self._sound == "voice" else Cue(cue.closing or cue.chime)
            self._waiting.put((cue, time.monotonic(), self._hushed))

    def hush(self) -> None:
        """Stops in the middle of a word, and drops what was still to be said."""
        with self._playing:
            self._hushed.set()
            self._hushed, self._busy_until = threading.Event(), 0.0
            if self._output:
                self._output.hush()

    def close(self) -> None:
        """Waits for the phrase that is being made, as Python aborts if it ends while the voice is at work."""
        self.hush()
        self._waiting.put(None)
        self._speaking.join(_LONGEST_WAIT)

    def _work(self) -> None:
        while waiting := self._waiting.get():
            cue, due, hushed = waiting
            self._output = self._open()
            if time.monotonic() - due < _STALE and self._output:
                self._perform(cue, hushed)

    def _perform(self, cue: Cue, hushed: threading.Event) -> None:
        self._play(chime(cue.chime), RATE, hushed)
        if cue.words and (voice := self._voice()):
            for phrase in phrases(cue.words):
                if hushed.wait(max(0, self._busy_until - _AHEAD - time.monotonic())):
                    break
                self._play(voice.say(phrase), voice.rate, hushed, phrase)
        if cue.closing:
            self._play(chime(cue.closing), RATE, hushed)

    def _play(self, samples: Samples, rate: int, hushed: threading.Event, words: str = "") -> None:
        with self._playing:
            if self._output and not hushed.is_set():
                self._said.extend([words] if words else [])
                self._busy_until = max(self._busy_until, time.monotonic()) + len(samples) / rate
                self._output.play(samples, rate, words=bool(words))
