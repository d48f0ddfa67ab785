"""Checks that purchases, fights and rolls share."""

from companion.rules.commands import Maker
from companion.rules.decide.draft import refuse
from companion.rules.pieces import God, Thing
from companion.rules.state import State


def check_unrested(state: State, god: God, verb: str, rule: str = "C23") -> None:
    if state.turn in god.forced_rests:
        refuse(rule, f"{god.name} must rest this turn and cannot {verb}. It can still tell a myth.")


def check_unprotected(state: State, actor: Maker, thing: Thing) -> None:
    for protection in thing.protections if state.setup.has_points else ():
        if (protector := state.things[protection].maker) != actor:
            text = f"{state.maker_name(protector)} protects {thing.name}. Only heroes, monsters and artefacts reach it."
            refuse("C17", text)


def check_no_fight(state: State) -> None:
    if state.open_fight:
        rule = "C32" if state.setup.variant == "heroic" else "C33"
        refuse(rule, 'a fight is waiting for its dice. Give them, say "roll", or say "cancel the fight".')
