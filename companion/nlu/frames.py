"""What both parsers give: for each move its intent, and the words that fill its slots."""

import re
from typing import NamedTuple

from companion.english.tokens import words_of

DICTATE = "dictate"  # the intent of words for the open passage


class Slot(NamedTuple):
    """Some words of a move, with the part that they play in it. training/reader/README.md lists the labels."""

    label: str
    words: str  # as they were written
    start: int = -1  # where they begin in the speaker turn; -1 for what an answer or a phrase's tag supplied
    probability: float = 1.0

    @property
    def end(self) -> int:
        return self.start + len(self.words)


class Frame(NamedTuple):
    """One move as it was said, before its words are resolved to the game's pieces."""

    intent: str  # such as "buy" or "award"
    variant: str = ""  # what follows the colon in "buy:monster"
    slots: tuple[Slot, ...] = ()
    words: str = ""  # the whole move
    start: int = 0  # where it begins in the speaker turn
    probability: float = 1.0  # that this intent was meant
    variants: tuple[tuple[str, float], ...] = ()  # each that it may be, with its probability, likeliest first

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    def all(self, *labels: str) -> list[str]:
        """The words of each slot with one of these labels, in the order in which they were said."""
        return [slot.words for slot in self.slots if slot.label in labels]

    def get(self, label: str) -> str:
        """The words of the last slot with this label, as later words correct earlier ones. Empty if there is none."""
        return "".join(self.all(label)[-1:])

    def has(self, *labels: str) -> bool:
        return bool(self.all(*labels))

    @property
    def opens_a_passage(self) -> bool:
        """Whether what is said next is to be written down word for word."""
        return self.intent == "myth" or self.has("myth") or (self.intent == "tell" and not self.has("text", "subject"))

    @property
    def asks_for_privacy(self) -> bool:
        return self.intent == "forget" or (self.intent, self.variant) == ("listen", "stop")

    @property
    def is_heeded_when_not_listening(self) -> bool:
        return self.intent in ("forget", "forget_voice", "yes", "no") or (self.intent, self.variant) == (
            "listen",
            "start",
        )

    @property
    def own_words(self) -> list[str]:
        """The runs of the move's words that are in no slot."""
        edges = [edge - self.start for slot in self.slots if slot.start >= 0 for edge in (slot.start, slot.end)]
        return [self.words[a:b] for a, b in zip([0, *edges[1::2]], [*edges[::2], len(self.words)], strict=True)]

    def says(self, *words: str) -> bool:
        """Whether any of these lower-case words is in the move, outside its slots."""
        return any(word in words for run in self.own_words for word in words_of(run))

    def denies(self, label: str) -> bool:
        """Whether the first slot with this label follows a "not" in its own clause: "it isn't in Kharad"."""
        starts = [slot.start - self.start for slot in self.slots if slot.label == label and slot.start >= 0]
        clause = re.split(r"[,.;]", self.words[: starts[0]])[-1] if starts else ""
        return not {"not", "t", "never"}.isdisjoint(words_of(clause))

    def shifted(self, by: int) -> "Frame":
        """The same frame in a text that has ``by`` more characters before it."""
        slots = tuple(slot._replace(start=slot.start + by) if slot.start >= 0 else slot for slot in self.slots)
        return self._replace(slots=slots, start=self.start + by)

    def answered(self, label: str, words: str, in_place_of: str | None = None) -> "Frame":
        """This frame with an answer in one slot: the one that held ``in_place_of``, or else all with the label."""
        kept = [slot for slot in self.slots if slot.label != label or in_place_of not in (None, slot.words)]
        at = next((at for at, slot in enumerate(self.slots) if slot not in kept), len(kept))
        return self._replace(slots=(*kept[:at], Slot(label, words), *kept[at:]))


class Parse(NamedTuple):
    """What an utterance holds for the companion."""

    text: str  # what was read: the utterance, after any earlier words of the turn that it was joined to
    frames: tuple[Frame, ...] = ()
    called: bool = False  # it is for the companion, whether or not a move was found in it
    replaces: bool = False  # the first frame is a fuller reading of the speaker's last move
    unfinished: bool = False  # the wake word alone: the move is still to come
    is_plain: bool = False  # the grammar read it

    @property
    def probability(self) -> float:
        """That of its least sure move."""
        return min((frame.probability for frame in self.frames), default=0.0)

    @property
    def moves(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.intent != DICTATE]
