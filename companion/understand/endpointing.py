"""When a segment of speech is over, from the length of the pause and what the words so far come to."""

from typing import Literal

from companion.english.tokens import words_of
from companion.understand.decisions import Act, Decision

Progress = Literal["whole", "unfinished", "spelling"]

# All in seconds.
SHORTEST = 0.15  # of speech; less is a click
_PAUSE = 0.16  # after which the words are looked at
_SILENCE = {"whole": 0.25, "talk": 0.45, "passage": 0.7, "unfinished": 0.8, "spelling": 1.3, "thinking": 1.3}
_ONE_WORD, _SENTENCE, _LONG_TALK, _LONG_PASSAGE = 0.8, 3.0, 8.0, 12.0  # of speech
_LONGEST = 16.0  # the careful model's memory grows with the length of what it hears
_LOOK_EVERY = 0.7  # while a command goes on unbroken
_OVERRUN = 3  # words of other talk after a whole command


class Endpointer:
    """For one segment. ``spoken`` is the length of its speech so far, and ``pause`` the silence since."""

    def __init__(self) -> None:
        self._seen = 0.0  # how much speech has been looked at
        self._next_look = _SENTENCE - _SILENCE["talk"]
        self._state = "talk"
        self._command = ""  # the last whole one that was seen
        self._overrun = False

    def wants_a_look(self, spoken: float, pause: float, dictating: bool) -> bool:
        if spoken == self._seen or spoken < SHORTEST or (dictating and spoken > _SENTENCE):
            return False
        if pause < _PAUSE:
            return self._next_look <= spoken < _LONG_TALK * (1 if self._state == "talk" else 2)
        if self._seen and self._state == "talk":
            return spoken >= _SENTENCE or pause >= _SILENCE["talk"]
        return spoken >= _ONE_WORD or pause >= 2 * _PAUSE  # the pause after a wake word is shorter

    def saw(self, spoken: float, last: Decision, progress: Progress, *, replying: bool) -> None:
        """Takes note of the decision that the speech so far would get."""
        whole, head = (
            isinstance(last, Act) and progress == "whole",
            last.candidate.text.removesuffix(last.candidate.rest),
        )
        # A speech model often leaves a second speaker out, so a command that has stopped growing is overrun too.
        stopped = head == self._command and spoken >= self._seen + _LOOK_EVERY
        self._overrun = whole and (stopped or len(words_of(last.candidate.rest)) >= _OVERRUN)
        self._seen, self._command = spoken, head if whole else ""
        if whole:  # one word is too little to tell a whole reply from its first half
            self._state = (
                "unfinished" if words_of(last.candidate.rest) or (replying and spoken < _ONE_WORD) else "whole"
            )
        elif spoken < _ONE_WORD and (last.is_addressed or replying):
            self._state = "thinking"
        else:
            self._state = progress if last.is_addressed else "talk"
        self._next_look = spoken + _LOOK_EVERY if last.is_addressed else _LONG_TALK

    def ending(self, spoken: float, pause: float, dictating: bool) -> Literal["close", "cut", None]:
        """Whether to close it here, to cut unbroken speech at a gap between words, or to go on."""
        if self._overrun:
            return "close"
        if pause < _PAUSE:
            return "cut" if spoken >= (_LONG_TALK if self._state == "talk" and not dictating else _LONGEST) else None
        if dictating and (spoken > _SENTENCE or self._state == "talk"):
            silence = _SILENCE["passage"] if spoken < _LONG_PASSAGE else _PAUSE
        elif self._state == "talk":
            silence = _SILENCE["talk"] if spoken < _SENTENCE else _PAUSE
        else:
            silence = _SILENCE[self._state] if spoken < _LONGEST else _PAUSE
        return "close" if pause >= silence else None
