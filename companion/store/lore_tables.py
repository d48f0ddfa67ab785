"""The lore that a snapshot holds: what stands in the game, with nothing undone, withdrawn, empty or only suggested."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, TypeVar, get_args

from msgspec import Struct

from companion.english.wording import name_key
from companion.rules import events as e
from companion.rules import pieces as p
from companion.rules.commands import CONTRACT, Named
from companion.rules.history import Date, Relation
from companion.rules.secrets import is_hidden
from companion.rules.state import State
from companion.store import lore_records as r
from companion.store.advice import fingerprint, is_stale, myth_basis, standing_chronicles
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot
from companion.store.words import quotes

Record = TypeVar("Record", bound=Struct)
_SENTENCE = re.compile(r"[^.!?\n]+[.!?\"”]*[ \t]*|.|\n")


def _record(shape: type[Record], *pieces: object, **given: Any) -> Record:
    """Fields that are not given come from the first piece that has one of that name."""
    for field in shape.__struct_fields__:
        if field not in given:
            for piece in pieces:
                if hasattr(piece, field):
                    given[field] = getattr(piece, field)
                    break
    return shape(**given)


class _Reading:
    def __init__(self, snapshot: Snapshot) -> None:
        self.state = snapshot.state
        self.order: defaultdict[tuple[str, int], int] = defaultdict(int)
        self.fate_turns: dict[int, int] = {}
        self.returns: defaultdict[int, list[r.Return]] = defaultdict(list)
        self.entries: set[int] = set()
        self.turns = [0]  # by order
        self.sounds: defaultdict[str, list[str]] = defaultdict(list)
        for learnt in snapshot.margins.sounds:
            self.sounds[name_key(learnt.name)].append(learnt.sound)
        self.start = (snapshot.steps[0].before if snapshot.steps else self.state).moment
        old = (snapshot.steps[0].before if snapshot.steps else self.state).things
        years = {details.name: details.year for details in self.state.setup.history.details}
        self.old_years = {thing.id: years.get(thing.name, 0) for thing in old}
        self.flaws = {
            (myth.god, myth.turn): suggestion.quote
            for myth in self.state.passages
            if (suggested := myth.kind == "myth" and snapshot.margins.suggested.get(myth_basis(myth)))
            for suggestion in suggested.suggestions
            if suggestion.award == "flawed creation" and suggestion.award not in myth.dismissed
        }
        self.pins = [r.Pin(thing_id=thing.id, point=thing.pin, era=0, order=0) for thing in old if thing.pin]
        events = ((step.before, n, event) for step in snapshot.steps for n, event in step.numbered)
        for order, (before, n, event) in enumerate(events, start=1):
            self.entries.add(n)
            self.turns.append(before.turn)
            match event:
                case e.Pinned() if self.kept(event.thing) is not None:
                    self.pins.append(r.Pin(thing_id=event.thing, point=event.point, era=before.era, order=order))
                case e.ThingMade() | e.EntryMade():
                    self.order["thing", event.thing.id] = order
                case e.ThingDescribed(aspect="description") if event.text:
                    self.order["description", event.thing] = order
                case e.FateMet():
                    self.order["fate", event.thing], self.fate_turns[event.thing] = order, before.turn
                case e.Risen(id, mistaken=False) if (
                    id < len(before.things) and (was := before.things[id]).fate and was.fate_era
                ):
                    if "fate" not in was.secrets:
                        fell = {"fate_turn": self.fate_turns.get(id, 0), "fate_order": self.order["fate", id]}
                        now = {"era": before.era, "turn": before.turn, "order": order}
                        self.returns[id].append(_record(r.Return, was, fell=not was.standing, **fell, **now))
                case e.PassageOpened():
                    self.order["passage", event.passage.id] = order
                case e.RollCalled():
                    self.order["roll", event.roll.id] = order
                case e.FightBegan():
                    self.order["fight", event.fight.id] = order
                case e.DeityBorn():
                    self.order["deity", event.deity.id] = order
        self.spans = list(self._spans())

    def _spans(self) -> Iterator[r.Span]:
        """A telling is dated by the years that it tells of."""
        for span, (before, year) in zip(self.state.spans, pairwise(self.state.calendar()), strict=True):
            order = span.date.moment - self.start if span.passage is None else self.order["passage", span.passage]
            if year != before:
                yield r.Span(years=year - before, year=year, era=span.date.era, order=order)

    def year(self, order: int) -> int:
        passed = bisect_right(self.spans, order, key=lambda span: span.order)
        return self.spans[passed - 1].year if passed else self.state.setup.history.year

    def dated(self, date: Date) -> int:
        return self.year(date.moment - self.start) if date.year is None else date.year

    def relation(self, relation: Relation) -> r.Relation:
        since = max(0, relation.since.moment - self.start)
        until = max(0, relation.until.moment - self.start) if relation.until else None
        return _record(
            r.Relation,
            relation,
            subject=_record(r.Party, relation.subject),
            object=_record(r.Party, relation.object),
            era=relation.since.era if since else 0,
            year=self.dated(relation.since),
            order=since,
            turn=self.turns[since],
            until_turn=None if until is None else self.turns[until],
            until_era=relation.until and (relation.until.era if until else 0),
            until_year=relation.until and self.dated(relation.until),
            until_order=until,
            secret=is_hidden(self.state, relation),
        )

    def kept(self, thing: int | None) -> int | None:
        return None if thing is None or self.state.things[thing].withdrawn else thing

    def names(self, piece: p.God | p.Thing | p.Meddler | p.Deity) -> dict[str, Any]:
        former = tuple(dict.fromkeys(name for name in piece.former_names if name != piece.name))
        learnt = [sound for name in (piece.name, *former) for sound in self.sounds.get(name_key(name), ())]
        return {"aliases": former, "sounds_like": tuple(dict.fromkeys((*getattr(piece, "sounds_like", ()), *learnt)))}

    def god(self, god: p.God) -> r.God:
        return _record(
            r.God,
            god,
            **self.names(god),
            coming=self.state.coming(god),
            rests=tuple(sorted(turn for turn, go in god.goes.items() if go.rested)),
            forced_rests=tuple(sorted(god.forced_rests)),
        )

    def deity(self, deity: p.Deity) -> r.Deity:
        born, order = self.state.awards[deity.award].turn, self.order["deity", deity.id]
        return _record(r.Deity, deity, **self.names(deity), god_id=deity.god, turn=born, order=order)

    def meddler(self, meddler: p.Meddler) -> r.Meddler:
        holder = self.state.holder(meddler.id)
        holder_id, prophet_of = holder.id if holder else None, self.kept(meddler.prophet_of)
        return _record(r.Meddler, meddler, **self.names(meddler), holder_id=holder_id, prophet_of=prophet_of)

    def thing(self, thing: p.Thing) -> r.Thing:
        return _record(
            r.Thing,
            thing,
            **self.names(thing),
            maker=self.state.maker_name(thing.maker),
            maker_role=thing.maker.role,
            maker_id=None if thing.maker.role in ("gm", "past", "history") else thing.maker.id,
            order=self.order["thing", thing.id],
            year=self.year(self.order["thing", thing.id]) if thing.era else self.old_years.get(thing.id, 0),
            place_id=self.kept(thing.place),
            target_id=self.kept(thing.target),
            bearer_id=self.kept(thing.bearer),
            description_order=self.order.get(("description", thing.id)),
            fate_turn=self.fate_turns.get(thing.id) if thing.fate else None,
            fate_order=self.order.get(("fate", thing.id)) if thing.fate else None,
            returns=tuple(self.returns.get(thing.id, ())),
            secret="thing" in thing.secrets,
            secret_parts=tuple(part for part in thing.secrets if part != "thing"),
        )

    def passage(self, passage: p.Passage) -> r.Passage:
        return _record(
            r.Passage,
            passage,
            god=None if passage.god is None else self.state.gods[passage.god].name,
            god_id=passage.god,
            thing_ids=tuple(id for id in passage.things if self.kept(id) is not None),
            meddler_id=passage.meddler,
            order=self.order["passage", passage.id],
            secret=is_hidden(self.state, passage),
        )

    def roll(self, roll: p.ShadowRoll) -> r.Roll:
        return _record(
            r.Roll,
            roll,
            god=self.state.gods[roll.god].name,
            god_id=roll.god,
            thing_id=self.kept(roll.thing),
            prophet_id=roll.prophet,
            helpers=tuple(
                _record(r.Helper, h, thing_id=h.thing) for h in roll.helpers if self.kept(h.thing) == h.thing
            ),
            meddlings=tuple(_record(r.Meddling, m, god_id=m.god, meddler_id=m.meddler) for m in roll.meddlings),
            order=self.order["roll", roll.id],
        )

    def fight(self, fight: p.Fight) -> r.Fight:
        attackers, defenders = (
            tuple(_record(r.Fighter, f) for f in side if f.what == "god" or self.kept(f.id) is not None)
            for side in (fight.attackers, fight.defenders)
        )
        return _record(r.Fight, fight, attackers=attackers, defenders=defenders, order=self.order["fight", fight.id])

    def award(self, award: p.Award) -> r.Award:
        god, flaw = self.state.gods[award.god].name, self.flaws.get((award.god, award.turn), "")
        quote = flaw if award.kind == "flawed creation" else ""
        return _record(r.Award, award, god=god, god_id=award.god, award=award.kind, quote=quote)


def _balances(state: State) -> Iterator[r.Balance]:
    """As if what was withdrawn had never been, and each price had been right from the first."""
    changes: Counter[tuple[int, int]] = Counter()
    joined: dict[int, int] = {}
    for line in state.ledger:
        turn = line.turn
        if line.cause == "start":
            turn = joined[line.god] = line.turn - 1
        elif line.cause in ("price", "refund", "purchase corrected"):
            turn = state.things[line.id].turn
        elif line.cause in ("award withdrawn", "award corrected"):
            turn = state.awards[line.id].turn
        changes[line.god, turn] += line.change
    for god in state.gods if state.setup.has_points else ():
        points = 0
        for turn in range(joined[god.id], state.turn + 1):
            points += changes[god.id, turn]
            yield r.Balance(god=god.name, god_id=god.id, turn=turn, points=points)


def _chronicles(snapshot: Snapshot, public: Snapshot, standing_entries: set[int]) -> Iterator[r.Chronicle]:
    """Until a stale chronicle is written again it stays, with today's names and without what is gone or secret."""
    stale = {x.era for x in standing_chronicles(public) if is_stale(public.state, x)}
    names, words = _gone(snapshot, public.state) if stale else ({}, [])
    for chronicle in standing_chronicles(public):
        title, text = chronicle.title, chronicle.text
        if chronicle.era in stale:
            if not chronicle.edited and not standing_entries.issuperset(chronicle.entries):
                continue
            title, text = (_as_now(public.state, part, names.get(chronicle.era, []), words) for part in (title, text))
        if text:
            yield _record(r.Chronicle, chronicle, title=title, text=text)


def _gone(snapshot: Snapshot, public: State) -> tuple[dict[int, list[str]], list[str]]:
    """The names, by era, and the words of what has been taken back or made secret."""
    names: defaultdict[int, list[str]] = defaultdict(list)
    for thing in public.things:
        if thing.withdrawn and not public.thing_named(thing.name):
            names[thing.era] += (thing.name, *thing.former_names)
    said = (x for step in snapshot.steps for x in step.events if isinstance(x, e.WordsAdded | e.Reworded))
    words = [
        x.text for x in said if not public.passages[x.passage].text and public.passages[x.passage].replaces is None
    ]
    return names, words + [x.description for x in snapshot.state.things if "description" in x.secrets]


def _naming(names: Iterable[str]) -> re.Pattern[str]:
    bare = sorted((re.sub("(?i)^the ", "", name) for name in names), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, bare)) or '(?!)'})(?!\w)")


def _as_now(state: State, text: str, names: list[str], words: list[str]) -> str:
    gone = re.compile(_naming(names).pattern, re.IGNORECASE)
    text = "".join(part for part in _SENTENCE.findall(text) if not (gone.search(part) or quotes(part, words))).strip()
    pieces = [
        piece for what in get_args(Named) for piece in state.pieces(what) if not getattr(piece, "withdrawn", False)
    ]
    now = {name: piece.name for piece in pieces for name in piece.former_names} | {x.name: x.name for x in pieces}
    bare = {re.sub("(?i)^the ", "", old): re.sub("(?i)^the ", "", new) for old, new in now.items()}
    return _naming(now).sub(lambda name: bare[name[0]], text)


def tables_of(snapshot: Snapshot, *, gm: bool = False) -> r.Tables:
    """The lore that players may see or, with ``gm``, the secrets and the table's bounds and disputes too."""
    full, public = snapshot, without_secrets(snapshot)
    snapshot = full if gm else public
    state, reading = snapshot.state, _Reading(snapshot)
    passages = [reading.passage(x) for x in state.passages if x.text and x.replaces is None]
    passages = [passage for passage in passages if gm or passage.kind not in CONTRACT]
    setup = state.setup
    id = fingerprint(setup.world, setup.seed, [seat.name for seat in setup.gods], [old.name for old in setup.things])
    winners = tuple(god.name for god in state.winners())
    return r.Tables(
        world=_record(
            r.World,
            state,
            snapshot.margins,
            setup,
            id=id,
            name=setup.world,
            winners=winners,
            campaign_start_id=reading.kept(state.campaign_start),
        ),
        gods=tuple(map(reading.god, state.gods)),
        deities=tuple(reading.deity(deity) for deity in state.deities if not deity.withdrawn),
        meddlers=tuple(map(reading.meddler, state.meddlers)),
        things=tuple(map(reading.thing, state.world())),
        myths=tuple(passage for passage in passages if passage.kind == "myth"),
        notes=tuple(passage for passage in passages if passage.kind != "myth"),
        rolls=tuple(map(reading.roll, state.rolls)),
        fights=tuple(map(reading.fight, state.fights)),
        awards=tuple(reading.award(award) for award in state.awards if not award.withdrawn),
        balances=tuple(_balances(state)),
        chronicles=tuple(_chronicles(full, public, reading.entries)),
        legends=tuple(_record(r.Legend, legend) for legend in state.setup.past),
        entries=tuple(map(reading.thing, state.entries())),
        relations=tuple(reading.relation(relation) for relation in state.relations if not relation.withdrawn),
        spans=tuple(reading.spans),
        pins=tuple(reading.pins),
    )
