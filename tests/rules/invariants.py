"""What is true of every state, worked out from the pieces and not from the engine's running totals."""

from companion.english.wording import name_key
from companion.rules.commands import Maker
from companion.rules.history import LASTING, Party


def check_books(state):
    for god in state.gods:
        bought = [thing for thing in state.world() if thing.maker == Maker("god", god.id) and thing.cost]
        paid = [a for a in state.awards if a.god == god.id and not a.withdrawn and (state.over or a.turn < state.turn)]
        lines = [line for line in state.ledger if line.god == god.id]
        corrections = sum(line.change for line in lines if line.cause == "correction")
        assert god.spent == sum(thing.cost for thing in bought)
        assert god.points == god.start - god.spent + sum(award.points for award in paid) + corrections
        assert god.points == sum(line.change for line in lines) == lines[-1].balance
        assert god.points >= 0


def check_meddlers(state):
    held = [meddler for god in state.gods for meddler in god.meddlers]
    assert len(held) == len(set(held))
    assert all(state.meddlers[meddler].prophet_of is None for meddler in held)
    if state.setup.has_shadows:
        prophecies = [thing for thing in state.things if thing.foretold_by is not None and thing.standing]
        assert len(held) + len(prophecies) == 3 * len(state.gods)  # S22


def check_pieces(state):
    for pieces in (state.gods, state.things, state.awards, state.rolls, state.fights, state.passages, state.deities):
        assert [piece.id for piece in pieces] == list(range(len(pieces)))
    assert dict(state.thing_ids) == {name_key(thing.name): thing.id for thing in state.things if not thing.withdrawn}
    assert all(roll.settled and roll.winner for roll in list(state.rolls)[:-1])
    assert all(fight.outcome for fight in list(state.fights)[:-1])
    assert not any(passage.open for passage in list(state.passages)[:-1])
    assert all(abs(roll.modifier) <= 3 for roll in state.rolls)


def check_turns(state):
    assert (state.phase == "era rolls") == bool(state.open_roll and state.open_roll.ends_era)
    assert len({thing.name for thing in state.world()}) == len(list(state.world()))
    for god in state.gods:
        for turn, go in god.goes.items():
            things = [state.things[id] for id in go.things]
            kinds = [award.kind for award in state.awards_of(god, turn) if award.source in ("gm", "rest")]
            assert len({thing.kind for thing in things}) <= 1  # C9
            assert sum(thing.cost for thing in things) <= (state.setup.turn_cap or float("inf"))  # C3
            assert len(kinds) == len(set(kinds))  # C18
            assert not (things and (turn in god.forced_rests or "rest" in kinds))  # C23, C13


def check_relations(state):
    assert [relation.id for relation in state.relations] == list(range(len(state.relations)))
    kept = [relation for relation in state.relations if not relation.withdrawn]
    held = [relation for relation in kept if not relation.until]
    for relation in kept:
        for party in (relation.subject, relation.object):
            assert relation in state.relations_of(party)
            assert not getattr(state.piece(party.what, party.id), "withdrawn", False)
            assert relation.until or relation.kind in LASTING or state.stands(party)
    carried = [(relation.object, relation.subject) for relation in held if relation.kind == "carries"]
    assert len(dict(carried)) == len(carried)
    for thing in state.world():
        assert thing.bearer is None or (Party("thing", thing.id), Party("thing", thing.bearer)) in carried
