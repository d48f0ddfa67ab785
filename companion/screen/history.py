"""The History tab: each step in words, with what of it can be corrected."""

from collections.abc import Iterator

from companion.replies.narration import narrate, without_balances
from companion.rules import events as e
from companion.rules.state import State
from companion.rules.wording import capital
from companion.screen import editing
from companion.screen.stage import View
from companion.store.snapshot import Snapshot, Step, taken_back, to_undo

_MOST_FIXES = 6  # a purchase may hold a thousand things, and the Correct tab finds them all


class History:
    """Each step is narrated once, and dropped as soon as it is out of view."""

    def __init__(self) -> None:
        self._told: dict[int, tuple[Step, str]] = {}  # the step is kept so that its id stays its own

    def rows(self, snapshot: Snapshot, count: int) -> list[View]:
        """The latest ``count`` steps, the last first."""
        steps, gone = snapshot.steps, taken_back(snapshot)
        shown = range(len(steps))[::-1][:count]
        told, self._told = self._told, {}
        originals = {by: steps[at] for at, by in gone.items()}

        def words(at: int, step: Step) -> str:
            if old := originals.get(at):
                return f"Taken back: {without_balances(old.before, old.events)}"
            self._told[id(step)] = told.get(id(step)) or (step, narrate(step.before, step.events))
            return self._told[id(step)][1]

        def row(at: int, step: Step) -> View:
            fixes = () if at in gone or at in originals else filter(None, _fixes(snapshot.state, step))
            return {
                "step": at,
                "entry": step.entries[0],
                "era": step.before.era,
                "turn": step.before.turn,
                "text": words(at, step),
                "gone": at in gone,
                "undo": step is to_undo(snapshot, beside=True),
                "fixes": list({fix["label"]: fix for fix in fixes}.values())[:_MOST_FIXES],
            }

        return [row(at, steps[at]) for at in shown]


def _fix(label: str, item: View | None) -> View | None:
    return item and {"label": capital(label), "item": {key: item.get(key) for key in ("what", "id", "side")}}


def _fixes(state: State, step: Step) -> Iterator[View | None]:
    roll = len(step.before.rolls) - 1
    for event in step.events:
        match event:
            case e.ThingMade(made) | e.EntryMade(made):
                thing = state.things[made.id]
                yield _fix(f"rename {thing.name}", editing.name(state, "thing", thing.id))
                if thing.kind in state.book.kinds and not state.book.kinds[thing.kind].fixed:
                    yield _fix("price", editing.price(thing))
            case e.PriceCorrected(thing=id):
                yield _fix("price", editing.price(state.things[id]))
            case e.Renamed(what, id) if id < len(state.pieces(what)):
                yield _fix("name", editing.name(state, what, id))
            case e.Awarded(award):
                yield _fix(f"points for {award.kind}", editing.amount(state, state.awards[award.id]))
            case e.WordsAdded(passage=id) | e.Reworded(passage=id):
                yield _fix("words", editing.text(state, state.passages[id]))
            case e.GoalStated(id, side) if _stands(state, step, id):
                yield _fix(f"the {side}’s goal", editing.goal(state, state.rolls[id], side))
            case e.DieFell(side) if _stands(state, step, roll):
                yield _fix(f"the {side} die", editing.die(state, state.rolls[roll], side))
            case e.DieCorrected(id, side) if _stands(state, step, id):
                yield _fix(f"the {side} die", editing.die(state, state.rolls[id], side))


def _stands(state: State, step: Step, roll: int) -> bool:
    return roll < min(len(state.rolls), len(step.before.rolls)) and state.rolls[roll].is_same(step.before.rolls[roll])
