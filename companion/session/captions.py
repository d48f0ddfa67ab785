"""The cues of SRT, WebVTT and SBV files, of Zoom's saved captions and of whisper.cpp's output.

The subtitle libraries need a whole file, and a transcript on a pipe is played as it arrives.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

_CLOCK = r"(?:\d{1,3}:)?\d{1,2}:\d\d(?:[.,:]\d{1,3})?"
_SPAN = rf"(?P<start>{_CLOCK})\s*(?:[-–—]+\s?>|→|(?<=\.\d{{3}}),)\s*(?P<end>{_CLOCK})"
# A line that heads a cue, whose words follow.
_HEADS = (
    re.compile(rf"{_SPAN}(?:\s+\w+:\S+)*"),
    re.compile(rf"\[(?P<name>[^\]]{{1,80}})\] (?P<start>{_CLOCK})"),
    re.compile(rf"(?P<name>[^\W\d][^:,!?]{{0,60}}?)(?<=\S)  +(?P<start>{_CLOCK})"),
    re.compile(rf"(?P<start>{_CLOCK})\s+From (?P<name>.{{1,80}}?) to Everyone:"),
)
_DAMAGED_HEAD = re.compile(r"\d[\w:.,\s]{0,40}-->.*")
# A line that is a whole cue.
_WHOLE = (
    re.compile(rf"\[{_SPAN}\]\s*(?P<words>.*)"),
    re.compile(rf"[\[(](?P<start>{_CLOCK})[\])]\s*(?P<words>.*)"),
    re.compile(r"(?P<start>\d\d:\d\d:\d\d(?:\.\d+)?)\s+(?P<words>.+)"),
    re.compile(r'(?P<from_ms>\d{1,9})[,\t](?P<to_ms>\d{1,9})(?:,[\d?]?,"|,"|\t)(?P<words>.*?)"?'),
)
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
# What whisper.cpp writes beside the words.
_LOGGED = re.compile(
    r"(?:(?:whisper|ggml|output)_\w+|system_info|main) ?:.*|### Transcription \d.*|start[,\t]end[,\t].*"
    r"|\[(?:[A-Z_ ]+|Start speaking|by:.*)\]"
)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? +([^>]{1,80})>")
_UNSPOKEN = re.compile(
    r"</?(?:[biuv]|c|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]{0,100}\}"
    r"|\[[^\[\]]{0,80}\](?!:)|^(?:\([^()]{0,80}\)|\*[^*]{0,80}\*)(?!:)|[♪♫]"
)
_ROLLS_WITHIN = 0.25  # seconds between two cues
_FLASH = 0.5  # seconds; no line is said again in so short a cue


@dataclass
class Cue:
    """One with no ``start`` is a plain line. A speaker, where there is one, is written before the words: "Ana: "."""

    start: float | None = None
    end: float | None = None
    lines: list[str] = field(default_factory=list)
    goes_on: bool = False  # it has the rest of the last cue's line


class _Offsets(msgspec.Struct):
    start: int = msgspec.field(name="from")
    end: int = msgspec.field(name="to")


class _Segment(msgspec.Struct):
    offsets: _Offsets
    text: str


class _Whispered(msgspec.Struct):
    transcription: list[_Segment]


def lines_of(text: str) -> list[str]:
    """A file's lines. whisper.cpp's JSON gives a line for each segment, and other JSON a ``DecodeError``."""
    if not re.match(r'\s*\{\s*"', text):
        return text.split("\n")
    segments = msgspec.json.decode(text, type=_Whispered).transcription
    return [f"{each.offsets.start}\t{each.offsets.end}\t{each.text}" for each in segments]


def _seconds(clock: str) -> float:
    parts = re.split("[:.,]", clock)
    fraction = parts.pop() if len(parts) == 4 or re.search("[.,]", clock) else "0"
    return sum(int(part) * 60.0**place for place, part in enumerate(reversed(parts))) + float(f"0.{fraction}")


def _matched(patterns: tuple[re.Pattern[str], ...], line: str) -> dict[str, str] | None:
    return next((found.groupdict() for pattern in patterns if (found := pattern.fullmatch(line))), None)


def _spoken(line: str) -> str:
    line = _VOICE.sub(r"\1: ", re.sub(r"^\(speaker (\d+)\)", r"Speaker \1:", line.replace("(speaker ?)", ">>")))
    line = re.sub(
        r"^\[([^\]]{1,80})\]:?(?= \S)", lambda x: "" if x[1].isupper() or x[1].islower() else f"{x[1]}:", line
    )
    return " ".join(html.unescape(_UNSPOKEN.sub("", line)).split())


class Captions:
    """Reads one transcript, in as many parts as it comes in."""

    def __init__(self) -> None:
        self._headed = False  # so a line outside a cue is a number, a name for the cue or a comment
        self._open: Cue | None = None
        self._last = Cue()
        self._speaker = ""
        self._skipping = self._lit = False

    def read(self, lines: list[str]) -> Iterator[Cue]:
        """A cue is given when the blank line after it has come."""
        lines = [line.strip() for line in lines]
        heads = [_matched(_HEADS, line) for line in lines]
        self._headed |= any(head is not None for head in heads) or "WEBVTT" in (line[:6] for line in lines[:1])
        if self._headed:
            heads = [head or ({} if _DAMAGED_HEAD.fullmatch(x) else None) for x, head in zip(lines, heads, strict=True)]
        for at, (line, head) in enumerate(zip(lines, heads, strict=True)):
            coming = next((i for i in range(at + 1, min(at + 3, len(lines))) if lines[i]), None)
            if head is not None:
                yield from self._close()
                self._open, self._skipping = self._cue(head), False
                self._speaker = f"{head['name']}: " if "name" in head else ""
            elif not self._headed:
                yield from self._whole(line)
            elif not line:
                self._skipping = False
                yield from self._close() if self._open and self._open.lines else ()
            elif line.isdecimal() and coming and heads[coming] is not None and self._is_a_number(lines, at, coming):
                continue
            elif self._open:
                self._lit |= "<u>" in line
                self._open.lines.append(self._speaker + _spoken(line))
                self._speaker = ""
            elif self._skipping or _NO_CUE.match(line):
                self._skipping = True
            elif self._last.lines and coming and not line.isdecimal() and heads[at + 1] is None:
                yield Cue(self._last.end, self._last.end, [_spoken(line)])  # a blank line had strayed into the cue

    def _is_a_number(self, lines: list[str], at: int, head: int) -> bool:
        """The next cue's, and not this one's only word: an answer such as "15"."""
        return not self._open or bool(self._open.lines) or (head == at + 1 and not lines[at - 1])

    def _cue(self, found: dict[str, str]) -> Cue:
        if "from_ms" in found:
            return Cue(int(found["from_ms"]) / 1000, int(found["to_ms"]) / 1000)
        start = _seconds(found["start"]) if "start" in found else self._last.end or self._last.start or 0.0
        return Cue(start, _seconds(found["end"]) if "end" in found else None)

    def _whole(self, line: str) -> Iterator[Cue]:
        found = _matched(_WHOLE, line)
        cue = self._cue(found) if found else Cue()
        if words := _spoken(found["words"]) if found else "" if _LOGGED.fullmatch(line) else line:
            cue.lines.append(words)
            yield cue

    def _close(self) -> Iterator[Cue]:
        cue, last, lit, self._open, self._lit = self._open, self._last, self._lit, None, False
        if not cue or cue.start is None:
            return
        self._last = Cue(cue.start, cue.end, list(filter(None, cue.lines)))
        lines = self._last.lines
        if cue.end is not None and last.end is not None and cue.start - last.end <= _ROLLS_WITHIN:
            shown_again = lines != last.lines or lit or cue.end - cue.start < _FLASH or cue.start < last.end
            lines, cue.goes_on = _unrolled(last.lines, lines) if shown_again else (lines, False)
        if lines:
            yield Cue(cue.start, cue.end, lines, cue.goes_on)


def _unrolled(before: list[str], lines: list[str]) -> tuple[list[str], bool]:
    """Rolling captions show the last lines again. Gives what is new, and whether that begins within a line."""
    for count in range(min(len(before), len(lines), 4), 0, -1):
        if before[-count:-1] == lines[: count - 1] and f"{lines[count - 1]} ".startswith(f"{before[-1]} "):
            grown = lines[count - 1].removeprefix(before[-1]).strip()
            return [grown, *lines[count:]] if grown else lines[count:], bool(grown)
    return lines, False
