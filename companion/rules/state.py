"""Where a game stands. Immutable, and cheap to copy, so undo keeps old states and any thread may read one."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from pyrsistent import pmap, pvector
from pyrsistent.typing import PMap, PVector

from companion.english.wording import name_key
from companion.rules.book import Book
from companion.rules.commands import Maker, Named
from companion.rules.history import HOMES, Date, Party, Relation, Span
from companion.rules.pieces import Award, Deity, Fight, God, LedgerLine, Meddler, Passage, ShadowRoll, Thing, Vote
from companion.rules.setup import Setup

Phase = Literal["play", "era rolls", "era telling"]


class State(Struct, frozen=True):
    book: Book
    setup: Setup
    era: int = 1
    turn: int = 1
    moment: int = 0  # events so far
    phase: Phase = "play"
    over: bool = False
    age: str | None = None
    gods: tuple[God, ...] = ()
    meddlers: tuple[Meddler, ...] = ()
    deities: tuple[Deity, ...] = ()
    things: PVector[Thing] = pvector()  # the Created and the entries: see ``world`` and ``entries``
    relations: PVector[Relation] = pvector()
    spans: tuple[Span, ...] = ()
    awards: PVector[Award] = pvector()
    fights: PVector[Fight] = pvector()
    rolls: PVector[ShadowRoll] = pvector()
    passages: PVector[Passage] = pvector()
    ledger: PVector[LedgerLine] = pvector()
    vote: Vote | None = None
    throws: int = 0  # dice that the companion has thrown
    last_actor: int | None = None
    last_judged: tuple[tuple[Literal["award", "fight"], int], ...] = ()  # what "waive that" means
    campaign_start: int | None = None  # a thing or entry
    has_secrets: bool = False  # or has had
    # Indexes, so that a command costs no more in a long game than in a short one.
    thing_ids: PMap[str, int] = pmap()
    kind_ids: PMap[str | None, PVector[int]] = pmap()
    names_given: PVector[tuple[str, int]] = pvector()
    relation_ids: PMap[Party, PVector[int]] = pmap()
    miracles: PVector[int] = pvector()

    @property
    def open_roll(self) -> ShadowRoll | None:
        return self.rolls[-1] if self.rolls and not self.rolls[-1].settled else None

    @property
    def open_fight(self) -> Fight | None:
        return self.fights[-1] if self.fights and self.fights[-1].outcome is None else None

    @property
    def open_passage(self) -> Passage | None:
        return self.passages[-1] if self.passages and self.passages[-1].open else None

    @property
    def present(self) -> list[God]:
        return [god for god in self.gods if god.presence == "here"]

    @property
    def closed_eras(self) -> range:
        """The eras that are due a chronicle."""
        return range(1, self.era + self.over)

    def world(self) -> Iterator[Thing]:
        """Yields all of the Created that were not taken back, the fallen included."""
        return (thing for thing in self.things if not thing.withdrawn and not thing.is_entry)

    def entries(self) -> Iterator[Thing]:
        return (thing for thing in self.things if not thing.withdrawn and thing.is_entry)

    def relations_of(self, party: Party) -> list[Relation]:
        """Returns a party's relations, past and present, on either side, oldest first."""
        return [r for id in self.relation_ids.get(party, ()) if not (r := self.relations[id]).withdrawn]

    def ties(self, party: Party) -> list[Relation]:
        """Returns a party's relations that hold now."""
        return [relation for relation in self.relations_of(party) if not relation.until]

    def homes(self, thing: int) -> list[Party]:
        """Returns the places where a thing or entry now lives or lies."""
        ref = Party("thing", thing)
        return [r.object for r in self.ties(ref) if r.subject == ref and r.kind in HOMES]

    def stands(self, party: Party) -> bool:
        return party.what != "thing" or self.things[party.id].standing

    def name_of(self, party: Party) -> str:
        return self.piece(party.what, party.id).name

    @property
    def date(self) -> Date:
        return Date(self.era, self.moment)

    @property
    def year(self) -> int:
        return self.calendar()[-1]

    def year_of(self, date: Date) -> int:
        spans = sum(span.date.moment <= date.moment for span in self.spans)
        return self.calendar()[spans] if date.year is None else date.year

    def calendar(self) -> list[int]:
        """The year at the start, and after each span. Years both told and said in one era count once."""
        years, counted = [self.setup.history.year], None
        for span in self.spans:
            again = counted and (counted.date.era, counted.years) == (span.date.era, span.years)
            again = again and counted and (counted.passage is None) != (span.passage is None)
            years.append(years[-1] + (0 if again else span.years))
            counted = None if again else span if span.years else counted
        return years

    def standing(self, kind: str) -> Iterator[Thing]:
        return (self.things[i] for i in self.kind_ids.get(kind, pvector()) if self.things[i].standing)

    def carried_by(self, creature: int) -> list[Thing]:
        return [artefact for artefact in self.standing("artefact") if artefact.bearer == creature]

    def strength(self, creature: int) -> int:
        return self.things[creature].cost + sum(artefact.cost for artefact in self.carried_by(creature))

    def thing_named(self, name: str) -> Thing | None:
        found = self.thing_ids.get(name_key(name))
        return None if found is None else self.things[found]

    def holder(self, meddler: int) -> God | None:
        return next((god for god in self.gods if meddler in god.meddlers), None)

    def piece(self, what: Named, id: int) -> God | Thing | Meddler | Deity:
        return self.pieces(what)[id]

    def pieces(self, what: Named) -> Sequence[God | Thing | Meddler | Deity]:
        if what == "thing":
            return self.things
        if what == "god":
            return self.gods
        return self.meddlers if what == "meddler" else self.deities

    def maker_name(self, maker: Maker) -> str:
        match maker.role:
            case "god":
                return self.gods[maker.id].name
            case "shadow":
                return self.shadow_name(maker.id)
            case "deity":
                return self.deities[maker.id].name
            case "gm":
                return "the GM"
            case "history":
                return "history"
            case "past":
                return self.setup.things[maker.id].maker or "the old gods"

    def shadow_name(self, god: int) -> str:
        return self.gods[god].shadow or f"{self.gods[god].name}'s Shadow"

    def awards_of(self, god: God, turn: int) -> list[Award]:
        return [self.awards[i] for i in god.go(turn).awards]

    def last_award(self, god: int | None = None, kind: str | None = None) -> Award | None:
        """The latest that the GM gave and that stands, to that god and of that kind if they are named."""
        given = (award for award in reversed(self.awards) if award.source == "gm" and not award.withdrawn)
        return next((award for award in given if god in (None, award.god) and kind in (None, award.kind)), None)

    def last_passage(self, kind: str | None = None, god: int | None = None, thing: int | None = None) -> Passage | None:
        """The latest that has words or is open, of that kind, by that god and about that thing if they are named."""
        told = (each for each in reversed(self.passages) if each.open or any(each.parts))
        return next(
            (x for x in told if kind in (None, x.kind) and god in (None, x.god) and thing in (None, *x.things)), None
        )

    def coming(self, god: God) -> int:
        """Returns the points that a god will gain when this turn ends, apart from any for resting (C11)."""
        return 0 if self.over else sum(award.points for award in self.awards_of(god, self.turn))

    def rests_owed(self, god: God) -> int:
        return sum(turn >= self.turn + self.over for turn in god.forced_rests)

    def has_acted(self, god: God, turn: int) -> bool:
        """Whether a god made, fought or slew anything in a turn. One that did not has rested (C13)."""
        slew = any(award.kind == "slaying" and award.source == "gm" for award in self.awards_of(god, turn))
        return bool(god.go(turn).things or god.go(turn).fights or slew)

    def yet_to_act(self) -> list[God]:
        if self.over or not self.setup.has_points:
            return []
        return [
            god
            for god in self.present
            if not (self.has_acted(god, self.turn) or god.go(self.turn).rested or self.turn in god.forced_rests)
        ]

    def era_rolls(self) -> list[ShadowRoll]:
        """Returns this era's closing rolls so far."""
        first = len(self.rolls)
        while first and self.rolls[first - 1].ends_era and self.rolls[first - 1].era == self.era:
            first -= 1
        return [self.rolls[i] for i in range(first, len(self.rolls))]

    def touched(self) -> set[int]:
        """Returns the ids of the things that the era's closing rolls were over, or that bore on them (S24)."""
        rolls = self.era_rolls()
        subjects = {roll.thing for roll in rolls if roll.thing is not None}
        return subjects | {helper.thing for roll in rolls for helper in roll.helpers}

    def untouched(self) -> list[Thing]:
        touched = self.touched()
        return [t for t in self.world() if t.standing and t.id not in touched and t.foretold_by is None]

    def open_prophecies(self) -> list[Thing]:
        return [thing for thing in self.standing("prophecy") if thing.foretold_by is not None]

    def winners(self) -> list[God]:
        """Returns the gods who won, if the game is over and has a victory condition. Ties share the win (C31)."""
        if not (self.over and self.setup.victory):
            return []
        players = [god for god in self.gods if god.presence != "left"]
        scores = [god.spent if self.setup.victory == "spent" else god.reward for god in players]
        return [god for god, score in zip(players, scores, strict=True) if score == max(scores)]
