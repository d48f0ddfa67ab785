"""Segments get their speakers. A person here is a tone, and a voiceprint is how much there is of each."""

import numpy as np
import pytest

from companion.audio.segment import Segment
from companion.audio.sound import RATE
from companion.hearing.attribution import Attribution
from companion.rules.setup import Seat
from companion.session.table import Table
from companion.speech.voiceprints import SIZE, VERSION
from companion.store.game import SavedGame, create_game
from companion.store.voices import VOICES, Voice, read_voices, write_voices
from companion.understand.decisions import Input
from tests.games import setup

TONES = {"0": 200, "1": 400, "gm": 600, "guest": 800}
GODS = (Seat("Okami"), Seat("Xochi", player="Bo"), Seat("Vael"), Seat("Nyx", player="Bo"))


def sound(*parts):
    """Each part is who speaks together, and for how many seconds."""
    waves = [
        sum(
            (np.sin(np.arange(seconds * RATE) * 2 * np.pi * TONES[each] / RATE) for each in who.split()),
            0 * np.arange(seconds * RATE),
        )
        for who, seconds in parts
    ]
    return np.concatenate(waves).astype(np.float32)


def segment(*parts):
    return Segment(samples := sound(*parts), 10, 10 + len(samples) / RATE)


def measure(samples):
    sizes = np.abs(np.fft.rfft(samples))[[round(tone * len(samples) / RATE) for tone in TONES.values()]]
    voiceprint = np.zeros(SIZE, np.float32)
    voiceprint[: len(TONES)], voiceprint[-1] = sizes / np.linalg.norm(sizes), 1
    return voiceprint


def learn(game, *seats, model=VERSION):
    write_voices(game.folder, {s: Voice(model, 10, tuple(measure(sound((s, 1))).tolist())) for s in seats})


@pytest.fixture
def game(tmp_path):
    create_game(tmp_path / "game", setup(gods=GODS))
    with SavedGame(tmp_path / "game") as game:
        learn(game, "0", "1", "gm")
        yield game


@pytest.fixture
def notices():
    return []


@pytest.fixture
def voices(game, notices):
    return Attribution(game, notices.append, measure)


def test_a_voice_is_named_and_the_rest_are_ruled_out(voices):
    assert voices.whole(segment(("gm", 2)))[3:5] == ("GM", {"Okami", "Xochi", "Vael", "Nyx"})
    assert voices.whole(segment(("1", 2)))[3:5] == ("Xochi", {"Okami", "Vael", "GM"})  # Nyx is Bo's too


def test_between_two_voices_neither_is_named_or_ruled_out(voices):
    voices.whole(segment(("0", 2)))
    both = voices.whole(segment(("0 gm", 2)))
    assert (both.speaker, both.ruled_out & {"Okami", "GM"}) == ("", set())


def test_a_strange_voice_rules_out_only_those_that_have_been_recognised_at_this_sitting(voices):
    assert voices.whole(segment(("guest", 2)))[3:5] == ("", set())
    voices.whole(segment(("0", 2)))
    assert voices.whole(segment(("guest", 2)))[3:5] == ("", {"Okami"})


def test_a_segment_is_cut_where_another_goes_on_and_nowhere_else(voices):
    whole = segment(("0", 2), ("", 0.3), ("0", 1), ("", 0.3), ("gm", 1.5), ("", 0.3), ("0", 2))
    turns = voices.turns(whole)
    assert [turn.speaker for turn in turns] == ["Okami", "GM", "Okami"]
    assert [turn.end for turn in turns] == pytest.approx([13.45, 15.25, 17.4], abs=0.15)
    assert np.array_equal(np.concatenate([turn.samples for turn in turns]), whole.samples)


def test_an_interruption_is_not_dictated_and_so_is_never_heard_again(game, voices):
    table = Table(game)
    table.type("Okami tells a myth")
    heard = [voices.whole(segment((who, 2))) for who in ("0", "1", "guest", "0 1")]
    assert [table.context(Input(each, actor=each.speaker)).dictating for each in heard] == [True, False, False, True]


def test_a_teller_who_is_not_learnt_is_kept(game, voices):
    table = Table(game)
    table.type("Vael tells a myth")
    heard = [voices.whole(segment((who, 2))) for who in ("guest", "0")]
    assert [table.context(Input(each, actor=each.speaker)).dictating for each in heard] == [True, False]


def others(voices, *speakers):
    return [turn.another for who, seconds in speakers for turn in voices.turns(segment((who, seconds)))]


def test_a_teller_is_learnt_from_the_myth_and_forgotten_with_it(game, voices):
    table = Table(game)
    write_voices(game.folder, {})
    table.type("Okami tells a myth")
    assert others(voices, ("0", 4), ("1", 2), ("0", 2), ("guest", 2)) == [False, True, False, True]
    table.type("done")
    assert others(voices, ("1", 2)) == [False]
    table.type("Xochi tells a myth")
    assert others(voices, ("1", 4), ("0", 2)) == [False, True]
    assert not read_voices(game.folder)


def test_a_remark_before_the_first_sentence_does_not_cost_the_teller_the_myth(game, voices):
    write_voices(game.folder, {})
    Table(game).type("Okami tells a myth")
    assert others(voices, ("gm", 2), ("0", 2), ("0", 2), ("gm", 1), ("0", 2)) == [False, False, False, True, False]


def test_a_voice_follows_its_god_through_a_new_name(game, voices):
    Table(game).type("rename Okami to Fenris")
    assert voices.whole(segment(("0", 2))).speaker == "Fenris"


@pytest.mark.parametrize(
    ("actor", "line", "left"),
    [
        ("Okami", "forget my voice", {"1", "gm"}),
        ("", "forget my voice", {"0", "1", "gm"}),
        ("", "forget Nyx's voice", {"0", "gm"}),
        ("", "erase the GM's voice", {"0", "1"}),
    ],
)
def test_one_phrase_forgets_a_voice(game, actor, line, left):
    Table(game).take(Input(f"Scribe, {line}.", actor=actor))
    assert set(read_voices(game.folder)) == left


def test_with_all_forgotten_a_segment_is_left_as_it_is(game, voices):
    Table(game).hear("Scribe, forget our voices.")
    said = segment(("0", 2), ("", 0.3), ("gm", 2))
    assert not list(game.folder.glob("*voices*"))
    assert voices.whole(said) is said and voices.turns(said)[0] is said


@pytest.mark.parametrize("fault", ["damaged", "old"])
def test_a_useless_file_is_told_once_and_play_goes_on(game, voices, notices, fault):
    learn(game, "0", model="another") if fault == "old" else (game.folder / VOICES).write_bytes(b'{"0": ')
    assert [voices.whole(segment(("0", 2))).speaker for _ in range(2)] == ["", ""]
    assert len(notices) == 1 and "again" in notices[0]
    Table(game).hear("Scribe, forget our voices.")
    assert not (game.folder / VOICES).exists()
