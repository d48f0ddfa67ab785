"""The companion's voice at a live table: it plays the replies, and keeps them from being heard as a player's words."""

from functools import cache

from rapidfuzz import fuzz, utils

from companion.audio.echo import EchoFilter
from companion.audio.loudspeaker import Loudspeaker
from companion.audio.segment import Segment
from companion.audio.sound import RATE, Samples
from companion.english.numbers import UNITS
from companion.errors import CompanionError
from companion.models.voice import fetch_voice
from companion.session.evening import Evening
from companion.speaking.announcer import Announcer, Voice
from companion.speaking.script import Cue

GREETING = "I am listening, and will answer aloud. Whenever you want something written down, say {}."
_MARGIN, _ADRIFT = 0.06, 0.5  # seconds; the margin keeps an error of the clocks from putting an echo before its cause
_ALIKE = 75  # of 100, between a transcript and the part of its own words that is most like it
_SURELY_ECHO = 4  # words; fewer may be a player who answers in the words of the question


def _plain(text: str) -> str:
    """Small numbers become digits, as Whisper may write them either way."""
    words = utils.default_process(text).split()
    return " ".join(str(UNITS.index(word)) if word in UNITS else word for word in words)


class OwnVoice:
    def __init__(self, announcer: Announcer, wake_word: str) -> None:
        self.announcer, self.echo = announcer, EchoFilter()
        self._wake_word = _plain(wake_word)

    def is_faint_echo(self, segment: Segment, now: float) -> bool:
        """Whether a segment is only what the canceller has left of the companion's speech."""
        return self.echo.is_echo(now - segment.start, now - segment.end)

    def is_own_words(self, segment: Segment, now: float, transcript: str) -> bool:
        """Whether a segment repeats what the companion was saying, as when the laptop is moved in mid-sentence."""
        heard, said = _plain(transcript), _plain(self.announcer.lately_said)
        if self._wake_word in heard and self._wake_word not in said:
            return False
        if not self.echo.overlaps(now - segment.start, now - segment.end):
            return False
        if len(heard.split()) < _SURELY_ECHO:
            return f" {heard} " in f" {said} "
        if is_own := fuzz.partial_ratio(heard, said) >= _ALIKE:
            self.echo.distrust()
        return is_own


class LiveVoice(OwnVoice):
    """Greets the table and announces every reply at the loudspeaker. With none, the table is told, and plays on."""

    def __init__(self, evening: Evening) -> None:
        self._evening, self._loudspeaker = evening, Loudspeaker(evening.notify)
        self._count = self._offset = 0  # samples: of the microphone's stream, and to the same time in its own
        wake_word = evening.game.snapshot.state.setup.wake_word
        super().__init__(Announcer(cache(self._open), cache(self._load_voice), evening.settings.sound), wake_word)
        evening.watch(self.announcer)
        # The canceller learns the room from the greeting.
        self.announcer.announce(Cue("notice", GREETING.format(wake_word)))

    def cancel(self, samples: Samples, origin: float) -> Samples:
        """The microphone's next samples without the companion's voice. ``origin`` is its stream's, by its clock."""
        offset = round((origin - self._loudspeaker.origin + _MARGIN) * RATE)
        # The clocks are rough, and any change costs the canceller what it has learnt.
        if abs(offset - self._offset) > (_ADRIFT if self.echo.works else _MARGIN) * RATE:
            self._offset = offset
        played = self._loudspeaker.words_played(self._count + self._offset, len(samples))
        self._count += len(samples)
        return self.echo.pour(samples, played)

    def restart(self) -> None:
        """The microphone's stream begins anew."""
        self._count = 0

    def close(self) -> None:
        self.announcer.close()
        self._loudspeaker.close()

    def _open(self) -> Loudspeaker | None:
        try:
            self._loudspeaker.open()
        except CompanionError as error:
            self._evening.notify(f"{error} Meanwhile, replies are only shown.")
            return None
        return self._loudspeaker

    def _load_voice(self) -> Voice | None:
        from companion.speech.synthesis import Synthesizer

        try:
            return Synthesizer(fetch_voice(self._evening.notify))
        except CompanionError as error:
            self._evening.notify(f"{error} Until `companion doctor` has fetched the voice, only chimes sound.")
            return None
