"""What can be asked of the engine. Voice, keyboard and the GM's page all make these.

Gods, things, Meddlers, deities, rolls and passages are given by id: their place in the state's list.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from companion.rules.fields import Ref, Words
from companion.rules.history import Direction, EntryKind, Mention, NewEntry, Noun, Party, RelationKind

Side = Literal["god", "shadow"]
Trait = Literal["portfolio", "appearance", "personality", "shadow", "player"]
Presence = Literal["here", "away", "left"]
Named = Literal["god", "thing", "meddler", "deity"]
Aspect = Literal["description", "flaw"]
Concealable = Literal["passage", "thing", "relation", "fate", "description"]  # the last two are a thing's
PassageKind = Literal["myth", "origin", "deed", "note", "telling", "bounds", "disputes"]
CONTRACT: tuple[PassageKind, ...] = ("bounds", "disputes")  # agreed about the table, and no part of the world

_STOCK_FATES = (
    "destroyed|slain|spared|banished|exiled|imprisoned|captured|tamed|wounded|enslaved|chained|fled"
    "|died|passed|broken|averted|came true"
)
REPAIRED = "the journal was repaired, and these were spent"
UNEXPLAINED = "the table said so"
RETRACTED = "its correction was taken back"
Fate = Annotated[str, Words("fate", stock=f"({_STOCK_FATES})( by .+)?")]
Description = Annotated[str, Words("description", left="")]
Reason = Annotated[str, Words("reason", stock=f"{REPAIRED}|{UNEXPLAINED}|{RETRACTED}")]


class Maker(Struct, frozen=True):
    """Who made a thing. ``id`` is a god's for "god" and "shadow", and a deity's for "deity"."""

    role: Literal["god", "shadow", "deity", "gm", "past", "history"]
    id: Annotated[int, Ref(lambda maker: "god" if maker.role == "shadow" else maker.role)] = 0


class _Command(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Create(_Command, frozen=True):
    """A purchase, or one of the free creations. ``price`` is for each thing.

    ``description`` is what it is like or what it does, and ``noun`` the table's own word for it: "island", "guild".
    The GM's creation of an entry makes that entry one of the Created.
    """

    maker: Maker
    kind: str | None = None
    names: tuple[str, ...] = ()
    count: int = 1
    price: int | None = None
    target: Annotated[int | None, Ref("thing", loose=True)] = None
    place: Annotated[int | None, Ref("thing", loose=True)] = None
    next_age: bool = False
    age: str | None = None
    with_myth: bool = False
    same_name: bool = False
    override: bool = False
    description: Description = ""
    noun: Noun = ""
    directions: tuple[Direction, ...] = ()


class Decree(_Command, frozen=True):
    god: int
    text: str


class Rest(_Command, frozen=True):
    god: int
    resting: bool = True


class Grant(Struct, frozen=True, omit_defaults=True):
    """One award. ``turn`` is for a turn that is over; ``suggested`` is the advisor's amount, if it gave one."""

    god: int
    award: str
    points: int
    deity: str = ""
    turn: int | None = None
    suggested: int | None = None


class GiveAwards(_Command, frozen=True):
    grants: tuple[Grant, ...]


class DismissSuggestions(_Command, frozen=True):
    """Pairs of a myth's passage and an award."""

    which: tuple[tuple[int, str], ...]


class Soften(_Command, frozen=True):
    """Waives the price of the last award or fight, or of a named award, or turns its penalty into a rest."""

    into_rest: bool = False
    god: int | None = None
    award: str | None = None


class Reward(_Command, frozen=True):
    god: int
    points: int


class EndTurn(_Command, frozen=True):
    pass


class EndGame(_Command, frozen=True):
    pass


class Hand(_Command, frozen=True):
    artefact: Annotated[int, Ref("thing")]
    bearer: Annotated[int | None, Ref("thing")]
    override: bool = False


class Clash(_Command, frozen=True):
    """Heroes and monsters against each other."""

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]


class Attack(_Command, frozen=True):
    god: int
    creatures: tuple[int, ...]


class Challenge(_Command, frozen=True):
    god: int
    rival: int


class CancelFight(_Command, frozen=True):
    pass


class DecideFate(_Command, frozen=True):
    things: tuple[int, ...]
    fate: Fate = "destroyed"
    falls: bool = True
    by: Annotated[int | None, Ref("thing")] = None


class BreakDecree(_Command, frozen=True):
    thing: int


class CallRoll(_Command, frozen=True):
    god: int
    thing: int | None = None
    destroy: bool = False


class AimRoll(_Command, frozen=True):
    """Makes the open roll one over a thing, or to destroy it."""

    thing: int
    destroy: bool = False


class Prophesy(_Command, frozen=True):
    god: int
    meddler: int
    name: str
    same_name: bool = False


class ChangeProphet(_Command, frozen=True):
    meddler: int


class StateGoals(_Command, frozen=True):
    """Gives or replaces goals of the open roll, or rewords those of ``roll``."""

    god_goal: str | None = None
    shadow_goal: str | None = None
    roll: int | None = None


class AddToGoal(_Command, frozen=True):
    text: str
    side: Side | None = None


class RestateGoal(_Command, frozen=True):
    sides: tuple[Side, ...] = ("god", "shadow")


class Help(_Command, frozen=True):
    """Brings the Created into the open roll; with no side, takes them out of it."""

    things: tuple[int, ...]
    side: Side | None


class Throw(_Command, frozen=True):
    """Throws for the open roll or fight: with real dice, by side or in order, or else with the companion's own."""

    god_die: int | None = None
    shadow_die: int | None = None
    dice: tuple[int, ...] = ()


class Meddle(_Command, frozen=True):
    """Plays a Meddler on the open roll.

    ``about`` is what the player told of it, which is kept as its origin or, if it has one, as a deed.
    """

    god: int
    meddler: int | None = None
    side: Side | None = None
    about: Description = ""


class SettleRoll(_Command, frozen=True):
    pass


class CancelRoll(_Command, frozen=True):
    pass


class CloseProphecy(_Command, frozen=True):
    thing: int
    came_true: bool
    god: int | None = None


class EndEra(_Command, frozen=True):
    pass


class BeginEra(_Command, frozen=True):
    pass


class Tell(_Command, frozen=True):
    """Opens a passage for dictation or, given ``text``, writes it whole. It may replace an earlier one."""

    kind: PassageKind
    god: int | None = None
    thing: int | None = None
    meddler: int | None = None
    text: Annotated[str, Words(lambda tell: tell.kind)] = ""
    replaces: int | None = None
    secret: bool = False  # only a note can be


class Dictate(_Command, frozen=True):
    text: str


class Done(_Command, frozen=True):
    pass


class Reword(_Command, frozen=True):
    passage: int
    text: str


class Rename(_Command, frozen=True):
    what: Named
    id: int
    name: str
    misheard: bool = False  # the old name was never meant, and is not kept


class Describe(_Command, frozen=True):
    god: int
    trait: Trait
    text: str
    title: str = ""  # "goddess", where that was the word


class Join(_Command, frozen=True):
    name: str
    player: str = ""
    points: int | None = None


class SetPresence(_Command, frozen=True):
    god: int
    presence: Presence


class CorrectBalance(_Command, frozen=True):
    """Sets a balance to ``points`` or, if ``relative``, moves it by that much."""

    god: int
    points: int
    relative: bool = False
    reason: Reason = ""


class CorrectPrice(_Command, frozen=True):
    thing: int
    price: int
    reason: Reason = ""


class CorrectDie(_Command, frozen=True):
    """Corrects a die of any roll. If that changes the winner, the fate of the roll's thing changes too."""

    roll: int
    side: Side
    face: int


class WithdrawPurchase(_Command, frozen=True):
    """Takes back a thing, or else a god's latest purchase."""

    god: int | None = None
    thing: int | None = None


class WithdrawMyth(_Command, frozen=True):
    """Takes back the latest myth, or the latest of that god or about that thing."""

    god: int | None = None
    thing: int | None = None


class WithdrawAward(_Command, frozen=True):
    god: int
    award: str | None = None
    turn: int | None = None


class Propose(_Command, frozen=True):
    """Puts any question to the table's vote."""

    text: Annotated[str, Words("motion")]


class CastVotes(_Command, frozen=True):
    ayes: tuple[int, ...] = ()
    noes: tuple[int, ...] = ()


class CloseVote(_Command, frozen=True):
    """Counts the votes cast, or takes a show of hands."""

    hands: tuple[int, int] | None = None


class DescribeThing(_Command, frozen=True):
    """Says what a thing or entry is or does, or what its flaw is, in place of what was said or as an ``add`` to it."""

    thing: int
    text: Description
    aspect: Aspect = "description"
    add: bool = False


class Pin(_Command, frozen=True):
    """Puts a thing or entry at a point of the map, or with ``None`` leaves it to the map again."""

    thing: int
    point: tuple[float, float] | None


class Enter(_Command, frozen=True):
    """Makes entries for what nobody buys."""

    entries: tuple[NewEntry, ...]
    description: Description = ""
    directions: tuple[Direction, ...] = ()


class ClassEntry(_Command, frozen=True):
    """Says what an entry is, in place of what it was taken for."""

    thing: int
    entry: EntryKind
    noun: Noun = ""


class Relate(_Command, frozen=True):
    """Begins a relation from each subject to each object. ``instead`` ends the subjects' other homes or gods."""

    kind: RelationKind
    subjects: tuple[Mention, ...]
    objects: tuple[Mention, ...]
    why: Annotated[str, Words("reason", left="")] = ""
    instead: bool = False


class Unrelate(_Command, frozen=True):
    """Ends the subject's relations of these kinds with the objects, or with anyone. A mistaken one was never true."""

    kinds: tuple[RelationKind, ...]
    subject: Party
    objects: tuple[Party, ...] = ()
    mistaken: bool = False


class PassYears(_Command, frozen=True):
    years: int


class DismissNames(_Command, frozen=True):
    """Ends the offer of the facts and names in these passages and rolls."""

    passages: tuple[int, ...] = ()
    rolls: tuple[int, ...] = ()


class Fall(_Command, frozen=True):
    """A death, ruin or other fate in history. One that is not ``falls``, such as capture, leaves them standing."""

    things: tuple[Mention, ...]
    fate: Fate = "died"
    by: Mention | None = None
    falls: bool = True


class Rise(_Command, frozen=True):
    """The dead return, the fallen rise, a captive is free. If the fate was ``mistaken``, it never befell them."""

    things: tuple[Mention, ...]
    mistaken: bool = False


Fact: TypeAlias = Enter | ClassEntry | Relate | Unrelate | PassYears | DescribeThing | DecideFate | Tell | Fall | Rise


class Record(_Command, frozen=True):
    """Several facts of history as one step: all of them, or none. ``secret`` keeps them from the players."""

    facts: tuple[Fact, ...]
    secret: bool = False


class StartCampaign(_Command, frozen=True):
    """Says where a campaign in this world begins."""

    place: Mention


class Conceal(_Command, frozen=True):
    """Keeps a note, an entry or a fact from the players or, without ``secret``, reveals it."""

    what: Concealable
    id: int
    secret: bool = True


class CorrectThing(_Command, frozen=True):
    """B9: puts right what is given of a thing or entry. Balances and rests follow, as of the turn of its making."""

    thing: int
    maker: Maker | None = None
    kind: str | None = None
    price: int | None = None
    place: Annotated[int | None, Ref("thing")] = None
    target: Annotated[int | None, Ref("thing")] = None
    noun: Annotated[str | None, Words("description", left=None, quotable=False)] = None
    others: Annotated[tuple[int, ...], Ref("thing")] = ()  # that were bought with it, and are as wrong


class CorrectAward(_Command, frozen=True):
    """B9: puts right an award's receiver, kind or amount. Its price, its shares and any deity follow."""

    award: int
    god: int | None = None
    kind: str | None = None
    points: int | None = None
    deity: str = ""  # its name, if the award becomes one for a new deity


class CorrectPassage(_Command, frozen=True):
    """B9: puts right whose myth it was, what it tells of, or whether it is a myth or a note."""

    passage: int
    god: int | None = None
    things: tuple[int, ...] | None = None
    kind: Literal["myth", "note"] | None = None


class ReplaceWords(_Command, frozen=True):
    """B9: changes a sentence or a few words of a passage, whatever their case and stops. No ``new`` removes them."""

    passage: int
    old: str
    new: str = ""


class CorrectRelation(_Command, frozen=True):
    """B9: puts right what is given of a relation, which keeps its dates."""

    relation: int
    kind: RelationKind | None = None
    subject: Mention | None = None
    object: Mention | None = None
    why: Annotated[str | None, Words("reason", left=None)] = None


Command: TypeAlias = (
    Create | Decree | Rest | GiveAwards | DismissSuggestions | Soften | Reward | EndTurn | EndGame
    | Hand | Clash | Attack | Challenge | CancelFight | DecideFate | BreakDecree
    | CallRoll | AimRoll | Prophesy | ChangeProphet | StateGoals | AddToGoal | RestateGoal | Help | Throw
    | Meddle | SettleRoll | CancelRoll | CloseProphecy | EndEra | BeginEra
    | Tell | Dictate | Done | Reword | Rename | Describe | Join | SetPresence
    | CorrectBalance | CorrectPrice | WithdrawPurchase | WithdrawAward | Propose | CastVotes | CloseVote
    | WithdrawMyth | DescribeThing | Pin | Enter | Relate | Unrelate | PassYears | Record | CorrectDie
    | DismissNames | ClassEntry | Fall | Rise | StartCampaign | Conceal
    | CorrectThing | CorrectAward | CorrectPassage | ReplaceWords | CorrectRelation
)  # fmt: skip
