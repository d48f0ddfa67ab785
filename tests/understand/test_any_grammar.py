"""Understanding with a recognizer that only knows how well a few texts fit."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from companion.audio.segment import Segment
from companion.nlu import Context, Earlier, Lexicon
from companion.session.moves import Moves
from companion.shipped import shipped
from companion.understand.candidates import UNKNOWN
from companion.understand.decisions import Act, Ask, Ignore
from companion.understand.features import candidates
from companion.understand.hypotheses import Hypothesis, NBest
from companion.understand.scorer import weights_for
from companion.understand.trace import trace
from companion.understand.utterance import Sound, understand_speech, understand_text
from tests.games import new_game


@dataclass(frozen=True)
class Scripted:
    plain: dict
    primed: dict
    silence: float = 0.01
    name = "scripted"

    def hear(self, samples, draft=""):
        return self

    def prompted(self, prompt, draft=""):
        return replace(self, plain=self.primed)

    def _after(self, said):
        return {text.removeprefix(said).strip(): odds for text, odds in self.plain.items() if text.startswith(said)}

    def transcribe(self, said=""):
        return max(self._after(said), key=self._after(said).get, default="")

    def score(self, texts, said="", *, whole=True):
        def odds(text):
            fitting = (v for k, v in self._after(said).items() if k == text or (not whole and k.startswith(text)))
            return max(fitting, default=-40.0) if text else 0.0

        return list(map(odds, texts))

    def search(self, starts, said, letters):
        return list(self._after(said))


def moves(wake_word="Scribe", **context):
    return Moves(Context(Lexicon(new_game(wake_word=wake_word).snapshot), "speech", **context))


def sound(plain, primed, seconds, silence=0.01):
    return Sound(Scripted(plain, primed, silence), Segment(np.zeros(1, np.float32), 0, seconds))


def heard(plain, primed, seconds, **context):
    return understand_speech(sound(plain, primed, seconds), moves(**context))


@pytest.mark.parametrize("wake_word", ["Scribe", "Oracle", "Old Owl"])
def test_a_command_that_is_heard_with_the_prompt_and_without_acts(wake_word):
    line = f"{wake_word}, end the turn."
    decision = heard({line: -5.0}, {line: -1.0}, 1.5, wake_word=wake_word)
    assert isinstance(decision, Act)
    assert decision.candidate.intent == "end_turn"


def test_a_phrase_that_only_the_prompt_gives_is_talk():
    talk, copied = "I'll scry on him in the morning, then.", "Scribe, end the turn."
    assert isinstance(heard({talk: -5.0, copied: -38.0}, {copied: -5.0, talk: -9.0}, 2.5), Ignore)


def test_a_short_reply_is_weighed_against_the_sound():
    odds = {"Bye.": -2.0, "Five.": -3.5}
    decision = heard(odds, {"Five.": -1.0, "Bye.": -4.0}, 0.5, awaited=frozenset({"price"}))
    assert decision.is_addressed
    assert decision.candidate.text.startswith("Five")


def test_a_new_name_is_never_an_obscenity():
    rude, meant = (f"Scribe, Okami creates a race called the {name}." for name in ("Reed Fuck", "Reedfolk"))
    odds = {rude: -6.0, meant: -9.0}
    assert "Fuck" not in str(heard(odds, odds, 3).candidate.meaning)


def test_only_what_is_in_doubt_is_heard_by_the_careful_model():
    line, garbled, asked = "Scribe, end the turn.", "Scribe, bent the fern.", []

    def clear(text):
        asked.append(text)
        return sound({text: -5.0}, {text: -1.0}, 1.5)

    understand_speech(clear(line), moves(), lambda: clear(garbled))
    assert asked == [line]
    assert understand_speech(clear("Scribe, banana."), moves(), lambda: clear(line)).candidate.intent == "end_turn"


def test_a_plain_form_that_leaves_out_the_end_of_a_move_does_not_win():
    head = "Scribe, Okami makes an artefact called the Black Mirror."
    whole = f"{head} Seven points."
    decision = heard({whole: -10.0, head: -11.0}, {whole: -2.0, head: -3.0}, 4)
    assert decision.candidate.text == whole


@pytest.mark.parametrize("line", ["Scribe, banana.", "Scribe, give him five.", "Scribe, I make a thing."])
def test_a_call_that_both_transcripts_have_is_never_taken_for_talk(line):
    assert heard({line: -5.0}, {line: -1.0}, 1.5).is_addressed


def test_a_command_after_talk_is_carried_out():
    both = "I never liked it. Scribe, end the turn."
    decision = heard({both: -5.0}, {both: -1.0}, 3)
    assert isinstance(decision, Act)
    assert decision.candidate.intent == "end_turn"


def test_a_command_after_talk_is_not_lost_though_the_careful_model_leaves_it_out(monkeypatch):
    monkeypatch.setattr("companion.understand.utterance.is_in_doubt", lambda _: True)
    talk = "I never liked it."
    both = f"{talk} Scribe, end the turn."
    quick, careful = (sound({text: -5.0}, {text: -1.0}, 3) for text in (both, talk))
    decision = understand_speech(quick, moves(), lambda: careful)
    assert decision.is_addressed
    assert decision.candidate.intent == "end_turn"


def test_a_command_after_talk_is_weighed_though_only_one_transcript_has_it():
    talk = "I never liked it."
    both = f"{talk} Scribe, end the turn."
    decision = heard({talk: -1.0, both: -9.0}, {both: -1.0, talk: -4.0}, 3, awaited=frozenset({"price"}))
    assert "end_turn" in [each.candidate.intent for each in decision.ranking]


@pytest.mark.parametrize("line", ["Scribe, end the turn.", "Scribe, I suppose that Vael might rest, or not."])
def test_a_move_is_no_surer_for_being_spoken_than_its_words_are(line):
    def sureness(decision):
        return sum(each.probability for each in decision.ranking if each.candidate.meaning)

    assert sureness(heard({line: -5.0}, {line: -1.0}, 2.5)) <= sureness(understand_text(line, moves())) + 1e-9


def test_a_doubtful_move_stays_doubtful_in_a_text_that_is_no_transcript():
    doubtful, talk = "Scribe, the Moon?", "Scry the moon?"
    n_best = NBest("", 1.5, 0.01, talk, talk, (Hypothesis(doubtful, -1, -5, -1, -2),))
    accounts = [each for each in candidates(n_best, moves()) if each.text == doubtful]
    assert any(each.meaning for each in accounts)
    assert sum(each.probability for each in accounts) == pytest.approx(1)


@pytest.mark.parametrize(
    "line",
    [
        "Scribe, Okami makes a storm, and then we Scribe on the castle.",
        "We could use the Scribe spell. Scribe, Okami makes a storm.",
        "Scribe, find out where they went and then send someone after them to catch up.",
        "Scribe, on her again.",
    ],
)
def test_speech_that_may_be_talk_of_scrying_is_at_most_asked_about(line):
    assert isinstance(heard({line: -5.0}, {line: -1.0}, len(line) / 15), Ask | Ignore)


@pytest.mark.parametrize(
    ("line", "intent"),
    [
        ("Scribe, Okami makes a storm. Got that, Scribe?", "buy"),
        ("Scribe, I feel a story coming on.", "myth"),
        ("I hope the Scribe missed it. Scribe, forget that.", "forget"),
    ],
)
def test_two_true_calls_a_word_for_a_myth_and_a_request_for_privacy_raise_no_doubt(line, intent):
    decision = heard({line: -5.0}, {line: -1.0}, 3)
    assert isinstance(decision, Act)
    assert intent in decision.candidate.intents


@pytest.mark.parametrize("same_voice", [False, True])
@pytest.mark.parametrize("talk", ["Okami makes a storm.", "I think I'll sit this one out."])
def test_a_spoken_call_only_asks_about_a_move_in_the_talk_before_it(talk, same_voice):
    earlier = Earlier(talk, "play", moves().context.lexicon, same_voice=same_voice, soon=True)
    call = "Got that, Scribe?"
    decision = heard({call: -5.0}, {call: -1.0}, 1.2, earlier=earlier)
    assert isinstance(decision, Ask)
    assert decision.candidate.intent in ("buy", "rest")


@pytest.mark.parametrize("model", [path.stem for path in shipped("data", "scorers").glob("*.json")])
def test_a_scorer_has_weights_for_just_the_features_of_the_code(model):
    names = {UNKNOWN}
    for text in ("Scribe, end the turn.", "Scribe."):
        n_best = NBest("", 1.5, 0.01, text, text, (Hypothesis(text, -1, -5, -1, -2),))
        names |= {name for each in candidates(n_best, moves()) for name in each.features}
    assert names == set(weights_for(model).features), "refit it with `python -m training.scorer`"


def test_a_model_with_no_scorer_of_its_own_has_that_of_base():
    assert weights_for("small") == weights_for("base.en") == weights_for("base")


def test_the_trace_gives_the_decision_the_rivals_and_the_features():
    line = "Scribe, end the turn."
    shown = "\n".join(trace(heard({line: -5.0}, {line: -1.0}, 1.5)))
    assert shown.startswith("Act")
    assert f"end_turn: {line}" in shown
    assert "call_doubt_unprompted" in shown


@pytest.mark.parametrize(
    ("silence", "odds", "primed", "written"),
    [
        (0.5, -8.0, "The", ""),
        (0.5, -2.0, "The", ""),
        (0.5, -8.0, "For ever.", "For ever."),
        (0.5, -2.0, "For ever, yes.", "For ever, yes."),
        (0.2, -8.0, "For ever, yes.", ""),
        (0.01, -8.0, "The", "The"),
    ],
)
def test_what_is_barely_speech_is_written_down_only_if_its_transcripts_mostly_agree(silence, odds, primed, written):
    barely = sound({"For ever.": odds}, {primed: odds}, 1, silence)
    assert understand_speech(barely, moves(dictating=True)).candidate.text == written
