"""How well each candidate accounts for a spoken line. Whether it is a legal move plays no part.

Scores are log odds. The weights are rounded from a logistic fit on synthetic speech: see docs/hearing.md.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.language.cast import FIXED_SLOTS
from companion.language.matching import Taken
from companion.language.orders.filled import Problem
from companion.language.readings import belongs
from companion.language.sounds import bare, code
from companion.rules import commands as c
from companion.rules.state import State
from companion.session.candidates import Candidate
from companion.session.voice import Witness

_TRUST = {1: (0.35,), 2: (0.15, 0.2), 3: (0.08, 0.12, 0.16)}  # in each hearing; all are far too sure
_UNLIKE = 0.2  # for each unit of sound by which a text differs from the nearest transcript
_SLOWEST, _FASTEST, _PACE = 11.0, 24.0, 0.3  # letters a second, and the cost of each letter outside that
_USUAL = 18.0  # letters a second, at most
_REPEATED = re.compile(r"(?i)(\w.*?)(?:[,.!] \1)+[,.!]?")
# For what Whisper, which knows only English, thinks too little of.
_KNOWN_NAME, _IN_THE_GRAMMAR, _WORD_FOR_WORD = 1.0, 0.06, 0.8
# For what is seldom said.
_MISHEARD, _ALIAS, _KINDLESS, _POINTLESS, _NO_FACE = 1.2, 0.7, 3.0, 2.5, 3.0
_OUT_OF_PLACE, _TALK_AFTER, _CATCH_ALL, _NOBODY_NAMED = 0.7, 1.4, 1.0, 1.0
_OTHER_WORD, _NO_AND = 0.6, 2.0
_PLACED = 1.5  # by which a reading with a known place may trail the same one without
_LONG_NAME = 0.6  # for each word past the second


Ranked = tuple[float, Candidate]


class Standings(NamedTuple):
    ranked: list[Ranked]  # the best of each sense, best first
    talk: float  # the score of no command at all

    @property
    def lead(self) -> float:
        return self.ranked[0][0] - self.ranked[1][0] if len(self.ranked) > 1 else float("inf")

    @property
    def over_talk(self) -> float:
        return self.ranked[0][0] - self.talk if self.ranked else float("-inf")


def ill_paced(text: str, seconds: float) -> float:
    """Whisper will end a text early, or answer a long line with a short phrase of its prompt."""
    return _PACE * max(0, _SLOWEST * seconds - len(text), len(text) - _FASTEST * (seconds + 0.4))


def _said_once(text: str, seconds: float) -> str:
    """Whisper writes a short line twice over, though there was time to say it only once."""
    repeated = _REPEATED.fullmatch(text) if len(text) > _USUAL * (seconds + 0.2) else None
    return f"{repeated[1]}." if repeated else text


def _is_alias(taken: Taken) -> bool:
    """A part of a name, a former one, or a player's."""
    return taken.fill.cost - taken.fill.error > 0.3


def _is_other_word(taken: Taken) -> bool:
    """ "Creation" for a creation myth may be what is left of "flawed creation"."""
    return taken.slot in ("kind", "award") and not taken.fill.said.startswith(str(taken.fill.value))


def _plausibility(candidate: Candidate, state: State) -> float:
    reading = candidate.reading
    known = [taken for taken in reading.taken if taken.slot and not taken.fill.free]
    new_names = [taken.fill.said for taken in reading.taken if taken.slot in ("name", "proper")]
    faces = [face for label, face in reading.values if isinstance(face, int) and label.endswith("_die")]
    nameless = isinstance(reading.meaning, c.GiveAwards) and all(taken.slot != "god" for taken in known)
    catch_all = reading.phrase.does in ("ask", "join") and bool(reading.free_spans(("name",)))
    return (
        _KNOWN_NAME * sum(taken.slot not in FIXED_SLOTS and not _is_alias(taken) for taken in known)
        + _IN_THE_GRAMMAR * min(reading.size, len(code(candidate.text)))
        - _MISHEARD * reading.error
        - _ALIAS * sum(map(_is_alias, known))
        - _OTHER_WORD * sum(_is_other_word(taken) for taken in known)
        - _NO_AND * any(a.slot == b.slot == "thing" and not a.fill.comma for a, b in pairwise(reading.taken))
        - _KINDLESS * reading.lacks_kind
        - _POINTLESS * isinstance(reading.meaning, Problem)
        - _NO_FACE * any(face > state.setup.die for face in faces)
        - _OUT_OF_PLACE * (not belongs(reading.phrase, state))
        - _TALK_AFTER * bool(candidate.found.rest.strip())
        - _CATCH_ALL * catch_all * (1 + reading.error)
        - _NOBODY_NAMED * (nameless + 2 * reading.leaves_out_a_god)
        - _LONG_NAME * sum(max(0, len(bare(name).split()) - 2) for name in new_names)
    )


def _placed(first: Ranked, second: Ranked) -> list[Ranked]:
    """ "The Stair Investory" gives way to "the Stair in Vessary": no new name ends like a known place by chance."""
    for (_, bare_one), (_, placed) in ((first, second), (second, first)):
        values = tuple(value for value in placed.reading.values if value[0] != "place")
        if values != placed.reading.values and placed.reading._replace(values=values).does_as(bare_one.reading):
            return [(first[0], placed)]
    return [first, second]


def _has_a_stand_in(rival: Candidate, candidates: Sequence[Candidate]) -> bool:
    """ "Plans" speaks for "plants" as much as for "planes", so the rival to weigh is the one that is spelt right."""
    misspelt = any(taken.slot == "kind" and taken.fill.error >= 1 for taken in rival.reading.taken)
    return misspelt and any(other.reading.error < 0.5 and other.reading.does_as(rival.reading) for other in candidates)


def weigh(candidates: Sequence[Candidate], witnesses: Sequence[Witness], seconds: float, state: State) -> Standings:
    transcripts = [_said_once(witness.text, seconds) for witness in witnesses]
    texts = list(dict.fromkeys([*transcripts, *(candidate.text for candidate in candidates)]))
    fit = {
        text: -ill_paced(text, seconds) - _UNLIKE * min(Levenshtein.distance(code(text), code(t)) for t in transcripts)
        for text in texts
    }
    for trust, witness in zip(_TRUST[len(witnesses)], witnesses, strict=True):
        for text, odds in zip(texts, witness.weigh(texts), strict=True):
            fit[text] += trust * odds

    def score(candidate: Candidate) -> float:
        exact = candidate.text in transcripts and candidate.reading.error < 0.5
        return fit[candidate.text] + _plausibility(candidate, state) + _WORD_FOR_WORD * exact

    ranked: list[Ranked] = []
    for points, candidate in sorted(((score(each), each) for each in candidates), key=lambda pair: -pair[0]):
        if ranked and _has_a_stand_in(candidate, candidates):
            continue
        if not any(candidate.reading.does_as(other.reading) for _, other in ranked):
            ranked.append((points, candidate))
    if ranked[1:] and ranked[0][0] - ranked[1][0] < _PLACED:
        ranked[:2] = _placed(ranked[0], ranked[1])
    return Standings(ranked, max(fit[text] for text in transcripts))
