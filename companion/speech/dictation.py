"""Words that will be kept, written as exactly as one model can, with its odds for other wordings of them."""

from collections.abc import Sequence
from functools import cached_property

from companion.audio.sound import Samples
from companion.speech.cleaning import without_inventions, without_repeats
from companion.speech.whisper.clip import Clip
from companion.speech.whisper.model import LONGEST_CLIP, Whisper


class Dictation:
    def __init__(self, model: Whisper, samples: Samples, names: str, earlier: str) -> None:
        self._model, self._prompt = model, f"{names} {earlier}".strip()
        self._encoded = model.encode(samples, LONGEST_CLIP)
        decoded = model.decode(self._encoded, self._prompt, beams=5, fullest=True)
        self.text = without_repeats(without_inventions(decoded, names), self._encoded.seconds)

    @cached_property
    def _clip(self) -> Clip:
        clip = Clip(self._model, self._encoded, self._prompt)
        clip.learn([self._model.tokens(self.text)])
        return clip

    def opens(self, said: str, word: str) -> float:
        return float(self._clip.after(self._model.tokens(said)).odds[self._model.tokens(word)[0]])

    def weigh(self, said: str, texts: Sequence[str], *, whole: bool) -> list[float]:
        return self._clip.weigh(list(map(self._model.tokens, texts)), self._model.tokens(said), whole=whole)
