"""One model's odds for any text, given one stretch of sound."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from companion.hearing.decoder import ROOT, Floats, Tree
from companion.hearing.whisper import LONG_CLIP, Decoded, Encoded, Whisper

Tokens = tuple[int, ...]
Odds = NDArray[np.float16]  # halves, as hundreds are kept

_BATCH = 40  # tokens; each takes 0.2 MB, several times over while it is worked out
_MOST_WEIGHED = 48  # tokens; a command is over by then, and what follows it is only talk or a myth
_TURNS = 4  # of a loop; people do say a thing three times


def _loops(text: Tokens) -> bool:
    return any(text[-_TURNS * size :] == text[-size:] * _TURNS for size in range(2, len(text) // _TURNS + 1))


class Clip:
    """What has been worked out is kept, so texts that begin alike share their work."""

    def __init__(self, model: Whisper, encoded: Encoded, prompt: str, sound: list[Floats] | None = None) -> None:
        self.model, self.encoded, self.prompt = model, encoded, prompt
        self._sound = sound or model.decoder.remember(np.array(encoded.output)[0])
        self._tree = Tree(model.decoder, self._sound)
        opening = model.opening(prompt)
        asked = [opening.index(model.start), len(opening) - 1]
        start, first = self._tree.grow([(ROOT + index, token) for index, token in enumerate(opening)], asked)
        self.silence = float(np.exp(start[model.no_speech]))
        first[model.never_first] = -np.inf
        self._known: dict[Tokens, tuple[int, Odds]] = {(): (len(opening) - 1, self._spoken(first))}

    def __len__(self) -> int:
        return len(self._tree)

    def prompted(self, prompt: str) -> "Clip":
        return Clip(self.model, self.encoded, prompt, self._sound)

    def _spoken(self, odds: Floats) -> Odds:
        odds[..., self.model.never] = -np.inf
        return odds[..., : self.model.end + 1].astype(np.float16)

    def knows(self, tokens: Tokens) -> bool:
        return tokens in self._known

    def learn(self, texts: Iterable[Tokens]) -> None:
        """Reads them all, and all that leads to them, together."""
        nodes: dict[Tokens, int] = {}
        branches: list[tuple[int, int]] = []
        for text in texts:
            known = next(size for size in range(len(text), -1, -1) if text[:size] in self._known)
            node = self._known[text[:known]][0]
            for size in range(known + 1, len(text) + 1):
                if text[:size] not in nodes:
                    nodes[text[:size]] = len(self._tree) + len(branches)
                    branches.append((node, text[size - 1]))
                node = nodes[text[:size]]
        for first in range(0, len(branches), _BATCH):
            rows = self._spoken(self._tree.grow(branches[first : first + _BATCH]))
            for (text, node), odds in zip(islice(nodes.items(), first, None), rows, strict=False):
                self._known[text] = node, odds

    def after(self, tokens: Tokens) -> Odds:
        """The log probability of each token to come next."""
        if tokens not in self._known:
            self.learn([tokens])
        return self._known[tokens][1]

    def weigh(self, texts: Sequence[Tokens], said: Tokens = (), *, whole: bool = True) -> list[float]:
        """The log probability of each text to follow what was ``said``; if ``whole``, with nothing after it."""
        ended = [said + (*text, *[self.model.end] * whole)[:_MOST_WEIGHED] for text in texts]
        self.learn(text[:-1] for text in ended)
        return [sum(float(self.after(text[:at])[text[at]]) for at in range(len(said), len(text))) for text in ended]

    def likeliest(self, said: Tokens = ()) -> Tokens:
        """What follows, taking the best token each time."""
        text = said
        while len(text) < self.model.most_tokens(self.encoded) and not _loops(text):
            if (token := int(self.after(text).argmax())) == self.model.end:
                break
            text += (token,)
        return text[len(said) :]

    @cached_property
    def decoded(self) -> Decoded:
        if self.encoded.seconds >= LONG_CLIP:
            return self.model.decode(self.encoded, self.prompt)
        tokens = self.likeliest()
        return Decoded(
            self.model.text(tokens), self.weigh([tokens])[0] / min(len(tokens) + 1, _MOST_WEIGHED), self.silence
        )
