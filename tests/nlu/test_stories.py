"""The facts that a story states are found, and what it only hints at is not."""

import pytest

from companion.nlu import facts_of
from companion.rules.commands import Relate
from companion.rules.history import NewEntry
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


def parties(text):
    state = (snapshot := seated().game.snapshot).state
    return [
        (fact.kind, *(x.name if isinstance(x, NewEntry) else state.name_of(x) for x in (*fact.subjects, *fact.objects)))
        for fact in facts_of(text, snapshot)
        if isinstance(fact, Relate)
    ]


def test_a_pronoun_and_an_unsaid_subject_stand_for_names_in_other_sentences():
    told = (
        "There was a smith called Orla Finch. The winter was hard. She built a town called Rivet, and rules it still."
    )
    assert parties(told) == [("founded", "Orla Finch", "Rivet"), ("rules", "Orla Finch", "Rivet")]


def test_a_fact_far_into_a_long_story_is_given_once():
    rain = "The rain fell for a year, and nobody minded it very much. " * 7
    assert parties(f"{rain}The Mudkin were tired of it. They founded Sump. {rain}") == [
        ("founded", "the Mudkin", "Sump")
    ]
