"""Finds the things that a text speaks of, even by part of a name: "the League", "Wren", "a dwarf"."""

import re
from collections.abc import Iterable, Iterator

from companion.english.inflection import is_small, lemmas
from companion.english.tokens import words_of


def _key(word: str) -> str:
    return lemmas(word).get("NOUN", (word.removesuffix("s"),))[0]


class Mentions:
    def __init__(self, things: Iterable[tuple[int, str]]) -> None:
        self._whole: dict[tuple[str, ...], int] = {}
        self._heads: dict[str, int | None] = {}  # None where two names share one
        for id, name in things:
            if words := words_of(re.sub(r"(?i)^the\s+", "", name)):
                self._whole[(*words[:-1], _key(words[-1]))] = id
                head = _key(words[words.index("of") - 1] if "of" in words[1:] else words[-1])
                for key in {head, *([] if lemmas(words[0]) else words[:1])} - {"shadow"} if words[1:] else ():
                    self._heads[key] = None if key in self._heads else id
        self._longest = max(map(len, self._whole), default=0)

    def of(self, text: str) -> tuple[int, ...]:
        return tuple(dict.fromkeys(id for *_, id in self.spans(text)))

    def spans(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each mention's first word, its end and its thing.

        A name's chief word alone counts after "the", with a capital, or if it is no English word.
        """
        words, at = words_of(text), 0
        capitals = set(words_of(" ".join(re.findall(r"(?<=[^.!?] )[A-Z]\w*", text))))
        while at < len(words):
            ends = range(min(len(words), at + self._longest), at, -1)
            runs = ((*words[at : end - 1], _key(words[end - 1])) for end in ends)
            pointed = words[at - 1 : at] == ("the",) or words[at] in capitals or not lemmas(words[at])
            if run := next((run for run in runs if run in self._whole), ()):
                yield at, at + len(run), self._whole[run]
            elif pointed and not is_small(words[at]) and (id := self._heads.get(_key(words[at]))) is not None:
                yield at, at + 1, id
            at += len(run) or 1
