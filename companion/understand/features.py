"""The candidates of an N-best list, with what the sound says for and against each."""

import math

from rapidfuzz.distance import Indel, Levenshtein

from companion.english.phonetics import code
from companion.english.tokens import tokenize, words_of
from companion.nlu import clause_starts, unlikeness, wake_words_in
from companion.policy import policy
from companion.understand.candidates import TALK, UNKNOWN, Candidate, Grammar
from companion.understand.hypotheses import Hypothesis, NBest

_USUAL_PACE = 15  # units of sound a second
_SHORTEST = 0.3  # seconds that voice detection adds to any speech
_LEFT_OUT = 10  # units of sound, a word or two
_UNSPOKEN = 0.3  # the probability that nobody spoke, from which a sound may be a murmur
_GUESSED = -1.0  # the log probability a word under which a transcript is a guess
_AGREED = 0.6  # the share of their words that two transcripts of real speech have in common


def candidates(heard: NBest, grammar: Grammar) -> list[Candidate]:
    """Returns talk, which has no features, and then the accounts of every hypothesis that may be more than talk.

    The accounts of one text all have the features of the likeliest, so the scorer weighs texts, and the parser alone
    divides each among its accounts. A text with no move counts only if it is a transcript.
    """
    found = [talk := _talk(heard, grammar)]
    for hypothesis in _whole(heard, grammar):
        is_transcript = hypothesis.text in (heard.prompted, heard.unprompted)
        as_talk, *parsed = grammar.candidates(heard.whole(hypothesis.text))
        if weighed := [each for each in parsed if each.meaning is not None or is_transcript]:
            likeliest = max(weighed, key=lambda each: each.probability)
            of_sound = _of_text(hypothesis, heard) | _of_call(hypothesis, heard, grammar.wake_word)
            accounts = (*parsed, talk._replace(probability=as_talk.probability))
            found += (
                each._replace(features={**likeliest.features, **of_sound}) for each in accounts if each.probability
            )
    if _is_surely_a_call(heard, grammar):
        found[:1] = talk._replace(probability=0), Candidate((UNKNOWN,), heard.whole(heard.prompted))
    return _with_rivalry(found)


def _is_surely_a_call(heard: NBest, grammar: Grammar) -> bool:
    """Whether both transcripts call by name. Then speech that is no move is answered, and is not talk."""
    texts = heard.prompted, heard.unprompted
    named = bool(heard.hypotheses) and all(wake_words_in(tokenize(text), grammar.wake_word) for text in texts)
    return (
        named
        and not grammar.dictating
        and not any(grammar.candidates(heard.whole(text))[0].probability for text in texts)
    )


def _with_rivalry(found: list[Candidate]) -> list[Candidate]:
    """The tagger makes a move even of misheard words, so its reading is in doubt where a plain form fits the sound."""
    plain = (math.exp(-each.features["behind_prompted"]) for each in found if each.features.get("plain"))
    fit = max(plain, default=0)
    return [
        each._replace(features={**each.features, "plain_rival": fit * each.features.get("tagged", 0)})
        if each.features
        else each
        for each in found
    ]


def _whole(heard: NBest, grammar: Grammar) -> list[Hypothesis]:
    """Drops the texts that stop short of both transcripts, if the prompted one is surely a move as it stands.

    A speech model will end at almost any pause, so a plain form that leaves out the rest of a move scores well.
    """
    accounts = grammar.candidates(heard.whole(heard.prompted)) if heard.hypotheses else []
    if not any(each.meaning is not None and each.probability >= policy().act["default"] for each in accounts):
        return list(heard.hypotheses)
    least = min(len(code(heard.prompted)), len(code(heard.unprompted))) - _LEFT_OUT
    return [each for each in heard.hypotheses if len(code(each.text)) > least]


def _talk(heard: NBest, grammar: Grammar) -> Candidate:
    """Words that are written down come from the transcript that knows the names, unless it made up a call."""
    texts = [text for text in (heard.prompted, heard.unprompted) if text] or [""]
    texts = [text for text in texts if not wake_words_in(tokenize(text), grammar.wake_word)] or texts
    return Candidate((TALK,), "" if grammar.dictating and _is_a_murmur(heard) else heard.whole(texts[0]))


def _is_a_murmur(heard: NBest) -> bool:
    """A speech model writes words for any sound, but not the same ones with a prompt as without."""
    agreement = Indel.normalized_similarity(words_of(heard.prompted), words_of(heard.unprompted))
    if heard.sureness < _GUESSED:  # then less doubt and any disagreement will do
        return heard.silence > _UNSPOKEN / 2 and agreement < 1
    return heard.silence > _UNSPOKEN and agreement < _AGREED


def _squashed(loss: float) -> float:
    """A log probability has a long tail, and the first few units say the most."""
    return math.copysign(math.log1p(abs(loss)), loss)


def _of_text(hypothesis: Hypothesis, heard: NBest) -> dict[str, float]:
    sound, everyone = code(hypothesis.text), heard.hypotheses
    size = len(sound) + 4
    behind_prompted = max(each.prompted for each in everyone) - hypothesis.prompted
    best_unprompted = max(everyone, key=lambda each: each.unprompted)
    behind_unprompted = best_unprompted.unprompted - hypothesis.unprompted
    pace = math.log((len(code(heard.said)) + size) / (_USUAL_PACE * max(_SHORTEST, heard.seconds)))
    unlike = [Levenshtein.distance(sound, code(text)) for text in (heard.prompted, heard.unprompted)]
    return {
        "behind_prompted": _squashed(behind_prompted),
        "far_behind_prompted": min(3, behind_prompted / 10),
        "behind_unprompted": _squashed(behind_unprompted),
        "far_behind_unprompted": min(6, behind_unprompted / 10),
        "behind_by_sound": min(2, behind_unprompted / size),
        "doubt_prompted": _squashed(-hypothesis.prompted),
        "doubt_unprompted": _squashed(-hypothesis.unprompted),
        "doubt_of_talk": min(1.5, -best_unprompted.unprompted / (len(code(best_unprompted.text)) + 4)),
        "is_prompted": words_of(hypothesis.text) == words_of(heard.prompted),
        "is_unprompted": words_of(hypothesis.text) == words_of(heard.unprompted),
        "unlike_prompted": min(1.5, unlike[0] / size),
        "unlike_unprompted": min(1.5, unlike[1] / size),
        "unlike_both": math.log1p(min(unlike)),
        "too_short": max(0, -pace),
        "too_long": max(0, pace),
        "brief": 1 / (1 + heard.seconds),
        "later": bool(heard.said),
        "silence": heard.silence,
    }


def _of_call(hypothesis: Hypothesis, heard: NBest, wake_word: str) -> dict[str, float]:
    """The same features serve any wake word: its scores, and the clause of the unprompted transcript most like it."""
    if not hypothesis.call_unprompted:
        return {}
    starts = clause_starts(tokenize(heard.unprompted))
    clause = min((heard.unprompted[at:] for at in starts), key=lambda text: unlikeness(text, wake_word), default="")
    opening = tokenize(clause[:80])[:3]
    first = "".join(code(token.word) for token in opening[:1])
    return {
        "call_doubt_unprompted": _squashed(-hypothesis.call_unprompted),
        "call_far_unprompted": min(3, -hypothesis.call_unprompted / 10),
        "call_doubt_prompted": _squashed(-hypothesis.call_prompted),
        "call_written_unprompted": bool(wake_words_in(tokenize(heard.unprompted), wake_word)),
        "call_written_prompted": bool(wake_words_in(tokenize(heard.prompted), wake_word)),
        "call_unlike": unlikeness(clause, wake_word),
        "call_inside": code(wake_word) in "".join(code(token.word) for token in opening[:2])[1:],
        "call_first_word": Levenshtein.normalized_distance(first, code(wake_word)),
        "call_set_off": any(token.ends_clause for token in opening[:2]),
    }
