"""Taking back what was done to the Created: their making, prices, fates and fights."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.commands import RETRACTED, CorrectPrice
from companion.rules.decide.draft import rule_on
from companion.rules.decide.mending import dependant, withdraw_myths
from companion.rules.decide.retracting.history import restore_ties, strike_new
from companion.rules.decide.retracting.reversal import Reversal, reverse
from companion.rules.history import Party
from companion.rules.pieces import Thing


def restored(thing: Thing) -> e.ThingRestored:
    return e.ThingRestored(thing.id, thing.twisted, thing.twisted_by, thing.defeated, thing.fate, thing.fate_era)


@reverse.register
def _made(event: e.ThingMade | e.EntryMade, r: Reversal) -> None:
    thing = r.now.things[event.thing.id]
    r.needs(not any(later.was_entry == thing.id for later in r.now.world()))
    if not thing.withdrawn:
        r.needs(not dependant(r.now, thing) and (thing.foretold_by is None or thing.standing))
        r.needs(all(tie.id < len(r.became.relations) for tie in r.now.relations_of(Party("thing", thing.id))))
        r.draft.add(e.ThingWithdrawn(thing.id))
        withdraw_myths(r.draft, {thing.id})


@reverse.register
def _priced(event: e.PriceCorrected, r: Reversal) -> None:
    r.unchanged(lambda state: state.things[event.thing].cost)
    rule_on(CorrectPrice(event.thing, r.was.things[event.thing].cost, RETRACTED), r.draft)


@reverse.register
def _befell(event: e.FateMet | e.Twisted, r: Reversal) -> None:
    old = r.was.things[event.thing]
    r.needs(not r.now.things[old.id].withdrawn)
    r.unchanged(lambda state: (restored(state.things[old.id]), state.things[old.id].standing))
    r.draft.add(restored(old))
    restore_ties(r, Party("thing", old.id))
    for artefact in (old, *r.was.carried_by(old.id)):
        dropped = r.now.things[artefact.id]
        free = dropped.standing and dropped.bearer is None
        if free and artefact.bearer is not None and r.now.things[artefact.bearer].standing:
            r.draft.add(e.Handed(artefact.id, artefact.bearer))


@reverse.register
def _handed(event: e.Handed, r: Reversal) -> None:
    old = r.was.things[event.artefact].bearer
    r.unchanged(lambda state: (state.things[event.artefact].bearer, state.things[event.artefact].standing))
    fought = (f for fight in r.now.fights[len(r.was.fights) :] for f in fight.attackers + fight.defenders)
    r.needs(not any(fighter.what == "thing" and fighter.id in (old, event.bearer) for fighter in fought))
    r.needs(old is None or r.now.things[old].standing)
    strike_new(r)
    restore_ties(r, Party("thing", event.artefact))
    r.draft.add(e.Handed(event.artefact, old))


@reverse.register
def _decided(event: e.FightDecided, r: Reversal) -> None:
    """The whole fight goes, since its dice may have been thrown in a step of their own."""
    fight = r.became.fights[-1]
    r.unchanged(lambda state: (state.turn, state.fights[-1:]))
    if (leader := fight.attackers[0]).what == "god":
        awards = r.now.awards_of(r.now.gods[leader.id], fight.turn)
        r.needs(not any(award.kind == "slaying" and award.id >= len(r.was.awards) for award in awards))
    for id in (fighter.id for fighter in fight.attackers + fight.defenders if fighter.what == "thing"):
        if r.became.things[id].defeated != r.was.things[id].defeated:
            r.needs(r.now.things[id].defeated)
            r.draft.add(restored(replace(r.now.things[id], defeated=False)))
    r.draft.add(e.FightWithdrawn())


@reverse.register
def _fought(event: e.FightBegan | e.FightThrown, r: Reversal) -> None:
    fight = r.became.fights[-1]
    if e.FightWithdrawn() not in r.draft.events and fight.id < len(r.now.fights):
        r.unchanged(lambda state: state.fights[-1])
        r.draft.add(e.FightCancelled())
