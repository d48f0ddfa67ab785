"""The names in a story: each one whole, with the sort of thing that it names."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from companion.english.inflection import is_small
from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.english.wording import is_plural
from companion.nlu.context import Context
from companion.nlu.frames import Slot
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
_INTRODUCED = re.compile(r"(\w+)(?: called| named| of|,) $")
_APPOSED = re.compile(r"(?:,| is| was) an? (?:\w+ )??(\w+)(?:[,.]| (?:in|on|of|who|that)\b)")
_BESIDE = 12  # characters between a name and the noun that the tagger marked for it


class Named(NamedTuple):
    """A name at one place in the story. ``sort`` is empty while nothing tells it."""

    start: int
    end: int
    name: str  # whole, as it was first given or as the game has it
    sort: Sort | Literal[""]
    noun: str = ""  # what the story says a new name is: "town"


def _sort_of_thing(thing: Thing) -> Sort:
    if thing.entry:
        return _BY_ENTRY[thing.entry]
    return "group" if thing.kind in PEOPLES else "person" if thing.is_living else "place" if thing.is_place else "thing"


def _noun_for(start: int, end: int, text: str, nouns: Sequence[Slot]) -> str:
    """The noun that introduces or follows a name, if it is one that tells a sort."""
    tagged = (noun.words for noun in nouns if 0 <= max(start - noun.end, noun.start - end) <= _BESIDE)
    beside = (found[1] for found in (_INTRODUCED.search(text[:start]), _APPOSED.match(text, end)) if found)
    fitting = (
        noun for noun in (*beside, *tagged) if noun.islower() and (is_plural(text[start:end]) or not is_plural(noun))
    )
    return next((noun for noun in fitting if sort_of(noun.split()[-1])), "")


def _sort_by_words(name: str, noun: str) -> Sort | Literal[""]:
    """By a name's noun, or else by a telling word in it."""
    own = words_of(bare(name).partition(" of ")[0])
    telling = own[-1:] * (name != bare(name)) + own[:1] * (len(own) > 1)
    for word in (*noun.split()[-1:], *telling):
        if sort := sort_of(word):
            return "group" if sort[1] == "person" and is_plural(name) else _BY_ENTRY[sort[1]]
    return ""


def _spans(text: str, pointed: Collection[int], context: Context) -> Iterator[tuple[int, int]]:
    """A sentence's first word has a capital anyway. It counts if it is known, pointed at, or has one elsewhere too."""
    for found in _NAME.finditer(text):
        start, end = found.span()
        while start < end:
            said, first = text[start:end], re.split(r"[ '’]", text[start:end])[0]
            is_article = first.lower() == "the" and said != first
            if piece_named(said, context) or is_article or not (is_small(first.lower()) or _OPENS.search(text[:start])):
                break
            if not is_small(first.lower()) and (start in pointed or re.search(rf"[\w,] {re.escape(first)}\b", text)):
                break
            start += len(first) + 1
        if start < end and text[start:end] not in ("I", "s") and not text[start:end].islower():
            yield start, end


def names_in(text: str, pointed: Collection[int], nouns: Sequence[Slot], context: Context) -> list[Named]:
    """Returns the names in order. ``pointed`` are the places of words that the tagger takes for parties' names."""
    found: list[Named] = []
    for start, end in _spans(text, pointed, context):
        said = re.sub("^The ", "the ", text[start:end])
        own = set(words_of(bare(said)))
        if piece := piece_named(said, context):
            sort = _sort_of_thing(context.state.things[piece.id]) if piece.what == "thing" else "god"
            found.append(Named(start, end, context.state.name_of(piece), sort))
        elif fuller := next((x for x in found if own <= set(words_of(x.name.partition(" of the ")[0]))), None):
            found.append(fuller._replace(start=start, end=end))
        else:
            noun = _noun_for(start, end, text, nouns)
            found.append(Named(start, end, said, _sort_by_words(said, noun), noun))
    return found
