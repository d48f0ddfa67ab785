"""What a thing looks like on the map, read from what it was said to be. The words are in data/map.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from companion.picture import world
from companion.shipped import shipped
from companion.store import lore_records as r

_WORD = re.compile(r"[^\W\d_]+")
# The head of a phrase comes before these: "Sea of Tears", "a tower that scrapes the sky".
_AFTER_THE_HEAD = re.compile(r"\b(?:of|in|on|at|to|with|that|which|who|where|from|by|under|over|beyond|near)\b|[.;:]")
_DENIED = re.compile(r"\b(?:no|not|nor|never|without)(?: (?:a|an|any|one|single))* \w+(?: or \w+)?")
_AS_COVER = {"peak": "mountains", "volcano": "volcanoes", "tree": "forest"}


class Kind(NamedTuple):
    heading: str
    forms: tuple[str, ...]


@cache
def _lexicon() -> tuple[dict[str, str], dict[str, Kind]]:
    data = tomllib.loads(shipped("data", "map.toml").read_text("utf-8"))
    forms = {word: form for form, words in data["forms"].items() for word in words.split()}
    plurals = {
        re.sub("(?<![aeiou])y$", "ie", re.sub("(sh|ch|ss)$", r"\1e", word)) + "s": x for word, x in forms.items()
    }
    kinds = {
        kind: Kind(heading, tuple(form for x in names for form in (getattr(world, x) if x.isupper() else (x,))))
        for kind, (heading, *names) in data["kinds"].items()
    }
    return plurals | forms, kinds


def kind_of(thing: r.Thing) -> Kind:
    kinds = _lexicon()[1]
    return kinds.get(thing.kind or thing.entry or "", kinds[""])


def _words(text: str) -> list[str]:
    return _WORD.findall(_DENIED.sub("", text.lower()))


def _ending(word: str) -> str:
    """The form that a word names, whole or by its ending."""
    forms = _lexicon()[0]
    return next((forms[word[n:]] for n in (0, *range(3, len(word) - 3)) if word[n:] in forms), "")


def _first_name(thing: r.Thing) -> str:
    """A new name does not redraw the thing."""
    return (*thing.aliases, thing.name)[0] if thing.named else ""


def _description(thing: r.Thing) -> str:
    return thing.description or (thing.text if thing.maker_role == "past" else "")


def form_of(thing: r.Thing) -> str:
    """By the head word of the table's noun for it, its description or its name; failing those, by any of their words.

    A thing of no kind goes by head words alone, so that "the Fear of Mountains" is no range.
    """
    allowed, forms = kind_of(thing).forms, _lexicon()[0]
    name = _first_name(thing)
    phrases = [thing.noun, _description(thing), name]
    heads = [_words(_AFTER_THE_HEAD.split(phrase.lower())[0])[-1:] for phrase in phrases]
    found = [forms.get(word) for head in heads[:2] for word in head]
    found += [
        forms.get(word) for word in _words(name)[:1] if word in ("mount", "lake", "river", "isle", "fort", "port")
    ]
    found += map(_ending, heads[2])
    if thing.kind or thing.entry:
        found += [forms.get(word) for phrase in phrases for word in _words(phrase)[:8]]
    if thing.kind == "land":  # a sea only if that is all that it is called: not "the Sea of Grass"
        found = [x for x in found if x != "land" and (x != "sea" or (x in found[:2] and not covers_of(thing, ())))]
    elif "sea" in found and "serpent" in allowed and thing.kind:
        found.insert(0, "serpent")
    return next((form for form in found if form and form in allowed), allowed[0])


def covers_of(thing: r.Thing, stories: Iterable[str]) -> tuple[str, ...]:
    """What grows or rises on a land, the chief first. Its description outweighs its name, and that its myths."""
    forms, name = _lexicon()[0], _words(_first_name(thing))
    parts = [word[:n] for word in name for n in range(3, len(word) - 2)]
    weighed: list[tuple[Iterable[str | None], int]] = [
        ([forms.get(word) for word in _words(f"{thing.noun} {_description(thing)}")], 100),
        ([*map(_ending, name), *map(forms.get, parts)], 10),
        *(([forms.get(word) for word in _words(story)], 1) for story in stories),
    ]
    counts: Counter[str] = Counter()
    for found, weight in weighed:
        for form in filter(None, found):
            counts[_AS_COVER.get(form, form)] += weight
    return tuple(form for form, _ in counts.most_common() if form in world.COVERS)[:3]
