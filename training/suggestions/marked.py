"""Reads marked myths. README.md gives their form."""

import re
from pathlib import Path
from typing import NamedTuple

from companion.advisor.sentences import sentences
from companion.advisor.suggestions.case import Told
from companion.advisor.suggestions.plain.lines import lines_of

_AWARDS = {"F": "flawed creation", "G": "god story", "S": "sacrifice", "D": "new deity", "K": "slaying"}
_MARK = re.compile(r"\{(\w)(\d+)\}")
_FOLDER = Path(__file__).parent


class Marked(NamedTuple):
    myth: Told
    lines: list[str]
    marks: list[dict[str, int]]  # what each line earns


def for_fitting() -> list[Marked]:
    return [myth for file in sorted((_FOLDER / "myths").glob("*.txt")) for myth in _read(file)]


def for_development() -> list[Marked]:
    return _read(_FOLDER / "development.txt")


def _read(file: Path) -> list[Marked]:
    myths = (_marked(*row.split("|")) for row in file.read_text("utf-8").splitlines())
    return [myth for myth in myths if myth.lines]


def _marked(god: str, kind: str, name: str, text: str) -> Marked:
    lines, marks = [], []
    for sentence in sentences(text):
        for line in lines_of(_MARK.sub("", sentence)):
            lines.append(line)
            marks.append({_AWARDS[letter]: int(points) for letter, points in _MARK.findall(sentence)})
    return Marked(Told(_MARK.sub("", text), god, kind=kind, made=(name,) if name else ()), lines, marks)
