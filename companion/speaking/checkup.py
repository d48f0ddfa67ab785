"""The trial of the loudspeaker, for the set-up and ``companion doctor``."""

import time
from collections.abc import Callable
from contextlib import closing

from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.models.voice import fetch_voice
from companion.models.whisper import load_libraries

_TRIAL = "This is how I will answer you."


def check_loudspeaker(settings: Settings, tell: Callable[[str], None]) -> tuple[bool, str]:
    """Plays a chime and a sentence, fetching the voice if need be. Gives whether that worked, and the finding."""
    if settings.sound == "none":
        return True, "It is not used. `companion settings sound voice` has the companion answer aloud."
    try:
        load_libraries()
        from companion.audio.chimes import chime
        from companion.audio.loudspeaker import Loudspeaker
        from companion.audio.sound import RATE
        from companion.speech.synthesis import Synthesizer

        with closing(Loudspeaker(tell)) as loudspeaker:
            loudspeaker.open()
            voice = Synthesizer(fetch_voice(tell))
            words = voice.say(_TRIAL)
            loudspeaker.play(chime("done"), RATE, words=False)
            loudspeaker.play(words, voice.rate, words=True)
            time.sleep(len(words) / voice.rate + 1)
    except CompanionError as error:
        return False, f"{error} Meanwhile, replies are only shown."
    advice = "If you heard nothing, turn it up, or choose another output in the system's sound settings."
    return True, f'{loudspeaker.name} said "{_TRIAL}" {advice}'
