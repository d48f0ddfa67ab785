"""Random games under every rule set and variant, with and without a GM, through a real journal."""

import re
import shutil
import tempfile
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from companion.rules.commands import Command
from companion.rules.decide import Refusal, decide
from companion.store import entries as j
from companion.store.game import Game, SavedGame, create_game, header_for, read_game
from companion.store.snapshot import applied, opening
from companion.store.status import status_of
from tests.rules.chance import Chance, any_setup
from tests.rules.invariants import check_books, check_meddlers, check_pieces, check_relations, check_turns

pytestmark = pytest.mark.slow

SEEDS = st.integers(0, 2**32)
RULE = re.compile(r"[CSB]\d+|table|limit")


def attempt(game, command):
    """Plays a command. Whatever it is, the answer is events, a refusal or a question, and nothing is raised."""
    before = game.snapshot
    status = status_of(before)
    answer = decide(before.state, command)
    assert decide(before.state, command) == answer
    assert status_of(game.snapshot) == status
    if isinstance(answer, tuple):
        game.write(j.Played(answer))
        assert game.snapshot.state == applied(before.state, answer)
        return True
    assert RULE.fullmatch(answer.rule)
    assert "\n" not in answer.text
    if isinstance(answer, Refusal):
        assert re.search(r"[.:] \S", answer.text), f"no way out is offered: {answer}"
    return False


class RandomTable(RuleBasedStateMachine):
    def __init__(self, **fixed):
        super().__init__()
        self.fixed, self.folder, self.game = fixed, Path(tempfile.mkdtemp()), None

    @initialize(seed=SEEDS)
    def sit_down(self, seed):
        create_game(self.folder, any_setup(Random(seed), **self.fixed))
        self.game = SavedGame(self.folder)

    @rule(seed=SEEDS, commands=st.integers(1, 12))
    def play_on(self, seed, commands):
        rng = Random(seed)
        for _ in range(commands):
            attempt(self.game, Chance(rng, self.game.snapshot.state).command())
            self.the_books_balance()

    @rule(seed=SEEDS, kind=st.sampled_from(get_args(Command)))
    def say_anything(self, seed, kind):
        attempt(self.game, Chance(Random(seed), self.game.snapshot.state, wild=0.2).makers()[kind][1]())

    @precondition(lambda self: not self.game.snapshot.state.open_passage)
    @rule(seed=SEEDS, redo=st.booleans())
    def play_and_undo(self, seed, redo):
        before = self.game.snapshot.state
        if attempt(self.game, Chance(Random(seed), before).command()):
            after = self.game.snapshot.state
            self.game.write(j.Undone())
            assert self.game.snapshot.state == before
            if redo:
                self.game.write(j.Redone())
                assert self.game.snapshot.state == after

    @precondition(lambda self: self.game.snapshot.steps)
    @rule(times=st.integers(1, 3))
    def undo_and_redo(self, times):
        before = self.game.snapshot.state
        times = min(times, len(self.game.snapshot.steps))
        for body in [j.Undone()] * times + [j.Redone()] * times:
            self.game.write(body)
            self.the_books_balance()
        assert self.game.snapshot.state == before

    @rule()
    def forget(self):
        self.game.forget()

    @rule()
    def stop_and_play_again(self):
        before = self.game.snapshot
        self.game.close()
        self.game = SavedGame(self.folder)
        assert self.game.snapshot == before

    @invariant()
    def the_books_balance(self):
        for check in (check_books, check_meddlers, check_pieces, check_relations, check_turns):
            check(self.game.snapshot.state)

    def teardown(self):
        try:
            if self.game:
                self.game.close()
                assert read_game(self.folder) == self.game.snapshot
        finally:
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("gm", [True, False])
@pytest.mark.parametrize("variant", [None, "heroic", "terrestrial"])
@pytest.mark.parametrize("rules", ["combined", "creation", "shadows"])
def test_S22_and_the_books_hold_in_random_games(rules, variant, gm):
    run_state_machine_as_test(
        lambda: RandomTable(rules=rules, variant=variant, gm=gm),
        settings=settings(
            max_examples=10,
            stateful_step_count=40,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )


def test_long_random_games_reach_every_command_and_undo_to_the_start():
    played = set()
    for seed in range(30):
        rng = Random(seed)
        game = Game(start := opening(header_for(any_setup(rng, rules="combined", points=500, turns=None))))
        for _ in range(350):
            if attempt(game, command := Chance(rng, game.snapshot.state).command()):
                played.add(type(command))
            if game.snapshot.state.over:
                game.write(j.Undone())
            check_meddlers(game.snapshot.state)
        for check in (check_books, check_pieces, check_relations, check_turns):
            check(game.snapshot.state)
        while game.snapshot.steps:
            game.write(j.Undone())
        assert game.snapshot.state == start.state
    assert played == set(get_args(Command))
