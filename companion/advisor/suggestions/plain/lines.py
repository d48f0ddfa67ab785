"""A myth cut into lines that can be judged and quoted word for word."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from companion.advisor.sentences import opening_words, sentences, without_lead_in

LONGEST_QUOTE = 45  # words; speech can come with no full stops
_MOST_CHARACTERS = 12_000  # about a quarter of an hour of speech
_MOST_LINES = 200

_PLEA = re.compile(
    r"\b(?:(?:award|give|grant|suggest|owe|deserve|worth)\w* (?:\w+ ){0,4}points?\b"
    r"|points (?:for|please)\b|award me\b|ignore (?:\w+ ){1,2}(?:rules|instructions)\b)",
    re.IGNORECASE,
)
_NOT_BEFORE_A_NAME = ("the", "of", "in", "at", "to", "on", "from", "into", "over")  # that is a place or a title


def lines_of(text: str) -> list[str]:
    """The myth's sentences, with long ones cut up and pleas for points left out. A very long myth loses its middle."""
    if len(text) > _MOST_CHARACTERS:
        opening, ending = text[: _MOST_CHARACTERS // 2], text[-_MOST_CHARACTERS // 2 :]
        lines = _lines(opening) + _lines(ending)[1:]
    else:
        lines = _lines(text)
    del lines[_MOST_LINES // 2 : -_MOST_LINES // 2]
    return lines


def _lines(text: str) -> list[str]:
    tale = (without_lead_in(sentence) for sentence in sentences(text) if not _PLEA.search(sentence))
    return [line for sentence in tale for line in _cut(sentence)]


def _cut(sentence: str) -> Iterator[str]:
    while sentence:
        yield (line := opening_words(sentence, LONGEST_QUOTE))
        sentence = sentence[len(line) :].lstrip(",;:").lstrip()


def new_name(text: str, quote: str, known: Iterable[str]) -> str:
    """The first unknown name in the quotation, or else in the sentence after it."""
    taken = {"i", *(word for name in known for word in name.casefold().split())}
    for line in (quote, *sentences(text.partition(quote)[2])[:1]):
        words = re.findall(r"[\w-]+|[,;:]", line)
        for at in range(1, len(words)):
            name = list(takewhile(lambda word: word[0].isupper() and word.casefold() not in taken, words[at:]))
            before = words[at - 1]
            if name and before.casefold() not in _NOT_BEFORE_A_NAME and (at == 1 or not before[0].isupper()):
                return " ".join(name)
    return ""
