"""After "forget that", the words are in no file of the game."""

from random import Random

import pytest

from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party
from companion.store import entries as j
from companion.store.game import SavedGame, create_game, read_game
from companion.store.journal import read_journal
from companion.store.lore import LoreKeeper
from companion.store.repair import repair_game
from companion.store.words import words_in
from tests.games import OKAMI, VAEL, XOCHI, play
from tests.rules.chance import any_setup, play_at_random
from tests.rules.playing import buy
from tests.store.saved import change_line, files, saved

SECRET = 'My "landlord" Grigsby hides zircons. Truly so.'
SPOILERS = (b"landlord", b"Grigsby", b"zircons", b"Grigsbee", b"jeweller")


@pytest.fixture
def game(tmp_path):
    saved(tmp_path, buy(OKAMI, "land", "Reach"), c.Tell("myth", OKAMI, text="An older myth that stays."))
    with SavedGame(tmp_path) as game:
        yield game


def forget(game):
    lore = LoreKeeper(game.folder, pytest.fail)
    lore.flush(game.snapshot)
    kind = game.forget()
    lore.flush(game.snapshot)
    lore.close()
    assert not [(name, word) for name, raw in files(game.folder).items() for word in SPOILERS if word in raw]
    assert read_game(game.folder) == game.snapshot
    assert b"An older myth that stays." in files(game.folder)["journal.jsonl"]
    return kind


def tell_and_advise(game):
    play(game, c.Tell("myth", XOCHI), c.Dictate(SECRET), c.Dictate("Grigsby"), c.Done())
    game.write(j.Improved(4, ("My landlord Grigsbee hides zircons.",)))
    game.write(j.Suggested(1, "basis", (j.Suggestion("god story", 2, "zircons", "llm"),)))
    game.write(j.Chronicle(1, "Of Grigsby", "A jeweller kept secrets.", "llm", "basis"))
    game.write(j.Chronicle(1, "Dawn", "Reach rose. So my landlord Grigsby hides things.", "llm", "basis", edited=True))
    play(game, c.Reword(1, "Grigsby, in short."))


def test_a_myth_goes_with_its_transcriptions_suggestions_and_chronicles(game):
    tell_and_advise(game)
    assert forget(game) == "myth"
    assert [chronicle.text for chronicle in game.snapshot.margins.chronicles] == ["Reach rose."]
    assert [game.forget() for _ in range(3)] == ["chronicle's edit", "myth", None]
    assert b"older myth" not in files(game.folder)["journal.jsonl"]


@pytest.mark.parametrize(
    "commands",
    [
        (c.Tell("note", text=SECRET),),
        (c.Tell("myth", XOCHI), c.Dictate(SECRET)),
        (c.Tell("myth", XOCHI, text=SECRET), c.Reword(1, "Grigsby again")),
        (c.Tell("myth", XOCHI, text=SECRET), c.Tell("myth", XOCHI, text="Grigsby again", replaces=1)),
        (c.CallRoll(VAEL), c.StateGoals(SECRET, "Grigsby"), c.Throw(1, 2), c.SettleRoll()),
        (c.CallRoll(VAEL), c.StateGoals(SECRET), c.AddToGoal("and Grigsby")),
        (c.Propose(SECRET), c.CloseVote((2, 0))),
        (c.Propose(SECRET), c.CloseVote((2, 0)), c.Reword(1, "Grigsby again")),
        (c.Propose(SECRET), c.CloseVote((0, 2))),
        (c.Decree(XOCHI, SECRET),),
        (c.Describe(XOCHI, "portfolio", SECRET),),
        (c.CorrectBalance(XOCHI, 9, reason=SECRET),),
    ],
    ids=lambda commands: "-".join(type(command).__name__ for command in commands),
)
@pytest.mark.parametrize("undone", [False, True])
def test_every_kind_of_dictation_goes_and_play_goes_on(game, commands, undone):
    play(game, *commands)
    if undone:
        game.write(j.Undone())
    assert forget(game)
    if undone:
        game.write(j.Redone())
    play(game, c.Rest(VAEL))
    assert read_game(game.folder) == game.snapshot


def test_the_other_goal_keeps_its_better_transcription(game):
    play(game, c.CallRoll(VAEL), c.StateGoals("lite", "Grigsby"))
    game.write(j.Improved(4, ("light", "Grigsbee")))
    play(game, c.StateGoals(shadow_goal=SECRET))
    assert forget(game) == "goal"
    assert game.snapshot.state.rolls[0].god_goal == "light"


@pytest.mark.parametrize(
    ("number", "damage"),
    [
        (2, lambda line: b"?\n"),
        (5, lambda line: line.replace(b'"text":"', b'"text"?"')),
        (5, lambda line: line.replace(b"Grigsby hides", b"Grigsby\xffhides")),
        (8, lambda line: line[9:]),
        (9, lambda line: line[9:]),
    ],
)
def test_the_words_leave_the_original_that_a_repair_kept(game, number, damage):
    tell_and_advise(game)
    game.close()
    change_line(game.folder / "journal.jsonl", number, damage)
    repair_game(game.folder)
    lines = len(files(game.folder)["journal.damaged-1.jsonl"].splitlines())
    with SavedGame(game.folder) as again:
        assert forget(again) == "myth"
    original = files(game.folder)["journal.damaged-1.jsonl"]
    assert (b"An older myth that stays." in original, len(original.splitlines())) == (True, lines)


def test_a_journal_saved_again_as_utf_16_is_repaired_whole_and_scrubbed(game):
    tell_and_advise(game)
    game.close()
    path = game.folder / "journal.jsonl"
    path.write_text(path.read_text("utf-8"), "utf-16")
    repair_game(game.folder)
    with SavedGame(game.folder) as again:
        assert again.snapshot == game.snapshot
        forget(again)
    assert "Grigsby".encode("utf-16-le") not in files(game.folder)["journal.damaged-1.jsonl"]


def test_drafts_that_a_crash_left_are_removed_when_play_begins(tmp_path):
    saved(tmp_path)
    (tmp_path / ".lore.json.123.tmp").write_text(SECRET, "utf-8")
    SavedGame(tmp_path).close()
    assert list(files(tmp_path)) == ["journal.jsonl"]


def after_a_repair(game, number, damage):
    game.close()
    change_line(game.folder / "journal.jsonl", number, damage)
    repair_game(game.folder)
    return SavedGame(game.folder)


def test_a_part_of_the_myth_that_the_repair_lost_goes_with_the_rest(game):
    play(game, c.Tell("myth", XOCHI), c.Dictate("Once."), c.Dictate(SECRET), c.Done())
    with after_a_repair(game, 6, lambda line: line[9:]) as again:
        assert forget(again) == "myth"


def test_last_words_that_the_repair_lost_go_before_any_that_it_kept(game):
    play(game, c.Decree(XOCHI, SECRET), c.Rest(VAEL))
    with after_a_repair(game, 4, lambda line: line[9:]) as again:
        assert (forget(again), again.forget(), again.forget()) == ("lost", "myth", None)


def test_words_said_after_a_repair_are_later_than_any_that_it_lost(game):
    play(game, c.Decree(XOCHI, "the sea is shut"))
    with after_a_repair(game, 4, lambda line: line[9:]) as again:
        play(again, c.Decree(XOCHI, SECRET))
        assert forget(again) == "decree"
    assert b"the sea is shut" in files(game.folder)["journal.damaged-1.jsonl"]


def test_the_companions_own_wording_is_not_the_tables(game):
    play(game, c.Decree(XOCHI, SECRET), c.BreakDecree(1), c.CorrectBalance(VAEL, 9, reason=c.REPAIRED))
    assert forget(game) == "decree"


def test_words_that_a_correction_replaced_go_with_it(game):
    before = game.snapshot.state
    play(game, c.Decree(XOCHI, "Grigsby is"))
    game.write(j.Played(decide(before, c.Decree(XOCHI, "nobody is ill")), amends=True))
    assert forget(game) == "decree"


def test_a_forgotten_description_gives_way_to_the_one_before(game):
    play(game, c.DescribeThing(0, "green"), c.DescribeThing(0, SECRET))
    assert (forget(game), game.snapshot.state.things[0].description) == ("description", "green")


def test_a_reason_goes_from_the_correction_that_kept_it(game):
    play(game, c.Relate("rules", (NewEntry("Orla", "person"),), (Party("thing", 0),), SECRET))
    play(game, c.CorrectRelation(0, "hates"))
    assert forget(game) == "reason"


@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_can_be_forgotten_back_to_its_start_and_keeps_its_points(tmp_path, seed):
    create_game(tmp_path, any_setup(Random(seed), rules="combined", points=200, turns=None, gm=bool(seed % 2)))
    with SavedGame(tmp_path) as game:
        before = play_at_random(game, seed, 80).state
        while erasure := game.last_words():
            game.erase(erasure)
        assert not [worded for entry in read_journal(tmp_path).entries for worded in words_in(entry.body)]
        assert [god.points for god in game.snapshot.state.gods] == [god.points for god in before.gods]
        play_at_random(game, seed, game.snapshot.entry + 10)
