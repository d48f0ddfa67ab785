"""Cuts a stream of sound into utterances.

Where to cut depends on the words: decoding starts in a pause, and if they make a whole command the pause need
not be waited out.
"""

from collections import deque
from typing import Literal, NamedTuple, Protocol

import numpy as np

from companion.audio.detection import FRAME_SECONDS, Detector
from companion.audio.pitch import may_be_one_voice, pitch
from companion.audio.sound import Samples
from companion.speech.memory import give_back_memory
from companion.speech.skimming import may_hold
from companion.speech.speech import Recogniser, Speech, Vocabulary

# "overrun": a whole command, with other talk going on after it.
Progress = Literal["talk", "unfinished", "spelling", "whole", "overrun"]

_SPEECH, _SILENCE = 0.5, 0.35
# All in seconds.
_PRE_ROLL = 0.45
_SHORTEST = 0.15
_ONE_WORD = 0.8
_SENTENCE = 3.0
_PAUSE = 0.16  # decoding starts
_CLOSING = {"whole": 0.25, "overrun": _PAUSE, "talk": 0.45, "unfinished": 0.8, "spelling": 1.3}
_MULLING = 0.4  # of a longer closing; the pause at a comma is over by then
_CLOSING_A_PASSAGE = 0.7
_THINKING = 1.3
_PROBE_EVERY = 0.7
_LONG_TALK = 8.0
_LONG_PASSAGE = 16.0
_LONGEST = 26.0


class Audience(Protocol):
    def vocabulary(self) -> Vocabulary: ...
    def peek(self, text: str) -> Progress: ...
    def mull(self, speech: Speech) -> None: ...
    def take(self, speech: Speech) -> None: ...
    def quiet_until(self, now: float) -> None: ...


class _Try(NamedTuple):
    speech: Speech | None
    text: str


class Utterances:
    def __init__(self, recogniser: Recogniser, audience: Audience, now: float = 0.0) -> None:
        self.now = now
        self._recogniser, self._audience, self._detector = recogniser, audience, Detector()
        self._before: deque[tuple[Samples, float]] = deque(maxlen=round(_PRE_ROLL / FRAME_SECONDS))
        self._frames: list[tuple[Samples, float]] = []
        self._reported = now
        self._pitch: float | None = None
        self._reset(now)

    def _reset(self, start: float) -> None:
        self._start = self._voiced = start
        self._tried: _Try | None = None  # the words up to the present pause
        self._progress: Progress = "talk"
        self._draft = self._skimmed = ""  # the words at the last try, and at the last skim
        self._is_talk = False  # plainly, so it is looked at less often
        self._probe_at, self._probed = _SENTENCE - 0.4, ""
        self._vocabulary: Vocabulary | None = None

    def feed(self, samples: Samples) -> None:
        for frame, speech in self._detector.frames(samples):
            self.now += FRAME_SECONDS
            if self._frames:
                self._frames.append((frame, speech))
                self._go_on(speech)
            elif speech >= _SPEECH:
                self._frames = [*self._before, (frame, speech)]
                self._reset(self.now - FRAME_SECONDS)
            else:
                self._before.append((frame, speech))
                if self.now - self._reported >= 1:
                    self._reported = self.now
                    self._audience.quiet_until(self.now)

    def flush(self) -> None:
        """Ends the utterance in progress, as when the sound stops."""
        if self._frames:
            self._deliver()

    def _go_on(self, speech: float) -> None:
        in_pause = self.now - self._voiced > 1.5 * FRAME_SECONDS
        if speech >= (_SPEECH if in_pause else _SILENCE):
            self._voiced, self._tried = self.now, None
        spoken, pause = self._voiced - self._start, self.now - self._voiced + 1e-6
        dictating = self._words().dictating
        if pause < _PAUSE:
            self._unbroken(spoken, dictating)
        elif dictating and spoken > _SENTENCE:
            if pause >= (_CLOSING_A_PASSAGE if spoken < _LONG_PASSAGE else _PAUSE):
                self._deliver()
        elif spoken < _SHORTEST:
            if pause >= _CLOSING["talk"]:
                self._deliver()
        elif spoken >= _ONE_WORD or pause >= _CLOSING["talk"] - 0.1:
            if self._is_talk and spoken < _SENTENCE and pause < _CLOSING["talk"]:
                return
            if not self._tried:
                self._tried = self._try()
            closing = _CLOSING[self._progress]
            if self._progress == "talk" and (dictating or spoken >= _SENTENCE):
                closing = _CLOSING_A_PASSAGE if dictating else _PAUSE
            elif self._progress == "unfinished" and (spoken < _ONE_WORD or self._tried.text.endswith("...")):
                closing = _THINKING
            if pause >= closing or spoken >= _LONGEST:
                self._deliver()
            elif self._tried.speech and spoken >= _ONE_WORD and 0 <= pause - _MULLING < FRAME_SECONDS:
                self._audience.mull(self._tried.speech)

    def _unbroken(self, spoken: float, dictating: bool) -> None:
        if spoken >= _LONGEST:
            self._cut_where_quietest()
        elif spoken >= (_LONG_TALK if self._is_talk else self._probe_at):
            tried = self._try()
            # Whisper often leaves a second speaker out, so a whole command that has stopped growing is overrun too.
            stopped, self._probed = self._progress == "whole" and tried.text == self._probed, tried.text
            if self._progress == "overrun" or stopped:
                self._tried = tried
                self._deliver()
            elif self._progress != "talk":
                self._probe_at = spoken + _PROBE_EVERY * (1 + spoken // _LONG_TALK)
            elif dictating or spoken < _LONG_TALK:
                self._probe_at = _LONGEST if dictating else _LONG_TALK
            else:
                self._cut_where_quietest(tried if self._is_talk else None)

    def _cut_where_quietest(self, tried: _Try | None = None) -> None:
        """In the last seconds, between two words, so that none is lost."""
        recent = self._frames[-round(2 / FRAME_SECONDS) :]
        noise = np.convolve([np.std(frame) * (0.2 + speech) for frame, speech in recent], np.ones(3), "valid")
        kept = recent[int(noise.argmin()) + 2 :]
        del self._frames[len(self._frames) - len(kept) :]
        voiced, self._voiced, self._tried = self._voiced, self.now - len(kept) * FRAME_SECONDS, tried
        self._deliver()
        self._frames = kept
        self._reset(self.now - len(kept) * FRAME_SECONDS)
        self._voiced = max(voiced, self._start)

    def _words(self) -> Vocabulary:
        self._vocabulary = self._vocabulary or self._audience.vocabulary()
        return self._vocabulary

    def _recognise(self) -> Speech | None:
        """None for what is plainly table talk."""
        clip, words = self._recogniser.clip(np.concatenate([frame for frame, _ in self._frames])), self._words()
        if words.idle and not self._draft:
            clip.expect(self._skimmed)
            if not may_hold(words.wake_word, clip):
                self._skimmed = clip.model.text(clip.likeliest())
                return None
        speech = Speech(self._recogniser, clip, self._start, self._voiced, words, self._draft)
        self._draft = speech.text
        return speech

    def _try(self) -> _Try:
        speech = self._recognise()
        self._is_talk = speech is None
        self._progress = self._audience.peek(speech.text) if speech else "talk"
        return _Try(speech, speech.text if speech else "")

    def _deliver(self) -> None:
        long_enough = self._voiced - self._start >= _SHORTEST
        try:
            speech = (self._tried.speech if self._tried else self._recognise()) if long_enough else None
        finally:
            silent = round((self.now - self._voiced) / FRAME_SECONDS) - 3 if long_enough else len(self._frames)
            self._before.clear()
            self._before.extend(self._frames[-silent:] if silent > 0 else ())
            self._frames, self._tried = [], None
            self._draft = self._skimmed = self._probed = ""
        if speech:
            speech.finish()
        if speech and speech.text:
            earlier, self._pitch = self._pitch, pitch(speech.samples)
            speech.same_voice = may_be_one_voice(earlier, self._pitch)
            self._audience.take(speech)
        del speech
        give_back_memory()
