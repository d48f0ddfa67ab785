"""The one look-up of a name: by its spelling, among other words, or by its sound."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from companion.english.numbers import ORDINALS, amount_in, is_number
from companion.english.phonetics import bare, code, sound_distance
from companion.english.tokens import HESITATIONS, Token, tokenize, words_of
from companion.nlu.lexicon.names import Lexicon, Name
from companion.nlu.lexicon.sorts import is_title

DETERMINERS = frozenset(
    {"the", "a", "an", "that", "this", "those", "these", "my", "our", "his", "her", "their", "your"}
)
_LONGEST = 12  # words
_CLEARLY_BETTER = 0.1  # the share of a sound by which the best match must lead the next
_UNLIKE = 0.5  # the share of its sound from which one word is another word, and no mishearing
_CONTRAST = re.compile(r"(north|south)?(east|west)?(ern)?|upper|lower|inner|outer|[ivx]{1,5}")


def look_up(words: str, slot: str, lexicon: Lexicon, looseness: float) -> list[Name]:
    """Returns the names in a slot that some words most likely mean: none, one, or a few that are too close to tell.

    ``looseness`` is the share of a name's sound that may have been misheard.
    """
    tokens = [token for token in tokenize(words)[:_LONGEST] if token.word not in HESITATIONS]
    found = lexicon.exactly(slot, words) or _among(words, tokens, slot, lexicon)
    found = found or _by_sound(words, tokens, lexicon.names(slot).all, looseness)
    return list({name.value: name for name in found}.values())


def _among(words: str, tokens: Sequence[Token], slot: str, lexicon: Lexicon) -> list[Name]:
    """The longest name in the words, singular or plural, if the others only describe it: "poor old Gerald"."""
    written = [words[token.start : token.end] for token in tokens]
    for size in range(len(tokens), 0, -1):
        for first in range(len(tokens) - size + 1):
            run, last = " ".join(written[first : first + size]), tokens[first + size - 1]
            others = [word for at, word in enumerate(written) if not first <= at < first + size]
            owns_it = last.gap[:1] in ("'", "’") and len(tokens) > first + size + 1 and slot == "thing"
            if owns_it or run.lower() in DETERMINERS or any(map(_names_another, others)):
                continue
            forms = (run, f"{run}s", run.removesuffix("s"), re.sub("fe?$", "ves", run))
            if found := next(filter(None, (lexicon.exactly(slot, form) for form in forms)), None):
                return found
    return []


def _names_another(word: str) -> bool:
    """Beside a known name, such a word makes it a different one: "Little Sorrow" is not Sorrow."""
    return (not word.islower() or is_number(word)) and word.lower() not in DETERMINERS and not is_title(word)


def _by_sound(words: str, tokens: Sequence[Token], names: Iterable[Name], looseness: float) -> list[Name]:
    while len(tokens) > 1 and tokens[0].word in DETERMINERS - {"a", "an"}:  # "a" may be how a name begins
        tokens = tokens[1:]
    said = " ".join(token.word for token in tokens if token.word != "s")
    near = []
    for name in names if code(said) else ():
        most = looseness / (1 + name.is_alias) if name.form != name.shown else looseness
        distance = sound_distance(said, name.form)
        if distance <= most and not _differs_by_a_word(said.split(), list(words_of(bare(name.form)))):
            near.append((distance, name))
    best = min((distance for distance, _ in near), default=0)
    return [name for distance, name in sorted(near, key=lambda each: each[0]) if distance < best + _CLEARLY_BETTER]


def _differs_by_a_word(said: list[str], name: list[str]) -> bool:
    """South Reach is not North Reach misheard, nor is Isle 3 Isle 1."""
    ours, theirs = [word for word in said if word not in name], [word for word in name if word not in said]
    if len(ours) == len(said):
        return False
    if _contrasts(ours) != _contrasts(theirs):
        return True
    return Levenshtein.normalized_distance(code(" ".join(ours)), code(" ".join(theirs))) > _UNLIKE


def _contrasts(words: Iterable[str]) -> set[object]:
    numbers = {word: amount_in(word) for word in words if is_number(word) or word in ORDINALS}
    return {*numbers.values(), *(word for word in words if _CONTRAST.fullmatch(word))}
