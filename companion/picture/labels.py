"""Letters the map. Things take their room in order of importance, and a name that finds none is left off."""

from typing import NamedTuple

import numpy as np

from companion.picture.geometry import Points, Values, pairs
from companion.picture.lettering import LINE, Style, group, letter, stack, width, wrapped
from companion.picture.palette import FAINT, INK, RED, ROAD, SEA, SEA_INK, SOIL
from companion.picture.symbols import figure, symbol
from companion.picture.world import AREAS, COVERS, LANDMARKS, LANDS, SETTLEMENTS, Thing

_RANKS = (
    LANDS,
    ("city",),
    ("sea",),
    ("nation", "people", *SETTLEMENTS),
    (*AREAS, *LANDMARKS),
    ("monster", "serpent", "hero"),
)
_ICONS = {"city": 1.7, "castle": 1.5, "peak": 2.1, "volcano": 2.1, "monster": 1.7, "serpent": 2.4, "tree": 1.6}
_ICONS |= dict.fromkeys(("animal", "plant", "ore", "treasure", "hero", "banner", "nation"), 1.1)
_PATCHES = (*COVERS, "lake", "chasm")  # small enough for a name to hide
_LONGEST = 9  # ems in a line
_MOST_BORNE = 4
_NUDGES = np.array([0, *(step * way for step in (0.3, 0.6) for way in (1j, -1j, 1, -1))])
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
    course: Points  # of a road or river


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
    """``taken`` ends as the room of every icon and name. What is ``shunned`` is covered only for want of room.

    ``dry`` has points of the land, which a sea's name keeps off. No name is lettered smaller than ``least``.
    """

    def __init__(self, room: Box, taken: list[Box], shunned: list[Box], dry: Points, em: float, least: float) -> None:
        self.taken, self.left_off = np.array(taken), 0
        self._room, self._em, self._least = room, em, least
        self._wanted = np.reshape(shunned, (-1, 4))
        self._dry = boxes_about(dry, 0j)

    def drawn(self, marks: list[Mark], favoured: int | None) -> str:
        """A thing whose name finds no room has a smaller icon, if there is room for that when all have had theirs."""

        def rank(mark: Mark) -> tuple[float, float]:
            order = _rank(mark.thing)  # among lands the smallest goes first, since its name has fewest places
            return min(0.5, order) if mark.thing.id == favoured else order, 0 if order else mark.radius

        marks = sorted(marks, key=rank)
        icons = (Box.about(x.at, self._icon_size(x) * (0.8 + 0.8j)) for x in marks if self._icon_size(x))
        hearts = (Box.about(x.at, x.radius * (0.8 + 0.5j)) for x in marks if x.thing.form in _PATCHES)
        self._wanted = np.vstack([self._wanted, *icons, *hearts])
        labels = [self._label(mark) for mark in marks]
        labels = [label or self._icon(mark, 0.65)[0] for mark, label in zip(marks, labels, strict=True)]
        return "".join(group(x.thing, label, x.data) for x, label in zip(marks[::-1], labels[::-1], strict=True))

    def _label(self, mark: Mark) -> str:
        before = self.taken
        icon, box = self._icon(mark, 1)
        name, whole = self._name(mark, box) if box or not self._icon_size(mark) else ("", False)
        self.left_off += not whole
        if name or whole:
            return icon + name
        self.taken = before
        return ""

    def _icon_size(self, mark: Mark) -> float:
        return 0 if mark.thing.form in (*LANDS, *AREAS, "sea") else self._em * _ICONS.get(mark.thing.form, 1.3)

    def _icon(self, mark: Mark, scale: float) -> tuple[str, Box | None]:
        """An icon steps aside a little, and then shrinks, before it gives up."""
        thing, whole = mark.thing, self._icon_size(mark) * scale * (0.85 + 0.85j)
        places = mark.at + _NUDGES * min(self._em, mark.radius * 2)
        boxes = np.vstack([boxes_about(places, whole * part) for part in (1, 0.75)])
        if not whole or not (box := self._claim(boxes, None)):
            return "", None
        size = box.size.real / 0.85
        svg = symbol(
            figure(thing), box.centre, size, f' color="{mark.colour}"' + (' opacity=".5"' if thing.fallen else "")
        )
        svg += symbol("fall", box.centre, size * 0.6) if thing.fallen else ""
        return svg + (symbol("twist", box.centre + size * (0.3 - 0.3j), self._em * 0.6) if thing.twisted else ""), box

    def _style(self, mark: Mark) -> Style:
        em, form = self._em, mark.thing.form
        if form in LANDS:
            style = Style(1, spacing=0.1, halo=SOIL)
            return style.scaled(min(1.5 * em, max(em, mark.radius * 1.45 / max(4, width(mark.thing.name, style)))))
        if form == "sea":
            return Style(em * 1.1, True, SEA_INK, 0.14, SEA)
        if form in ("nation", "region"):
            return Style(em * 0.82, form == "region", mark.colour, 0.04, SOIL)
        if form == "road":
            return Style(em * 0.9, True, ROAD, halo=SOIL)
        if form in ("lake", "river", "serpent"):
            return Style(em, True, SEA_INK, halo=SEA if form == "serpent" else SOIL)
        if form in SETTLEMENTS:
            return Style(em * (1.05 if form == "city" else 0.92), halo=SOIL)
        if form == "people":
            return Style(em * 0.95, colour="#6e3420", halo=SOIL)
        return Style(em * (1.05 if form in AREAS else 0.95), True, RED if form == "monster" else INK, halo=SOIL)

    def _name(self, mark: Mark, icon: Box | None) -> tuple[str, bool]:
        """The fullest form of the label that fits: with what it bears by name, then by sign alone, then smaller.

        Also gives whether no name was left off.
        """
        thing, whole = mark.thing, self._style(mark)
        forms = [(1, _LONGEST, True), (0.88, _LONGEST * 0.6, True), (0.88, _LONGEST, False), (0.78, 5.5, False)]
        if self._least > self._em * 0.8 and len(mark.borne) > 1:  # they would crowd out other places
            forms = [(1, _LONGEST, False), forms[-1]]
        for scale, longest, spelt in forms if thing.named or mark.borne else ():
            style = whole._replace(size=max(whole.size * scale, self._least))
            most = max(
                longest * (1.4 if style.spacing else 1) * style.size,
                *(width(x, style) for x in thing.name.split() or [""]),
            )
            lines = wrapped(thing.name, style, min(most, 16 * style.size), 4) if thing.named else []
            small = Style(max(self._em * 0.8 * scale, self._least), True, FAINT, halo=SOIL)
            borne = _Borne(mark.borne, small, spelt)
            tall = len(lines) * LINE * style.size
            size = complex(
                max([borne.size.real, *(width(x, style) for x in lines)]) + self._em * 0.35, tall + borne.size.imag
            )
            shunned = np.vstack([self._dry, self._wanted]) if thing.form == "sea" else self._wanted
            if box := self._claim(boxes_about(self._places(mark, icon, size), size), shunned):
                top = complex(box.centre.real, box.top)
                return stack(lines, top, style, thing) + borne.drawn(top + tall * 1j), spelt or not mark.borne
        return "", not thing.named

    def _places(self, mark: Mark, icon: Box | None, size: complex) -> Points:
        """Where the middle of a label might go, the best first."""
        if icon:
            apart = (icon.size + size) / 2 + 0.1 + 0.1j
            return np.asarray(icon.centre + _SIDES.real * apart.real + 1j * _SIDES.imag * apart.imag)
        if len(mark.course):  # beside it, as near to its middle as can be
            along = mark.course[(len(mark.course) * np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.15, 0.85])).astype(int)]
            beside = _SIDES.real * size.real * 0.5 + 1j * _SIDES.imag * size.imag * 0.6
            return np.asarray(np.add.outer(along, beside).ravel())
        if mark.thing.form in _PATCHES and size.imag > mark.radius * 0.35:  # it would hide the thing
            apart = (mark.radius * (1.6 + 1.1j) + size) / 2
            beside = _SIDES.real * apart.real + 1j * _SIDES.imag * apart.imag
            return np.asarray(mark.at + np.concatenate([beside, beside * 1.3, _SPREAD * mark.radius]))
        if mark.thing.form == "sea":
            return np.asarray(mark.at + np.concatenate([_SPREAD, _SPREAD * 2]) * max(mark.radius * 0.6, self._em * 2))
        return np.asarray(mark.at + _SPREAD * max(mark.radius * 0.6, self._em * (1.2 if _rank(mark.thing) else 2.2)))

    def _claim(self, boxes: Values, shunned: Values | None) -> Box | None:
        """Takes the first free box, or a later one that covers less of what is ``shunned``."""
        inside = (boxes[:, :2] > self._room[:2]) & (boxes[:, 2:] < self._room[2:])
        free = boxes[inside.all(axis=1) & (overlaps(boxes, self.taken) == 0)]
        if not len(free):
            return None
        best = free[0 if shunned is None else (overlaps(free, shunned) + np.arange(len(free)) * 0.012).argmin()]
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
