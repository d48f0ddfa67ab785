import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.setup import OldThing
from companion.store import entries as j
from companion.store.stack import Stack
from tests.games import OKAMI, XOCHI, new_game, play
from tests.rules.playing import END, buy


def myth_in_two_parts():
    game = new_game()
    play(game, c.Tell("myth", OKAMI), c.Dictate("the see rose"), c.Dictate("and fell"), c.Done())
    return game


def test_a_better_transcription_changes_only_its_words_and_undo_steps_over_it():
    game = myth_in_two_parts()
    play(game, buy(XOCHI, "land"), END)
    game.write(j.Improved(2, ("the sea rose",)))
    assert (game.snapshot.state.passages[0].text, game.snapshot.state.turn) == ("the sea rose and fell", 2)
    game.write(j.Undone())
    assert (game.snapshot.state.passages[0].text, game.snapshot.state.turn) == ("the sea rose and fell", 1)


def test_a_better_transcription_of_an_undone_myth_waits_for_its_redo():
    game = myth_in_two_parts()
    game.write(j.Undone())
    game.write(j.Improved(2, ("the sea rose",)))
    assert not game.snapshot.state.passages
    game.write(j.Redone())
    assert game.snapshot.state.passages[0].text == "the sea rose and fell"


def test_a_better_transcription_never_lands_on_other_words():
    game = myth_in_two_parts()
    game.write(j.Undone())
    play(game, c.Tell("myth", XOCHI, text="another"), c.Reword(0, "the table's own"))
    game.write(j.Improved(2, ("the sea rose",)))
    game.write(j.Improved(6, ("an other",)))
    assert game.snapshot.state.passages[0].text == "the table's own"


def test_better_goals_leave_the_dice_as_they_fell():
    game = new_game()
    before = play(game, c.CallRoll(OKAMI), c.StateGoals("lite", "dock"), c.Throw(), c.SettleRoll()).rolls[0]
    game.write(j.Improved(2, ("light", "dark")))
    roll = game.snapshot.state.rolls[0]
    assert (roll.god_goal, roll.shadow_goal) == ("light", "dark")
    assert (roll.god_die, roll.shadow_die, roll.settled) == (before.god_die, before.shadow_die, True)


def test_an_amendment_takes_the_place_of_the_step_before():
    game = new_game()
    start = game.snapshot.state
    play(game, buy(OKAMI, "land"))
    game.write(j.Played(decide(start, buy(OKAMI, "land", "Reach")), amends=True))
    assert ([thing.name for thing in game.snapshot.state.things], len(game.snapshot.steps)) == (["Reach"], 1)


def test_margins_outlive_undo_and_a_new_command_ends_redo():
    game = new_game()
    play(game, END)
    for body in (j.Marked(listening=False), j.SoundLearnt("Xochi", "so she"), j.Undone()):
        game.write(body)
    margins = game.snapshot.margins
    assert (game.snapshot.state.turn, margins.listening, len(margins.sounds)) == (1, False, 1)
    play(game, c.Rest(OKAMI))
    assert not game.snapshot.undone


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.none() | st.integers()))
def test_a_stack_behaves_as_a_list_and_old_ones_never_change(moves):
    history = [(Stack(), [])]
    for move in moves:
        stack, items = history[-1]
        if move is not None:
            history.append((stack.pushed(move), [*items, move]))
        elif items:
            history.append((stack.popped(), items[:-1]))
    for stack, items in history:
        assert (list(stack), stack[-2:], list(reversed(stack))) == (items, items[-2:], items[::-1])
        assert stack == Stack(items)
        with pytest.raises(IndexError):
            stack[len(items)]


def test_a_kept_state_costs_the_collector_no_walk_over_all_its_things():
    things = new_game().snapshot.state.things.extend(range(1_000))
    assert len(gc.get_referents(things)) < 100


def test_an_old_thing_may_lie_in_one_that_is_listed_after_it():
    things = (OldThing("the Fens", "ecosystem", place="Old Shore"), OldThing("Old Shore", "land"))
    assert [home.id for home in new_game(start="interloper", things=things).snapshot.state.homes(0)] == [1]
