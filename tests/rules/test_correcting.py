"""B9: a record is put right in place. Balances follow, and what was played since stands."""

import pytest

from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from tests.games import OKAMI, VAEL, XOCHI
from tests.rules.invariants import check_books, check_relations, check_turns
from tests.rules.playing import END, Evening, award, buy

RIVET, ORLA, HASK = NewEntry("Rivet", "settlement"), NewEntry("Orla", "person"), NewEntry("Hask", "person")


@pytest.fixture
def evening():
    evening = Evening().play(
        buy(OKAMI, "monster", "Gloam", price=9),
        c.Tell("myth", OKAMI, text="I sneezed in the dark. It woke, and ate the salt."),
        buy(XOCHI, "land", "Reach", "Mire"),
        award(OKAMI, "flawed creation", 20),
        END,
        buy(VAEL, "race", "the Moths", place=1),
    )
    yield evening
    for check in (check_books, check_relations, check_turns):
        check(evening.state)


def held(state):
    ties = (x for x in state.relations if not (x.until or x.withdrawn))
    return [(state.name_of(x.subject), x.kind, state.name_of(x.object)) for x in ties]


def test_B9_a_kind_is_corrected_with_its_price_and_the_myth_stays(evening):
    evening.play(c.CorrectThing(0, kind="animal"))
    assert (evening.thing("Gloam").kind, evening.points) == ("animal", [217, 140, 186])
    assert "sneezed" in evening.state.passages[0].text
    assert evening.asks(c.CorrectThing(0, kind="monster")).wants == "price"


def test_a_maker_is_corrected_and_the_rests_of_that_turn_follow(evening):
    evening.play(c.CorrectThing(0, c.Maker("god", VAEL)))
    assert (evening.points, evening.each("spent")) == ([221, 140, 176], [0, 60, 24])


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        (c.CorrectThing(0, c.Maker("god", XOCHI)), "C9"),
        (c.CorrectThing(1, kind="plant"), "C9"),
        (c.CorrectThing(0, price=40), "C10"),
        (c.CorrectThing(0, kind="monster"), "B9"),
        (c.CorrectAward(0, points=30), "C18"),
        (c.CorrectAward(0, god=VAEL, kind="creation myth", points=3), "C19"),
        (c.ReplaceWords(0, "the zebra", "the horse"), "B9"),
    ],
)
def test_a_correction_that_breaks_a_rule_or_changes_nothing_is_refused(evening, command, rule):
    assert evening.refuses(command) == rule


def test_a_place_is_corrected_and_nobody_has_moved(evening):
    evening.play(c.CorrectThing(3, place=2))
    homes = evening.state.relations_of(Party("thing", 3))
    assert [(evening.state.name_of(x.object), x.until) for x in homes] == [("Mire", None)]


def test_a_nameless_thing_is_called_after_its_new_maker_and_kind(evening):
    evening.play(buy(OKAMI, "plant", count=2), c.CorrectThing(4, c.Maker("god", XOCHI), "animal"))
    assert [thing.name for thing in evening.state.things[4:]] == ["Xochi's animal", "Xochi's animal 2"]


def test_an_awards_amount_kind_and_receiver_are_corrected_with_its_price(evening):
    assert evening.play(c.CorrectAward(0, points=15)).points == [206, 140, 186]
    assert evening.play(c.CorrectAward(0, kind="sacrifice", points=5)).each("penalty") == [1, 0, 0]
    evening.play(c.CorrectAward(0, god=XOCHI))
    assert (evening.points, evening.each("penalty")) == ([191, 145, 186], [0, 1, 0])


def test_it_works_after_the_end(evening):
    assert evening.play(c.EndGame(), c.CorrectAward(0, points=15), c.CorrectThing(0, price=5)).points[OKAMI] == 211


def test_a_myths_teller_and_subject_are_corrected(evening):
    myth = evening.play(c.CorrectPassage(0, XOCHI)).state.passages[0]
    assert (myth.god, myth.things) == (XOCHI, (1, 2))
    assert evening.play(c.CorrectPassage(0, things=(2,))).state.passages[0].things == (2,)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("i sneezed in the dark", "I coughed.", "I coughed. It woke, and ate the salt."),
        ("It woke and ate the salt.", "", "I sneezed in the dark."),
        ("salt", "sand", "I sneezed in the dark. It woke, and ate the sand."),
    ],
)
def test_one_sentence_or_word_of_a_myth_is_changed(evening, old, new, text):
    assert evening.play(c.ReplaceWords(0, old, new)).state.passages[0].text == text


def test_a_relation_is_corrected_and_what_it_displaced_comes_back(evening):
    evening.play(c.Relate("rules", (HASK,), (RIVET,)), c.Relate("rules", (ORLA,), (RIVET,)), c.PassYears(9))
    wrong = evening.state.relations[-1]
    evening.play(c.CorrectRelation(wrong.id, object=Party("thing", 2)))
    assert held(evening.state)[1:] == [("Hask", "rules", "Rivet"), ("Orla", "rules", "Mire")]
    assert evening.state.relations[-1].since == wrong.since


@pytest.mark.parametrize(("mistaken", "kinds"), [(True, ["rules", "lives in"]), (False, ["lives in"])])
def test_the_dead_return_to_their_homes_and_one_who_never_died_to_the_throne_too(evening, mistaken, kinds):
    evening.play(c.Relate("rules", (HASK,), (RIVET,)), c.Relate("lives in", (HASK,), (RIVET,)))
    assert evening.play(c.Fall((HASK,), by=ORLA)).thing("Hask").fate == "slain by Orla"
    evening.play(c.Rise((HASK,), mistaken))
    assert (evening.thing("Hask").standing, [kind for _, kind, _ in held(evening.state)[1:]]) == (True, kinds)


def test_a_fate_follows_its_slayers_new_name(evening):
    evening.play(c.Fall((HASK,), by=ORLA))
    assert evening.play(c.Rename("thing", evening.id("Orla"), "Wren")).thing("Hask").fate == "slain by Wren"


def test_an_entry_takes_a_kind_as_its_sort(evening):
    evening.play(c.Enter((ORLA,)), c.CorrectThing(4, kind="organisation"))
    assert (evening.thing("Orla").entry, evening.thing("Orla").is_entry) == ("group", True)


def test_B8_a_purchase_lies_in_or_protects_a_thing_of_history(evening):
    evening.play(c.Relate("in", (RIVET,), (Party("thing", 2),)), buy(OKAMI, "landmark", "the Inn", price=2, place=4))
    evening.play(buy(XOCHI, "protection", target=4))
    assert (evening.thing("the Inn").place, evening.thing("the Inn").target) == (4, 2)
    assert evening.play(END).refuses(buy(OKAMI, "miracle", price=1, target=4)) == "C17"


def test_all_that_is_said_of_a_thing_or_a_meddler_is_kept(evening):
    evening.play(c.DescribeThing(0, "It sulks"), c.DescribeThing(0, "It owes money.", add=True))
    assert evening.thing("Gloam").description == "It sulks. It owes money."
    evening.play(c.CallRoll(VAEL)).throw(1, 2).play(c.Meddle(OKAMI, 0, "god", "Pip is made of soup steam"))
    origin = evening.state.passages[-1]
    assert (origin.kind, origin.meddler, origin.text) == ("origin", 0, "Pip is made of soup steam")
