"""The signs that a line's own words give, for and against a reading of it. They are features: none decides alone."""

import math
import re
from collections.abc import Sequence

from companion.english.phonetics import bare, code
from companion.english.tokens import words_of
from companion.language.cast import FIXED_SLOTS
from companion.language.matching import Taken
from companion.language.wake import Waking

_ALIAS = 0.3  # the least that a part of a name, a former one or a player's costs
_REPORTED = re.compile(r'\s*["“][^"”]*["”]\W*\w')  # "Scribe, undo," she said


def _worst(taken: Sequence[Taken]) -> float:
    return max((min(1, each.fill.error / max(1, len(code(each.fill.said)))) for each in taken), default=0)


def of_match(taken: Sequence[Taken]) -> dict[str, float]:
    """How well a way through the grammar fits the written words, and how much of them it accounts for."""
    fixed = [each for each in taken if not each.fill.free]
    names = [each for each in fixed if each.slot and each.slot not in FIXED_SLOTS]
    new = [len(bare(each.fill.said).split()) for each in taken if each.slot in ("name", "proper")]
    dictated = sum(len(each.fill.said.split()) for each in taken if each.slot in ("text", "rest"))
    error, size = sum(each.fill.error for each in fixed), sum(len(code(each.fill.said)) for each in fixed)
    return {
        "exact": not error,
        "misheard": math.log1p(error),
        "misheard_share": min(0.5, error / max(size, 1)),
        "misheard_word": _worst([each for each in fixed if not each.slot]),
        "misheard_value": _worst([each for each in fixed if each.slot in FIXED_SLOTS]),
        "misheard_name": _worst(names),
        "regrouped": min(3, sum(len(each.fill.heard.split()) > len(each.fill.said.split()) for each in fixed)),
        "pauses": min(3, sum(each.fill.comma for each in taken[:-1] if not each.slot)),
        "explained": math.log1p(size),
        "known_names": min(3, len(names)),
        "aliases": min(2, sum(each.fill.cost - each.fill.error > _ALIAS for each in names)),
        "values": min(3, sum(each.slot in FIXED_SLOTS for each in fixed)),
        "new_name": bool(new),
        "long_name": math.log1p(sum(max(0, words - 2) for words in new)),
        "run_on_name": any(re.search(", [a-z]", each.fill.said) for each in taken if each.slot in ("name", "proper")),
        "unmarked_name": any(each.slot == "proper" or each.label == "free" for each in taken),
        "free_words": math.log1p(min(dictated, 12)),
    }


def of_line(head: str, rest: str, woken: Waking | None) -> dict[str, float]:
    """How the stretch is addressed and punctuated."""
    call = woken.line.removesuffix(woken.command) if woken else ""
    return {
        "called": bool(woken and woken.how == "named"),
        "nearly_called": bool(woken and woken.how == "near"),
        "set_off": any(mark in call for mark in ",.:!"),
        "quoted": head.lstrip()[:1] in '"“',
        "reported": bool(_REPORTED.match(head)),
        "asking": head.rstrip().endswith("?"),
        "length": math.log1p(min(30, len(words_of(head[:400])))),
        "talk_after": bool(rest.strip()),
    }
