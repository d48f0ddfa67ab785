"""A secret in words, for the GM's page and for when it is revealed."""

from companion.english.wording import a, capital, listed
from companion.replies.history import statements
from companion.rules.commands import Conceal
from companion.rules.state import State

KEPT = "Done, and kept from the players."  # all that is said aloud of anything secret


def secret_line(state: State, secret: Conceal) -> str:
    if secret.what == "passage":
        note = state.passages[secret.id]
        about = listed(state.things[id].name for id in note.things)
        return capital(f"{about}: {note.text}" if about else note.text)
    if secret.what == "relation":
        relation = state.relations[secret.id]
        return capital(f"{next(statements(state, [relation], ended=bool(relation.until)))}.")
    thing = state.things[secret.id]
    if secret.what == "fate":
        return capital(f"{thing.name}: {thing.fate}.")
    sort = f", {a(thing.noun or str(thing.entry))}" if secret.what == "thing" else ""
    return capital(f"{thing.name}{sort}" + (f": {thing.description}" if thing.description else "."))
