"""What happened. Events are the journal's contents, so their names and fields are part of the stored format."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from companion.rules.commands import (
    Aspect,
    Command,
    Concealable,
    Fate,
    Maker,
    Named,
    PassageKind,
    Presence,
    Reason,
    Side,
    Trait,
)
from companion.rules.fields import Ref, Words
from companion.rules.history import EntryKind, Noun, Party, RelationKind
from companion.rules.pieces import Award, Deity, Fight, Helper, Passage, ShadowRoll, Thing, Toll
from companion.rules.setup import Seat
from companion.rules.state import Phase


class _Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class GodJoined(_Event, frozen=True):
    seat: Seat
    points: int


class MeddlerJoined(_Event, frozen=True):
    god: int
    name: str
    named: bool


class PresenceSet(_Event, frozen=True):
    god: int
    presence: Presence


class Described(_Event, frozen=True):
    god: int
    trait: Trait
    text: Annotated[str, Words(lambda event: "" if event.trait in ("shadow", "player") else event.trait)]
    title: str = ""


class Renamed(_Event, frozen=True):
    what: Named
    id: Annotated[int, Ref(lambda event: event.what)]
    name: str
    misheard: bool = False
    named: bool = True  # if not, it is the companion's wording, such as "Okami's plant"


class ThingMade(_Event, frozen=True):
    thing: Thing


class ThingWithdrawn(_Event, frozen=True):
    thing: int


class PriceCorrected(_Event, frozen=True):
    thing: int
    price: int
    reason: Reason


class FateMet(_Event, frozen=True):
    thing: int
    fate: Fate
    falls: bool


class Twisted(_Event, frozen=True):
    thing: int
    roll: int


class Handed(_Event, frozen=True):
    artefact: Annotated[int, Ref("thing")]
    bearer: Annotated[int | None, Ref("thing")]


class RestDeclared(_Event, frozen=True):
    god: int
    resting: bool


class Awarded(_Event, frozen=True):
    award: Award


class AwardWithdrawn(_Event, frozen=True):
    award: int


class TollSet(_Event, frozen=True):
    """Sets the toll of an award or fight, in place of any that it had."""

    god: int
    toll: Toll


class Judged(_Event, frozen=True):
    causes: Annotated[tuple[tuple[Literal["award", "fight"], int], ...], Ref()]


class DeityBorn(_Event, frozen=True):
    deity: Deity


class Rewarded(_Event, frozen=True):
    god: int
    points: int


class BalanceCorrected(_Event, frozen=True):
    god: int
    change: int
    reason: Reason


class TurnEnded(_Event, frozen=True):
    last: bool = False


class GameEnded(_Event, frozen=True):
    pass


class PhaseBegan(_Event, frozen=True):
    phase: Phase


class EraBegan(_Event, frozen=True):
    pass


class FightBegan(_Event, frozen=True):
    fight: Fight


class FightThrown(_Event, frozen=True):
    dice: tuple[int, ...]
    by_companion: bool


class FightDecided(_Event, frozen=True):
    outcome: Literal["won", "lost", "stalemate"]


class FightCancelled(_Event, frozen=True):
    pass


class RollCalled(_Event, frozen=True):
    roll: ShadowRoll


class RollAimed(_Event, frozen=True):
    thing: int | None
    destroy: bool


class ProphetNamed(_Event, frozen=True):
    meddler: int


class GoalStated(_Event, frozen=True):
    """An empty text asks for the goal again."""

    roll: int
    side: Side
    text: Annotated[str, Words("goal")]
    added: bool = False


class HelpersSet(_Event, frozen=True):
    helpers: Annotated[tuple[Helper, ...], Ref(loose=True)]


class DieFell(_Event, frozen=True):
    side: Side
    face: int
    by_companion: bool


class Meddled(_Event, frozen=True):
    god: int
    meddler: int
    side: Side


class RollSettled(_Event, frozen=True):
    pass


class RollCancelled(_Event, frozen=True):
    pass


class PassageOpened(_Event, frozen=True):
    passage: Passage


class WordsAdded(_Event, frozen=True):
    passage: int
    text: Annotated[str, Words("passage", left="")]
    years: int = 0  # that passed in those of its words which have been forgotten


class PassageClosed(_Event, frozen=True):
    pass


class Reworded(_Event, frozen=True):
    passage: int
    text: Annotated[str, Words("passage", left="")]
    years: int = 0  # as for ``WordsAdded``


class PassageWithdrawn(_Event, frozen=True):
    passage: int


class SuggestionDismissed(_Event, frozen=True):
    passage: int
    award: str


class VoteOpened(_Event, frozen=True):
    motion: Command


class VoteCast(_Event, frozen=True):
    god: int
    aye: bool


class VoteClosed(_Event, frozen=True):
    ayes: int
    noes: int
    lapsed: str = ""  # why a motion that was carried could no longer be done


class EntryMade(_Event, frozen=True):
    thing: Thing


class EntryAdopted(_Event, frozen=True):
    """The GM adds an entry to the Created."""

    thing: int
    kind: str | None = None


class EntryClassed(_Event, frozen=True):
    thing: int
    entry: EntryKind
    noun: Noun = ""


class ThingDescribed(_Event, frozen=True):
    thing: int
    text: Annotated[str, Words(lambda event: event.aspect, left="")]
    aspect: Aspect = "description"
    add: bool = False


class Pinned(_Event, frozen=True):
    thing: int
    point: tuple[float, float] | None


class Related(_Event, frozen=True):
    """A relation began between a subject and an object.

    With ``beside``, the other homes or gods of the subject, or the other rulers of the object, stay.
    One that ``replaces`` another is what that should have been, and has its dates.
    """

    kind: RelationKind | None  # format 1 could forget it
    subject: Party
    object: Party
    why: Annotated[str, Words("reason", left="")] = ""
    beside: bool = False
    replaces: Annotated[int | None, Ref("relation", loose=True)] = None
    implied: bool = False


class Unrelated(_Event, frozen=True):
    kind: RelationKind | None
    subject: Party
    object: Party
    mistaken: bool = False


class YearsPassed(_Event, frozen=True):
    years: int


class TakenBack(_Event, frozen=True):
    """The events after it take back an earlier step, given by its place among the steps and its first entry."""

    step: int
    entry: int


class ThingRestored(_Event, frozen=True):
    """A thing stands again, marked as it was before. ``roll`` is the one that twisted it."""

    thing: int
    twisted: bool = False
    roll: int | None = None
    defeated: bool = False
    fate: Fate = ""
    fate_era: int | None = None


class RelationsRestored(_Event, frozen=True):
    relations: tuple[int, ...]


class DescriptionWithdrawn(_Event, frozen=True):
    thing: int
    aspect: Aspect


class YearsWithdrawn(_Event, frozen=True):
    index: int  # among the spans


class SuggestionRestored(_Event, frozen=True):
    passage: int
    award: str


class DieCorrected(_Event, frozen=True):
    """A roll's die was corrected. With no face, it is to be thrown again."""

    roll: int
    side: Side
    face: int | None


class MeddlingWithdrawn(_Event, frozen=True):
    """The roll's last."""

    roll: int


class RollReopened(_Event, frozen=True):
    roll: int


class MeddlerWithdrawn(_Event, frozen=True):
    """The newest Meddler, which this god holds."""

    god: int


class FightWithdrawn(_Event, frozen=True):
    """The last, though it has been decided."""


class VoteWithdrawn(_Event, frozen=True):
    god: int


class NamesDismissed(_Event, frozen=True):
    passage: int
    dismissed: bool = True


class RelationInherited(_Event, frozen=True):
    """One from an earlier game in this world, between those years."""

    kind: RelationKind
    subject: Party
    object: Party
    why: str = ""
    since: int = 0
    until: int | None = None


class FactsDismissed(_Event, frozen=True):
    """As ``NamesDismissed``, for what a roll's winning goal tells."""

    roll: int
    dismissed: bool = True


class Risen(_Event, frozen=True):
    """A fallen thing stands again. If the fate was ``mistaken``, it never befell the thing."""

    thing: int
    mistaken: bool = False


class CampaignPlaced(_Event, frozen=True):
    thing: int | None


class Concealed(_Event, frozen=True):
    what: Concealable
    id: Annotated[int, Ref(lambda event: event.what if event.what in ("passage", "relation") else "thing")]
    secret: bool = True


class ThingCorrected(_Event, frozen=True):
    """A thing's record was corrected. The fields are as they should have been from its making."""

    thing: int
    maker: Maker
    kind: str | None
    cost: int
    target: Annotated[int | None, Ref("thing", loose=True)]
    place: Annotated[int | None, Ref("thing", loose=True)]


class NounCorrected(_Event, frozen=True):
    thing: int
    noun: Noun


class AwardCorrected(_Event, frozen=True):
    award: int
    god: int
    kind: str
    points: int


class PassageCorrected(_Event, frozen=True):
    passage: int
    kind: PassageKind
    god: int | None
    things: Annotated[tuple[int, ...], Ref("thing", loose=True)]


Event: TypeAlias = (
    GodJoined | MeddlerJoined | PresenceSet | Described | Renamed
    | ThingMade | ThingWithdrawn | PriceCorrected | FateMet | Twisted | Handed
    | RestDeclared | Awarded | AwardWithdrawn | TollSet | Judged | DeityBorn | Rewarded | BalanceCorrected
    | TurnEnded | GameEnded | PhaseBegan | EraBegan | FightBegan | FightThrown | FightDecided | FightCancelled
    | RollCalled | RollAimed | ProphetNamed | GoalStated | HelpersSet | DieFell | Meddled | RollSettled | RollCancelled
    | PassageOpened | WordsAdded | PassageClosed | Reworded | SuggestionDismissed | VoteOpened | VoteCast | VoteClosed
    | PassageWithdrawn | EntryMade | EntryAdopted | ThingDescribed | Pinned | Related | Unrelated | YearsPassed
    | TakenBack | ThingRestored | RelationsRestored | DescriptionWithdrawn | YearsWithdrawn | SuggestionRestored
    | DieCorrected | MeddlingWithdrawn | RollReopened | MeddlerWithdrawn | FightWithdrawn | VoteWithdrawn
    | NamesDismissed | RelationInherited | EntryClassed
    | FactsDismissed | Risen | CampaignPlaced | Concealed | ThingCorrected | NounCorrected | AwardCorrected
    | PassageCorrected
)  # fmt: skip
