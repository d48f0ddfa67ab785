"""Myths and the other dictated passages (C7, S1, S13, S24)."""

from companion.rules import events as e
from companion.rules.commands import Dictate, Done, Reword, Tell
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on, sentence
from companion.rules.decide.rolls import clear_the_table
from companion.rules.limits import LONGEST_PASSAGE
from companion.rules.pieces import Passage
from companion.rules.state import State


@rule_on.register
def _tell(command: Tell, draft: Draft) -> None:
    if command.replaces is not None:
        look_up(draft.state.passages, command.replaces, "passage")
    elif command.kind == "telling" and draft.state.setup.has_shadows:
        if draft.state.phase == "play":
            refuse("S24", 'the GM tells an era after its rolls. Say "end the era" first.')
        clear_the_table(draft)
    state = draft.state
    god = None if command.god is None else draft.god(command.god)
    if command.kind == "myth" and not god:
        refuse("C18", f'a myth has a teller. Say "{state.gods[0].name} tells a myth".')
    if command.meddler is not None or command.kind in ("origin", "deed"):
        look_up(state.meddlers, -1 if command.meddler is None else command.meddler, "Meddler")
    things: tuple[int, ...] = () if command.thing is None else (draft.thing(command.thing).id,)
    if god and command.kind == "myth" and not things:
        things = tuple(god.go(state.turn).things)
    id = len(state.passages)
    passage = Passage(id, command.kind, state.era, state.turn, command.god, things, command.meddler, command.replaces)
    draft.add(e.PassageOpened(passage))
    if command.text:
        _dictate(Dictate(command.text), draft)
        draft.add(e.PassageClosed())


def _the_open_passage(state: State) -> Passage:
    if not state.open_passage:
        refuse("table", f'nothing is being written down. Say "{state.gods[0].name} tells a myth" to begin.')
    return state.open_passage


@rule_on.register
def _dictate(command: Dictate, draft: Draft) -> None:
    passage, text = _the_open_passage(draft.state), sentence(command.text, "passage", LONGEST_PASSAGE)
    if sum(map(len, passage.parts)) + len(text) > LONGEST_PASSAGE:
        refuse("limit", f'a passage holds {LONGEST_PASSAGE:,} characters. Say "done" and begin another.')
    draft.add(e.WordsAdded(passage.id, text))


@rule_on.register
def _done(command: Done, draft: Draft) -> None:
    _the_open_passage(draft.state)
    draft.add(e.PassageClosed())


@rule_on.register
def _reword(command: Reword, draft: Draft) -> None:
    passage = look_up(draft.state.passages, command.passage, "passage")
    draft.add(e.Reworded(passage.id, sentence(command.text, "passage", LONGEST_PASSAGE)))
