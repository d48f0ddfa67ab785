"""Turns the tagger's probabilities for each word into whole moves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.english.numbers import is_number
from companion.english.tokens import Token, between
from companion.models.encoder import Floats
from companion.nlu.frames import Frame, Slot

TALK, CALL = "talk", "call"  # the intent of a word outside any move, and the slot of the wake word as a call
_REPEATED = frozenset({"about", "text", "die"})  # slots that one move often has in several pieces
_TINY = 1e-9
_SURE = 0.95  # that a slot begins straight after another of its label


class Labels:
    """The tagger's outputs by name.

    ``variants`` are whole labels such as "buy:land", with talk first. A word's tag is 0 for no slot, 2n + 1 where
    slot n begins, and 2n + 2 inside it. ``allowed`` says which slots each variant can have.
    """

    def __init__(self, variants: Sequence[str], slots: Sequence[str], allowed: NDArray[np.bool_]) -> None:
        self.variants, self.slots, self.allowed = list(variants), list(slots), allowed
        self.intents = list(dict.fromkeys(variant.partition(":")[0] for variant in self.variants))
        self.intent_of = np.array([self.intents.index(variant.partition(":")[0]) for variant in self.variants])

    def tag(self, slot: str, *, inside: bool = False) -> int:
        return 2 * self.slots.index(slot) + 1 + inside


class Scores(NamedTuple):
    """Probabilities, with a row for each word."""

    variants: Floats
    begins: Floats  # that a move begins at this word
    tags: Floats


def scores_from(logits: Floats, labels: Labels) -> Scores:
    """Splits the output layer's rows, which hold the variants, then two values for a beginning, then the tags."""
    parts = np.split(logits, [len(labels.variants), len(labels.variants) + 2], axis=1)
    odds = [np.exp(part - part.max(axis=1, keepdims=True)) for part in parts]
    variants, begins, tags = (each / each.sum(axis=1, keepdims=True) for each in odds)
    return Scores(variants, begins[:, 1], tags)


def frames_from(text: str, tokens: Sequence[Token], scores: Scores, labels: Labels, talk: float = 1) -> list[Frame]:
    """Returns the likeliest moves, in the order in which they were said. A low weight for ``talk`` finds a guess."""
    intents = scores.variants @ np.eye(len(labels.intents), dtype=np.float32)[labels.intent_of]
    found = []
    for intent, words in _moves(intents * [talk, *[1] * (len(labels.intents) - 1)], scores.begins):
        own = np.flatnonzero(labels.intent_of == intent)
        shares = scores.variants[words][:, own].sum(axis=0)
        ranked = [(int(own[at]), float(shares[at] / shares.sum())) for at in np.argsort(-shares)]
        variants = tuple((labels.variants[variant].partition(":")[2], share) for variant, share in ranked)
        slots = tuple(_slots(text, tokens, words, scores.tags, labels, ranked[0][0]))
        start, end = tokens[words[0]].start, max([tokens[words[-1]].end, *(slot.end for slot in slots)])
        # A move's edges are often in doubt when its core is not, so its surer half speaks for it.
        probability = float(np.sort(intents[words, intent])[len(words) // 2 :].mean())
        found.append(
            Frame(labels.intents[intent], variants[0][0], slots, text[start:end], start, probability, variants)
        )
    return _merged(found, text)


def _merged(frames: list[Frame], text: str) -> list[Frame]:
    """Two frames in a row that are of one variant, and that fill different slots, are one move said in two parts."""
    moves: list[Frame] = []
    for frame in frames:
        last = moves[-1] if moves else None
        if last and _is_a_false_start(last, frame):
            moves[-1] = frame
        elif not (last and _are_one(last, frame)):
            moves.append(frame)
        else:
            surer = max(last, frame, key=lambda each: (each.variant != "unsaid", each.probability))
            moves[-1] = surer._replace(
                slots=last.slots + frame.slots, words=text[last.start : frame.end], start=last.start
            )
    return moves


def _is_a_false_start(first: Frame, second: Frame) -> bool:
    """Whether a move only says the first words of the next."""
    return first.intent == second.intent and second.words.startswith(f"{first.words} ")


def _are_one(first: Frame, second: Frame) -> bool:
    """A second mover, as in "I rest, and so does Odo", makes a second move."""
    own, other = ({slot.label for slot in frame.slots} - _REPEATED for frame in (first, second))
    alike = first.variant == second.variant or "unsaid" in (first.variant, second.variant)
    return (
        first.intent == second.intent
        and alike
        and own.isdisjoint(other)
        and not (first.intent != "award" and "who" in other)
    )


def _moves(intents: Floats, begins: Floats) -> list[tuple[int, list[int]]]:
    """Each move's intent and words. One that talk breaks into, and that does not begin anew, is still one move."""
    moves: list[tuple[int, list[int]]] = []
    for at, (intent, is_new) in enumerate(_best_path(intents, begins)):
        if not intent:
            continue
        if is_new and not (moves and moves[-1][0] == intent and begins[at] < 0.5):
            moves.append((intent, []))
        moves[-1][1].append(at)
    return moves


def _best_path(intents: Floats, begins: Floats) -> list[tuple[int, bool]]:
    """Viterbi's algorithm: each word's intent, and whether it starts a run, where only a beginning starts a move."""
    emitted, begin, go_on = np.log(intents + _TINY), np.log(begins + 0.02), np.log(1 - begins + _TINY)
    best = np.full(intents.shape[1], -np.inf)
    best[0], trail = 0, []
    for at in range(len(intents)):
        leader = int(best.argmax())
        stay, start = best + go_on[at], np.full_like(best, best[leader] + begin[at])
        start[0] = best[leader] + go_on[at]
        trail.append((leader, start > stay))
        best = np.maximum(stay, start) + emitted[at]
    intent, path = int(best.argmax()), []
    for leader, started in reversed(trail):
        path.append((intent, bool(started[intent])))
        intent = leader if started[intent] else intent
    return path[::-1]


def _slots(
    text: str, tokens: Sequence[Token], words: list[int], tags: Floats, labels: Labels, variant: int
) -> Iterator[Slot]:
    """The slots of one move. Two of one label with nothing between them are one, unless they are numbers."""
    runs: list[tuple[str, int, int]] = []
    for at, tag in zip(words, _best_tags(tags[words], labels.allowed[variant]), strict=True):
        if not tag or (label := labels.slots[(tag - 1) // 2]) == CALL:
            continue
        unbroken = at and not tokens[at - 1].ends_clause and not is_number(tokens[at].word) and tags[at, tag] < _SURE
        if runs and runs[-1][0] == label and runs[-1][2] == at and (tag % 2 == 0 or unbroken):
            runs[-1] = (label, runs[-1][1], at + 1)
        else:
            runs.append((label, at, at + 1))
    for label, first, last in runs:
        written = between(text, tokens, first, last)
        chance = (tags[first:last, labels.tag(label)] + tags[first:last, labels.tag(label, inside=True)]).mean()
        yield Slot(label, written, text.index(written, max(0, tokens[first].start - 1)), float(chance))


def _best_tags(tags: Floats, allowed: NDArray[np.bool_]) -> list[int]:
    """Viterbi's algorithm again: the likeliest tags in which every slot is allowed, and has a beginning."""
    emitted = np.log(tags * np.concatenate([[True], np.repeat(allowed, 2)]) + _TINY)
    inside = np.arange(2, tags.shape[1], 2)
    best, trail = np.zeros(tags.shape[1]), []
    best[inside - 1] = best[inside] = -np.inf
    for row in emitted:
        before = np.full(len(best), best.argmax())
        before[inside] = inside - (best[inside - 1] > best[inside])
        trail.append(before)
        best = best[before] + row
    path = [int(best.argmax())]
    for before in reversed(trail[1:]):
        path.append(int(before[path[-1]]))
    return path[::-1]
