import pytest

from companion.understand.candidates import TALK, Candidate
from companion.understand.decisions import Act, Ignore
from companion.understand.endpointing import Endpointer

TALKING = Ignore(Candidate((TALK,), "Pass the salt."))


def command(rest=""):
    return Act(Candidate(("end_turn",), f"Scribe, end the turn.{rest}", rest=rest))


def patience(spoken, decision, progress, replying=False):
    """The pause that ends the segment."""
    endpointer = Endpointer()
    endpointer.saw(spoken, decision, progress, replying=replying)
    return next(step / 20 for step in range(60) if endpointer.ending(spoken, step / 20, False))


def test_the_less_finished_the_words_the_longer_the_wait():
    waits = [patience(2, command(), progress) for progress in ("whole", "unfinished", "spelling")]
    assert waits[0] < patience(2, TALKING, "unfinished") < waits[1] < waits[2]


def test_one_word_is_given_time_while_a_reply_is_awaited():
    assert patience(0.5, TALKING, "unfinished", replying=True) > patience(0.5, TALKING, "unfinished")


def test_a_whole_command_that_talk_runs_over_ends_with_no_pause():
    assert patience(3, command("Who wants more tea"), "whole") == 0


@pytest.mark.parametrize(("dictating", "ending"), [(False, "cut"), (True, None)])
def test_unbroken_talk_is_cut_sooner_than_a_myth(dictating, ending):
    assert Endpointer().ending(10, 0, dictating) == ending
