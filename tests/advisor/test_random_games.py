from random import Random

import pytest

from companion.advisor.facts import statement
from companion.advisor.record import era_record
from companion.advisor.scheduler import reminder, suggestions_line
from companion.advisor.tones import tone_names
from companion.advisor.versions import is_owed
from companion.store.advice import myths_owed_suggestions, standing_chronicles
from companion.store.entries import Marked
from companion.store.game import Game, header_for
from companion.store.snapshot import opening
from tests.advisor.tables import Sitting
from tests.rules.chance import any_setup, play_at_random


@pytest.mark.parametrize("seed", range(12))
def test_any_game_gets_all_that_it_is_owed(seed):
    game = Game(opening(header_for(any_setup(Random(seed)))))
    table = Sitting(game).write(Marked(tone=tone_names()[seed % len(tone_names())]))
    for step in range(300):
        written = len(game.snapshot.margins.chronicles)
        play_at_random(game, seed * 1000 + step, game.snapshot.entry + 1)
        table.advice.catch_up()
        snapshot, state = game.snapshot, game.snapshot.state
        assert not myths_owed_suggestions(snapshot) and not any(is_owed(snapshot, era) for era in state.closed_eras)
        assert "\n" not in suggestions_line(snapshot) + reminder(snapshot)
        for chronicle in snapshot.margins.chronicles[written:]:
            things = [thing.name for thing in state.world() if thing.era == chronicle.era and thing.named]
            goals = [roll.winning_goal for roll in state.rolls if roll.era == chronicle.era and roll.winning_goal]
            assert all(words.casefold() in chronicle.text.casefold() for words in things + goals)
            assert all(map(statement, era_record(snapshot, chronicle.era).deeds))
    assert len(standing_chronicles(game.snapshot)) == len(game.snapshot.state.closed_eras)
