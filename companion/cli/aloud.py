"""Introductions at the microphone."""

from companion.audio.segment import Segment
from companion.cli.asking import agrees, ask, tell
from companion.config.settings import load_settings
from companion.errors import CompanionError
from companion.hearing.enrolment import ENOUGH, listen, seconds_of, sound_of, voice_of, warning
from companion.hearing.introductions import introduced, to_say
from companion.models.whisper import get_models
from companion.rules.setup import Seat, Setup
from companion.speech.checkup import record
from companion.speech.recognizer import Recognizer
from companion.speech.voiceprints import voiceprinter
from companion.speech.whisper.careful import CarefulRecognizer
from companion.speech.whisper.recognizer import WhisperRecognizer
from companion.store.voices import Voice

_OFFER = (
    'If I learn your voices, "I" is whoever speaks, and other talk stays out of a myth.\n'
    'They are kept only as numbers, in the game\'s folder, until "forget our voices".\nLearn them?'
)
_LONGEST = 22.0  # seconds of speech, which with its pauses fills Whisper's window
_NEARLY_ENOUGH = 0.8 * ENOUGH


class Aloud:
    def __init__(self) -> None:
        """Raises ``CompanionError`` if there is no microphone or no model."""
        settings = load_settings()
        self._microphone = settings.microphone
        record(self._microphone, 0)  # so that nothing is fetched for a table that has none
        self.voices: dict[str, Voice] = {}  # by seat
        self._by_name: dict[str, Voice] = {}
        self._measure = voiceprinter(tell) if agrees(_OFFER, "no") else None
        models = get_models(settings, tell)
        quick = WhisperRecognizer(models.quick)
        self._recognizer: Recognizer = CarefulRecognizer(models.careful, quick) if models.careful else quick

    def introduce(self, number: int, setup: Setup) -> Seat:
        """A player who would rather type is not listened to."""
        seat = setup.gods[number]
        who = seat.player or f"{seat.name}'s player"
        if not (speech := self._hear(f'{who}, press Enter and say: "{to_say(seat, setup)}"', _LONGEST)):
            return seat
        self._learn(str(number), seat.name, speech, f"what does {seat.name} look like, and want")
        return introduced(seat, self._recognizer.hear(sound_of(speech)).dictate(), setup)

    def learn_the_gm(self) -> bool:
        try:
            if self._measure and (speech := self._hear("GM, press Enter and tell us about the world.", ENOUGH)):
                self._learn("gm", "the GM", speech, "how does it all begin")
        except CompanionError as error:
            tell(str(error))
        return "gm" in self.voices

    def _hear(self, invitation: str, most: float) -> list[Segment]:
        if ask(f"{invitation}\nReady? (yes or no)", "yes").lower().startswith("n"):
            return []
        tell("Listening, until you pause.")
        if not (speech := listen(self._microphone, most)):
            tell("I heard nothing. `companion doctor` checks the microphone.")
        return speech

    def _learn(self, seat: str, name: str, speech: list[Segment], topic: str) -> None:
        if not self._measure:
            return
        if seconds_of(speech) < _NEARLY_ENOUGH:
            tell(f"A little more, for your voice: {topic}?")
            speech = speech + listen(self._microphone, ENOUGH)
        try:
            voice = voice_of(speech, self._measure)
        except CompanionError as error:
            tell(str(error))
            return
        tell(f"That voice is learnt. {warning(speech, self._measure, self._by_name)}".strip())
        self.voices[seat] = self._by_name[name] = voice
