"""Inside a Shadow Roll: goals, the Created, dice and Meddlers (S7 to S17)."""

from companion.english.wording import listed
from companion.rules import events as e
from companion.rules.commands import AddToGoal, Help, Meddle, RestateGoal, Side, StateGoals, Tell, Throw
from companion.rules.decide.dice import throw
from companion.rules.decide.draft import Draft, Question, ask, look_up, refuse, rule_on, sentence
from companion.rules.decide.fights import throw_for_fight
from companion.rules.decide.rolls import check_holds, the_open_roll, unthrown_roll
from companion.rules.pieces import SIDES, Helper, ShadowRoll


@rule_on.register
def _state_goals(command: StateGoals, draft: Draft) -> None:
    state = draft.state
    roll = the_open_roll(state) if command.roll is None else look_up(state.rolls, command.roll, "roll")
    if command.god_goal is None and command.shadow_goal is None:
        refuse("S7", 'no goal was given. Say "my god wants ..." or "my shadow wants ...".')
    for side, text in zip(SIDES, (command.god_goal, command.shadow_goal), strict=True):
        if text is not None:
            draft.add(e.GoalStated(roll.id, side, sentence(text, "goal")))


@rule_on.register
def _add_to_goal(command: AddToGoal, draft: Draft) -> None:
    roll = the_open_roll(draft.state)
    side = command.side or roll.last_stated
    if not roll.goal(side):
        refuse("S7", f'there is no goal to add to yet. Say "my {side} wants ...".')
    sentence(f"{roll.goal(side)} {command.text}", "goal")
    draft.add(e.GoalStated(roll.id, side, sentence(command.text, "addition"), added=True))


@rule_on.register
def _restate(command: RestateGoal, draft: Draft) -> None:
    roll = the_open_roll(draft.state)
    if roll.fallen:
        refuse("S8", 'the dice have fallen. Give the new words with the wake word, or say "cancel the roll".')
    for side in command.sides or SIDES:
        draft.add(e.GoalStated(roll.id, side, ""))


@rule_on.register
def _help(command: Help, draft: Draft) -> None:
    roll = unthrown_roll(draft.state)
    helpers = {helper.thing: helper for helper in roll.helpers}
    for thing in (draft.standing(id, "B2") for id in command.things):
        if roll.destroy and thing.id == roll.thing and command.side != "shadow":
            refuse("S17", f"{thing.name} always counts against its own destruction. Name something else.")
        if command.side:
            helpers[thing.id] = Helper(thing.id, command.side, thing.weight)
        else:
            helpers.pop(thing.id, None)
    if tuple(helpers.values()) == roll.helpers:
        refuse("S15", "that is how the roll stands already, and each of the Created counts once. Name another.")
    draft.add(e.HelpersSet(tuple(helpers.values())))


@rule_on.register
def _throw(command: Throw, draft: Draft) -> None:
    state = draft.state
    by_side = {
        s: face for s, face in zip(SIDES, (command.god_die, command.shadow_die), strict=True) if face is not None
    }
    if state.open_fight and not (by_side and state.open_roll):
        throw_for_fight(draft, state.open_fight, command.dice or tuple(by_side.values()))
        return
    if not state.setup.has_shadows:
        refuse("C32", "no fight is waiting for dice. Only the Heroic and Terrestrial variants throw them.")
    roll = the_open_roll(state)
    if missing := [side for side in SIDES if not roll.goal(side)]:
        refuse("S7", f'the goals come before the dice. Say "my {missing[0]} wants ...".')
    if not roll.dice_awaited:
        refuse("S9", 'the dice have fallen. A Meddler can have one thrown again; "undo" mends a slip.')
    real = by_side or _in_order(roll, command.dice)
    for side, face in real.items():
        if not 1 <= face <= state.setup.die:
            refuse("S4", f"the dice show 1 to {state.setup.die}, not {face}. Say them again.")
        if side not in roll.dice_awaited and face != roll.die(side):
            refuse("S11", f"only the {roll.dice_awaited[0]} die is to be thrown. Give that one.")
    if real and not set(real) & set(roll.dice_awaited):
        refuse("S11", f"it is the {roll.dice_awaited[0]} die that is to be thrown. Give that one.")
    for side in roll.dice_awaited:
        if side in real or not real:
            draft.add(e.DieFell(side, real.get(side) or throw(draft.state, state.setup.die), by_companion=not real))


def _in_order(roll: ShadowRoll, dice: tuple[int, ...]) -> dict[Side, int]:
    sides = SIDES if len(dice) == len(SIDES) else roll.dice_awaited
    if dice and len(dice) != len(sides):
        refuse("S9", 'a Shadow Roll has two dice. Say "god five, shadow three".')
    return dict(zip(sides, dice, strict=False))


@rule_on.register
def _meddle(command: Meddle, draft: Draft) -> None:
    state, roll, god = draft.state, the_open_roll(draft.state), draft.player(command.god)
    if god.id == roll.god:
        refuse("S12", f"{god.name} cannot meddle in its own roll. Another god can.")
    if not god.meddlers:
        refuse("S12", f"{god.name} has no Meddler left. Another god can meddle.")
    if not roll.winner:
        refuse("S11", "Meddlers come after both dice have fallen. Give the dice first.")
    if command.meddler is None and len(god.meddlers) > 1:
        names = listed((state.meddlers[i].name for i in god.meddlers), "or")
        ask(Question("S11", f"With which Meddler: {names}?", "meddler", god.meddlers))
    meddler = god.meddlers[0] if command.meddler is None else command.meddler
    check_holds(state, god, meddler, "S12")
    if command.side is None:
        ask(Question("S11", "Which is thrown again, the god die or the shadow die?", "side"))
    draft.add(e.Meddled(god.id, meddler, command.side))
    if command.about.strip():
        known = any(x.meddler == meddler and x.kind == "origin" and x.text for x in state.passages)
        rule_on(Tell("deed" if known else "origin", meddler=meddler, text=command.about), draft)
