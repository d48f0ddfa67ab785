"""A line for each event that puts a record right, or keeps or reveals a secret."""

from companion.english.wording import a, is_plural, listed
from companion.replies.secrets import secret_line
from companion.rules import events as e
from companion.rules.commands import Conceal
from companion.rules.state import State


def _thing(event: e.ThingCorrected, before: State) -> str:
    old, changes = before.things[event.thing], []
    if event.maker != old.maker:
        changes.append(f"was made by {before.maker_name(event.maker)}, not {before.maker_name(old.maker)}")
    if event.kind != old.kind:
        changes.append(f"is {a(str(event.kind))}" + (f", not {a(old.kind)}" if old.kind else ""))
    if event.cost != old.cost:
        changes.append(f"cost {event.cost}, not {old.cost}")
    if event.target not in (old.target, event.place) and event.target is not None:
        changes.append(f"is for {before.things[event.target].name}")
    return f"corrected: {old.name} {listed(changes) if len(changes) < 2 else '; it '.join(changes)}." if changes else ""


def correction_line(event: e.Event, before: State, after: State) -> str:
    match event:
        case e.ThingCorrected():
            return _thing(event, before)
        case e.NounCorrected() if event.noun:
            return f"{after.things[event.thing].name}: “{event.noun}”."
        case e.AwardCorrected():
            old, god = before.awards[event.award], after.gods[event.god].name
            whose = "" if old.god == event.god else f"{before.gods[old.god].name}'s "
            was = f"{whose}{old.points} for {old.kind}"
            return f"corrected: {god} gets {event.points} for {event.kind}, in place of {was}."
        case e.Risen():
            thing = before.things[event.thing]
            if event.mistaken:
                return f"corrected: that fate never befell {thing.name}."
            is_, stands = ("are", "stand") if is_plural(thing.name, thing.kind) else ("is", "stands")
            return f"{thing.name} {is_} free of that fate." if thing.standing else f"{thing.name} {stands} again."
        case e.CampaignPlaced() if event.thing is not None:
            return f"the campaign starts in {after.things[event.thing].name}."
        case e.Concealed():
            line = secret_line(after, Conceal(event.what, event.id)).rstrip(".")
            return f"{'secret' if event.secret else 'revealed'}: {line}."
    return ""
