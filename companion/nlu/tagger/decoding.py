"""Turns the tagger's probabilities for each word into whole moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.english.numbers import is_number
from companion.english.tokens import Token, between
from companion.models.encoder import Floats
from companion.nlu.frames import Frame, Slot
from companion.policy import policy

TALK, CALL = "talk", "call"  # the intent of a word outside any move, and the slot of the wake word as a call
POINTER = 32  # the width of a word's key, and of each of its two queries
_REPEATED = frozenset({"about", "text", "die"})  # slots that one move often has in several pieces
_UNLIKE = ("history",)  # intents whose variants are different deeds, so that a change of variant begins a move
_NEEDED = {"buy": ("name", "price"), "award": ("points",)}  # slots for which a doubtful word is better than none
_ARTICLES = frozenset({"the", "an", "some"})  # alone they fill no slot; "a" may be a count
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
        # The labels that one move keeps from its first word to its last, with a column for each and a row a variant.
        kept = [each if each.startswith(_UNLIKE) else each.partition(":")[0] for each in self.variants]
        self.tracks = np.array([[each == track for track in dict.fromkeys(kept)] for each in kept], np.float32)

    @property
    def sizes(self) -> list[int]:
        """The widths of the output layer's parts: variants, a beginning or none, tags, and pointers."""
        return [len(self.variants), 2, 1 + 2 * len(self.slots), 3 * POINTER]

    def tag(self, slot: str, *, inside: bool = False) -> int:
        return 2 * self.slots.index(slot) + 1 + inside


class Scores(NamedTuple):
    """Each has a row for each word. The first three are probabilities."""

    variants: Floats
    begins: Floats  # that a move begins at this word
    tags: Floats
    pointers: Floats  # a query for the subject of the word's move, one for its other party, and the word's own key


class _Run(NamedTuple):
    """The words of one slot, from the first up to but not including the last."""

    label: str
    first: int
    last: int


def scores_from(logits: Floats, labels: Labels) -> Scores:
    """Splits the output layer's rows into their parts."""
    *parts, pointers = np.split(logits, np.cumsum(labels.sizes[:-1]), axis=1)
    variants, begins, tags = map(_softmax, parts)
    return Scores(variants, begins[:, 1], tags, pointers.reshape(len(logits), 3, -1))


def pointed_at(words: Sequence[int], scores: Scores) -> Floats:
    """Returns, for the subject and the other party of the move at these words, how likely each word is to name it.

    What a row lacks of one is the probability that nobody is named.
    """
    logits = scores.pointers[list(words), :2].mean(axis=0) @ scores.pointers[:, 2].T / POINTER**0.5
    return _softmax(np.pad(logits, ((0, 0), (0, 1))))[:, :-1]


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def frames_from(text: str, tokens: Sequence[Token], scores: Scores, labels: Labels, talk: float = 1) -> list[Frame]:
    """Returns the likeliest moves, in the order in which they were said. A low weight for ``talk`` finds a guess."""
    intents = scores.variants @ np.eye(len(labels.intents), dtype=np.float32)[labels.intent_of]
    tracks, found = scores.variants @ labels.tracks, []
    tracks[:, 0] *= talk
    moves = _moves(tracks, scores.begins)
    for (track, words), stop in zip(moves, [*(words[0] for _, words in moves[1:]), len(tokens)], strict=False):
        intent = int(labels.intent_of[labels.tracks[:, track].argmax()])
        own = np.flatnonzero(labels.intent_of == intent)
        shares = scores.variants[words][:, own].sum(axis=0)
        ranked = [(int(own[at]), float(shares[at] / shares.sum())) for at in np.argsort(-shares)]
        variants = tuple((labels.variants[variant].partition(":")[2], share) for variant, share in ranked)
        runs = _runs(tokens, words, scores.tags, labels, ranked[0][0])
        runs += _overlooked(runs, range(words[0], stop), scores.tags, labels, ranked[0][0])
        slots = tuple(_slot(text, tokens, run, scores.tags, labels) for run in sorted(runs, key=lambda run: run.first))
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


def _moves(tracks: Floats, begins: Floats) -> list[tuple[int, list[int]]]:
    """Each move's track and words. One that talk breaks into, and that does not begin anew, is still one move."""
    moves: list[tuple[int, list[int]]] = []
    for at, (track, is_new) in enumerate(_best_path(tracks, begins)):
        if not track:
            continue
        if is_new and not (moves and moves[-1][0] == track and begins[at] < 0.5):
            moves.append((track, []))
        moves[-1][1].append(at)
    return moves


def _best_path(tracks: Floats, begins: Floats) -> list[tuple[int, bool]]:
    """Viterbi's algorithm: each word's track, and whether it starts a run, where only a beginning starts a move."""
    emitted, begin, go_on = np.log(tracks + _TINY), np.log(begins + 0.02), np.log(1 - begins + _TINY)
    best = np.full(tracks.shape[1], -np.inf)
    best[0], trail = 0, []
    for at in range(len(tracks)):
        leader = int(best.argmax())
        stay, start = best + go_on[at], np.full_like(best, best[leader] + begin[at])
        start[0] = best[leader] + go_on[at]
        trail.append((leader, start > stay))
        best = np.maximum(stay, start) + emitted[at]
    track, path = int(best.argmax()), []
    for leader, started in reversed(trail):
        path.append((track, bool(started[track])))
        track = leader if started[track] else track
    return path[::-1]


def _runs(tokens: Sequence[Token], words: list[int], tags: Floats, labels: Labels, variant: int) -> list[_Run]:
    """The slots of one move. Two of one label with nothing between them are one, unless they are numbers."""
    runs: list[_Run] = []
    for at, tag in zip(words, _best_tags(tags[words], labels.allowed[variant]), strict=True):
        if not tag or (label := labels.slots[(tag - 1) // 2]) == CALL:
            continue
        unbroken = at and not tokens[at - 1].ends_clause and not is_number(tokens[at].word) and tags[at, tag] < _SURE
        if runs and (runs[-1].label, runs[-1].last) == (label, at) and (tag % 2 == 0 or unbroken):
            runs[-1] = runs[-1]._replace(last=at + 1)
        else:
            runs.append(_Run(label, at, at + 1))
    return [run for run in runs if not _ARTICLES.issuperset(token.word for token in tokens[run.first : run.last])]


def _overlooked(runs: list[_Run], words: range, tags: Floats, labels: Labels, variant: int) -> list[_Run]:
    """The likeliest words for each needed slot that is empty, from the move and the talk that follows it."""
    found: list[_Run] = []
    filled = {run.label for run in runs}
    for label in (each for each in _NEEDED.get(labels.intents[labels.intent_of[variant]], ()) if each not in filled):
        free = [at for at in words if not any(run.first <= at < run.last for run in (*runs, *found))]
        chances = {at: chance for at in free if (chance := _chances(tags[at], label, labels)) >= policy().overlooked}
        if chances:
            first = last = max(chances, key=chances.__getitem__)
            while first - 1 in chances:
                first -= 1
            while last in chances:
                last += 1
            found.append(_Run(label, first, last))
    return found


def _chances(tags: Floats, label: str, labels: Labels) -> float:
    """The mean probability that these words are in a slot with this label."""
    return float((tags[..., labels.tag(label)] + tags[..., labels.tag(label, inside=True)]).mean())


def _slot(text: str, tokens: Sequence[Token], run: _Run, tags: Floats, labels: Labels) -> Slot:
    written = between(text, tokens, run.first, run.last)
    start = text.index(written, max(0, tokens[run.first].start - 1))
    return Slot(run.label, written, start, _chances(tags[run.first : run.last], run.label, labels))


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
