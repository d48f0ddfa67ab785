"""Why a line was taken as it was, for ``play --trace``. It quotes table talk, so it must never be kept."""

from collections.abc import Iterator

from companion.language.candidates import TALK
from companion.understand.utterance import Understood

_SHOWN, _WORTH_SHOWING = 4, 0.005  # candidates, and their least probability
_WIDTH = 120  # letters of a text


def trace(understood: Understood) -> Iterator[str]:
    """The decision, then each sentence's likeliest candidates, with the features of its best that is not talk."""
    yield f"{type(understood.decision).__name__}, against entry {understood.decision.entry}:"
    for ranking in understood.rankings:
        best = next((each for each in ranking if each.candidate.intent != TALK), None)
        for each in ranking[:_SHOWN]:
            if each.probability >= _WORTH_SHOWING or each is best:
                yield f"  {each.probability:5.1%} {each.candidate.intent}: {each.candidate.head.strip()[:_WIDTH]}"
            if each is best:
                signs = (f"{name} {value:.2g}" for name, value in each.candidate.features.items() if value)
                yield f"         ({', '.join(signs)})"
