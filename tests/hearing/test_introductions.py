"""Gods are introduced at set-up, aloud or typed."""

import pytest

from companion.cli import asking, introducing
from companion.errors import CompanionError
from companion.hearing.introductions import introduced
from companion.rules.setup import Seat, Setup

SETUP = Setup((Seat("Xochi"), Seat("Vael", player="Ana")))


@pytest.mark.parametrize(
    "said",
    [
        "I am Xochi, god of the hunt. My shadow is the Hunger. My meddlers are Brindle, Tock and Marrow.",
        "Hi, I'm Xochi, the goddess of the hunt, and my Shadow is called the hunger, "
        "and my medlars are brindle, Tock, and Marrow",
        "This is Xochi. Her three meddlers are named Brindle. Tock. And Marrow. "
        "Her shadow's the Hunger. I rule the hunt. Is that all?",
    ],
)
def test_an_introduction_gives_the_portfolio_the_shadow_and_the_meddlers(said):
    expected = Seat("Xochi", portfolio="the hunt", shadow="the Hunger", meddlers=("Brindle", "Tock", "Marrow"))
    assert introduced(SETUP.gods[0], said, SETUP) == expected


@pytest.mark.parametrize(
    ("said", "sounds"),
    [("My name is Socky, god of rain.", ("socky",)), ("I'm not sure what to say.", ()), ("I am Ana.", ()), ("", ())],
)
def test_it_learns_how_the_name_is_written_and_no_other_word(said, sounds):
    assert introduced(SETUP.gods[0], said, SETUP).sounds_like == sounds


@pytest.fixture
def answering(monkeypatch):
    def answer(*lines):
        monkeypatch.setattr(introducing.sys.stdin, "isatty", lambda: True)
        monkeypatch.setattr(asking, "read_line", iter(lines).__next__)
        return introducing.introductions(SETUP)

    return answer


def test_enter_skips_it_and_nothing_listens(answering):
    assert answering("") == (SETUP, {})


def test_with_no_microphone_it_is_typed_and_a_name_in_use_is_asked_again(answering, monkeypatch, capsys):
    def no_microphone(*_):
        raise CompanionError("There is no microphone.")

    monkeypatch.setattr("companion.cli.aloud.record", no_microphone)
    setup, voices = answering("aloud", "the hunt", "the Hunger", "Pip, Ash and Fen", "", "", "Pip", "Quill")
    assert setup.gods == (
        Seat("Xochi", portfolio="the hunt", shadow="the Hunger", meddlers=("Pip", "Ash", "Fen")),
        Seat("Vael", player="Ana", meddlers=("Quill",)),
    )
    assert not voices and "no microphone" in capsys.readouterr().err
