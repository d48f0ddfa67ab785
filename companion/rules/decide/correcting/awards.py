"""Correcting an award's receiver, kind or amount, as of the turn for which it was given."""

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.awards import check_grant, share_slaying, take_back
from companion.rules.decide.correcting.things import follow_rest
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on
from companion.rules.decide.names import stand_in, unused
from companion.rules.pieces import Award, Deity, Toll
from companion.rules.state import State


@rule_on.register
def _correct(command: c.CorrectAward, draft: Draft) -> None:
    state, old = draft.state, look_up(draft.state.awards, command.award, "award")
    if old.source != "gm":
        refuse("B9", "the rules gave that award, and the GM did not. Correct what earned it, or the balance.")
    god = draft.god(old.god if command.god is None else command.god)
    kind, points = command.kind or old.kind, old.points if command.points is None else command.points
    if (god.id, kind, points) == (old.god, old.kind, old.points):
        refuse("B9", f"{god.name} has {points} for {kind} already. Say what should be different.")
    if (god.id, kind) != (old.god, old.kind) or not state.book.awards[kind].allows(points) or kind == "slaying":
        check_grant(state, god, c.Grant(god.id, kind, points), old.turn)
    if any(line.cause == "start" and line.god == god.id and line.turn > old.turn for line in state.ledger):
        refuse("B9", f"{god.name} joined after turn {old.turn}. Take the award back, and give it for this turn.")
    twins = [x for x in state.awards_of(god, old.turn) if (x.kind, x.source) == (kind, "gm") and x.id != old.id]
    draft.add(e.AwardCorrected(old.id, god.id, kind, points))
    new = draft.state.awards[old.id]
    for twin in twins:  # C18: each kind once
        take_back(draft, twin)
    _follow_toll(draft, state, old, new)
    _follow_deity(draft, old, new, command.deity)
    for share in (x for each in state.gods for x in state.awards_of(each, old.turn) if x.share_of == old.id):
        same = (new.god, new.kind) == (old.god, old.kind)
        draft.add(e.AwardCorrected(share.id, share.god, share.kind, points) if same else e.AwardWithdrawn(share.id))
    share_slaying(draft, new.god, new.turn, new)
    for id in sorted({old.god, new.god}) if "slaying" in (old.kind, kind) else ():
        follow_rest(draft, id, old.turn)
    if short := next((each for each in draft.state.gods if each.points < 0), None):
        refuse("C9", f"{short.name} has spent those points. Correct the balance first.")


def _follow_toll(draft: Draft, before: State, old: Award, new: Award) -> None:
    """C20. A price that the GM softened stays so within its step, and a rest that was served is not owed again."""
    was, now = (before.book.awards[award.kind].toll(award.points) for award in (old, new))
    held = next((toll for toll in before.gods[old.god].tolls if (toll.cause, toll.id) == ("award", old.id)), None)
    if (old.god, old.kind, was) == (new.god, new.kind, now):
        return
    rests = held.rests if held and held.rests and old.god == new.god else (before.turn + 1,)
    toll = Toll("award", new.id, now.penalty, rests if now.rest else ())
    if toll.penalty or toll.rests or (held and old.god == new.god):
        draft.add(e.TollSet(new.god, toll))


def _follow_deity(draft: Draft, old: Award, new: Award, name: str) -> None:
    state = draft.state
    for deity in (x for x in state.deities if x.award == new.id and x.thing is not None):
        made = state.things[deity.thing or 0]
        if deity.withdrawn or made.cost > deity.budget:
            refuse("C22", f'{deity.name} has made {made.name}. Say "undo {made.name}" first.')
    if new.kind == "new deity" != old.kind:
        name, budget = unused(state, name, "deity") if name else stand_in(state), state.book.budgets[: new.points][-1]
        draft.add(e.DeityBorn(Deity(len(state.deities), name, new.god, new.id, budget, state.turn + 1, state.era)))
