"""Suggestions without an LLM: from a myth's length, what a fitted model reads in it, and the table's habits."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from companion.advisor.sentences import opening_words, word_count
from companion.advisor.suggestions.case import Case, Told
from companion.advisor.suggestions.plain.features import STEPS, Find
from companion.advisor.suggestions.plain.habits import as_this_table_gives, leaning
from companion.advisor.suggestions.plain.lines import LONGEST_QUOTE, lines_of, new_name
from companion.config.book import load_book
from companion.store.entries import Suggestion

_LENGTHS = (36, 90, 160, 260, 360)  # the words at which a creation myth earns one more than 2
_MOST_FOR_A_CREATURE = 10


def plain_suggestions(
    case: Case, base: Path | None = None, stopped: Callable[[], bool] = lambda: False
) -> tuple[Suggestion, ...]:
    """Suggests the open awards that a myth earns.

    ``base`` is the base encoder's folder. Without it, or once ``stopped`` is true, the myth's words are not judged:
    what is left is the creation myth by its length, and the slaying of a creature that was really fought.
    """
    read = myth_reader(base, stopped)

    def by_the_book(award: str, myth: Told) -> int:
        if award == "creation myth":
            return points_for_length(myth.text)
        find = read(myth).get(award)
        return find.points if find and find.margin > 0 else STEPS[award][0]

    def suggestion(award: str, quote: str) -> Suggestion:
        myth, points = case.myth, by_the_book(award, case.myth)
        if award == "slaying" and case.beaten:
            points = max(points, min(_MOST_FOR_A_CREATURE, sum(strength for _, strength in case.beaten) // 2))
        deity = new_name(myth.text, quote, (myth.teller, *myth.others, *myth.made)) if award == "new deity" else ""
        return Suggestion(award, as_this_table_gives(award, points, case, by_the_book), quote, "plain", deity)

    quotes = _earned(case, read(case.myth))
    return tuple(suggestion(award, quotes[award]) for award in load_book().awards if award in quotes)


def myth_reader(base: Path | None, stopped: Callable[[], bool]) -> Callable[[Told], dict[str, Find]]:
    """Loads the model, which is kept only as long as the result is: myths are minutes apart, and it is large."""
    if base is None:
        return lambda _: {}
    from companion.advisor.suggestions.plain.model import load_model  # only now, as NumPy is slow to import

    model = load_model(base)
    return cache(lambda myth: model.read(myth, stopped))


def points_for_length(text: str) -> int:
    """What the book's guide gives a creation myth of this length."""
    return 2 + bisect_right(_LENGTHS, word_count(text))


def _earned(case: Case, finds: dict[str, Find]) -> dict[str, str]:
    """The quotation for each open award that is earned."""
    myth = case.myth
    quotes = {award: find.quote for award, find in finds.items() if find.margin + leaning(award, case) > 0}
    quotes["creation myth"] = _line_about(myth, myth.made)
    if myth.kind in ("curse", "prophecy"):  # the harm that it tells of is what was bought
        quotes.pop("flawed creation", None)
    if case.beaten:
        quotes.setdefault("slaying", _line_about(myth, [name for name, _ in case.beaten]))
    elif case.paid_for_slaying:
        quotes.pop("slaying", None)
    if not quotes.keys() & case.open_awards:  # a god that made nothing still shows something of itself
        quotes["god story"] = finds["god story"].quote if finds else _line_about(myth, ())
    return {award: quote for award, quote in quotes.items() if award in case.open_awards}


def _line_about(myth: Told, names: Sequence[str]) -> str:
    lines = lines_of(myth.text) or [opening_words(myth.text, LONGEST_QUOTE)]
    keys = [name.casefold().removeprefix("the ") for name in names]
    full = [line for line in lines if word_count(line) > 4] or lines
    return next((line for line in full if any(key in line.casefold() for key in keys)), full[0])
