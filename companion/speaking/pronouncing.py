"""Turns written text into text for a voice: no rule numbers or signs, and names as the table says them."""

import re

from companion.store.snapshot import Snapshot

_RULE = r"[A-Z]\d+[a-z]?"
_SPOKEN = (
    (rf"\s*\({_RULE}(?:(?:,| and) {_RULE})*\)", ""),
    (r"(?<![\w)])\+\s?(?=\d)|(?<= )\+ ", "plus "),
    (r"(?<![\w)])-(?=\d)|(?<=\d )- (?=\d)", "minus "),
    (r"\s*\(([^()]*[^().!?])\)", r", \1,"),
    (r"[\"“”()*_#…·]", ""),
    (r",+(?=[,.:;?!]|$)", ""),
)
_RUN = r"\S.{0,70}"  # the voice's memory and its delay grow with what it is given at once
_PIECE = re.compile(rf"{_RUN}?[.!?](?= |$)|{_RUN}(?:[,;:](?= )|$)|{_RUN}(?= )|{_RUN}")


def for_the_voice(text: str, snapshot: Snapshot) -> str:
    """A phrase that the text quotes loses its wake word, so that the companion never gives a command aloud."""
    text = re.sub(rf"(?i)(?<=[\"“]){re.escape(snapshot.state.setup.wake_word)}, ", "", text)
    for written, spoken in _SPOKEN:
        text = re.sub(written, spoken, text)
    if taught := _taught(snapshot):
        names = "|".join(map(re.escape, sorted(taught, key=len, reverse=True)))
        text = re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda name: taught[name[0]], text)
    return text.strip()


def _taught(snapshot: Snapshot) -> dict[str, str]:
    """A name's first sound. Later ones are mostly mishearings that the table has confirmed."""
    sounds = [(god.name, sound) for god in snapshot.state.gods for sound in god.sounds_like]
    sounds += [(learnt.name, learnt.sound) for learnt in snapshot.margins.sounds]
    return {name: sound for name, sound in reversed(sounds) if name}


def phrases(text: str) -> list[str]:
    """Returns the text's sentences. A long one is cut at a comma, or else between words."""
    return [piece for piece in _PIECE.findall(" ".join(text.split())) if any(map(str.isalnum, piece))]
