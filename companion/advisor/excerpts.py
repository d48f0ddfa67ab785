"""Choosing and quoting the players' words for a chronicle."""

from companion.advisor.reading import read_myth
from companion.advisor.record import Tale
from companion.advisor.sentences import opening_words, sentences, without_lead_in, word_count
from companion.rules.wording import capital

_STOPS = (".", "!", "?", "…", "。", "！", "？")


def quoted(words: str, *, sentence: bool = False) -> str:
    """In quotation marks, and closing a sentence of ours."""
    words = words.strip().rstrip(",;:")
    stop = "" if words.rstrip("\"”’'").endswith(_STOPS) else "."
    return f"“{capital(words) if sentence else words}{stop}”"


def excerpt(tale: Tale, most: int) -> str:
    """A short tale whole. Of a long one: its opening, its dramatic turns and its last line, as far as they fit."""
    lines = sentences(without_lead_in(tale.text))
    turns = [find.quote for find in read_myth(tale.text, tale.teller)] if tale.kind == "myth" else []
    wanted = [0, *(i for i, line in enumerate(lines) if any(turn in line for turn in turns)), len(lines) - 1]
    kept: dict[int, str] = {}
    for i in dict.fromkeys([*wanted, *range(len(lines))]):
        if word_count(lines[i]) <= most and (i in wanted or i - 1 in kept):
            kept[i] = lines[i]
            most -= word_count(lines[i])
        elif not kept:
            return quoted(f"{opening_words(lines[i], most)}…", sentence=True)
    return quoted(" ".join(kept[i] if i == 0 or i - 1 in kept else f"… {kept[i]}" for i in sorted(kept)), sentence=True)
