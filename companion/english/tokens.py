"""A line cut into words, each remembering where it stood and what punctuation followed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.english.wording import unaccented

HESITATIONS = frozenset({"um", "umm", "uh", "uhh", "er", "erm", "hmm"})
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "st", "mt", "vs"})
_PIECE = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)|\d+\.\d+|(?<![\w-])-\d+|\d+|w+")
_STOP = re.compile(r"[?!。]|(?<!\.)\.\.?(?!\.)")  # no sentence ends before the first
_BEFORE_THE_LAST_WORD = re.compile(r"(?s).*\s(?=[A-Za-z])")


class Token(NamedTuple):
    word: str  # lower case, no accents
    start: int
    end: int
    gap: str  # what stands between it and the next word

    @property
    def ends_sentence(self) -> bool:
        if "..." in self.gap or "…" in self.gap:  # a hesitation
            return False
        if re.search(r"[?!。]", self.gap):
            return True
        initial = len(self.word) == 1 and self.word.isalpha() and self.word not in "s"
        return "." in self.gap and self.word not in _TITLES and not (initial and self.gap == ".")

    @property
    def ends_clause(self) -> bool:
        return self.ends_sentence or bool(re.search(r"[,;:—–…]|\.\.\.|--| - ", self.gap))


def tokenize(text: str) -> list[Token]:
    # Letters of any script are masked as "w", as the marks inside Hindi or Thai words do not match \w.
    mask = "".join("w" if unicodedata.category(c)[0] in "LM" else c for c in text)
    spans = [m.span() for m in _PIECE.finditer(mask)]
    ends = [start for start, _ in spans[1:]] + [len(text)]
    return [Token(unaccented(text[a:b]), a, b, text[b:gap]) for (a, b), gap in zip(spans, ends, strict=False)]


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenize(text))


def between(text: str, tokens: Sequence[Token], first: int, last: int) -> str:
    """The text of tokens[first:last] as it was written, with the other half of any quote or bracket in it."""
    start, end = tokens[first].start, tokens[last - 1].end
    for opening, closing in ("()", "[]", "<>", "“”", '""', "{}"):
        inside = text[start:end]
        if text[start - 1 : start] == opening and -1 < inside.find(closing) <= (inside + opening).find(opening):
            start -= inside.count('"') % 2 if opening == closing else 1
        inside = text[start:end]
        unclosed = inside.count('"') % 2 if opening == closing else inside.count(opening) > inside.count(closing)
        if unclosed and (found := re.match(rf"[^\w\s]*{re.escape(closing)}", text[end:])):
            end += found.end()
    return text[start:end]


def sentences(text: str) -> list[str]:
    """Each with the space after it, so that joining them gives the text back."""
    tokens = tokenize(text)
    cuts = [token.end + len(token.gap.rstrip('"“‘([')) for token in tokens[:-1] if token.ends_sentence]
    return [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)] if tokens else []


def first_sentence(text: str) -> str:
    """Empty if there are no words. Only the words about its end are looked at, so a long line stays cheap."""
    stop = _STOP.search(text)
    passed = _BEFORE_THE_LAST_WORD.match(text, 0, stop.start() if stop else len(text))
    head, reach = passed[0] if passed else "", 32
    text = text[len(head) :]
    while len(found := sentences(text[:reach])) < 2 and reach < len(text):
        reach *= 4
    return head + found[0] if found else ""


def each_sentence(text: str) -> Iterator[str]:
    while sentence := first_sentence(text):
        yield sentence
        text = text[len(sentence) :]
