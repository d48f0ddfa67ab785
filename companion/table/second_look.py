"""Goes back to the sound when a spoken line's words leave a doubt.

The careful model gives a second transcript, and a third if need be. A reading on which they agree is taken;
otherwise the nearest few are weighed against the sound itself. Whether a reading is legal plays no part.
"""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.phrases.cast import Cast
from companion.phrases.orders.filled import Problem
from companion.phrases.readings import Manner, Reading, belongs, read
from companion.phrases.sounds import bare, code
from companion.phrases.tokens import words_of
from companion.phrases.verdict import WEIGHTY, Verdict, is_shaky, rivals
from companion.rules.wording import capital
from companion.table.addressing import Found, Mood, address, find
from companion.table.voice import Voice

# Shares of a line's sound that were misheard.
_CLEAN = 0.11
_CLEAN_NAME = 0.34
_NEAR = 0.22
_FAR = 0.45
_LOOSENESS = 0.7
# What lets the first transcript stand alone.
_CONFIDENT = -0.6
_SURE_WORD, _SURE_WORD_IN_NOISE = 0.4, 0.9
_SLIGHT = frozenset({"a", "an", "the", "for", "called", "points", "point", "create", "creates", "and", "with", "s"})
_QUIET = 14.0  # decibels of speech over noise
_SLOWEST = 11.0  # units of sound a second; with fewer, words were left out
# In log probability.
_LEAD = 2.5  # over the next reading
_SHORTFALL = 10.0  # below the words as they were heard
_WIDE_LEAD, _WIDE_SHORTFALL = 6.0, 15.0  # an invented name is never as likely as the word that Whisper put for it
_WORTH_ASKING = 20.0
_CUT_SHORT = (" creates", " creates a", " creates an", " called", " called the")
_PRICE_WORDS = frozenset({"for", "point", "points"})
_WEIGHED = 4
_LONGEST_DOUBTED = 20  # words; a longer line that is like no command is not worth more work
_LEAST_SHARE = 0.6  # of the longest transcript


class Candidate(NamedTuple):
    reading: Reading
    found: Found
    woken: bool


class Hearing(NamedTuple):
    text: str
    found: Found | None
    candidates: list[Candidate]
    copied: bool = False  # it offers a reading to weigh, but is no witness for it


def _is_plain(found: Found | None, text: str, voice: Voice) -> bool:
    """Whether the first transcript can stand alone."""
    if not (found and _is_clean(found) and _fills(text, voice) and voice.confidence > _CONFIDENT):
        return False
    reading = found.verdict.options[0]
    if reading.phrase.does in WEIGHTY:
        return False
    if reading.phrase.does == "create_freely" and len(words_of(reading.said)) > 6:
        return False  # a long name is often another phrase, misheard
    spare = {word for taken in reading.taken if taken.fill.free for word in words_of(taken.fill.said)}
    needed = set(words_of(found.heard)) - spare - _SLIGHT
    least = min((sure for word, sure in voice.words if needed & set(words_of(word))), default=1)
    return least >= (_SURE_WORD if voice.clarity > _QUIET else _SURE_WORD_IN_NOISE)


def second_look(found: Found | None, text: str, voice: Voice, cast: Cast, mood: Mood) -> Found | None:
    if _is_plain(found, text, voice) and not _is_copied(found, voice, cast, mood):
        return found
    if not (found and (found.named or found.readings)) and (restored := _with_lost_wake_word(text, voice, cast, mood)):
        text, found = restored, address(restored, cast, mood)
    if found and not found.verdict.sure and text.rstrip(" .,…").lower().endswith(_CUT_SHORT):
        return found._replace(verdict=Verdict())  # the rest may come after a pause
    first = _candidates(text, found, cast, mood)
    if not first and not (found and found.named) and not _may_be_a_reply(text, mood):
        return None
    if not first and len(words_of(text)) > _LONGEST_DOUBTED:
        return found
    hearings = [Hearing(text, found, first, _is_copied(found, voice, cast, mood))]
    for transcribe in (voice.again, voice.unled):
        words = transcribe()
        other = address(words, cast, mood)
        copied = transcribe == voice.again and _is_copied(other, voice, cast, mood)
        hearings.insert(0, Hearing(words, other, _candidates(words, other, cast, mood), copied))
        # Whisper sometimes answers a long line with a short phrase of its prompt.
        longest = max(len(code(hearing.text)) for hearing in hearings)
        hearings = [h if len(code(h.text)) >= _LEAST_SHARE * longest else Hearing(h.text, None, []) for h in hearings]
        if settled := _agreement(hearings):
            return settled
        if not (hearings[0].candidates or (other and other.named) or _is_clean(found) or _may_be_a_reply(words, mood)):
            return None  # talk, which the quick model took for more
    pool = [candidate for hearing in hearings for candidate in hearing.candidates]
    called = next((hearing.found for hearing in hearings[:-1] if hearing.found and hearing.found.named), None)
    weighed = _weigh(pool, next(hearing.text for hearing in hearings if hearing.text), voice, cast)
    if weighed and (weighed.verdict.sure or called):
        return weighed
    return called and called._replace(verdict=Verdict(called.verdict.options))  # at most a question


def _is_copied(found: Found | None, voice: Voice, cast: Cast, mood: Mood) -> bool:
    """A phrase of the prompt counts only if something near it is heard without the prompt too."""
    if not (found and found.readings and voice.echoes(found.heard)):
        return False
    unprompted = address(voice.bare, cast, mood)
    nearest = unprompted.readings[0] if unprompted and unprompted.readings else None
    return not (nearest and nearest.meaning == found.readings[0].meaning and nearest.doubt <= _NEAR)


def _with_lost_wake_word(text: str, voice: Voice, cast: Cast, mood: Mood) -> str:
    """Whisper sometimes leaves out the first word. If the rest is a command, the sound is asked for it."""
    brief = not (mood.dictating or _sounds_woken(text, cast.state.setup.wake_word)) and len(words_of(text)) < 12
    lost = brief and read(text, cast, Manner(), by_sound=False) and voice.opens_with_wake_word()
    return f"{cast.state.setup.wake_word}, {text}" if lost else ""


def _agreement(hearings: list[Hearing]) -> Found | None:
    """The latest and best hearing, if it is clean and unopposed, or if an earlier one comes to the same."""
    latest, earlier = hearings[0], [hearing for hearing in hearings[1:] if not hearing.copied]
    if latest.copied or not latest.candidates or not _stands_out(latest.candidates):
        return None
    best = latest.candidates[0]
    others = [hearing for hearing in earlier if hearing.candidates and _stands_out(hearing.candidates)]
    agreeing = [
        other.candidates[0].reading for other in others if other.candidates[0].reading.gist == best.reading.gist
    ]
    opposed = any(_is_clean(other.found) and other.candidates[0].reading.gist != best.reading.gist for other in others)
    seconded = agreeing and any(r.doubt <= _NEAR and _worst_name(r) <= _FAR for r in (best.reading, *agreeing))
    if (_is_clean(latest.found) and (agreeing or not opposed)) or (
        seconded and not is_shaky(best.reading) and not opposed
    ):
        return best.found._replace(verdict=Verdict((best.reading,), sure=True), named=best.woken)
    return None


def _is_clean(found: Found | None) -> bool:
    if not (found and found.verdict.sure):
        return False
    best = found.verdict.options[0]
    names = {word for taken in best.taken if taken.slot in ("name", "proper") for word in words_of(taken.fill.said)}
    suspect = best.lacks_kind or names & _PRICE_WORDS or (best.error and isinstance(best.meaning, Problem))
    return not suspect and best.doubt <= _CLEAN and _worst_name(best) <= _CLEAN_NAME


def _worst_name(reading: Reading) -> float:
    return max((t.fill.error / (len(code(bare(t.fill.said))) or 1) for t in reading.taken if t.slot), default=0)


def _fills(text: str, voice: Voice) -> bool:
    return len(code(text)) >= _SLOWEST * (voice.end - voice.start - 0.7)


def _may_be_a_reply(text: str, mood: Mood) -> bool:
    """The start of a goal or of dice, too badly misheard for any reading."""
    cues = ["wants"] * ("goal" in mood.manner.awaited) + ["shadow"] * bool({"goal", "dice"} & mood.manner.awaited)
    near = (Levenshtein.distance(code(word), code(cue)) <= 2 for word in words_of(text)[1:4] for cue in cues)
    return not mood.dictating and any(near)


def _stands_out(candidates: list[Candidate]) -> bool:
    return len(candidates) == 1 or candidates[1].reading.cost - candidates[0].reading.cost >= 1


def _sounds_woken(text: str, wake_word: str) -> bool:
    wanted, words = code(wake_word), words_of(text)
    heads = (code(" ".join(words[:count])) for count in (1, 2))
    return any(Levenshtein.distance(head, wanted) <= len(wanted) * 0.4 for head in heads)


def _could_be_meant(reading: Reading, cast: Cast) -> bool:
    """Dice with no roll open are refused if they are said clearly, but nothing is taken for them."""
    in_place = belongs(reading.phrase, cast.state) or not reading.error
    # Nearly anything sounds a little like "who is ..." or "... joins".
    catch_all = reading.error >= 1 and reading.phrase.does in ("ask", "join") and reading.free_spans(("name",))
    return in_place and not catch_all and not reading.lacks_kind and not isinstance(reading.meaning, Problem)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in candidates:
        new = candidate.reading
        if all(
            new.gist != old.reading.gist and new.said != old.reading.said and new.meaning != old.reading.meaning
            for old in kept
        ):
            kept.append(candidate)
    return kept


def _candidates(text: str, found: Found | None, cast: Cast, mood: Mood) -> list[Candidate]:
    """Nearest first."""
    if found and _is_clean(found):
        return [Candidate(found.verdict.options[0], found, found.named)]
    wake_word, loose = cast.state.setup.wake_word, mood.manner._replace(looseness=_LOOSENESS)
    founds = [(found, found.named)] if found and found.verdict.options else []
    if wider := address(text, cast, mood._replace(manner=loose)):
        founds.append((wider, wider.named))
    if not (found and found.named) and _sounds_woken(text, wake_word):
        founds.append((find(text, cast, loose._replace(wake=wake_word), spoken=True), True))
    candidates = [
        Candidate(reading, each, woken)
        for each, woken in founds
        for reading in rivals([reading for reading in each.readings if _could_be_meant(reading, cast)], 6)
        if reading.doubt <= _FAR and not (reading.error >= 1 and each.heard.endswith(","))
    ]
    return _distinct(sorted(candidates, key=lambda candidate: candidate.reading.cost))[:_WEIGHED]


def _weigh(candidates: list[Candidate], text: str, voice: Voice, cast: Cast) -> Found | None:
    chosen = _distinct(sorted(candidates, key=lambda candidate: candidate.reading.doubt))[:_WEIGHED]
    if not chosen:
        return None
    wake = cast.state.setup.wake_word
    lines = [f"{wake}, {each.reading.said}." if each.woken else f"{capital(each.reading.said)}." for each in chosen]
    if not (weighed := voice.weigh([text.removesuffix(chosen[0].found.rest).strip() or text, *lines])):
        return None
    heard, *weights = weighed
    ranked = sorted(zip(weights, chosen, strict=True), key=lambda pair: -pair[0])
    weight, best = ranked[0]
    if heard - weight > _WORTH_ASKING:
        return None
    close = tuple(candidate.reading for other, candidate in ranked if weight - other < _LEAD)
    far_ahead = all(weight - other >= _WIDE_LEAD for other, _ in ranked[1:]) and not is_shaky(best.reading)
    shortfall = _WIDE_SHORTFALL if far_ahead and best.reading.doubt <= _NEAR else _SHORTFALL
    sure = len(close) == 1 and heard - weight <= shortfall and not best.reading.leaves_out_a_god
    return best.found._replace(verdict=Verdict(close[:3], sure), named=best.woken)
