"""What stands between Whisper and the table, with no model loaded."""

import re

import numpy as np
import pytest

from companion.audio import health
from companion.nlu.context import Context
from companion.nlu.grammar.prompts import prompt_for
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.lexicon.respelling import respell
from companion.rules.commands import Create, Maker
from companion.rules.setup import Seat
from companion.session.table import Table
from companion.speech.cleaning import cleaned
from tests.games import new_game, play

PROMPT = "Pip, Ash, Okami, Xochi, Vael. Scribe, Okami creates a thing called Home. Scribe, end the turn. Scribe, undo."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Thank you for watching!", ""),
        ("The sea rose. Thanks for watching.", "The sea rose."),
        ("[Music]", ""),
        ("Pip, Ash, Okami, Xochi, Vael.", ""),
        (PROMPT[30:], ""),
        ("It fell and it fell and it fell and it fell and it fell and", "It fell and"),
        ("Scribe, undo.", "Scribe, undo."),
        ("It grew, and grew, and grew.", "It grew, and grew, and grew."),
    ],
)
def test_inventions_are_taken_out_and_speech_is_left(written, kept):
    assert cleaned(written, PROMPT, 5) == kept


@pytest.mark.parametrize(
    ("block", "overflow", "told"),
    [
        (np.full(1600, 0.1), False, []),
        (np.ones(1600), False, [health.CLIPPING]),
        (np.zeros(1600), False, [health.DEAD]),
        (np.full(1600, 0.1), True, [health.OVERFLOW]),
    ],
)
def test_a_microphone_fault_is_told_once(block, overflow, told):
    watch = health.Health()
    assert [fault for _ in range(200) for fault in watch.check(block, 16_000, overflow)] == told


def test_faint_speech_is_told():
    assert health.Health().check_speech(np.full(100, 0.005)) == [health.FAINT]
    assert health.Health().check_speech(np.full(100, 0.2)) == []


def test_with_500_things_the_vocabulary_is_chosen_and_not_overflowed(models):
    from companion.speech.whisper.model import PROMPT_TOKENS, Whisper

    names = tuple(f"Qzar{a}{b}yx" for a in "abcdefghijklmnopqrstuvwxy" for b in "abcdefghijklmnopqrst")
    play(game := new_game(points=1000), Create(Maker("god", 0), "plant", names, len(names)))
    prompt = prompt_for(Context(Lexicon(game.snapshot)))
    assert all(name in prompt for name in ("Okami", "Xochi", "Vael", names[-1]))
    assert names[0] not in prompt
    assert len(Whisper(models.quick).tokens(prompt[prompt.index("Qzar") :])) <= PROMPT_TOKENS


@pytest.mark.parametrize(("count", "shown"), [(2, True), (7, True), (12, False)])
def test_the_prompt_calls_every_maker_or_none_and_holds_no_purchase(count, shown):
    gods = ["Okami", "Xochi", "Vael", "Marona", "Tessil", "Brannoch", "Haldor", "Nerissa", "Pell", "Imara", "Dorrim"]
    gods = [*gods, "Ysolde"][:count]
    table = Table(new_game(gods=tuple(map(Seat, gods)), start="interloper"))
    table.type("Okami creates a land. Award Okami three for a new deity called Tobb. End the turn.")
    prompt = prompt_for(Context(Lexicon(table.game.snapshot)))
    assert {f"Scribe, {name}." in prompt for name in (*gods, "Tobb")} == {shown}
    for phrase in re.findall(r"Scribe, [^.]+\.", prompt):
        table.hear(phrase)
    assert len(table.game.snapshot.state.things) == 1


def test_names_are_respelt_and_plain_words_are_not():
    lexicon = Lexicon(new_game().snapshot)
    assert (
        respell("Then Akami and Zochi drew a veil over the ash.", lexicon)
        == "Then Okami and Xochi drew a veil over the ash."
    )
    title = "They crossed the Great Western Mountains."
    assert respell(title, lexicon) == title


def test_a_sentence_written_again_is_dropped_unless_there_was_time_for_a_refrain():
    line = "The river ran down to the sea again."
    assert cleaned(f"{line} {line} The river ran down to the s", "", 3) == line
    assert cleaned(f"{line} {line} Then it froze.", "", 4) == f"{line} Then it froze."
    assert cleaned(f"{line} {line}", "", 6) == f"{line} {line}"
