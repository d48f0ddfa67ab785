"""The public ``status --json``."""

from typing import Any

from companion.rules.pieces import God, ShadowRoll, Thing
from companion.rules.state import State
from companion.store.advice import era_bases, standing_chronicles, waiting_suggestions
from companion.store.secrets import without_secrets
from companion.store.snapshot import Snapshot


def god_status(state: State, god: God) -> dict[str, Any]:
    return {
        "name": god.name,
        "player": god.player,
        "presence": god.presence,
        "points": god.points,
        "spent": god.spent,
        "awarded": state.coming(god),
        "reward": god.reward,
        "penalty": god.penalty,
        "rests_owed": state.rests_owed(god),
        "meddlers": [state.meddlers[id].name for id in god.meddlers],
    }


def thing_status(state: State, thing: Thing) -> dict[str, Any]:
    return {
        "name": thing.name,
        "kind": thing.kind,
        "maker": state.maker_name(thing.maker),
        "cost": thing.cost,
        "standing": thing.standing,
        "twisted": thing.twisted,
    }


def roll_status(state: State, roll: ShadowRoll) -> dict[str, Any]:
    return {
        "god": state.gods[roll.god].name,
        "god_goal": roll.god_goal,
        "shadow_goal": roll.shadow_goal,
        "god_die": roll.god_die,
        "shadow_die": roll.shadow_die,
        "modifier": roll.modifier,
        "winner": roll.winner,
        "settled": roll.settled,
    }


def status_of(snapshot: Snapshot) -> dict[str, Any]:
    state = snapshot.state
    bases = era_bases(without_secrets(snapshot).state, state.closed_eras)
    return {
        "world": state.setup.world,
        "rules": state.setup.rules,
        "era": state.era,
        "turn": state.turn,
        "age": state.age,
        "over": state.over,
        "winners": [god.name for god in state.winners()],
        "gods": [god_status(state, god) for god in state.gods],
        "things": [thing_status(state, thing) for thing in state.world()],
        "rolls": [roll_status(state, roll) for roll in state.rolls],
        "myths": [
            {"god": state.gods[myth.god].name, "text": myth.text}
            for myth in state.passages
            if myth.kind == "myth" and myth.god is not None and myth.text
        ],
        "suggestions": [
            {
                "god": state.gods[waiting.god].name,
                "award": waiting.suggestion.award,
                "points": waiting.suggestion.points,
                "quote": waiting.suggestion.quote,
                "source": waiting.suggestion.source,
            }
            for waiting in waiting_suggestions(snapshot)
        ],
        "chronicles": [
            {
                "era": c.era,
                "title": c.title,
                "text": c.text,
                "source": c.source,
                "stale": c.basis != bases[c.era],
                "doubts": list(c.doubts),
            }
            for c in standing_chronicles(snapshot)
        ],
    }
