"""All that the GM has kept from the players, in one list."""

from collections.abc import Iterator

from companion.lore.campaign.quotes import linked
from companion.lore.campaign.sections import Entry, Section, full_sentence
from companion.lore.codex import Codex, grouped
from companion.lore.wording.events import a_sort, fate_words
from companion.lore.wording.lines import Key, Line
from companion.lore.wording.relations import statements


def _secrets(codex: Codex) -> Iterator[tuple[Key, Line]]:
    """Each with the subject that it is about or, for a note on nothing, its era."""
    for thing in codex.things.values():
        key: Key = ("thing", thing.id)
        if thing.secret:
            yield key, ["the players have not heard of ", codex.link(*key)]
        if thing.description and (thing.secret or "description" in thing.secret_parts):
            yield key, linked(codex, thing.description)
        if thing.fate and "fate" in thing.secret_parts:
            yield key, [codex.link(*key), fate_words(thing)]
    for relation in codex.tables.relations:
        if relation.secret:
            yield relation.subject.key, statements(codex, [relation])[0]
    for passage in codex.passages:
        if passage.secret:
            key = ("thing", passage.thing_ids[0]) if passage.thing_ids else ("era", passage.era)
            yield key, linked(codex, passage.text)


def secrets(codex: Codex) -> Section:
    entries = []
    for key, kept in grouped(_secrets(codex), lambda secret: [secret[0]]).items():
        label = a_sort(codex.things[key[1]]) if key[0] == "thing" else ""
        entries.append(Entry([codex.link(*key)], label, [full_sentence(line) for _, line in kept]))
    lead = "The players know none of this. The other pages of this edition tell it unmarked."
    return Section("secrets", "Secrets", lead, entries=entries)
