"""The names in a story. No model is needed."""

import pytest

from companion.nlu.context import Context
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.mentions import names_in
from tests.games import OKAMI, XOCHI, new_game, play
from tests.rules.playing import buy

STORY = (
    "The Moths built a town called Rivet. Then Queen Orla Finch joined the Copper League. Finch met Gloam. Nobody knew."
)


@pytest.fixture
def names():
    game = new_game()
    play(game, buy(OKAMI, "race", "the Moths"), buy(XOCHI, "monster", "Gloam", price=5))
    return names_in(STORY, (), (), Context(Lexicon(game.snapshot), "typed"))


def test_each_name_is_whole_and_has_its_sort_and_a_sentences_first_word_is_none(names):
    assert [(each.name, each.sort) for each in names] == [
        ("the Moths", "group"),
        ("Rivet", "place"),
        ("Queen Orla Finch", "person"),
        ("the Copper League", "group"),
        ("Queen Orla Finch", "person"),
        ("Gloam", "person"),
    ]


def test_a_new_name_has_the_noun_that_introduces_it(names):
    assert {each.name: each.noun for each in names if each.noun} == {"Rivet": "town"}
