import pytest

from benchmarks.chronicles.__main__ import goals
from companion.english.tense import Context, retold


def test_a_goal_is_told_rightly_or_quoted():
    results = list(goals("mending"))
    assert not [words for result, words in results if result == "wrong"]
    assert sum(result == "past" for result, _ in results) > len(results) * 0.7


@pytest.mark.parametrize(
    ("tense", "told"),
    [
        ("past", "the Ocelo were beaten and fled"),
        ("perfect", "the Ocelo had been beaten and fled"),
        ("future", "the Ocelo would be beaten and flee"),
    ],
)
def test_each_tense(tense, told):
    assert retold("The Ocelo to be beaten and flee.", tense, Context(plural={"ocelo": True})) == told


@pytest.mark.parametrize("goal", ["", "to", ",", "to be", "雨が降る", "{x} to {y}", "to to to", "it to"])
def test_odd_goals_give_a_clause_or_nothing(goal):
    assert retold(goal, "past", Context("Vael", "Vael")) in (None, "Vael was")
