"""The one policy: from probabilities to a decision, by what a mistake would cost. data/policy.toml has its numbers."""

from collections.abc import Sequence

from companion.policy import policy
from companion.understand.candidates import TALK, UNFINISHED, UNKNOWN, Candidate
from companion.understand.decisions import Act, Ask, Decision, Dictate, Ignore, Ranked, Wait


def is_in_doubt(ranking: Sequence[Ranked]) -> bool:
    """Whether a slower model should hear the speech too. Free words always are, as no grammar has vouched for them."""
    probability, best = ranking[0]
    return probability < policy().sure or best.intent == UNKNOWN or bool(best.features.get("tagged"))


def choose(ranking: Sequence[Ranked], *, dictating: bool) -> Decision:
    """Acts on a move that is likely enough, asks about one that is not, and otherwise takes the words for talk."""
    limits, ranked = policy(), tuple(ranking)
    talk = next(each for each in ranking if each.candidate.intent == TALK)
    moves = [each for each in ranking if each.candidate.meaning is not None]
    needed = (limits.to_act(intent) for each in moves[:1] for intent in each.candidate.intents)
    if moves and moves[0].probability >= max(needed):
        return Act(moves[0].candidate, ranked)
    rivals = ranking[:1] if dictating else [each for each in ranking if each is not talk][:1]
    if rivals and rivals[0].candidate.intent == UNFINISHED and rivals[0].probability >= limits.wait:
        return Wait(rivals[0].candidate, ranked)
    offered = [each for each in moves if each.probability >= limits.guess]
    is_addressed = 1 - talk.probability >= limits.addressed
    if offered and (is_addressed or sum(each.probability for each in offered) >= limits.ask):
        return Ask(offered[0].candidate, ranked)
    if not is_addressed:
        return (Dictate if dictating else Ignore)(talk.candidate, ranked)
    return Ask(Candidate((UNKNOWN,), next(each for each in ranking if each is not talk).candidate.text), ranked)
