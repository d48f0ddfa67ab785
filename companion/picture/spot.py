"""A thing's place on the map, in the map's own units."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from companion.picture.geometry import Points, Values, shifted
from companion.picture.land import CELL, Land
from companion.picture.world import AFLOAT, AREAS, Thing


@dataclass(eq=False)
class Spot:
    thing: Thing
    seed: int
    radius: float
    at: complex = 0j
    land: Land | None = None  # a land's own
    on: "Spot | None" = None  # the land under it
    within: "Spot | None" = None  # where it was said to be
    site: str = ""  # as in ``Siting``
    wedged: "tuple[Spot, ...]" = ()  # the two that it lies between, if they leave it too little room
    ends: "tuple[Spot, ...]" = ()  # the two that a road or river joins
    course: Points = field(default_factory=lambda: np.empty(0, complex))  # of a road, or of a river from its source

    @property
    def origin(self) -> complex:
        return self.at - self.land.middle if self.land else self.at

    @property
    def shape(self) -> BaseGeometry:
        return shifted(self.land.shape, self.origin) if self.land else shapely.Polygon()

    @property
    def ground(self) -> "Spot | None":
        """The land that it is, or is on."""
        return self if self.land else self.on

    @property
    def in_sea(self) -> bool:
        """Whether it was said to be in something that is not on land."""
        return self.within is not None and self.within.ground is None

    @property
    def afloat(self) -> bool:
        """Whether it needs a stretch of open water to itself."""
        return self.thing.form in AFLOAT or (self.site == "sea" and not self.in_sea)

    def is_dry(self, points: Points) -> NDArray[np.bool_]:
        """For a land, whether each point is on it."""
        assert self.land
        local = points - self.origin
        return np.asarray(shapely.contains_xy(self.land.shape, local.real, local.imag))

    def height(self, points: Points) -> Values:
        """For a land, about how far inland each point is. It is negative at sea."""
        assert self.land
        height, cells = self.land.height, (points - self.origin) / CELL
        rows, columns = ((x + (len(height) // 2 + 0.5)).astype(int) for x in (cells.imag, cells.real))
        return np.asarray(height.flat[np.ravel_multi_index((rows, columns), height.shape, mode="clip")])

    def remoteness(self, points: Points) -> Values:
        """For an area, which is an ellipse: 0 at its heart and 1 on its edge. A range of mountains is a long one."""
        stretch = 1.9 if self.thing.form in ("mountains", "volcanoes") else 1.15
        away = (points - self.at) / np.exp(1j * (self.seed % 200 / 100 - 1)) / self.radius
        return np.asarray(np.hypot(away.real / stretch, away.imag * stretch**0.7))


def radius_ashore(thing: Thing, ground: Spot) -> float:
    if thing.form not in (*AREAS, "nation"):
        return 10
    share = {"lake": 0.15, "region": 0.36, "nation": 0.3}.get(thing.form, 0.3)
    return min(ground.radius, 200) * share * (0.7 + 0.6 * thing.size)
