"""Goes back to the sound, to choose among all that a spoken line may have been, no command at all included.

The quick model settles most lines. The careful one is asked only as far as the doubt lasts.
"""

from collections.abc import Iterable, Iterator

from companion.hearing.inventions import runs_away
from companion.phrases.cast import Cast
from companion.phrases.numbers import is_number
from companion.phrases.tokens import first_sentence, words_of
from companion.phrases.verdict import WEIGHTY, Verdict, is_shaky
from companion.phrases.wake import waking
from companion.rules.commands import Meddle
from companion.table.addressing import Found, Mood, address
from companion.table.candidates import (
    Candidate,
    has_unheard_number,
    openings,
    sounding_like,
    sounds_woken,
    with_a_four,
    with_other_names,
    with_other_numbers,
)
from companion.table.leading import calls_nobody, holds_the_wake_word, is_near, was_led
from companion.table.voice import Voice, Witness
from companion.table.weighing import Standings, ill_paced, weigh

# In log odds: how far the best reading must lead the next, and lead mere talk.
_QUICKLY_AHEAD, _CLEARLY_AHEAD, _AHEAD = 3.5, 1.8, 1.3
_AHEAD_OF_A_TRANSCRIPT = 2.5
_WELL_HEARD = 2.0  # over talk
_CALLED_OVER_TALK, _LEAST_OVER_TALK, _UNCALLED_OVER_TALK, _WEIGHTY_OVER_TALK = -1.0, -2.5, 0.8, 0.0
_DIE_OVER_TALK = -0.5
_WORTH_ASKING, _HOPELESS = -3.0, -3.5
_REACH, _REACH_UNCALLED = 28.0, 15.0  # log probability below the transcript, within which readings are sought
_LONGEST_UNREAD = 17  # words; a longer line is not worth the work unless it has a reading, or may be two goals
_LONGEST_THROW = 5  # words
_DICE = {"god_die", "shadow_die"}
_CUT_SHORT = (" creates", " creates a", " creates an", " called", " called the")


def _clear_of_talk(called: bool) -> float:
    return 0.0 if called else 1.0


def _is_flawed(standings: Standings) -> bool:
    """Whether the best reading has a part missing or misheard, so that a better one may have been overlooked."""
    best = standings.ranked[0][1].reading
    return best.lacks_kind or is_shaky(best) or (isinstance(best.meaning, Meddle) and not best.meaning.side)


class _Look:
    def __init__(self, text: str, said: str, voice: Voice, cast: Cast, mood: Mood) -> None:
        self._text, self._said, self._voice, self._cast, self._mood = text, said, voice, cast, mood
        self._wake_word = cast.state.setup.wake_word
        self._witnesses = [voice.quick(said)]
        self._candidates: dict[str, Candidate | None] = {}
        # A later sentence's length is not known, so it is taken at its word.
        self._seconds = len(text) / 15 if said else voice.end - voice.start - 0.2
        self._woken = self._calls(text) or voice.wake_word_follows(said, likely=sounds_woken(text, self._wake_word))
        self._starts = openings(cast, mood, woken=self._woken)

    def _calls(self, text: str) -> bool:
        woken = waking(first_sentence(text), self._wake_word)
        return woken is not None and woken.how == "named"

    def _steered(self, witness: Witness) -> list[str]:
        letters = min(15 * self._seconds, max(0.85 * len(witness.text), 10 * self._seconds))
        return witness.steered(self._starts, letters, _REACH if self._woken or self._mood.held else _REACH_UNCALLED)

    def _with(self, texts: Iterable[str]) -> Standings:
        standings = self._weigh_in(texts)
        if not standings.ranked or standings.over_talk < _HOPELESS:
            return standings
        best, transcripts = standings.ranked[0][1], [witness.text for witness in self._witnesses]
        others = [*with_other_names(best, transcripts[-1], self._cast), *with_other_numbers(best, transcripts)]
        return self._weigh_in(others) if others else standings

    def _weigh_in(self, texts: Iterable[str]) -> Standings:
        for text in texts:
            if text not in self._candidates:
                allowed = (self._woken or not self._calls(text)) and not runs_away(text, self._seconds + 1)
                found = address(text, self._cast, self._mood._replace(spoken=False)) if allowed else None
                self._candidates[text] = Candidate(text, found) if found and found.readings else None
        candidates = [candidate for candidate in self._candidates.values() if candidate]
        return weigh(candidates, self._witnesses, self._seconds, self._cast.state)

    def standings(self, first: Found | None) -> Standings | None:
        """None if the line cannot have been meant for the companion."""
        if not self._starts:
            return None
        if first and first.readings:
            self._candidates[self._text] = Candidate(self._text, first)
        standings = self._with(self._steered(self._witnesses[0]))
        called = self._mood.held or self._calls(self._text)
        if self._is_plain(standings, called):
            return standings
        if standings.over_talk < _HOPELESS and not (called or self._may_be_dice()):
            return None
        careful = self._voice.careful(self._said)
        self._witnesses.append(careful)
        standings = self._with([careful.text])
        if standings.over_talk < _HOPELESS and not called:
            return None
        # Steering finds a reading that has been overlooked; it does not part two that both fit well.
        unclear = _WELL_HEARD if standings.lead < _CLEARLY_AHEAD else _clear_of_talk(called)
        if standings.over_talk < unclear or _is_flawed(standings):
            standings = self._with(self._steered(careful))
        if called and (standings.over_talk < _CALLED_OVER_TALK or _is_flawed(standings)):  # slow, so it comes late
            standings = self._with(self._by_sound())
        # A question takes the table longer than one more hearing does.
        if called and standings.over_talk >= _WORTH_ASKING and self._is_disputed(standings):
            self._witnesses.append(afresh := self._voice.afresh(self._said))
            parted = self._with([afresh.text])  # it only parts the readings: the margins over talk are set on two
            return parted._replace(talk=parted.ranked[0][0] - standings.over_talk)
        return standings

    def _is_disputed(self, standings: Standings) -> bool:
        written = any(rival.text == witness.text for _, rival in standings.ranked[1:2] for witness in self._witnesses)
        return standings.lead < (_AHEAD_OF_A_TRANSCRIPT if written else _AHEAD)

    def _by_sound(self) -> Iterator[str]:
        for transcript in dict.fromkeys(witness.text for witness in self._witnesses):
            yield from sounding_like(transcript, self._cast, self._mood)
            yield from with_a_four(transcript)

    def _may_be_dice(self) -> bool:
        words = words_of(self._text)
        return "dice" in self._mood.manner.awaited and len(words) <= _LONGEST_THROW and sum(map(is_number, words)) > 1

    def _is_plain(self, standings: Standings, called: bool) -> bool:
        """Whether the quick model's word is enough."""
        if standings.lead < _QUICKLY_AHEAD or standings.over_talk < _clear_of_talk(called):
            return False
        best = standings.ranked[0][1]
        if _is_flawed(standings) or ill_paced(best.text, self._seconds) > 1 or best.reading.phrase.does in WEIGHTY:
            return False
        if self._calls(best.text) and not self._voice.wake_word_follows(self._said, likely=False):
            return False  # it took a hint to hear the wake word
        return is_near(self._text, best) and not was_led(best, self._said, self._voice, self._wake_word, careful=False)

    def _is_talk(self, best: Candidate) -> bool:
        """Whether the careful model, too, heard the reading only because the prompt pressed for it."""
        voice, said, wake_word = self._voice, self._said, self._wake_word
        if holds_the_wake_word(self._witnesses[-1].text, wake_word) and not voice.surely_woken(said):
            return True
        return all(was_led(best, said, voice, wake_word, careful=careful) for careful in (False, True))

    def _needed(self, standings: Standings, called: bool) -> float:
        """How far the best reading must lead mere talk."""
        best = standings.ranked[0][1]
        if best.reading.phrase.does in WEIGHTY and all(best.text != witness.text for witness in self._witnesses):
            return _WEIGHTY_OVER_TALK if called else _UNCALLED_OVER_TALK
        labels = {label for label, _ in best.reading.values}
        roll = self._cast.state.open_roll
        if self._said and not called and roll and len(roll.dice_awaited) > len(labels & _DICE) > 0:
            return float("inf")  # the words before it were likely the other die
        # Talk is seldom anything like "God three, shadow four".
        if called or labels >= _DICE:
            if has_unheard_number(best, [witness.text for witness in self._witnesses]):
                return _CALLED_OVER_TALK
            return max(_LEAST_OVER_TALK, min(_CALLED_OVER_TALK, 1 - standings.lead))
        return _DIE_OVER_TALK if labels & _DICE else _UNCALLED_OVER_TALK

    def verdict(self, standings: Standings) -> Verdict:
        score, best = standings.ranked[0]
        transcripts = [self._text, *(witness.text for witness in self._witnesses[1:])]
        called = self._mood.held or (self._calls(best.text) and all(map(self._calls, transcripts)))
        needed = self._needed(standings, called)
        if standings.over_talk < (_WORTH_ASKING if called else needed):
            return Verdict()
        if len(self._witnesses) > 1 and self._is_talk(best):
            return Verdict()
        if len(best.found.verdict.options) > 1 and best.reading.error < 0.5:
            return best.found.verdict  # two names that sound the same
        close = tuple(candidate.reading for other, candidate in standings.ranked if score - other < _AHEAD)
        # If "planet" fits better than "plant" does, then "planet" may be what was said.
        return Verdict(close[:3], sure=len(close) == 1 and standings.over_talk >= needed and not is_shaky(best.reading))


def _not_understood(found: Found, said: str, voice: Voice) -> Found:
    """A phrase that Whisper copied from its prompt is not what the table should be told was heard."""
    copied = found.verdict.sure and voice.echoes(found.heard)
    return found._replace(verdict=Verdict(), heard=(copied and voice.unprompted(said).text) or found.heard)


def second_look(found: Found | None, text: str, said: str | None, voice: Voice, cast: Cast, mood: Mood) -> Found | None:
    """``found`` is what ``text`` says as it stands. ``said`` came before it; without that, it cannot be weighed."""
    if said is None:
        misheard = found and found.verdict.sure and found.verdict.options[0].error >= 1
        return found._replace(verdict=Verdict(found.verdict.options)) if found and misheard else found
    if found and not found.verdict.sure and text.rstrip(" .,…").lower().endswith(_CUT_SHORT):
        return found._replace(verdict=Verdict())  # the rest may come after a pause
    look = _Look(text, said, voice, cast, mood)
    longest = _LONGEST_UNREAD * (1 + ("goal" in mood.manner.awaited and "wants" in words_of(text)))
    standings = look.standings(found) if len(text.split()) <= longest or (found and found.readings) else None
    verdict = look.verdict(standings) if standings and standings.ranked else Verdict()
    likely = verdict.sure or (standings and verdict.options and standings.over_talk >= _CALLED_OVER_TALK)
    if not (verdict.options or (found and found.named)):
        return None
    if not (likely or mood.held or voice.surely_woken(said)) and calls_nobody(voice.unprompted(said).text):
        return None  # talk is not to be shown to the table as a command that was not understood
    if not (standings and verdict.options):
        return found and _not_understood(found, said, voice)
    best = standings.ranked[0][1]
    # Only the first transcript is sure to hold all that followed the command, a myth perhaps.
    if found and found.readings and found.readings[0].does_as(best.reading) and len(text) > 1.2 * len(best.text) + 20:
        return found._replace(verdict=Verdict((found.readings[0], *verdict.options[1:]), verdict.sure))
    return best.found._replace(verdict=verdict, transcript=best.text)


def command_alone(text: str, voice: Voice, cast: Cast, mood: Mood) -> Found | None:
    """The line as a command with no wake word, if it is plainly one. It may well be talk, so nothing is asked."""
    mood = mood._replace(held=True)
    found = address(text, cast, mood)
    found = second_look(found, text, "", voice, cast, mood) if found and found.verdict.options else None
    return found if found and found.verdict.sure else None
