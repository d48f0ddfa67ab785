"""What one model makes of an utterance, from some word of it to the end."""

from collections.abc import Sequence
from functools import cached_property

from companion.hearing.clip import Clip
from companion.hearing.steering import Place, steer

_FARTHEST = 28.0  # in log probability, below the transcript


class Witness:
    def __init__(self, clip: Clip, said: str = "") -> None:
        """``said`` is the part of the utterance that is settled."""
        self._clip, self._model, self._said = clip, clip.model, clip.model.tokens(said)

    @cached_property
    def text(self) -> str:
        return self._model.text(self._clip.likeliest(self._said))

    def weigh(self, texts: Sequence[str]) -> list[float]:
        """How well each text fits the sound, as a log probability."""
        return self._clip.weigh([self._model.tokens(text) for text in texts], self._said)

    def steered(self, starts: Sequence[Place], letters: float) -> list[str]:
        """The best texts that the grammar allows, of about this length or more."""
        floor = self.weigh([self.text])[0] - _FARTHEST
        return [self._model.text(tokens) for tokens in steer(self._clip, starts, self._said, floor, letters)]
