import pytest

from companion.config.book import load_book
from companion.rules import commands as c
from tests.games import OKAMI, SEATS, VAEL, XOCHI
from tests.rules.playing import END, Evening, award, buy

RANGES = {
    "creation myth": (2, 7), "flawed creation": (1, 20), "god story": (1, 10), "sacrifice": (3, 15),
    "new deity": (1, 5), "slaying": (1, 19),
}  # fmt: skip


def test_the_books_own_example():
    evening = Evening(gods=SEATS[:2], rules="creation")
    evening.play(buy(OKAMI, "land"), award(OKAMI, "creation myth", 3), award(OKAMI, "god story", 2))
    evening.play(buy(XOCHI, "heavenly body"), award(XOCHI, "creation myth", 2), award(XOCHI, "god story", 2), END)
    assert evening.points == [175, 164]
    evening.play(buy(OKAMI, "race"), award(OKAMI, "creation myth", 3), award(OKAMI, "flawed creation", 1))
    evening.play(buy(XOCHI, "technology"), award(XOCHI, "sacrifice", 3), award(XOCHI, "creation myth", 3), END)
    assert evening.points == [164, 165]
    evening.play(c.Rest(OKAMI), award(OKAMI, "god story", 1), buy(XOCHI, "animal"), award(XOCHI, "creation myth", 3))
    evening.play(c.Challenge(XOCHI, OKAMI), END)
    assert (evening.points, evening.each("spent"), evening.rests) == ([166, 185], [45, 48], [[4], [4, 5]])


def test_C11_awards_arrive_when_the_turn_ends():
    evening = Evening(points=2).play(award(OKAMI, "god story", 10))
    assert (evening.points[OKAMI], evening.coming[OKAMI]) == (2, 10)
    assert evening.refuses(buy(OKAMI, "animal")) == "C9"
    assert evening.refuses(award(OKAMI, "god story", 1, turn=2)) == "C11"
    assert (evening.play(END).points[OKAMI], evening.coming[OKAMI]) == (13, 0)


def test_C13_a_god_that_bought_nothing_has_rested():
    assert Evening().play(buy(OKAMI, "plant"), c.Rest(XOCHI), END).points == [199, 201, 201]
    assert Evening().refuses(award(OKAMI, "rest", 1)) == "C13"


def test_C13_challenging_or_slaying_is_no_rest_but_being_challenged_is():
    assert Evening().play(c.Challenge(OKAMI, XOCHI), award(VAEL, "slaying", 2), END).points == [200, 201, 202]


def test_C13_buying_or_attacking_withdraws_a_voluntary_rest():
    evening = Evening().play(c.Rest(OKAMI), c.Rest(XOCHI), buy(OKAMI, "monster", price=5), c.Attack(XOCHI, (0,)))
    assert evening.play(award(OKAMI, "slaying", 1), award(XOCHI, "slaying", 2), END).points == [198, 202, 201]


@pytest.mark.parametrize(("kind", "span"), RANGES.items())
def test_C18_each_award_has_its_range(kind, span):
    evening = Evening().play(buy(OKAMI, "plant"), buy(XOCHI, "plant"))
    assert evening.refuses(award(OKAMI, kind, span[0] - 1)) == "C18"
    assert evening.refuses(award(OKAMI, kind, span[1] + 1 + (kind == "slaying"))) == "C18"
    assert evening.play(award(OKAMI, kind, span[0]), award(XOCHI, kind, span[1])).coming == [*span, 0]


def test_C18_there_are_seven_awards_and_a_flaw_needs_a_thing_of_ones_own():
    assert set(load_book().awards) == {*RANGES, "rest"}
    evening = Evening().play(buy(XOCHI, "plant"), END)
    assert evening.refuses(award(OKAMI, "valour", 1)) == evening.refuses(award(OKAMI, "flawed creation", 1)) == "C18"
    assert evening.play(award(XOCHI, "flawed creation", 1)).coming[XOCHI] == 1


def test_C18_a_second_award_of_a_kind_replaces_the_first_with_its_price():
    evening = Evening().play(award(OKAMI, "sacrifice", 15), award(OKAMI, "god story", 2), award(OKAMI, "sacrifice", 5))
    assert (evening.coming[OKAMI], evening.each("penalty")[OKAMI], evening.rests[OKAMI]) == (7, 1, [])


def test_C18_what_a_challenge_pays_is_added_apart():
    evening = Evening().play(buy(XOCHI, "plant"), END, c.Challenge(OKAMI, XOCHI), award(OKAMI, "slaying", 3))
    assert evening.coming[OKAMI] == 23


def test_C19_a_resting_god_earns_all_but_slaying_and_creation_myth():
    evening = Evening().play(buy(OKAMI, "plant"), award(XOCHI, "slaying", 5), END, c.Rest(OKAMI))
    for god in (OKAMI, XOCHI):
        assert evening.refuses(award(god, "slaying", 1)) == evening.refuses(award(god, "creation myth", 2)) == "C19"
    for kind in ("flawed creation", "god story", "sacrifice", "new deity"):
        evening.play(award(OKAMI, kind, 3))
    assert evening.play(END).points[OKAMI] == 199 + 12 + 1


@pytest.mark.parametrize(
    ("kind", "amounts", "penalty", "rests"),
    [
        ("sacrifice", (3, 4), 0, []),
        ("sacrifice", (5, 9), 1, []),
        ("sacrifice", (10, 14), 5, []),
        ("sacrifice", (15, 15), 10, [2]),
        ("slaying", (1, 4), 0, []),
        ("slaying", (5, 9), 0, [2]),
        ("slaying", (10, 14), 5, []),
        ("slaying", (15, 19), 10, [2]),
    ],
)
def test_C20_large_awards_have_a_price(kind, amounts, penalty, rests):
    evening = Evening().play(award(OKAMI, kind, amounts[0]), award(XOCHI, kind, amounts[1]))
    assert (evening.each("penalty"), evening.rests) == ([penalty, penalty, 0], [rests, rests, []])


def test_C20_the_gm_may_waive_the_last_price_or_a_named_one():
    evening = Evening().play(award(XOCHI, "slaying", 15), award(OKAMI, "sacrifice", 15), c.Soften())
    assert (evening.each("penalty"), evening.rests, evening.coming) == ([0, 10, 0], [[], [2], []], [15, 15, 0])
    assert evening.refuses(c.Soften()) == "C20"
    assert evening.play(c.Soften(god=XOCHI, award="slaying")).each("penalty") == [0, 0, 0]


def test_C20_only_a_sacrifice_of_ten_can_cost_a_rest_instead():
    evening = Evening().play(award(OKAMI, "sacrifice", 12), c.Soften(into_rest=True))
    assert (evening.each("penalty")[OKAMI], evening.rests[OKAMI]) == (0, [2])
    for kind, points in (("sacrifice", 5), ("sacrifice", 15), ("slaying", 10)):
        assert "10 to 14" in evening.play(award(XOCHI, kind, points)).refusal(c.Soften(into_rest=True)).text


def test_C21_penalties_add_up_last_and_count_only_against_a_god():
    evening = Evening().play(award(OKAMI, "sacrifice", 10), END, award(OKAMI, "sacrifice", 5), END, END)
    assert (evening.points[OKAMI], evening.each("penalty")[OKAMI]) == (218, 6)
    assert evening.play(c.Challenge(OKAMI, XOCHI)).state.fights[-1].totals(()) == (212, 203)


@pytest.mark.parametrize(("points", "budget"), [(1, 10), (2, 30), (3, 50), (4, 75), (5, 100)])
def test_C22_a_new_deitys_budget_follows_the_award(points, budget):
    assert Evening().play(award(OKAMI, "new deity", points)).state.deities[0].budget == budget


def test_C22_a_deity_buys_one_thing_in_the_next_turn_and_it_counts_for_nobody():
    evening = Evening().play(award(OKAMI, "new deity", 3, deity="Ren"))
    land = buy(0, "land", role="deity")
    assert evening.refuses(land) == "C22"
    evening.play(END)
    assert evening.refuses(buy(0, "concept", role="deity")) == "C22"
    assert evening.refuses(buy(0, "plant", role="deity", count=2)) == "C22"
    assert evening.play(land).refuses(buy(0, "plant", role="deity")) == "C22"
    assert (evening.points[OKAMI], evening.each("spent")) == (204, [0, 0, 0])
    assert evening.state.maker_name(evening.state.things[0].maker) == "Ren"


def test_C22_an_unspent_budget_lapses():
    assert Evening().play(award(OKAMI, "new deity", 3), END, END).refuses(buy(0, "plant", role="deity")) == "C22"


def test_C23_a_forced_rest_falls_on_the_next_turn_and_two_causes_make_one():
    evening = Evening().play(award(OKAMI, "slaying", 5), award(OKAMI, "sacrifice", 15), buy(OKAMI, "monster", price=5))
    assert evening.state.rests_owed(evening.state.gods[OKAMI]) == 1
    evening.play(END)
    for command in (buy(OKAMI, "plant"), c.Attack(OKAMI, (0,)), c.Rest(OKAMI, resting=False)):
        assert evening.refuses(command) == "C23"
    assert evening.play(END).points[OKAMI] == 195 + 20 + 1
    assert evening.state.rests_owed(evening.state.gods[OKAMI]) == 0
    evening.play(buy(OKAMI, "plant"))


def test_C24_the_gm_cannot_award_slaying_of_twenty():
    assert Evening().refuses(award(OKAMI, "slaying", 20)) == "C24"


def test_C30_the_game_ends_when_all_are_out_of_points_before_the_awards():
    evening = Evening(points=3).play(buy(OKAMI, "animal"), buy(XOCHI, "animal"), buy(VAEL, "plant"), END)
    assert not evening.state.over
    evening = Evening(points=3).play(*(buy(god, "animal") for god in range(3)), award(OKAMI, "god story", 4))
    assert not evening.state.over
    assert (evening.play(END).state.over, evening.points) == (True, [4, 0, 0])
    assert evening.refuses(buy(OKAMI, "plant")) == "C30"


def test_C30_a_turn_limit_ends_the_game():
    evening = Evening(turns=2)
    assert [evening.play(END).state.over for _ in range(2)] == [False, True]


def test_C30_the_gm_ends_it_with_the_awards_paid_no_rolls_and_a_chronicle_due():
    evening = Evening().play(buy(OKAMI, "plant"), award(OKAMI, "god story", 4), c.EndGame())
    assert (evening.state.over, evening.points, evening.coming) == (True, [203, 201, 201], [0, 0, 0])
    assert (len(evening.state.rolls), list(evening.state.closed_eras)) == (0, [1])


@pytest.mark.parametrize(("victory", "winners"), [("spent", ["Okami", "Vael"]), ("reward", ["Xochi"]), (None, [])])
def test_C31_victory_goes_by_gross_spending_or_reward_points_and_ties_share(victory, winners):
    evening = Evening(victory=victory).play(buy(OKAMI, "land"), buy(XOCHI, "race"), buy(VAEL, "race", count=2))
    evening.play(award(OKAMI, "flawed creation", 20), c.Reward(XOCHI, 2), c.Reward(XOCHI, 2), c.Reward(VAEL, 3))
    assert evening.state.winners() == []
    assert [god.name for god in evening.play(c.EndGame()).state.winners()] == winners
    assert evening.points == [190, 185, 170]
