"""Goes back to the sound, and decides whether a spoken line acts, is asked about, or is no command at all."""

from companion.language.cast import Cast
from companion.language.tokens import words_of
from companion.language.verdict import WEIGHTY, Verdict, is_shaky
from companion.session.addressing import Found, Mood, address
from companion.session.candidates import Candidate, has_unheard_number
from companion.session.leading import calls_nobody, holds_the_wake_word, was_led
from companion.session.looking import AHEAD, CALLED_OVER_TALK, WORTH_ASKING, Look
from companion.session.voice import Voice
from companion.session.weighing import Standings, ill_paced

# In log odds: how far the best reading must lead mere talk.
_LEAST_OVER_TALK, _DIE_OVER_TALK, _WEIGHTY_OVER_TALK, _UNCALLED_OVER_TALK = -2.5, -0.5, 0.0, 0.8
_SURELY_CALLED = 1.5  # by which a reading may fit worse, and still be asked about
_LONGEST_UNREAD = 17  # words; a longer line is not worth the work unless it has a reading, or may be two goals
_DICE = {"god_die", "shadow_die"}
_CUT_SHORT = (" creates", " creates a", " creates an", " called", " called the")


def _is_talk(look: Look, best: Candidate) -> bool:
    """Whether the careful model, too, heard the reading only because the prompt pressed for it."""
    voice, said, wake_word = look.voice, look.said, look.wake_word
    if holds_the_wake_word(look.witnesses[1].text, wake_word) and not voice.surely_woken(said):
        return True
    return all(was_led(best, said, voice, wake_word, careful=careful) for careful in (False, True))


def _needed(look: Look, standings: Standings, called: bool) -> float:
    """How far the best reading must lead mere talk."""
    best = standings.ranked[0][1]
    if best.reading.phrase.does in WEIGHTY and all(best.text != witness.text for witness in look.witnesses):
        return _WEIGHTY_OVER_TALK if called else _UNCALLED_OVER_TALK
    labels = {label for label, _ in best.reading.values}
    roll = look.cast.state.open_roll
    more_was_said = look.said or ill_paced(best.text, look.seconds) > 1
    if more_was_said and not called and roll and len(roll.dice_awaited) > len(labels & _DICE) > 0:
        return float("inf")  # the words before it were likely the other die
    # Talk is seldom anything like "God three, shadow four".
    if called or labels >= _DICE:
        if has_unheard_number(best, [witness.text for witness in look.witnesses]):
            return CALLED_OVER_TALK
        return max(_LEAST_OVER_TALK, min(CALLED_OVER_TALK, 1 - standings.lead))
    return _DIE_OVER_TALK if labels & _DICE else _UNCALLED_OVER_TALK


def _verdict(look: Look, standings: Standings) -> Verdict:
    score, best = standings.ranked[0]
    transcripts = [look.text, *(witness.text for witness in look.witnesses[1:2])]
    called = look.mood.held or (look.calls(best.text) and all(map(look.calls, transcripts)))
    needed = _needed(look, standings, called)
    leeway = _SURELY_CALLED * (called and not best.reading.error and look.voice.surely_woken(look.said))
    if standings.over_talk < (WORTH_ASKING - leeway if called else needed):
        return Verdict()
    if len(look.witnesses) > 1 and _is_talk(look, best):
        return Verdict()
    if len(best.found.verdict.options) > 1 and best.reading.error < 0.5:
        return best.found.verdict  # two names that sound the same
    close = tuple(candidate.reading for other, candidate in standings.ranked if score - other < AHEAD)
    # If "planet" fits better than "plant" does, then "planet" may be what was said.
    letters = len(words_of(best.reading.letters))
    misspelt = letters == 1 or (letters and best.found.heard.endswith(","))  # taken for a word, or cut short
    shaky = is_shaky(best.reading) or misspelt
    return Verdict(close[:3], sure=len(close) == 1 and standings.over_talk >= needed and not shaky)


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
    look = Look(text, said, voice, cast, mood)
    longest = _LONGEST_UNREAD * (1 + ("goal" in mood.manner.awaited and "wants" in words_of(text)))
    standings = look.standings(found) if len(text.split()) <= longest or (found and found.readings) else None
    verdict = _verdict(look, standings) if standings and standings.ranked else Verdict()
    likely = verdict.sure or (standings and verdict.options and standings.over_talk >= CALLED_OVER_TALK)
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
