"""Holds what was left out of a passage as another's voice, in memory only, so that "put that back" can restore it."""

from companion.rules import commands as c
from companion.rules.state import State


class LeftOut:
    def __init__(self) -> None:
        self.count = 0  # stretches of speech, in the latest passage
        self._passage = -1
        self._held: list[tuple[int, str]] = []  # each with the number of words that the passage had then

    def begin(self) -> None:
        """A new passage has opened."""
        self.count, self._held = 0, []

    def drop(self) -> None:
        self._held = []

    def add(self, state: State, words: str) -> None:
        assert state.open_passage
        self.count, self._passage = self.count + 1, state.open_passage.id
        self._held.append((len(state.open_passage.text.split()), words))

    def restored(self, state: State) -> tuple[c.Command, ...]:
        """Returns the commands that put the held words in their places. There are none if nothing is held."""
        if not self._held or self._passage >= len(state.passages):
            return ()
        passage = state.passages[self._passage]
        words = passage.text.split()
        if passage.open and all(at >= len(words) for at, _ in self._held):
            return tuple(c.Dictate(text) for _, text in self._held)
        for at, text in reversed(self._held):
            words.insert(at, text)
        return (c.Reword(passage.id, " ".join(words)),)
