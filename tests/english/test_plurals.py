"""Plurals of the nouns that the games and their histories use."""

import pytest

from companion.english.wording import plural
from companion.nlu.lexicon.sorts import sort_of


@pytest.mark.parametrize(
    "forms",
    [
        *("marsh marshes", "church churches", "march marches", "sphinx sphinxes", "pass passes", "monarch monarchs"),
        *("city cities", "valley valleys", "hero heroes", "volcano volcanoes", "thief thieves", "wife wives"),
        *("chief chiefs", "gulf gulfs", "elf elves", "woman women", "shaman shamans", "child children", "land lands"),
    ],
)
def test_a_noun_takes_its_plural(forms):
    one, many = forms.split()
    assert plural(one) == many


@pytest.mark.parametrize(("many", "one"), [("marshes", "marsh"), ("witches", "witch"), ("thieves", "thief")])
def test_an_entry_is_known_by_its_plural(many, one):
    assert sort_of(many) == sort_of(one) is not None
