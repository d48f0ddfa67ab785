"""The grammar read from left to right: which words may come next, so that hearing can be steered along it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from companion.english.numbers import in_words
from companion.english.phonetics import bare
from companion.nlu.grammar.notation import FREE_SLOTS, NAME_SLOTS, Blank, Chain, Choice, Node, Repeat, tree
from companion.nlu.lexicon.names import FIXED_SLOTS, Vocabulary

_END = 0
_MOST_NAMES = 300  # the latest; older things are found in the free transcript
_NUMBERS = (*range(101), *range(105, 301, 5))
_CLITICS = frozenset({"s", "d", "ll", "m", "t", "ve", "re"})
_ASIDES = ("um", "uh", "please", "okay")
_OPENERS = ("okay", "so", "hey", "um")


class Word(NamedTuple):
    spelt: str
    meaning: str  # the same for all its spellings and endings; empty if it changes no command
    way: str | Blank
    invented: bool = False


class _Network:
    """Every wording as numbered points, joined by words, slots and free steps."""

    def __init__(self) -> None:
        self.ways: list[list[tuple[str | Blank | None, int]]] = [[]]
        self._starts: dict[str, int] = {}

    def point(self, *ways: tuple[str | Blank | None, int]) -> int:
        self.ways.append(list(ways))
        return len(self.ways) - 1

    def before(self, node: Node, then: int) -> int:
        """The point from which ``node`` leads to ``then``."""
        if isinstance(node, str | Blank):
            return self.point((node, then))
        if isinstance(node, Chain):
            for part in reversed(node.nodes):
                then = self.before(part, then)
        elif isinstance(node, Choice):
            return self.point(*((None, self.before(option, then)) for option in node.nodes))
        elif isinstance(node, Repeat):
            loop = self.point((None, then))
            self.ways[loop].append((None, self.before(node.node, loop)))
            return loop
        return then

    def reach(self, points: Collection[int]) -> frozenset[int]:
        todo, seen = list(points), set(points)
        while todo:
            fresh = [to for by, to in self.ways[todo.pop()] if by is None and to not in seen]
            seen.update(fresh)
            todo += fresh
        return frozenset(seen)

    def start(self, pattern: str) -> int:
        if pattern not in self._starts:
            start = self.before(tree(pattern), _END)
            self._starts[pattern] = self.point() if self._opens_freely(start) else start
        return self._starts[pattern]

    def _opens_freely(self, start: int) -> bool:
        """Any sound at all is the start of "... joins"."""
        ways = (by for point in self.reach({start}) for by, _ in self.ways[point])
        return any(isinstance(by, Blank) and by.holds in FREE_SLOTS for by in ways)


_network = cache(_Network)


@lru_cache(maxsize=4096)
def _reach(points: frozenset[int]) -> frozenset[int]:
    """Points are only ever added, and lead to older ones, so what a point reaches never changes."""
    return _network().reach(points)


@cache
def _opening(patterns: tuple[str, ...], before: str, wake_word: str) -> int:
    network = _network()
    start = network.before(tree(before), network.point(*((None, network.start(pattern)) for pattern in patterns)))
    if wake_word:
        start = network.before(Chain((Choice((*_OPENERS, Chain(()))), wake_word)), start)
    return start


@cache
def _spellings(word: str) -> tuple[str, ...]:
    """Each with the space, if any, that Whisper would write before it."""
    forms = dict.fromkeys((word, word.lower(), word[0].upper() + word[1:], "GM" if word == "gm" else word))
    joined = [f"'{word}"] if word in _CLITICS else [f"-{word}"] if word.startswith("roll") else []
    return (*(f" {form}" for form in forms), *joined)


def _stem(word: str) -> str:
    return "" if word in ("a", "an", "the", *_ASIDES) else re.sub(r"(?<=\w{3})(ing|e[sd]?|s)$", "", word)


class Lattice:
    """The ways through a grammar whose slots are filled from one lexicon."""

    def __init__(self, lexicon: Vocabulary) -> None:
        self._lexicon = lexicon
        self._places: dict[frozenset[int], Place] = {}
        self._fills: dict[Blank, list[Word]] = {}

    def start(self, patterns: tuple[str, ...], before: str = "", wake_word: str = "") -> "Place":
        """Before any of the patterns, which the wake word and then the pattern ``before`` lead to."""
        return self.place({_opening(patterns, before, wake_word)})

    def place(self, points: set[int]) -> "Place":
        reached = _reach(frozenset(points))
        return self._places.setdefault(reached, Place(self, reached))

    def fills(self, slot: Blank) -> list[Word]:
        """Each way to write what the slot can hold."""
        if slot not in self._fills:
            self._fills[slot] = [
                Word(spelt, f"{slot.holds} {value} {spelt.count(' ')}", slot, slot.holds not in FIXED_SLOTS)
                for form, value in self._forms(slot.holds)
                for spelt in _spellings(form)
            ]
        return self._fills[slot]

    def _forms(self, slot: str) -> Iterator[tuple[str, str]]:
        if slot == "number":
            yield from ((form, str(number)) for number in _NUMBERS for form in (str(number), in_words(number)))
            return
        for name in self._lexicon.names(slot).all[-_MOST_NAMES:]:
            articled = slot in ("thing", "artefact", "shadow")
            for form in (bare(name.form), f"the {bare(name.form)}") if articled else (name.form,):
                yield form, str(name.value)


class Place:
    """Where some words have led."""

    def __init__(self, lattice: Lattice, points: frozenset[int]) -> None:
        self._lattice, self._points = lattice, points
        self._after: dict[str | Blank, Place] = {}
        self.may_end = _END in points

    @cached_property
    def _leads(self) -> dict[str | Blank, set[int]]:
        leads: dict[str | Blank, set[int]] = defaultdict(set)
        for point in self._points:
            for by, to in _network().ways[point]:
                if by is not None:
                    leads[Blank(by.holds, "") if isinstance(by, Blank) else by].add(to)
        for aside in _ASIDES:
            leads[aside] |= self._points
        return leads

    @cached_property
    def words(self) -> list[Word]:
        found: list[Word] = []
        for by in self._leads:
            if isinstance(by, str):
                found += (Word(spelt, _stem(by), by) for spelt in _spellings(by))
            elif by.holds not in FREE_SLOTS:
                found += self._lattice.fills(by)
        return found

    @cached_property
    def has_names(self) -> bool:
        return any(isinstance(by, Blank) and by.holds not in FREE_SLOTS for by in self._leads)

    @cached_property
    def gaps(self) -> list[tuple[bool, Blank]]:
        """Free words that may come next, and whether they are a name."""
        free = (by for by in self._leads if isinstance(by, Blank) and by.holds in FREE_SLOTS)
        return [(by.holds in NAME_SLOTS, by) for by in free]

    def after(self, way: str | Blank) -> "Place":
        if way not in self._after:
            self._after[way] = self._lattice.place(self._leads[way])
        return self._after[way]
