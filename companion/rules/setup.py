"""What a table agrees on before play. It is stored as the journal's first line."""

from typing import Literal

from msgspec import Struct

from companion.rules.commands import Concealable
from companion.rules.history import EntryKind, RelationKind

Rules = Literal["combined", "creation", "shadows"]


class Seat(Struct, frozen=True, omit_defaults=True):
    name: str
    sounds_like: tuple[str, ...] = ()
    player: str = ""
    portfolio: str = ""
    appearance: str = ""
    personality: str = ""
    shadow: str = ""
    meddlers: tuple[str, ...] = ()


class OldThing(Struct, frozen=True, omit_defaults=True):
    """Something that was in the world before the game. ``place`` and ``target`` name other old things."""

    name: str
    kind: str | None = None
    cost: int | None = None
    maker: str = ""
    place: str = ""
    target: str = ""
    lore: str = ""
    standing: bool = True
    twisted: bool = False


class Legend(Struct, frozen=True):
    """A chronicle, myth or note of an earlier game in this world."""

    title: str
    text: str


class OldDetails(Struct, frozen=True, omit_defaults=True):
    """What else an earlier game knew of an old thing or entry."""

    name: str
    entry: EntryKind | None = None
    noun: str = ""
    description: str = ""
    flaw: str = ""
    year: int = 0
    pin: tuple[float, float] | None = None
    secrets: tuple[Concealable, ...] = ()


class OldRelation(Struct, frozen=True, omit_defaults=True):
    """Its sides are the names of old things, entries or gods at this table."""

    kind: RelationKind
    subject: str
    object: str
    why: str = ""
    since: int = 0
    until: int | None = None
    secret: bool = False


class OldHistory(Struct, frozen=True, omit_defaults=True):
    """What a sequel inherits beside the things and legends. No table file gives it."""

    year: int = 0
    entries: tuple[OldThing, ...] = ()
    details: tuple[OldDetails, ...] = ()
    relations: tuple[OldRelation, ...] = ()
    secrets: tuple[Legend, ...] = ()  # secret notes, each under the name of what it is about, if anything


class Setup(Struct, frozen=True):
    gods: tuple[Seat, ...]
    world: str = ""
    rules: Rules = "combined"
    points: int = 200
    turn_cap: int | None = None
    scale: str | None = None
    first_age: str | None = None
    last_age: str | None = None
    victory: Literal["spent", "reward"] | None = None
    variant: Literal["heroic", "terrestrial"] | None = None
    start: Literal["void", "interloper", "sage"] = "void"
    turns: int | None = None
    gm: bool = True
    die: int = 6
    seed: int = 0
    wake_word: str = "Scribe"
    tone: str = ""
    bounds: str = ""
    disputes: str = ""
    things: tuple[OldThing, ...] = ()
    past: tuple[Legend, ...] = ()
    history: OldHistory = OldHistory()
    prices: dict[str, tuple[int, int]] = {}  # house rules: the least and the most, by kind
    awards: dict[str, tuple[int, int]] = {}
    gm_voice: bool = False  # no other voice gives awards or ends turns

    @property
    def has_points(self) -> bool:
        return self.rules != "shadows"

    @property
    def has_shadows(self) -> bool:
        return self.rules != "creation"
