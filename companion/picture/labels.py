"""Letters the map. Things take their room in order of importance, and a name that finds none is left off."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from companion.picture.geometry import Points, Values, pairs
from companion.picture.lettering import LINE, Style, group, letter, stack, width, wrapped
from companion.picture.palette import FAINT, INK, RED, SEA, SEA_INK, SOIL
from companion.picture.symbols import figure, symbol
from companion.picture.world import AREAS, LANDMARKS, LANDS, SETTLEMENTS, Thing

_RANKS = (
    LANDS,
    ("sea", "nation", "city"),
    ("people", *SETTLEMENTS),
    (*AREAS, *LANDMARKS),
    ("monster", "serpent", "hero"),
)
_ICONS = {"city": 2.0, "castle": 1.8, "peak": 2.7, "volcano": 2.7, "monster": 2.1, "serpent": 3.0, "tree": 1.9}
_ICONS |= dict.fromkeys(("animal", "plant", "ore", "treasure", "hero", "banner", "nation"), 1.35)
_LONGEST = 9  # ems in a line
_MOST_BORNE = 4
_NUDGES = np.array([0, *(step * way for step in (0.35, 0.8) for way in (1j, -1j, 1, -1))])
_SIDES = np.array(
    [
        1j,
        1,
        -1,
        -1j,
        *(x + y for y in (1j, -1j) for x in (0.5, -0.5)),
        *(x + y for y in (0.5j, -0.5j, 0.9j, -0.9j) for x in (1, -1)),
    ]
)
_SPREAD = np.array(sorted((complex(x / 4, y / 7) for y in range(-7, 8) for x in range(-3, 4)), key=abs))


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def about(cls, centre: complex, size: complex) -> "Box":
        first, last = centre - size / 2, centre + size / 2
        return cls(first.real, first.imag, last.real, last.imag)

    @property
    def size(self) -> complex:
        return complex(self.right - self.left, self.bottom - self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left, self.top) + self.size / 2

    def ring(self, out: float = 0) -> str:
        """Its outline as path data, grown by ``out``."""
        size = self.size + out * (2 + 2j)
        return f"M{self.left - out:.1f} {self.top - out:.1f}h{size.real:.1f}v{size.imag:.1f}h{-size.real:.1f}z"


class Mark(NamedTuple):
    """A thing at its place on the sheet."""

    thing: Thing
    at: complex
    radius: float
    borne: list[Thing]
    colour: str
    data: str  # attributes for the page's script


def boxes_about(centres: Points, size: complex | Points) -> Values:
    """A row of left, top, right and bottom for each."""
    return np.hstack([pairs(centres - size / 2), pairs(centres + size / 2)])


def overlaps(boxes: Values, others: Values) -> Values:
    """How many of ``others`` each box touches."""
    if len(boxes):  # most are nowhere near
        others = others[((others[:, :2] < boxes[:, 2:].max(0)) & (others[:, 2:] > boxes[:, :2].min(0))).all(axis=1)]
    a, b = boxes.T[:, :, None], others.T.copy()
    return np.asarray(((a[0] < b[2]) & (a[1] < b[3]) & (a[2] > b[0]) & (a[3] > b[1])).sum(axis=1))


def _rank(thing: Thing) -> int:
    return next((n for n, forms in enumerate(_RANKS) if thing.form in forms), len(_RANKS))


class Labels:
    """``taken`` ends as the room of every icon and name. What is ``shunned`` is covered only for want of room."""

    def __init__(
        self, marks: list[Mark], room: Box, taken: list[Box], shunned: list[Box], em: float, favoured: int | None
    ) -> None:
        self.taken = np.array(taken)
        self._room, self._em = room, em
        self._icons = {mark.thing.id: box for mark in marks if (box := self._icon_box(mark))}
        self._wanted = np.array([*self._icons.values(), *shunned]).reshape(-1, 4)

        def rank(mark: Mark) -> float:
            return min(0.5, _rank(mark.thing)) if mark.thing.id == favoured else _rank(mark.thing)

        groups, self.left_off = [], 0
        # Among lands the smallest goes first, since its name has fewest places.
        for _, run in groupby(sorted(marks, key=lambda x: (rank(x), 0 if rank(x) else x.radius)), rank):
            peers = list(run)
            icons = [self._icon(mark) for mark in peers]
            for mark, icon in zip(peers, icons, strict=True):
                name, whole = self._name(mark)
                self.left_off += not whole
                groups.append(group(mark.thing, icon + name, mark.data))
        self.svg = "".join(reversed(groups))

    def _icon_box(self, mark: Mark) -> Box | None:
        if mark.thing.form in (*LANDS, *AREAS, "sea"):
            return None
        return Box.about(mark.at, (1 + 1j) * self._em * _ICONS.get(mark.thing.form, 1.6) * 0.9)

    def _icon(self, mark: Mark) -> str:
        """An icon steps aside a little, and then shrinks, before it gives up."""
        thing = mark.thing
        if not (whole := self._icons.get(thing.id)):
            return ""
        places = mark.at + _NUDGES * self._em
        boxes = np.vstack([boxes_about(places, whole.size * scale) for scale in (1, 0.7)])
        if not (box := self._claim(boxes, shy=False)):
            del self._icons[thing.id]
            return ""
        self._icons[thing.id], size = box, box.size.real / 0.9
        svg = symbol(
            figure(thing), box.centre, size, f' color="{mark.colour}"' + (' opacity=".5"' if thing.fallen else "")
        )
        svg += symbol("fall", box.centre, size * 0.6) if thing.fallen else ""
        return svg + (symbol("twist", box.centre + size * (0.3 - 0.3j), self._em * 0.7) if thing.twisted else "")

    def _style(self, mark: Mark) -> Style:
        em, form = self._em, mark.thing.form
        if form in LANDS:
            style = Style(1, spacing=0.2, halo=SOIL)
            return style.scaled(min(1.75 * em, max(em, mark.radius * 1.45 / max(4, width(mark.thing.name, style)))))
        if form == "sea":
            return Style(em * 1.15, True, SEA_INK, 0.22, SEA)
        if form in ("nation", "region"):
            return Style(em * 0.82, form == "region", mark.colour, 0.09, SOIL)
        if form in ("lake", "river", "serpent"):
            return Style(em, True, SEA_INK, halo=SEA if form == "serpent" else SOIL)
        if form in SETTLEMENTS:
            return Style(em * (1.05 if form == "city" else 0.92), halo=SOIL)
        if form == "people":
            return Style(em * 0.95, colour="#6e3420", halo=SOIL)
        return Style(em * (1.05 if form in AREAS else 0.95), True, RED if form == "monster" else INK, halo=SOIL)

    def _name(self, mark: Mark) -> tuple[str, bool]:
        """The fullest form of the label that fits: with what it bears by name, then by sign alone, then smaller.

        Also gives whether no name was left off.
        """
        thing, whole = mark.thing, self._style(mark)
        pictured = thing.form in (*LANDS, *AREAS, "sea") or thing.id in self._icons
        forms = [(1, _LONGEST, True), (0.88, _LONGEST * 0.6, True), (0.88, _LONGEST, False), (0.78, 5.5, False)]
        for scale, longest, spelt in forms if pictured and (thing.named or mark.borne) else ():
            style = whole.scaled(scale)
            most = max(
                longest * (1.4 if style.spacing else 1) * style.size,
                *(width(x, style) for x in thing.name.split() or [""]),
            )
            lines = wrapped(thing.name, style, min(most, 16 * style.size), 4) if thing.named else []
            borne = _Borne(mark.borne, Style(self._em * 0.8 * scale, True, FAINT, halo=SOIL), spelt)
            tall = len(lines) * LINE * style.size
            size = complex(
                max([borne.size.real, *(width(x, style) for x in lines)]) + self._em * 0.45, tall + borne.size.imag
            )
            if box := self._claim(boxes_about(self._places(mark, size), size)):
                top = complex(box.centre.real, box.top)
                return stack(lines, top, style, thing) + borne.drawn(top + tall * 1j), spelt or not mark.borne
        return "", not thing.named

    def _places(self, mark: Mark, size: complex) -> Points:
        """Where the middle of a label might go, the best first."""
        if icon := self._icons.get(mark.thing.id):
            apart = (icon.size + size) / 2 + 0.1 + 0.1j
            return np.asarray(icon.centre + _SIDES.real * apart.real + 1j * _SIDES.imag * apart.imag)
        if mark.thing.form in ("lake", "chasm", "river") and size.real > mark.radius * 1.5:  # it would hide the thing
            aside = mark.radius * (0.8 if mark.thing.form == "lake" else 0.3) + size.imag / 2
            return np.asarray(mark.at + np.add.outer(_SPREAD * self._em * 1.5, (aside * 1j, aside * -1j)).ravel())
        return np.asarray(mark.at + _SPREAD * max(mark.radius * 0.6, self._em * (1.8 if _rank(mark.thing) else 3.5)))

    def _claim(self, boxes: Values, shy: bool = True) -> Box | None:
        """Takes the first free box or, if ``shy``, a later one that hides fewer icons and arrows."""
        inside = (boxes[:, :2] > self._room[:2]) & (boxes[:, 2:] < self._room[2:])
        free = boxes[inside.all(axis=1) & (overlaps(boxes, self.taken) == 0)]
        if not len(free):
            return None
        best = free[(overlaps(free, self._wanted) + np.arange(len(free)) * 0.012).argmin() if shy else 0]
        self.taken = np.vstack([self.taken, best])
        return Box(*best.tolist())


class _Borne:
    """What a thing carries or suffers, under its name: a line for each that has a name, and a row of the others."""

    def __init__(self, things: list[Thing], style: Style, spelt: bool) -> None:
        self._style, self._sign = style, style.size * 1.1
        named = [thing for thing in things if thing.named and spelt][:_MOST_BORNE]
        self._lines = [(thing, wrapped(thing.name, style, 13 * style.size, 1)[0]) for thing in named]
        self._row = [thing for thing in things if thing not in named][-8:]
        widths = [len(self._row) * self._sign, *(self._sign + width(text, style) for _, text in self._lines)]
        self.size = complex(max(widths), (len(self._lines) + bool(self._row)) * LINE * style.size)

    def drawn(self, top: complex) -> str:
        style, sign, parts = self._style, self._sign, []
        at = top + 0.5j * LINE * style.size
        for thing, text in self._lines:
            token = symbol(figure(thing), at - width(text, style) / 2, sign * 0.95)
            parts.append(group(thing, token + letter(text, at + sign / 2, style, thing)))
            at += 1j * LINE * style.size
        for n, thing in enumerate(self._row):
            place = at + (n - (len(self._row) - 1) / 2) * sign
            marks = [figure(thing), *(["fall"] if thing.fallen else ["twist"] if thing.twisted else [])]
            parts.append(group(thing, "".join(symbol(x, place, sign * 0.6**k) for k, x in enumerate(marks))))
        return "".join(parts)
