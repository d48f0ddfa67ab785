"""Understanding with a recognizer that only knows how well a few texts fit."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from companion.language.moves import Moves

from companion.audio.segment import Segment
from companion.nlu.context import Mood
from companion.nlu.lexicon.names import Cast
from companion.understand.decisions import Act, Ignore
from companion.understand.trace import trace
from companion.understand.utterance import Sound, Spoken, understand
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

    def transcribe(self, said=""):
        return max(self.plain, key=self.plain.get)

    def score(self, texts, said="", *, whole=True):
        def odds(text):
            fitting = (v for k, v in self.plain.items() if k == text or (not whole and k.startswith(text)))
            return max(fitting, default=-40.0) if text else 0.0

        return list(map(odds, texts))

    def search(self, starts, said, letters):
        return list(self.plain)


def heard(plain, primed, seconds, wake_word="Scribe", **mood):
    grammar = Moves(Cast(new_game(wake_word=wake_word).snapshot), Mood(spoken=True, **mood))
    sound = Sound(Scripted(plain, primed), Segment(np.zeros(1, np.float32), 0, seconds))
    return understand(Spoken(sound), grammar)


@pytest.mark.parametrize("wake_word", ["Scribe", "Oracle", "Old Owl"])
def test_a_command_that_is_heard_with_the_prompt_and_without_acts(wake_word):
    line = f"{wake_word}, end the turn."
    decision = heard({line: -5.0}, {line: -1.0}, 1.5, wake_word).decision
    assert isinstance(decision, Act)
    assert decision.candidate.intent == "end_turn"


def test_a_phrase_that_only_the_prompt_gives_is_talk():
    talk, copied = "I'll scry on him in the morning, then.", "Scribe, end the turn."
    understood = heard({talk: -5.0, copied: -38.0}, {copied: -5.0, talk: -9.0}, 2.5)
    assert isinstance(understood.decision, Ignore)


def test_a_short_reply_is_weighed_against_the_sound():
    odds = {"Bye.": -2.0, "Five.": -3.5}
    decision = heard(odds, {"Five.": -1.0, "Bye.": -4.0}, 0.5, awaited=frozenset({"price"})).decision
    assert decision.is_addressed
    assert decision.candidate.text.startswith("Five")


def test_a_new_name_is_never_an_obscenity():
    rude, meant = (f"Scribe, Okami creates a race called the {name}." for name in ("Reed Fuck", "Reedfolk"))
    odds = {rude: -6.0, meant: -9.0}
    assert "Fuck" not in str(heard(odds, odds, 3).decision.candidate.meaning)


def test_only_what_is_in_doubt_is_heard_by_the_careful_model():
    line, garbled = "Scribe, end the turn.", "Scribe, bent the fern."
    grammar, asked = Moves(Cast(new_game().snapshot), Mood(spoken=True)), []

    def sound(text):
        asked.append(text)
        return Sound(Scripted({text: -5.0}, {text: -1.0}), Segment(np.zeros(1, np.float32), 0, 1.5))

    understand(Spoken(sound(line), "", lambda: sound(garbled)), grammar)
    assert asked == [line]
    decision = understand(Spoken(sound("Scribe, banana."), "", lambda: sound(line)), grammar).decision
    assert decision.candidate.intent == "end_turn"


def test_what_follows_talk_is_kept_though_the_careful_model_leaves_it_out(monkeypatch):
    monkeypatch.setattr("companion.understand.utterance.is_in_doubt", lambda _: True)
    talk, grammar = "I never liked it.", Moves(Cast(new_game().snapshot), Mood(spoken=True))

    def sound(text):
        return Sound(Scripted({text: -5.0}, {text: -1.0}), Segment(np.zeros(1, np.float32), 0, 3))

    spoken = Spoken(sound(f"{talk} Scribe, end the turn."), "", lambda: sound(talk))
    assert spoken.ranking(grammar)[0].candidate.rest.strip() == "Scribe, end the turn."


def test_what_follows_talk_is_weighed_though_only_one_transcript_has_it():
    talk = "I never liked it."
    both = f"{talk} Scribe, end the turn."
    grammar = Moves(Cast(new_game().snapshot), Mood(frozenset({"price"}), spoken=True))
    recognizer = Scripted({talk: -1.0, both: -9.0}, {both: -1.0, talk: -4.0})
    ranking = Sound(recognizer, Segment(np.zeros(1, np.float32), 0, 3)).ranking(grammar, "")
    assert ranking[0].candidate.rest.strip() == "Scribe, end the turn."


def test_the_trace_gives_the_decision_the_rivals_and_the_signs():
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
    grammar = Moves(Cast(new_game().snapshot), Mood(spoken=True, dictating=True))
    sound = Sound(Scripted({"For ever.": odds}, {primed: odds}, silence), Segment(np.zeros(1, np.float32), 0, 1))
    assert understand(Spoken(sound), grammar).decision.candidate.text == written
