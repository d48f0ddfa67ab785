"""What the rest of the companion asks of a speech model: to transcribe, to score a text, and to search a grammar.

Scores are log probabilities. ``said`` is always the opening of the utterance that is already settled, and texts are
what follows it.
"""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:  # typed play loads no sound library
    from companion.audio.sound import Samples


class Place(Hashable, Protocol):
    """Where some words have led in a grammar. A "way" is the grammar's own mark for going on."""

    may_end: bool

    @property
    def words(self) -> Sequence[tuple[str, str, Any, bool]]:
        """What may come next: its spelling, its meaning, its way, and whether it is an invented name."""

    @property
    def gaps(self) -> Sequence[tuple[bool, Any]]:
        """Free words that may come next: whether they are a name, and their way."""

    @property
    def has_names(self) -> bool:
        """Whether a known name or a number may come next."""

    def after(self, way: Any) -> "Place": ...


class Recognition(Protocol):
    """One stretch of sound under one prompt. Work is kept, so asking again, or about like texts, costs little."""

    @property
    def silence(self) -> float:
        """The probability that nobody spoke."""

    def prompted(self, prompt: str, draft: str = "") -> "Recognition":
        """The same sound after other words. ``draft`` is what it may well say, and changes only the time taken."""

    def transcribe(self, said: str = "") -> str:
        """The likeliest words, taken one by one, without loops or stock phrases."""

    def dictate(self) -> str:
        """Transcribes as exactly as this model can, for words that will be kept."""

    def score(self, texts: Sequence[str], said: str = "", *, whole: bool = True) -> list[float]:
        """Scores how well each text fits all the rest of the sound or, if not ``whole``, its start."""

    def search(self, starts: Sequence[Place], said: str, letters: float) -> list[str]:
        """The grammar's few best texts, best first. Those of fewer than ``letters`` are held to leave sound out."""


class Recognizer(Protocol):
    name: str  # of the model, by which its scorer's weights are found

    def hear(self, samples: "Samples", draft: str = "") -> Recognition:
        """Primed with nothing that matters. The samples are at most thirty seconds."""
