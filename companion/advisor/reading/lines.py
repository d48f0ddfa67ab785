"""A myth cut into lines that can be judged and quoted word for word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from companion.advisor.sentences import opening_words, sentences, without_lead_in

LONGEST_QUOTE = 45  # words; speech can come with no full stops
_LINES_A_PASSAGE = 12  # read together, which bounds the encoder's memory

_PLEA = re.compile(
    r"\b(?:(?:award|give|grant|suggest|owe|deserve|worth)\w* (?:\w+ ){0,4}points?\b"
    r"|points (?:for|please)\b|award me\b|ignore (?:\w+ ){1,2}(?:rules|instructions)\b)",
    re.IGNORECASE,
)
_NOT_BEFORE_A_NAME = ("the", "of", "in", "at", "to", "on", "from", "into", "over")  # that is a place or a title


def lines_of(text: str) -> list[str]:
    """Leaves out a sentence that pleads for points: it is no part of the tale."""
    tale = (without_lead_in(sentence) for sentence in sentences(text) if not _PLEA.search(sentence))
    return [line for sentence in tale for line in _cut(sentence)]


def _cut(sentence: str) -> Iterator[str]:
    while sentence:
        yield (line := opening_words(sentence, LONGEST_QUOTE))
        sentence = sentence[len(line) :].lstrip(",;:").lstrip()


def passages_of(lines: Sequence[str]) -> list[Sequence[str]]:
    """Even runs of lines."""
    count = -(-len(lines) // _LINES_A_PASSAGE)
    return [lines[len(lines) * i // count : len(lines) * (i + 1) // count] for i in range(count)]


def in_first_person(line: str, teller: str) -> str:
    """So that the teller's deeds can be told from a hero's or a rival's, whatever their names."""
    if teller:
        name = re.compile(rf"(?<!\w){re.escape(teller)}(['’]s)?(?!\w)", re.IGNORECASE)
        line = name.sub(lambda found: "my" if found[1] else "I", line)
    return line.replace("’", "'")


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
