"""Opening and closing Shadow Rolls, Prophecies and the era's round of rolls (S10, S17 to S25, B5)."""

from companion.english.wording import listed, name_key
from companion.rules import events as e
from companion.rules.commands import (
    AimRoll,
    CallRoll,
    CancelRoll,
    ChangeProphet,
    CloseProphecy,
    Maker,
    Prophesy,
    SettleRoll,
)
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on
from companion.rules.decide.guards import check_no_fight, check_unprotected
from companion.rules.decide.names import new_thing_name, stand_in
from companion.rules.pieces import God, Helper, ShadowRoll, Thing
from companion.rules.state import State


def the_open_roll(state: State) -> ShadowRoll:
    if not state.open_roll:
        refuse("S10", f'no roll is open. Say "shadow roll for {state.gods[0].name}" to call one.')
    return state.open_roll


def unthrown_roll(state: State) -> ShadowRoll:
    roll = the_open_roll(state)
    if roll.fallen:
        refuse("S16", 'the dice have fallen, so the modifier is fixed. Say "undo" to go back before the throw.')
    return roll


def clear_the_table(draft: Draft) -> None:
    """Settles a thrown roll, and refuses while a fight or an unthrown roll is open (S10)."""
    check_no_fight(draft.state)
    if (roll := draft.state.open_roll) and roll.winner:
        settle(draft)
    if roll := draft.state.open_roll:
        name = draft.state.gods[roll.god].name
        if roll.ends_era:
            refuse("S23", f"the era is ending, and {name}'s roll for it is open. Give its goals and dice first.")
        refuse("S10", f'{name}\'s roll is still waiting for its dice. Finish it, or say "cancel the roll".')


def resume_play(draft: Draft) -> None:
    """Readies the game for a purchase or a roll, beginning the new era if the last has ended (S25)."""
    clear_the_table(draft)
    if draft.state.phase == "era telling":
        draft.add(e.EraBegan())
        welcome_back(draft)


def welcome_back(draft: Draft) -> None:
    """A god is away until the next turn or era begins."""
    for god in draft.state.gods:
        if god.presence == "away":
            draft.add(e.PresenceSet(god.id, "here"))


def _open(draft: Draft, god: int, ends_era: bool = False, prophet: int | None = None, prophecy: str = "") -> None:
    state = draft.state
    roll = ShadowRoll(len(state.rolls), god, state.era, state.turn, ends_era, prophet=prophet, prophecy=prophecy)
    draft.add(e.RollCalled(roll))


def next_era_roll(draft: Draft) -> None:
    """Opens the era's closing roll for the next god who is present or, after the last, begins its telling (S23)."""
    rolled = {roll.god for roll in draft.state.era_rolls()}
    if god := next((god for god in draft.state.present if god.id not in rolled), None):
        _open(draft, god.id, ends_era=True)
    else:
        draft.add(e.PhaseBegan("era telling"))


def befall(draft: Draft, roll: ShadowRoll) -> None:
    """What the result does to the thing that the roll was over."""
    state = draft.state
    if roll.thing is not None and state.things[roll.thing].standing:
        if roll.destroy and roll.winner == "god":
            draft.add(e.FateMet(roll.thing, f"destroyed by {state.gods[roll.god].name}", falls=True))
        elif not roll.destroy and roll.winner == "shadow":
            draft.add(e.Twisted(roll.thing, roll.id))


def settle(draft: Draft, *, go_round: bool = True) -> None:
    state, roll = draft.state, the_open_roll(draft.state)
    draft.add(e.RollSettled())
    befall(draft, roll)
    if roll.prophet is not None:
        id, name = len(state.things), new_thing_name(state, roll.prophecy, same_name=True)
        maker = Maker("god", roll.god)
        draft.add(e.ThingMade(Thing(id, name, "prophecy", maker, 0, state.era, state.turn, id, foretold_by=roll.id)))
    if roll.ends_era and go_round:
        next_era_roll(draft)


@rule_on.register
def _call(command: CallRoll, draft: Draft) -> None:
    god = draft.player(command.god)
    if (roll := draft.state.open_roll) and roll.ends_era and roll.winner:
        settle(draft)
    roll = draft.state.open_roll
    # Calling the era's roll that has just opened by itself is no second roll.
    if not (roll and roll.ends_era and roll.god == god.id and (draft.events or command.thing is not None)):
        resume_play(draft)
        _open(draft, god.id)
    if command.thing is not None:
        _aim(AimRoll(command.thing, command.destroy), draft)


@rule_on.register
def _aim(command: AimRoll, draft: Draft) -> None:
    roll, thing = unthrown_roll(draft.state), draft.standing(command.thing, "B5")
    helpers = tuple(h for h in roll.helpers if not (roll.destroy and h.thing == roll.thing))
    if command.destroy:
        if thing.foretold_by is not None:
            refuse("S21", f'a Prophecy is not destroyed. Roll over it, then say "{thing.name} is averted".')
        check_unprotected(draft.state, Maker("god", roll.god), thing)
        helpers = (*(h for h in helpers if h.thing != thing.id), Helper(thing.id, "shadow", thing.weight))  # S17
    draft.add(e.RollAimed(thing.id, command.destroy))
    if helpers != roll.helpers:
        draft.add(e.HelpersSet(helpers))


@rule_on.register
def _settle(command: SettleRoll, draft: Draft) -> None:
    if not the_open_roll(draft.state).winner:
        refuse("S10", 'both dice must fall before a roll is settled. Give them, or say "roll".')
    settle(draft)


@rule_on.register
def _cancel(command: CancelRoll, draft: Draft) -> None:
    roll = the_open_roll(draft.state)
    draft.add(e.RollCancelled())
    if roll.ends_era:
        next_era_roll(draft)


def check_holds(state: State, god: God, meddler: int, rule: str) -> None:
    name = look_up(state.meddlers, meddler, "Meddler").name
    if meddler not in god.meddlers:
        held = listed((state.meddlers[i].name for i in god.meddlers), "or")
        remedy = f"Name {held}." if held else "A god with no Meddler gains one when another meddles in its roll."
        refuse(rule, f"{god.name} does not hold {name}. {remedy}")


@rule_on.register
def _prophesy(command: Prophesy, draft: Draft) -> None:
    roll = draft.state.open_roll
    if roll and roll.prophecy and roll.god == command.god and name_key(roll.prophecy) == name_key(command.name):
        _change_prophet(ChangeProphet(command.meddler), draft)
        return
    resume_play(draft)
    check_holds(draft.state, draft.player(command.god), command.meddler, "S18")
    name = new_thing_name(draft.state, command.name, command.same_name)
    _open(draft, command.god, prophet=command.meddler, prophecy=name)


@rule_on.register
def _change_prophet(command: ChangeProphet, draft: Draft) -> None:
    roll = draft.state.open_roll
    if not roll or roll.prophet is None:
        refuse("S19", "a Prophet can be changed only while its roll is open. Prophesy first.")
    check_holds(draft.state, draft.god(roll.god), command.meddler, "S19")
    draft.add(e.ProphetNamed(command.meddler))


@rule_on.register
def _close_prophecy(command: CloseProphecy, draft: Draft) -> None:
    state, prophecy = draft.state, draft.standing(command.thing, "S21")
    if prophecy.foretold_by is None:
        if prophecy.kind == "prophecy":
            refuse("B6", f"{prophecy.name} was not rolled for, so it never comes true in play. Leave it as lore.")
        refuse("S21", f'{prophecy.name} is not a Prophecy. Ask "which prophecies are open".')
    last = prophecy.maker.id if state.last_actor is None else state.last_actor
    god = last if command.god is None else draft.player(command.god).id
    draft.add(e.FateMet(prophecy.id, "came true" if command.came_true else "averted", falls=True))
    draft.add(e.MeddlerJoined(god, stand_in(state), named=False))
