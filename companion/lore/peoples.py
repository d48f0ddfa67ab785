"""Peoples: what belongs to each, where it lives, and what has befallen anything."""

from collections.abc import Iterator

from companion.lore.campaign.quotes import all_quotes
from companion.lore.codex import Codex, grouped, keys
from companion.lore.wording.events import Happening, happenings, outcome, outcome_names
from companion.lore.wording.lines import Key, Link, quoted
from companion.rules.history import HOMES
from companion.rules.pieces import PEOPLES, PLACES
from companion.store import lore_records as r

GIFTS = ("empowerment", "inspiration", "protection")
ENMITY = ("at war with", "hates")


def _stories(codex: Codex) -> dict[Key, list[Happening]]:
    def told() -> Iterator[Happening]:
        for happening in codex.once(happenings):
            if happening.kind in ("made", "history", "fight", "fate"):
                yield happening._replace(about=tuple(x.key for x in happening.line if isinstance(x, Link)))
            elif (roll := happening.roll) and roll.settled and not roll.prophecy and outcome(roll):
                yield happening._replace(about=(*outcome_names(codex, roll), *keys("thing", roll.thing_id)))
        for text, names, passage in codex.once(all_quotes):
            if passage.kind == "telling":
                yield Happening(passage.order, passage.era, passage.turn, "telling", [quoted(text)], about=names)

    return grouped(sorted(told(), key=lambda happening: happening.order), lambda happening: happening.about)


def story(codex: Codex, *subjects: Key) -> list[Happening]:
    """What has befallen any of these, oldest first: deeds, the outcomes of rolls, and what the tellings say."""
    found = {id(happening): happening for key in subjects for happening in codex.once(_stories).get(key, ())}
    return sorted(found.values(), key=lambda happening: happening.order)


def is_place(thing: r.Thing) -> bool:
    return thing.kind in PLACES or thing.entry in ("settlement", "region")


def _belongs_to(codex: Codex, thing: r.Thing) -> int | None:
    """A realm is its race's, and a town is theirs whose capital or part it is, or who founded it."""
    key: Key = ("thing", thing.id)
    if thing.kind == "race" or thing.entry in ("person", "event", "region") or thing.kind not in (None, *PEOPLES):
        return None
    owners = keys("thing", thing.target_id) if thing.kind == "civilization" else []
    if thing.entry == "settlement" or not owners:
        owners += codex.objects(key, "capital of", "split from")
    if thing.entry == "settlement":
        owners += codex.objects(key, "part of")
        owners += [tie.subject.key for tie in codex.ties(key, "founded") if tie.object.key == key]
    return next((id for what, id in owners if what == "thing" and codex.things[id].entry != "person"), None)


def people_of(codex: Codex, key: Key) -> Key:
    """Returns the people that a realm or town belongs to, and for anything else the key itself."""
    seen = {key}
    while key[0] == "thing" and (owner := _belongs_to(codex, codex.things[key[1]])) is not None:
        if (key := ("thing", owner)) in seen:
            break
        seen.add(key)
    return key


def _households(codex: Codex) -> dict[int, list[r.Thing]]:
    return grouped(codex.things.values(), lambda x: [] if (owner := _belongs_to(codex, x)) is None else [owner])


def household(codex: Codex, key: Key) -> list[Key]:
    """A people with its realms and their towns, or anything else alone."""
    found = {key: None}
    waiting = [key[1]] if key[0] == "thing" else []
    for id in waiting:
        members = [x.id for x in codex.once(_households).get(id, ()) if ("thing", x.id) not in found]
        found |= dict.fromkeys(keys("thing", *members))
        waiting += members
    return list(found)


def ties_of(codex: Codex, members: list[Key], *kinds: str, side: int | None = None) -> list[r.Relation]:
    """What holds now of any of them, as the subject (``side`` 0), as the object (1) or as either."""
    found = {
        tie.id: tie
        for key in members
        for tie in codex.ties(key, *kinds)
        if side is None or (tie.subject, tie.object)[side].key == key
    }
    return list(found.values())


def _is_a_people(codex: Codex, thing: r.Thing) -> bool:
    """In Shadows a thing may have no kind, and is then known for a people by what it does."""
    if thing.kind in PEOPLES or thing.entry == "group":
        return _belongs_to(codex, thing) is None
    acts = ties_of(codex, [("thing", thing.id)], "lives in", "worships", "founded", side=0)
    return not (thing.kind or thing.entry) and bool(acts or codex.ties(("thing", thing.id), *ENMITY, "allied with"))


def peoples(codex: Codex) -> list[r.Thing]:
    standing = [thing for thing in codex.things.values() if thing.standing and _is_a_people(codex, thing)]
    return sorted(standing, key=lambda thing: thing.kind != "race")


def homes(codex: Codex, key: Key) -> list[r.Relation]:
    """A realm or hero with no home of its own has its people's."""
    thing = codex.things.get(key[1]) if key[0] == "thing" else None
    people = keys("thing", thing.target_id) if thing and thing.kind in ("civilization", "hero") else []
    return ties_of(codex, [key], *HOMES, side=0) or ties_of(codex, people, *HOMES, side=0)


def vacant(codex: Codex, key: Key) -> r.Relation | None:
    """The last reign over something that stands and has no ruler now."""
    reigns = [x for x in codex.related.get(key, ()) if x.kind == "rules" and x.object.key == key]
    stands = key[0] == "thing" and codex.things[key[1]].standing
    return reigns[-1] if stands and reigns and all(x.until_order is not None for x in reigns) else None
