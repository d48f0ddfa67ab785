"""Taking back rests, awards and what they cost."""

from msgspec.structs import replace

from companion.rules import events as e
from companion.rules.commands import RETRACTED, CorrectBalance, GiveAwards, Grant
from companion.rules.decide.awards import take_back
from companion.rules.decide.draft import Halt, rule_on
from companion.rules.decide.retracting.reversal import DependedOn, Reversal, reverse
from companion.rules.pieces import Toll
from companion.rules.state import State


@reverse.register
def _rested(event: e.RestDeclared, r: Reversal) -> None:
    r.unchanged(lambda state: (state.turn, state.gods[event.god].go(state.turn).rested))
    r.needs(event.resting or not r.now.has_acted(r.now.gods[event.god], r.now.turn))
    r.draft.add(e.RestDeclared(event.god, r.was.gods[event.god].go(r.was.turn).rested))


@reverse.register
def _awarded(event: e.Awarded, r: Reversal) -> None:
    award = r.now.awards[event.award.id]
    if award.withdrawn:
        r.needs(r.draft.events or not _was_replaced(r.now, award.id))
        return
    try:
        take_back(r.draft, award)
    except Halt:
        raise DependedOn from None


def _was_replaced(state: State, id: int) -> bool:
    award = state.awards[id]
    return any(
        other.kind == award.kind and other.source == "gm" and other.id > id
        for other in state.awards_of(state.gods[award.god], award.turn)
    )


@reverse.register
def _withdrawn(event: e.AwardWithdrawn, r: Reversal) -> None:
    """It is given again, in place of the one that replaced it, and costs what it did."""
    old = r.was.awards[event.award]
    if old.source != "gm":
        return
    given = r.now.awards_of(r.now.gods[old.god], old.turn)
    r.needs(not any(a.kind == old.kind and a.source == "gm" and a.id >= len(r.was.awards) for a in given))
    deity, id = next((d.name for d in r.was.deities if d.award == old.id), ""), len(r.now.awards)
    rule_on(GiveAwards((Grant(old.god, old.kind, old.points, deity, old.turn, old.suggested),)), r.draft)
    toll = replace(_toll(r.was, old.god, Toll("award", old.id)), id=id)
    if toll != _toll(r.now, old.god, toll):
        r.draft.add(e.TollSet(old.god, toll))


def _toll(state: State, god: int, like: Toll) -> Toll:
    tolls = (toll for toll in state.gods[god].tolls if (toll.cause, toll.id) == (like.cause, like.id))
    return next(tolls, Toll(like.cause, like.id))


@reverse.register
def _tolled(event: e.TollSet, r: Reversal) -> None:
    toll, old = event.toll, _toll(r.was, event.god, event.toll)
    if toll.cause == "award" and toll.id >= len(r.start.awards):
        return  # it goes with its award
    if old != Toll(toll.cause, toll.id):  # it was softened, and a rest cannot be owed for a turn that has been played
        r.unchanged(lambda state: (_toll(state, event.god, toll), state.turn if old.rests else 0))
        r.needs(not r.now.awards[toll.id].withdrawn if toll.cause == "award" else toll.id < len(r.now.fights))
    r.draft.add(e.TollSet(event.god, old))


@reverse.register
def _rewarded(event: e.Rewarded, r: Reversal) -> None:
    r.draft.add(e.Rewarded(event.god, -event.points))


@reverse.register
def _balance_corrected(event: e.BalanceCorrected, r: Reversal) -> None:
    r.needs(r.now.gods[event.god].points >= event.change)
    rule_on(CorrectBalance(event.god, -event.change, relative=True, reason=RETRACTED), r.draft)


@reverse.register
def _dismissed(event: e.SuggestionDismissed, r: Reversal) -> None:
    r.draft.add(e.SuggestionRestored(event.passage, event.award))
