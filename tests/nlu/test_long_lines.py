"""A line of 20,000 characters is read in little more than one pass. benchmarks/long_game.py times it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.english import tokens
from companion.session.table import LONGEST_UTTERANCE, Table
from tests.games import new_game

PIECES = ["Scribe", "Mr", "a", "s", "é", "दे", "3.5", "1,000", "-2", " ", " ", "\n", ".", "...", "…", "?", ",", "“", "("]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_the_first_sentence_is_the_first_of_all(text):
    assert tokens.first_sentence(text) == next(iter(tokens.sentences(text)), "")


@pytest.mark.parametrize("words", ["Scribe, ", "scribe okami creates a plant "])
def test_a_line_full_of_wake_words_is_not_read_again_at_each(words, monkeypatch):
    table, made, token = Table(new_game()), [], tokens.Token
    line = words * (LONGEST_UTTERANCE // len(words))
    monkeypatch.setattr(tokens, "Token", lambda *parts: made.append(None) or token(*parts))
    table.hear(line)
    assert len(made) < 20 * len(line.split())
