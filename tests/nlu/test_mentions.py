"""The names in a story, and what its pronouns stand for. No model is needed."""

import pytest

from companion.nlu.context import Context
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.mentions import antecedent, names_in
from tests.games import OKAMI, XOCHI, new_game, play
from tests.rules.playing import buy

STORY = (
    "The Moths built a town called Rivet. Then Queen Orla Finch joined the Copper League. Finch met Gloam. Nobody knew."
)


@pytest.fixture
def names():
    game = new_game()
    play(game, buy(OKAMI, "race", "the Moths"), buy(XOCHI, "monster", "Gloam", price=5))
    return names_in(STORY, (), Context(Lexicon(game.snapshot), "typed"))


def test_each_name_is_whole_and_has_its_sort_and_a_sentences_first_word_is_none(names):
    assert [(each.name, each.sort) for each in names] == [
        ("the Moths", "group"),
        ("Rivet", "place"),
        ("Queen Orla Finch", "person"),
        ("the Copper League", "group"),
        ("Queen Orla Finch", "person"),
        ("Gloam", "person"),
    ]


@pytest.mark.parametrize(
    ("words", "sorts", "others", "meant"),
    [
        ("she", ("person",), ("Gloam",), "Queen Orla Finch"),
        ("it", ("person", "place"), (), "Gloam"),
        ("it", ("place",), (), "Rivet"),
        ("they", ("group",), ("the Copper League",), "the Moths"),
        ("the league", ("group",), (), "the Copper League"),
        ("the villagers", ("group",), (), None),
    ],
)
def test_a_pronoun_or_a_short_name_stands_for_the_last_that_fits(names, words, sorts, others, meant):
    found = antecedent(words, len(STORY), names, sorts, others)
    assert (found and found.name) == meant
