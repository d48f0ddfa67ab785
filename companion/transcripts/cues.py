"""A transcript's messages as cues: the lines of each, without numbers, comments and what rolling captions repeat.

The subtitle libraries need a whole file, and a transcript on a pipe is played as it arrives.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import msgspec

from companion.transcripts.messages import Head, head_at, messages
from companion.transcripts.unspoken import is_own_line, spoken

_COMMENT = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_ROW = re.compile(r'(\d{1,9})[,\t](\d{1,9})(?:,[\d?]?,"|,"|\t)(.*?)"?')  # in milliseconds
_LABELLED = re.compile(r"[^:]{1,80}:\**\s")
_ROLLS_WITHIN = 0.25  # seconds between two cues
_FLASH = 0.5  # seconds; no line is said again in so short a cue


class Cue(NamedTuple):
    """Lines that are shown together. A plain line is a cue with no times."""

    lines: list[str]
    speaker: str = ""  # as its head names them; a line may begin with a name too
    times: tuple[float, ...] = ()  # its start, and its end if that is known
    goes_on: bool = False  # it has the rest of the last cue's line


class _Offsets(msgspec.Struct):
    start: int = msgspec.field(name="from")
    end: int = msgspec.field(name="to")


class _Segment(msgspec.Struct):
    text: str
    start: float = 0
    end: float = 0
    offsets: _Offsets | None = None  # whisper.cpp's, in milliseconds
    speaker: str = ""


class _Whispered(msgspec.Struct):
    segments: list[_Segment] | None = None
    transcription: list[_Segment] | None = None


def lines_of(text: str) -> list[str]:
    """Splits a file into lines. Whisper's JSON gives one for each segment, and other JSON raises ``DecodeError``."""
    if not re.match(r'\s*\{\s*"', text):
        return text.split("\n")
    found = msgspec.json.decode(text, type=_Whispered)
    if (segments := found.transcription if found.segments is None else found.segments) is None:
        raise msgspec.DecodeError("it has no segments")

    def line(each: _Segment) -> str:
        start, end = (each.offsets.start / 1000, each.offsets.end / 1000) if each.offsets else (each.start, each.end)
        speaker = f"<v {each.speaker}>" if each.speaker else ""
        return f"[{start:.3f} --> {end:.3f}] {speaker}{' '.join(each.text.split())}"

    return [line(each) for each in segments]


class Cues:
    """Reads one transcript, in as many parts as it comes in."""

    def __init__(self, is_known: Callable[[str], bool]) -> None:
        self._is_known = is_known
        self._layouts: Counter[str] = Counter()
        self._headed = False  # words stand below their head, so a cue is whole only at a blank line
        self._held: list[str] = []
        self._head: Head | None = None  # whose words the next lines are
        self._unused = False  # no words have had its times yet
        self._last = Cue([])

    def read(self, part: list[str]) -> Iterator[Cue]:
        """Yields the cues that this part completes."""
        lines = self._held + [_from_a_row(line) for line in part]
        heads = [head for at in range(len(self._held), len(lines)) if (head := head_at(lines, at))]
        self._layouts.update(head.layout for head in heads)
        self._headed |= lines[:1] != [] and lines[0].startswith("WEBVTT")
        self._headed |= any(self._begins(head) and head.layout != "time" and not head.words for head in heads)
        whole = max((at + 1 for at, line in enumerate(lines) if not line), default=0) if self._headed else len(lines)
        lines, self._held = lines[:whole], lines[whole:]
        found = list(messages(lines, self._begins))
        for message, following in zip(found, [*found[1:], None], strict=True):
            body = [lines[at].strip() for at in message.body]
            if following and following.head and following.head.layout == "span":
                body = _without_a_number(body, is_first=not (message.head or self._head))
            if message.head:
                self._begin(message.head, body)
                body = [message.head.words, "", *body] if message.head.words else body
            yield from self._cues(body)

    def _begins(self, head: Head) -> bool:
        if head.layout == "span" and not head.sure:
            return self._headed
        return head.sure or self._is_known(head.name) or self._layouts[head.layout] > 1

    def _begin(self, head: Head, body: list[str]) -> None:
        """A clock on a line of its own times the words just below. Among named lines it only marks the minutes."""
        if head.layout == "time":
            if not body or not body[0] or _LABELLED.match(body[0]):
                return
            head = head._replace(name=self._head.name if self._head else "")
        self._head, self._unused = head, True

    def _cues(self, body: list[str]) -> Iterator[Cue]:
        for is_text, group in groupby(body, bool):
            paragraph = list(group)
            if not is_text or (self._headed and _COMMENT.match(paragraph[0])):
                continue
            lines, head = [line for line in paragraph if not is_own_line(line)], self._head
            if not head:
                yield from (Cue([line]) for line in lines)
            elif self._unused and lines:
                self._unused = False
                yield from self._unrolled(Cue(lines, head.name, tuple(head.seconds()) or self._last.times[-1:]))
            elif lines:
                yield from (Cue([line], head.name, self._last.times[-1:]) for line in lines)

    def _unrolled(self, cue: Cue) -> Iterator[Cue]:
        """Rolling captions show the last lines again, so only what is new is given."""
        last, self._last = self._last, cue
        if len(cue.times) == len(last.times) == 2 and cue.times[0] - last.times[1] <= _ROLLS_WITHIN:
            (start, end), before, now = cue.times, _shown(last), _shown(cue)
            lit = any("<u>" in line for line in cue.lines)
            if now != before or lit or end - start < _FLASH or start < last.times[1]:
                for count in range(min(len(before), len(now), 4), 0, -1):
                    if before[-count:-1] == now[: count - 1] and f"{now[count - 1]} ".startswith(f"{before[-1]} "):
                        grown = now[count - 1].removeprefix(before[-1]).strip()
                        cue = cue._replace(lines=[grown] * bool(grown) + now[count:], goes_on=bool(grown))
                        break
        if cue.lines:
            yield cue


def _shown(cue: Cue) -> list[str]:
    voiced = (re.sub(r"<v\S* +([^>]{1,80})>", r"\1: ", line) for line in cue.lines)
    return [words for line in voiced if (words := spoken(re.sub(r"^\[(.*?)\]:", r"\1:", line), by_machine=True))]


def _from_a_row(line: str) -> str:
    row = _ROW.fullmatch(line.strip())
    return f"[{int(row[1]) / 1000:.3f} --> {int(row[2]) / 1000:.3f}] {row[3]}" if row else line.rstrip()


def _without_a_number(body: list[str], *, is_first: bool) -> list[str]:
    """Drops the next cue's number or name, but not this one's only word: an answer such as "15"."""
    written = [at for at, line in enumerate(body) if line]
    if is_first or not written:
        return []
    last = written[-1]
    set_apart = last == len(body) - 1 and (last == 0 or not body[last - 1])
    return body[:last] if set_apart or (len(written) > 1 and body[last].isdecimal()) else body
