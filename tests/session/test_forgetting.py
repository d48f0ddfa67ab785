""" "Forget that", said at a table that plays a saved game."""

import pytest

from companion import requests as r
from companion.config.settings import Settings
from companion.rules import commands as c
from companion.session.evening import Evening
from companion.session.table import PAGE
from companion.store import entries as j
from companion.store.game import SavedGame, create_game
from companion.understand.decisions import Input
from tests.games import setup
from tests.store.saved import files

OLDER = ("Scribe, Okami tells a myth.", "I dropped a pebble down the night.", "Scribe, done.")
UNPRICED = ("Scribe, Vael creates a race called the Moths.", "Scribe, Xochi curses the Moths so that my zebra is ill.")
FORGET = "Scribe, forget that."


class Sitting:
    def __init__(self, game):
        self.evening, self.folder, self.shown = Evening(game, Settings()), game.folder, []
        self.evening.watchers.append(lambda moment: self.shown.extend(moment.replies_since(len(self.shown))))

    def say(self, *lines, source="voice"):
        """What the last line brought to the watchers."""
        for line in lines:
            seen = len(self.shown)
            self.evening.submit(lambda line=line: self.evening.table.take(Input(line, source)))
            self.evening._drain()
        return self.shown[seen:]

    @property
    def state(self):
        return self.evening.game.snapshot.state

    def holds(self, word):
        moment = self.evening.table.moment()
        shown = repr((moment.replies, moment.question, moment.hints, moment.snapshot))
        return word in shown or any(word.encode() in raw for raw in files(self.folder).values())


@pytest.fixture
def table(tmp_path, request):
    create_game(tmp_path, setup(**getattr(request, "param", {})))
    with SavedGame(tmp_path) as game:
        sitting = Sitting(game)
        sitting.say(*OLDER)
        yield sitting
        sitting.evening.close()


SAYINGS = {
    "myth": ("Scribe, Xochi creates a land, and here is how.", "I cut out my heart and gave my zebra up for ever"),
    "note": ("Scribe, Xochi creates a land called Reach.", "Scribe, a note on Reach.", "My zebra is ill"),
    "goal": ("Scribe, shadow roll for Vael.", "My god wants a zebra"),
    "decree": ("Scribe, Xochi decrees that my zebra is ill",),
    "portfolio": ("Scribe, Xochi's portfolio is the sick zebra",),
    "motion": ("Scribe, vote on whether my zebra is ill",),
    "reason": ("Scribe, correct Xochi's balance to 9 because my zebra is ill",),
}


@pytest.mark.parametrize("joint", ["\n", ". ", ", oh no, ", " "], ids=["next line", "next sentence", "oh no", "run on"])
@pytest.mark.parametrize("sort", SAYINGS)
def test_the_last_words_go_whatever_their_sort_and_older_ones_stay(table, sort, joint):
    *before, words = SAYINGS[sort]
    replies = table.say(*before, *f"{words}{joint}{FORGET}".split("\n"))
    assert replies[-1].text.startswith(f"Forgotten: the last {sort} is erased.")
    assert "zebra" not in repr(replies)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


@pytest.mark.parametrize("forget", ["Forget that.", FORGET])
@pytest.mark.parametrize("sort", SAYINGS)
def test_in_the_same_typed_line(table, sort, forget):
    *before, words = (line.removeprefix("Scribe, ") for line in SAYINGS[sort])
    replies = table.say(*before, f"{words}. {forget}", source="keyboard")
    assert replies[-1].text.startswith(f"Forgotten: the last {sort} is erased.")
    assert "zebra" not in repr(replies)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


@pytest.mark.parametrize("source", ["voice", "keyboard"])
@pytest.mark.parametrize("joint", [". ", ", oh no, ", " "], ids=["next sentence", "oh no", "run on"])
def test_in_the_same_breath_as_an_answer(table, joint, source):
    assert table.say(*UNPRICED, source=source)[0].tone == "question"
    replies = table.say(f"Five points{joint}{FORGET}", source=source)
    assert replies[-1].forgets is not None  # the words were saved with the price, or still in the question
    assert "zebra" not in repr(replies)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


@pytest.mark.parametrize("source", ["voice", "keyboard"])
@pytest.mark.parametrize("breath", [FORGET, f"My zebra is ill. {FORGET}"])
def test_in_place_of_an_answer_it_drops_the_question_and_its_words(table, breath, source):
    table.say(*UNPRICED, breath, "Five points.", source=source)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


@pytest.mark.parametrize(("answer", "gone"), [("Yes.", True), ("No.", False), (FORGET, False), ("Pizza?", False)])
def test_it_asks_before_going_behind_the_latest_step(table, answer, gone):
    (question,) = table.say("Scribe, end the turn.", FORGET)
    assert (question.tone, "myth" in question.text, "pebble" in question.text) == ("question", True, False)
    table.say(answer)
    assert table.holds("pebble") != gone


def test_said_again_it_goes_further_back(table):
    table.say("Scribe, Xochi decrees that my zebra is ill.", FORGET, FORGET)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)
    assert table.say("Yes.")[0].text == "Forgotten: the last myth is erased."
    assert (table.holds("pebble"), table.say(FORGET)[0].tone) == (False, "refused")


def test_a_yes_is_only_for_the_words_that_were_asked_about(table):
    table.say("Scribe, end the turn.")
    yes = table.evening.table.clerk.carry_out([r.Forget()]).confirm
    table.say("Scribe, Xochi decrees that my zebra is ill.", "Scribe, end the turn.")
    assert table.evening.table.order(yes).tone == "question"


def test_words_that_were_undone_go_without_a_question(table):
    table.say("Scribe, Xochi decrees that my zebra is ill.", "Scribe, undo.", FORGET)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


def test_a_forgotten_trait_gives_way_to_the_one_before(table):
    table.say("Scribe, Xochi's portfolio is the hunt.", "Scribe, Xochi's portfolio is the zebra.", FORGET)
    assert table.evening.game.snapshot.state.gods[1].portfolio == "the hunt"


@pytest.mark.parametrize("table", [{"gm": False}], indirect=True)
def test_a_reason_goes_from_its_motion_and_from_what_the_vote_carried(table):
    table.say("Scribe, correct Xochi's balance to 9 because my zebra is ill.", "Scribe, all in favour.", FORGET)
    assert (table.holds("zebra"), table.evening.game.snapshot.state.gods[1].points) == (False, 9)


@pytest.mark.parametrize(
    "line", ["Scribe, Okami creates a hero called the zebra for 5 points.", "Scribe, how is my zebra?"]
)
def test_words_that_the_game_never_took_leave_the_replies_and_the_kept_refusal(table, line):
    table.say(line)
    assert table.holds("zebra")
    table.say(FORGET)
    assert (table.holds("zebra"), table.holds("pebble")) == (False, True)


def test_a_move_earlier_in_the_breath_keeps_its_reply(table):
    replies = table.say(f"Scribe, Okami rests. Scribe, Xochi decrees that my zebra is ill. {FORGET}")
    assert ["rests" in replies[0].text, replies[1].text] == [True, "(Forgotten.)"]


MYTH = ("Scribe, Xochi tells a myth.", "I wove the hills.", "They were green. My zebra is ill.")


@pytest.mark.parametrize(
    ("request_", "left"),
    [
        ("forget that", "I wove the hills."),
        ("forget the last bit", "I wove the hills."),
        ("forget the last sentence", "I wove the hills. They were green."),
    ],
)
def test_in_an_open_passage_only_its_end_goes_and_the_teller_goes_on(table, request_, left):
    table.say(*MYTH, f"Scribe, {request_}.", "Then I slept.", "Scribe, done.")
    assert (table.holds("zebra"), table.state.passages[-1].text) == (False, f"{left} Then I slept.")


def test_the_last_sentence_of_a_finished_myth_goes_from_every_hearing_of_it(table):
    table.say(*MYTH)
    table.evening.game.write(j.Improved(table.evening.game.snapshot.entry, ("They were green! My zebra is sick.",)))
    table.say("Scribe, done.", "Scribe, forget the last sentence.")
    assert (table.holds("zebra"), table.state.passages[-1].text) == (False, "I wove the hills. They were green!")


def test_the_last_sentence_leaves_an_earlier_wording_too(table):
    table.say(*MYTH, "Scribe, done.")
    table.evening.table.order(c.Reword(1, "I wove hills. My zebra is ill."), PAGE)
    table.say("Scribe, forget the last sentence.")
    assert (table.holds("zebra"), table.state.passages[-1].text) == (False, "I wove hills.")


@pytest.mark.parametrize("source", ["voice", "keyboard"])
@pytest.mark.parametrize("asked", [("Scribe, done.", FORGET), ("Scribe, forget the whole myth.",)])
@pytest.mark.parametrize(("answer", "gone"), [("Yes.", True), ("No.", False)])
def test_a_longer_passage_goes_whole_only_after_a_yes_to_its_length(table, asked, answer, gone, source):
    (question,) = table.say(*MYTH, *asked, source=source)
    assert (question.tone, "11 words" in question.text, table.holds("hills")) == ("question", True, True)
    table.say(answer, source=source)
    assert table.state.passages[-1].text == ("" if gone else " ".join(MYTH[1:]))
    assert (table.holds("hills"), table.holds("pebble")) == (not gone, True)


def test_a_move_beside_the_myth_is_not_what_its_teller_means(table):
    table.say(*MYTH)
    table.evening.table.order(c.Decree(0, "the sea is shut"), PAGE)
    table.say(FORGET)
    assert (table.holds("zebra"), table.holds("sea is shut")) == (False, True)


def test_a_guess_at_what_was_meant_asks_first(table):
    table.say(*MYTH)
    assert table.evening.table.order(r.Forget(guess=True)).tone == "question"


@pytest.mark.parametrize(
    "last",
    [
        "Xochi creates a land called Highmoor north of Rivet",
        "Xochi creates a race called the Moths in Rivet",
        "Orla makes peace with Rivet",
        "there is a man called Tobin",
    ],
)
def test_no_fact_or_name_goes_with_the_words(table, last):
    table.say("Scribe, there is a city called Rivet.", "Scribe, Orla declares war on Rivet.")
    assert table.say(f"Scribe, {last}.")[0].tone == "done"
    before = table.state
    table.say(*(FORGET, "Yes.") * 4)
    assert (table.state.relations, table.state.thing_ids) == (before.relations, before.thing_ids)
    assert table.say("Scribe, recap.")[0].tone == "answer"


@pytest.mark.parametrize("table", [{"rules": "creation"}], indirect=True)
def test_the_years_of_a_forgotten_telling_have_still_passed(table):
    table.say("Scribe, the GM tells the era.", "Ninety years pass, and my zebra is ill.", "Scribe, done.", FORGET)
    assert (table.holds("zebra"), table.state.year) == (False, 90)


def test_after_a_take_back_it_erases_what_was_taken_back_and_then_what_came_back(table):
    table.say(
        "Scribe, Xochi's portfolio is the hunt.", "Scribe, Xochi's portfolio is the zebra.", "Scribe, Vael rests."
    )
    steps = table.evening.game.snapshot.steps
    assert table.evening.table.order(r.TakeBack(len(steps) - 2, steps[-2].entries[0])).tone == "done"
    table.say(FORGET, "Yes.")
    assert (table.holds("zebra"), table.state.gods[1].portfolio) == (False, "the hunt")
    table.say(FORGET, "Yes.")
    assert (table.holds("the hunt"), table.holds("pebble")) == (False, True)


@pytest.mark.parametrize("request_", ["forget that name", "forget the name Grigsby"])
@pytest.mark.parametrize(("answer", "gone"), [("Yes.", True), ("No.", False)])
def test_a_name_goes_from_everywhere_when_asked_for_and_after_a_yes(table, request_, answer, gone):
    table.say("Scribe, Xochi creates a race called Grigsby.", "Scribe, Vael curses Grigsby for 5 points.")
    table.say("Scribe, Xochi tells a myth.", "I gave Grigsby a hat.", "Scribe, done.")
    assert table.say(f"Scribe, {request_}.")[0].tone == "question"
    table.say(answer)
    assert (table.holds("Grigsby"), table.holds("a hat"), len(table.state.things)) == (not gone, True, 2)


@pytest.mark.parametrize("answer", ["Yes.", "Scribe, yes."])
def test_it_is_heeded_after_stop_listening(table, answer):
    table.say(*MYTH, "Scribe, stop listening.", FORGET, answer)
    assert (table.holds("zebra"), table.evening.table.clerk.listening) == (False, False)
    assert table.say("Yes.", "Scribe, Okami rests.") == []


@pytest.mark.parametrize("end", ["Done.", "The end.", "Okay, that's it.", "I'm done", "And I slept. The end."])
def test_a_lone_done_closes_the_passage_before_a_private_remark(table, end):
    table.say(*MYTH[:2], end, "How is your zebra?")
    assert not table.state.open_passage and not table.holds("zebra")
    assert table.state.passages[-1].text == "I wove the hills." + " And I slept." * ("slept" in end)


@pytest.mark.parametrize("words", ["Okami is finished.", "It was done.", "They waited for the end.", "Done?", "Yes."])
def test_a_story_may_speak_of_endings(table, words):
    table.say(*MYTH[:2], words)
    assert table.state.open_passage.text == f"I wove the hills. {words}"


def test_a_myth_that_changed_its_teller_is_forgotten_like_any_other(table):
    [guess] = table.say("Scribe, I tell a myth.")
    [retold] = table.say("Vael rode a zebra over the hill.")
    assert "Vael" not in guess.text and "Vael" in retold.text
    table.say("Scribe, done.", FORGET)
    assert not table.holds("zebra") and table.holds("pebble")
