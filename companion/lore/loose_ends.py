"""What an era leaves unsettled in the record, as a few questions."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from companion.english.wording import capital, is_plural
from companion.rules.history import Party, Relation
from companion.rules.state import State

_MOST = 3


class LooseEnd(NamedTuple):
    text: str  # "Who rules Grudgehold, now that Hask is gone?"
    example: str  # the form of an answer: "… rules Grudgehold"


def loose_ends(state: State, era: int | None = None) -> list[LooseEnd]:
    """Returns up to three questions that an era leaves open, the weightiest first.

    With no era given, it is the last to have ended. Any plain statement of history can answer one.
    """
    era = era or max(state.closed_eras, default=0)
    return list(islice(dict.fromkeys(_all(state, era)), _MOST)) if era else []


def _left_without(state: State, kind: str, era: int) -> Iterator[Relation]:
    """The last rule or carrying of each thing that stands, lost it in this era, and has had none since."""
    last = {x.object: x for x in state.relations if x.kind == kind and not x.withdrawn}
    for object, old in last.items():
        vacant = not any(x.kind == kind and x.object == object for x in state.ties(object))
        if vacant and old.until and old.until.era == era and state.stands(object):
            yield old


def _all(state: State, era: int) -> Iterator[LooseEnd]:
    def gone(party: Party) -> str:
        name = state.name_of(party)
        return (
            f"now that {name} {'are' if is_plural(name) else 'is'} gone" if not state.stands(party) else f"after {name}"
        )

    for reign in _left_without(state, "rules", era):
        realm = state.name_of(reign.object)
        yield LooseEnd(f"Who rules {realm}, {gone(reign.subject)}?", f"… rules {realm}")
    for thing in state.world():
        if thing.defeated:
            yield LooseEnd(f"What became of {thing.name}, who was beaten?", f"{thing.name} is slain")
    for held in _left_without(state, "carries", era):
        if not state.stands(held.subject):
            name = state.name_of(held.object)
            yield LooseEnd(f"Who has {name}, {gone(held.subject)}?", f"… carries {name}")
    for home in (x for x in state.relations if x.kind == "lives in" and x.until and x.until.era == era):
        people = state.things[home.subject.id] if home.subject.what == "thing" else None
        if people and people.standing and not (home.withdrawn or state.stands(home.object) or state.homes(people.id)):
            do = "do" if is_plural(people.name, people.kind) else "does"
            yield LooseEnd(f"Where {do} {people.name} live, {gone(home.object)}?", f"{people.name} move to …")
    for war in state.relations:
        if war.kind == "at war with" and not (war.withdrawn or war.until) and war.since.era == era - 1:
            one, other = state.name_of(war.subject), state.name_of(war.object)
            yield LooseEnd(f"Are {one} and {other} still at war?", f"{one} make peace with {other}")


def loose_ends_line(ends: list[LooseEnd], wake_word: str) -> str:
    if not ends:
        return ""
    questions = " ".join(capital(end.text) for end in ends)
    return f'For the record: {questions} Answer when you like, as in "{wake_word}, {ends[0].example}".'
