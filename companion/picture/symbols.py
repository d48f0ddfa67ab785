"""The drawings in symbols.svg. Each is about 24 units across, with its middle (a sprig's foot) at the origin."""

import re
from functools import cache
from pathlib import Path

from companion.picture.world import Thing


@cache
def drawings() -> dict[str, str]:
    """The file keeps each drawing on a line of its own."""
    lines = (Path(__file__).parent / "symbols.svg").read_text("utf-8").splitlines()
    return {found[1]: line for line in lines if (found := re.match(r'<g id="([\w-]+)"', line))}


def figure(thing: Thing) -> str:
    """The name of a thing's drawing. Where a form has several, such as "nation-1", things take them by turns."""
    turns = _turns(thing.form) or ["gift"]
    return thing.figure or turns[thing.id % len(turns)]


@cache
def _turns(form: str) -> list[str]:
    return [name for name in drawings() if re.fullmatch(rf"{form}(-\d)?", name)]


def symbol(name: str, at: complex, size: float, more: str = "") -> str:
    return f'<use href="#{name}" transform="translate({at.real:.1f} {at.imag:.1f})scale({size / 24:.2f})"{more}/>'


def definitions(svg: str) -> str:
    """The drawings that ``svg`` uses."""
    used = set(re.findall(r'href="#([\w-]+)"', svg))
    pen = 'stroke="#33261a" fill="none"'
    return "".join(line.replace(">", f" {pen}>", 1) for name, line in drawings().items() if name in used)
