"""The end of a turn, an era and the game (C11, C13, C30, S23, S25, B2, B7)."""

from companion.rules import events as e
from companion.rules.commands import BeginEra, EndEra, EndGame, EndTurn
from companion.rules.decide.draft import Draft, refuse, rule_on
from companion.rules.decide.rolls import clear_the_table, next_era_roll, settle, welcome_back
from companion.rules.pieces import Award, Go
from companion.rules.state import State


def _turn_is_begun(state: State) -> bool:
    return any(god.go(state.turn) != Go() for god in state.gods)


def end_turn(draft: Draft, last: bool = False) -> None:
    state = draft.state
    players = [god for god in state.gods if god.presence != "left"]
    last = last or state.turn == state.setup.turns or not any(god.points for god in players)
    points = state.book.awards["rest"].least
    for god in players:
        if not state.has_acted(god, state.turn):
            draft.add(e.Awarded(Award(len(draft.state.awards), god.id, "rest", points, state.turn, state.era, "rest")))
    for miracle in state.miracles:
        if state.things[miracle].standing:
            draft.add(e.FateMet(miracle, "passed", falls=True))
    draft.add(e.TurnEnded(last))
    if last:
        draft.add(e.GameEnded())


@rule_on.register
def _turn(command: EndTurn, draft: Draft) -> None:
    clear_the_table(draft)
    end_turn(draft)
    welcome_back(draft)


@rule_on.register
def _game(command: EndGame, draft: Draft) -> None:
    if (roll := draft.state.open_roll) and roll.ends_era:
        if roll.winner:
            settle(draft, go_round=False)
        else:
            draft.add(e.RollCancelled())
    clear_the_table(draft)
    if _turn_is_begun(draft.state):
        end_turn(draft, last=True)
    else:
        draft.add(e.GameEnded())


@rule_on.register
def _era(command: EndEra, draft: Draft) -> None:
    if draft.state.phase != "play":
        refuse("S23", 'this era is ending already. After each god\'s roll, say "begin the next era".')
    clear_the_table(draft)
    if _turn_is_begun(draft.state):
        end_turn(draft)
    if draft.state.over:
        return
    if draft.state.setup.has_shadows:
        draft.add(e.PhaseBegan("era rolls"))
        next_era_roll(draft)
    else:
        draft.add(e.EraBegan())
        welcome_back(draft)


@rule_on.register
def _begin_era(command: BeginEra, draft: Draft) -> None:
    if draft.state.phase == "play":
        refuse("S25", f'era {draft.state.era} has not ended. Say "end the era" first.')
    clear_the_table(draft)
    draft.add(e.EraBegan())
    welcome_back(draft)
