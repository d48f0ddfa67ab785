import pytest

from companion.config.book import load_book
from companion.errors import CompanionError
from companion.rules import commands as c
from companion.rules.setup import OldThing, Seat
from tests.games import OKAMI, VAEL, XOCHI
from tests.rules.chance import OLD_WORLD
from tests.rules.playing import END, Evening, award, buy

PRICES = {
    "artefact": (1, 10), "civilization": (7, 7), "construction material": (10, 10), "animal": (3, 3),
    "food staple": (5, 5), "plant": (1, 1), "underworld": (35, 35), "weather": (5, 5), "curse": (5, 15),
    "ecosystem": (20, 20), "empowerment": (5, 20), "concept": (60, 60), "heavenly body": (40, 40), "hero": (3, 3),
    "protection": (5, 5), "inspiration": (2, 2), "land": (30, 30), "landmark": (1, 10), "miracle": (1, 10),
    "monster": (5, 15), "technology": (5, 5), "organisation": (3, 3), "plane": (40, 40), "prophecy": (1, 5),
    "race": (15, 15), "supernatural material": (20, 20), "useless material": (1, 1),
}  # fmt: skip
NEEDS = {
    **dict.fromkeys(("civilization", "curse", "empowerment", "hero", "inspiration"), "race"),
    **dict.fromkeys(("ecosystem", "landmark"), "land"),
    "protection": "plant",
}
AGES = "stone bronze iron classical dark medieval renaissance discovery steam industrial modern digital spacefaring"
ADVANCE = buy(OKAMI, "technology", next_age=True)


@pytest.mark.parametrize("count", [1, 4, 100])
def test_C1_any_number_of_gods_can_play(count):
    evening = Evening(gods=tuple(Seat(f"God {n}") for n in range(count))).play(END)
    assert evening.points == [201] * count


def test_C1_a_game_needs_a_god_at_the_table():
    with pytest.raises(CompanionError, match="at least one god"):
        Evening(gods=())
    evening = Evening().play(c.SetPresence(OKAMI, "left"), c.SetPresence(XOCHI, "away"))
    assert evening.refuses(c.SetPresence(VAEL, "left")) == "C1"


def test_C2_gods_start_alike_and_a_balance_has_no_ceiling():
    assert Evening().points == [200] * 3
    evening = Evening(points=37).play(award(OKAMI, "god story", 10), END, c.Join("Ren"))
    assert evening.points == [48, 38, 38, 37]
    assert evening.refuses(c.Join("Ash Tree", points=0)) == "C2"


def test_C3_the_cap_is_on_one_gods_spending_in_one_turn():
    evening = Evening(turn_cap=60).play(buy(OKAMI, "land"), buy(OKAMI, "land"), buy(XOCHI, "concept"))
    assert evening.refuses(buy(OKAMI, "land")) == evening.refuses(buy(VAEL, "plant", count=61)) == "C3"
    assert evening.play(END, buy(OKAMI, "land")).points[OKAMI] == 110


def test_C5_ages_stop_at_the_last_that_the_table_chose():
    evening = Evening(last_age="bronze").play(ADVANCE)
    assert evening.refuses(buy(OKAMI, "technology", next_age=True, count=2)) == "C5"
    assert evening.play(ADVANCE).refuses(ADVANCE) == "C5"
    assert evening.play(buy(OKAMI, "technology", "Fire")).state.age == "bronze"


def test_C8_gods_go_in_any_order():
    evening = Evening().play(buy(VAEL, "plant"), buy(OKAMI, "land"), buy(VAEL, "plant"))
    assert [god.name for god in evening.state.yet_to_act()] == ["Xochi"]
    assert evening.play(END).state.turn == 2
    assert len(evening.state.yet_to_act()) == 3


def test_C9_a_god_buys_one_kind_a_turn_or_rests():
    evening = Evening().play(buy(OKAMI, "plant", count=3), buy(OKAMI, "plant"))
    assert evening.refuses(buy(OKAMI, "land")) == evening.refuses(c.Rest(OKAMI)) == "C9"
    assert evening.play(END, buy(OKAMI, "land")).points[OKAMI] == 166


def test_C9_a_balance_never_goes_below_zero():
    evening = Evening(points=60)
    assert evening.refuses(buy(OKAMI, "land", count=3)) == "C9"
    assert evening.play(buy(OKAMI, "land", count=2)).points[OKAMI] == 0
    assert evening.refuses(c.CorrectBalance(OKAMI, -1, relative=True, reason="a slip")) == "C9"


@pytest.mark.parametrize(("kind", "span"), PRICES.items())
def test_C10_C14_each_kind_has_its_price(kind, span):
    least, most = span
    evening = Evening()
    if kind in NEEDS:
        evening.play(buy(VAEL, NEEDS[kind]))
    assert evening.refuses(buy(OKAMI, kind, price=least - 1)) == "C10"
    assert evening.refuses(buy(OKAMI, kind, price=most + 1)) == "C10"
    if least < most:
        assert evening.asks(buy(OKAMI, kind)).wants == "price"
    target = 0 if kind in NEEDS else None
    evening.play(buy(OKAMI, kind, price=least, target=target), buy(XOCHI, kind, price=most, target=target))
    assert evening.points[:2] == [200 - least, 200 - most]


def test_C14_there_are_27_kinds_and_no_other():
    assert set(load_book().kinds) == set(PRICES)
    assert Evening().refuses(buy(OKAMI, "unicorn")) == "C14"


def test_C12_what_a_myth_mentions_is_free():
    evening = Evening().play(buy(OKAMI, "plant"), c.Tell("myth", OKAMI, text="Okami creates a land and two races."))
    assert (evening.points[OKAMI], len(evening.state.things)) == (199, 1)


@pytest.mark.parametrize("kind", PRICES)
def test_C15_what_a_kind_needs_must_exist_unless_the_gm_overrides(kind):
    evening, price = Evening(), PRICES[kind][0]
    if kind in NEEDS:
        refusal = evening.refusal(buy(OKAMI, kind, price=price))
        assert (refusal.rule, refusal.overridable) == ("C15", True)
    assert evening.play(buy(OKAMI, kind, price=price, override=kind in NEEDS)).points[OKAMI] == 200 - price


def test_C15_the_only_fit_is_the_target_and_between_several_it_asks():
    evening = Evening().play(buy(XOCHI, "race", "Reedfolk"), buy(OKAMI, "hero", "Aru"))
    assert evening.thing("Aru").target == evening.id("Reedfolk")
    evening.play(buy(XOCHI, "race", "Giants"))
    assert evening.asks(buy(OKAMI, "hero")).options == evening.ids("Reedfolk", "Giants")
    assert evening.refuses(buy(OKAMI, "hero", target=evening.id("Aru"))) == "C15"


def test_C15_a_fallen_thing_meets_no_need():
    evening = Evening().play(buy(XOCHI, "race"), c.CallRoll(OKAMI, 0, destroy=True)).throw(6, 1)
    assert evening.refuses(buy(OKAMI, "hero")) == evening.refuses(buy(OKAMI, "hero", target=0)) == "C15"


def test_C16_ages_come_one_at_a_time_and_in_order():
    evening = Evening()
    assert evening.state.age is None
    assert evening.refuses(buy(OKAMI, "technology", next_age=True, age="iron")) == "C16"
    assert [evening.play(ADVANCE).state.age for _ in range(15)] == [*AGES.split(), "miracles", "creation"]
    assert evening.refuses(ADVANCE) == "C16"
    assert evening.points[OKAMI] == 200 - 15 * 5


@pytest.mark.parametrize("kind", ["curse", "empowerment", "inspiration", "miracle"])
def test_C17_protection_binds_every_god_but_the_protector_for_good(kind):
    evening = Evening().play(buy(XOCHI, "race"), buy(OKAMI, "protection"), END, END)
    price = PRICES[kind][0]
    assert evening.refuses(buy(XOCHI, kind, price=price, target=0)) == "C17"
    assert evening.refuses(buy(XOCHI, kind, price=price, target=0, override=True)) == "C17"
    evening.play(buy(OKAMI, kind, price=price, target=0), buy(XOCHI, "hero"))


def test_C17_a_protected_thing_cannot_be_rolled_to_destruction():
    evening = Evening().play(buy(XOCHI, "race"), buy(OKAMI, "protection"))
    assert evening.refuses(c.CallRoll(XOCHI, 0, destroy=True)) == "C17"
    evening.play(c.CallRoll(XOCHI, 0), c.CancelRoll(), c.CallRoll(OKAMI, 0, destroy=True))


@pytest.mark.parametrize(("start", "lands", "points"), [(200, 3, 170), (200, 0, 200), (100, 9, 50)])
def test_C34_interlopers_pay_ten_for_each_thing_but_keep_fifty(start, lands, points):
    uncounted = (OldThing("Aru", "hero"), OldThing("Wyrm", "monster", 9), OldThing("Time", "concept"))
    things = (*(OldThing(f"Land {n}", "land") for n in range(lands)), *uncounted)
    evening = Evening(start="interloper", points=start, things=things)
    assert evening.points == [points] * 3
    assert [thing.name for thing in evening.state.world()] == [thing.name for thing in things]


def test_C35_sages_start_with_twenty_in_a_living_world():
    evening = Evening(start="sage", things=OLD_WORLD)
    assert evening.points == [20] * 3
    assert evening.play(buy(OKAMI, "hero", "Aru")).thing("Aru").target == evening.id("the Elders")


@pytest.mark.parametrize("kind", ["land", "heavenly body", "ecosystem", "race", "civilization"])
def test_C35_a_sage_world_lacks_none_of_five_kinds(kind):
    with pytest.raises(CompanionError, match=kind):
        Evening(start="sage", things=tuple(thing for thing in OLD_WORLD if thing.kind != kind))


def test_B1_in_the_combined_game_a_gods_things_have_a_kind_and_a_price():
    evening = Evening()
    assert evening.refuses(buy(OKAMI, None, "the Salt Sea")) == "B1"
    assert evening.play(buy(OKAMI, "land", "the Salt Sea")).points[OKAMI] == 170


def test_B1_S6_a_command_of_the_other_game_says_so():
    for command in (c.CallRoll(OKAMI), c.Decree(OKAMI, "no"), buy(OKAMI, None, "Rot", role="shadow")):
        assert "belongs to Shadows" in Evening(rules="creation").refusal(command).text
    for command in (END, c.Rest(OKAMI), award(OKAMI, "god story", 1), c.Challenge(OKAMI, XOCHI)):
        assert "belongs to Creation" in Evening(rules="shadows").refusal(command).text


def test_nameless_things_are_numbered_for_each_maker():
    evening = Evening().play(buy(OKAMI, "plant", count=11), buy(XOCHI, "plant", count=2))
    names = ["Okami's plant", *(f"Okami's plant {n}" for n in range(2, 12)), "Xochi's plant", "Xochi's plant 2"]
    assert [thing.name for thing in evening.state.things] == names


def test_a_name_in_use_gets_a_question():
    evening = Evening().play(buy(OKAMI, "plant", "the Reeds"))
    assert evening.asks(buy(XOCHI, "plant", "reeds")).wants == evening.asks(buy(XOCHI, "plant", "Vael")).wants == "name"
    assert evening.play(buy(XOCHI, "plant", "Reeds", same_name=True)).state.things[-1].name == "Reeds 2"
