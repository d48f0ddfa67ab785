"""Suggestions without an LLM: from a myth's length, what it plainly says, and this table's earlier awards."""

from bisect import bisect_right

from companion.advisor.case import Case, Told
from companion.advisor.reading import Find, read_myth
from companion.advisor.reading.lines import LONGEST_QUOTE, lines_of
from companion.advisor.sentences import opening_words, sentences, without_lead_in, word_count
from companion.rules.decide.awards import GOD_SLAYING
from companion.shipped import load_book
from companion.store.entries import Suggestion

_LENGTHS = (36, 65, 100, 190, 280)  # the words at which a creation myth earns one more than 2


def plain_suggestions(case: Case) -> tuple[Suggestion, ...]:
    myth = case.myth
    finds = {award: find for award, find in _finds(myth).items() if award in case.open_awards}
    if case.beaten and "slaying" in case.open_awards:
        points = max(1, min(10, sum(strength for _, strength in case.beaten) // 2))
        found = finds.get("slaying") or Find("slaying", points, _line_about(myth, [name for name, _ in case.beaten]))
        finds["slaying"] = found._replace(points=max(points, found.points))
    elif case.paid_for_slaying:
        finds.pop("slaying", None)
    if not finds and "god story" in case.open_awards:
        finds["god story"] = _glimpse(myth)
    return tuple(
        Suggestion(award, _as_this_table_gives(find, case), find.quote, "plain", find.deity)
        for award in load_book().awards
        if (find := finds.get(award))
    )


def _finds(myth: Told) -> dict[str, Find]:
    points = 2 + bisect_right(_LENGTHS, word_count(myth.text))
    creation = Find("creation myth", points, _line_about(myth, list(myth.made)))
    return {find.award: find for find in (creation, *read_myth(myth.text, myth.teller, myth.others, myth.kind))}


def _glimpse(myth: Told) -> Find:
    """A god that made nothing, and tells of nothing else, still shows something of itself."""
    return Find("god story", 1 + bisect_right(_LENGTHS, word_count(myth.text)), _line_about(myth, []))


def _line_about(myth: Told, names: list[str]) -> str:
    lines = [without_lead_in(line.said) for line in lines_of(myth.text, myth.teller)] or sentences(myth.text)
    keys = [name.casefold().removeprefix("the ") for name in names]
    full = [line for line in lines if word_count(line) > 4] or lines
    return opening_words(next((s for s in full if any(k in s.casefold() for k in keys)), full[0]), LONGEST_QUOTE)


def _as_this_table_gives(find: Find, case: Case) -> int:
    """Moves an amount as the GM moved those of earlier myths. Changed, recent and like ones count most."""
    total = weights = 0.0
    precedents = [p for p in case.precedents if p.award == find.award]
    for age, precedent in enumerate(precedents):
        earlier = _finds(precedent.myth).get(find.award)
        if not earlier and precedent.offer and precedent.offer.source == "plain" and find.award == "god story":
            earlier = _glimpse(precedent.myth)
        if earlier and precedent.given is not None:
            # A cut is taken in proportion, so that halving a great award does not wipe out a small one.
            change = (precedent.given - earlier.points) * (
                min(1, find.points / earlier.points) if precedent.given < earlier.points else 1
            )
            weight = (3 if precedent.overruled else 1) * 0.7**age / (1 + abs(earlier.points - find.points))
            total, weights = total + change * weight, weights + weight
    award = load_book().awards[find.award]
    most = GOD_SLAYING - 1 if find.award == "slaying" else award.most
    return max(award.least, min(most, round(find.points + (total / weights if weights else 0))))
