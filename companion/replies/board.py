"""The game as lines for a terminal."""

from companion.english.wording import listed
from companion.files import printable
from companion.replies.answers import where_things_stand
from companion.replies.narration import narrate
from companion.replies.workings import ledger_cause, standing_words
from companion.rules.pieces import God
from companion.rules.state import State
from companion.store.snapshot import Snapshot


def god_line(state: State, god: God) -> str:
    parts = [standing_words(state, god) if state.setup.has_points else god.name]
    if state.setup.has_shadows:
        parts.append(f"Meddlers: {', '.join(state.meddlers[id].name for id in god.meddlers) or 'none'}")
    return " · ".join(parts + [god.presence] * (god.presence != "here"))


def heading(state: State) -> str:
    setup = state.setup
    facts = [setup.world, f"{setup.rules} rules", setup.scale and f"{setup.scale} scale", setup.variant]
    return " · ".join(fact for fact in facts if fact)


def board(state: State) -> list[str]:
    lines = [heading(state), where_things_stand(state), *(f"  {god_line(state, god)}" for god in state.gods)]
    if winners := state.winners():
        lines.append(f"Won by {listed(god.name for god in winners)}.")
    return [printable(line) for line in lines]


def history(snapshot: Snapshot) -> list[str]:
    lines, place = [], ""
    for step in snapshot.steps:
        here = f"Era {step.before.era}" + f", turn {step.before.turn}" * step.before.setup.has_points
        lines += [here] * (here != place)
        lines.append(printable(f"{step.entries[0]:>6}  {narrate(step.before, step.events)}"))
        place = here
    return lines or ["Nothing has happened yet."]


def ledger(state: State, god: God) -> list[str]:
    rows = [line for line in state.ledger if line.god == god.id]
    lines = [f"  turn {row.turn:<3} {row.change:>+6} {row.balance:>6}  {ledger_cause(state, row)}" for row in rows]
    return [printable(line) for line in (standing_words(state, god), *lines)]
