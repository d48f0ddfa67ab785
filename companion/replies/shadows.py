"""A line for each event of Shadows: rolls, Meddlers and eras."""

from companion.english.wording import listed
from companion.replies.workings import modifier_working, roll_working
from companion.rules import events as e
from companion.rules.pieces import ShadowRoll
from companion.rules.state import State


def _called(state: State, roll: ShadowRoll) -> str:
    god = state.gods[roll.god].name
    if roll.prophet is not None:
        return f"{god} rolls for the Prophecy of {roll.prophecy}, with {state.meddlers[roll.prophet].name} as Prophet."
    return f"{god} rolls for how the world changes." if roll.ends_era else f"Shadow Roll for {god}."


def roll_line(event: e.Event, before: State, after: State, following: e.Event | None) -> str:
    roll = after.rolls[-1] if after.rolls else None
    match event:
        case e.RollCalled():
            return _called(after, event.roll)
        case e.RollAimed() if event.thing is not None:
            return f"it is {'to destroy' if event.destroy else 'over'} {after.things[event.thing].name}."
        case e.ProphetNamed():
            return f"{after.meddlers[event.meddler].name} will be the Prophet."
        case e.GoalStated():
            whose = f"the {'god' if event.side == 'god' else 'Shadow'}'s goal"
            goal = after.rolls[event.roll].goal(event.side)
            return f"{whose}: “{goal}”." if goal else f"{whose} is to be said again."
        case e.HelpersSet() if roll:
            return f"modifier {roll.modifier:+d}" + (f" ({modifier_working(after, roll)})." if roll.helpers else ".")
        case e.DieFell() if roll and not isinstance(following, e.DieFell):
            return roll_working(after, roll) if roll.winner else f"the {event.side} die shows {event.face}."
        case e.Meddled() if roll:
            name = after.meddlers[event.meddler].name
            known = any(p.meddler == event.meddler and p.kind == "origin" and p.text for p in after.passages)
            told = f'"{name}\'s story"' + f' and "{name}\'s origin"' * (not known)
            giver, roller = after.gods[event.god].name, after.gods[roll.god].name
            prompt = "" if isinstance(following, e.PassageOpened) else f" Tell {told} when you like."
            return f"{giver} hands {name} to {roller}: throw the {event.side} die again.{prompt}"
        case e.RollSettled() if roll:
            winner = after.gods[roll.god].name if roll.winner == "god" else after.shadow_name(roll.god)
            return f"settled: {winner} wins, wanting “{roll.winning_goal}”."
        case e.RollCancelled():
            return "the roll is cancelled" + (", and its Meddlers go back." if before.rolls[-1].meddlings else ".")
        case e.PhaseBegan():
            if event.phase == "era rolls":
                return f"era {after.era} is ending."
            free = listed(thing.name for thing in after.untouched()) or "nothing"
            return f"the era's rolls are done. The GM may tell the era, add to the Created, or destroy: {free}."
        case e.EraBegan():
            return f"era {after.era} begins."
    return ""
