"""Gives one model's log-probability for any text, given one stretch of sound."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from companion.speech.whisper.decoder import ROOT, Next, Tree
from companion.speech.whisper.model import Encoded, Whisper

Tokens = tuple[int, ...]

_BATCH = 40  # tokens; each takes 0.2 MB, several times over while it is worked out
_MOST_SCORED = 48  # tokens; a command is over by then, and what follows it is only talk or a myth
_TURNS = 4  # of a loop; people do say a thing three times
_TOKENS_A_SECOND = 8  # nobody speaks faster, so more is a loop
_GUESSED, _FEW = 4, 4  # tokens, and texts; nine tokens read together take as long as two read apart


def loops(text: Tokens) -> bool:
    return any(text[-_TURNS * size :] == text[-size:] * _TURNS for size in range(2, len(text) // _TURNS + 1))


def _guess(text: Tokens, drafts: Iterable[Tokens], prompt: Tokens) -> Tokens:
    """How the text goes on if it has come back to a draft's words, or is repeating its own or the prompt's."""
    for source, size in (*((draft, 1) for draft in drafts), (text, 2), (prompt, 2)):
        if places := [at for at in range(size, len(source)) if source[at - size : at] == text[-size:]]:
            return source[min(places, key=lambda at: abs(at - len(text))) :][:_GUESSED]
    return ()


class Clip:
    """What has been worked out is kept, so texts that begin alike share their work."""

    def __init__(self, model: Whisper, encoded: Encoded, prompt: str = "", draft: str = "", timed: bool = False):
        """``draft`` is what the words may well be. It changes nothing but the time that they take."""
        self.model, self.encoded, self.prompt, self.draft, self.timed = model, encoded, prompt, draft, timed
        self.most_tokens = 12 + int(_TOKENS_A_SECOND * encoded.seconds)
        self._tree = Tree(model.network, encoded.memory, model.barred)
        self._prompt, self._drafts = model.tokens(prompt), [model.tokens(draft)]
        self._known: dict[Tokens, tuple[int, Next]] = {}
        self._silence = 0.0

    @property
    def silence(self) -> float:
        self.learn([])
        return self._silence

    def knows(self, tokens: Tokens) -> bool:
        return tokens in self._known

    def learn(self, texts: Iterable[Tokens]) -> None:
        """Reads them all, and all that leads to them, together. The first time, the prompt and draft go with them."""
        texts = texts if self._known else [self._drafts[0][:_BATCH], *texts]
        heads = (text[:size] for text in texts if text not in self._known for size in range(1, len(text) + 1))
        new = [head for head in dict.fromkeys(heads) if head not in self._known]
        for first in range(0, max(len(new), not self._known), _BATCH):
            self._read(new[first : first + _BATCH])

    def _read(self, texts: list[Tokens]) -> None:
        opening = [] if self._known else self.model.opening(self.prompt, timed=self.timed)
        branches = [(ROOT + index, token) for index, token in enumerate(opening)]
        nodes: dict[Tokens, int] = {(): len(opening) - 1} if opening else {}
        for text in texts:
            nodes[text] = len(self._tree) + len(branches)
            branches.append((nodes[text[:-1]] if text[:-1] in nodes else self._known[text[:-1]][0], text[-1]))
        asked = [node - len(self._tree) for node in nodes.values()]
        answers = self._tree.grow(branches, asked + ([opening.index(self.model.start)] if opening else []))
        if opening:
            self._silence = math.exp(answers.pop().odds[self.model.no_speech])
            answers[0].odds[self.model.never_first] = -np.inf
            answers[0].likeliest[:] = [token for token in answers[0].likeliest if token not in self.model.never_first]
        self._known.update(zip(nodes, zip(nodes.values(), answers, strict=True), strict=True))

    def learn_ahead(self, texts: Collection[Tokens]) -> None:
        """Runs the decoder over some texts and, if they are few, over a guess at how each goes on."""
        self.learn(text + _guess(text, self._drafts, self._prompt) if len(texts) <= _FEW else text for text in texts)

    def after(self, tokens: Tokens) -> Next:
        if tokens not in self._known:
            self.learn_ahead([tokens])
        return self._known[tokens][1]

    def score(self, texts: Sequence[Tokens], said: Tokens = (), *, whole: bool = True) -> list[float]:
        """The log probability of each text to follow what was ``said``; if ``whole``, with nothing after it."""
        ended = [said + (*text, *([self.model.end] if whole else []))[:_MOST_SCORED] for text in texts]
        self.learn(text[:-1] for text in ended)
        return [sum(self._odds(text[:at], text[at]) for at in range(len(said), len(text))) for text in ended]

    def _odds(self, before: Tokens, token: int) -> float:
        return float(self.after(before).odds[token])

    def likeliest(self, said: Tokens = ()) -> Tokens:
        """What follows, taking the best token each time."""
        text = said
        while len(text) < self.most_tokens and not loops(text):
            if (token := self.after(text).likeliest[0]) == self.model.end:
                break
            text += (token,)
        self._drafts = [text, *self._drafts[-1:]]
        return text[len(said) :]
