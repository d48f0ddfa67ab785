"""Writes a marked line as a speech model might: with other stops, fewer capitals, and words that only sound right."""

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from companion.english.numbers import is_number
from companion.english.phonetics import code
from companion.english.tokens import words_of
from training.reader.marked import Line, Span

_LEAST_SEEN = 3  # times in the lines, for a word to be one that a speech model would write
_LIKE_WORDS = 6
_NEVER_MISHEARD = frozenset({"scribe", "no", "not", "never", "t"})  # the line would mean something else


def _rewritten(line: Line, pattern: str, new: Callable[[re.Match[str]], str]) -> Line:
    return line._replace(spans=tuple(span._replace(text=re.sub(pattern, new, span.text)) for span in line.spans))


class Mishearing:
    """``usual`` has what a speech model often writes for the games' own words."""

    def __init__(self, lines: Sequence[Line], usual: Mapping[str, Sequence[str]], chance: random.Random) -> None:
        seen = Counter(word for line in lines for word in words_of(line.text))
        everyday = (word for word, count in seen.items() if count >= _LEAST_SEEN and word.isalpha() and len(word) > 1)
        self._sounds = {word: code(word) for word in everyday if word not in _NEVER_MISHEARD}
        self._usual, self._chance, self._like = usual, chance, dict[str, list[str]]()

    def with_usual_slips(self, line: Line) -> Line:
        def misheard(found: re.Match[str]) -> str:
            others = self._usual.get(found[0].lower())
            return self._chance.choice(others) if others and self._chance.random() < 0.3 else found[0]

        return _rewritten(line, r"\w+", misheard)

    def with_like_words(self, line: Line) -> Line:
        """Puts a word that sounds like it in the place of one word in ten."""

        def misheard(found: re.Match[str]) -> str:
            word = found[0].lower()
            if self._chance.random() > 0.1 or word in _NEVER_MISHEARD or is_number(word):
                return found[0]
            if word not in self._like:
                near = process.extract(code(word), self._sounds, scorer=Levenshtein.distance, limit=_LIKE_WORDS)
                self._like[word] = [other for _, _, other in near]
            other = self._chance.choice(self._like[word])
            return other.title() if found[0].istitle() and self._chance.random() < 0.6 else other

        return _rewritten(line, r"(?<![\w'])[A-Za-z]{2,}(?![\w'])", misheard)

    def with_a_false_call(self, talk: str) -> Line:
        """A prompted model writes the wake word for one like it, such as "scry". With none, a noun gives way."""
        spelt = self._chance.choice(("scribe", "~Scribe", "~Scribe,"))
        text, count = re.subn(r"(?i)(?<=\w )\w*(scry|scrib|crib)\w*,?", spelt, talk)
        if not count:
            nouns = list(re.finditer(r"\b(?:the|a|my|your|his|her|our|more|one|another|to|can) (\w+),?", talk))
            noun = self._chance.choice(nouns) if nouns else None
            text = talk[: noun.start(1)] + spelt + talk[noun.end() :] if noun else talk
        return Line("play", (Span(text),))

    def with_other_stops(self, line: Line) -> Line:
        """A speech model hears a pause as a comma, a full stop or nothing, much as it pleases."""

        def other(found: re.Match[str]) -> str:
            if self._chance.random() < 0.6:
                return found[0]
            letter = found[1]
            return self._chance.choice((f". {letter.upper()}", f", {letter}", f" {letter}"))

        return _rewritten(line, r"[,.] (\w?)", other)

    def with_fewer_marks(self, line: Line) -> Line:
        """Drops most commas, those round the wake word too, and the capitals of some names."""

        def plainer(span: Span) -> Span:
            is_lowered = span.slot and not span.parties and "Scribe" not in span.text and self._chance.random() < 0.3
            return span._replace(text=span.text.lower()) if is_lowered else span

        line = _rewritten(line, r",(?= |$)", lambda _: "," * (self._chance.random() < 0.35))
        return line._replace(spans=tuple(map(plainer, line.spans)))

    def unpunctuated(self, line: Line) -> Line:
        """The wake word keeps its capital here, which is what marks a call, and loses it with the other labels."""
        return _rewritten(line, r"(?!Scribe)[A-Z]|[,.?!]", lambda found: found[0].lower().strip(",.?!"))
