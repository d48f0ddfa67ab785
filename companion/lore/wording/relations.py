"""Relations in words: as facts on a page, as sentences, and as the changes that a timeline tells."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from companion.english.wording import is_plural
from companion.lore.codex import Codex, grouped
from companion.lore.wording.lines import Key, Line, Link, dated, joined, listing
from companion.rules.history import BEARINGS, HOMES, WITHIN, RelationKind, relation_words
from companion.store import lore_records as r

# As its subject's page has it, and as its object's.
LABELS: dict[RelationKind, tuple[str, str]] = {
    "lives in": ("Lives in", "Home of"),
    **dict.fromkeys(WITHIN, ("Lies", "Holds")),
    **dict.fromkeys(BEARINGS, ("Lies", "Neighbours")),
    "rules": ("Rules", "Ruled by"),
    "capital of": ("Capital of", "Capital"),
    "part of": ("Part of", "Includes"),
    "founded": ("Founded", "Founded by"),
    "came from": ("Came from", "Gave rise to"),
    "split from": ("Split from", "Broke into"),
    "worships": ("Worships", "Worshipped by"),
    "at war with": ("At war with", "At war with"),
    "hates": ("Hates", "Hated by"),
    "allied with": ("Allied with", "Allied with"),
    "carries": ("Carries", "Carried by"),
}
_BEGAN = {
    "lives in": "settled in", "rules": "came to rule", "worships": "began to worship", "part of": "became part of",
    "capital of": "became the capital of", "at war with": "went to war with", "allied with": "allied with",
    "hates": "came to hate", "carries": "took up", "founded": "founded", "came from": "came from",
}  # fmt: skip
_ENDED = {
    "lives in": "left", "rules": "ceased to rule", "worships": "forsook", "part of": "left",
    "at war with": "made peace with", "allied with": "broke with", "hates": "forgave", "carries": "lost",
}  # fmt: skip


def _links(codex: Codex, parties: Iterable[r.Party]) -> list[Link]:
    return [codex.link(*key) for key in dict.fromkeys(party.key for party in parties)]


def _why(relation: r.Relation) -> str:
    return f", {relation.why.rstrip('.')}" if relation.why else ""


def _together(relations: Iterable[r.Relation]) -> Iterator[list[r.Relation]]:
    """In groups that make one sentence: one subject with several objects, or several subjects with the same."""
    by_subject = grouped(relations, lambda x: [(x.subject.key, x.kind, x.why, x.until_order is None)])
    by_objects = grouped(by_subject.items(), lambda item: [(*item[0][1:], *(x.object.key for x in item[1]))])
    return ([relation for _, some in groups for relation in some] for groups in by_objects.values())


def statements(codex: Codex, relations: Iterable[r.Relation]) -> list[Line]:
    """Words relations as sentences: "The Moths and the Elves live in Ashfall", or "lived" if that is over."""
    lines: list[Line] = []
    for group in _together(relations):
        first, subjects = group[0], _links(codex, (x.subject for x in group))
        thing = codex.things[first.subject.id] if first.subject.what == "thing" else None
        plural, past = (
            len(subjects) > 1 or is_plural(subjects[0].name, thing.kind if thing else None),
            first.until_order is not None,
        )
        verb = relation_words(
            first.kind,
            plural=plural,
            past=past,
            event=bool(thing and thing.entry == "event"),
            living=bool(thing and thing.is_living),
        )
        line = [*joined(subjects), f" {verb} ", *joined(_links(codex, (x.object for x in group))), _why(first)]
        lines.append([*line, " (until ", *dated(first.until_era or 0, first.until_year or 0), ")"] if past else line)
    return lines


def _item(codex: Codex, key: Key, relations: list[r.Relation]) -> Line:
    first = relations[0]
    own = first.subject.key == key
    others = joined(_links(codex, (x.object if own else x.subject for x in relations)))
    if first.kind in BEARINGS and not own:
        return [*others, "" if first.kind in ("next to", "between") else f" ({first.kind} it)"]
    return [f"{first.kind} " if own and first.kind in (*WITHIN, *BEARINGS) else "", *others, _why(first)]


def relation_facts(codex: Codex, key: Key) -> Iterator[tuple[str, Line]]:
    related = codex.related.get(key, [])
    present = grouped(related, lambda x: [LABELS[x.kind][x.subject.key != key]] if x.until_order is None else [])
    for label in dict.fromkeys(label for labels in LABELS.values() for label in labels if label in present):
        items = grouped(present[label], lambda x: [x.kind if x.kind == "between" and x.subject.key == key else x.id])
        lone = label == "Broke into" and len(items) == 1
        event = label == "Lies" and getattr(codex.subjects[key], "entry", None) == "event"
        living = label == "Lies" and getattr(codex.subjects[key], "is_living", False)
        yield (
            "Lives" if living else "Broke away" if lone else "Took place" if event else label,
            listing(_item(codex, key, item) for item in items.values()),
        )
    if past := [x for x in related if x.until_order is not None and x.kind not in BEARINGS]:
        yield "Formerly", listing(statements(codex, past), apart=True)


def _beginning(codex: Codex, group: list[r.Relation], displaced: list[r.Relation]) -> Line:
    first = group[0]
    subjects, objects = (
        joined(_links(codex, (x.subject for x in group))),
        joined(_links(codex, (x.object for x in group))),
    )
    if first.kind == "split from":
        broke = [*objects, " broke into ", *subjects] if len(group) > 1 else [*subjects, " broke away from ", *objects]
        return [*broke, _why(first)]
    if first.kind == "lives in" and (left := [x.object for x in displaced if x.kind in HOMES]):
        return [*subjects, " moved from ", *joined(_links(codex, left)), " to ", *objects, _why(first)]
    line = [*subjects, f" {_BEGAN[first.kind]} ", *objects, _why(first)]
    before = _links(codex, (x.subject for x in displaced if x.kind == first.kind and x.object == first.object))
    return [*line, ", after ", *joined(before)] if before else line


def _has_fallen_then(codex: Codex, relation: r.Relation) -> bool:
    things = (codex.things[party.id] for party in (relation.subject, relation.object) if party.what == "thing")
    falls = (order for thing in things for order in (thing.fate_order, *(x.fate_order for x in thing.returns)))
    return any(order == relation.until_order != 0 for order in falls)


def changes(codex: Codex) -> Iterator[tuple[int, int, int, int, Line]]:
    """Yields each change in relations as its order, era, turn, year and wording.

    Where things lie is left out, and so is what a purchase or a fall implies.
    """
    relations = codex.tables.relations
    displaced = grouped(relations, lambda x: [x.ended_by])
    told = (x for x in relations if x.kind in (*_BEGAN, "split from") and (not x.implied or x.kind == "carries"))
    # Relations that were said together have orders that follow each other, as their ids do.
    for said in grouped(told, lambda x: [(x.order - x.id if x.order else 0, x.era, x.year)]).values():
        for group in _together(replace(x, until_order=None) for x in said):
            first, ended = group[0], [old for x in group for old in displaced.get(x.id, ())]
            yield first.order, first.era, first.turn, first.year, _beginning(codex, group, ended)
    for x in displaced.get(None, ()):
        if x.until_order is not None and x.kind in _ENDED and not _has_fallen_then(codex, x):
            line: Line = [codex.link(*x.subject.key), f" {_ENDED[x.kind]} ", codex.link(*x.object.key)]
            yield x.until_order, x.until_era or 0, x.until_turn or 0, x.until_year or 0, line
