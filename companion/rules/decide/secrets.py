"""Keeping a note, an entry or a fact from the players, and revealing it."""

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on
from companion.rules.secrets import is_concealed


@rule_on.register
def _conceal(command: c.Conceal, draft: Draft) -> None:
    state = draft.state
    if command.what == "passage":
        if look_up(state.passages, command.id, "note").kind != "note":
            refuse("table", "a story that the table was told is no secret. A note, an entry or a fact can be one.")
    elif command.what == "relation":
        relation = look_up(state.relations, command.id, "fact")
        carried = (
            state.things[relation.object.id] if relation.kind == "carries" and relation.object.what == "thing" else None
        )
        if command.secret and carried and carried.bearer is not None and not relation.until:
            refuse("C25", "what a hero or monster carries counts in a fight, and is no secret. Make it a note.")
    else:
        thing = draft.thing(command.id)
        if command.what != "description" and not thing.is_entry and command.secret:
            refuse("B8", f'{thing.name} is one of the Created, which all know. Say "a secret about {thing.name}".')
        if command.what != "thing" and command.secret and not getattr(thing, command.what):
            refuse("table", f"{thing.name} has no {command.what} on record. Say it first.")
    if is_concealed(state, command) == command.secret:
        refuse("table", "that is a secret already. Name another." if command.secret else "that is no secret. Name one.")
    draft.add(e.Concealed(command.what, command.id, command.secret))
