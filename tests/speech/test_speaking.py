"""People, not clips: synthetic speech through voice detection, real Whisper and the table."""

import re
from types import SimpleNamespace

import jiwer
import numpy as np
import pytest

from companion.hearing.ear import Ear
from companion.hearing.improving import Improver
from companion.hearing.listener import Listener
from companion.hearing.own_voice import OwnVoice
from companion.speech.whisper.careful import CarefulRecognizer
from companion.speech.whisper.recognizer import WhisperRecognizer
from tests.voices import RATE, clip, silence


@pytest.fixture(scope="module")
def quick(models):
    return WhisperRecognizer(models.quick)


@pytest.fixture(scope="module")
def careful(models, quick):
    return CarefulRecognizer(models.careful, quick)


def sound_of(*parts):
    """Lines, (line, voice) pairs, seconds of silence, or samples."""
    pieces = [silence(0.4)]
    for part in parts:
        is_line = isinstance(part, str | tuple)
        pieces.append(
            clip(*((part,) if isinstance(part, str) else part))
            if is_line
            else silence(part)
            if np.isscalar(part)
            else part
        )
    sound = np.concatenate(pieces)
    return sound + np.random.default_rng(0).normal(0, 0.002, len(sound)).astype(np.float32)


@pytest.fixture
def speak(evening, quick, careful):
    listener = Listener(evening, quick, lambda: careful, Improver(evening, lambda: careful))
    evening.table.keep_time_by(lambda: listener.segmenter.now)

    def speak(*parts, typed=(), tail=1.5):
        for line in typed:
            evening.submit(lambda line=line: evening.table.type(line)).result()
        listener.feed(sound_of(*parts, tail))
        return evening.game.snapshot.state

    return speak


def errors(said, written):
    return jiwer.wer(*(" ".join(re.findall(r"\w+", text.lower())) for text in (said, written)))


def test_a_myth_and_two_goals_are_written_down(speak):
    myth = [
        "Okami gathered the ashes of the first fire and pressed them into a stone.",
        "She carried the stone across the empty water for a thousand years.",
        "Where she set it down, grass began to grow, and the wind learned to sing.",
    ]
    goals = "the forest to cover every hill", "the river to carry the village away"
    speak("Scribe, Okami tells a myth.", 1, myth[0], 12, myth[1], 0.5, myth[2], 1, "Scribe, done.", 1)
    state = speak("Scribe, shadow roll for Vael.", 1, f"My god wants {goals[0]}.", 1, f"My shadow wants {goals[1]}.")
    assert errors(" ".join(myth), state.passages[0].text) <= 0.2
    assert "Okami" in state.passages[0].text
    assert errors(" ".join(goals), f"{state.rolls[0].god_goal} {state.rolls[0].shadow_goal}") <= 0.2


def test_no_word_is_lost_where_unbroken_speech_is_cut(speak):
    told = (
        "the sea was cold and the sky was empty and nothing moved between them until the old god woke and stretched "
        "out her hand and pulled a mountain from the water and then another and another until there was a ring of "
        "stone around the warmest part of the ocean where she kept her fish and her dreams and her seven daughters "
        "who would one day climb the walls and walk away across the ice to find the place where the sun was buried "
        "and dig it up with their hands and throw it into the air where it has been falling ever since "
        "and will go on falling until the last of the daughters grows tired and comes home to sleep"
    )
    assert len(clip(told)) > 27 * RATE
    assert errors(told, speak(told, typed=["Okami tells a myth"]).passages[0].text) <= 0.05


def test_after_twenty_seconds_of_silence_a_myth_pauses(speak):
    state = speak("The moon was a pearl.", 22, "Who ordered the pizza?", typed=["Okami tells a myth"])
    assert "moon" in state.passages[0].text
    assert "pizza" not in state.passages[0].text


def test_talk_changes_nothing_and_is_not_kept(speak, evening):
    speak(typed=["shadow roll for Vael", "my god wants rain and my shadow wants a flood"])
    before = evening.table.moment()
    talk = (
        "Roll!",
        "Undo.",
        "Okami creates a land.",
        "Describe the monster for us.",
        "End the turn.",
        "Oh my god, yes.",
    )
    speak(
        *(part for line in talk for part in (line, 1.2)), np.random.default_rng(1).normal(0, 0.1, 3 * RATE).astype("f4")
    )
    assert evening.table.moment().snapshot is before.snapshot
    assert evening.table.moment().reply_count == before.reply_count


def test_talk_that_opens_like_the_wake_word_does_not_become_a_phrase_of_the_prompt(speak, evening):
    speak("Scry on her again!", 1.2, "Scry on them instead.", 1.2, "Describe the terrain.", 1.2, "Scry on your own.")
    assert evening.game.snapshot.entry == 0


@pytest.mark.parametrize("voice", ["john", "ljspeech"])
def test_a_scrap_of_talk_that_sounds_like_a_short_command_undoes_nothing(speak, voice):
    scraps = ("Scry on Drew.", "Scry on you.", "Scry on Duke.", "Scry on them.")
    assert speak(*(part for scrap in scraps for part in ((scrap, voice), 2)), typed=["Okami creates a land"]).things


@pytest.mark.parametrize("voice", ["john", "ljspeech"])
def test_undo_is_heard(speak, voice):
    assert not speak(("Scribe, undo.", voice), typed=["Okami creates a land"]).things


@pytest.mark.parametrize("voice", ["john", "ljspeech"])
def test_talk_that_holds_a_whole_command_is_still_talk(speak, evening, voice):
    speak(("Describe how Xochi creates a heavenly body.", voice), 1.2, ("The scribe creates a land.", voice))
    assert evening.game.snapshot.entry == 0


def test_talk_that_sounds_like_a_goal_is_no_goal(speak):
    lines = ("My dog wants to go outside.", 1.2, "The shadow is on the wall.")
    [roll] = speak(*lines, typed=["shadow roll for Vael"]).rolls
    assert (roll.god_goal, roll.shadow_goal) == (None, None)


@pytest.mark.parametrize("answer", [5, 0])
def test_a_move_may_go_on_after_a_spoken_answer_but_not_after_as_long_a_silence(evening, quick, answer):
    listener = Listener(evening, quick, None, Improver(evening, None))
    evening.table.keep_time_by(lambda: listener.segmenter.now)
    listener.own_voice = voice = OwnVoice(SimpleNamespace(lately_said="", hush=lambda: None), "Scribe")
    first, second = sound_of("Scribe, Okami creates a land.", 1.5), sound_of(6, "It is called Greenland.", 1.5)
    heard = np.concatenate([first, second])
    played = np.zeros_like(heard)  # into headphones, so there is no echo
    played[len(first) :][: answer * RATE] = np.random.default_rng(0).normal(0, 0.1, answer * RATE)
    for at in range(0, len(heard), RATE // 4):
        listener.feed(voice.echo.pour(heard[at : at + RATE // 4], played[at : at + RATE // 4]))
    assert [thing.name == "Greenland" for thing in evening.game.snapshot.state.things] == [bool(answer)]


def test_an_unknown_god_is_not_taken_for_a_known_one(speak):
    assert not speak("Scribe, Jennifer creates a land.").things


def test_a_command_followed_at_once_by_talk_acts_within_two_seconds(speak):
    talk = clip("Can somebody pass the bread over here, because I have had nothing to eat all day", "john")
    [land] = speak("Scribe, Okami creates a land called Greenland.", talk[: 2 * RATE], tail=0).things
    assert land.name == "Greenland"


def test_the_wake_word_straight_after_talk_and_two_commands_in_a_row(speak):
    state = speak(("I never liked that film anyway.", "john"), "Scribe, Okami creates a land.", "Scribe, end the turn.")
    assert (state.turn, state.gods[0].points) == (2, 170)


def test_a_command_is_heard_over_another_voice(speak):
    command, talk = (
        clip("Scribe, Okami creates a heavenly body."),
        clip("and then we all went home and had some dinner", "john"),
    )
    both = np.pad(command, (0, max(0, len(talk) - len(command))))
    both[: len(talk)] += 0.25 * talk
    assert [thing.kind for thing in speak(both).things] == ["heavenly body"]


def test_a_trailing_part_amends_as_one_step(speak, evening):
    [land] = speak("Scribe, Okami creates a land", 2, "called Greenland.").things
    assert land.name == "Greenland"
    assert len(evening.game.snapshot.steps) == 1


def test_a_goal_goes_on_after_a_pause_but_only_in_the_same_voice(speak):
    speak("My god wants the sun", 1.5, "to warm every shore.", typed=["shadow roll for Vael"])
    [roll] = speak("My shadow wants the river to freeze.", 1.2, ("In the kitchen, on the left.", "john")).rolls
    assert "warm every shore" in roll.god_goal
    assert "kitchen" not in roll.shadow_goal


def test_the_end_of_a_command_is_not_lost_to_a_short_pause(speak):
    assert speak("Scribe, Okami creates a land called Greenland,", 0.5, "and here is how.").open_passage


def test_a_price_of_one_word_is_taken_with_no_wake_word(speak):
    [monster] = speak("Eight.", typed=["Okami creates a monster called the Heron"]).things
    assert monster.cost == 8


def test_a_murmur_in_a_pause_adds_no_sentence(speak):
    murmur = 0.03 * np.convolve(clip("and then we all went home", "john")[::-1], np.hanning(40) / 20)
    state = speak("The moon was a pearl.", 2, murmur.astype("f4"), 2, "It fell.", typed=["Okami tells a myth"])
    assert errors("The moon was a pearl. It fell.", state.passages[0].text) <= 0.15


def test_the_end_of_a_command_may_be_pitched_unlike_its_start(speak):
    assert speak("Scribe, Okami creates a land called Greenland.", 1, ("And here is how.", "john")).open_passage


def test_a_self_correction_counts(speak):
    assert speak("Scribe, award Okami three, no, four points for god story.").awards[0].points == 4


def test_thirteen_is_not_thirty(speak):
    state = speak("Scribe, Okami creates thirteen plants.", 1, "Scribe, Vael creates thirty plants.")
    assert [god.spent for god in state.gods] == [13, 0, 30]


def test_speech_is_not_bent_into_a_legal_move(speak, evening):
    state = speak("Scribe, Okami creates a concept.", typed=["set Okami's balance to 40 because it is poor"])
    assert not state.things
    assert "a concept costs 60" in evening.table.moment().replies[-1].text


def test_stop_listening_acts_on_nothing_but_start_listening(speak):
    state = speak(
        "Scribe, stop listening.", 1, "Scribe, end the turn.", 1, "Scribe, start listening.", 1, "Scribe, next turn."
    )
    assert state.turn == 2


@pytest.mark.usefixtures("models")
def test_a_failure_of_recognition_is_told_and_hearing_goes_on(evening, monkeypatch):
    feed, failed = Listener.feed, []

    def failing_once(self, samples):
        if not failed:
            failed.append(True)
            raise RuntimeError("out of order")
        feed(self, samples)

    monkeypatch.setattr(Listener, "feed", failing_once)
    ear = Ear(evening)
    for samples in (silence(0.1), sound_of("Scribe, end the turn.", 1)):
        ear.from_browser(samples, RATE)
    ear.finish()
    assert any("Hearing failed" in reply.text for reply in evening.table.moment().replies)
    assert evening.game.snapshot.state.turn == 2


@pytest.mark.usefixtures("models")
def test_the_key_closes_the_ear_altogether(evening):
    ear = Ear(evening)
    ear.from_browser(silence(0.1), RATE)
    ear.toggle()
    ear.from_browser(sound_of("Scribe, end the turn.", 1), RATE)
    ear.finish()
    assert evening.game.snapshot.state.turn == 1


def test_a_name_is_spelt_aloud_with_pauses_between_the_letters(speak):
    state = speak(
        "Scribe, spell it kilo,",
        0.7,
        "oscar,",
        0.7,
        "romeo,",
        0.7,
        "oscar.",
        typed=["Okami creates a land called Coral"],
        tail=2,
    )
    assert state.things[0].name == "Koro"
