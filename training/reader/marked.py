"""Reads and writes marked speaker turns."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, cast, get_args

from companion.nlu.tagger.decoding import TALK
from companion.nlu.tagger.features import Awaiting

LINES = Path(__file__).parent / "lines"
_MOVE = re.compile(r"\{([\w:]+) ([^{}]*)\}")
_SLOT = re.compile(r"\[([^\[\]]+)\]\((\w+)\)")


class Span(NamedTuple):
    """A run of words that share their labels."""

    text: str
    variant: str = TALK
    move: int = 0  # tells one move from the next; talk has none
    slot: str = ""


class Line(NamedTuple):
    awaiting: Awaiting
    spans: tuple[Span, ...]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def has_moves(self) -> bool:
        return any(span.move for span in self.spans)

    @property
    def has_a_call(self) -> bool:
        return re.search(r"(?<!~)\bScribe\b", self.text) is not None

    def __str__(self) -> str:
        parts = []
        for (move, variant), spans in groupby(self.spans, lambda span: (span.move, span.variant)):
            words = "".join(f"[{span.text}]({span.slot})" if span.slot else span.text for span in spans)
            parts.append(f"{{{variant} {words}}}" if move else words)
        return f"{self.awaiting} | {''.join(parts)}"


def parse_line(marked: str) -> Line:
    """Raises ``ValueError`` if the state is unknown, or a bracket is left over."""
    awaiting, _, text = marked.strip().partition(" | ")
    line = Line(cast(Awaiting, awaiting), tuple(span for span in _spans(text) if span.text))
    if awaiting not in get_args(Awaiting) or re.search(r"[{}\[\]]", line.text):
        raise ValueError(f"This line is not marked as README.md says: {marked}")
    return line


def _spans(text: str) -> Iterator[Span]:
    parts = _MOVE.split(text)
    yield Span(parts[0])
    for move, (variant, words, after) in enumerate(zip(parts[1::3], parts[2::3], parts[3::3], strict=True), start=1):
        pieces = _SLOT.split(words)
        yield Span(pieces[0], variant, move)
        for filler, slot, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            yield from (Span(filler, variant, move, slot), Span(following, variant, move))
        yield Span(after)


def read_lines(pattern: str = "*.txt") -> list[Line]:
    texts = (path.read_text("utf-8") for path in sorted(LINES.glob(pattern)))
    return [parse_line(line) for text in texts for line in text.splitlines() if line.strip()]
