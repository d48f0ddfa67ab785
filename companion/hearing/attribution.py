"""Gives segments their speakers, by the voices that the game has learnt, and by the teller of an open passage."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import numpy as np

from companion.audio.segment import Segment
from companion.audio.sound import Samples
from companion.errors import CompanionError
from companion.rules.state import State
from companion.session.speakers import name_of, seat_names, seats_of, teller_of
from companion.speech import voiceprints
from companion.speech.identification import RULED_OUT, STRANGER, SURE, Company, likeliest
from companion.speech.teller import Teller
from companion.store.game import SavedGame
from companion.store.voices import VOICES, Voice, read_voices

Measure = Callable[[Samples], voiceprints.Numbers]
_LONGEST_COMMAND = 7.0  # seconds; outside a passage, a wrong cut costs more than a right one gains
_OUT_OF_DATE = "Some voices were learnt by another version, and are not used. Learn them again: `companion voice`."


def is_usable(voice: Voice) -> bool:
    return voice.model == voiceprints.VERSION and len(voice.numbers) == voiceprints.SIZE


def _voice_of(state: State, name: str, learnt: Iterable[str]) -> str:
    """That in which this seat's player speaks."""
    theirs = seats_of(state, name)
    return next((each for each in learnt if each == name or seats_of(state, each) & theirs), STRANGER)


class Attribution:
    """For the hearing thread. It follows the file, so a voice can be learnt or forgotten in the middle of play."""

    def __init__(self, game: SavedGame, notify: Callable[[str], None], measure: Measure | None = None) -> None:
        self._game, self._notify, self._measure = game, notify, measure
        self._voices: dict[str, Voice] = {}
        self._read: tuple[int, int, int] | None = None  # the file, as it was then
        self._recognised: set[str] = set()
        self._teller: Teller | None = None
        self._passage = -1  # the teller's
        self._company()

    def whole(self, segment: Segment) -> Segment:
        company = self._company()
        return self._named(segment, company.odds(segment.samples)) if company else segment

    def turns(self, segment: Segment) -> list[Segment]:
        """Its parts, if it is surely more than one person's."""
        state, company, teller = self._game.snapshot.state, self._company(), self._follow_the_passage()
        if not company:
            return teller.turns(segment) if teller else [segment]
        if segment.seconds < _LONGEST_COMMAND and not state.open_passage:
            return [self.whole(segment)]
        seat = teller_of(state)
        kept = None if seat is None else _voice_of(state, name_of(state, seat), company.names)
        turns: list[Segment] = []
        for turn, odds in company.turns(segment, kept):
            if not teller or (kept is not None and odds[kept] < RULED_OUT):
                turns.append(self._named(turn, odds))
                continue
            for part in teller.turns(turn, lambda samples: company.odds(samples)[kept] if kept else 0):
                turns.append(self._named(part, odds if part.seconds == turn.seconds else company.odds(part.samples)))
        return turns

    def _follow_the_passage(self) -> Teller | None:
        """Who is telling, while a passage that has one teller is being written down. It is forgotten at the close."""
        state, margins = self._game.snapshot.state, self._game.snapshot.margins
        passage = state.open_passage
        if not passage or (teller_of(state) is None and passage.meddler is None):
            self._teller = None
        elif not self._teller or self._passage != passage.id:
            self._measure = self._measure or voiceprints.voiceprinter_at_hand()
            self._teller, self._passage = Teller(self._measure) if self._measure else None, passage.id
        return None if margins.paused or margins.everyone_tells or not margins.listening else self._teller

    def _company(self) -> Company | None:
        self._follow_the_file()
        state, learnt = self._game.snapshot.state, dict[str, voiceprints.Numbers]()
        names, covered = seat_names(state), set[str]()
        for seat, voice in self._voices.items():
            if seat in names and seat not in covered:
                learnt[names[seat]] = np.array(voice.numbers, np.float32)
                covered |= {seat, *map(str, seats_of(state, names[seat]))}
        away = {str(god.id) for god in state.gods if god.presence != "here"}
        return Company(self._measure, learnt, len(names.keys() - covered - away)) if learnt and self._measure else None

    def _follow_the_file(self) -> None:
        now = None
        with suppress(OSError):
            facts = (self._game.folder / VOICES).stat()
            now = facts.st_ino, facts.st_mtime_ns, facts.st_size
        if now == self._read:
            return
        self._read, self._voices = now, {}
        try:
            voices = read_voices(self._game.folder)
            if voices and not self._measure:
                self._measure = voiceprints.voiceprinter(self._notify)
        except CompanionError as error:
            self._notify(f"{error} Meanwhile, voices are not told apart.")
            return
        self._voices = {seat: voice for seat, voice in voices.items() if is_usable(voice)}
        if len(self._voices) < len(voices):
            self._notify(_OUT_OF_DATE)

    def _named(self, segment: Segment, odds: Mapping[str, float]) -> Segment:
        state, best = self._game.snapshot.state, likeliest(odds)
        speaker = best if odds[best] >= SURE else STRANGER
        self._recognised |= {speaker} - {STRANGER}

        def is_ruled_out(name: str) -> bool:
            voice = _voice_of(state, name, odds)
            # Another room or microphone makes a stranger of everyone, which must not cost a teller the myth.
            return odds[voice] < RULED_OUT and (bool(speaker) or voice in self._recognised)

        ruled_out = frozenset(filter(is_ruled_out, seat_names(state).values()))
        return segment._replace(speaker=speaker, ruled_out=ruled_out)
