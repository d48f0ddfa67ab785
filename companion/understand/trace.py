"""Says why a line was taken as it was, for ``play --trace``. It quotes table talk, so it must never be kept."""

from collections.abc import Iterator

from companion.understand.candidates import TALK
from companion.understand.decisions import Decision

_SHOWN, _WORTH_SHOWING = 4, 0.005  # candidates, and their least probability
_WIDTH = 120  # letters of a text


def trace(decision: Decision) -> Iterator[str]:
    """Yields the decision, then the likeliest candidates, with the features of the best that is not talk."""
    yield f"{type(decision).__name__}:"
    best = next((each for each in decision.ranking if each.candidate.intent != TALK), None)
    for each in decision.ranking[:_SHOWN]:
        if each.probability >= _WORTH_SHOWING or each is best:
            yield f"  {each.probability:5.1%} {', '.join(each.candidate.intents)}: {each.candidate.text[:_WIDTH]}"
        if each is best:
            features = (f"{name} {value:.2g}" for name, value in each.candidate.features.items() if value)
            yield f"         ({', '.join(features)})"
