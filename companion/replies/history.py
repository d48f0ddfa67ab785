"""What a step did to history, read from the states on either side of it, so that what it ended is told too."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from companion.english.wording import a, is_plural, listed
from companion.rules import events as e
from companion.rules.fields import FORGOTTEN
from companion.rules.history import Party, Relation, relation_words
from companion.rules.pieces import Thing
from companion.rules.secrets import is_hidden
from companion.rules.state import State


def statements(state: State, relations: Sequence[Relation], ended: bool = False) -> Iterator[str]:
    """Relations that were said together are one sentence."""
    by_subject = [
        (kind, listed(state.name_of(relation.object) for relation in group), why, state.piece(subject.what, subject.id))
        for (subject, kind, why), group in groupby(relations, lambda x: (x.subject, x.kind, x.why))
    ]
    for (kind, objects, why), group in groupby(by_subject, lambda row: row[:3]):
        first, *others = (row[3] for row in group)
        subjects, thing = [piece.name for piece in (first, *others)], first if isinstance(first, Thing) else None
        plural = bool(others) or is_plural(first.name, thing.kind if thing else None)
        verb = relation_words(
            kind, plural=plural, event=bool(thing and thing.entry == "event"), living=bool(thing and thing.is_living)
        )
        if ended:
            be, _, rest = verb.partition(" ")
            verb = f"{be} no longer {rest}" if be in ("is", "are") else f"no longer {verb}"
        yield f"{listed(subjects)} {verb} {objects}{f', {why}' if why and not ended else ''}"


def _found(state: State, event: e.Related | e.Unrelated) -> list[Relation]:
    said = state.relations_of(event.subject)
    return [r for r in said if r.kind == event.kind and r.joins(event.subject, event.object)][-1:]


def _records(events: Sequence[e.Event]) -> bool:
    return not all(isinstance(event, e.NamesDismissed | e.FactsDismissed | e.PassageClosed) for event in events)


def history_lines(before: State, after: State, events: Sequence[e.Event]) -> list[str]:
    lines: list[str] = []
    begun: list[Relation] = []
    parties: list[Party] = []
    for event in events:
        match event:
            case e.EntryAdopted():
                lines.append(f"{after.things[event.thing].name} is now one of the Created.")
            case e.ThingMade(made) if made.was_entry is not None:
                lines.append(f"{made.name} was in the lore already, and keeps its history.")
            case e.EntryClassed():
                lines.append(f"{after.things[event.thing].name} is {a(event.noun or event.entry)}.")
            case e.ThingDescribed():
                name = after.things[event.thing].name
                whose = f"the flaw of {name}" if event.aspect == "flaw" else name
                lines.append(f"{whose}: “{event.text}”." if event.text else "")
            case e.NamesDismissed() | e.FactsDismissed() if event is events[-1] and not _records(events):
                lines.append("that is left out of the lore.")
            case e.Pinned():
                lines.append(f"{after.things[event.thing].name} is {'moved on' if event.point else 'left to'} the map.")
            case e.Unrelated(mistaken=True):
                lines += [f"struck from the record: {line}." for line in statements(before, _found(before, event))]
            case e.Related(replaces=int(old)) if old < len(before.relations):
                wrong = before.relations[old]
                lines += [f"corrected: it is not so that {line}." for line in statements(before, [wrong])]
                begun += _found(after, event)
            case e.Related() | e.Unrelated():
                begun += _found(after, event) if isinstance(event, e.Related) else []
                parties += (event.subject, event.object)
    ended = {r.id: r for party in parties for r in before.ties(party) if after.relations[r.id].until}
    ended = {id: r for id, r in ended.items() if not is_hidden(after, r) or any(is_hidden(after, x) for x in begun)}
    lines += [f"{line.rstrip('.')}." for line in statements(after, list(dict.fromkeys(begun)))]
    lines += [f"{line}." for line in statements(after, list(ended.values()), ended=True)]
    if new := [event.thing for event in events if isinstance(event, e.EntryMade) and event.thing.name != FORGOTTEN]:
        entries = "; ".join(f"{thing.name}, {a(thing.noun or str(thing.entry))}" for thing in new)
        lines.append(f"new in the lore: {entries}.")
    if (passed := after.year - before.year) > 0:
        lines.append(f"{passed:,} {'year passes' if passed == 1 else 'years pass'}: it is year {after.year:,}.")
    elif passed or any(isinstance(event, e.YearsPassed) for event in events):
        lines.append(
            f"it is year {after.year:,}." if passed else f"the telling counted those: it is year {after.year:,}."
        )
    return lines
