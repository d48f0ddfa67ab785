from itertools import product

import pytest
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import commands as c
from companion.rules.setup import Seat
from tests.games import OKAMI, VAEL, XOCHI
from tests.rules.playing import END, GOALS, Evening, award, buy

PIP, ASH, BRINDLE, TOCK, MARROW, QUILL = 0, 1, 3, 4, 5, 6


def six_things(**setup):
    return Evening(rules="shadows", **setup).play(buy(VAEL, None, "Sea", "Moon", "Tide", "Whale", "Rot", "Ice"))


def thrown(god_die=2, shadow_die=5):
    return six_things().play(c.CallRoll(OKAMI)).throw(god_die, shadow_die)


def foretold():
    return six_things().play(c.Prophesy(OKAMI, ASH, "Winter")).throw(2, 5).play(c.SettleRoll())


def test_S1_the_social_contract_is_recorded():
    evening = Evening(bounds="no gore", disputes="by vote").play(c.Tell("bounds", text="no spiders"))
    assert [(p.kind, p.text) for p in evening.state.passages] == [
        ("bounds", "no gore"),
        ("disputes", "by vote"),
        ("bounds", "no spiders"),
    ]


@pytest.mark.parametrize("trait", ["portfolio", "appearance", "personality"])
def test_S2_a_gods_traits_can_change(trait):
    evening = Evening(gods=(Seat("Okami", **{trait: "old"}),))
    assert evening.each(trait) == ["old"]
    assert evening.play(c.Describe(OKAMI, trait, "new")).each(trait) == ["new"]


def test_S3_each_god_has_a_shadow_named_or_not():
    evening = Evening(gods=(Seat("Okami"), Seat("Xochi", shadow="the Hunger")))
    evening.play(buy(OKAMI, None, "Rot", role="shadow"), buy(XOCHI, None, "Want", role="shadow"))
    assert [evening.state.maker_name(thing.maker) for thing in evening.state.things] == ["Okami's Shadow", "the Hunger"]


def test_S4_both_dice_have_the_tables_number_of_sides():
    evening = Evening().play(c.CallRoll(OKAMI), GOALS)
    assert evening.refuses(c.Throw(7, 1)) == evening.refuses(c.Throw(1, 7)) == evening.refuses(c.Throw(0, 1)) == "S4"
    assert Evening(die=20).play(c.CallRoll(OKAMI)).throw(19, 20).roll.winner == "shadow"


def test_S5_each_god_starts_with_three_meddlers_of_distinct_names():
    evening = Evening(gods=(Seat("Okami", meddlers=("Pip",)), Seat("Cricket", meddlers=("Bramble",))))
    names = [*evening.hand(0), *evening.hand(1), *evening.play(c.Join("Vael")).hand(2)]
    assert (len(names), len({*names, "Cricket"}), names[0], names[3]) == (9, 10, "Pip", "Bramble")
    with pytest.raises(CompanionError, match="three"):
        Evening(gods=(Seat("Okami", meddlers=("A", "B", "C", "D")),))


def test_S6_in_shadows_anything_is_made_for_nothing():
    evening = Evening(rules="shadows")
    assert not evening.state.things
    evening.play(buy(OKAMI, None, "Sea"), buy(OKAMI, "hero", "Aru"), buy(OKAMI, "monster", "Wyrm"))
    assert [(thing.kind, thing.cost) for thing in evening.state.things] == [(None, 0), ("hero", 0), ("monster", 0)]


def test_S7_both_goals_come_before_the_dice():
    evening = six_things().play(c.CallRoll(OKAMI), c.StateGoals(god_goal="light"))
    assert evening.refuses(c.Throw(1, 1)) == evening.refuses(c.AddToGoal("more", "shadow")) == "S7"
    assert evening.refuses(c.StateGoals()) == "S7"
    evening.play(c.StateGoals(shadow_goal="dusk"), c.StateGoals(shadow_goal="dark"), c.AddToGoal("for ever"))
    assert (evening.roll.god_goal, evening.roll.shadow_goal) == ("light", "dark for ever")


def test_S8_the_gm_can_have_a_goal_restated_until_the_dice_fall():
    evening = six_things().play(c.CallRoll(OKAMI), GOALS, c.RestateGoal(("shadow",)))
    assert (evening.roll.god_goal, evening.roll.shadow_goal) == ("light", None)
    assert evening.throw(1, 1).refuses(c.RestateGoal()) == "S8"


def test_S9_the_god_wins_ties_and_so_21_of_the_36_throws():
    rolls = [thrown(*dice).roll for dice in product(range(1, 7), repeat=2)]
    assert sum(roll.winner == "god" for roll in rolls) == 21
    assert all(roll.winning_goal == ("light" if roll.god_die >= roll.shadow_die else "dark") for roll in rolls)


def test_S9_the_modifier_is_added_and_the_dice_fall_once():
    evening = six_things().play(c.CallRoll(OKAMI), c.Help((0,), "god")).throw(2, 3)
    assert evening.roll.winner == "god"
    assert evening.refuses(c.Throw(6, 1)) == evening.refuses(c.Throw()) == "S9"
    assert evening.play(c.CallRoll(OKAMI), GOALS).refuses(c.Throw(dice=(1, 2, 3))) == "S9"


@pytest.mark.parametrize("following", [c.CallRoll(XOCHI), buy(XOCHI, "plant"), END, c.EndEra(), c.SettleRoll()])
def test_S10_what_follows_settles_a_thrown_roll_and_waits_for_an_unthrown_one(following):
    evening = Evening().play(c.CallRoll(OKAMI), GOALS)
    assert evening.refuses(following) == "S10"
    assert not evening.play(c.Throw(1, 2)).roll.settled
    assert evening.play(following).state.rolls[0].settled


def test_S10_a_settled_roll_is_closed_to_meddlers():
    assert thrown().play(c.SettleRoll()).refuses(c.Meddle(XOCHI, TOCK, "god")) == "S10"


def test_S10_cancelling_gives_meddlers_back():
    before = six_things().state
    evening = thrown().play(c.Meddle(XOCHI, TOCK, "god"), c.Throw(1), c.Meddle(VAEL, QUILL, "god"), c.CancelRoll())
    assert replace(evening.state, moment=before.moment) == before  # the count of events goes on


def test_S10_a_cancelled_era_roll_opens_afresh():
    evening = six_things().play(c.EndEra()).throw(1, 1).play(c.CancelRoll())
    assert (evening.roll.god, evening.roll.ends_era, evening.roll.god_goal) == (OKAMI, True, None)


def test_S11_a_meddler_rerolls_one_die_and_goes_to_the_roller():
    assert six_things().play(c.CallRoll(OKAMI), GOALS).refuses(c.Meddle(XOCHI, TOCK, "god")) == "S11"
    evening = thrown().play(c.Meddle(XOCHI, TOCK, "shadow"))
    assert evening.refuses(c.Throw(6)) == evening.refuses(c.Throw(6, 1)) == evening.refuses(c.Throw(2)) == "S11"
    evening.play(c.Throw(dice=(2,)))
    assert (evening.roll.god_die, evening.roll.shadow_die, evening.roll.winner) == (2, 2, "god")
    assert (evening.hand(OKAMI), evening.hand(XOCHI)) == (["Pip", "Ash", "Juniper", "Tock"], ["Brindle", "Marrow"])


def test_S12_others_meddle_while_they_have_meddlers_of_their_own():
    evening = thrown()
    assert evening.refuses(c.Meddle(OKAMI, PIP, "god")) == evening.refuses(c.Meddle(XOCHI, QUILL, "god")) == "S12"
    for meddler in (BRINDLE, TOCK, MARROW):
        evening.play(c.Meddle(XOCHI, meddler, "god"), c.Throw())
    assert evening.refuses(c.Meddle(XOCHI, None, "god")) == "S12"


def test_S11_a_meddling_needs_its_meddler_and_its_die():
    evening = thrown()
    assert evening.asks(c.Meddle(VAEL)).wants == "meddler"
    assert evening.asks(c.Meddle(VAEL, QUILL)).wants == "side"


def test_S13_a_meddlers_origin_and_deed_are_kept_and_hold_nothing_up():
    evening = thrown().play(c.Meddle(XOCHI, TOCK, "god"), c.Tell("origin", meddler=TOCK, text="born of a clock"))
    evening.play(c.Tell("deed", meddler=TOCK), c.Dictate("stops time"), c.Throw(6), c.SettleRoll())
    told = [(p.kind, p.meddler, p.text, p.open) for p in evening.state.passages]
    assert told == [("origin", TOCK, "born of a clock", False), ("deed", TOCK, "stops time", False)]


def test_S14_a_decree_is_one_of_the_created_and_can_be_broken():
    evening = six_things().play(c.Decree(OKAMI, "no god may drain the sea"), c.CallRoll(XOCHI), c.Help((6,), "shadow"))
    assert evening.roll.modifier == -1
    assert evening.refuses(c.BreakDecree(0)) == "S14"
    assert evening.play(c.BreakDecree(6)).state.things[6].fate == "broken"


def test_S15_each_of_the_created_counts_one_once():
    evening = six_things().play(c.CallRoll(OKAMI), c.Help((0, 0, 1), "god"))
    assert (evening.roll.modifier, evening.refuses(c.Help((0,), "god"))) == (2, "S15")
    assert evening.play(c.Help((0,), "shadow")).roll.modifier == 0
    assert evening.play(c.Help((0,), None)).roll.modifier == 1


@pytest.mark.parametrize(("for_god", "against", "modifier"), [(5, 0, 3), (0, 5, -3), (5, 1, 3), (1, 4, -3), (4, 2, 2)])
def test_S16_the_sides_cancel_before_the_cap(for_god, against, modifier):
    evening = six_things().play(c.CallRoll(OKAMI))
    evening.play(*(c.Help((n,), "god" if n < for_god else "shadow") for n in range(for_god + against)))
    assert evening.roll.modifier == modifier


def test_S16_the_modifier_is_fixed_once_the_dice_have_fallen():
    evening = thrown()
    assert evening.refuses(c.Help((0,), "god")) == evening.refuses(c.AimRoll(0, destroy=True)) == "S16"
    assert evening.play(c.Meddle(XOCHI, TOCK, "god")).refuses(c.Help((0,), "god")) == "S16"


@pytest.mark.parametrize(("god_die", "standing"), [(3, True), (4, False)])
def test_S17_a_thing_counts_against_its_own_destruction(god_die, standing):
    evening = six_things().play(c.CallRoll(OKAMI, 0, destroy=True))
    assert evening.refuses(c.Help((0,), "god")) == evening.refuses(c.Help((0,), None)) == "S17"
    assert evening.throw(god_die, 3).thing("Sea").standing
    assert evening.play(c.SettleRoll()).thing("Sea").standing == standing


def test_S18_a_prophet_must_be_held_and_the_winning_goal_is_the_prophecy():
    assert six_things().refuses(c.Prophesy(OKAMI, TOCK, "Winter")) == "S18"
    evening = foretold()
    assert evening.state.rolls[evening.thing("Winter").foretold_by].winning_goal == "dark"


@pytest.mark.parametrize("dice", [(6, 1), (1, 6)])
def test_S19_the_prophet_can_change_until_it_leaves_play_whoever_won(dice):
    evening = six_things().play(c.Prophesy(OKAMI, ASH, "the Winter")).throw(*dice)
    assert evening.refuses(c.ChangeProphet(TOCK)) == "S19"
    assert evening.play(c.Prophesy(OKAMI, PIP, "winter")).hand(OKAMI) == ["Pip", "Ash", "Juniper"]
    assert evening.play(c.SettleRoll()).hand(OKAMI) == ["Ash", "Juniper"]
    assert evening.refuses(c.ChangeProphet(ASH)) == "S19"


def test_S16_S20_an_open_prophecy_counts_two_under_the_cap():
    evening = foretold().play(c.CallRoll(XOCHI), c.Help((6,), "god"))
    assert evening.roll.modifier == 2
    assert evening.play(c.Help((0, 1), "god")).roll.modifier == 3


@pytest.mark.parametrize(
    ("before", "named", "gainer"),
    [
        ((), None, OKAMI),
        ((buy(VAEL, None, "Snow"),), None, VAEL),
        ((buy(VAEL, None, "Snow"),), XOCHI, XOCHI),
        ((c.CallRoll(XOCHI), GOALS, c.Throw()), None, XOCHI),
        ((c.CallRoll(XOCHI), GOALS, c.Throw(), c.Meddle(VAEL, QUILL, "god"), c.Throw()), None, VAEL),
    ],
)
def test_S21_S22_a_new_meddler_goes_to_the_god_named_or_the_last_to_act(before, named, gainer):
    evening = foretold().play(*before, c.CloseProphecy(6, came_true=True, god=named))
    assert evening.state.holder(9).id == gainer
    assert sum(map(len, evening.each("meddlers"))) == 9


def test_S21_a_prophecy_ends_once_in_one_of_two_ways_and_stops_counting():
    evening = foretold()
    for command in (c.CloseProphecy(0, True), c.DecideFate((6,)), c.CallRoll(VAEL, 6, destroy=True)):
        assert evening.refuses(command) == "S21"
    evening.play(c.CallRoll(XOCHI), c.Help((6,), "god"), c.CloseProphecy(6, came_true=False))
    assert (evening.roll.modifier, evening.thing("Winter").fate) == (0, "averted")
    assert (evening.refuses(c.CloseProphecy(6, True)), evening.refuses(c.Help((6,), "god"))) == ("S21", "B2")


def test_S23_each_god_makes_exactly_one_roll_for_the_era_in_table_order():
    evening = six_things().play(c.EndEra())
    for command in (c.BeginEra(), c.CallRoll(VAEL), buy(OKAMI, None, "Snow"), c.EndEra(), c.Tell("telling")):
        assert evening.refuses(command) == "S23"
    evening.play(c.Help((0,), "god")).throw(1, 2).play(c.Meddle(XOCHI, TOCK, "god"), c.Throw(), c.SettleRoll())
    assert [roll.god for roll in evening.era_rolls().state.rolls] == [OKAMI, XOCHI, VAEL]
    assert (evening.state.phase, evening.state.era) == ("era telling", 1)
    assert evening.refuses(c.EndEra()) == "S23"


def test_S24_the_gm_tells_adds_and_destroys_what_the_rolls_did_not_touch():
    evening = six_things()
    assert evening.refuses(c.DecideFate((2,))) == evening.refuses(c.Tell("telling")) == "S24"
    evening.play(c.EndEra(), c.AimRoll(0), c.Help((1,), "god"))
    assert evening.refuses(c.DecideFate((2,))) == "S24"
    assert [thing.name for thing in evening.era_rolls().state.untouched()] == ["Tide", "Whale", "Rot", "Ice"]
    assert evening.refuses(c.DecideFate((0,))) == evening.refuses(c.DecideFate((1,))) == "S24"
    evening.play(c.Tell("telling", text="ages pass"), c.DecideFate((2,)), buy(0, None, "Snow", role="gm"))
    assert (evening.thing("Tide").standing, evening.thing("Snow").era, evening.state.era) == (False, 1, 1)


def test_S24_the_gm_need_not_settle_the_last_roll_aloud():
    evening = six_things(gods=(Seat("A"), Seat("B"), Seat("C"))).play(c.SetPresence(1, "away"), c.EndEra())
    evening.throw(1, 1).play(c.SettleRoll()).throw(1, 1).play(c.DecideFate((0,)))
    assert (evening.roll.settled, evening.thing("Sea").standing) == (True, False)


@pytest.mark.parametrize("resuming", [c.BeginEra(), buy(XOCHI, None, "Snow"), c.CallRoll(XOCHI)])
def test_S25_a_new_era_begins_when_the_gm_says_or_play_goes_on(resuming):
    evening = foretold().play(c.SetPresence(VAEL, "away"))
    assert evening.refuses(c.BeginEra()) == "S25"
    state = evening.play(c.EndEra()).era_rolls().play(resuming).state
    assert (state.era, state.phase, list(state.closed_eras), len(state.present)) == (2, "play", [1], 3)
    assert (evening.hand(OKAMI), evening.thing("Winter").standing) == (["Pip", "Juniper"], True)


def test_B2_every_standing_thing_counts_one_and_a_miracle_ends_with_its_turn():
    evening = Evening().play(buy(OKAMI, "miracle", price=3), buy(XOCHI, "concept"), c.Decree(VAEL, "hush"))
    assert evening.play(c.CallRoll(OKAMI), c.Help((0, 1, 2), "god")).roll.modifier == 3
    assert evening.throw(1, 1).play(END, c.CallRoll(OKAMI)).refuses(c.Help((0,), "god")) == "B2"


def test_B3_free_things_cost_nothing_weigh_nothing_in_a_fight_and_win_no_victory():
    evening = Evening().play(buy(OKAMI, "monster", role="shadow"), buy(0, "land", role="gm"), c.Decree(OKAMI, "hush"))
    assert (evening.points, evening.each("spent")) == ([200] * 3, [0] * 3)
    evening.play(buy(XOCHI, "monster", price=5), c.Clash((0,), (3,)), c.Attack(VAEL, (0,)))
    assert (evening.state.fights[0].totals(()), evening.rests) == ((0, 5), [[], [], []])
    assert evening.refuses(c.CorrectPrice(0, 5, "a slip")) == "B3"


def test_B4_a_resting_god_can_roll_and_a_roll_moves_no_points():
    evening = Evening().play(award(OKAMI, "slaying", 5), END)
    before = evening.points
    evening.play(c.CallRoll(OKAMI)).throw(1, 6).play(c.CallRoll(XOCHI)).throw(6, 1).play(c.SettleRoll())
    assert (evening.points, evening.coming) == (before, [0, 0, 0])
    assert evening.play(END).points == [points + 1 for points in before]


@pytest.mark.parametrize(("dice", "twisted"), [((1, 6), True), ((6, 1), False)])
def test_B5_a_thing_that_the_shadow_wins_stays_paid_for_and_twisted(dice, twisted):
    evening = Evening().play(buy(OKAMI, "land", "Reach"), c.CallRoll(OKAMI, 0)).throw(*dice).play(c.SettleRoll())
    reach = evening.thing("Reach")
    assert (reach.standing, reach.twisted, evening.points[OKAMI]) == (True, twisted, 170)
    assert reach.twisted_by == (0 if twisted else None)


def test_B6_a_bought_prophecy_counts_one_and_never_comes_true():
    evening = Evening().play(buy(OKAMI, "prophecy", price=5), c.CallRoll(OKAMI), c.Help((0,), "god"))
    assert (evening.roll.modifier, evening.refuses(c.CloseProphecy(0, True))) == (1, "B6")


@pytest.mark.parametrize("rules", ["combined", "creation"])
@pytest.mark.parametrize(
    "deed", [None, buy(OKAMI, "plant"), c.Challenge(OKAMI, XOCHI), c.Rest(OKAMI), award(OKAMI, "god story", 1)]
)
def test_B7_ending_an_era_ends_a_turn_that_has_begun(rules, deed):
    state = Evening(rules=rules).play(c.Tell("myth", OKAMI, text="once"), *[deed] * bool(deed), c.EndEra()).state
    assert (state.turn, state.gods[VAEL].points) == ((2, 201) if deed else (1, 200))
    assert (state.era, len(state.rolls)) == ((2, 0) if rules == "creation" else (1, 1))
