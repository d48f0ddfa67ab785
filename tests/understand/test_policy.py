import pytest
from companion.language.candidates import TALK, UNFINISHED, UNKNOWN, Candidate
from companion.understand.policy import choose

from companion.understand.decisions import Act, Ask, Dictate, Ignore, Wait
from companion.understand.scorer import Ranked, Weights, rank


def candidate(intent, slots=(), **features):
    meaning = None if intent in (TALK, UNKNOWN, UNFINISHED) else intent
    return Candidate(intent, intent, intent, "", slots, features, meaning)


def decided(dictating=False, **chances):
    ranking = [Ranked(chance, candidate(intent)) for intent, chance in chances.items()]
    return choose(sorted(ranking, key=lambda each: -each.probability), dictating=dictating)


@pytest.mark.parametrize(("intent", "kind"), [("ask", Act), ("create", Act), ("end_game", Ask)])
def test_the_dearer_a_mistake_the_surer_it_must_be(intent, kind):
    assert isinstance(decided(**{intent: 0.8, TALK: 0.2}), kind)


def test_two_close_moves_are_both_offered():
    assert [each.intent for each in decided(create=0.5, award=0.45, talk=0.05).options] == ["create", "award"]


def test_erasing_is_never_offered_but_a_sure_call_is_answered():
    decision = decided(forget=0.6, unknown=0.35, talk=0.05)
    assert isinstance(decision, Ask)
    assert not decision.options


def test_talk_is_ignored_or_written_down():
    assert isinstance(decided(talk=0.9, create=0.1), Ignore)
    assert isinstance(decided(dictating=True, talk=0.9, done=0.1), Dictate)


def test_the_wake_word_alone_is_waited_on():
    assert isinstance(decided(unfinished=0.8, talk=0.2), Wait)


def test_candidates_that_do_the_same_share_their_probability():
    weights = Weights([0.0], {"sure": [1.0]}, [])
    found = [candidate(TALK), candidate("roll", 5), candidate("roll", 5, sure=0.1), candidate("roll", 9, sure=0.5)]
    ranking = rank(found, weights)
    assert [each.candidate for each in ranking] == [found[2], found[3], found[0]]
    assert sum(each.probability for each in ranking) == pytest.approx(1)
