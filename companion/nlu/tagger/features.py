"""Turns words into what the encoder reads. Fitting uses the same code, so any change here needs a refit."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

from companion.english.tokens import Token, tokenize

Awaiting = Literal["play", "goal", "dice", "fallen", "price", "question", "telling", "story"]
_MOST_PIECES = 4  # of one word; the rest of a long invented name tells nothing more
_MARKS = ".,?!:;'-\"("
_SAMPLE = "Um… Scribe, I’ll have 1,200 (or -2.5?) well-fed “Quetzalcoatlus”: ZOË's - no; fine! 龍."


class Known(IntEnum):
    """What the game already knows a word as."""

    NOTHING = 0
    GOD = 1  # or a player
    SHADOW = 2
    MEDDLER = 3
    THING = 4


TYPES = 2 * len(Known)  # each with a capital, and without


class Word(NamedTuple):
    written: str
    gap: str  # what stands between it and the next word
    known: Known = Known.NOTHING


class Features(NamedTuple):
    ids: list[int]  # of the word pieces
    types: list[int]  # for each piece
    firsts: list[int]  # the place of each word's first piece, from which its labels are read


def words_from(text: str, tokens: Sequence[Token], known: Sequence[Known]) -> list[Word]:
    return [Word(text[token.start : token.end], token.gap, what) for token, what in zip(tokens, known, strict=True)]


def features(words: Sequence[Word], awaiting: Awaiting, tokenizer: Any) -> Features:
    """What the game awaits comes first, then each word's pieces, followed by one mark of its punctuation."""
    ids = [tokenizer.token_to_id(piece) for piece in ("[CLS]", awaiting, "[SEP]")]
    types, firsts = [0] * len(ids), list[int]()
    for written, gap, known in words:
        pieces = _pieces(written.lower(), tokenizer)
        marks = _pieces(mark, tokenizer) if (mark := _mark(gap)) else ()
        firsts.append(len(ids))
        ids += (*pieces, *marks)
        types += [2 * known + written[0].isupper()] * len(pieces) + [0] * len(marks)
    return Features(ids, types, firsts)


def fingerprint(tokenizer: Any) -> list[int]:
    """The features of a fixed sample. The weights keep theirs, so that a test can tell when the two have parted."""
    tokens = tokenize(_SAMPLE)
    words = words_from(_SAMPLE, tokens, [Known(at % len(Known)) for at in range(len(tokens))])
    return [number for awaiting in get_args(Awaiting) for row in features(words, awaiting, tokenizer) for number in row]


@lru_cache(maxsize=50_000)
def _pieces(word: str, tokenizer: Any) -> tuple[int, ...]:
    pieces = tokenizer.encode(word[:40], add_special_tokens=False).ids
    return tuple(pieces[:_MOST_PIECES]) or (tokenizer.token_to_id("[UNK]"),)


def _mark(gap: str) -> str:
    if "..." in gap or any(pause in gap for pause in ("…", "—", "–", " - ")):
        return "…"
    gap = gap.translate(str.maketrans("’“”。，", '\'"".,'))
    return next((mark for mark in _MARKS if mark in gap), "")
