"""Awards and their prices (C18 to C24, C27)."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.commands import DismissSuggestions, GiveAwards, Grant, Maker, Reward, Soften
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on
from companion.rules.decide.names import stand_in, unused
from companion.rules.limits import MOST_POINTS
from companion.rules.pieces import Award, Deity, God, Toll
from companion.rules.state import State

GOD_SLAYING = 20


@rule_on.register
def _give(command: GiveAwards, draft: Draft) -> None:
    if not command.grants:
        refuse("C18", f'no award was named. Say "award {draft.state.gods[0].name} 3 points for god story".')
    draft.add(e.Judged(tuple(("award", _grant(draft, grant).id) for grant in command.grants)))


def _grant(draft: Draft, grant: Grant) -> Award:
    state, god = draft.state, draft.player(grant.god)
    turn = state.turn if grant.turn is None else grant.turn
    check_grant(state, god, grant, turn)
    replaced = [old for old in state.awards_of(god, turn) if old.kind == grant.award and old.source == "gm"]
    old_deity = next((d.name for d in state.deities for old in replaced if d.award == old.id), "")
    # The new award is paid before the old one is taken back, so the balance never dips below zero.
    award = Award(len(state.awards), god.id, grant.award, grant.points, turn, state.era, suggested=grant.suggested)
    draft.add(e.Awarded(award))
    share_slaying(draft, god.id, turn, award)
    for old in replaced:
        take_back(draft, old)
    step = state.book.awards[award.kind].toll(award.points)
    if step.penalty or step.rest:
        draft.add(e.TollSet(god.id, Toll("award", award.id, step.penalty, (state.turn + 1,) * step.rest)))
    if award.kind == "new deity":
        name = unused(draft.state, grant.deity, "deity") if grant.deity else old_deity or stand_in(draft.state)
        budget = state.book.budgets[: award.points][-1]
        draft.add(e.DeityBorn(Deity(len(state.deities), name, god.id, award.id, budget, state.turn + 1, state.era)))
    return award


def check_grant(state: State, god: God, grant: Grant, turn: int) -> None:
    kind = state.book.awards.get(grant.award)
    if kind is None:
        refuse("C18", f"there is no award called {grant.award}. The awards are {', '.join(state.book.awards)}.")
    if not 1 <= turn <= state.turn:
        refuse("C11", f"this is turn {state.turn}. Award for this turn or an earlier one.")
    if grant.award == "rest":
        refuse("C13", f'the point for resting comes by itself when the turn ends. Say "{god.name} rests".')
    if not kind.allows(grant.points):
        guidance = f" ({kind.guidance})" if kind.guides else ""
        refuse("C18", f"{grant.award} earns {kind.span}, not {grant.points}. Choose in that range{guidance}.")
    if grant.award == "creation myth" and not god.go(turn).things:
        refuse("C19", f"{god.name} bought nothing in turn {turn}, so has no creation myth. A god story would do.")
    if grant.award == "flawed creation" and not any(t.maker == Maker("god", god.id) for t in state.world()):
        refuse("C18", f"{god.name} has made nothing to flaw. Make something first.")
    if grant.award == "slaying":
        _check_slaying(state, god, grant.points, turn)


def _check_slaying(state: State, god: God, points: int, turn: int) -> None:
    if turn in god.forced_rests or god.go(turn).rested or (turn < state.turn and not state.has_acted(god, turn)):
        refuse("C19", f"{god.name} rests in turn {turn}, and a resting god earns no slaying. Other awards are open.")
    if points == GOD_SLAYING and "slaying" not in state.setup.awards:
        refuse("C24", f"slaying of {GOD_SLAYING} comes by itself from winning a challenge. Award {points - 1} at most.")
    fights = [state.fights[i] for i in god.go(turn).fights]
    if fights and all(fight.outcome == "lost" for fight in fights):
        rule = "C28" if fights[-1].between_gods else "C33"
        refuse(rule, f"{god.name} lost its fight, and so earns no slaying. Other awards are open.")


def share_slaying(draft: Draft, slayer: int, turn: int, award: Award | None = None) -> None:
    """Gives a god's slaying award also to whoever bought a creature that the god beat (C27)."""
    state, god = draft.state, draft.state.gods[slayer]
    award = award or next((a for a in state.awards_of(god, turn) if (a.kind, a.source) == ("slaying", "gm")), None)
    if not award or award.kind != "slaying":
        return
    won = [fight for i in god.go(turn).fights if (fight := state.fights[i]).outcome == "won"]
    beaten = [state.things[loser.id] for fight in won for loser in fight.defenders if loser.what == "thing"]
    for maker in sorted({t.maker.id for t in beaten if t.maker.role == "god" and t.cost} - {slayer}):
        if not any(other.share_of == award.id for other in state.awards_of(state.gods[maker], turn)):
            id = len(draft.state.awards)
            draft.add(e.Awarded(Award(id, maker, "slaying", award.points, turn, state.era, "share", award.id)))


def take_back(draft: Draft, award: Award) -> None:
    """Withdraws an award with all that came of it, unless its points or its deity's budget are spent."""
    state = draft.state
    for deity in state.deities:
        if deity.award == award.id and deity.thing is not None:
            made = state.things[deity.thing].name
            refuse("C22", f'{deity.name} has made {made}. Say "undo {made}" first.')
    shares = [a for god in state.gods for a in state.awards_of(god, award.turn) if a.share_of == award.id]
    for each in (award, *shares):
        draft.add(e.AwardWithdrawn(each.id))
        if (god := draft.state.gods[each.god]).points < 0:
            refuse("C9", f"{god.name} has spent those points. Undo a purchase first.")


@rule_on.register
def _soften(command: Soften, draft: Draft) -> None:
    state = draft.state
    tolls = [(god, toll) for god in state.gods for toll in god.tolls if _may_waive(state, god, toll)]
    if command.god is None:
        tolls = [(god, toll) for god, toll in tolls if (toll.cause, toll.id) in state.last_judged]
    else:
        tolls = [(god, toll) for god, toll in tolls if god.id == command.god and _is_for(state, toll, command.award)]
        tolls = tolls[-1:]
    if command.into_rest:
        tolls = [(god, toll) for god, toll in tolls if toll.penalty and _may_be_rest(state, toll)]
        if not tolls:
            refuse("C20", 'only the penalty for a sacrifice of 10 to 14 can become a rest. Others: "waive that".')
    if not tolls:
        refuse("C20", "that has no price which the GM may waive. For an earlier one, name the god and the award.")
    for god, toll in tolls:
        served = tuple(turn for turn in toll.rests if turn < state.turn)
        draft.add(e.TollSet(god.id, replace(toll, penalty=0, rests=(state.turn + 1,) if command.into_rest else served)))


def _may_waive(state: State, god: God, toll: Toll) -> bool:
    """C20, C28: the price of an award, and the two rests of a challenger who won."""
    if not toll.penalty and max(toll.rests) < state.turn:
        return False
    if toll.cause == "award":
        return True
    fight = state.fights[toll.id]
    return fight.between_gods and fight.outcome == "won" and fight.attackers[0].id == god.id


def _is_for(state: State, toll: Toll, award: str | None) -> bool:
    return award is None or award == (state.awards[toll.id].kind if toll.cause == "award" else "slaying")


def _may_be_rest(state: State, toll: Toll) -> bool:
    award = state.awards[toll.id]
    return state.book.awards[award.kind].toll(award.points).or_rest


@rule_on.register
def _reward(command: Reward, draft: Draft) -> None:
    if not 1 <= command.points <= MOST_POINTS:
        refuse("C31", f"that is no number of reward points. Give 1 to {MOST_POINTS:,} at a time.")
    draft.add(e.Rewarded(draft.player(command.god).id, command.points))


@rule_on.register
def _dismiss(command: DismissSuggestions, draft: Draft) -> None:
    if not command.which:
        refuse("table", "no suggestion is waiting. They come when a myth ends.")
    for passage, award in command.which:
        draft.add(e.SuggestionDismissed(look_up(draft.state.passages, passage, "myth").id, award))
