"""Reads and writes marked speaker turns."""

import re
import zlib
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, cast, get_args

from companion.nlu.tagger.decoding import TALK
from companion.nlu.tagger.features import Awaiting

LINES = Path(__file__).parent / "lines"
_KEPT_OUT = 40  # one line in so many
_MOVE = re.compile(r"\{([\w:]+)(?:\(([^()]*)\))? ([^{}]*)\}")
_SLOT = re.compile(r"\[([^\[\]]+)\]\((\w+)\)")


class Span(NamedTuple):
    """A run of words that share their labels."""

    text: str
    variant: str = TALK
    move: int = 0  # tells one move from the next; talk has none
    slot: str = ""
    parties: str = ""  # of a move in a story, as README.md has them: "Ysgar; Vell"

    @property
    def names(self) -> list[list[str]]:
        """The subjects' names and then the other parties', or nothing if they are not marked."""
        sides = self.parties.split(";") if self.parties else []
        return [[name for name in map(str.strip, side.split("&")) if name != "-"] for side in sides]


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

    @property
    def is_kept_out(self) -> bool:
        """Whether it is one of the few lines that are never fitted on, so that a fit can be judged."""
        return zlib.crc32(self.text.encode()) % _KEPT_OUT == 0

    def __str__(self) -> str:
        parts = []
        for (move, variant, parties), spans in groupby(self.spans, attrgetter("move", "variant", "parties")):
            words = "".join(f"[{span.text}]({span.slot})" if span.slot else span.text for span in spans)
            head = f"{variant}({parties})" if parties else variant
            parts.append(f"{{{head} {words}}}" if move else words)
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
    for move, at in enumerate(range(1, len(parts), 4), start=1):
        variant, parties, words, after = parts[at : at + 4]
        pieces = _SLOT.split(words)
        plain = Span(pieces[0], variant, move, parties=parties or "")
        yield plain
        for filler, slot, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            yield from (plain._replace(text=filler, slot=slot), plain._replace(text=following))
        yield Span(after)


def read_lines(pattern: str = "*.txt") -> list[Line]:
    texts = (path.read_text("utf-8") for path in sorted(LINES.glob(pattern)))
    return [parse_line(line) for text in texts for line in text.splitlines() if line.strip()]
