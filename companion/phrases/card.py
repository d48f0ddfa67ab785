"""Help, the nearest phrase and the printed card, all from the grammar."""

import re

from rapidfuzz import fuzz, process, utils

from companion.phrases.grammar import grammar
from companion.rules.state import State

_LIKE_ENOUGH = 80  # of 200
_EXAMPLE_GODS = ("Okami", "Xochi", "Vael")


def for_this_table(example: str, state: State) -> str:
    gods = state.gods
    return re.sub("|".join(_EXAMPLE_GODS), lambda name: gods[_EXAMPLE_GODS.index(name[0]) % len(gods)].name, example)


def nearest_phrase(text: str, state: State) -> str:
    examples = [
        for_this_table(line, state) for phrase in grammar().phrases for line in (*phrase.card, *phrase.examples)
    ]

    def likeness(said: str, example: str, **_: object) -> float:
        return fuzz.ratio(said, example) + fuzz.token_set_ratio(said, example)

    found = process.extractOne(text[:200], examples, scorer=likeness, processor=utils.default_process)
    return found[0] if found and found[1] >= _LIKE_ENOUGH else "help"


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
            "Begin with the wake word: “**Scribe**, Okami rests.” Phrases in *italics* need none while they are awaited,",
            "and nor do answers to the companion's questions. Typed lines never do. `companion phrases` prints this card.",
            "",
            "| to | say |",
            "|---|---|",
            *(f"| {to} | {' · '.join(lines)} |" for to, lines in rows.items()),
            "",
        ]
    )
