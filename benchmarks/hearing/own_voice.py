"""The companion's voice comes back through a measured room. Does it obey itself, and can it hear others meanwhile?"""

from collections import Counter
from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.signal import fftconvolve

from benchmarks.hearing.accuracy import GAME, commands, tally
from benchmarks.hearing.seating import Seated, seated
from benchmarks.hearing.voices import Material, read
from companion.audio.chimes import chime
from companion.audio.sound import RATE, Samples
from companion.hearing.own_voice import GREETING, OwnVoice
from companion.speaking.announcer import Announcer
from companion.speaking.script import Cue, cues

ROOMS = (("living-room", 0), ("basement", 6), ("living-room", 12), ("basement", 0))  # and its voice over a player's, dB
_DELAY = RATE // 8  # of the devices
_PLAYER, _NOISE = 0.03, 15  # a player's level, and decibels by which the noise lies below it
_READING = (
    "In the first era the gods raised three lands out of the water, and hung a lantern over them. "
    "The river people built five cities there, and the youngest of them ruled for two hundred years."
)


def _at_the_table(player: Samples) -> Samples:
    """At a player's level. The sound is as ``Material.in_a_room`` gives it, with a pause on either side."""
    return np.asarray(player * _PLAYER / player[RATE // 3 : -3 * RATE // 2].std(), np.float32)


class _Script(Announcer):
    lately_said = ""


class Room:
    """One evening's loudspeaker, microphone and canceller, which has heard the greeting."""

    def __init__(self, material: Material, name: str, decibels: float) -> None:
        self._material, self._script = material, _Script(lambda: None, lambda: None, "none")
        self._voice, self._noise = OwnVoice(self._script, "Scribe"), read(material.data / "noise" / "kitchen.flac")
        greeting, self._echo = Cue("notice", GREETING.format("Scribe")), read(material.data / "rooms" / f"{name}.flac")
        words = material.say(greeting.words, "ljspeech")
        self._echo *= _PLAYER * 10 ** (decibels / 20) / fftconvolve(words, self._echo)[: len(words)].std()
        self._noise *= _PLAYER * 10 ** (-_NOISE / 20) / self._noise.std()
        self._voice.echo.pour(*self._sound(greeting))

    def play(self, table: Seated, cue: Cue, player: Samples | None = None) -> Samples:
        """Gives what the microphone heard. ``player`` speaks over the cue, in a room and with noise of their own."""
        self._script.lately_said = cue.words
        return self._feed(table, *self._sound(cue, player))

    def speak(self, table: Seated, player: Samples) -> Samples:
        """As ``play``, while the companion is silent."""
        return self._feed(table, _at_the_table(player), np.zeros_like(player))

    def _feed(self, table: Seated, heard: Samples, played: Samples) -> Samples:
        table.listener.own_voice = self._voice
        for at in range(0, len(heard), RATE // 4):
            table.listener.feed(self._voice.echo.pour(heard[at : at + RATE // 4], played[at : at + RATE // 4]))
        table.listener.flush()
        return heard

    def _sound(self, cue: Cue, player: Samples | None = None) -> tuple[Samples, Samples]:
        """What the microphone hears, and the words that were played."""
        words = self._material.say(cue.words, "ljspeech") if cue.words else np.zeros(0, np.float32)
        played = np.pad(words, (len(chime(cue.chime)), 2 * RATE))
        sound = played + np.pad(chime(cue.chime), (0, len(words) + 2 * RATE))
        heard = np.pad(fftconvolve(sound, self._echo), (_DELAY, 0))[: len(played)]
        if player is None:
            self._noise = np.roll(self._noise, -len(heard))
            player = np.resize(self._noise, len(heard))
        else:
            player = _at_the_table(np.concatenate([player[: RATE // 3], player]))
        heard[: len(player)] += player[: len(heard)]
        return heard.astype(np.float32), played


def changes(material: Material, replies: int) -> Iterator[tuple[bool, bool]]:
    """For each spoken reply of the held-out game: whether its echo changed the game, and whether it got a reply."""
    for number in count():
        room = Room(material, *ROOMS[number % len(ROOMS)])
        with seated(GAME.table, []) as table:
            for line in GAME.lines:
                before = table.evening.submit(table.evening.table.moment).result()
                table.hear([line])
                now = table.evening.submit(table.evening.table.moment).result()
                for cue in filter(lambda cue: cue.words, cues(before, now)):
                    state, answers = table.snapshot.state, sum(r.tone != "notice" for r in table.replies)
                    room.play(table, cue)
                    yield table.snapshot.state != state, sum(r.tone != "notice" for r in table.replies) != answers
                    if not (replies := replies - 1):
                        return


def commands_over_it(material: Material, every: int, *, misses: bool) -> Iterator[tuple[str, Counter[str]]]:
    """By room, how the held-out game's commands fare when they are said during a reading."""
    trials = [trial for trial in commands(material, _NOISE, every) if trial.line.startswith("Scribe")]
    for at, (name, decibels) in enumerate(ROOMS):
        room = Room(material, name, decibels)

        def play(table: Seated, sound: Samples, room: Room = room) -> None:
            room.play(table, Cue("answer", _READING), sound)

        yield f"{name}, {decibels:+} dB", tally(trials[at :: len(ROOMS)], misses=misses, play=play)
