"""Splits a transcript or a chat into messages, each with its speaker, time and words.

Every program heads a message with a time, and most with a name: before the time, after it, or on the line above.
This reads those layouts, and has no branch for any one product.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,:]\d{1,3})?"
_OFFSET = r"\d{1,3}(?::\d\d?){1,2}(?:[.,:]\d{1,3})?|\d{1,6}\.\d{1,3}s?"
_SPAN = rf"(?:{_OFFSET})\s*(?:[-–—]+\s?>|→|(?<=\.\d{{3}}),| [-–] )\s*(?:{_OFFSET})"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMERIC_DATE = r"\d{1,4}[/.-] ?(?:\d\d?|[A-Z][a-z]{2})(?:[/.-] ?\d{1,4})?\.?"
_WRITTEN_DATE = rf"(?:{_WEEKDAY},? )?(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})(?:,? \d{{4}})?"
_DATE = rf"(?:{_NUMERIC_DATE}|{_WRITTEN_DATE}|Today|Yesterday|{_WEEKDAY})"
# Between a date and its time stands a word of any language: "at", "um", "à".
_WHEN = (
    rf"(?:{_DATE}(?:T|,? (?:[^\W\d]{{1,4}}\.? )?)(?:{_CLOCK}|\d\d?\.\d\d(?:\.\d\d)?)|{_CLOCK})"
    r"(?: ?[AaPp]\.? ?[Mm]\.?)?"
)
_NAME = r"[^\s:][^:]{0,79}?"

Layout = Literal["span", "time", "time first", "name first"]
# Each with whether it is sure to be a head.
_LAYOUTS: tuple[tuple[Layout, bool, str], ...] = (
    ("span", True, rf"(?P<stamp>{_SPAN})(?:\s+\w+:\S+)*"),
    ("span", False, r"(?P<stamp>)\d[\w:.,\s]{0,40}-->.*"),  # damaged
    ("time", True, rf"[\[(*#— ]*(?P<stamp>{_WHEN})[\])*]*"),
    ("time first", True, rf"[\[(](?P<stamp>{_SPAN}|{_WHEN})[\])]:?\s*(?P<words>.*)"),
    ("time first", True, r"\[(?P<stamp>\d{1,4}[/.-][^\]]{2,30}?\d[:.]\d\d[^\]]{0,20})\]\s*(?P<words>.*)"),
    ("time first", True, rf"(?P<stamp>{_NUMERIC_DATE}[^:]{{1,12}}?\d[:.]\d\d[^-–]{{0,12}}) [-–] (?P<words>.*)"),
    ("time first", True, r"(?P<stamp>\d\d:\d\d:\d\d(?:\.\d+)?)\s+(?:[-–] )?(?P<words>.+)"),
    ("time first", False, rf"(?P<stamp>{_WHEN})\s+(?:[-–] )?(?P<words>{_NAME}:(?: .*)?)"),
    ("name first", True, rf"(?P<name>{_NAME})(?:\s+[-–—·|]\s+|\s\s+|\t|(?<=[\]*]) )(?P<stamp>{_WHEN}):?"),
    ("name first", True, rf"(?P<name>{_NAME}),? ?[\[(](?P<stamp>{_SPAN}|{_WHEN})[\])][*:]*"),
    ("name first", False, rf"(?P<name>{_NAME}) [\[(](?P<stamp>{_SPAN}|{_WHEN})[\])][*:]* (?P<words>.+)"),
    ("name first", False, rf"(?P<name>{_NAME}),? (?P<stamp>{_WHEN}):?"),
)
_LONGEST_HEAD = 200  # characters, for one with no words on its line
# Between a name and the time below it, or after the name.
_BADGE = re.compile(r"(?:^|\s)(?:APP|BOT|OP|Verified App|Role icon, .*|:[\w+-]+:|[^\w\s)\]*.!?]{1,8})$")
_DATE_LINE = re.compile(rf"[-—\s]*(?:{_WRITTEN_DATE}|\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}|Today|Yesterday)[-—\s]*")
_PARTICLES = frozenset({"van", "von", "der", "den", "de", "del", "da", "di", "la", "le", "al", "bin", "y"})


class Head(NamedTuple):
    """What begins a message. One that is not ``sure`` could be a sentence, such as "John 3:16"."""

    layout: Layout
    stamp: str
    name: str = ""
    words: str = ""  # the rest of its line, which after a time may begin with a name
    sure: bool = True
    size: int = 1  # in lines

    @property
    def form(self) -> str:
        """What every head of one chat has in common. Stamps after a name vary: "Today at 7:02", "3/4/26 7:02"."""
        shape = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", self.stamp))
        return shape if self.layout == "time first" else self.layout

    @property
    def is_dated(self) -> bool:
        return bool(re.match(rf"{_DATE}(?:T|,? )", self.stamp))

    def seconds(self, *, of_the_day: bool = False) -> list[float]:
        """Its start, and its end if it has one. A bare "7:02" is in minutes and seconds unless ``of_the_day``."""
        clocks = re.findall(_OFFSET, self.stamp) if re.fullmatch(_SPAN, self.stamp) else []
        if clocks or not (clock := re.search(rf"({_CLOCK}) ?([AaPp](?=\.? ?[Mm]))?", self.stamp)):
            return [_seconds(clock) for clock in clocks]
        in_hours = (of_the_day or clock[2] or self.is_dated) and clock[1].count(":") == 1
        seconds = _seconds(clock[1]) * (60 if in_hours else 1)
        return [seconds % 43_200 + 43_200 * (clock[2] in "Pp") if clock[2] else seconds]


class Message(NamedTuple):
    head: Head | None  # None for what comes before the first
    start: int  # the index of its head's first line
    body: range  # the indices of the lines below its head


def messages(lines: Sequence[str], begins: Callable[[Head], bool], start: int = 0) -> Iterator[Message]:
    """Yields the messages from line ``start`` on. A head that ``begins`` turns down is a line like any other."""
    head, at = None, start
    while at < len(lines):
        if (found := head_at(lines, at)) and begins(found):
            yield Message(head, start, range(start + (head.size if head else 0), at))
            head, start = found, at
        at += head.size if head and start == at else 1
    yield Message(head, start, range(start + (head.size if head else 0), at))


def head_at(lines: Sequence[str], at: int) -> Head | None:
    """Reads the head that begins at this line, if there is one."""
    return _on_one_line(lines[at].strip()) or _under_a_name(lines, at)


def is_like_a_name(name: str) -> bool:
    """Whether it is a few words with capitals, or one word of any sort, and no sentence."""
    words = name.partition("(")[0].split()
    plain = [word for word in words[1:] if word.islower() and word not in _PARTICLES]
    return 0 < len(words) <= 5 and not plain and not re.search(r"[!?\"“]|\w\w\.$|^\W*$", name)


def is_a_date(line: str) -> bool:
    return bool(_DATE_LINE.fullmatch(line))


def _on_one_line(line: str) -> Head | None:
    if not re.search(r"\d[:.]\d|-->", line[:_LONGEST_HEAD]):
        return None
    for layout, sure, pattern in _LAYOUTS:
        if (len(line) <= _LONGEST_HEAD or "<words>" in pattern) and (found := re.fullmatch(pattern, line)):
            parts = found.groupdict()
            name = _bare(parts.get("name", ""))
            if layout != "name first" or is_like_a_name(name.title() if sure else name):
                return Head(layout, parts["stamp"], name, parts.get("words", "").strip(), sure)
    return None


def _under_a_name(lines: Sequence[str], at: int) -> Head | None:
    """A name, any badges, and the time on a line of its own.

    A bare clock also parts two messages of one speaker, so it heads nothing unless it is set in or follows a gap.
    """
    name = _bare(lines[at].strip())
    if not name or len(name) > 80 or ":" in name or not is_like_a_name(name.title()):
        return None
    below = next((i for i in range(at + 1, min(at + 5, len(lines))) if not _BADGE.fullmatch(lines[i].strip())), at)
    time = _on_one_line(written := lines[below].strip()) if below > at else None
    if not time or time.layout != "time":
        return None
    sure = written[0] == "—" or lines[below].startswith("  ")
    after_a_gap = at == 0 or not lines[at - 1].strip()
    fuller = not re.fullmatch(rf"{_CLOCK}|\[.*", written)
    if sure or (is_like_a_name(name) and (after_a_gap or fuller)):
        return Head("name first", time.stamp, name, sure=sure, size=below - at + 1)
    return None


def _bare(name: str) -> str:
    return _BADGE.sub("", name).strip("*_#[] ")


def _seconds(clock: str) -> float:
    parts = re.split("[:.,]", clock.rstrip("s"))
    fraction = parts.pop() if len(parts) == 4 or re.search("[.,]", clock) else "0"
    return sum(int(part) * 60.0**place for place, part in enumerate(reversed(parts))) + float(f"0.{fraction}")
