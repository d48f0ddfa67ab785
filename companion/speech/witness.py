"""What one model makes of an utterance, from some word of it to the end. table/voice.py has the terms."""

from collections.abc import Sequence
from functools import cached_property

from companion.speech.whisper.clip import Clip
from companion.speech.whisper.search import Place, steer


class Witness:
    def __init__(self, clip: Clip, said: str = "") -> None:
        """``said`` is the part of the utterance that is settled."""
        self._clip, self._model, self._said = clip, clip.model, clip.model.tokens(said)
        self._steered: dict[object, list[str]] = {}

    @cached_property
    def text(self) -> str:
        return self._model.text(self._clip.likeliest(self._said))

    def weigh(self, texts: Sequence[str], *, whole: bool = True) -> list[float]:
        return self._clip.weigh([self._model.tokens(text) for text in texts], self._said, whole=whole)

    def steered(self, starts: Sequence[Place], letters: float, reach: float) -> list[str]:
        if (key := (*starts, letters, reach)) not in self._steered:
            found = steer(self._clip, starts, self._said, self.weigh([self.text])[0] - reach, letters)
            self._steered[key] = list(map(self._model.text, found))
        return self._steered[key]
