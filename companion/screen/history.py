"""The History tab: each step in words, with what of it can be corrected."""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from companion.english.wording import capital
from companion.lore.wording.lines import shortened
from companion.replies.narration import narrate, without_balances
from companion.replies.secrets import secret_line
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.history import Party
from companion.rules.pieces import Thing
from companion.rules.secrets import concealable, is_concealed, tells_a_secret
from companion.rules.state import State
from companion.screen import editing
from companion.screen.choices import choice
from companion.screen.stage import View
from companion.store.snapshot import Snapshot, Step, taken_back, to_undo

_MOST_FIXES = 20  # a purchase may hold a thousand things, and the Correct tab finds them all


class History:
    """Each step is narrated once, and dropped as soon as it is out of view."""

    def __init__(self) -> None:
        self._told: dict[int, tuple[Step, str]] = {}  # the step is kept so that its id stays its own

    def rows(self, snapshot: Snapshot, count: int, opened: int | None = None) -> list[View]:
        """The latest ``count`` steps, the last first. Only the ``opened`` one lists what of it can be corrected."""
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
            listed = at == opened and at not in gone and at not in originals
            found = chain(_fixes(snapshot.state, step), _secrecy(snapshot.state, step)) if listed else ()
            fixes = islice(filter(None, found), _MOST_FIXES)
            return {
                "step": at,
                "entry": step.entries[0],
                "era": step.before.era,
                "turn": step.before.turn,
                "text": words(at, step),
                "gone": at in gone,
                "secret": tells_a_secret(snapshot.state, step.events),
                "undo": step is to_undo(snapshot, beside=True),
                "fixes": list({fix["label"]: fix for fix in fixes}.values()),
            }

        return [row(at, steps[at]) for at in shown]


def _fix(label: str, item: View | None) -> View | None:
    return item and {"label": capital(label), "item": {key: item.get(key) for key in ("what", "id", "side")}}


def _fixes(state: State, step: Step) -> Iterator[View | None]:
    roll = len(step.before.rolls) - 1
    several = (
        sum(
            isinstance(event, e.ThingMade | e.EntryMade | e.Awarded | e.Related)
            for event in step.events
            if not getattr(event, "implied", False)
        )
        > 1
    )
    for event in step.events:
        match event:
            case e.ThingMade(made) | e.EntryMade(made):
                yield from _of_a_thing(state, state.things[made.id], several)
            case e.ThingCorrected(id) | e.EntryClassed(id) | e.ThingDescribed(id):
                yield from _of_a_thing(state, state.things[id], several)
            case e.Related(kind, subject, object, implied=False):
                alike = [x.id for x in state.relations_of(subject) if x.kind == kind and x.joins(subject, object)]
                who, whom = state.name_of(subject), state.name_of(object)
                for field, label in (("subject", f"not {who}"), ("kind", f"not “{kind}”"), ("object", f"not {whom}")):
                    yield _fix(label, choice(state, f"relation {field}", alike[-1])) if alike else None
            case e.FateMet(id) if (thing := state.things[id]).fate and not thing.withdrawn:
                fallen = (Party("thing", id),)
                yield {
                    "label": f"{capital(thing.name)} never {'fell' if not thing.standing else 'met that fate'}",
                    "order": c.Rise(fallen, mistaken=True),
                }
                yield {"label": f"Bring {thing.name} back", "order": c.Rise(fallen)}
            case e.PriceCorrected(thing=id):
                yield _fix("price", editing.price(state.things[id]))
            case e.Renamed(what, id) if id < len(state.pieces(what)):
                yield _fix("name", editing.name(state, what, id))
            case e.Awarded(award):
                yield from _of_an_award(state, award.id, several)
            case e.AwardCorrected(id):
                yield from _of_an_award(state, id, several)
            case e.WordsAdded(passage=id) | e.Reworded(passage=id) | e.PassageCorrected(passage=id):
                yield _fix("words", editing.text(state, state.passages[id]))
                yield _fix("teller", choice(state, "passage god", id))
                yield _fix("what it tells of", choice(state, "passage things", id))
            case e.GoalStated(id, side) if _stands(state, step, id):
                yield _fix(f"the {side}’s goal", editing.goal(state, state.rolls[id], side))
            case e.DieFell(side) if _stands(state, step, roll):
                yield _fix(f"the {side} die", editing.die(state, state.rolls[roll], side))
            case e.DieCorrected(id, side) if _stands(state, step, id):
                yield _fix(f"the {side} die", editing.die(state, state.rolls[id], side))


def _of_a_thing(state: State, thing: Thing, several: bool) -> Iterator[View | None]:
    of = f" of {thing.name}" if several else ""
    yield _fix(f"rename {thing.name}", editing.name(state, "thing", thing.id))
    if thing.kind in state.book.kinds and not state.book.kinds[thing.kind].fixed:
        yield _fix(f"price{of}", editing.price(thing))
    for field in ("kind", "maker", "place", "target"):
        yield _fix(f"{field}{of}", choice(state, f"thing {field}", thing.id))
    yield _fix(f"description{of}", editing.description(thing))


def _of_an_award(state: State, id: int, several: bool) -> Iterator[View | None]:
    award = state.awards[id]
    yield _fix(f"points for {award.kind}", editing.amount(state, award))
    yield _fix(f"not {award.kind}" if several else "kind", choice(state, "award kind", id))
    yield _fix(f"receiver of {award.kind}" if several else "receiver", choice(state, "award god", id))


def _secrecy(state: State, step: Step) -> Iterator[View]:
    """A button for each thing that the step recorded which can be kept secret, or is."""
    kept = [c.Conceal(event.what, event.id) for event in step.events if isinstance(event, e.Concealed)]
    told = (state.passages[event.passage] for event in step.events if isinstance(event, e.WordsAdded))
    kept += [c.Conceal("passage", note.id) for note in told if note.kind == "note" and note.text]
    parts = list(dict.fromkeys([*concealable(step.before, step.events), *kept]))
    for part in parts:
        secret = is_concealed(state, part)
        which = f": {shortened(secret_line(state, part), 40)}" if len(parts) > 1 else ""
        yield {"label": ("Reveal" if secret else "Keep secret") + which, "order": replace(part, secret=not secret)}


def _stands(state: State, step: Step, roll: int) -> bool:
    return roll < min(len(state.rolls), len(step.before.rolls)) and state.rolls[roll].is_same(step.before.rolls[roll])
