"""The phrase card, and the example on it that is nearest to a line."""

import re

from rapidfuzz import fuzz, utils

from companion.nlu.grammar.notation import grammar
from companion.rules.state import State

_LIKE_ENOUGH = 150  # of 200
_EXAMPLE_DEITY = "Ren "
_EXAMPLE_GODS = ("Okami", "Xochi", "Vael")
_PREAMBLE = """\
Nobody needs to learn these: say “**Scribe**”, then what you are doing, in your own words. Phrases in *italics* need no
wake word while they are awaited, and nor do answers or typed lines. `companion phrases` prints this card."""


def for_this_table(example: str, state: State) -> str:
    gods = state.gods
    return re.sub("|".join(_EXAMPLE_GODS), lambda name: gods[_EXAMPLE_GODS.index(name[0]) % len(gods)].name, example)


def nearest_phrase(text: str, state: State) -> str:
    """Returns the example most like a text, with this table's gods, or nothing if none is near."""
    lines = (line for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples))
    examples = [for_this_table(line, state) for line in lines if not line.startswith(_EXAMPLE_DEITY)]

    said = utils.default_process(text[:200])

    def likeness(example: str) -> float:
        words = utils.default_process(example)
        return fuzz.ratio(said, words) + fuzz.token_set_ratio(said, words)

    nearest = max(examples, key=likeness)
    return nearest if likeness(nearest) >= _LIKE_ENOUGH else ""


def phrase_card() -> str:
    """Returns the card as Markdown, for one printed page."""
    rows: dict[str, list[str]] = {}
    for phrase in grammar().phrases:
        if phrase.card:
            rows.setdefault(phrase.to, []).extend(f"*{line}*" if phrase.reply else line for line in phrase.card)
    return "\n".join(
        [
            "# Phrase card",
            "",
            _PREAMBLE,
            "",
            "| to | say |",
            "|---|---|",
            *(f"| {to} | {' · '.join(lines)} |" for to, lines in rows.items()),
            "",
        ]
    )
