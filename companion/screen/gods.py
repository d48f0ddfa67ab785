"""The gods' cards."""

from companion.picture import colour, initials
from companion.replies.hints import whose_go
from companion.rules.pieces import God
from companion.rules.state import State
from companion.screen.stage import View
from companion.store.snapshot import Snapshot


def gods_view(snapshot: Snapshot) -> list[View]:
    state, (up, doing) = snapshot.state, who_is_up(snapshot)
    marks = initials(god.name for god in state.gods)
    waiting = [d for d in state.deities if d.turn >= state.turn and d.thing is None and not (d.withdrawn or state.over)]
    return [
        {
            "id": god.id,
            "name": god.name,
            "mark": marks[god.name],
            "colour": colour(god.id),
            "player": god.player,
            "title": god.title,
            "portfolio": god.portfolio,
            "up": god.id == up,
            "standing": doing if god.id == up else _standing(state, god),
            "points": god.points,
            "coming": state.coming(god),
            "rest_point": state.book.awards["rest"].least if _rests(state, god) else 0,
            "reward": god.reward,
            "penalty": god.penalty,
            "rests_owed": state.rests_owed(god),
            "deities": [
                {"name": deity.name, "budget": deity.budget, "now": deity.turn == state.turn}
                for deity in waiting
                if deity.god == god.id
            ],
            "meddlers": [state.meddlers[id].name for id in god.meddlers],
        }
        for god in state.gods
    ]


def who_is_up(snapshot: Snapshot) -> tuple[int | None, str]:
    """The one god that the table is waiting on, if there is one, and what it is doing."""
    state = snapshot.state
    if passage := state.open_passage:
        return passage.god if passage.kind == "myth" else None, "is telling"
    if roll := state.open_roll:
        return roll.god, "is rolling"
    if (fight := state.open_fight) and fight.attackers[0].what == "god":
        return fight.attackers[0].id, "is fighting"
    go, waiting = whose_go(snapshot), state.yet_to_act()
    if go and (go in waiting or not state.setup.has_points):
        return go.id, "is up"
    return waiting[0].id if len(waiting) == 1 and state.phase == "play" else None, "is up"


def _rests(state: State, god: God) -> bool:
    """C13: it is sure of the point for resting when this turn ends."""
    playing = state.setup.has_points and state.phase == "play" and not state.over
    if not playing or god.presence == "left" or state.has_acted(god, state.turn):
        return False
    return god.presence == "away" or state.turn in god.forced_rests or god.go(state.turn).rested


def _standing(state: State, god: God) -> str:
    if god.presence != "here":
        return god.presence
    if state.phase == "era rolls":
        return "has rolled" if any(roll.god == god.id for roll in state.era_rolls()) else "to roll"
    if state.over or state.phase != "play" or not state.setup.has_points:
        return "winner" if god in state.winners() else ""
    if state.has_acted(god, state.turn):
        return "has acted"
    if state.turn in god.forced_rests:
        return "must rest"
    return "rests" if god.go(state.turn).rested else "to act"
