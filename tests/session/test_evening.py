"""The loop, on a saved game with the plain advisor."""

import pytest

from companion.config.settings import Settings
from companion.session.evening import Evening
from companion.store.game import SavedGame, create_game
from tests.games import setup

MYTH = "I cut out my own heart and gave it up for ever to make the land."


@pytest.fixture
def evening(tmp_path):
    create_game(tmp_path, setup())
    with SavedGame(tmp_path) as game:
        evening = Evening(game, Settings())
        yield evening
        evening.close()


def play(evening, *lines):
    shown = []
    evening.watchers.append(lambda moment: shown.extend(moment.replies_since(len(shown))))
    for line in lines:
        evening.submit(lambda line=line: evening.table.hear(line))
    evening.end()
    evening.run()
    return shown


def test_a_notice_follows_the_reply_that_caused_it(evening):
    shown = play(evening, "Scribe, Okami creates a land, and here is how.", MYTH, "Scribe, done.")
    assert [reply.tone for reply in shown] == ["done", "done", "notice"]


def test_accepting_one_suggestion_tells_of_the_rest(evening):
    shown = play(evening, "Scribe, Okami creates a land, and here is how.", MYTH, "Scribe, accept the sacrifice.")
    assert any("for sacrifice" in reply.text and "still wait for Okami" in reply.text for reply in shown)


def test_forget_that_leaves_no_words_and_no_question(evening):
    lines = ("Scribe, shadow roll for Vael.", "My god wants a zebra.", "Scribe, correct Okami's balance to 9.")
    play(evening, *lines, "My god wants a zebra too. Scribe, forget that. Scribe, forget that.")
    moment = evening.table.moment()
    assert "zebra" not in repr(moment.replies) + repr(moment.snapshot.state.rolls)
    assert (moment.question, evening.table.awaited()) == ("", {"goal"})
    assert not [path for path in evening.game.folder.iterdir() if b"zebra" in path.read_bytes()]


def test_a_failing_watcher_does_not_stop_play(evening):
    evening.watchers.append(lambda _: 1 / 0)
    play(evening, "Scribe, Okami rests.", "Scribe, end the turn.")
    evening.close()
    assert evening.game.snapshot.state.turn == 2
    assert sum("A display has failed" in reply.text for reply in evening.table.moment().replies) == 1
