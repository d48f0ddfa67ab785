"""The documents of lore.json and of the JSON export. Names and fields here are a stored format: see docs/lore.md."""

from typing import Literal

from msgspec import Struct

from companion.rules.commands import Concealable, PassageKind, Presence, Side
from companion.rules.history import EntryKind, RelationKind
from companion.rules.pieces import LIVING
from companion.rules.setup import Rules

Role = Literal["god", "shadow", "deity", "gm", "past", "history"]


class _Record(Struct, frozen=True, kw_only=True):
    pass


class World(_Record, frozen=True, kw_only=True):
    """What the table agreed, and how far the game has come. `id` tells this game's exports from another's."""

    id: str
    name: str
    rules: Rules
    era: int
    turn: int
    age: str | None
    over: bool
    winners: tuple[str, ...]
    points: int
    turn_cap: int | None
    scale: str | None
    last_age: str | None
    victory: str | None
    variant: str | None
    start: str
    turns: int | None
    gm: bool
    die: int
    wake_word: str
    tone: str
    year: int = 0
    campaign_start_id: int | None = None


class God(_Record, frozen=True, kw_only=True):
    """A player's god. `rests` and `forced_rests` are turn numbers; `coming` reaches the balance when the turn ends."""

    id: int
    name: str
    aliases: tuple[str, ...]
    sounds_like: tuple[str, ...]
    player: str
    portfolio: str
    appearance: str
    personality: str
    shadow: str
    presence: Presence
    points: int
    spent: int
    coming: int
    reward: int
    penalty: int
    rests: tuple[int, ...]
    forced_rests: tuple[int, ...]
    title: str = "god"


class Deity(_Record, frozen=True, kw_only=True):
    """A new deity, born of the award of the god `god_id`."""

    id: int
    name: str
    aliases: tuple[str, ...]
    sounds_like: tuple[str, ...]
    god_id: int
    budget: int
    era: int
    turn: int
    order: int


class Meddler(_Record, frozen=True, kw_only=True):
    """A demigod, held by a god or else the Prophet of a thing."""

    id: int
    name: str
    aliases: tuple[str, ...]
    sounds_like: tuple[str, ...]
    holder_id: int | None
    prophet_of: int | None


class Return(_Record, frozen=True, kw_only=True):
    """A fate that is over: the dead came back, or a captive got free. The last three fields say when."""

    fate: str
    fell: bool
    fate_era: int
    fate_turn: int
    fate_order: int
    era: int
    turn: int
    order: int


class Thing(_Record, frozen=True, kw_only=True):
    """One of the Created, or an entry. `maker_id` is a god's for the roles god and shadow, and a deity's for deity.

    `place_id` is where it was made; the relations say where it is. `noun` is the table's own word for it.
    """

    id: int
    name: str
    aliases: tuple[str, ...]
    sounds_like: tuple[str, ...]
    named: bool
    kind: str | None
    maker: str
    maker_role: Role
    maker_id: int | None
    cost: int
    era: int
    turn: int
    order: int
    place_id: int | None
    target_id: int | None
    bearer_id: int | None
    text: str
    age: str | None
    foretold_by: int | None
    standing: bool
    twisted: bool
    twisted_by: int | None
    defeated: bool
    fate: str
    fate_era: int | None
    fate_turn: int | None
    fate_order: int | None
    entry: EntryKind | None = None
    noun: str = ""
    description: str = ""
    description_order: int | None = None
    flaw: str = ""
    year: int = 0
    returns: tuple[Return, ...] = ()
    secret: bool = False
    secret_parts: tuple[Concealable, ...] = ()  # "fate" or "description"

    @property
    def is_living(self) -> bool:
        return self.kind in LIVING or self.entry in ("person", "group")


class Party(_Record, frozen=True, kw_only=True):
    """One side of a relation. An entry is a "thing" here."""

    what: Literal["thing", "god", "deity", "meddler"]
    id: int

    @property
    def key(self) -> tuple[Literal["thing", "god", "deity", "meddler"], int]:
        return self.what, self.id


class Relation(_Record, frozen=True, kw_only=True):
    """Subject, kind, object. It holds still if `until_order` is null. One that is `implied` came with a purchase."""

    id: int
    kind: RelationKind
    subject: Party
    object: Party
    why: str
    implied: bool
    era: int
    turn: int
    year: int
    order: int
    until_era: int | None
    until_turn: int | None
    until_year: int | None
    until_order: int | None
    ended_by: int | None
    secret: bool = False


class Span(_Record, frozen=True, kw_only=True):
    """Years that passed. `year` is the year that they led to."""

    years: int
    year: int
    era: int
    order: int


class Pin(_Record, frozen=True, kw_only=True):
    """The GM's dragging of a thing or entry to a point of the map. With no point it is left to the map again."""

    thing_id: int
    point: tuple[float, float] | None
    era: int
    order: int


class Passage(_Record, frozen=True, kw_only=True):
    """Words as they were dictated: a myth, a Meddler's origin or deed, a note, an era's telling, an agreement."""

    id: int
    kind: PassageKind
    god: str | None
    god_id: int | None
    thing_ids: tuple[int, ...]
    meddler_id: int | None
    text: str
    era: int
    turn: int
    order: int
    secret: bool = False


class Helper(_Record, frozen=True, kw_only=True):
    """One of the Created that bore on a roll."""

    thing_id: int
    side: Side
    weight: int


class Meddling(_Record, frozen=True, kw_only=True):
    """A Meddler handed over to have one die thrown again."""

    god_id: int
    meddler_id: int
    side: Side
    old_die: int


class Roll(_Record, frozen=True, kw_only=True):
    """A Shadow Roll. `modifier` is positive for the god."""

    id: int
    god: str
    god_id: int
    god_goal: str | None
    shadow_goal: str | None
    god_die: int | None
    shadow_die: int | None
    modifier: int
    winner: Side | None
    settled: bool
    ends_era: bool
    thing_id: int | None
    destroy: bool
    prophet_id: int | None
    prophecy: str
    helpers: tuple[Helper, ...]
    meddlings: tuple[Meddling, ...]
    era: int
    turn: int
    order: int


class Fighter(_Record, frozen=True, kw_only=True):
    """A god, hero or monster in a fight."""

    what: Literal["god", "thing"]
    id: int
    strength: int


class Fight(_Record, frozen=True, kw_only=True):
    """A confrontation. `outcome` is the attackers'; `throws` has any ties first."""

    id: int
    attackers: tuple[Fighter, ...]
    defenders: tuple[Fighter, ...]
    throws: tuple[tuple[int, ...], ...]
    outcome: Literal["won", "lost", "stalemate"] | None
    era: int
    turn: int
    order: int


class Award(_Record, frozen=True, kw_only=True):
    """Points that a god earned. `quote` is the sentence of its myth that tells of a flaw, if one was picked out."""

    id: int
    god: str
    god_id: int
    award: str
    points: int
    source: Literal["gm", "rest", "share", "challenge"]
    era: int
    turn: int
    quote: str = ""


class Balance(_Record, frozen=True, kw_only=True):
    """A god's points at the end of a turn, or so far in the present one. Turn 0 is the start."""

    god: str
    god_id: int
    turn: int
    points: int


class Chronicle(_Record, frozen=True, kw_only=True):
    """The latest chronicle of an era that has ended."""

    era: int
    title: str
    text: str
    source: Literal["llm", "plain"]
    edited: bool


class Legend(_Record, frozen=True, kw_only=True):
    """Lore of an earlier game in this world."""

    title: str
    text: str


class Tables(_Record, frozen=True, kw_only=True):
    """The whole lore. `order` sorts what happened across all the lists; ids are unique within one."""

    world: World
    gods: tuple[God, ...]
    deities: tuple[Deity, ...]
    meddlers: tuple[Meddler, ...]
    things: tuple[Thing, ...]
    myths: tuple[Passage, ...]
    notes: tuple[Passage, ...]
    rolls: tuple[Roll, ...]
    fights: tuple[Fight, ...]
    awards: tuple[Award, ...]
    balances: tuple[Balance, ...]
    chronicles: tuple[Chronicle, ...]
    legends: tuple[Legend, ...]
    entries: tuple[Thing, ...] = ()  # they share their ids with the things
    relations: tuple[Relation, ...] = ()
    spans: tuple[Span, ...] = ()
    pins: tuple[Pin, ...] = ()
