"""The names in a story, and which of them a pronoun or a short name stands for."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from companion.english.inflection import is_small
from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.english.wording import is_plural
from companion.nlu.context import Context
from companion.nlu.lexicon.sorts import sort_of
from companion.nlu.resolve.references import piece_named
from companion.rules.pieces import PEOPLES, Thing

Sort = Literal["person", "group", "place", "thing", "god", "event"]

_WORD = r"[^\W\d_a-z][^\W\d_]*(?:-[^\W\d_]+)*"
_NAME = re.compile(rf"(?<![\w'’-])(?:[Tt]he )?{_WORD}(?:(?: of the | of | the |['’]s? | ){_WORD})*")
_OPENS = re.compile(r"""(?:^|[.!?]["”']?\s+)["“]?$""")
_BY_ENTRY: dict[str, Sort] = {
    "settlement": "place", "region": "place", "person": "person", "group": "group", "event": "event",
}  # fmt: skip
# What each pronoun can stand for.
_PRONOUNS: dict[str, tuple[Sort, ...]] = {
    **dict.fromkeys(("he", "she", "him", "her", "his", "who"), ("person", "god")),
    **dict.fromkeys(("they", "them", "their"), ("group",)),
    **dict.fromkeys(("it", "its", "which", "that"), ("place", "group", "thing", "person")),
    **dict.fromkeys(("there", "where"), ("place",)),
}


class Named(NamedTuple):
    """A name at one place in the story. ``sort`` is empty while nothing tells it."""

    start: int
    end: int
    name: str  # whole, as it was first given or as the game has it
    sort: Sort | Literal[""]
    is_beast: bool = False  # a monster or animal, which may be "it"


def is_pronoun(word: str) -> bool:
    return word in _PRONOUNS


def _sort_of_thing(thing: Thing) -> Sort:
    if thing.entry:
        return _BY_ENTRY[thing.entry]
    return "group" if thing.kind in PEOPLES else "person" if thing.is_living else "place" if thing.is_place else "thing"


def _sort_by_words(name: str, before: str, after: str) -> Sort | Literal[""]:
    """By the noun that introduces or follows a name, or else by a telling word in it."""
    introduced = re.search(r"(\w+)(?: called| named| of|,) $", before)
    apposed = re.match(r"(?:,| is| was) an? (?:\w+ )??(\w+)(?:[,.]| (?:in|on|of|who|that)\b)", after)
    own = words_of(bare(name).partition(" of ")[0])
    telling = own[-1:] * (name != bare(name)) + own[:1] * (len(own) > 1)
    for noun in (*(found[1] for found in (introduced, apposed) if found and found[1].islower()), *telling):
        if sort := sort_of(noun):
            return "group" if sort[1] == "person" and is_plural(name) else _BY_ENTRY[sort[1]]
    return "group" if is_plural(name) and name != bare(name) else ""


def _spans(text: str, slotted: Collection[int], context: Context) -> Iterator[tuple[int, int]]:
    """A sentence's first word has a capital anyway. It counts if it is known, tagged, or has one elsewhere too."""
    for found in _NAME.finditer(text):
        start, end = found.span()
        while start < end:
            said, first = text[start:end], re.split(r"[ '’]", text[start:end])[0]
            is_article = first.lower() == "the" and said != first
            if piece_named(said, context) or is_article or not (is_small(first.lower()) or _OPENS.search(text[:start])):
                break
            if not is_small(first.lower()) and (start in slotted or re.search(rf"[\w,] {re.escape(first)}\b", text)):
                break
            start += len(first) + 1
        if start < end and text[start:end] not in ("I", "s") and not text[start:end].islower():
            yield start, end


def names_in(text: str, slotted: Collection[int], context: Context) -> list[Named]:
    """Returns the names in order. ``slotted`` are the places at which the tagger found a party to begin."""
    found: list[Named] = []
    for start, end in _spans(text, slotted, context):
        said = re.sub("^The ", "the ", text[start:end])
        own = set(words_of(bare(said)))
        if piece := piece_named(said, context):
            thing = context.state.things[piece.id] if piece.what == "thing" else None
            sort = _sort_of_thing(thing) if thing else "god"
            beast = bool(thing and thing.kind in ("monster", "animal"))
            found.append(Named(start, end, context.state.name_of(piece), sort, beast))
        elif fuller := next((x for x in found if own <= set(words_of(x.name.partition(" of the ")[0]))), None):
            found.append(fuller._replace(start=start, end=end))
        else:
            found.append(Named(start, end, said, _sort_by_words(said, text[:start], text[end:])))
    return found


def antecedent(
    words: str, at: int, names: Sequence[Named], sorts: Collection[Sort], others: Collection[str] = ()
) -> Named | None:
    """Returns the last name before ``at`` that the words can stand for, of one of these sorts and not among ``others``.

    The words are a pronoun, a part of a name ("the republic"), or nothing for a party that was left unsaid.
    """
    said = words_of(bare(words))
    earlier = [x for x in reversed(names) if x.end <= at and x.name not in others]
    if said and not is_pronoun(said[0]):
        return next((x for x in earlier if set(said) <= set(words_of(x.name))), None)
    pronoun = said[0] if said else ""
    allowed = {*sorts} & {*_PRONOUNS.get(pronoun, sorts)}

    def fits(name: Named) -> bool:
        if pronoun in ("it", "its") and (name.sort == "group" or name.sort == "person"):
            return name.sort in allowed and (name.is_beast or (name.sort == "group" and not is_plural(name.name)))
        if name.sort:
            return name.sort in allowed
        has_an_article = name.name != bare(name.name)
        return bool(allowed - {"thing", "god"}) and (has_an_article or allowed != {"group"})

    return next(filter(fits, earlier), None)
