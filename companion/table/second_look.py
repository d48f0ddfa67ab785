"""Goes back to the sound when a spoken line's words leave a doubt.

The careful model gives a second transcript. A reading that sounds like both is taken; otherwise the nearest few are
weighed against the sound itself. Whether a reading is a legal move plays no part.
"""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.phrases.cast import Cast
from companion.phrases.orders.filled import Problem
from companion.phrases.readings import Reading
from companion.phrases.sounds import code
from companion.phrases.tokens import words_of
from companion.phrases.verdict import Verdict, rivals
from companion.rules.wording import capital
from companion.table.addressing import Found, Mood, address, find
from companion.table.voice import Voice

# Shares of a line's sound that were misheard.
_CLEAN = 0.11
_NEAR = 0.22
_FAR = 0.45
_LOOSENESS = 0.7
# What lets the first transcript stand alone.
_CONFIDENT = -0.4
_QUIET = 14.0  # decibels of speech over noise
_SLOWEST = 11.0  # units of sound a second; with fewer, words were left out
# In log probability.
_LEAD = 2.5  # over the next reading
_SHORTFALL = 13.0  # below the words as they were heard
_WORTH_ASKING = 22.0
_WEIGHED = 4
TRACE = []


class Candidate(NamedTuple):
    reading: Reading
    found: Found
    woken: bool


def is_plain(found: Found | None, text: str, voice: Voice) -> bool:
    return (
        bool(found)
        and _is_clean(found)
        and voice.confidence > _CONFIDENT
        and voice.clarity > _QUIET
        and _fills(text, voice)
    )


def second_look(found: Found | None, text: str, voice: Voice, cast: Cast, mood: Mood) -> Found | None:
    if is_plain(found, text, voice):
        return found
    first = _candidates(text, found, cast, mood)
    if not first and not (found and found.named) and not _may_be_a_reply(text, mood):
        return None
    other_text = voice.again()
    TRACE.append(other_text)
    other = address(other_text, cast, mood)
    called = bool(other and other.named)
    if other and _is_clean(other) and _fills(other_text, voice):
        clash = found and _is_clean(found) and _fills(text, voice) and found.readings[0].gist != other.readings[0].gist
        if not clash:
            return other
    second = _candidates(other_text, other, cast, mood)
    if (
        first
        and second
        and first[0].reading.gist == second[0].reading.gist
        and _stands_out(second)
        and _stands_out(first)
    ):
        agreed = second[0]
        if min(agreed.reading.doubt, first[0].reading.doubt) <= _NEAR and agreed.found.verdict.sure:
            return agreed.found._replace(verdict=Verdict((agreed.reading,), sure=True), named=agreed.woken)
    pool = second * _fills(other_text, voice) + first * _fills(text, voice)
    settled = _weigh(pool, other_text or text, voice, cast)
    if settled and (settled.verdict.sure or called):
        return settled
    return other._replace(verdict=Verdict()) if other and called else None


def _is_clean(found: Found | None) -> bool:
    best = found.verdict.options[0] if found and found.verdict.sure else None
    return best is not None and best.doubt <= _CLEAN and not best.lacks_kind


def _fills(text: str, voice: Voice) -> bool:
    """Whisper sometimes answers a long line with a short phrase of its prompt."""
    return len(code(text)) >= _SLOWEST * (voice.end - voice.start - 0.4)


def _may_be_a_reply(text: str, mood: Mood) -> bool:
    return bool(mood.manner.awaited) and not mood.dictating and bool({"shadow", "wants"} & set(words_of(text)[:4]))


def _stands_out(candidates: list[Candidate]) -> bool:
    return len(candidates) == 1 or candidates[1].reading.cost - candidates[0].reading.cost >= 1


def _sounds_woken(text: str, wake_word: str) -> bool:
    wanted, words = code(wake_word), words_of(text)
    heads = (code(" ".join(words[:count])) for count in (1, 2))
    return any(Levenshtein.distance(head, wanted) <= len(wanted) * 0.4 for head in heads)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in candidates:
        new = candidate.reading
        if all(new.gist != old.reading.gist and new.said != old.reading.said for old in kept):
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
        for reading in rivals([r for r in each.readings if not r.lacks_kind and not isinstance(r.meaning, Problem)], 6)
        if reading.doubt <= _FAR
    ]
    return _distinct(sorted(candidates, key=lambda candidate: candidate.reading.cost))[:_WEIGHED]


def _weigh(candidates: list[Candidate], text: str, voice: Voice, cast: Cast) -> Found | None:
    chosen = _distinct(sorted(candidates, key=lambda candidate: candidate.reading.doubt))[:_WEIGHED]
    if not chosen:
        return None
    wake = cast.state.setup.wake_word
    lines = [f"{wake}, {each.reading.said}." if each.woken else f"{capital(each.reading.said)}." for each in chosen]
    heard, *weights = voice.weigh([text.removesuffix(chosen[0].found.rest).strip() or text, *lines])
    ranked = sorted(zip(weights, chosen, strict=True), key=lambda pair: -pair[0])
    TRACE.append([(l, round(w - heard, 1), round(c.reading.doubt, 2)) for l, w, c in zip(lines, weights, chosen)])
    weight, best = ranked[0]
    if heard - weight > _WORTH_ASKING:
        return None
    close = tuple(candidate.reading for other, candidate in ranked if weight - other < _LEAD)
    sure = len(close) == 1 and heard - weight <= _SHORTFALL
    return best.found._replace(verdict=Verdict(close[:3], sure), named=best.woken)
