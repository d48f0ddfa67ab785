"""Turns an era's events into deeds."""

import re

from msgspec.structs import replace

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Return, Struggle, Tale, Tie, Years
from companion.advisor.chronicle.mentions import Mentions
from companion.english.inflection import every, is_plural_noun, is_small
from companion.english.tokens import words_of
from companion.rules import events as e
from companion.rules.fields import FORGOTTEN
from companion.rules.history import HOMES, Party, Relation
from companion.rules.pieces import Fight, Fighter, God, Passage, ShadowRoll, Thing
from companion.rules.state import State


def number_of(thing: Thing) -> bool | None:
    """Whether its name takes a plural verb, if that is known."""
    words = words_of(re.split(r"(?i) of ", thing.name)[0])
    if not words or (thing.kind == "race" and thing.name.lower().startswith("the ")):
        return bool(words) or None
    return False if thing.kind in ("hero", "monster") and not words[-1].endswith("s") else is_plural_noun(words[-1])


def _new_names(state: State) -> dict[str, str]:
    """Each former name that nothing bears now, without its "the", and the name that took its place."""
    bearers: list[God | Thing] = [*state.gods, *(thing for thing in state.things if not thing.withdrawn)]
    renamed = {_bare(old): bearer.name for bearer in bearers for old in bearer.former_names if _bare(old)[:1].isupper()}
    return {old: new for old, new in renamed.items() if not any(old in bearer.name for bearer in bearers)}


def _bare(name: str) -> str:
    return re.sub(r"(?i)^the ", "", name)


class Reader:
    """Takes the order of deeds from the events, and their details from the state, which knows of later mending."""

    def __init__(self, state: State, dusk: State, era: int, now: int) -> None:
        self.state, self.era, self.entries = state, era, set[int]()
        self._dusk, self._now = dusk, now
        self._deeds: list[Deed] = []
        things = (t for t in state.things if t.era <= era and t.named and not t.withdrawn and t.kind != "decree")
        self._mentions = Mentions((thing.id, thing.name) for thing in things)
        self._new_names = _new_names(state)
        longest_first = sorted(self._new_names, key=len, reverse=True)
        self._old_names = re.compile(rf"\b(?:[Tt]he )?({'|'.join(map(re.escape, longest_first))})\b")
        self._roll = self._fight = self._purchase = -1
        self._told: set[int] = set()
        self._related: set[int] = set()
        self._goals: dict[str, list[int]] = {}

    def deeds(self) -> tuple[Deed, ...]:
        """An entry that was made only to be related to something is told with the relation."""
        tied = {(deed.entry, id) for deed in self._deeds if isinstance(deed, Tie) for id in deed.things}
        return tuple(
            deed
            for deed in self._deeds
            if not (isinstance(deed, Making) and deed.kind == "entry" and (deed.entry, deed.things[0]) in tied)
            or deed.words
        )

    def read(self, n: int, event: e.Event) -> None:
        self._now += isinstance(event, e.EraBegan)
        if self._now != self.era:
            return
        match event:
            case e.RollCalled():
                self._roll, self._goals = event.roll.id, {}
            case e.GoalStated() if event.roll == self._roll:
                self._goals[event.side] = [*(self._goals.get(event.side, []) if event.added else []), n]
            case e.FightBegan():
                self._fight = event.fight.id
            case e.WordsAdded() | e.Reworded() if event.passage in self._told:
                self.entries.add(n)
            case _ if deed := self._deed(n, event):
                self._deeds.append(replace(deed, entry=n))
                self.entries.add(n)

    def _deed(self, n: int, event: e.Event) -> Deed | None:
        state = self.state
        match event:
            case e.ThingMade() | e.EntryMade():
                return self._making(state.things[event.thing.id], isinstance(event, e.EntryMade))
            case e.ThingDescribed():
                return self._description(event)
            case e.PassageOpened():
                return self._tale(state.passages[event.passage.id])
            case e.RollSettled():
                self.entries.update(self._goals.get(str(state.rolls[self._roll].winner), ()))
                return self.struggle(state.rolls[self._roll])
            case e.FightDecided():
                return self._battle(state.fights[self._fight])
            case e.FateMet():
                return self._fate(state.things[event.thing], event)
            case e.Risen(id, mistaken=True):
                self.strike_fate(id)
            case e.Risen(id) if self._name(id):
                return Return(self._name(id), things=(id,))
            case e.Handed(artefact, int(bearer)) if self._name(artefact) and self._name(bearer):
                return Tie("carries", (self._name(bearer),), (self._name(artefact),), things=(bearer, artefact))
            case e.Related() | e.Unrelated(mistaken=False):
                return self._tie(n, event)
            case e.YearsPassed(years):
                told = any((s.date.era, s.years) == (self.era, years) and s.passage is not None for s in state.spans)
                return None if told else Years(years)
            case e.DeityBorn() if not (deity := state.deities[event.deity.id]).withdrawn:
                return Coming(deity.name, state.gods[deity.god].name)
            case e.GodJoined(seat):
                return next((Coming(g.name) for g in state.gods[::-1] if seat.name in (g.name, *g.former_names)), None)
        return None

    def strike_fate(self, thing: int) -> None:
        """Drops a thing's last fate, which turned out never to have befallen it."""
        for fate in [deed for deed in self._deeds if isinstance(deed, Fate) and deed.things[0] == thing][-1:]:
            self._deeds.remove(fate)

    def _words(self, text: str | None) -> str:
        """The table's words, without what has been forgotten and with today's names."""
        text = (text or "").replace(FORGOTTEN, "").strip()
        return self._old_names.sub(lambda old: self._new_names[old[1]], text) if self._new_names else text

    def _name(self, thing: int | None) -> str:
        return "" if thing is None or self.state.things[thing].withdrawn else self.state.things[thing].name

    def _ids(self, *things: int | None) -> tuple[int, ...]:
        return tuple(id for id in dict.fromkeys(things) if id is not None and self._name(id))

    def _last(self) -> Deed | None:
        return self._deeds[-1] if self._deeds else None

    def _making(self, thing: Thing, is_entry: bool) -> Making | None:
        if thing.withdrawn or thing.foretold_by is not None:
            return None
        words = self._words(thing.text)
        making = Making(
            self.state.maker_name(thing.maker), "history" if is_entry else thing.maker.role,
            "entry" if is_entry else thing.kind, (), 0, self._name(thing.target), self._name(thing.place), words,
            thing.noun, bool(thing.age), named=self._ids(thing.target, thing.place, *self._mentions.of(words)),
        )  # fmt: skip
        if thing.purchase == self._purchase and isinstance(earlier := self._last(), Making):
            making = earlier
            self._deeds.pop()
        self._purchase = thing.purchase
        return replace(
            making,
            names=(*making.names, thing.name) if thing.named else making.names,
            unnamed=making.unnamed + (not thing.named),
            cost=making.cost + thing.cost,
            things=(*making.things, thing.id),
        )

    def _description(self, event: e.ThingDescribed) -> Deed | None:
        """Only the era's last word on a thing. One said as it was made belongs to the making."""
        name, last = self._name(event.thing), self._last()
        whole = getattr(self._dusk.things[event.thing], event.aspect)
        if (
            not (name and event.text and whole.endswith(event.text))
            or event.aspect in self.state.things[event.thing].secrets
        ):
            return None
        if event.aspect == "description" and isinstance(last, Making) and event.thing in last.things:
            self._deeds.pop()
            return replace(last, words=self._words(whole))
        return Tale(event.aspect, "", self._words(whole), (name,), things=(event.thing,))

    def _tale(self, passage: Passage) -> Tale | None:
        things = self._ids(*passage.things)
        if not passage.text or passage.kind in ("bounds", "disputes") or (passage.things and not things):
            return None
        self._told.add(passage.id)
        about = map(self._name, things) if passage.meddler is None else [self.state.meddlers[passage.meddler].name]
        teller = "" if passage.god is None else self.state.gods[passage.god].name
        years = sum(span.years for span in self.state.spans if span.passage == passage.id)
        text = self._words(passage.text) or passage.text
        return Tale(passage.kind, teller, text, tuple(about), years, things=things, named=self._mentions.of(text))

    def struggle(self, roll: ShadowRoll) -> Struggle:
        state, god_won, goal = self.state, roll.winner == "god", self._words(roll.winning_goal)
        foretold = (state.things[id] for id in state.kind_ids.get("prophecy", ()) if roll.prophet is not None)
        prophecy = next((t.id for t in foretold if t.foretold_by == roll.id and not t.withdrawn), None)
        referent = self._referent(goal, self._words(roll.goal("shadow" if god_won else "god")), roll.thing)
        allies = self._ids(*(h.thing for h in roll.helpers if h.side == roll.winner and h.thing != roll.thing))
        return Struggle(
            god=state.gods[roll.god].name,
            shadow=state.shadow_name(roll.god),
            god_won=god_won,
            goal=goal,
            referent=referent,
            ends_era=roll.ends_era,
            over=self._name(roll.thing),
            twisted=bool(self._name(roll.thing)) and not roll.destroy and not god_won,
            destroyed=bool(self._name(roll.thing)) and roll.destroy and god_won,
            prophecy=self._name(prophecy),
            prophet=state.meddlers[roll.prophet].name if prophecy is not None and roll.prophet is not None else "",
            meddlers=tuple((state.meddlers[m.meddler].name, state.gods[m.god].name) for m in roll.meddlings),
            allies=tuple(map(self._name, allies)),
            things=self._ids(roll.thing, *self._mentions.of(f"{referent} {goal}"), prophecy),
            named=allies,
        )

    def _referent(self, goal: str, rival: str, over: int | None) -> str:
        """Returns what an opening "it" or "them" stands for: the other goal's subject, or the thing rolled over.

        Empty if that does not agree with the pronoun, or if the other goal has a second noun that does.
        """
        pronoun = re.match(r"(?i)(?:(them|their)|its?)\b", goal)
        subject, _, predicate = rival.partition(" to ")
        if not pronoun or not predicate:
            return ""
        if subject.lower() in ("it", "them"):
            fits = self._name(over) and bool(number_of(self.state.things[over or 0])) == bool(pronoun[1])
            return every([self._name(over)]) if fits else ""
        named = re.fullmatch(r"(?:[Tt]he |(?=[A-Z]))(?:[\w'’-]+ ){0,2}([\w-]+)", subject)
        if not named or is_small(named[1].lower()):
            return ""

        def agrees(words: str) -> bool:
            things = self._mentions.of(words)
            plural = number_of(self.state.things[things[-1]]) if things else is_plural_noun(words.split()[-1].lower())
            return bool(plural) == bool(pronoun[1])

        others = re.findall(r"\bthe [\w-]+", predicate)
        return every([subject]) if agrees(subject) and not any(map(agrees, others)) else ""

    def _battle(self, fight: Fight) -> Battle | None:
        def names(side: tuple[Fighter, ...]) -> tuple[str, ...]:
            found = (self.state.gods[f.id].name if f.what == "god" else self._name(f.id) for f in side)
            return tuple(filter(None, found))

        things = self._ids(*(f.id for f in (*fight.attackers, *fight.defenders) if f.what == "thing"))
        attackers, defenders = names(fight.attackers), names(fight.defenders)
        battle = Battle(attackers, defenders, str(fight.outcome), fight.between_gods, things=things)
        return battle if attackers and defenders else None

    def _fate(self, thing: Thing, event: e.FateMet) -> Fate | None:
        told = isinstance(last := self._last(), Struggle) and last.destroyed and last.over == thing.name
        if thing.withdrawn or told or "fate" in thing.secrets or (thing.kind, event.fate) == ("miracle", "passed"):
            return None
        words = self._words(thing.text) if thing.kind == "decree" else ""
        foretelling = None if thing.foretold_by is None else self.struggle(self.state.rolls[thing.foretold_by])
        things = self._ids(thing.id, *(foretelling.things if foretelling else ()))
        return Fate(thing.name, self._words(event.fate), event.falls, thing.kind, words, foretelling, things=things)

    def tie(self, relation: Relation) -> Tie:
        state, sides = self.state, (relation.subject, relation.object)
        subjects, objects = ((state.name_of(party),) for party in sides)
        things = tuple(party.id for party in sides if party.what == "thing")
        return Tie(relation.kind, subjects, objects, relation.why, things=things)

    def _tie(self, n: int, event: e.Related | e.Unrelated) -> Tie | None:
        state, ended = self.state, isinstance(event, e.Unrelated)
        said = [r for r in state.relations_of(event.subject) if r.kind == event.kind and r.joins(*_sides(event))]
        dated = [r for r in said if (date := r.until if ended else r.since) and date.era == self.era]
        relation = next((r for r in dated if (~r.id if ended else r.id) not in self._related), None)
        if not relation:
            return None
        self._related.add(~relation.id if ended else relation.id)
        tie = replace(self.tie(relation), ended=ended, why="" if ended else relation.why)
        if not ended and (event.kind in HOMES or event.kind == "rules"):
            kept, changed = (event.subject, 1) if event.kind in HOMES else (event.object, 0)
            former = [_sides(r)[changed] for r in state.relations_of(kept) if r.ended_by == relation.id]
            tie = replace(tie, former=every(state.name_of(party) for party in former if party not in _sides(event)))
        last = self._last()
        if isinstance(last, Tie) and (last.entry, last.kind, last.ended) == (n, tie.kind, ended):
            things = self._ids(*last.things, *tie.things)
            if last.subjects == tie.subjects:
                tie = replace(last, objects=last.objects + tie.objects, things=things)
            elif (last.objects, last.former) == (tie.objects, tie.former):
                tie = replace(last, subjects=last.subjects + tie.subjects, things=things)
            if len(tie.subjects + tie.objects) > 2:
                self._deeds.pop()
        return tie


def _sides(tie: Relation | e.Related | e.Unrelated) -> tuple[Party, Party]:
    return tie.subject, tie.object
