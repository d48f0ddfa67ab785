"""The facts that a story states are found, and what it only hints at is not."""

import pytest

from companion.nlu import facts_of
from companion.rules.commands import Relate
from tests.session.talking import seated


def relations(text):
    facts = facts_of(text, seated().game.snapshot)
    return [fact.kind for fact in facts if isinstance(fact, Relate)]


def test_a_story_gives_its_facts_in_order():
    told = "The Mudkin founded Sump in the long rains. Much later they went to war with the Reed Kings."
    assert relations(told) == ["founded", "at war with"]


@pytest.mark.parametrize(
    "told",
    ["The rain fell for a year, and nobody minded.", "The Mudkin dreamed that one day they might rule Highmoor."],
)
def test_a_story_that_states_nothing_gives_nothing(told):
    assert relations(told) == []
