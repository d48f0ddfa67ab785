import threading

import pytest

from companion.advisor import backlog, errands, scheduler
from companion.moment import LlmStatus
from companion.requests import EditChronicle, RewriteChronicle
from companion.rules import commands as c
from companion.store.advice import chronicle_versions, is_stale, standing_chronicles
from companion.store.entries import Marked, Played, Redone, Undone
from companion.store.game import SavedGame, create_game
from companion.store.journal import SaveError
from tests.advisor.tables import AN_ERA, GOOD_DRAFT, HANG, LAND, Sitting, buy, chat_server, myth, roll, says, suggests
from tests.games import OKAMI, XOCHI, new_game, play, setup

GOOD = says(suggests(("sacrifice", 6, "I cut off my left hand")))
PLAIN = [("creation myth", 2, "plain"), ("sacrifice", 5, "plain")]


@pytest.fixture
def server(home, monkeypatch):
    with chat_server(monkeypatch) as running:
        yield running


@pytest.fixture
def saved(tmp_path):
    create_game(tmp_path, setup())
    with SavedGame(tmp_path) as game:
        yield game


def versions(table):
    return chronicle_versions(table.game.snapshot, 1)


def test_when_nothing_is_owed_nothing_is_read(monkeypatch):
    table = Sitting().play(myth(), *AN_ERA)
    for name in ("myths_owed_suggestions", "is_owed", "era_bases"):
        monkeypatch.setattr(backlog, name, lambda *_: pytest.fail("looked again"))
    table.play(c.EndTurn(), c.Rest(XOCHI)).write(Undone())
    assert len(table.told) == 2


def test_play_goes_on_while_the_model_thinks(server):
    server.replies = [GOOD]
    server.released.clear()
    table = Sitting(model="m").play(LAND, myth(), c.EndTurn())
    assert table.advice.busy and table.offers == PLAIN and table.game.snapshot.state.turn == 2
    server.released.set()
    assert table.finish().offers == [("sacrifice", 6, "llm")]


@pytest.mark.parametrize(
    "act", [c.GiveAwards((c.Grant(OKAMI, "god story", 1),)), c.DismissSuggestions(((0, "creation myth"),))]
)
def test_a_late_answer_is_not_used_once_the_gm_has_acted(server, act):
    server.replies = [GOOD]
    server.released.clear()
    table = Sitting(model="m").warmed().play(LAND, myth())
    server.asked.wait(60)
    table.play(act)
    server.released.set()
    table.land()
    assert all(source == "plain" for *_, source in table.offers) and len(table.told) == 1


def test_the_plain_chronicle_comes_at_once_and_the_models_takes_its_place(server):
    server.replies = [says(GOOD_DRAFT)]
    server.released.clear()
    table = Sitting(model="m").play(*AN_ERA)
    assert table.chronicle.source == "plain" and "will follow" in table.told[0].text
    server.released.set()
    assert table.play(c.EndTurn()).finish().chronicle.source == "llm"
    assert table.advice.restore().tone == "done" and table.play(c.EndTurn()).chronicle.source == "plain"
    assert not table.advice.busy


def test_a_model_that_has_failed_is_not_asked_again_at_the_next_start(server):
    server.replies = [(401, {})]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert not Sitting(table.game, "m").advice.busy and len(server.requests) == 1


def test_suggestions_do_not_queue_behind_a_chronicle(server):
    server.replies = [HANG, GOOD]
    table = Sitting(model="m").play(*AN_ERA)
    server.asked.wait(60)
    table.play(myth()).land()
    assert table.offers == [("sacrifice", 6, "llm")] and table.advice.busy
    table.advice.close()


def test_myths_behind_a_hang_do_not_each_wait(server, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "0.3")
    server.replies = [HANG]
    table = Sitting(model="m").play(*(myth(god=god) for god in range(3)))
    assert len(table.finish().offers) == 3 and len(server.requests) <= 1
    assert sum("in time" in reply.text for reply in table.told) == 1


@pytest.mark.parametrize("change", ["undo", "reword", "forget"])
def test_a_result_for_a_myth_that_changed_is_never_written(server, saved, change):
    server.replies = [GOOD, says(suggests(("god story", 1, "I slept")))]
    server.released.clear()
    table = Sitting(saved, "m").play(myth())
    server.asked.wait(60)
    if change == "forget":
        saved.forget()
    elif change == "undo":
        saved.write(Undone())
    else:
        play(saved, c.Reword(0, "I slept."))
    server.released.set()
    table.finish()
    assert table.offers == [("god story", 1, "llm")] * (change == "reword")
    assert '"points":6' not in (saved.folder / "journal.jsonl").read_text("utf-8")


def test_forgotten_words_are_neither_chronicled_nor_sent_again(server, saved):
    server.replies = [says("Too short."), says(GOOD_DRAFT)]
    server.released.clear()
    table = Sitting(saved, "m").play(*AN_ERA[:-1], c.Tell("telling", text="A secret aardvark."), c.BeginEra())
    server.asked.wait(60)
    saved.forget()
    table.advice.catch_up()
    server.released.set()
    assert table.finish().chronicle.source == "llm" and "aardvark" not in str(versions(table))
    assert ["aardvark" in sent for sent in server.sent] == [True, False]


def test_forgetting_has_a_plain_chronicle_written_afresh(saved):
    table = Sitting(saved).play(*AN_ERA[:-1], c.Tell("telling", text="A secret aardvark."), c.BeginEra())
    assert "aardvark" in table.chronicle.text
    saved.forget()
    table.advice.catch_up()
    assert "aardvark" not in table.chronicle.text and "Verdant Reach" in table.chronicle.text


def test_an_era_undone_meanwhile_gets_no_chronicle(server):
    server.replies = [says(GOOD_DRAFT)]
    table = Sitting(model="m").warmed().play(*AN_ERA).write(Undone())
    table.land()
    assert not table.advice.busy and [version.source for version in versions(table)] == ["plain"]


def test_what_is_owed_at_exit_is_written_at_the_next_start(server):
    server.replies = [HANG, says(GOOD_DRAFT)]
    table = Sitting(model="m").play(*AN_ERA)
    server.asked.wait(60)
    table.advice.close()
    assert not table.advice.busy and table.chronicle.source == "plain"
    assert Sitting(table.game, "m").finish().chronicle.source == "llm"
    later = Sitting(table.game, "m")
    assert not later.advice.busy and later.advice.tokens == 100


def test_an_era_ended_differently_gets_a_fresh_chronicle():
    table = Sitting().play(*AN_ERA).write(Undone(), Redone())
    assert len(versions(table)) == 1
    table.write(*[Undone()] * 4).play(*roll("rain", "a drought to come", False), c.BeginEra())
    assert "a drought came" in table.chronicle.text and "first rain" not in table.chronicle.text
    assert not is_stale(table.game.snapshot.state, table.chronicle)
    assert table.advice.restore().tone == "refused"


def test_a_correction_reaches_the_chronicle_at_once_unless_the_gm_has_edited_it():
    table = Sitting().play(*AN_ERA)
    first = table.chronicle.text
    table.play(c.Rename("thing", 1, "the Lantern"))
    assert table.chronicle.text == first.replace("Ember", "Lantern") and len(table.told) == 1
    assert table.write(Undone()).chronicle.text == first
    table.advice.mend(EditChronicle(text="The Ember is ours."))
    table.play(c.Rename("thing", 1, "the Lantern"))
    assert table.chronicle.text == "The Ember is ours." and is_stale(table.game.snapshot.state, table.chronicle)
    assert table.write(Marked(tone="grim")).advice.mend(RewriteChronicle()).tone == "done"
    assert "Lantern" in table.chronicle.text and not is_stale(table.game.snapshot.state, table.chronicle)


def test_a_new_name_reaches_the_myths_and_later_eras():
    table = Sitting(rules="creation").play(
        LAND, myth(), c.EndEra(), buy(XOCHI, "race", "the Moths", place=0), c.EndEra()
    )
    table.play(c.Rename("thing", 0, "the Farshore"))
    first, second = standing_chronicles(table.game.snapshot)
    assert "it became the Farshore" in first.text and "in the Farshore" in second.text
    assert "Verdant" not in first.title + first.text + second.text


def test_a_later_description_does_not_cost_the_models_chronicle(server):
    server.replies = [says(GOOD_DRAFT)]
    table = Sitting(model="m").play(*AN_ERA).finish().play(c.DescribeThing(0, "a land of tall trees"))
    assert table.chronicle.source == "llm" and not table.advice.busy
    assert not is_stale(table.game.snapshot.state, table.chronicle)


def test_a_correction_does_not_wait_for_the_model(server):
    server.replies = [says(GOOD_DRAFT), says(GOOD_DRAFT.replace("Ember", "Lantern"))]
    table = Sitting(model="m").play(*AN_ERA).finish().play(c.Rename("thing", 1, "the Lantern"))
    assert table.chronicle.source == "plain" and "Ember" not in table.chronicle.text
    assert table.finish().chronicle.title == "The Kindling of the Lantern"


def test_edits_are_versions_and_each_can_be_gone_back_to():
    table = Sitting().play(*AN_ERA)
    first = table.chronicle
    table.advice.mend(EditChronicle(old="Forests, covered", text=r"moss \1 to hide"))
    assert r"moss \1 to hide the hills" in table.chronicle.text and table.chronicle.edited
    second = table.chronicle
    table.advice.mend(EditChronicle(1, "All new.", "Ours"))
    assert (table.write(Undone()).play(c.BeginEra()).chronicle.title, table.chronicle.text) == ("Ours", "All new.")
    for earlier in (second, first):
        assert table.advice.restore().tone == "done" and table.chronicle.text == earlier.text
    assert "no earlier version" in table.advice.restore(1).text and not table.write(Marked()).chronicle.edited


@pytest.mark.parametrize(
    "request_", [EditChronicle(), EditChronicle(old="unicorns", text="x"), EditChronicle(2, "x"), RewriteChronicle(0)]
)
def test_a_mending_that_cannot_be_done_is_refused(request_):
    table = Sitting().play(*AN_ERA)
    assert table.advice.mend(request_).tone == Sitting().advice.mend(request_).tone == "refused"
    assert len(versions(table)) == 1


def test_a_model_rewrites_unless_the_gm_edits_first(server):
    server.replies = [says(GOOD_DRAFT)]
    table = Sitting(Sitting().play(*AN_ERA).game, "m")
    table.advice.mend(RewriteChronicle())
    assert [version.source for version in versions(table.finish())] == ["plain", "plain", "llm"]
    table.advice.mend(RewriteChronicle())
    table.advice.mend(EditChronicle(text="Mine."))
    table.land()
    assert table.chronicle.text == "Mine." and not table.advice.busy


@pytest.mark.parametrize("model", ["", "m"])
def test_a_full_disk_is_told_once_and_the_result_saved_later(server, model):
    def save(n, body):
        if not isinstance(body, Played):
            raise SaveError("Not saved: No space left. Say it again.")

    server.replies = [GOOD]
    game = new_game()
    game._save = save
    table = Sitting(game, model).play(myth()).finish().play(c.EndTurn(), c.EndTurn())
    assert [reply.text.split(".")[0] for reply in table.told] == ["Not saved: No space left"] and not table.offers
    del game._save
    assert len(table.play(c.EndTurn()).finish().offers) == 1 and len(server.requests) == len(model)


def test_a_worker_that_fails_gives_the_plain_result(server, monkeypatch):
    monkeypatch.setattr(errands.LlmSuggestions, "run", lambda *_: {}["sk-secret"])
    table = Sitting(model="m").play(myth()).finish()
    assert table.told[-1].text == "The advisor failed (KeyError), so the suggestions stay plain."
    assert table.offers == [("sacrifice", 5, "plain")]


def test_slow_plain_suggestions_are_made_off_the_loop(monkeypatch):
    threads, make = [], errands.plain_suggestions
    monkeypatch.setattr(scheduler, "find_base", lambda: "an encoder")
    monkeypatch.setattr(errands, "plain_suggestions", lambda *of: threads.append(threading.get_ident()) or make(of[0]))
    assert Sitting().play(myth()).offers and len(threads) == 1 and threading.get_ident() not in threads


def test_the_gm_can_see_how_the_model_fares(server):
    server.replies = [(401, {}), GOOD]
    assert Sitting().advice.llm.state == "off"
    table = Sitting(model="m")
    assert (table.advice.llm.state, table.warmed().advice.llm.state) == ("loading", "ready")
    assert table.play(myth()).advice.llm.state == "working"
    assert table.finish().advice.llm.state == "failed" and "OPENAI_API_KEY" in table.advice.llm.fault
    assert table.play(myth()).finish().advice.llm == LlmStatus("ready", "m")
