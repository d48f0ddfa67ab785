"""What the phrases of history mean (B8), and the questions about it."""

import re
from typing import cast

from companion import requests as r
from companion.language.inquiries import history_question
from companion.language.new_names import offered_names
from companion.language.orders.filled import Filled, Meaning, meaning, unmeant
from companion.language.orders.naming import tidy
from companion.language.parties import mentions, named_among, short_name
from companion.language.statements import statement
from companion.rules import commands as c
from companion.rules.history import Mention, Party, RelationKind
from companion.rules.wording import name_key

_KINDS: dict[str, RelationKind] = {
    "war": "at war with",
    "alliance": "allied with",
    "move": "lives in",
    "home": "lives in",
}


@meaning
def relate(f: Filled) -> Meaning:
    said = f.text("relation")
    subjects: list[Mention] = [Party(what, f.one(what)) for what in ("thing", "god") if f.has(what)]
    objects: list[Mention] = [Party("thing", id) for id in f.ints("object")]
    objects += [Party("god", id) for id in f.ints("object_god")]
    if f.has("name"):
        named = mentions(f.state, tidy(f.text("name")), "being", noun=f.text("noun")) or unmeant()
        subjects, objects = (subjects, named) if subjects else (named, objects)
    if said == "peace":
        one, other = (f.state.things[f.one(slot)].name for slot in ("thing", "object"))
        return statement(f.state, f"{one} made peace with {other}") or unmeant()
    return c.Relate(_KINDS.get(said, cast(RelationKind, said)), tuple(subjects), tuple(objects), instead=said == "move")


@meaning
def pass_years(f: Filled) -> Meaning:
    return c.PassYears(f.one("number"))


@meaning
def record(f: Filled) -> Meaning:
    return statement(f.state, f.text("text")) or unmeant()


@meaning
def enter_names(f: Filled) -> Meaning:
    offers = offered_names(f.state)
    if f.has("not"):
        return c.DismissNames(tuple(dict.fromkeys(offer.passage for offer in offers)))
    if f.has("name"):
        wanted = set(map(name_key, re.split(r",? and |, ", f.text("name"))))
        offers = [
            offer for offer in offers if wanted & {name_key(offer.entry.name), name_key(short_name(offer.entry.name))}
        ] or unmeant()
    if not offers:
        unmeant('No new names are on offer. To make an entry, say "there is a city called Hearsay".')
    return c.Enter(tuple(offer.entry for offer in offers))


@meaning
def ask_history(f: Filled) -> Meaning:
    if f.has("aspect"):
        name = f.state.things[f.one("thing")].name if f.has("thing") else ""
        return r.Ask("about", text=name, aspect=cast(r.Aspect, f.text("aspect")))
    ask = history_question(f.text("text")) or unmeant()
    party = named_among(f.state, ask.text)
    if ask.text and not party and not mentions(f.state, ask.text, "being"):
        unmeant()  # "where are we", "who has the most points"
    return r.Ask("about", text=f.state.name_of(party), aspect=ask.aspect) if party else ask
