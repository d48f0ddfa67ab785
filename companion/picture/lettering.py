"""Measuring and writing text. The map carries its own type, Alegreya, so that a name takes the same room everywhere."""

import re
import unicodedata
from base64 import b64encode
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont

from companion.picture.palette import INK
from companion.picture.world import Thing

FONTS = {face: Path(__file__).parent / "fonts" / f"{face}.woff" for face in ("roman", "italic")}
FAMILY = "Alegreya, 'Times New Roman', 'Liberation Serif', serif"
LINE = 1.38  # ems from one baseline to the next, which is a little more than the type's own height

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FACES = {"roman": "font-weight:700", "italic": "font-weight:500;font-style:italic"}


class Style(NamedTuple):
    size: float
    italic: bool = False
    colour: str = INK
    spacing: float = 0  # ems between letters; spaced lettering is in capitals
    halo: str = ""

    def scaled(self, by: float) -> "Style":
        return self._replace(size=self.size * by)


def font_faces() -> str:
    """CSS that embeds the type."""
    return "".join(
        f"@font-face{{font-family:Alegreya;{_FACES[face]};"
        f"src:url(data:font/woff;base64,{b64encode(file.read_bytes()).decode()})}}"
        for face, file in FONTS.items()
    )


@cache
def _advances(italic: bool) -> dict[str, float]:
    with TTFont(FONTS["italic" if italic else "roman"]) as font:
        return {chr(code): font["hmtx"][name][0] / font["head"].unitsPerEm for code, name in font.getBestCmap().items()}


def _guess(letter: str) -> float:
    """The width in ems of a letter that will come from one of the reader's fonts."""
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    return 1.05 if unicodedata.east_asian_width(letter) in "WF" else 0.72 if letter.isupper() else 0.56


@lru_cache(maxsize=4096)
def _ems(text: str, italic: bool) -> float:
    advances = _advances(italic)
    return sum(advances.get(letter) or _guess(letter) for letter in text)


def width(text: str, style: Style) -> float:
    shown = text.upper() if style.spacing else text
    return (_ems(shown, style.italic) + style.spacing * (len(shown) - 1)) * style.size


def wrapped(text: str, style: Style, most: float, lines: int = 2) -> list[str]:
    """Broken at spaces into even lines no wider than ``most``. What still does not fit ends in an ellipsis."""
    words = text.split()
    if width(text, style) <= most or len(words) < 2 or lines == 1:
        return [_shortened(text, style, most)]
    share = min(most, width(text, style) / min(lines, -(-width(text, style) // most)))
    cuts = [n for n in range(1, len(words)) if width(" ".join(words[:n]), style) <= most] or [1]
    cut = min(cuts, key=lambda n: abs(width(" ".join(words[:n]), style) - share))
    return [_shortened(" ".join(words[:cut]), style, most), *wrapped(" ".join(words[cut:]), style, most, lines - 1)]


def _shortened(text: str, style: Style, most: float) -> str:
    if width(text, style) <= most:
        return text
    while len(text) > 1 and width(f"{text}…", style) > most:
        text = text[:-1].rstrip()
    return f"{text}…"


def plain(text: str) -> str:
    """Safe between tags and inside an attribute."""
    return escape(_NOT_XML.sub("", text))


def letter(text: str, centre: complex, style: Style, thing: Thing | None = None) -> str:
    """One line, held to its measured width. A fallen thing's is struck through, and a twisted one's is underscored."""
    size, length = style.size, width(text, style)
    left, y = centre.real - length / 2, centre.imag + size * 0.33
    face = ' font-style="italic" font-weight="500"' if style.italic else ""
    halo = f' stroke="{style.halo}" stroke-width="{size * 0.22:.1f}" stroke-opacity=".88" paint-order="stroke"'
    halo = halo if style.halo else ""
    known = _advances(style.italic).keys() >= set(text)
    fit = f'textLength="{length:.1f}"' + ("" if known else ' lengthAdjust="spacingAndGlyphs"')
    fit += f' letter-spacing="{style.spacing * size:.1f}"' if style.spacing and known else ""
    shown = plain(text.upper() if style.spacing else text)
    place = f'x="{left:.1f}" y="{y:.1f}" font-size="{size:.1f}"'
    svg = f'<text {place} fill="{style.colour}"{face}{halo} {fit}>{shown}</text>'
    pen = f'fill="none" stroke="{style.colour}" stroke-width="{max(0.5, size * 0.045):.1f}"'
    if thing and thing.fallen:
        svg += f'<path class="fallen" d="M{left - 2:.1f} {y - size * 0.25:.1f}h{length + 4:.1f}" {pen}/>'
    if thing and thing.twisted:
        count = max(2, round(length / size / 0.3))
        step = length / count
        wave = f"q{step / 2:.1f} {-size * 0.2:.1f} {step:.1f} 0" + f"t{step:.1f} 0" * (count - 1)
        svg += f'<path class="twisted" d="M{left:.1f} {y + size * 0.26:.1f}{wave}" {pen}/>'
    return svg


def stack(lines: list[str], top: complex, style: Style, thing: Thing | None = None) -> str:
    """Lines centred under ``top``."""
    return "".join(letter(x, top + (n + 0.5) * LINE * style.size * 1j, style, thing) for n, x in enumerate(lines))


def group(thing: Thing, content: str, more: str = "") -> str:
    """What the page's script knows as one thing."""
    states = [state for state, holds in (("twisted", thing.twisted), ("fallen", thing.fallen)) if holds]
    title = plain(", ".join(filter(None, (thing.name, thing.note, *states))))
    return f'<g data-thing="{thing.id}" data-name="{plain(thing.name)}"{more}><title>{title}</title>{content}</g>'
