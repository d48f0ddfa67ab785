"""How this table's earlier awards move a plain suggestion."""

from collections.abc import Callable

from companion.advisor.suggestions.case import Case, Precedent, Told
from companion.config.book import load_book
from companion.rules.decide.awards import GOD_SLAYING

_LEANING = 0.5  # in log odds, for each recent award that the GM dismissed, or gave unprompted


def leaning(award: str, case: Case) -> float:
    """What is added to an award's margin: one that the GM keeps dismissing needs a clearer case, and the reverse."""
    return _LEANING * sum(-1 if p.given is None else int(p.offer is None) for p in _precedents(award, case))


def as_this_table_gives(award: str, points: int, case: Case, by_the_book: Callable[[str, Told], int]) -> int:
    """Moves an amount as the GM moved those of earlier myths. Changed, recent and like ones count most."""
    kind = load_book().awards[award].spanning(case.house_ranges.get(award))
    points = kind.nearest(points)
    total = weights = 0.0
    for age, precedent in enumerate(_precedents(award, case)):
        if precedent.given is None or not (precedent.offer or award == "creation myth"):
            continue
        earlier = max(1, kind.nearest(by_the_book(award, precedent.myth)))
        # A cut is taken in proportion, so that halving a great award does not wipe out a small one.
        change = (precedent.given - earlier) * (min(1, points / earlier) if precedent.given < earlier else 1)
        weight = (3 if precedent.overruled else 1) * 0.7**age / (1 + abs(earlier - points))
        total, weights = total + change * weight, weights + weight
    moved = kind.nearest(round(points + (total / weights if weights else 0)))
    return moved - 1 if (award, moved) == ("slaying", GOD_SLAYING) else moved


def _precedents(award: str, case: Case) -> list[Precedent]:
    return [precedent for precedent in case.precedents if precedent.award == award]
