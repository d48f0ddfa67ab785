"""The lore as cards, found by name, kind or any words in them."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tinydb import where

from companion.english.wording import capital, listed, name_key, plural, unaccented
from companion.lore.codex import Codex, Text, keys, words_in
from companion.lore.names import search_words
from companion.lore.wording.events import Happening, roll_outcome, roll_title, source, timeline, year_of
from companion.lore.wording.lines import Key, plain, stopped
from companion.lore.wording.pages import page
from companion.store import lore_records as r

MOST_RESULTS = 60
LONGEST_QUERY = 200


def things_of_kind(codex: Codex, query: str) -> list[r.Thing]:
    """Returns the things of a kind in the book, a sort of entry or the table's own noun, such as "cities"."""
    kinds = {kind for thing in codex.things.values() for kind in (thing.kind, thing.entry, thing.noun) if kind}
    meant = [kind for kind in kinds if name_key(query) in (name_key(kind), name_key(plural(kind)))]
    fits = where("kind").one_of(meant) | where("entry").one_of(meant) | where("noun").one_of(meant)
    return [x for table in ("things", "entries") for x in codex.lore.search(table, r.Thing, fits)] if meant else []


def texts_with(codex: Codex, query: str) -> list[Text]:
    """Returns the texts in which every word of the query begins a word."""
    wanted = [word for word in search_words(query[:LONGEST_QUERY]) if word != "the"]

    def holds(text: str) -> bool:
        folded = unaccented(text)
        if not all(word in folded for word in wanted):
            return False
        spaced = " " + " ".join(search_words(text))
        return all(f" {word}" in spaced for word in wanted)

    return [text for text in codex.texts if wanted and holds(words_in(text))]


def roll_text(codex: Codex, roll: r.Roll) -> str:
    goals = ((roll.god, roll.god_goal), (capital(codex.shadow(roll.god_id)), roll.shadow_goal))
    wants = [f"{name} wanted: {stopped(goal)}" for name, goal in goals if goal]
    return "\n".join([*wants, plain(roll_outcome(codex, roll))])


def text_card(codex: Codex, text: Text) -> dict[str, str]:
    words = roll_text(codex, text) if isinstance(text, r.Roll) else text.text
    return {"title": capital(plain(source(codex, text))), "text": words}


def card(codex: Codex, key: Key) -> dict[str, Any]:
    found = page(codex, key)
    facts = [capital(plain(found.headline)), *(f"{fact.label}: {plain(fact.line)}" for fact in found.facts)]
    if found.mentions:
        facts.append(f"Mentioned in: {listed(plain(source(codex, text)) for text in found.mentions)}")
    passages = [{"title": capital(plain(telling.title)), "text": telling.text} for telling in found.tellings]
    passages += [{"title": plain(roll_title(codex, roll)), "text": roll_text(codex, roll)} for roll in found.rolls]
    return {"name": found.link.name, "kind": found.kind, "facts": facts, "passages": passages}


def search(codex: Codex, query: str) -> list[dict[str, Any]]:
    if not query.strip():
        latest = sorted(codex.things, reverse=True)[:MOST_RESULTS]
        return [card(codex, key) for key in (keys("god", *codex.gods) + keys("thing", *latest))[:MOST_RESULTS]]
    found = [match.link.key for match in codex.names.matches(query)]
    found += keys("thing", *(thing.id for thing in things_of_kind(codex, query)))
    found += [key for key in codex.subjects if key[0] != "thing" and name_key(query) in (key[0], plural(key[0]))]
    found = list(dict.fromkeys(found))[:MOST_RESULTS]
    cards = [card(codex, key) for key in found]
    shown = {passage["text"] for result in cards for passage in result["passages"]}
    for text in texts_with(codex, query):
        if len(cards) >= MOST_RESULTS:
            break
        if isinstance(text, r.Thing):
            cards += [] if ("thing", text.id) in found else [card(codex, ("thing", text.id))]
        elif (passage := text_card(codex, text))["text"] not in shown:
            kind = text.kind if isinstance(text, r.Passage) else type(text).__name__.lower()
            cards.append({"name": passage["title"], "kind": kind, "facts": [], "passages": [passage | {"title": ""}]})
    return cards


def _era_text(codex: Codex, era: int) -> str:
    if era == 0:
        return "\n\n".join(f"{legend.title}\n{legend.text}" for legend in codex.tables.legends)
    return codex.chronicles[era].text if era in codex.chronicles else ""


def _events(codex: Codex, happenings: list[Happening]) -> Iterator[str]:
    """The first of each year says which it is."""
    for year, group in groupby(happenings, lambda happening: year_of(codex, happening)):
        for index, happening in enumerate(group):
            yield (f"Year {year:,}: " if year and not index else "") + capital(plain(happening.line))


def era_cards(codex: Codex) -> list[dict[str, Any]]:
    return [
        {
            "era": era,
            "title": codex.era_title(era),
            "text": _era_text(codex, era),
            "events": list(_events(codex, happenings)),
        }
        for era, happenings in timeline(codex).items()
    ]
