"""Random games with corrections, secrets, forgetting, take-backs, restarts, every export and a sequel."""

from random import Random

import pytest

from companion import requests as r
from companion.export import publish
from companion.lore.codex import codex_of
from companion.lore.query.answers import recap
from companion.lore.sequel.inheriting import inherit
from companion.rules import commands as c
from companion.rules.setup import Seat, Setup
from companion.session.clerk import Clerk
from companion.store.game import SavedGame, create_game, header_for
from companion.store.lore import read_lore
from companion.store.snapshot import opening
from tests.rules.chance import Chance, any_setup
from tests.rules.invariants import check_books, check_pieces, check_relations

pytestmark = pytest.mark.slow

FORMATS = ("markdown", "html", "json", "svg")
MENDING = (
    c.CorrectThing,
    c.CorrectAward,
    c.CorrectPassage,
    c.CorrectRelation,
    c.ReplaceWords,
    c.Fall,
    c.Rise,
    c.Conceal,
)


def facts(state):
    """All that forgetting words must leave as it was."""
    return (
        [(god.name, god.shadow, god.points, god.meddlers) for god in state.gods],
        [(x.name, x.kind, x.entry, x.maker, x.cost, x.standing, x.withdrawn, x.place) for x in state.things],
        [(x.kind, x.subject, x.object, x.until, x.withdrawn) for x in state.relations],
        [(roll.winner, roll.settled) for roll in state.rolls],
        (state.era, state.turn, state.year, bool(state.open_passage), bool(state.vote)),
    )


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).decode(errors="replace")


def forget(clerk, rng):
    """Forgets, with a yes to any question, and gives the words that are then gone. No two random words are alike."""
    request = r.Forget(scope=rng.choice(("that", "that", "utterance", "sentence", "whole")))
    before, erasure = facts(clerk.game.snapshot.state), clerk.game.last_words(request.scope)
    outcome = clerk.carry_out([request], beside=True)
    reply = clerk.carry_out([outcome.confirm], beside=True).reply if outcome.confirm else outcome.reply
    assert reply.text.startswith("Forgotten") == bool(erasure)
    assert facts(clerk.game.snapshot.state) == before
    words = {word for text in erasure.words for word in text.split() if len(word) == 8} if erasure else set()
    fates = {word for text in erasure.words if " by " in text for word in text.split()} if erasure else set()
    return words - fates  # a fate names its doer, and names stay


@pytest.mark.parametrize("seed", range(6))
def test_what_is_forgotten_is_nowhere_and_all_else_stands(tmp_path, seed):
    rng, folder, gone = Random(seed), tmp_path / "game", set()
    create_game(folder, any_setup(rng, points=500, turns=None))
    for sitting in range(3):
        with SavedGame(folder) as game:
            clerk = Clerk(game, None)
            for _ in range(70):
                snapshot, luck = game.snapshot, rng.random()
                if luck < 0.08:
                    gone |= forget(clerk, rng)
                elif luck < 0.2 and snapshot.steps:
                    at = rng.choice(range(len(snapshot.steps))[-6:])
                    clerk.carry_out([r.TakeBack(at, snapshot.steps[at].entries[0])])
                elif luck < 0.25 or snapshot.state.over:
                    clerk.carry_out([rng.choice((r.Undo(), r.Undo(), r.Redo()))])
                elif luck < 0.45:
                    clerk.carry_out([Chance(rng, snapshot.state, wild=0).makers()[rng.choice(MENDING)][1]()])
                else:
                    clerk.carry_out([Chance(rng, snapshot.state, wild=0).command()])
            for check in (check_books, check_pieces, check_relations):
                check(game.snapshot.state)
            assert recap(codex_of(game.snapshot))
        read_lore(folder)
        out = tmp_path / f"sitting {sitting}"
        for format in FORMATS if sitting == 2 else ():
            publish(folder, out / format, format)
        written = everything_in(folder) + everything_in(out)
        assert not [word for word in gone if word in written]
    assert gone
    state = game.snapshot.state
    secrets = [x.name for x in state.entries() if "thing" in x.secrets] + [x.text for x in state.passages if x.secret]
    sequel = opening(header_for(inherit(Setup((Seat("Ixa"),)), folder)))
    check_relations(sequel.state)
    assert [(x.name, x.kind) for x in sequel.state.world()] == [(x.name, x.kind) for x in state.world()]
    public = everything_in(out) + repr(codex_of(sequel).tables)
    assert not [secret for secret in secrets if secret and secret in public]
