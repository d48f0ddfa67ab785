"""An era's record: what happened in it and still stands, in order. It never holds a goal that lost."""

from bisect import bisect_left
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.decide.retracting import own_events
from companion.rules.fields import FORGOTTEN
from companion.rules.pieces import Fight, Fighter, Passage, ShadowRoll, Thing
from companion.rules.state import State
from companion.store.snapshot import Snapshot, Step, taken_back


class Making(Struct, frozen=True):
    """One purchase, decree or free creation."""

    maker: str
    role: str
    kind: str | None
    names: tuple[str, ...]  # those that the players gave
    unnamed: int = 0
    target: str = ""
    place: str = ""
    words: str = ""  # a decree's
    is_age: bool = False
    cost: int = 0


class Tale(Struct, frozen=True):
    """A myth, a Meddler's story, a note or the GM's telling."""

    kind: str
    teller: str
    text: str
    about: tuple[str, ...] = ()


class Struggle(Struct, frozen=True):
    """A settled Shadow Roll."""

    god: str
    shadow: str
    god_won: bool
    goal: str  # the winner's; empty if forgotten
    ends_era: bool = False
    over: str = ""
    twisted: bool = False
    destroyed: bool = False
    prophecy: str = ""
    prophet: str = ""
    meddlers: tuple[tuple[str, str], ...] = ()  # each with the god who sent it
    allies: tuple[str, ...] = ()  # the Created on the winning side


class Battle(Struct, frozen=True):
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    outcome: str
    between_gods: bool


class Fate(Struct, frozen=True):
    name: str
    fate: str
    falls: bool
    kind: str | None
    words: str = ""  # a decree's


class Gift(Struct, frozen=True):
    artefact: str
    bearer: str


class Coming(Struct, frozen=True):
    """A new deity and its parent, or a god who joined the table."""

    name: str
    parent: str = ""


Deed: TypeAlias = Making | Tale | Struggle | Battle | Fate | Gift | Coming


class Record(Struct, frozen=True):
    era: int
    world: str
    gods: tuple[tuple[str, str], ...]  # each with its portfolio
    deeds: tuple[Deed, ...]
    entries: tuple[int, ...]
    inherited: tuple[str, ...] = ()  # the greatest things that stood when it began
    scars: tuple[str, ...] = ()  # those of them that were twisted
    prophecies: tuple[str, ...] = ()  # open when it began
    last: bool = False
    winners: tuple[str, ...] = ()


def _closing_step(snapshot: Snapshot, era: int) -> int:
    return bisect_left(snapshot.steps, era + 1, key=lambda step: step.before.era + step.before.over) - 1


def closing(snapshot: Snapshot, era: int) -> tuple[int, Step] | None:
    """The entry that ended an era, and its step. Ending the era again after an undo makes another entry."""
    if era not in snapshot.state.closed_eras:
        return None
    step = snapshot.steps[_closing_step(snapshot, era)]
    return max(n for n, event in step.numbered if isinstance(event, e.EraBegan | e.GameEnded)), step


def era_record(snapshot: Snapshot, era: int) -> Record:
    """For an era that has ended. Names are today's, so a chronicle written again follows a renaming."""
    state, ended = snapshot.state, closing(snapshot, era)
    assert ended
    last = state.over and era == state.era
    first = max(0, _closing_step(snapshot, era - 1))
    reader = _Reader(state, era, snapshot.steps[first].before.era)
    gone = taken_back(snapshot)
    for index in range(first, len(snapshot.steps) if last else _closing_step(snapshot, era) + 1):
        step = snapshot.steps[index]
        for n, event in step.numbered[: own_events(step.events).start if index in gone else None]:
            reader.read(n, event)
    dawn = snapshot.steps[first].before
    old = [state.things[t.id] for t in dawn.world() if t.standing and t.named and not state.things[t.id].withdrawn]
    old = [t for t in old if t.era < era and not t.age and t.kind != "miracle"]
    greatest = sorted((t for t in old if t.foretold_by is None), key=lambda t: (-t.cost, -t.id))
    return Record(
        era=era,
        world=state.setup.world,
        gods=tuple((state.gods[g.id].name, g.portfolio) for g in dawn.gods if g.presence != "left"),
        deeds=tuple(reader.deeds),
        entries=tuple(sorted(reader.entries | {ended[0]})),
        inherited=tuple(t.name for t in greatest[:12]),
        scars=tuple(t.name for t in greatest if dawn.things[t.id].twisted)[:3],
        prophecies=tuple(t.name for t in old if t.foretold_by is not None)[:6],
        last=last,
        winners=tuple(god.name for god in state.winners()) if last else (),
    )


class _Reader:
    """Takes the order of deeds from the events, and their details from the state, which knows of later mending."""

    def __init__(self, state: State, era: int, now: int) -> None:
        self.state, self.era, self.now = state, era, now
        self.deeds: list[Deed] = []
        self.entries: set[int] = set()
        self._roll = self._fight = self._purchase = -1
        self._told: set[int] = set()
        self._goals: dict[str, list[int]] = {}

    def read(self, n: int, event: e.Event) -> None:
        self.now += isinstance(event, e.EraBegan)
        if self.now != self.era:
            return
        match event:
            case e.RollCalled():
                self._roll, self._goals = event.roll.id, {}
            case e.GoalStated() if event.roll == self._roll:
                self._goals[event.side] = [*self._goals.get(event.side, []) * event.added, n]
            case e.FightBegan():
                self._fight = event.fight.id
            case e.WordsAdded() | e.Reworded() if event.passage in self._told:
                self.entries.add(n)
            case _ if deed := self._deed(event):
                self.deeds.append(deed)
                self.entries.add(n)

    def _deed(self, event: e.Event) -> Deed | None:
        state = self.state
        match event:
            case e.ThingMade():
                return self._making(state.things[event.thing.id])
            case e.PassageOpened():
                return self._tale(state.passages[event.passage.id])
            case e.RollSettled():
                return self._struggle(state.rolls[self._roll])
            case e.FightDecided():
                return self._battle(state.fights[self._fight])
            case e.FateMet():
                return self._fate(state.things[event.thing], event)
            case e.Handed(artefact, int(bearer)) if self._name(artefact) and self._name(bearer):
                return Gift(self._name(artefact), self._name(bearer))
            case e.DeityBorn() if not (deity := state.deities[event.deity.id]).withdrawn:
                return Coming(deity.name, state.gods[deity.god].name)
            case e.GodJoined(seat):
                return next((Coming(g.name) for g in state.gods[::-1] if seat.name in (g.name, *g.former_names)), None)
        return None

    def _name(self, thing: int | None) -> str:
        return "" if thing is None or self.state.things[thing].withdrawn else self.state.things[thing].name

    def _making(self, thing: Thing) -> Making | None:
        if thing.withdrawn or thing.foretold_by is not None:
            return None
        making = Making(
            self.state.maker_name(thing.maker), thing.maker.role, thing.kind, (), 0,
            self._name(thing.target), self._name(thing.place), thing.text, bool(thing.age),
        )  # fmt: skip
        if thing.purchase == self._purchase and isinstance(earlier := self.deeds[-1], Making):
            making = earlier
            self.deeds.pop()
        self._purchase = thing.purchase
        names = (*making.names, thing.name) if thing.named else making.names
        return replace(making, names=names, unnamed=making.unnamed + (not thing.named), cost=making.cost + thing.cost)

    def _tale(self, passage: Passage) -> Tale | None:
        about = tuple(name for id in passage.things if (name := self._name(id)))
        if not passage.text or passage.kind in ("bounds", "disputes") or (passage.things and not about):
            return None
        if passage.meddler is not None:
            about = (self.state.meddlers[passage.meddler].name,)
        self._told.add(passage.id)
        teller = "" if passage.god is None else self.state.gods[passage.god].name
        return Tale(passage.kind, teller, passage.text, about)

    def _struggle(self, roll: ShadowRoll) -> Struggle:
        state, god_won = self.state, roll.winner == "god"
        self.entries.update(self._goals.get(str(roll.winner), ()))
        prophecy = ""
        if roll.prophet is not None:
            foretold = (state.things[id] for id in state.kind_ids.get("prophecy", ()))
            prophecy = next((t.name for t in foretold if t.foretold_by == roll.id and not t.withdrawn), "")
        return Struggle(
            god=state.gods[roll.god].name,
            shadow=state.shadow_name(roll.god),
            god_won=god_won,
            goal=(roll.winning_goal or "").replace(FORGOTTEN, "").strip(),
            ends_era=roll.ends_era,
            over=self._name(roll.thing),
            twisted=bool(self._name(roll.thing)) and not roll.destroy and not god_won,
            destroyed=bool(self._name(roll.thing)) and roll.destroy and god_won,
            prophecy=prophecy,
            prophet=state.meddlers[roll.prophet].name if prophecy and roll.prophet is not None else "",
            meddlers=tuple((state.meddlers[m.meddler].name, state.gods[m.god].name) for m in roll.meddlings),
            allies=tuple(
                name
                for helper in roll.helpers
                if helper.side == roll.winner and helper.thing != roll.thing and (name := self._name(helper.thing))
            ),
        )

    def _battle(self, fight: Fight) -> Battle | None:
        def names(side: tuple[Fighter, ...]) -> tuple[str, ...]:
            found = (self.state.gods[f.id].name if f.what == "god" else self._name(f.id) for f in side)
            return tuple(filter(None, found))

        battle = Battle(names(fight.attackers), names(fight.defenders), str(fight.outcome), fight.between_gods)
        return battle if battle.attackers and battle.defenders else None

    def _fate(self, thing: Thing, event: e.FateMet) -> Fate | None:
        before = self.deeds[-1] if self.deeds else None
        told = isinstance(before, Struggle) and before.destroyed and before.over == thing.name
        if thing.withdrawn or told or (thing.kind, event.fate) == ("miracle", "passed"):
            return None
        return Fate(thing.name, event.fate, event.falls, thing.kind, thing.text if thing.kind == "decree" else "")
