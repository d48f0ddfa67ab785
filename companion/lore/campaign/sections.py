"""The form that the primer and the campaign take, so that the book, the notes and Foundry all say the same."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from companion.lore.wording.lines import Line, Link, listing, plain, stopped
from companion.lore.wording.pages import Fact, sentence

Rows = Mapping[str, Sequence[Line | Link]]  # the items of each fact, by its label


class Entry(NamedTuple):
    """One subject. ``label`` says what it is, and ``question`` is a stock one for the GM to answer."""

    title: Line
    label: str = ""
    text: Sequence[Line] = ()  # paragraphs
    facts: Sequence[Fact] = ()
    question: str = ""


class Rumour(NamedTuple):
    faces: str  # of the table's die: one, or a range
    belief: Line
    truth: Line
    source: str


class Section(NamedTuple):
    """A titled part of the primer or the campaign.

    ``key`` never changes, as links and Foundry's ids are made from it. ``die`` is for the rumours.
    """

    key: str
    title: str
    lead: str = ""
    text: Sequence[Line] = ()
    entries: Sequence[Entry] = ()
    rumours: Sequence[Rumour] = ()
    die: int = 0


def filled(sections: Iterable[Section]) -> list[Section]:
    return [section for section in sections if section.text or section.entries or section.rumours]


def full_sentence(line: Line) -> Line:
    """The line with a capital, inside any opening quotation mark, and a closing stop."""
    parts, words = [part for part in line if part], plain(line)
    opening = parts[:1] if parts[0] == "“" and len(parts) > 1 else []
    return [*opening, *sentence(parts[len(opening) :]), stopped(words)[len(words) :]]


def facts_of(rows: Rows) -> list[Fact]:
    """A fact for each row that has anything, or for each of its quotations. Nothing is said twice in a row."""
    facts: list[Fact] = []
    for label, items in rows.items():
        lines: list[Line] = [[item] if isinstance(item, Link) else item for item in items]
        unique = list({plain(line): line for line in lines if plain(line)}.values())
        if any(plain(line).startswith("“") for line in unique):
            facts += (Fact(label, sentence(line)) for line in unique)
        elif unique:
            facts.append(Fact(label, sentence(listing(unique))))
    return facts
