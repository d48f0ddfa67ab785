"""Votes, comings and goings, corrections and limits."""

import pytest

from companion.errors import CompanionError
from companion.rules import commands as c
from companion.rules import limits
from companion.rules.setup import Seat
from companion.store.entries import Undone
from tests.games import OKAMI, VAEL, XOCHI
from tests.rules.playing import END, Evening, award, buy

CARRIED = c.CastVotes(ayes=(OKAMI, XOCHI), noes=(VAEL,))


@pytest.mark.parametrize(
    "decision",
    [
        award(OKAMI, "god story", 3),
        buy(XOCHI, "monster", price=7),
        buy(XOCHI, "hero", override=True),
        buy(0, None, "Ice", role="gm"),
        c.Reward(OKAMI, 1),
        c.CallRoll(OKAMI),
        c.CorrectBalance(OKAMI, 5, reason="a slip"),
        c.WithdrawPurchase(OKAMI),
        c.EndEra(),
        c.EndGame(),
    ],
)
def test_C6_without_a_gm_each_decision_is_a_vote(decision):
    def books(evening):
        return evening.state.gods, evening.state.things, evening.state.rolls, evening.state.over

    evening = Evening(gm=False).play(buy(OKAMI, "plant"))
    before = books(evening)
    assert books(evening.play(decision)) == before
    assert books(evening.play(CARRIED)) == books(Evening().play(buy(OKAMI, "plant"), decision))


@pytest.mark.parametrize(
    ("votes", "points"),
    [
        ((c.CastVotes(ayes=(OKAMI,)), c.CloseVote()), 3),
        ((c.CastVotes((OKAMI,), (XOCHI,)), c.CloseVote()), 0),
        ((c.CastVotes(ayes=(OKAMI, XOCHI)), c.CastVotes(noes=(XOCHI, VAEL))), 0),
        ((c.CloseVote((2, 1)),), 3),
        ((c.CloseVote(),), 0),
    ],
)
def test_C6_a_majority_of_those_who_vote_carries_and_a_tie_changes_nothing(votes, points):
    evening = Evening(gm=False).play(award(OKAMI, "god story", 3), *votes)
    assert (evening.coming[OKAMI], evening.state.vote) == (points, None)


def test_C6_one_vote_is_open_at_a_time_and_a_players_own_moves_need_none():
    evening = Evening(gm=False).play(buy(OKAMI, "monster", role="shadow"), buy(XOCHI, "land"), c.Reward(OKAMI, 1))
    assert len(evening.state.things) == 2
    for command in (c.Reward(XOCHI, 1), END, c.CloseVote((3, 1))):
        assert evening.refuses(command) == "C6"


def test_a_carried_motion_that_no_longer_fits_lapses():
    evening = Evening(gm=False).play(buy(OKAMI, "monster", price=5), buy(OKAMI, "plant"), CARRIED)
    assert (evening.points[OKAMI], evening.state.vote) == (199, None)
    assert "one kind" in evening.game.snapshot.steps[-1].events[-1].lapsed


def test_C7_what_the_table_agrees_is_kept_as_a_note():
    evening = Evening().play(c.Tell("note", text="there is no iron"), c.Propose("the sky is green"), CARRIED)
    assert [p.text for p in evening.state.passages] == ["there is no iron", "The table agreed: the sky is green"]


def test_an_away_god_rests_skips_the_eras_roll_and_is_back_next_turn():
    evening = Evening().play(c.SetPresence(XOCHI, "away"))
    assert [god.id for god in evening.state.yet_to_act()] == [OKAMI, VAEL]
    assert (evening.play(END).points, evening.each("presence")) == ([201] * 3, ["here"] * 3)
    evening.play(c.EndEra(), c.SetPresence(OKAMI, "away")).era_rolls()
    assert [roll.god for roll in evening.state.rolls] == [XOCHI, VAEL]


def test_a_god_who_leaves_keeps_its_seat_and_meddlers_but_neither_earns_nor_wins():
    evening = Evening(victory="spent").play(buy(XOCHI, "land"), buy(VAEL, "plant"), c.SetPresence(XOCHI, "left"), END)
    assert (evening.play(END).points, len(evening.hand(XOCHI))) == ([202, 170, 200], 3)
    assert "is back" in evening.refusal(buy(XOCHI, "plant")).text
    assert [god.name for god in evening.play(c.EndGame()).state.winners()] == ["Vael"]


def test_C3_C10_an_old_price_is_corrected_with_a_reason_in_the_ledger():
    evening = Evening(turn_cap=12).play(buy(OKAMI, "monster", price=9), END, END, END)
    assert evening.asks(c.CorrectPrice(0, 12)).wants == "reason"
    assert [evening.refuses(c.CorrectPrice(0, price, "x")) for price in (13, 16)] == ["C3", "C10"]
    state = evening.play(c.CorrectPrice(0, 12, "it breathes fire")).state
    okami, line = state.gods[OKAMI], state.ledger[-1]
    assert (okami.points, okami.opening, okami.spent, state.things[0].cost) == (190, 190, 12, 12)
    assert (line.change, line.reason) == (-3, "it breathes fire")


def test_an_earlier_purchase_is_refunded_and_its_turn_stays_no_rest():
    evening = Evening().play(buy(OKAMI, "land", "Reach", "Shore"), END, END, c.WithdrawPurchase(OKAMI))
    assert (evening.points[OKAMI], evening.each("spent")[OKAMI], list(evening.state.world())) == (201, 0, [])
    evening.play(buy(XOCHI, "land", "Reach"))


@pytest.mark.parametrize(
    ("later", "named"),
    [
        ((buy(XOCHI, "hero", "Aru"),), "Aru"),
        ((c.CallRoll(XOCHI), c.Help((0,), "god")), "Xochi's roll"),
        ((award(OKAMI, "creation myth", 2), END), "creation myth"),
    ],
)
def test_a_purchase_that_something_depends_on_stays(later, named):
    assert named in Evening().play(buy(OKAMI, "race"), *later).refusal(c.WithdrawPurchase(OKAMI)).text


def test_C9_an_earlier_award_is_taken_back_with_its_price_unless_it_is_spent():
    evening = Evening(points=10).play(award(OKAMI, "sacrifice", 10), award(XOCHI, "god story", 5), END)
    evening.play(buy(XOCHI, "race"), c.WithdrawAward(OKAMI))
    assert (evening.points, evening.each("penalty")) == ([11, 1, 11], [0, 0, 0])
    assert evening.refuses(c.WithdrawAward(XOCHI)) == "C9"


def test_C9_C22_a_corrected_price_stays_within_the_balance_or_budget():
    evening = Evening(points=6).play(buy(OKAMI, "monster", price=5), award(XOCHI, "new deity", 1), END)
    evening.play(buy(0, "monster", role="deity", price=9))
    assert [evening.refuses(c.CorrectPrice(id, 11, "a slip")) for id in (0, 1)] == ["C9", "C22"]
    assert evening.refuses(c.WithdrawAward(XOCHI)) == "C22"


def test_S10_a_god_does_not_walk_out_of_its_own_roll():
    assert Evening().play(c.CallRoll(OKAMI)).refuses(c.SetPresence(OKAMI, "left")) == "S10"


def test_C6_C16_C18_C25_C31_C32_a_command_that_lacks_its_matter_is_refused():
    evening = Evening(rules="creation").play(buy(OKAMI, "monster", price=5))
    assert evening.refuses(c.CloseVote()) == "C6"
    assert evening.refuses(buy(XOCHI, "land", next_age=True)) == "C16"
    assert evening.refuses(c.GiveAwards(())) == evening.refuses(c.Tell("myth")) == "C18"
    assert {evening.refuses(command) for command in (c.Clash((0,), ()), c.CancelFight(), c.DecideFate(()))} == {"C25"}
    assert (evening.refuses(c.Reward(OKAMI, 0)), evening.refuses(c.Throw())) == ("C31", "C32")
    assert evening.play(c.Propose("tea")).refuses(c.CastVotes()) == "C6"


def test_a_renamed_thing_frees_its_name_and_takes_no_others():
    evening = Evening().play(buy(OKAMI, "plant", "Ember", "Moss"), c.Rename("thing", 0, "Lantern"))
    assert (evening.thing("Ember"), evening.thing("lantern").former_names) == (None, ("Ember",))
    assert "in use" in evening.refusal(c.Rename("thing", 0, "the moss")).text


def test_a_myth_is_one_undo_step_apart_from_its_purchase():
    evening = Evening().play(buy(OKAMI, "land", with_myth=True), c.Dictate("First."), c.Dictate("Then."), c.Done())
    assert (evening.state.passages[0].text, evening.state.passages[0].things) == ("First. Then.", (0,))
    evening.game.write(Undone())
    assert (len(evening.state.passages), len(evening.state.things)) == (0, 1)


def test_a_myth_is_retold_or_reworded():
    evening = Evening().play(c.Tell("myth", OKAMI, text="old"), c.Tell("myth", OKAMI, replaces=0), c.Dictate("new"))
    assert [p.text for p in evening.play(c.Done()).state.passages] == ["new", ""]
    assert evening.play(c.Reword(0, "newer")).state.passages[0].text == "newer"


@pytest.mark.parametrize(
    "command",
    [
        buy(OKAMI, "plant", count=10**9),
        buy(OKAMI, "plant", count=limits.MOST_IN_ONE_PURCHASE + 1),
        buy(OKAMI, "plant", count=0),
        buy(OKAMI, "plant", "x" * (limits.LONGEST_NAME + 1)),
        c.Decree(OKAMI, "x" * (limits.LONGEST_SENTENCE + 1)),
        c.Tell("myth", OKAMI, text="x" * (limits.LONGEST_PASSAGE + 1)),
        c.CorrectBalance(OKAMI, 10**30, reason="why not"),
    ],
    ids=lambda command: type(command).__name__,
)
def test_past_a_limit_there_is_a_refusal(command):
    assert Evening(points=10**12).refuses(command) == "limit"


def test_up_to_the_limits_all_is_well():
    evening = Evening(points=10**12).play(buy(OKAMI, "plant", "x" * 120, count=limits.MOST_IN_ONE_PURCHASE))
    evening.play(c.Tell("myth", OKAMI), c.Dictate("x" * limits.LONGEST_PASSAGE))
    assert (len(evening.state.things), evening.refuses(c.Dictate("more"))) == (1_000, "limit")
    with pytest.raises(CompanionError, match="at most 100 gods"):
        Evening(rules="creation", gods=tuple(Seat(f"God {n}") for n in range(101)))
