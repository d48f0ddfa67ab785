"""A line for each event of Creation: things, points and fights."""

from collections.abc import Sequence

from companion.english.wording import a, counted, listed
from companion.replies.workings import fight_working, side_names, toll_words
from companion.rules import events as e
from companion.rules.pieces import Award, Thing
from companion.rules.state import State


def _made(state: State, things: Sequence[Thing]) -> str:
    first, maker = things[0], state.maker_name(things[0].maker)
    names = listed(thing.name for thing in things if thing.named)
    if first.foretold_by is not None:
        prophet = state.meddlers[state.rolls[first.foretold_by].prophet or 0].name
        return f"{first.name} is foretold, and {prophet} leaves play as its Prophet."
    if first.kind == "decree":
        return f"{maker} decrees that {first.text.rstrip('.')}. It is known as {first.name}."
    what = counted(len(things), first.kind or "thing") if len(things) > 1 else a(first.kind or "thing")
    if first.age:
        line = f"{maker} advances the world to {things[-1].name}"
    else:
        line = f"{maker} creates {f'{names}, {what}' if names and first.kind else names or what}"
    implied = first.place is not None and first.kind in ("landmark", "ecosystem")
    if first.target not in (None, first.place) and first.target is not None and not implied:
        line += f" {'on' if first.kind in ('curse', 'protection') else 'for'} {state.things[first.target].name}"
    if first.place is not None:
        line += f" in {state.things[first.place].name}"
    if not first.cost:
        return line + "."
    left = f": {state.gods[first.maker.id].points} left" if first.maker.role == "god" else ""
    return f"{line}, for {first.cost * len(things)}{left}."


def _awarded(state: State, award: Award) -> str:
    if award.source == "rest":
        return ""
    why = {"share": "as the creature's maker", "challenge": "for beating a god"}.get(award.source, f"for {award.kind}")
    when = f" in turn {award.turn}, at once" if award.turn < state.turn or state.over else ", at the turn's end"
    return f"{state.gods[award.god].name} gets {award.points} {why}{when}."


def points_line(event: e.Event, before: State, after: State, following: e.Event | None) -> str:
    match event:
        case e.RestDeclared():
            return f"{after.gods[event.god].name} {'rests' if event.resting else 'does not rest'}."
        case e.Awarded():
            return _awarded(after, event.award)
        case e.AwardWithdrawn() if before.awards[event.award].source != "rest":
            old = before.awards[event.award]
            return f"{before.gods[old.god].name}'s earlier {old.points} for {old.kind} is taken back."
        case e.TollSet():
            name = after.gods[event.god].name
            is_new = all((t.cause, t.id) != (event.toll.cause, event.toll.id) for t in before.gods[event.god].tolls)
            if event.toll.penalty or any(turn > after.turn for turn in event.toll.rests):
                return f"it costs {name} {toll_words(event.toll)}{'' if is_new else ' instead'}."
            god = after.gods[event.god]
            return f"waived: {name} has penalty {god.penalty} and owes {counted(after.rests_owed(god), 'rest')}."
        case e.DeityBorn(deity):
            return f"{deity.name} is born, with {deity.budget} to spend on one thing in turn {deity.turn}."
        case e.Rewarded():
            return f"{after.gods[event.god].name} now has {counted(after.gods[event.god].reward, 'reward point')}."
        case e.BalanceCorrected():
            god = after.gods[event.god]
            return (
                f"{god.name}'s balance goes from {god.points - event.change} to {god.points}, because {event.reason}."
            )
        case e.PriceCorrected():
            thing = before.things[event.thing]
            left = f": {after.gods[thing.maker.id].points} left" if thing.maker.role == "god" else ""
            return f"{thing.name} cost {event.price}, not {thing.cost}, because {event.reason}{left}."
        case e.TurnEnded():
            return _turn_ended(before, after)
        case e.GameEnded():
            winners = [god.name for god in after.winners()]
            score = "points spent" if after.setup.victory == "spent" else "reward points"
            won = (
                f" {listed(winners)} {'wins' if len(winners) == 1 else 'share the win'} on {score}." if winners else ""
            )
            return f"the game is over.{won}"
    return ""


def _turn_ended(before: State, after: State) -> str:
    balances = [
        f"{new.name} {new.points}" + (f" (+{new.points - old.points})" if new.points != old.points else "")
        for old, new in zip(before.gods, after.gods, strict=True)
        if new.presence != "left"
    ]
    line = f"turn {before.turn} ends: {', '.join(balances)}."
    if after.turn == before.turn:
        return line
    if resting := [god.name for god in after.gods if after.turn in god.forced_rests]:
        line += f" {listed(resting)} must rest."
    deities = [deity for deity in after.deities if deity.turn == after.turn and not deity.withdrawn]
    return line + "".join(f" {deity.name} has {deity.budget} to spend." for deity in deities)


def world_line(event: e.Event, before: State, after: State, following: e.Event | None) -> str:
    match event:
        case e.ThingMade(thing) if not (
            isinstance(following, e.ThingMade) and following.thing.purchase == thing.purchase
        ):
            return _made(after, [after.things[id] for id in range(thing.purchase, thing.id + 1)])
        case e.ThingWithdrawn() if not isinstance(following, e.ThingWithdrawn):
            thing = before.things[event.thing]
            left = f": {after.gods[thing.maker.id].points} left" if thing.cost and thing.maker.role == "god" else ""
            if thing.is_entry:
                return f"the entry for {thing.name} is taken back."
            return f"the {'purchase' if thing.cost else 'making'} of {thing.name} is taken back{left}."
        case e.FateMet():
            return f"the fate of {before.things[event.thing].name}: {event.fate}."
        case e.Twisted():
            return f"{before.things[event.thing].name} is twisted."
        case e.Handed():
            bearer = "nobody" if event.bearer is None else before.things[event.bearer].name
            return f"{bearer} carries {before.things[event.artefact].name}."
        case e.FightBegan(fight) if fight.dice_needed:
            dice = listed(f"d{sides}" for sides in fight.dice_needed)
            return f'{fight_working(after, fight)}. Throw a {dice}, in that order, or say "roll".'
        case e.FightThrown() if not isinstance(following, e.FightDecided):
            return f"{fight_working(after, after.fights[-1], event.dice)}: a tie, to be thrown again."
        case e.FightDecided():
            return _fight_decided(after)
        case e.FightCancelled():
            return "the fight is called off."
    return ""


def _fight_decided(state: State) -> str:
    fight = state.fights[-1]
    sums = fight_working(state, fight, fight.throws[-1] if fight.throws else ())
    if fight.outcome == "stalemate":
        return f"{sums}: a stalemate."
    winners, losers = (fight.attackers, fight.defenders)[:: 1 if fight.outcome == "won" else -1]
    line = f"{sums}: {side_names(state, winners)} {'wins' if len(winners) == 1 else 'win'}."
    if winners[0].what == "god" and losers[0].what == "thing" and not fight.throws:
        line = f"{side_names(state, winners)} beats {side_names(state, losers)}, as a god always does."
    return line + f" What becomes of {side_names(state, losers)}?" * (losers[0].what == "thing")
