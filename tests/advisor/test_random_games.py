import re
from random import Random

import pytest

from companion.advisor.chronicle.facts import facts_of, names_in, setting, statement
from companion.advisor.chronicle.plain import Chronicler
from companion.advisor.chronicle.record import era_record
from companion.advisor.chronicle.tones import tone_names
from companion.advisor.chronicle.versions import is_owed
from companion.advisor.scheduler import reminder, suggestions_line
from companion.shipped import shipped
from companion.store.advice import is_stale, myths_owed_suggestions, standing_chronicles
from companion.store.entries import Marked
from companion.store.game import Game, header_for
from companion.store.snapshot import opening
from tests.advisor.tables import Sitting
from tests.rules.chance import any_setup, play_at_random

pytestmark = pytest.mark.slow

STOCK = shipped("data", "tones.toml").read_text("utf-8").casefold()


def check(snapshot, chronicle):
    """The games' names and words are random syllables with capitals, so each can be traced to where it was said."""
    state, record, text = snapshot.state, era_record(snapshot, chronicle.era), chronicle.text.casefold()
    rolls = [roll for roll in state.rolls if roll.era == chronicle.era and roll.settled]
    things = [thing.name for thing in state.world() if thing.era == chronicle.era and thing.named and not thing.entry]
    assert all(words.casefold() in text for words in things + [roll.winning_goal for roll in rolls])
    lost = [roll.goal(side) for roll in state.rolls for side in ("god", "shadow") if side != roll.winner]
    everything = " ".join([chronicle.title, text, *facts_of(record), *map(" ".join, chronicle.facts)]).casefold()
    assert not any(goal.casefold() in everything for goal in lost if goal)

    standing = {n for step in snapshot.steps for n in step.entries}
    for line in (line for lines in Chronicler(record, snapshot.margins.tone).paragraphs() for line in lines):
        assert all(deed.entry in standing or deed in record.past for deed in line.deeds)
        ground = " ".join([setting(record), *(statement(record, deed) for deed in line.deeds)]).casefold()
        said = set(re.findall(r"\b[A-Z][bdklmnrstaeiou]{7}\b", line.text)) | {
            n for n in names_in(record) if n in line.text
        }
        assert all(name.casefold() in ground or name.casefold() in STOCK for name in said), (line.text, ground)
    assert not any(state.things[id].withdrawn for id in record.subjects)


@pytest.mark.parametrize("seed", range(12))
def test_any_game_gets_what_it_is_owed_and_every_sentence_rests_on_what_stands(seed):
    game = Game(opening(header_for(any_setup(Random(seed)))))
    table = Sitting(game).write(Marked(tone=tone_names()[seed % len(tone_names())]))
    for step in range(300):
        written = len(game.snapshot.margins.chronicles)
        play_at_random(game, seed * 1000 + step, game.snapshot.entry + 1)
        table.advice.catch_up()
        snapshot, state = game.snapshot, game.snapshot.state
        assert not myths_owed_suggestions(snapshot) and not any(is_owed(snapshot, era) for era in state.closed_eras)
        assert not any(is_stale(state, chronicle) for chronicle in standing_chronicles(snapshot))
        assert "\n" not in suggestions_line(snapshot) + reminder(snapshot)
        for chronicle in snapshot.margins.chronicles[written:]:
            check(snapshot, chronicle)
    assert len(standing_chronicles(game.snapshot)) == len(game.snapshot.state.closed_eras)
