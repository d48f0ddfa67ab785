"""What the table's stories say of each subject, in pieces that can be read alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from companion.english.tokens import sentences
from companion.lore.codex import Codex, grouped
from companion.lore.wording.lines import Key, Line, Link, plain, shortened
from companion.lore.wording.pages import effect, flaw
from companion.store import lore_records as r

_STORIES = ("myth", "origin", "deed", "note", "telling")
_PRONOUN = re.compile(r"(?i)(?:(?:and|but|so|then|when|now),? )?(?:s?he|they|it|that['’]s)\b")
_POSSESSIVE = re.compile(r"(?i)(?:(?:and|but|so) )?(?:his|her|its|their)\b")
_LONGEST = 340  # characters


class Quote(NamedTuple):
    """A sentence, with those after it that lean on it by a pronoun. ``names`` are in the order spoken."""

    text: str
    names: tuple[Key, ...]
    passage: r.Passage


def _leans(codex: Codex, said: str) -> bool:
    """Whether a sentence needs the one before it. "Her brother Tobin hates the College" does not."""
    return bool(_PRONOUN.match(said) or (_POSSESSIVE.match(said) and not codex.names.named_in(said)))


def _pieces(codex: Codex, text: str) -> Iterator[str]:
    """A sentence that leans on another, and has no room beside it, is left out."""
    piece, lost = "", False
    for said in map(str.strip, sentences(text)):
        if not piece or not (_leans(codex, said) or " " not in said):
            yield from [piece] if piece else ()
            piece, lost = said, False
        elif not (lost := lost or len(piece) + len(said) >= _LONGEST):
            piece += f" {said}"
    yield from [piece] if piece else ()


def all_quotes(codex: Codex) -> list[Quote]:
    """Oldest first. Use through ``Codex.once``."""
    quotes = []
    for passage in sorted(codex.passages, key=lambda passage: passage.order):
        for text in _pieces(codex, passage.text) if passage.kind in _STORIES else ():
            text = shortened(text, _LONGEST)
            names = tuple(link.key for link in codex.names.named_in(text, any_case=passage.kind == "telling"))
            quotes.append(Quote(text, names, passage))
    return quotes


def _by_name(codex: Codex) -> dict[Key, list[Quote]]:
    return grouped(codex.once(all_quotes), lambda quote: quote.names)


def naming(codex: Codex, *subjects: Key) -> list[Quote]:
    """The quotes that name any of these, oldest first."""
    found = {id(quote): quote for key in subjects for quote in codex.once(_by_name).get(key, ())}
    return sorted(found.values(), key=lambda quote: quote.passage.order)


def linked(codex: Codex, text: str) -> Line:
    """The words as they are, with each name in them as a link."""
    line: Line = []
    at = 0
    for start, end, link in codex.names.spans(text):
        line += [text[at:start], Link(link.what, link.id, text[start:end])]
        at = end
    return [part for part in (*line, text[at:]) if part]


def in_quotes(codex: Codex, text: str) -> Line:
    return ["“", *linked(codex, text.removesuffix(".")), "”"]


def cited(codex: Codex, quote: Quote) -> Line:
    """With its date or, since a myth's "I" is a god, with its teller."""
    passage, year = quote.passage, codex.year_at(quote.passage.order)
    date = f"year {year:,}" if year else f"era {passage.era}"
    source = f"{passage.god}'s myth" if passage.kind == "myth" and passage.god else date
    return [*in_quotes(codex, quote.text), f" ({source})"]


def described(codex: Codex, thing: r.Thing) -> Line:
    """What a thing is or does, as it was said. Failing that, a quote that is first of all about it, or nothing."""
    if said := effect(codex, thing):
        return linked(codex, said)
    key: Key = ("thing", thing.id)
    about = (x for x in naming(codex, key) if next(name for name in x.names if name[0] == "thing") == key)
    own = (x for x in about if thing.maker_role == "history" or thing.id in x.passage.thing_ids)
    return in_quotes(codex, quote.text) if (quote := next(own, None)) else []


def told_flaw(codex: Codex, thing: r.Thing) -> str:
    """Empty if points were given for a flaw, but no words of the table's say what it is."""
    return thing.flaw or (words if (words := flaw(codex, thing)).startswith("“") else "")


class Quoter:
    """Hands out each quote once, so that a section does not repeat itself."""

    def __init__(self, codex: Codex) -> None:
        self._codex = codex
        self._used: set[str] = set()

    def described(self, thing: r.Thing) -> Line:
        line = described(self._codex, thing)
        self._used.add(plain(line).strip("“”"))
        return line

    def latest(self, quotes: Iterable[Quote], most: int) -> list[Line]:
        fresh = list({x.text: x for x in quotes if x.text.removesuffix(".") not in self._used}.values())[-most:]
        self._used.update(quote.text.removesuffix(".") for quote in fresh)
        return [cited(self._codex, quote) for quote in fresh]
