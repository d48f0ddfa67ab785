"""The table's own words, wherever a field of an entry declares them, and whether a text quotes them."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import asdict, fields, replace

from companion.rules.fields import Words, declared

_QUOTING = 4  # words in a row
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*|[.!?\n]")
_STOP = re.compile(r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?:[.!?]["”’')]*\s+|[。！？])(?=\W*\w)""")

T = TypeVar("T")


class Worded(NamedTuple):
    """A field that holds words which the table gave, and has not had erased."""

    owner: Struct
    name: str
    sort: str
    text: str
    left: str | None
    quotable: bool = True


def _own(owner: Struct) -> Iterator[Worded]:
    for name, text in asdict(owner).items():
        words = declared(owner, name, Words) if text and isinstance(text, str) else None
        if words and text != words.left and not re.fullmatch(words.stock, text):
            sort = words.sort if isinstance(words.sort, str) else words.sort(owner)
            left = "" if getattr(owner, "added", False) else words.left  # what it was added to has the mark
            if sort:
                yield Worded(owner, name, sort, text, left, words.quotable)


def words_in(value: object) -> Iterator[Worded]:
    """Yields the table's own words at any depth of a body, an event, a command or a tuple of them."""
    if isinstance(value, Struct):
        yield from _own(value)
        value = tuple(asdict(value).values())
    for part in value if isinstance(value, tuple) else ():
        if isinstance(part, Struct | tuple):
            yield from words_in(part)


def worded_fields(shape: object) -> set[str]:
    """The names of the fields that may hold words, anywhere in a type."""
    parts = fields(shape) if isinstance(shape, type) and issubclass(shape, Struct) else ()
    own = {part.name for part in parts if any(isinstance(mark, Words) for mark in get_args(part.type))}
    return own.union(*map(worded_fields, [*get_args(shape), *(part.type for part in parts)]))


def edited(value: T, changed: Callable[[Worded], dict[str, Any]]) -> T:
    """A copy in which the owner of each field of words has the changes that ``changed`` gives for that field."""
    result: Any = value
    if isinstance(value, tuple):
        result = tuple(edited(part, changed) for part in value)
    elif isinstance(value, Struct):
        parts = {name: edited(part, changed) for name, part in asdict(value).items()}
        result = replace(value, **parts | {name: new for x in _own(value) for name, new in changed(x).items()})
    return result  # type: ignore[no-any-return]


def blanked(value: T, doomed: Callable[[Worded], bool]) -> T:
    """A copy in which each doomed field holds what it declares is left of it."""
    return edited(value, lambda worded: {worded.name: worded.left} if doomed(worded) else {})


def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def quotes(text: str, words: list[str], run: int = _QUOTING) -> bool:
    """Whether a text shares a run of words with any of these, or holds one of their sentences whole."""
    shorter = [part for said in words for part in _SENTENCE.findall(said) if 1 < len(part.split()) < run]
    lengths = [(said, min(run, len(re.findall(r"\w+", said)))) for said in (*words, *shorter)]
    ours = {length: _runs(text, length) for length in range(1, run + 1)}
    return any(length and ours[length] & _runs(said, length) for said, length in lengths)


def last_sentence_cut(text: str) -> tuple[str, str]:
    """Splits a text into all but its last sentence, and that sentence."""
    start = max((stop.end() for stop in _STOP.finditer(text)), default=0)
    return text[:start].rstrip(), text[start:]


def without_quotes(text: str, words: list[str]) -> str:
    return "".join(sentence for sentence in _SENTENCE.findall(text) if not quotes(sentence, words)).strip()


def without_wordings(text: str, said: str) -> str:
    """The text without each sentence that quotes these words or shares half of its own, or of them, with them."""
    words = _runs(said, 1)

    def is_alike(sentence: str) -> bool:
        own = _runs(sentence, 1)
        return quotes(sentence, [said]) or 2 * len(own & words) >= min(len(own), len(words)) > 0

    return "".join(sentence for sentence in _SENTENCE.findall(text) if not is_alike(sentence)).strip()
