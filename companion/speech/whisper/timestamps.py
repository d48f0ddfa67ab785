"""Transcribes a long clip with Whisper's timestamps, without which it passes over whole sentences."""

import numpy as np

from companion.speech.whisper.clip import Clip, Tokens, loops


def _choices(clip: Clip, text: Tokens) -> list[tuple[float, int]]:
    """The odds of each likely next token. Times come in pairs, and all later times count as one choice."""
    (odds, likeliest), model = clip.after(text), clip.model
    words = [(float(odds[token]), token) for token in likeliest]
    stamps = [token >= model.first_time for token in (model.first_time, model.first_time, *text)[-2:]]
    if all(stamps):
        return words
    earliest = max([model.first_time, *text])
    times = odds[earliest:].astype(np.float32)
    time = float(np.logaddexp.reduce(times)), earliest + int(times.argmax())
    return [time, (float(odds[model.end]), model.end)] if stamps[1] else [time, *words]


def timed_tokens(clip: Clip) -> Tokens:
    """The likeliest token each time, times included. The clip must be ``timed``."""
    text: Tokens = ()
    while len(text) < clip.most_tokens and not loops(text):
        if (token := max(_choices(clip, text))[1]) == clip.model.end:
            break
        text += (token,)
    return text
