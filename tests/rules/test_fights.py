from collections import Counter

import pytest
from msgspec.structs import replace

from companion.rules import commands as c
from companion.rules.decide.dice import throw
from companion.store.entries import Undone
from tests.games import OKAMI, VAEL, XOCHI
from tests.rules.playing import END, GOALS, Evening, award, buy

ARU, BEL, WYRM, BLADE = 1, 2, 3, 4


def armed(**setup):
    """Xochi's two heroes, and Okami's monster of 9 and artefact of 4. Turn 3 opens at 187, 195 and 186."""
    evening = Evening(**setup).play(buy(VAEL, "race"), buy(XOCHI, "hero", "Aru", "Bel"))
    return evening.play(buy(OKAMI, "monster", "Wyrm", price=9), END, buy(OKAMI, "artefact", "Blade", price=4), END)


def last_fight(evening):
    fight = evening.state.fights[-1]
    return fight.totals(fight.throws[-1] if fight.throws else ()), fight.outcome


def test_C25_strength_is_the_sum_of_prices_and_carried_artefacts():
    evening = armed()
    assert last_fight(evening.play(c.Clash((ARU, BEL), (WYRM,)))) == ((6, 9), "lost")
    assert last_fight(evening.play(c.Hand(BLADE, ARU), c.Clash((ARU, BEL), (WYRM,)))) == ((10, 9), "won")
    assert last_fight(evening.play(c.Hand(BLADE, WYRM), c.Clash((ARU, ARU), (WYRM,)))) == ((3, 13), "lost")


def test_C25_nothing_is_destroyed_until_its_fate_is_said():
    evening = armed()
    assert evening.refuses(c.DecideFate((ARU,))) == "C25"
    evening.play(c.Hand(BLADE, ARU), c.Clash((ARU,), (WYRM,)))
    assert evening.thing("Aru").standing
    assert evening.refuses(c.DecideFate((WYRM,))) == "C25"
    evening.play(c.DecideFate((ARU,)))
    assert (evening.thing("Aru").standing, evening.thing("Blade").standing) == (False, True)
    assert evening.thing("Blade").bearer is None
    assert evening.refuses(c.Clash((ARU,), (WYRM,))) == "C25"


def test_C25_a_tie_is_a_stalemate():
    evening = armed().play(c.Clash((ARU,), (BEL,)))
    assert last_fight(evening) == ((3, 3), "stalemate")
    assert evening.refuses(c.DecideFate((ARU,))) == evening.refuses(c.DecideFate((BEL,))) == "C25"


def test_C25_only_creatures_fight_and_carry_and_only_they_break_an_artefact():
    evening = armed(rules="creation")
    for command in (
        c.Clash((0,), (WYRM,)),
        c.Clash((ARU,), (ARU,)),
        c.Hand(ARU, BEL),
        c.Hand(BLADE, 0),
        c.DecideFate((BLADE,)),
        c.DecideFate((0,), by=WYRM),
    ):
        assert evening.refuses(command) == "C25"
    assert not evening.play(c.DecideFate((BLADE,), by=WYRM)).thing("Blade").standing


def test_C26_a_god_beats_any_number_of_creatures():
    evening = armed().play(buy(VAEL, "monster", price=15, count=5), c.Attack(XOCHI, (WYRM, 5, 6, 7, 8, 9)))
    assert last_fight(evening)[1] == "won"


def test_C17_C26_a_protected_creature_is_safe_from_other_gods_but_not_from_heroes():
    evening = armed().play(buy(OKAMI, "protection", target=WYRM))
    assert evening.refuses(c.Attack(XOCHI, (ARU, WYRM))) == "C17"
    evening.play(c.Clash((ARU,), (WYRM,)), c.Attack(OKAMI, (WYRM,)))


def test_C27_the_slayer_rests_and_the_maker_shares_the_points_only():
    evening = armed().play(c.Attack(XOCHI, (WYRM,)), award(OKAMI, "slaying", 2), award(XOCHI, "slaying", 12))
    assert (evening.coming, evening.each("penalty"), evening.rests) == ([14, 12, 0], [0, 5, 0], [[], [4], []])
    assert evening.play(award(XOCHI, "slaying", 3)).coming == [5, 3, 0]
    assert evening.play(END).thing("Wyrm").standing
    assert not evening.play(c.DecideFate((WYRM,))).thing("Wyrm").standing


def test_C27_the_share_is_paid_whichever_is_said_first_and_once_for_ones_own():
    assert armed().play(award(VAEL, "slaying", 4), c.Attack(VAEL, (ARU, BEL, WYRM))).coming == [4, 4, 4]
    assert armed().play(c.Attack(OKAMI, (WYRM,)), award(OKAMI, "slaying", 4)).coming == [4, 0, 0]


def test_C28_a_challenger_who_wins_on_the_turns_opening_balances():
    evening = armed().play(buy(XOCHI, "concept"), c.Challenge(XOCHI, OKAMI))
    assert last_fight(evening) == ((195, 187), "won")
    assert (evening.coming, evening.each("penalty"), evening.rests) == ([0, 20, 0], [0, 0, 0], [[4], [4, 5], []])
    assert evening.refuses(c.Challenge(XOCHI, OKAMI)) == "C28"
    assert (evening.play(c.Soften()).rests, evening.coming) == ([[4], [], []], [0, 20, 0])


def test_C28_a_challenger_who_loses_rests_and_nobody_gets_slaying():
    evening = armed().play(c.Challenge(OKAMI, XOCHI))
    assert (last_fight(evening)[1], evening.coming, evening.rests) == ("lost", [0, 0, 0], [[4], [], []])
    assert evening.refuses(award(OKAMI, "slaying", 3)) == evening.refuses(c.Challenge(VAEL, VAEL)) == "C28"


def test_C28_a_tie_is_a_stalemate():
    evening = Evening().play(c.Challenge(OKAMI, XOCHI))
    assert (last_fight(evening)[1], evening.coming, evening.rests) == ("stalemate", [0, 0, 0], [[], [], []])


def test_C29_a_resting_god_can_be_challenged_and_cannot_challenge():
    evening = Evening().play(award(OKAMI, "slaying", 5), END, c.Rest(XOCHI))
    assert evening.refuses(c.Challenge(OKAMI, VAEL)) == evening.refuses(c.Challenge(XOCHI, VAEL)) == "C29"
    assert last_fight(evening.play(c.Challenge(VAEL, OKAMI))) == ((201, 205), "lost")


def test_C32_in_heroic_each_side_of_creatures_adds_one_d6():
    evening = armed(variant="heroic").play(c.Clash((ARU, BEL), (WYRM,)))
    for command in (c.Throw(dice=(7, 1)), c.Throw(dice=(1, 1, 1)), END, c.Clash((ARU,), (BEL,))):
        assert evening.refuses(command) == "C32"
    assert last_fight(evening.play(c.Throw(dice=(4, 1)))) == ((10, 10), None)
    assert last_fight(evening.play(c.Throw(dice=(6, 2)))) == ((12, 11), "won")


def test_C32_in_heroic_gods_do_not_roll():
    evening = armed(variant="heroic")
    assert last_fight(evening.play(c.Attack(VAEL, (WYRM,))))[1] == "won"
    assert last_fight(evening.play(c.Challenge(OKAMI, XOCHI)))[1] == "lost"


def test_C33_in_terrestrial_every_member_rolls_its_own_die():
    evening = armed(variant="terrestrial").play(c.Clash((ARU, BEL), (WYRM,)))
    assert evening.state.open_fight.dice_needed == (8, 8, 6)
    assert evening.refuses(c.Throw(dice=(1, 1, 7))) == "C33"
    assert last_fight(evening.play(c.Throw(dice=(8, 1, 5)))) == ((15, 14), "won")


def test_C33_a_god_counts_twenty_against_creatures_and_can_lose():
    evening = armed(variant="terrestrial").play(c.Attack(VAEL, (ARU, BEL, WYRM)), c.Throw(dice=(1, 8, 8, 6)))
    assert (last_fight(evening), evening.rests) == (((21, 37), "lost"), [[], [], [4]])
    assert evening.refuses(award(VAEL, "slaying", 1)) == "C33"


def test_C33_gods_add_a_d12_and_throw_a_tie_again():
    evening = armed(variant="terrestrial").play(c.Challenge(OKAMI, XOCHI))
    assert last_fight(evening.play(c.Throw(dice=(12, 4)))) == ((199, 199), None)
    assert (last_fight(evening.play(c.Throw(dice=(12, 3)))), evening.coming) == (((199, 198), "won"), [20, 0, 0])


def test_C33_the_companion_throws_its_own_ties_again():
    fights = [
        armed(variant="heroic", seed=seed).play(c.Clash((ARU,), (BEL,)), c.Throw()).state.fights[0]
        for seed in range(30)
    ]
    assert {fight.outcome for fight in fights} == {"won", "lost"}
    assert any(len(fight.throws) > 1 for fight in fights)


def test_a_cancelled_fight_leaves_no_trace():
    evening = armed(variant="terrestrial")
    before = evening.state
    assert evening.play(c.Attack(VAEL, (WYRM,)), c.CancelFight()).state == replace(before, moment=before.moment + 2)


def chi_squared(counts, cells):
    due = counts.total() / cells
    return sum((count - due) ** 2 / due for count in counts.values()) + (cells - len(counts)) * due


@pytest.mark.parametrize(("sides", "critical"), [(6, 20.52), (8, 24.32), (12, 31.26)])  # at p = 0.001
def test_the_companions_dice_are_fair(sides, critical):
    state = Evening().state
    faces = Counter(throw(state, sides, ahead) for ahead in range(12_000))
    assert set(faces) == set(range(1, sides + 1))
    assert chi_squared(faces, sides) < critical


def test_the_two_dice_of_a_roll_are_independent_over_throws_and_over_seeds():
    state = Evening().state
    in_one_game = Counter((throw(state, 6, n), throw(state, 6, n + 1)) for n in range(0, 7_200, 2))
    games = [replace(state, setup=replace(state.setup, seed=seed)) for seed in range(3_600)]
    first_rolls = Counter((throw(game, 6), throw(game, 6, 1)) for game in games)
    assert max(chi_squared(in_one_game, 36), chi_squared(first_rolls, 36)) < 66.62


def test_undoing_a_throw_gives_the_same_dice_and_the_next_roll_new_ones():
    evening = Evening(die=1000).play(c.CallRoll(OKAMI), GOALS, c.Throw())
    first = evening.roll
    evening.game.write(Undone())
    assert evening.play(c.Throw()).roll == first
    second = evening.play(c.CallRoll(OKAMI), GOALS, c.Throw()).roll
    assert len({first.god_die, first.shadow_die, second.god_die, second.shadow_die}) == 4
