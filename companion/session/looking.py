"""Gathers all that a spoken line may have been, and has it weighed against the sound.

The quick model settles most lines. The careful one is asked only as far as the doubt lasts.
"""

from collections.abc import Iterable, Iterator

from companion.language.cast import Cast
from companion.language.numbers import is_number
from companion.language.tokens import words_of
from companion.language.verdict import WEIGHTY, is_shaky
from companion.language.wake import calls_by_name
from companion.rules.commands import Meddle
from companion.session.addressing import Found, Mood, address
from companion.session.candidates import (
    Candidate,
    crossed,
    openings,
    sounding_like,
    sounds_woken,
    with_a_four,
    with_other_kinds,
    with_other_names,
    with_other_numbers,
)
from companion.session.leading import is_near, was_led
from companion.session.voice import Voice, Witness
from companion.session.weighing import Standings, ill_paced, weigh
from companion.shipped import load_book
from companion.speech.cleaning import runs_away

# In log odds: how far the best reading must lead the next, and lead mere talk.
_QUICKLY_AHEAD, _AHEAD_OF_A_TRANSCRIPT, _CLEARLY_AHEAD, AHEAD = 3.5, 2.5, 1.8, 1.3
_WELL_HEARD, CALLED_OVER_TALK, WORTH_ASKING, _HOPELESS = 2.0, -1.0, -3.0, -3.5
_OUT_OF_REACH = 5.0  # a lead that no single word of the next reading can make up
_REACH, _REACH_UNCALLED = 28.0, 15.0  # log probability below the transcript, within which readings are sought
_LONGEST_THROW = 5  # words


def _clear_of_talk(called: bool) -> float:
    return 0.0 if called else 1.0


def _is_flawed(standings: Standings) -> bool:
    """Whether the best reading has a part missing or misheard, so that a better one may have been overlooked."""
    best = standings.ranked[0][1].reading
    said = [taken.fill.said for taken in best.taken if taken.slot == "award"]
    clipped = any(sum(words in award for award in load_book().awards) > 1 for words in said)  # "creation"
    return best.lacks_kind or is_shaky(best) or clipped or (isinstance(best.meaning, Meddle) and not best.meaning.side)


class Look:
    """One line, and what the models have made of it so far."""

    def __init__(self, text: str, said: str, voice: Voice, cast: Cast, mood: Mood) -> None:
        self.text, self.said, self.voice, self.cast, self.mood = text, said, voice, cast, mood
        self.wake_word = cast.state.setup.wake_word
        self.witnesses = [voice.quick(said)]
        self._candidates: dict[str, Candidate | None] = {}
        # A later sentence's length is not known, so it is taken at its word.
        self.seconds = len(text) / 15 if said else voice.end - voice.start - 0.2
        self._woken = self.calls(text) or voice.wake_word_follows(said, likely=sounds_woken(text, self.wake_word))
        self._starts = openings(cast, mood, woken=self._woken)

    def calls(self, text: str) -> bool:
        return calls_by_name(text, self.wake_word)

    def _steered(self, witness: Witness) -> list[str]:
        letters = min(15 * self.seconds, max(0.85 * len(witness.text), 10 * self.seconds))
        return witness.steered(self._starts, letters, _REACH if self._woken or self.mood.held else _REACH_UNCALLED)

    def _with(self, texts: Iterable[str]) -> Standings:
        standings = self._weigh_in(texts)
        if not standings.ranked or standings.over_talk < _HOPELESS:
            return standings
        best, transcripts = standings.ranked[0][1], [witness.text for witness in self.witnesses]
        others = [*with_other_names(best, transcripts[-1], self.cast), *with_other_numbers(best, transcripts)]
        others += with_other_kinds(best, self.cast)
        if len(self.witnesses) > 1 and standings.lead < _OUT_OF_REACH:
            others += crossed(best, standings.ranked[1][1])
        return self._weigh_in(others) if others else standings

    def _weigh_in(self, texts: Iterable[str]) -> Standings:
        for text in texts:
            if text not in self._candidates:
                allowed = (self._woken or not self.calls(text)) and not runs_away(text, self.seconds + 1)
                found = address(text, self.cast, self.mood._replace(spoken=False)) if allowed else None
                self._candidates[text] = Candidate(text, found) if found and found.readings else None
        candidates = [candidate for candidate in self._candidates.values() if candidate]
        return weigh(candidates, self.witnesses, self.seconds, self.cast.state)

    def standings(self, first: Found | None) -> Standings | None:
        """None if the line cannot have been meant for the companion."""
        if not self._starts:
            return None
        if first and first.readings:
            self._candidates[self.text] = Candidate(self.text, first)
        standings = self._with(self._steered(self.witnesses[0]))
        called = self.mood.held or self.calls(self.text)
        if self._is_plain(standings, called):
            return standings
        if standings.over_talk < _HOPELESS and not (called or self._may_be_dice()):
            return None
        careful = self.voice.careful(self.said)
        self.witnesses.append(careful)
        standings = self._with([careful.text])
        if standings.over_talk < _HOPELESS and not called:
            return None
        # Steering finds a reading that has been overlooked; it does not part two that both fit well.
        unclear = _WELL_HEARD if standings.lead < _CLEARLY_AHEAD else _clear_of_talk(called)
        if standings.over_talk < unclear or _is_flawed(standings):
            standings = self._with(self._steered(careful))
        if called and (standings.over_talk < CALLED_OVER_TALK or _is_flawed(standings)):  # slow, so it comes late
            standings = self._with(self._by_sound())
        # A question takes the table longer than one more hearing does.
        if called and standings.over_talk >= WORTH_ASKING and self._is_disputed(standings):
            self.witnesses.append(afresh := self.voice.afresh(self.said))
            parted = self._with([afresh.text])  # it only parts the readings: the margins over talk are set on two
            return parted._replace(talk=parted.ranked[0][0] - standings.over_talk)
        return standings

    def _is_disputed(self, standings: Standings) -> bool:
        best, *rivals = (candidate for _, candidate in standings.ranked[:2])
        texts = (*(witness.text for witness in self.witnesses), *with_other_kinds(best, self.cast))
        likely = [candidate.reading for text in texts if (candidate := self._candidates.get(text))]
        contested = any(rival.reading.does_as(reading) for rival in rivals for reading in likely)
        return best.reading.lacks_kind or standings.lead < (_AHEAD_OF_A_TRANSCRIPT if contested else AHEAD)

    def _by_sound(self) -> Iterator[str]:
        for transcript in dict.fromkeys(witness.text for witness in self.witnesses):
            yield from sounding_like(transcript, self.cast, self.mood)
            yield from with_a_four(transcript)

    def _may_be_dice(self) -> bool:
        words = words_of(self.text)
        return "dice" in self.mood.manner.awaited and len(words) <= _LONGEST_THROW and sum(map(is_number, words)) > 1

    def _is_plain(self, standings: Standings, called: bool) -> bool:
        """Whether the quick model's word is enough."""
        if standings.lead < _QUICKLY_AHEAD or standings.over_talk < _clear_of_talk(called):
            return False
        best = standings.ranked[0][1]
        if best.reading.free_spans(("name", "proper")) and best.reading.phrase.does != "ask":
            return False  # the two models together spell a new name right far more often
        if _is_flawed(standings) or ill_paced(best.text, self.seconds) > 1 or best.reading.phrase.does in WEIGHTY:
            return False
        if self.calls(best.text) and not self.voice.wake_word_follows(self.said, likely=False):
            return False  # it took a hint to hear the wake word
        return is_near(self.text, best) and not was_led(best, self.said, self.voice, self.wake_word, careful=False)
