"""Help, the nearest phrase and the printed card, all from the grammar."""

import re

from rapidfuzz import fuzz, process, utils

from companion.language.grammar import grammar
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


def _nearest(text: str, state: State) -> tuple[str, float]:
    lines = (line for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples))
    examples = [for_this_table(line, state) for line in lines if not line.startswith(_EXAMPLE_DEITY)]

    def likeness(said: str, example: str, **_: object) -> float:
        return fuzz.ratio(said, example) + fuzz.token_set_ratio(said, example)

    found = process.extractOne(text[:200], examples, scorer=likeness, processor=utils.default_process)
    return (found[0], found[1]) if found else ("", 0)


def nearest_phrase(text: str, state: State) -> str:
    """Empty unless it is near."""
    phrase, likeness = _nearest(text, state)
    return phrase if likeness >= _LIKE_ENOUGH else ""


def likeness_to_a_phrase(text: str, state: State) -> float:
    """From nought to one."""
    return _nearest(text, state)[1] / 200


def phrase_card() -> str:
    """Markdown for one printed page."""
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
