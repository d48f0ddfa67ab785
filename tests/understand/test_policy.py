import pytest

from companion.understand.candidates import TALK, UNFINISHED, UNKNOWN, Candidate
from companion.understand.choosing import choose
from companion.understand.decisions import Act, Ask, Dictate, Ignore, Ranked, Wait
from companion.understand.scorer import Weights, rank


def candidate(intent, slots=(), **features):
    meaning = None if intent in (TALK, UNKNOWN, UNFINISHED) else intent
    return Candidate((intent,), intent, slots=slots, features=features, meaning=meaning)


def decided(dictating=False, **chances):
    ranking = [Ranked(chance, candidate(intent)) for intent, chance in chances.items()]
    return choose(sorted(ranking, key=lambda each: -each.probability), dictating=dictating)


@pytest.mark.parametrize(("intent", "kind"), [("ask", Act), ("buy", Act), ("end_game", Ask)])
def test_the_dearer_a_mistake_the_surer_it_must_be(intent, kind):
    assert isinstance(decided(**{intent: 0.8, TALK: 0.2}), kind)


def test_of_two_close_moves_the_likelier_is_offered():
    decision = decided(buy=0.5, award=0.45, talk=0.05)
    assert isinstance(decision, Ask)
    assert decision.candidate.intent == "buy"


def test_a_doubtful_call_to_erase_is_answered_and_not_carried_out():
    assert isinstance(decided(forget=0.8, unknown=0.15, talk=0.05), Ask)


def test_talk_is_ignored_or_written_down():
    assert isinstance(decided(talk=0.9, buy=0.1), Ignore)
    assert isinstance(decided(dictating=True, talk=0.9, done=0.1), Dictate)


def test_the_wake_word_alone_is_waited_on():
    assert isinstance(decided(unfinished=0.8, talk=0.2), Wait)
    assert isinstance(decided(unfinished=0.3, talk=0.7), Wait)
    assert isinstance(decided(unfinished=0.1, talk=0.9), Ignore)
    assert isinstance(decided(dictating=True, unfinished=0.3, talk=0.7), Dictate)


def test_candidates_that_do_the_same_share_their_probability():
    weights = Weights([0.0], {"sure": [1.0]}, [])
    found = [candidate(TALK), candidate("roll", 5), candidate("roll", 5, sure=0.1), candidate("roll", 9, sure=0.5)]
    ranking = rank(found, weights)
    assert [each.candidate for each in ranking] == [found[2], found[3], found[0]]
    assert sum(each.probability for each in ranking) == pytest.approx(1)
