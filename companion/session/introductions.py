"""Set-up hears each player say their god's name, and learns how Whisper writes it."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.audio.sound import Samples
from companion.config.settings import Settings
from companion.language.sounds import sound_key
from companion.language.tokens import words_of
from companion.rules.setup import Seat, Setup
from companion.speech.checkup import record
from companion.speech.recognizer import Recognizer
from companion.speech.whisper.models import get_models
from companion.speech.whisper.recognizer import WhisperRecognizer

_SECONDS = 3.5
_LEAD_IN = ("my", "name", "is")  # a name alone is too short for Whisper to write steadily


def introduce(setup: Setup, settings: Settings, tell: Callable[[str], None]) -> Setup:
    model, seats = WhisperRecognizer(get_models(settings, tell).quick), list(setup.gods)
    for index, seat in enumerate(seats):
        tell(f'Say now: "My name is {seat.name}."')
        seats[index] = learn(model, record(settings.microphone, _SECONDS)[1], seat, seats)
        new = seats[index].sounds_like[len(seat.sounds_like) :]
        tell(f'I hear that as "{new[0]}", and will know it.' if new else "Nothing new to learn there.")
    return replace(setup, gods=tuple(seats))


def learn(model: Recognizer, samples: Samples, seat: Seat, everyone: list[Seat]) -> Seat:
    words = words_of(model.hear(samples).transcribe())
    if words[: len(_LEAD_IN)] != _LEAD_IN or not 0 < len(words) - len(_LEAD_IN) <= len(seat.name.split()) + 2:
        return seat
    sound = " ".join(words[len(_LEAD_IN) :])
    known = {sound_key(form) for each in everyone for form in (each.name, each.player, *each.sounds_like)}
    return seat if sound_key(sound) in known else replace(seat, sounds_like=(*seat.sounds_like, sound))
