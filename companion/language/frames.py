"""A frame is a wording with gaps for names: "<A> (make|elect)~ <B> their RULER"."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from companion.language.terms import compiled

_GAP = re.compile(r"<(A|B|C)>")
_BREAK = re.compile(r"(?<=[ ,])|(?=[ ,]|'s\b|(?<=s)'(?!\w)|$)")


class Fit(NamedTuple):
    gaps: dict[str, str]
    noun: str  # what the wording calls someone, such as "queen"
    rest: str  # what follows the frame
    size: int  # how many letters the wording itself accounts for


@cache
def _parts(frame: str) -> list[str | re.Pattern[str]]:
    return [part if index % 2 else compiled(part) for index, part in enumerate(_GAP.split(frame)) if part]


@cache
def _telling(frame: str) -> re.Pattern[str]:
    return compiled(max(_GAP.split(frame), key=len))


def fits(frame: str, text: str, may_fill: Callable[[str, str], bool]) -> Iterator[Fit]:
    """Every way in which the text begins with the frame. ``may_fill`` is asked of a gap's letter and its words."""
    if not _telling(frame).search(text):
        return
    parts, breaks = _parts(frame), [found.start() for found in _BREAK.finditer(text)]

    def walk(index: int, at: int, fit: Fit) -> Iterator[Fit]:
        if index == len(parts):
            yield fit._replace(rest=text[at:])
            return
        part, following = parts[index], parts[index + 1 : index + 2]
        for end in (end for end in breaks if end > at):
            if isinstance(part, str):
                goes_on = all(isinstance(each, str) or each.match(text, end) for each in following)
                if goes_on and may_fill(part, text[at:end]):
                    yield from walk(index + 1, end, fit._replace(gaps=fit.gaps | {part: text[at:end]}))
            elif found := part.fullmatch(text, at, end):
                noun = (found.groupdict().get("noun") or fit.noun).lower()
                yield from walk(index + 1, end, fit._replace(noun=noun, size=fit.size + end - at))

    yield from walk(0, 0, Fit({}, "", "", 0))
