"""Suggestions without an LLM: from a myth's length, what its sentences say, and this table's earlier awards."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from companion.advisor.reading import read_myth, weigh
from companion.advisor.reading.lines import LONGEST_QUOTE, lines_of, new_name
from companion.advisor.sentences import opening_words, word_count
from companion.advisor.suggestions.case import Case, Precedent, Told
from companion.config.book import load_book
from companion.rules.decide.awards import GOD_SLAYING
from companion.store.entries import Suggestion

_LENGTHS = (36, 90, 160, 260, 360)  # the words at which a creation myth earns one more than 2
_LEANING = 0.04  # of a score, for each recent award that the GM dismissed, or gave unprompted


def plain_suggestions(case: Case, encoder: Path | None = None) -> tuple[Suggestion, ...]:
    """By meaning with the encoder, which takes a moment; else by words, at once."""
    myth, book = case.myth, load_book()
    finds = read_myth(myth.text, myth.teller, myth.kind, encoder)
    quotes = {award: find.quote for award, find in finds.items() if find.margin + _leaning(award, case) > 0}
    quotes["creation myth"] = _line_about(myth, myth.made)
    if myth.kind in ("curse", "prophecy"):  # the harm that it tells of is what was bought
        quotes.pop("flawed creation", None)
    if case.beaten:
        quotes.setdefault("slaying", _line_about(myth, [name for name, _ in case.beaten]))
    elif case.paid_for_slaying:
        quotes.pop("slaying", None)
    if not quotes.keys() & case.open_awards:  # a god that made nothing still shows something of itself
        quotes["god story"] = finds["god story"].quote if finds else _line_about(myth, ())

    def suggestion(award: str, quote: str) -> Suggestion:
        points = _by_the_book(award, quote, myth, encoder)
        if award == "slaying" and case.beaten:
            points = max(points, min(10, sum(strength for _, strength in case.beaten) // 2))
        known = (myth.teller, *myth.others, *myth.made)
        deity = new_name(myth.text, quote, known) if award == "new deity" else ""
        return Suggestion(award, _as_this_table_gives(award, points, case, encoder), quote, "plain", deity)

    return tuple(suggestion(award, quotes[award]) for award in book.awards if award in quotes.keys() & case.open_awards)


def points_for_length(text: str) -> int:
    """What the book's guide gives a creation myth of this length."""
    return 2 + bisect_right(_LENGTHS, word_count(text))


def _by_the_book(award: str, quote: str, myth: Told, encoder: Path | None) -> int:
    return points_for_length(myth.text) if award == "creation myth" else weigh(award, quote, myth.teller, encoder)


def _line_about(myth: Told, names: Sequence[str]) -> str:
    lines = lines_of(myth.text) or [opening_words(myth.text, LONGEST_QUOTE)]
    keys = [name.casefold().removeprefix("the ") for name in names]
    full = [line for line in lines if word_count(line) > 4] or lines
    return next((line for line in full if any(key in line.casefold() for key in keys)), full[0])


def _precedents(award: str, case: Case) -> list[Precedent]:
    return [precedent for precedent in case.precedents if precedent.award == award]


def _leaning(award: str, case: Case) -> float:
    """An award that the GM keeps dismissing needs a clearer case, and one that the GM keeps adding needs less."""
    return _LEANING * sum(-1 if p.given is None else int(p.offer is None) for p in _precedents(award, case))


def _as_this_table_gives(award: str, points: int, case: Case, encoder: Path | None) -> int:
    """Moves an amount as the GM moved those of earlier myths. Changed, recent and like ones count most."""
    kind = load_book().awards[award].spanning(case.house_ranges.get(award))
    points = kind.nearest(points)
    total = weights = 0.0
    for age, precedent in enumerate(_precedents(award, case)):
        if precedent.given is None or not (precedent.offer or award == "creation myth"):
            continue
        quote = precedent.offer.quote if precedent.offer else ""
        earlier = max(1, kind.nearest(_by_the_book(award, quote, precedent.myth, encoder)))
        # A cut is taken in proportion, so that halving a great award does not wipe out a small one.
        change = (precedent.given - earlier) * (min(1, points / earlier) if precedent.given < earlier else 1)
        weight = (3 if precedent.overruled else 1) * 0.7**age / (1 + abs(earlier - points))
        total, weights = total + change * weight, weights + weight
    moved = kind.nearest(round(points + (total / weights if weights else 0)))
    return moved - 1 if (award, moved) == ("slaying", GOD_SLAYING) else moved
