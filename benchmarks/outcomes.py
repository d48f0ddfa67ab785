"""Judges whether something that was said did what its plain form does."""

from collections.abc import Sequence
from typing import Any

from companion.english.tokens import words_of
from companion.moment import Reply
from companion.rules.state import State

OUTCOMES = ("right", "asked", "missed", "silent", "partial", "wrong")
_SMALL = frozenset({"a", "an", "the", "to", "be", "of"})


def outcome(got: State, stages: Sequence[State], replies: Sequence[Reply], *, spelling: bool = True) -> str:
    """Returns one of ``OUTCOMES``, "left alone" for talk that changed nothing, or "not counted".

    ``stages`` are the game before, and after each plain form. Without ``spelling``, new names are not compared.
    """
    notes = [[passage.text for passage in state.passages if passage.kind != "myth"] for state in (got, stages[0])]
    untouched = _holds(got, stages[0]) and _holds(stages[0], got) and notes[0] == notes[1]
    if len(stages) == 1:
        return "left alone" if untouched else "wrong"
    if _holds(stages[0], stages[-1]) and _holds(stages[-1], stages[0]):
        return "not counted"
    if untouched:
        return "asked" if any(reply.tone == "question" for reply in replies) else "missed" if replies else "silent"
    if _holds(got, stages[-1], spelling):
        return "right"
    return "partial" if any(_holds(got, stage, spelling) for stage in stages[1:-1]) else "wrong"


def _holds(got: State, wanted: State, spelling: bool = True) -> bool:
    """Whether one game is the other, with perhaps more places and relations. Descriptions are not compared."""
    if _facts(got) != _facts(wanted) or not _ties(wanted) <= _ties(got):
        return False
    things = list(zip(_kept(got), _kept(wanted), strict=True))
    if any(theirs.place is not None and _place(got, ours) != _place(wanted, theirs) for ours, theirs in things):
        return False
    names = all(_stems(ours.name) == _stems(theirs.name) for ours, theirs in things if spelling)
    texts = zip(*(_texts(state) for state in (got, wanted)), strict=True)
    return names and all(_share_half(_stems(ours, 4), _stems(theirs, 4)) for ours, theirs in texts)


def _kept(state: State) -> list[Any]:
    return [thing for thing in state.things if not thing.withdrawn]


def _rank(state: State, id: int | None) -> int | None:
    """A thing's place among those that were kept, as a correction and an undo leave different ids."""
    return None if id is None else sum(thing.id < id for thing in _kept(state))


def _place(state: State, thing: Any) -> int | None:
    return _rank(state, thing.place)


def _facts(state: State) -> list[Any]:
    return [
        (state.era, state.turn, state.age, state.over, state.year, len(state.fights)),
        [
            (g.points, g.spent, state.coming(g), g.reward, g.penalty, g.forced_rests, set(g.meddlers))
            for g in state.gods
        ],
        [god.go(state.turn).rested for god in state.gods],
        [
            (t.kind, t.maker, t.cost, t.standing, t.twisted, _rank(state, t.target), _rank(state, t.bearer))
            for t in _kept(state)
        ],
        [(roll.god, roll.god_die, roll.shadow_die, roll.modifier, roll.settled) for roll in state.rolls],
        [passage.god for passage in state.passages if passage.kind == "myth" and passage.text],
        sorted((award.god, award.kind, award.points) for award in state.awards if not award.withdrawn),
    ]


def _ties(state: State) -> set[Any]:
    held = (relation for relation in state.relations if not (relation.until or relation.withdrawn))
    return {
        (each.kind, *((p.what, _rank(state, p.id) if p.what == "thing" else p.id) for p in (each.subject, each.object)))
        for each in held
    }


def _texts(state: State) -> list[str]:
    goals = [goal or "" for roll in state.rolls for goal in (roll.god_goal, roll.shadow_goal)]
    return goals + [passage.text for passage in state.passages if passage.kind == "myth" and passage.text]


def _stems(text: str, letters: int | None = None) -> set[str]:
    return {word[:letters].rstrip("s") for word in words_of(text) if word not in _SMALL}


def _share_half(ours: set[str], theirs: set[str]) -> bool:
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs))
