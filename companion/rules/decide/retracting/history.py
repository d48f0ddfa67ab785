"""Taking back what was recorded of history: relations, descriptions, places on the map and years."""

from companion.rules import events as e
from companion.rules.commands import CorrectRelation
from companion.rules.decide.draft import rule_on
from companion.rules.decide.retracting.reversal import Reversal, reverse
from companion.rules.history import Party


def restore_ties(r: Reversal, party: Party) -> None:
    """Restores a party's relations that the event ended, unless either side has fallen since."""
    ended = (r.now.relations[tie.id] for tie in r.was.ties(party) if r.became.relations[tie.id].until)
    back = [tie for tie in ended if tie.until and not tie.withdrawn]
    if ids := tuple(tie.id for tie in back if r.now.stands(tie.subject) and r.now.stands(tie.object)):
        r.draft.add(e.RelationsRestored(ids))


def strike_new(r: Reversal) -> None:
    """The relation that the event began, if it began one. What that displaced comes back by itself."""
    for new in r.now.relations[len(r.was.relations) : len(r.became.relations)]:
        if not new.withdrawn:
            alike = [x for x in r.now.relations_of(new.subject) if x.kind == new.kind]
            r.needs([x.id for x in alike if x.joins(new.subject, new.object)][-1] == new.id)
            r.draft.add(e.Unrelated(new.kind, new.subject, new.object, mistaken=True))


@reverse.register
def _related(event: e.Related, r: Reversal) -> None:
    if event.replaces is None:
        strike_new(r)
        return
    old, new = r.was.relations[event.replaces], len(r.was.relations)
    r.needs(new < len(r.became.relations) and "carries" not in (old.kind, event.kind))
    r.unchanged(lambda state: state.relations[new])
    rule_on(CorrectRelation(new, old.kind, old.subject, old.object, old.why), r.draft)


@reverse.register
def _unrelated(event: e.Unrelated, r: Reversal) -> None:
    r.unchanged(lambda state: [list(state.relations_of(party)) for party in (event.subject, event.object)])
    if not event.mistaken:
        restore_ties(r, event.subject)
        return
    old = [x for x in r.was.relations_of(event.subject) if r.became.relations[x.id].withdrawn and not x.until]
    for relation in old:
        r.draft.add(e.Related(relation.kind, relation.subject, relation.object, relation.why))
        if relation.secret:
            r.draft.add(e.Concealed("relation", len(r.now.relations) - 1))


@reverse.register
def _described(event: e.ThingDescribed, r: Reversal) -> None:
    if not r.now.things[event.thing].withdrawn:
        r.unchanged(lambda state: getattr(state.things[event.thing], event.aspect))
        old = getattr(r.was.things[event.thing], event.aspect)
        r.draft.add(
            e.ThingDescribed(event.thing, old, event.aspect)
            if old
            else e.DescriptionWithdrawn(event.thing, event.aspect)
        )
        if event.aspect == "description" and event.aspect in r.was.things[event.thing].secrets:
            r.draft.add(e.Concealed(event.aspect, event.thing))


@reverse.register
def _classed(event: e.EntryClassed, r: Reversal) -> None:
    r.unchanged(lambda state: (state.things[event.thing].entry, state.things[event.thing].noun))
    old = r.was.things[event.thing]
    r.draft.add(e.EntryClassed(old.id, old.entry or event.entry, old.noun))


@reverse.register
def _pinned(event: e.Pinned, r: Reversal) -> None:
    r.unchanged(lambda state: state.things[event.thing].pin)
    r.draft.add(e.Pinned(event.thing, r.was.things[event.thing].pin))


@reverse.register
def _years_passed(event: e.YearsPassed, r: Reversal) -> None:
    r.draft.add(e.YearsWithdrawn(len(r.was.spans)))


@reverse.register
def _names_dismissed(event: e.NamesDismissed, r: Reversal) -> None:
    r.draft.add(e.NamesDismissed(event.passage, dismissed=not event.dismissed))
