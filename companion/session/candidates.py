"""The texts that a spoken line might have been, each with its reading."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.language.cast import Cast
from companion.language.grammar import grammar
from companion.language.numbers import in_words, read_number
from companion.language.onward import Place, Ways
from companion.language.readings import Reading
from companion.language.sounds import code
from companion.language.tokens import words_of
from companion.language.verdict import rivals
from companion.rules.wording import capital
from companion.session.addressing import Found, Mood, address, find

_LOOSENESS = 0.7
_FAR = 0.45  # the share of a line's sound that may be misheard
_MOST_BY_SOUND = 5
_MOST_OTHERS = 4
_MOST_DIFFERENCES = 3
_ALIKE = 3  # units of sound
_LONGEST_BY_SOUND = 20  # words


class Candidate(NamedTuple):
    text: str
    found: Found

    @property
    def reading(self) -> Reading:
        return self.found.readings[0]


@lru_cache(maxsize=1)
def _ways(cast: Cast, _entry: int) -> Ways:
    return Ways(cast)


def openings(cast: Cast, mood: Mood, *, woken: bool) -> list[Place]:
    """Where in the grammar a line may start."""
    ways = _ways(cast, cast.snapshot.entry)
    places = [ways.opening(mood.manner, cast.state.setup.wake_word)] if woken else []
    if mood.held:
        places.append(ways.opening(mood.manner))
    elif mood.manner.awaited and not mood.dictating:
        places.append(ways.opening(mood.manner._replace(commands=False)))
    return places


def sounds_woken(text: str, wake_word: str) -> bool:
    wanted, words = code(wake_word), words_of(text)
    heads = (code(" ".join(words[:count])) for count in (1, 2))
    return any(Levenshtein.distance(head, wanted) <= len(wanted) * 0.4 for head in heads)


def with_other_names(candidate: Candidate, transcript: str, cast: Cast) -> Iterator[str]:
    """Where a name was not plainly heard, the others. Whisper may think so little of one as never to try it."""
    for taken in candidate.reading.taken:
        before, name, after = candidate.text.lower().partition(taken.fill.said.lower())
        if taken.slot in ("god", "meddler") and name and name not in transcript.lower():
            head, tail = candidate.text[: len(before)], candidate.text[len(candidate.text) - len(after) :]
            others = [other for other in cast.names(taken.slot).all if other.value != taken.fill.value]
            likest = sorted(others, key=lambda other: Levenshtein.distance(code(other.form), code(name)))
            *earlier, last = head.split() or [""]
            # "And Rava" is written for "Ondrava", and "OK, Ami" for "Okami".
            heads = [head, *[" ".join([*earlier, ""])] * (last.strip(",").lower() in grammar().openers)]
            yield from (each + other.form + tail for each in heads for other in likest[:_MOST_OTHERS])


def crossed(first: Candidate, second: Candidate) -> Iterator[str]:
    """Where two texts differ in several places, each may be right in one. So each difference is weighed by itself."""
    ours, theirs = first.text.split(), second.text.split()
    differences = [step for step in SequenceMatcher(None, ours, theirs).get_opcodes() if step[0] != "equal"]
    if 1 < len(differences) <= _MOST_DIFFERENCES:
        for _, start, end, their_start, their_end in differences:
            yield " ".join([*ours[:start], *theirs[their_start:their_end], *ours[end:]])


def with_other_kinds(candidate: Candidate, cast: Cast) -> Iterator[str]:
    """Kinds that differ by a sound or so, like "plants" and "planes", are weighed against each other."""
    for taken in candidate.reading.taken:
        if taken.slot == "kind":
            written, sound = taken.fill.heard or taken.fill.said, code(taken.fill.said)
            for other in cast.names("kind").all:
                if other.value != taken.fill.value and Levenshtein.distance(code(other.form), sound) <= _ALIKE:
                    yield re.sub(rf"(?i)\b{re.escape(written)}\b", other.form, candidate.text, count=1)


def _numbers_in(transcripts: Sequence[str]) -> set[int]:
    lines = [list(words_of(transcript)) for transcript in transcripts]
    return {number[1] for words in lines for at in range(len(words)) if (number := read_number(words, at))}


def _unheard_numbers(candidate: Candidate, heard: set[int]) -> list[str]:
    return [t.fill.said for t in candidate.reading.taken if t.slot == "number" and t.fill.value not in heard]


def has_unheard_number(candidate: Candidate, transcripts: Sequence[str]) -> bool:
    return bool(_unheard_numbers(candidate, _numbers_in(transcripts)))


def with_other_numbers(candidate: Candidate, transcripts: Sequence[str]) -> Iterator[str]:
    """Where a transcript lacks its number, those that it has. Then nothing but the number is weighed."""
    for transcript in transcripts:
        heard = _numbers_in([transcript])
        for said in _unheard_numbers(candidate, heard):
            for number in sorted(heard)[:_MOST_OTHERS]:
                yield re.sub(rf"(?i)\b{re.escape(said)}\b", in_words(number), candidate.text, count=1)


def with_a_four(text: str) -> Iterator[str]:
    """ "Four for" and "for four" are often written as one word."""
    for word in islice(re.finditer(r"(?i)\bfor\b", text), _MOST_OTHERS):
        yield from (text[: word.start()] + both + text[word.end() :] for both in ("four for", "for four"))


def sounding_like(text: str, cast: Cast, mood: Mood) -> Iterator[str]:
    """Lines of the grammar that sound a little like a transcript, though Whisper thinks nothing of their spelling."""
    if len(words_of(text)) > _LONGEST_BY_SOUND:
        return
    wake_word, loose = cast.state.setup.wake_word, mood.manner._replace(looseness=_LOOSENESS)
    found = address(text, cast, mood._replace(manner=loose, spoken=False))
    if not (found and found.named) and sounds_woken(text, wake_word):
        found = find(text, cast, loose._replace(wake=wake_word))._replace(named=True)
    for reading in rivals(found.readings, 6)[:_MOST_BY_SOUND] if found else ():
        if found and reading.doubt <= _FAR:
            line = f"{wake_word}, {reading.said}" if found.named and not mood.held else capital(reading.said)
            yield f"{line}. {found.rest}".strip()
