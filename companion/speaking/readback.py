"""A move's events in the fewest words that let the table notice a mistake."""

from collections.abc import Sequence

from companion.english.wording import a, counted, listed
from companion.replies.narration import narrate
from companion.rules import events as e
from companion.rules.apply import apply
from companion.rules.pieces import ShadowRoll, Thing
from companion.rules.state import State

_MOST_NAMES = 4


def read_back(before: State, events: Sequence[e.Event]) -> str:
    """Empty if a chime says enough. Events that have no short form are told as the screen tells them."""
    lines: list[str] = []
    untold: list[e.Event] = []
    state = start = before
    for event, following in zip(events, [*events[1:], None], strict=True):
        after = apply(state, event)
        line = _short(event, state, after, following)
        if line is None:
            untold.append(event)
        else:
            lines += [narrate(start, untold), line]
            untold, start = [], after
        state = after
    return " ".join(filter(None, [*lines, narrate(start, untold)]))


def _short(event: e.Event, before: State, after: State, following: e.Event | None) -> str | None:
    match event:
        case e.ThingMade(thing) if thing.cost and not thing.age:
            if isinstance(following, e.ThingMade) and following.thing.purchase == thing.purchase:
                return ""
            return _purchase(after, [after.things[id] for id in range(thing.purchase, thing.id + 1)])
        case e.Awarded(award) if award.source != "rest":
            return f"{after.gods[award.god].name}, {award.points} for {award.kind}."
        case e.TurnEnded():
            return _turn(before, after)
        case e.PassageOpened(passage):
            teller = passage.god if passage.kind == "myth" else None
            return "" if teller is None else f"{after.gods[teller].name}'s myth."
        case e.WordsAdded() | e.PassageClosed():
            return "" if isinstance(event, e.WordsAdded) or before.passages[-1].text else "Nothing was written down."
        case e.GoalStated(text=text) if text:
            roll = after.rolls[event.roll]
            return "Dice?" if roll.god_goal and roll.shadow_goal and not roll.fallen and not following else ""
        case e.DieFell():
            return "" if isinstance(following, e.DieFell) else _dice(after.rolls[-1])
        case e.Meddled():
            god, meddler = after.gods[event.god], after.meddlers[event.meddler]
            return f"{god.name} plays {meddler.name}. Throw the {event.side} die again."
        case e.PhaseBegan() if event.phase == "era telling":
            return "The era's rolls are done." + " The GM may tell the era." * after.setup.gm
    return None


def _purchase(state: State, things: Sequence[Thing]) -> str:
    first, names = things[0], [thing.name for thing in things if thing.named]
    what = counted(len(things), first.kind or "thing") if len(things) > 1 else a(first.kind or "thing")
    if first.target not in (None, first.place) and first.target is not None:
        what += f" {'on' if first.kind in ('curse', 'protection') else 'for'} {state.things[first.target].name}"
    if first.place is not None:
        what += f" in {state.things[first.place].name}"
    line = ", ".join(filter(None, [listed(names, most=_MOST_NAMES), what, str(first.cost * len(things))]))
    maker = state.maker_name(first.maker)
    if first.maker.role != "god":
        return f"{line}, by {maker}."
    return f"{line}. {maker} has {state.gods[first.maker.id].points}."


def _turn(before: State, after: State) -> str:
    """Balances are left out: each was read back with its purchase, and anyone may ask."""
    if after.turn == before.turn:
        return f"Turn {before.turn} ends."
    resting = [god.name for god in after.gods if after.turn in god.forced_rests]
    deities = [deity for deity in after.deities if deity.turn == after.turn and not deity.withdrawn]
    lines = [f"{listed(resting)} must rest."] * bool(resting) + [f"{d.name} has {d.budget} to spend." for d in deities]
    return " ".join([f"Turn {after.turn}.", *lines])


def _dice(roll: ShadowRoll) -> str:
    if not roll.winner:
        return f"God {roll.god_die}. And the Shadow?" if roll.god_die else f"Shadow {roll.shadow_die}. And the god?"
    modifier = f" {'plus' if roll.modifier > 0 else 'minus'} {abs(roll.modifier)}" * bool(roll.modifier)
    winner = "god" if roll.winner == "god" else "Shadow"
    return f"God {roll.god_die}{modifier}, Shadow {roll.shadow_die}. The {winner} wins."
