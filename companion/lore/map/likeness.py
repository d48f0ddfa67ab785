"""What a thing looks like on the map, read from what it was said to be. The words are in data/map.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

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
def _data() -> dict[str, Any]:
    return tomllib.loads(shipped("data", "map.toml").read_text("utf-8"))


def _by_word(lists: dict[str, str]) -> dict[str, str]:
    listed = {word: name for name, words in lists.items() for word in words.split()}
    stems = {re.sub("(?<![aeiou])y$", "ie", re.sub("(sh|ch|ss)$", r"\1e", word)): x for word, x in listed.items()}
    return {f"{stem}s": name for stem, name in stems.items()} | listed


@cache
def _forms() -> dict[str, str]:
    return _by_word(_data()["forms"])


@cache
def _figures() -> dict[str, dict[str, str]]:
    return {form: _by_word(lists) for form, lists in _data()["figures"].items()}


@cache
def _kinds() -> dict[str, Kind]:
    return {
        kind: Kind(heading, tuple(form for x in names for form in (getattr(world, x) if x.isupper() else (x,))))
        for kind, (heading, *names) in _data()["kinds"].items()
    }


def kind_of(thing: r.Thing) -> Kind:
    return _kinds().get(thing.kind or thing.entry or "", _kinds()[""])


def _words(text: str) -> list[str]:
    return _WORD.findall(_DENIED.sub("", text.lower()))


def _forms_in(myth: str) -> list[str]:
    forms, homonyms = _forms(), set(_data()["homonyms"].split())
    return [forms[word] for word in _words(myth) if word in forms and word not in homonyms]


def _ending(word: str, names: dict[str, str]) -> str:
    """What a word stands for, whole or by its ending."""
    return next((names[word[n:]] for n in (0, *range(3, len(word) - 3)) if word[n:] in names), "")


def _first_name(thing: r.Thing) -> str:
    """A new name does not redraw the thing."""
    return (*thing.aliases, thing.name)[0] if thing.named else ""


def _description(thing: r.Thing) -> str:
    return thing.description or (thing.text if thing.maker_role == "past" else "")


def form_of(thing: r.Thing) -> str:
    """By the head word of the table's noun for it, its description or its name; failing those, by any of their words.

    A thing of no kind goes by head words alone, so that "the Fear of Mountains" is no range.
    Empty if the words say nothing.
    """
    allowed, forms = kind_of(thing).forms, _forms()
    name = _first_name(thing)
    phrases = [thing.noun, _description(thing), name]
    heads = [_words(_AFTER_THE_HEAD.split(phrase.lower())[0])[-1:] for phrase in phrases]
    found = [forms.get(word) for head in heads[:2] for word in head]
    found += [
        forms.get(word) for word in _words(name)[:1] if word in ("mount", "lake", "river", "isle", "fort", "port")
    ]
    found += [_ending(word, forms) for word in heads[2]]
    if thing.kind or thing.entry:
        found += [forms.get(word) for phrase in phrases for word in _words(phrase)[:8]]
    if thing.kind == "land":  # a sea only if that is all that it is called: not "the Sea of Grass"
        found = [x for x in found if x != "land" and (x != "sea" or (x in found[:2] and not covers_of(thing, ())))]
    elif "sea" in found and "serpent" in allowed and thing.kind:
        found.insert(0, "serpent")
    return next((form for form in found if form and form in allowed), "")


def form_in_myth(thing: r.Thing, myth: str) -> str:
    """What a place or a heavenly body is most often called in the myth of its making, if anything."""
    if thing.kind not in ("land", "landmark", "ecosystem", "heavenly body"):
        return ""
    allowed = {*kind_of(thing).forms} - {"land", "sea", "region"}  # a myth speaks of these whatever it is about
    called = Counter(form for form in _forms_in(myth) if form in allowed)
    return called.most_common(1)[0][0] if called else ""


def figure_of(thing: r.Thing, form: str) -> str:
    """Its drawing, if there is a likelier one than its form's: a spider among monsters, a sword among treasures."""
    if not (figures := _figures().get(form)):
        return ""
    words = (word for phrase in (thing.noun, _description(thing), _first_name(thing)) for word in _words(phrase)[:8])
    return next(filter(None, (_ending(word, figures) for word in words)), "")


def covers_of(thing: r.Thing, stories: Iterable[str]) -> tuple[str, ...]:
    """What grows or rises on a land, the chief first. Its description outweighs its name, and that its myths."""
    forms, name = _forms(), _words(_first_name(thing))
    parts = [word[:n] for word in name for n in range(3, len(word) - 2)]
    weighed: list[tuple[Iterable[str | None], int]] = [
        ([forms.get(word) for word in _words(f"{thing.noun} {_description(thing)}")], 100),
        ([*(_ending(word, forms) for word in name), *map(forms.get, parts)], 10),
        *((_forms_in(story), 1) for story in stories),
    ]
    counts: Counter[str] = Counter()
    for found, weight in weighed:
        for form in filter(None, found):
            counts[_AS_COVER.get(form, form)] += weight
    covers = [form for form, _ in counts.most_common() if form in world.COVERS][:3]
    return (*covers, *(water for water in ("river", "lake") if water in counts))
