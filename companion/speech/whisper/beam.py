"""Beam search over one clip, with Whisper's timestamps where the clip asks for them."""

import numpy as np

from companion.speech.whisper.clip import Clip, Tokens, loops

_LENGTH_PENALTY = 1.5  # above one, so that the text which leaves the least out wins
_WIDTH = 6.0  # log probability behind the best text of a length, beyond which none is followed


def _choices(clip: Clip, text: Tokens) -> list[tuple[float, int]]:
    """The odds of each likely next token. Times come in pairs, and all later times count as one choice."""
    (odds, likeliest), model = clip.after(text), clip.model
    words = [(float(odds[token]), token) for token in likeliest]
    stamps = [token >= model.first_time for token in (model.first_time, model.first_time, *text)[-2:]]
    if not clip.timed or all(stamps):
        return words
    earliest = max([model.first_time, *text])
    times = odds[earliest:].astype(np.float32)
    time = float(np.logaddexp.reduce(times)), earliest + int(times.argmax())
    return [time, (float(odds[model.end]), model.end)] if stamps[1] else [time, *words]


def beam_search(clip: Clip, beams: int) -> Tokens:
    live: list[tuple[float, Tokens]] = [(0.0, ())]
    ended: list[tuple[float, Tokens]] = []
    while live and len(ended) < 2 * beams:
        clip.learn_ahead([text for _, text in live])
        grown = [(odds + chance, (*text, token)) for odds, text in live for chance, token in _choices(clip, text)]
        grown.sort(reverse=True)
        live = []
        for odds, text in grown[:beams]:
            if odds < grown[0][0] - _WIDTH:
                break
            is_over = text[-1] == clip.model.end or len(text) >= clip.most_tokens or loops(text)
            (ended if is_over else live).append((odds, text))
    return max(ended, key=lambda each: each[0] / len(each[1]) ** _LENGTH_PENALTY)[1]
