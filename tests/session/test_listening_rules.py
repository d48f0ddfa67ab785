"""What is a command, a reply, a myth or just talk."""

import random

import pytest

from companion.nlu.grammar.notation import grammar
from companion.session.moving import MOST_IN_A_LINE
from companion.session.table import LONGEST_UTTERANCE, Table
from companion.store.journal import SaveError
from tests.session.talking import DICE, GOALS, ROLL, bought, say, seated, status

TALK = (
    "Can somebody pass the crisps?", "I think Thessaly creates a land this turn.", "Describe the end of the turn.",
    "The scribe creates a land in my other campaign.", "Oh my god, yes.", "My god, I want a pizza.", "Seven.", "Yes.",
    "oh my god i want that", "Ixchel wants pizza.", "Because mine was cold.", "Is it five and three?", "Roll.",
    "Scry, scry, put your eyes to the glass and tell us all why it went dark. All right, no, that's it.",
    "I told the scribe, end the turn.", "That's forty and two.",
)  # fmt: skip
WAITING = {
    "nothing": (),
    "goal": ROLL,
    "dice": GOALS,
    "reroll": (*DICE, "Ixchel meddles with Burr, reroll the shadow die"),
    "fight": ("Tam fights the Black Boar",),
    "price": ("Thessaly creates a monster",),
    "name": ("Thessaly creates a land called Highmoor",),
    "kind": ("Thessaly creates the Nod",),
    "side": (*DICE, "Ixchel meddles with Burr"),
    "reason": ("correct Ben's balance to 10",),
}


@pytest.mark.parametrize("awaited", WAITING)
def test_talk_changes_nothing_and_gets_no_reply_but_one_reminder(awaited):
    table = seated(*WAITING[awaited], variant="terrestrial")
    before = table.game.snapshot
    assert bool(table.awaited()) == (awaited != "nothing")
    replies = [reply.text for line in TALK for reply in table.hear(line)]
    assert [text[:10] for text in replies] in ([], ["I am still"])  # it says once what it awaits
    assert table.game.snapshot is before


@pytest.mark.parametrize("line", ["Three.", "A six.", "Three cheers!"])
@pytest.mark.parametrize("awaited", ["dice", "fight"])
def test_one_number_is_never_both_dice(awaited, line):
    table = seated(*WAITING[awaited], variant="terrestrial")
    before = table.game.snapshot
    say(table, "Who has the dice?", line)
    assert table.game.snapshot is before


def test_a_lone_wake_word_holds_the_ear_for_one_utterance_and_15_seconds():
    table = seated()
    assert say(table, "Scribe.", "Thessaly rests.") == ["Thessaly rests."]
    assert say(table, "Ixchel rests.") == []
    say(table, "Scribe.")
    table.clock.now += 16
    assert say(table, "Ixchel rests.") == []


def test_a_question_waits_through_talk_but_lapses():
    table = seated("Thessaly creates a monster called Grue")
    say(table, "Who wants tea?", "Um, let's say seven points.")
    say(table, "Scribe, Ixchel creates a monster.", "Scribe, Will rests.", "Six points.")
    say(table, "Scribe, Ixchel creates a monster.")
    table.clock.now += 16
    say(table, "Six points.")
    assert bought(table) == [("Grue", "monster", "Thessaly", 7)]


def test_a_name_in_use_is_asked_about():
    table = seated()
    assert "in use" in say(table, "Scribe, Thessaly creates a land called Highmoor.")[0]
    say(table, "No, call it Lowmoor.")
    assert bought(table) == [("Lowmoor", "land", "Thessaly", 30)]


@pytest.mark.parametrize("how", ["hear", "type"])
def test_a_myth_is_word_for_word_whatever_it_sounds_like(how):
    lines = [
        "The scribe wrote it down. Scribe of the gods was he.", "Ixchel creates a monster.", "End the turn!",
        "Scribe, the old one said, and wept.", "The work of the scribe done, he slept.", "God five, shadow three.",
        '"Scribe, end the turn," she said.', "She wrote to example.org.",
    ]  # fmt: skip
    table = seated("Thessaly tells a myth")
    assert [getattr(table, how)(line) for line in lines] == [[]] * len(lines)
    getattr(table, how)("And so it ended, Scribe, done.")
    assert status(table)["myths"][0]["text"] == " ".join([*lines, "And so it ended."])
    assert not table.dictating
    say(table, "Scribe, undo.")
    assert (status(table)["myths"], bought(table)) == ([], [])


def test_a_myth_pauses_in_silence_until_go_on():
    table = seated("Thessaly tells a myth", "First came mud.")
    table.clock.now += 21
    say(table, "Who ordered pizza?", "Scribe, go on.", "Then came rain.", "Scribe, Ixchel rests.", "Was it you?")
    assert status(table)["myths"][0]["text"] == "First came mud. Then came rain."


def test_a_restart_between_any_two_lines_changes_nothing():
    lines = [
        "Scribe, Thessaly's go.", "Scribe, I create a land called Nod, and here is how.", "I spat.", "Scribe, done.",
        "Scribe, three for the myth.", "Scribe, stop listening.", "Scribe, undo.", "Scribe, start listening.",
        "Scribe, shadow roll for Ben.", "My god wants rain.", "My shadow wants flood.", "Five and three.",
        "Scribe, Ixchel meddles with Burr, reroll the god die.", "God one.", "Scribe, settle the roll.",
        "Scribe, undo.", "Scribe, redo.",
    ]  # fmt: skip
    steady, restarted = seated(), seated()
    for line in lines:
        restarted = Table(restarted.game)
        assert say(restarted, line) == say(steady, line)
    assert (status(restarted)["gods"][0]["awarded"], status(restarted)["rolls"][0]["winner"]) == (3, "shadow")


def test_stop_listening_works_on_a_full_disk(monkeypatch):
    def full(*_):
        raise SaveError("The disk is full. Free some space.")

    table = seated("Thessaly tells a myth")
    monkeypatch.setattr(table.game, "_save", full)
    assert say(table, "Scribe, stop listening.")[0].startswith("Not listening")
    assert say(table, "A secret.") == say(table, "Scribe, Ixchel rests.") == []
    assert say(table, "Scribe, start listening.") == ["Listening."]


def test_one_line_may_earn_many_replies_up_to_a_limit():
    table = seated()
    assert len(table.type("end the turn. " * 40)) == len(table.moment().replies_since(0)) == 40
    replies = table.hear("Scribe, help. " * 500)
    assert (len(replies), replies[-1].tone) == (MOST_IN_A_LINE + 1, "refused")
    assert "characters" in table.type("x" * (LONGEST_UTTERANCE + 1))[0].text


@pytest.mark.parametrize(
    "line",
    [
        '__import__("os").system("echo hi")', "for i in range(10): print(i) " * 600, "(" * 9000, "Scribe " * 900, "???",
        "Thessaly creates a land called " + "ab " * 5000, "Thessaly creates " + "9" * 5000 + " plants", "\x00\x1b[2J?",
    ],
    ids=lambda line: ascii(line[:20]),
)  # fmt: skip
def test_a_wild_typed_line_is_refused(line):
    table = seated()
    before = table.game.snapshot
    assert [reply.tone for reply in table.type(line)] in (["refused"], ["question"])
    assert table.game.snapshot is before


@pytest.mark.parametrize("seed", range(4))
def test_shuffled_phrases_get_a_reply_or_nothing(seed):
    chance, table = random.Random(seed), seated(gm=seed != 1, variant="heroic")
    phrases = [line for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples)]
    swaps = {"Okami": "Ben", "Xochi": "Ixchel", "Vael": "Crow", "Ember": "Horn", "Reedfolk": "Mudkin", "Aru": "Tam"}
    odd = ["Scribe", "no,", "and", "0", "-1", "'", "…", ".", "龍", "called", "I", "9" * 30, "um", '"', "yes"]
    for _ in range(120):
        words = [swaps.get(word, word) for word in chance.choice(phrases).split()]
        for _ in range(chance.choice((0, 0, 1, 2))):
            at = chance.randrange(len(words) + 1)
            words[at : at + chance.randrange(3)] = chance.choice(
                ([], [chance.choice(odd)], chance.choice(phrases).split())
            )
        line = " ".join(words)
        replies = table.type(line) if chance.random() < 0.4 else table.hear("Scribe, " * (chance.random() < 0.8) + line)
        assert all(reply.text and "\n" not in reply.text for reply in replies), line
        table.type("start listening")
