"""The strip under the picture: whose colour and initial is whose, and how twisted and fallen things are marked."""

from collections.abc import Sequence

from companion.picture.lettering import ems, plain, shortened
from companion.picture.palette import NIGHT, PAPER, colour, initials
from companion.picture.realms import Drawn

_MOST_LINES = 4
_LINE = 1.6
_SPACE = 1.3


def twist(x: float, y: float, width: float, size: float, stroke: str) -> str:
    """A wavy line under a name whose middle is at ``y``."""
    waves = max(2, round(width / (size * 0.3)))
    step = width / waves
    path = f"M{x:.1f} {y + size * 0.58:.1f}q{step / 2:.1f} {-size * 0.22:.1f} {step:.2f} 0"
    path += f"t{step:.2f} 0" * (waves - 1)
    return f'<path d="{path}" fill="none" stroke="{stroke}" stroke-width="{size * 0.09:.1f}"/>'


def strike(x: float, y: float, width: float, size: float, stroke: str) -> str:
    path = f"M{x:.1f} {y + size * 0.06:.1f}h{width:.1f}"
    return f'<path d="{path}" stroke="{stroke}" stroke-width="{size * 0.07:.1f}"/>'


class Legend:
    def __init__(self, things: Sequence[Drawn], makers: Sequence[str], width: int, height: int, dark: bool) -> None:
        self._palette = NIGHT if dark else PAPER
        self._width = width
        self._size = max(11.0, min(18.0, width / 85, height / 26))
        self._colours = {maker: colour(index, dark) for index, maker in enumerate(makers)}
        working = dict.fromkeys(thing.maker for thing in things)
        self.marks = initials([*makers, *working])
        entries = [("~", "twisted")] * any(thing.twisted for thing in things)
        entries += [("-", "fallen")] * any(not thing.standing for thing in things)
        entries += [("", maker) for maker in self.marks if maker in working]
        self._lines: list[list[tuple[str, str]]] = []
        left = 0.0
        for entry in entries:
            if self._room(entry) > left:
                self._lines.append([])
                left = width / self._size
            self._lines[-1].append(entry)
            left -= self._room(entry)
        del self._lines[_MOST_LINES:]
        self.height = min(height / 2, (len(self._lines) * _LINE + 0.3) * self._size) if self._lines else 0

    def colour_of(self, maker: str) -> str:
        return self._colours.get(maker, self._palette.stranger)

    def _room(self, entry: tuple[str, str]) -> float:
        sign, name = entry
        return ems(shortened(name, 12)) + _SPACE + (0 if sign else ems(self.marks[name]) * 1.1 + 0.4)

    def drawn(self, top: float) -> str:
        size, faint, parts = self._size, self._palette.faint, []
        for n, line in enumerate(self._lines):
            x = (self._width - (sum(map(self._room, line)) - _SPACE) * size) / 2
            y = top + ((n + 0.5) * _LINE + 0.15) * size
            for sign, name in line:
                words = plain(shortened(name, 12))
                if sign:
                    parts.append((twist if sign == "~" else strike)(x, y, ems(name) * size, size, faint))
                else:
                    mark = f'<tspan font-weight="bold">{plain(self.marks[name])}</tspan>'
                    words = f'{mark}<tspan dx="{size * 0.4:.1f}">{words}</tspan>'
                fill = faint if sign else self.colour_of(name)
                parts.append(f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" fill="{fill}">{words}</text>')
                x += self._room((sign, name)) * size
        ground = f'<rect y="{top:.1f}" width="{self._width}" height="{self.height + 1:.1f}"'
        return f'{ground} fill="{self._palette.footer}"/><g font-size="{size:.1f}">{"".join(parts)}</g>'
