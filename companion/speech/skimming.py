"""A cheap look for the wake word, so that table talk costs little."""

import re

from companion.speech.whisper.clip import Clip

_AT_THE_START, _FURTHER_ON = -14.0, -11.0  # log probabilities of the wake word
_MARKS = (".", "?", "!", ",", "...")


def may_hold(wake_word: str, clip: Clip) -> bool:
    """It errs towards yes. The clip has no prompt, and is asked for the wake word wherever a clause may start."""
    model = clip.model
    wake = model.tokens(wake_word)
    if clip.weigh([wake], whole=False)[0] > _AT_THE_START:
        return True
    said = clip.likeliest()
    ends = [said[:size] for size in range(1, len(said) + 1) if model.text(said[size - 1 : size]).endswith(_MARKS)]
    clip.learn(end + wake[:-1] for end in ends)
    written = re.search(rf"(?i)(?<!\bthe )(?<!\ba )\b{re.escape(wake_word)}\b", model.text(said)) is not None
    return written or any(clip.weigh([wake], end, whole=False)[0] > _FURTHER_ON for end in ends)
