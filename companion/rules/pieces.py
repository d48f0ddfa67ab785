"""The pieces of a game. All are immutable; an ``id`` is the piece's place in its list in the state."""

from typing import Annotated, Literal

from msgspec import Struct
from pyrsistent import pmap, pvector
from pyrsistent.typing import PMap, PVector

from companion.rules.commands import Command, Concealable, Maker, PassageKind, Presence, Side
from companion.rules.fields import Ref, Words
from companion.rules.history import EntryKind, Noun

MODIFIER_CAP = 3
CREATURES = ("hero", "monster")
PLACES = ("land", "plane", "underworld", "heavenly body", "landmark", "ecosystem")
PEOPLES = ("race", "civilization", "organisation")
LIVING = (*PEOPLES, *CREATURES, "animal")


class Piece(Struct, frozen=True, omit_defaults=True):
    pass


class Go(Piece, frozen=True):
    """What one god did in one turn."""

    things: PVector[int] = pvector()
    spent: int = 0  # on those
    rested: bool = False
    fights: tuple[int, ...] = ()  # those it started
    awards: tuple[int, ...] = ()


class Toll(Piece, frozen=True):
    """The penalty and the forced rests (as turn numbers) that one award or fight brought on a god."""

    cause: Literal["award", "fight"]
    id: Annotated[int, Ref(lambda toll: toll.cause)]
    penalty: int = 0
    rests: tuple[int, ...] = ()


class God(Piece, frozen=True):
    id: int
    name: str
    start: int
    points: int
    opening: int  # the balance when this turn began
    spent: int = 0
    reward: int = 0
    player: str = ""
    title: str = "god"
    portfolio: str = ""
    appearance: str = ""
    personality: str = ""
    shadow: str = ""
    sounds_like: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    presence: Presence = "here"
    meddlers: tuple[int, ...] = ()
    tolls: tuple[Toll, ...] = ()
    goes: PMap[int, Go] = pmap()

    @property
    def penalty(self) -> int:
        return sum(toll.penalty for toll in self.tolls)

    @property
    def forced_rests(self) -> set[int]:
        return {turn for toll in self.tolls for turn in toll.rests}

    def go(self, turn: int) -> Go:
        return self.goes.get(turn, Go())


class Thing(Piece, frozen=True):
    """One of the Created, or an entry. A withdrawn thing keeps its id, but is no part of the world or its lore."""

    id: int
    name: str
    kind: str | None  # one of the 27, "decree", or None in Shadows and for an entry
    maker: Maker
    cost: int
    era: int
    turn: int
    purchase: Annotated[int, Ref("thing")] = 0  # the id of the first thing bought with it
    named: bool = True
    target: Annotated[int | None, Ref("thing", loose=True)] = None
    place: Annotated[int | None, Ref("thing", loose=True)] = None  # at its making: see ``State.homes``
    # A decree's words, or an old thing's lore.
    text: Annotated[str, Words(lambda thing: "decree" if thing.kind == "decree" else "description")] = ""
    age: str | None = None
    foretold_by: Annotated[int | None, Ref("roll")] = None  # the roll that made it a Prophecy
    standing: bool = True
    twisted: bool = False
    twisted_by: int | None = None  # the roll
    withdrawn: bool = False
    defeated: bool = False  # beaten, its fate not yet said
    fate: str = ""
    fate_era: int | None = None
    bearer: Annotated[int | None, Ref("thing")] = None
    protections: tuple[int, ...] = ()
    former_names: tuple[str, ...] = ()
    entry: EntryKind | None = None  # kept if the GM adds it to the Created
    noun: Noun = ""
    description: str = ""
    flaw: str = ""
    pin: tuple[float, float] | None = None  # where the GM dragged it on the map
    was_entry: Annotated[int | None, Ref("thing", loose=True)] = None  # whose name and history it took over
    secrets: tuple[Concealable, ...] = ()  # "thing" for all of an entry, or its "fate" or "description"
    fate_moment: int = 0

    @property
    def is_entry(self) -> bool:
        return self.maker.role == "history"

    @property
    def is_place(self) -> bool:
        return self.kind in PLACES or self.entry in ("settlement", "region")

    @property
    def is_living(self) -> bool:
        return self.kind in LIVING or self.entry in ("person", "group")

    @property
    def weight(self) -> int:
        """What this helper counts for in a roll: two if it was foretold, and otherwise one (S15, S20, B6)."""
        return 1 if self.foretold_by is None else 2


class Meddler(Piece, frozen=True):
    id: int
    name: str
    named: bool = True
    prophet_of: int | None = None
    former_names: tuple[str, ...] = ()


class Deity(Piece, frozen=True):
    id: int
    name: str
    god: int
    award: int
    budget: int
    turn: int  # the one turn in which it can buy
    era: int
    thing: int | None = None
    withdrawn: bool = False
    former_names: tuple[str, ...] = ()


class Award(Piece, frozen=True):
    id: int
    god: int
    kind: str
    points: int
    turn: int
    era: int
    source: Literal["gm", "rest", "share", "challenge"] = "gm"
    share_of: Annotated[int | None, Ref("award", loose=True)] = None
    suggested: int | None = None
    withdrawn: bool = False


class Fighter(Piece, frozen=True):
    what: Literal["god", "thing"]
    id: Annotated[int, Ref(lambda fighter: fighter.what)]
    strength: int


class Fight(Piece, frozen=True):
    id: int
    era: int
    turn: int
    attackers: tuple[Fighter, ...]
    defenders: tuple[Fighter, ...]
    dice_sides: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # the dice that each side throws
    throws: tuple[tuple[int, ...], ...] = ()  # ties first, the deciding throw last
    outcome: Literal["won", "lost", "stalemate"] | None = None  # for the attackers

    @property
    def dice_needed(self) -> tuple[int, ...]:
        return self.dice_sides[0] + self.dice_sides[1]

    @property
    def between_gods(self) -> bool:
        return self.defenders[0].what == "god"

    def totals(self, dice: tuple[int, ...]) -> tuple[int, int]:
        split = len(self.dice_sides[0])
        return (
            sum(fighter.strength for fighter in self.attackers) + sum(dice[:split]),
            sum(fighter.strength for fighter in self.defenders) + sum(dice[split:]),
        )


class Helper(Piece, frozen=True):
    thing: int
    side: Side
    weight: int


class Meddling(Piece, frozen=True):
    god: int
    meddler: int
    side: Side
    old_die: int
    held_at: int  # its place in the giver's hand, for a cancelled roll


class ShadowRoll(Piece, frozen=True):
    id: int
    god: int
    era: int
    turn: int
    ends_era: bool = False
    thing: int | None = None
    destroy: bool = False
    prophet: Annotated[int | None, Ref("meddler")] = None
    prophecy: str = ""
    god_goal: str | None = None
    shadow_goal: str | None = None
    last_stated: Side = "god"
    helpers: tuple[Helper, ...] = ()
    god_die: int | None = None
    shadow_die: int | None = None
    meddlings: tuple[Meddling, ...] = ()
    settled: bool = False
    actor_before: int | None = None  # for a cancelled roll
    offers_facts: bool = True

    @property
    def modifier(self) -> int:
        """The helpers' net weight, capped, and positive when it favours the god (S16)."""
        total = sum(helper.weight if helper.side == "god" else -helper.weight for helper in self.helpers)
        return max(-MODIFIER_CAP, min(MODIFIER_CAP, total))

    @property
    def fallen(self) -> bool:
        return self.god_die is not None or self.shadow_die is not None

    @property
    def dice_awaited(self) -> tuple[Side, ...]:
        return tuple(side for side in SIDES if self.die(side) is None)

    @property
    def winner(self) -> Side | None:
        if self.god_die is None or self.shadow_die is None:
            return None
        return "god" if self.god_die + self.modifier >= self.shadow_die else "shadow"

    @property
    def winning_goal(self) -> str | None:
        return self.goal(self.winner) if self.winner else None

    def is_same(self, other: "ShadowRoll") -> bool:
        """Whether another record is of this same roll. The id alone cannot tell, as a cancelled roll's is reused."""
        return (self.id, self.god, self.era, self.turn) == (other.id, other.god, other.era, other.turn)

    def goal(self, side: Side) -> str | None:
        return self.god_goal if side == "god" else self.shadow_goal

    def die(self, side: Side) -> int | None:
        return self.god_die if side == "god" else self.shadow_die


SIDES: tuple[Side, Side] = ("god", "shadow")


class Passage(Piece, frozen=True):
    """Dictated words: a myth, a Meddler's origin or deed, a note, an era's telling, the social contract."""

    id: int
    kind: PassageKind
    era: int
    turn: int
    god: int | None = None
    things: Annotated[tuple[int, ...], Ref("thing", loose=True)] = ()
    meddler: int | None = None
    replaces: Annotated[int | None, Ref("passage", loose=True)] = None
    parts: tuple[str, ...] = ()
    open: bool = True
    awards_before: int = 0  # awards from this id on answer the myth's suggestions
    dismissed: tuple[str, ...] = ()
    offers_names: bool = True  # and facts
    secret: bool = False
    forgotten_years: int = 0  # that passed in words which have since been forgotten

    @property
    def text(self) -> str:
        return " ".join(part for part in self.parts if part)


class LedgerLine(Piece, frozen=True):
    god: int
    turn: int
    change: int
    balance: int
    cause: Literal[
        "start", "purchase", "award", "correction", "price", "refund", "award withdrawn", "award corrected",
        "purchase corrected",
    ]  # fmt: skip
    id: int = 0  # of the thing or award
    reason: str = ""


class Vote(Piece, frozen=True):
    motion: Command
    ayes: tuple[int, ...] = ()
    noes: tuple[int, ...] = ()
