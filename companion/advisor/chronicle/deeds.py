"""What an era's record is made of. Both chroniclers read these, and nothing else of the game."""

from typing import NamedTuple, TypeAlias

from msgspec import Struct


class Prose(NamedTuple):
    """A chronicle as a writer returns it."""

    title: str
    text: str
    facts: tuple[tuple[str, ...], ...] = ()  # for each paragraph, what it rests on
    doubts: tuple[str, ...] = ()  # its sentences that the facts may not bear out


class Subject(Struct, frozen=True):
    """A thing or an entry that the era's deeds speak of."""

    name: str
    kind: str  # or the kind of entry; empty if it has none
    cost: int = 0
    plural: bool | None = None


class _Deed(Struct, frozen=True, kw_only=True):
    things: tuple[int, ...] = ()  # those that it is about, the foremost first
    named: tuple[int, ...] = ()  # others that it names
    entry: int = 0  # in the journal


class Making(_Deed, frozen=True):
    """One purchase, decree, free creation or entry."""

    maker: str
    role: str
    kind: str | None
    names: tuple[str, ...]  # those that the players gave
    unnamed: int = 0
    target: str = ""
    place: str = ""
    words: str = ""  # a decree's, or a description
    noun: str = ""
    is_age: bool = False
    cost: int = 0


class Tale(_Deed, frozen=True):
    """A myth, a Meddler's story, a note, a description, a flaw or the GM's telling."""

    kind: str
    teller: str
    text: str
    about: tuple[str, ...] = ()
    years: int = 0  # that pass in it


class Struggle(_Deed, frozen=True):
    """A settled Shadow Roll."""

    god: str
    shadow: str
    god_won: bool
    goal: str  # the winner's; empty if forgotten
    referent: str = ""  # what an "it" or "them" at the goal's head stands for, where that is clear
    ends_era: bool = False
    over: str = ""
    twisted: bool = False
    destroyed: bool = False
    prophecy: str = ""
    prophet: str = ""
    meddlers: tuple[tuple[str, str], ...] = ()  # each with the god who sent it
    allies: tuple[str, ...] = ()  # the Created on the winning side

    @property
    def winner(self) -> str:
        return self.god if self.god_won else self.shadow


class Battle(_Deed, frozen=True):
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    outcome: str
    between_gods: bool


class Fate(_Deed, frozen=True):
    name: str
    fate: str
    falls: bool
    kind: str | None
    words: str = ""  # a decree's
    foretelling: Struggle | None = None  # a prophecy's


class Return(_Deed, frozen=True):
    """The dead come back, the fallen rise, or a captive is free."""

    name: str


class Coming(_Deed, frozen=True):
    """A new deity and its parent, or a god who joined the table."""

    name: str
    parent: str = ""


class Tie(_Deed, frozen=True):
    """A relation that began or ended. ``former`` is the home that was left, or the ruler who went before."""

    kind: str
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    why: str = ""
    ended: bool = False
    former: str = ""


class Years(_Deed, frozen=True):
    years: int


Deed: TypeAlias = Making | Tale | Struggle | Battle | Fate | Return | Coming | Tie | Years


class Record(Struct, frozen=True):
    """What happened in an era and still stands, in order. It never holds a goal that lost."""

    era: int
    world: str
    gods: tuple[tuple[str, str], ...]  # each with its style: "goddess of winter"
    deeds: tuple[Deed, ...]
    subjects: dict[int, Subject]
    entries: tuple[int, ...]
    inherited: tuple[str, ...] = ()  # the greatest things that stood when it began
    past: tuple[Struggle | Tie, ...] = ()  # the last era's outcomes, and the wars and prophecies open as it began
    years: tuple[int, int] = (0, 0)  # at its start and end
    last: bool = False
    winners: tuple[str, ...] = ()
