"""Taking back corrections, returns and secrets. A correction is taken back by another."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.correcting.things import correct_all
from companion.rules.decide.draft import rule_on
from companion.rules.decide.retracting.reversal import Reversal, reverse
from companion.rules.history import Party
from companion.rules.secrets import is_concealed

_CORRECTED = ("maker", "kind", "cost", "target", "place")


def things_as_they_were(r: Reversal, events: Sequence[e.Event]) -> None:
    """Takes back all of a step's corrections to things at once, as correcting half a purchase would break C9."""
    olds = [r.was.things[event.thing] for event in events if isinstance(event, e.ThingCorrected)]
    r.unchanged(lambda state: [getattr(state.things[x.id], key) for x in olds for key in (*_CORRECTED, "withdrawn")])
    r.needs(not any(r.now.things[id].withdrawn for x in olds for id in (x.target, x.place) if id is not None))
    r.needs(all(x.maker.role != "deity" or r.now.deities[x.maker.id].thing in (None, x.id) for x in olds))
    r.needs(not any(x.maker.role == "deity" and r.now.deities[x.maker.id].withdrawn for x in olds))
    for old in (x for x in olds if x.place is None):
        for home in (
            x
            for x in r.now.relations_of(Party("thing", old.id))
            if len(r.was.relations) <= x.id < len(r.became.relations)
        ):
            r.draft.add(e.Unrelated(home.kind, home.subject, home.object, mistaken=True))
    correct_all(r.draft, [replace(r.now.things[x.id], **{key: getattr(x, key) for key in _CORRECTED}) for x in olds])


@reverse.register
def _noun(event: e.NounCorrected, r: Reversal) -> None:
    r.unchanged(lambda state: state.things[event.thing].noun)
    r.draft.add(e.NounCorrected(event.thing, r.was.things[event.thing].noun))


@reverse.register
def _award(event: e.AwardCorrected, r: Reversal) -> None:
    r.unchanged(lambda state: state.awards[event.award])
    old = r.was.awards[event.award]
    deity = next((x.name for x in r.was.deities if x.award == old.id and not x.withdrawn), "")
    rule_on(c.CorrectAward(old.id, old.god, old.kind, old.points, deity), r.draft)


@reverse.register
def _passage(event: e.PassageCorrected, r: Reversal) -> None:
    if event.passage < len(r.start.passages):  # or else it goes with its passage
        r.unchanged(lambda state: (x := state.passages[event.passage]) and (x.kind, x.god, x.things, x.secret))
        old = r.was.passages[event.passage]
        r.draft.add(e.PassageCorrected(old.id, old.kind, old.god, old.things))


@reverse.register
def _risen(event: e.Risen, r: Reversal) -> None:
    old, party = r.was.things[event.thing], Party("thing", event.thing)
    r.unchanged(
        lambda state: (state.things[old.id].fate, state.things[old.id].withdrawn, state.rolls[-1:], state.fights[-1:])
    )
    r.needs(old.standing or all(tie.id < len(r.became.relations) for tie in r.now.ties(party)))
    if old.defeated:
        r.draft.add(e.ThingRestored(old.id, old.twisted, old.twisted_by, True, old.fate, old.fate_era))
    else:
        r.draft.add(e.FateMet(old.id, old.fate or "destroyed", falls=not old.standing))
    if "fate" in old.secrets:
        r.draft.add(e.Concealed("fate", old.id))


@reverse.register
def _concealed(event: e.Concealed, r: Reversal) -> None:
    if is_concealed(r.now, c.Conceal(event.what, event.id)) == event.secret:
        r.draft.add(replace(event, secret=not event.secret))


@reverse.register
def _campaign_placed(event: e.CampaignPlaced, r: Reversal) -> None:
    r.unchanged(lambda state: state.campaign_start)
    r.draft.add(e.CampaignPlaced(r.was.campaign_start))


@reverse.register
def _facts_dismissed(event: e.FactsDismissed, r: Reversal) -> None:
    if event.roll < len(r.now.rolls):
        r.draft.add(replace(event, dismissed=not event.dismissed))
