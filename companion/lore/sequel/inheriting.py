"""A new game in an old world (C34, C35): its things stand again, and its lore becomes the past."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from companion.english.wording import capital, name_key
from companion.errors import CompanionError
from companion.files import printable
from companion.lore.codex import Codex
from companion.lore.query.cards import text_card
from companion.lore.sequel.world_file import read_world
from companion.lore.wording.events import fight_line
from companion.lore.wording.lines import Key, plain, stopped
from companion.lore.wording.pages import Fact, effect, flaw, page
from companion.rules.history import LASTING
from companion.rules.limits import LONGEST_NAME
from companion.rules.setup import Legend, OldDetails, OldHistory, OldRelation, OldThing, Setup
from companion.store import lore_records as r
from companion.store.journal import JOURNAL
from companion.store.lore import LORE, Lore, read_lore

_KEPT_FACTS = ("In its own words", "Fate", "Twisted", "Came to pass", "Foretold of it", "Prophet", "Once called")


def inherit(setup: Setup, source: Path) -> Setup:
    """The set-up, moved into the world of a game's folder or JSON export: as Interloper, unless it says Sage."""
    if source.name in (LORE, JOURNAL) and (source.parent / JOURNAL).is_file():
        source = source.parent
    tables = read_lore(source, gm=True).tables() if source.is_dir() else read_world(source)
    codex = Codex(Lore.of(_tellable(tables)))
    try:
        names = _names(codex, setup)
        things, past = tuple(_old_things(codex, codex.tables.things, names)), tuple(_past(codex))
        history = _history(codex, tables, setup, names)
    except KeyError:
        raise CompanionError(f"The world in {source} refers to an id that it does not hold. Export it again.") from None
    return replace(
        setup,
        world=setup.world or printable(codex.world.name),
        scale=setup.scale or codex.world.scale,
        first_age=setup.first_age or codex.world.age,
        start="interloper" if setup.start == "void" else setup.start,
        things=(*things, *setup.things),
        past=(*(Legend(printable(x.title), printable(x.text)) for x in past), *setup.past),
        history=history,
    )


def _tellable(tables: r.Tables) -> r.Tables:
    """The lore from which the old world's texts are made, which all may read. Its secrets are carried over apart."""

    def known(thing: r.Thing) -> r.Thing:
        thing = replace(thing, description="") if "description" in thing.secret_parts else thing
        return replace(thing, fate="", fate_era=None, standing=True) if "fate" in thing.secret_parts else thing

    return replace(
        tables,
        things=tuple(map(known, tables.things)),
        entries=tuple(map(known, tables.entries)),
        notes=tuple(note for note in tables.notes if not note.secret),
        relations=tuple(relation for relation in tables.relations if not relation.secret),
    )


def _secret_notes(tables: r.Tables, names: dict[int, str]) -> Iterator[Legend]:
    for note in (note for note in tables.notes if note.secret):
        yield Legend(names[note.thing_ids[0]] if note.thing_ids else "", printable(note.text))
    for thing in (*tables.things, *tables.entries):
        told = (getattr(thing, part, "") for part in thing.secret_parts)
        yield from (Legend(names[thing.id], printable(text)) for text in told if text)


def _names(codex: Codex, setup: Setup) -> dict[int, str]:
    """A thing whose name a new god or the table file has taken becomes "Old Hunger"."""
    claimed = {name_key(seat.name) for seat in setup.gods} | {name_key(old.name) for old in setup.things}
    wanted = claimed | {name_key(thing.name) for thing in codex.things.values()}
    names = {}
    for thing in codex.things.values():
        name = printable(thing.name)
        if name_key(name) in claimed:
            article, _, rest = name.partition(" ")
            old = (f"{article} Old {rest}" if article.lower() == "the" and rest else f"Old {name}")[: LONGEST_NAME - 8]
            name = next(x for n in count(1) if name_key(x := old if n == 1 else f"{old} {n}") not in wanted)
            wanted.add(name_key(name))
        claimed.add(name_key(name))
        names[thing.id] = name
    return names


def _is_inherited(thing: r.Thing, fact: Fact) -> bool:
    """What befell a thing in a still earlier game is in its lore already."""
    return {"Twisted": thing.twisted_by is None, "Fate": not thing.fate}.get(fact.label, False)


def _was_there(codex: Codex, thing: r.Thing) -> bool:
    """Whether its first place was never struck from the record. An export from before relations has none to strike."""
    related = codex.related.get(("thing", thing.id), ())
    return not codex.tables.relations or any(x.object.key == ("thing", thing.place_id) for x in related)


def _until(codex: Codex, relation: r.Relation) -> int | None:
    """A miracle passes with its game, and so do its ties."""
    things = (codex.things[id] for what, id in (relation.subject.key, relation.object.key) if what == "thing")
    passes = relation.kind not in LASTING and any(thing.kind == "miracle" for thing in things)
    return codex.world.year if passes and relation.until_year is None else relation.until_year


def _old_things(codex: Codex, things: Iterable[r.Thing], names: dict[int, str]) -> Iterator[OldThing]:
    for thing in things:
        facts = [fact for fact in page(codex, ("thing", thing.id)).facts if fact.label in _KEPT_FACTS]
        lore = [thing.text] if thing.text else []
        lore += [f"{fact.label}: {plain(fact.line)}" for fact in facts if thing.era or not _is_inherited(thing, fact)]
        if thing.bearer_id is not None and not codex.tables.relations:  # an export from before there were any
            lore.append(f"Carried by: {names[thing.bearer_id]}")
        lore += [f"Once called: {thing.name}"] if names[thing.id] != thing.name else []
        yield OldThing(
            name=names[thing.id],
            kind=thing.kind,
            cost=thing.cost,
            maker=printable(thing.maker),
            place=names[thing.place_id] if thing.place_id is not None and _was_there(codex, thing) else "",
            target="" if thing.target_id is None else names[thing.target_id],
            lore=printable(" ".join(map(stopped, lore))),
            standing=thing.standing and thing.kind != "miracle",
            twisted=thing.twisted,
        )


def _history(codex: Codex, tables: r.Tables, setup: Setup, names: dict[int, str]) -> OldHistory:
    """An old god who is party to a relation becomes an entry, unless a god of that name sits at the new table."""
    pins = {pin.thing_id: pin.point for pin in codex.tables.pins}
    entries = list(_old_things(codex, codex.tables.entries, names))
    details = [
        OldDetails(
            names[x.id],
            x.entry,
            printable(x.noun),
            printable("" if x.kind == "decree" and not x.description else effect(codex, x)),
            printable(flaw(codex, x)),
            x.year,
            pins.get(x.id),
            ("thing",) if x.secret else (),
        )
        for _, x in sorted(codex.things.items())
    ]
    taken = {
        name_key(name) for name in (*names.values(), *(x.name for x in setup.gods), *(x.name for x in setup.things))
    }
    sides: dict[Key, str] = {("thing", id): name for id, name in names.items()}
    for key in dict.fromkeys(x.key for tie in tables.relations for x in (tie.subject, tie.object) if x.what != "thing"):
        sides[key] = name = printable(codex.link(*key).name)
        if name_key(name) not in taken:
            taken.add(name_key(name))
            entries.append(OldThing(name))
            details.append(OldDetails(name, "person", f"old {getattr(codex.subjects[key], 'title', 'god')}"))
    relations = (
        OldRelation(
            x.kind, sides[x.subject.key], sides[x.object.key], printable(x.why), x.year, _until(codex, x), x.secret
        )
        for x in tables.relations
    )
    return OldHistory(
        codex.world.year, tuple(entries), tuple(details), tuple(relations), tuple(_secret_notes(tables, names))
    )


def _past(codex: Codex) -> Iterator[Legend]:
    tables = codex.tables
    yield from (Legend(legend.title, legend.text) for legend in tables.legends)
    for chronicle in tables.chronicles:
        yield Legend(f"Chronicle {chronicle.era} of the old world: {chronicle.title}".rstrip(": "), chronicle.text)
    for key in (key for key in codex.subjects if key[0] in ("god", "deity")):
        found = page(codex, key)
        facts = [f"{x.label}: {plain(x.line)}" for x in found.facts if x.label not in ("Points", "Fights")]
        told = [f"{found.link.name} was {plain(found.headline)}", *facts]
        yield Legend(f"{found.link.name}, of the old gods", " ".join(map(stopped, told)))
    texts: list[r.Passage | r.Roll] = [x for x in codex.passages if x.kind not in ("bounds", "disputes")]
    texts += [roll for roll in codex.rolls.values() if roll.settled]
    for text in sorted(texts, key=lambda x: x.order):
        yield Legend(**text_card(codex, text))
    for fight in tables.fights:
        if fight.outcome:
            line = capital(plain(fight_line(codex, fight)))
            yield Legend(line, f"{line}, in era {fight.era} of the old world.")
