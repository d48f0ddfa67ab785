"""The plain description of a world that the map is drawn from."""

from msgspec import Struct

LANDS = ("continent", "land", "island", "archipelago")
AFLOAT = (*LANDS, "sea", "serpent")
COVERS = ("mountains", "hills", "volcanoes", "forest", "pines", "jungle", "desert", "marsh", "ice", "plain", "waste")
COURSES = ("river", "road")
AREAS = (*COVERS, *COURSES, "lake", "chasm", "region")
SETTLEMENTS = ("city", "town", "castle")
LANDMARKS = ("peak", "volcano", "tower", "temple", "gate", "stair", "cave", "ruin", "bridge", "tree", "stone")
DWELLERS = ("nation", "people", "hero", "monster", "banner", "animal", "plant", "ore", "treasure")
ALOFT = ("sun", "moon", "star", "comet", "planet", "cloud")
REALMS = (*ALOFT, "plane", "underworld")
TOKENS = ("curse", "gift", "shield", "idea")
FORMS = (*AFLOAT, *AREAS, *SETTLEMENTS, *LANDMARKS, *DWELLERS, *REALMS, *TOKENS)

# A point is a complex number: east is positive, and south is positive imaginary, as in SVG.
COMPASS = {
    way: 1j ** (n / 2)
    for n, way in enumerate(("east", "southeast", "south", "southwest", "west", "northwest", "north", "northeast"))
}


class Thing(Struct, frozen=True):
    """One of ``FORMS``. What is neither on the ground, nor in a realm, nor borne is listed under its ``heading``."""

    id: int
    name: str
    form: str
    within: int | None = None  # where it was when it was made
    near: int | None = None  # what it belongs with, and is drawn beside if it has no place of its own
    bearer: int | None = None
    size: float = 0.5  # from 0 to 1, among things of its form
    covers: tuple[str, ...] = ()  # of a land or region: some of ``COVERS``, the chief first, "river" and "lake"
    figure: str = ""  # a drawing to stand for it, other than its form's
    heading: str = ""
    note: str = ""  # shown under the pointer
    named: bool = True  # if not, it is drawn and not lettered
    twisted: bool = False
    fallen: bool = False


class Bearing(Struct, frozen=True):
    """``way`` is a point of the ``COMPASS``, "next to", "between" (two ``others``) or "middle".

    It may also be the "mouth" or "source" of a river, or the "foot" of a height.
    """

    subject: int
    way: str
    others: tuple[int, ...]
    inside: bool = False  # "in the north of", and not "north of"

    @property
    def parties(self) -> tuple[int, ...]:
        return self.subject, *self.others


class Siting(Struct, frozen=True):
    """Says that a thing is on the "coast", or in the "sea". It may come before the thing."""

    subject: int
    site: str


class Move(Struct, frozen=True):
    subject: int
    to: int
    trail: bool = False  # drawn as a migration
    guess: bool = False  # it only belongs with ``to``, which counts if it has no place otherwise


class Pin(Struct, frozen=True):
    """Puts a thing at a point, in the map's own units, or with none finds it a place again."""

    subject: int
    point: tuple[float, float] | None


Step = Thing | Bearing | Siting | Move | Pin


class World(Struct, frozen=True):
    """``story`` is in order of happening: no step depends on a later one, which is why the map keeps still.

    A thing comes in it a second time if it has since been said to be of another form.
    """

    title: str
    story: tuple[Step, ...] = ()
    subtitle: str = ""
    wars: tuple[tuple[int, int], ...] = ()
    holdings: tuple[tuple[int, int], ...] = ()  # a nation or people, and a place that is its own
    miles: float = 5  # to one of the map's own units, of which a continent is about 500 across

    @property
    def things(self) -> dict[int, Thing]:
        return {step.id: step for step in self.story if isinstance(step, Thing)}
