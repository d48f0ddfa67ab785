"""The one policy: from probabilities to a decision, by what a mistake would cost. data/policy.toml has its numbers."""

import tomllib
from collections.abc import Sequence
from functools import cache

import msgspec

from companion.language.candidates import TALK, UNFINISHED, UNKNOWN
from companion.shipped import shipped
from companion.understand.decisions import Act, Ask, Decision, Dictate, Ignore, Wait
from companion.understand.scorer import Ranked

_MOST_OPTIONS = 3


class Policy(msgspec.Struct, frozen=True):
    addressed: float
    ask: float
    option: float
    sure: float
    second_pass_share: float
    act: dict[str, float]
    always_asked: frozenset[str]
    never_offered: frozenset[str]


@cache
def policy() -> Policy:
    return msgspec.convert(tomllib.loads(shipped("data", "policy.toml").read_text("utf-8")), Policy)


def is_in_doubt(ranking: Sequence[Ranked]) -> bool:
    """Whether a slower model should hear it too."""
    return ranking[0].probability < policy().sure or ranking[0].candidate.intent == UNKNOWN


def _is_enough(move: Ranked) -> bool:
    limits, candidate = policy(), move.candidate
    needed = limits.act.get(candidate.intent, limits.act["default"])
    return move.probability >= needed and not any(map(candidate.features.get, limits.always_asked))


def choose(ranking: Sequence[Ranked], *, dictating: bool, entry: int = 0) -> Decision:
    limits = policy()
    talk = next((each for each in ranking if each.candidate.intent == TALK), None)
    others = [each for each in ranking if each is not talk]
    moves = [each for each in others if each.candidate.meaning is not None]
    if moves and _is_enough(moves[0]):
        return Act(moves[0].candidate, entry)
    if ranking[0].candidate.intent == UNFINISHED:
        return Wait(ranking[0].candidate, entry)
    offered = [each for each in moves if each.candidate.intent not in limits.never_offered]
    options = [each for each in offered if each.probability >= limits.option][:_MOST_OPTIONS]
    if sum(each.probability for each in options) >= limits.ask:
        return Ask(options[0].candidate, entry, tuple(each.candidate for each in options))
    if talk and 1 - talk.probability < limits.addressed:
        return (Dictate if dictating else Ignore)(talk.candidate, entry)
    return Ask(next((each for each in others if each.candidate.intent == UNKNOWN), others[0]).candidate, entry)
