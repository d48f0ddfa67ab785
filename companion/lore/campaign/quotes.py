"""What the table's stories say of each subject, in pieces that can be read alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from companion.english.tense import Tense
from companion.english.tokens import sentences
from companion.lore.codex import Codex, grouped, keys
from companion.lore.wording.events import goal_doer, retell
from companion.lore.wording.lines import Key, Line, Link, plain, shortened
from companion.lore.wording.pages import effect, flaw
from companion.rules.commands import Side
from companion.store import lore_records as r

_STORIES = ("myth", "origin", "deed", "note", "telling")
_PRONOUN = re.compile(r"(?i)(?:(?:and|but|so|then|when|now),? )?(?:s?he|they|it|that(?:['’]s| is)|this is why)\b")
_POSSESSIVE = re.compile(r"(?i)(?:(?:and|but|so) )?(?:his|her|its|their)\b")
_EARLY = 32  # characters: a sentence that names something later than this is seldom about it
_LONGEST, _LONGEST_OPENING = 340, 280  # characters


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
    """Returns the quotable pieces of every story, oldest first. Call it through ``Codex.once``."""
    quotes = []
    for passage in sorted(codex.passages, key=lambda passage: passage.order):
        for text in _pieces(codex, passage.text) if passage.kind in _STORIES else ():
            text = shortened(text, _LONGEST)
            names = tuple(link.key for link in codex.names.named_in(text, any_case=passage.kind == "telling"))
            noted = keys("thing", *passage.thing_ids) if passage.kind == "note" else []
            quotes.append(Quote(text, tuple(dict.fromkeys((*names, *noted))), passage))
    return quotes


def _by_name(codex: Codex) -> dict[Key, list[Quote]]:
    return grouped(codex.once(all_quotes), lambda quote: quote.names)


def naming(codex: Codex, *subjects: Key) -> list[Quote]:
    """The quotes that name any of these, oldest first."""
    found = {id(quote): quote for key in subjects for quote in codex.once(_by_name).get(key, ())}
    return sorted(found.values(), key=lambda quote: quote.passage.order)


def leading(codex: Codex, key: Key) -> list[Quote]:
    """The quotes that are plainly about a subject: notes on it, and those whose first sentence names it."""

    def leads(quote: Quote) -> bool:
        named = codex.names.named_in(sentences(quote.text)[0], any_case=True)
        return quote.passage.kind == "note" or key in (link.key for link in named)

    return [quote for quote in naming(codex, key) if leads(quote)]


def _by_subject(codex: Codex) -> dict[int, list[Quote]]:
    return grouped(codex.once(all_quotes), lambda x: x.passage.thing_ids if x.passage.kind == "myth" else ())


def own_myth(codex: Codex, thing: r.Thing) -> list[Quote]:
    """The quotes from the myths of its making, without any that tells of its flaw."""
    flawed = told_flaw(codex, thing).strip("“”")
    return [x for x in codex.once(_by_subject).get(thing.id, ()) if not (flawed and flawed in x.text)]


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


def goal_told(codex: Codex, roll: r.Roll, side: Side, tense: Tense = "past") -> Line:
    """A goal as a thing that happened or, if its grammar is in doubt, quoted, after whatever its "it" stands for."""
    if told := retell(codex, roll, side, tense):
        return linked(codex, told)
    goal = (roll.god_goal if side == "god" else roll.shadow_goal) or ""
    doer = goal_doer(codex, roll, side)
    about: Line = ["of ", *linked(codex, re.sub("^The ", "the ", doer)), ": "] if not goal.startswith(doer) else []
    return [*about, *in_quotes(codex, goal)]


def cited(codex: Codex, quote: Quote) -> Line:
    """Returns a quote with its date or, since a myth's "I" is a god, with its teller."""
    passage, year = quote.passage, codex.year_at(quote.passage.order)
    date = f"year {year:,}" if year else f"era {passage.era}"
    source = f"{passage.god}'s myth" if passage.kind == "myth" and passage.god else date
    return [*in_quotes(codex, quote.text), f" ({source})"]


def myth_opening(codex: Codex, thing: r.Thing) -> Line:
    """The first sentences of its myth, up to any flaw. They are named as such, as a myth may begin far off."""
    myth = next((x for x in codex.told.get(("thing", thing.id), ()) if x.kind == "myth"), None)
    flawed, opening = told_flaw(codex, thing).strip("“”"), ""
    for said in sentences(myth.text) if myth else ():
        is_long = opening and len(opening + said) > _LONGEST_OPENING
        if is_long or (flawed and flawed in said) or said.startswith(("But ", "Yet ")):
            break
        opening += said
    words = in_quotes(codex, shortened(opening, _LONGEST_OPENING))
    return [f"{myth.god}'s myth begins: ", *words] if myth and opening else []


def described(codex: Codex, thing: r.Thing) -> Line:
    """What a thing is or does, as it was said. Failing that, a sentence that is about it, or its myth's opening."""
    if said := effect(codex, thing):
        return linked(codex, said)
    for quote in leading(codex, ("thing", thing.id)) if thing.entry else own_myth(codex, thing):
        first = sentences(quote.text)[0].strip()
        named = [(start, link.id) for start, _, link in codex.names.spans(first) if link.what == "thing"]
        if named and named[0][1] == thing.id and (named[0][0] < _EARLY or not thing.entry):
            return in_quotes(codex, first)
    return myth_opening(codex, thing)


def told_flaw(codex: Codex, thing: r.Thing) -> str:
    """Returns a thing's flaw in the table's words, or an empty string if nobody said what it is."""
    return thing.flaw or (words if (words := flaw(codex, thing)).startswith("“") else "")


class Quoter:
    """Hands out each quote once, so that a section does not repeat itself."""

    def __init__(self, codex: Codex) -> None:
        self._codex = codex
        self._used: set[str] = set()  # by how each begins, as some are given in part

    def described(self, thing: r.Thing) -> Line:
        line = described(self._codex, thing)
        self._used.add(_beginning(plain(line).rpartition("“")[2].removesuffix("”")))
        return line

    def latest(self, quotes: Iterable[Quote], most: int) -> list[Line]:
        fresh = list({x.text: x for x in quotes if _beginning(x.text) not in self._used}.values())[-most:]
        self._used.update(_beginning(quote.text) for quote in fresh)
        return [cited(self._codex, quote) for quote in fresh]


def _beginning(text: str) -> str:
    return text.partition(".")[0][:40]
