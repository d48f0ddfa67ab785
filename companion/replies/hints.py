"""What can be said now."""

from companion.rules.pieces import ShadowRoll
from companion.rules.state import State
from companion.store.advice import waiting_suggestions
from companion.store.snapshot import Snapshot


def hints(snapshot: Snapshot) -> tuple[str, ...]:
    """Each as it is to be said: with the wake word, unless it is a reply that needs none."""
    state, margins = snapshot.state, snapshot.margins
    wake = state.setup.wake_word
    bare: list[str] = []
    if not margins.listening:
        woken = ["start listening"]
    elif state.open_passage:
        woken = ["go on"] * margins.paused + ["done", "forget that"]
    elif state.over:
        woken = ["read the chronicle", "recap", "undo"]
    elif state.vote:
        voted = state.vote.ayes + state.vote.noes
        name = next((god.name for god in state.present if god.id not in voted), state.gods[0].name)
        woken = [f"{name} votes yes", f"{name} votes no", "all in favour", "close the vote"]
    elif state.open_fight:
        bare, woken = ["dice " + ", ".join("…" for _ in state.open_fight.dice_needed)], ["roll", "cancel the fight"]
    elif state.open_roll:
        bare, woken = _in_a_roll(state, state.open_roll)
    elif state.phase == "era telling":
        woken = ["the GM tells the era", "the GM creates …", "what may the GM destroy", "begin the next era"]
    else:
        woken = ["accept the suggestions"] * bool(waiting_suggestions(snapshot)) + _in_play(state)
    return (*bare, *(f"{wake}, {line}" for line in woken))


def _in_a_roll(state: State, roll: ShadowRoll) -> tuple[list[str], list[str]]:
    if not (roll.god_goal and roll.shadow_goal):
        return [f"My {side} wants …" for side in ("god", "shadow") if not roll.goal(side)], ["cancel the roll"]
    if not roll.fallen:
        return ["God five, shadow three"], ["roll", "… helps the god", "… helps the shadow"]
    if not roll.winner:
        return [f"{roll.dice_awaited[0].title()} two"], ["roll"]
    other = next((god for god in state.present if god.id != roll.god and god.meddlers), None)
    meddle = (
        other and f"{other.name} meddles with {state.meddlers[other.meddlers[0]].name}, reroll the {roll.winner} die"
    )
    return [], ["settle the roll", *([meddle] if meddle else []), "undo"]


def _in_play(state: State) -> list[str]:
    last = state.gods[state.last_actor or 0]
    roll = [f"shadow roll for {last.name}"] * state.setup.has_shadows
    if not state.setup.has_points:
        return [f"{last.name} creates …", f"{last.name} decrees that …", *roll, "end the era"]
    myth = [f"{last.name} tells a myth"] * bool(last.go(state.turn).things)
    if waiting := state.yet_to_act():
        return [f"{waiting[0].name} creates a land called …", f"{waiting[0].name} rests", *myth, *roll]
    return ["end the turn", *myth, *roll, "end the era"]
