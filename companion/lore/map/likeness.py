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
_AFTER_THE_HEAD = re.compile(
    r"\b(?:of|in|on|at|to|with|that|which|who|where|from|by|under|over|beyond|near|around|round|between|beside|beneath"
    r"|below|above|across|along|through|off|called|named|full|covered|surrounding|surrounded|made)\b|[.;:]"
)
_DENIED = re.compile(r"\b(?:no|not|nor|never|without)(?: (?:a|an|any|one|single))* \w+(?: or \w+)?")
_TITLES = ("mount", "lake", "river", "isle", "fort", "port")  # these come first in a name
_HEIGHTS = ("mountains", "hills", "volcanoes")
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


def _heads(phrase: str) -> list[str]:
    """The last word of each part before any qualifying clause: "a cold, grey ocean that..." has "cold" and "ocean"."""
    parts = re.split(r",|\band\b|\bbut\b", _AFTER_THE_HEAD.split(phrase.lower())[0])
    return [word for part in parts for word in _words(part)[-1:]]


def words_of_place(thing: r.Thing, which: str, more: str = "") -> re.Match[str] | None:
    """Looks in its own words, and in ``more``, for one of the patterns under [places]."""
    texts = {"harbour": (_first_name(thing),), "mouth": (_first_name(thing), _description(thing))}  # "Eelmouth"
    said = ". ".join((thing.noun, *texts.get(which, (_description(thing),))))
    return re.search(_data()["places"][which], f"{said}. {more}".lower())


def is_happening(thing: r.Thing) -> bool:
    """Whether it is an event, or is called a war or a treaty and is not known to be a place."""
    if thing.entry == "event":
        return True
    head = _heads(thing.noun or _first_name(thing))[-1:]
    return thing.entry in ("person", "group") and bool({*head} & {*_data()["happenings"].split()})


def form_of(thing: r.Thing) -> str:
    """Returns the form that a thing takes on the map.

    The head word of the table's noun for it, its description or its name decides; failing those, any of their words.
    A thing of no kind goes by head words alone, so that "the Fear of Mountains" is no range.
    Empty if the words say nothing.
    """
    allowed, forms = kind_of(thing).forms, _forms()
    noun, description, name = phrases = thing.noun, _description(thing), _first_name(thing)
    homonyms = _data()["homonyms"].split()
    called = [(forms.get(word), noun) for word in _heads(noun)]
    heads = sorted(_heads(description), key=lambda word: word in homonyms)  # "a deep, cold lake"
    called += [(forms.get(word), description) for word in heads if len(heads) == 1 or word not in homonyms]
    called += [(forms.get(word), name) for word in _words(name)[:1] if word in _TITLES]
    called += [(_ending(word, forms), name) for word in _heads(name)[-1:]]
    found = ["land" if form == "sea" and _is_dry(phrase) else form for form, phrase in called]
    if "sea" in allowed and "sea" in found:
        stated = [form for form, phrase in called if form not in (None, "land") and phrase is not name]
        if stated[:1] not in ([], ["sea"]):  # "a desert" called the Sunless Sea
            found = [form for form in found if form != "sea"]
        elif "lake" in allowed and re.search(r"\b(inland|landlocked)\b", " ".join(phrases).lower()):
            return "lake"
    if thing.kind or thing.entry:
        mentioned = [forms.get(word) for phrase in phrases for word in _words(phrase)[:8] if word != "way"]
        found += [form for form in mentioned if form != "sea" or "serpent" in allowed]  # much is said to be by the sea
    if thing.kind == "land":
        found = [form for form in found if form != "land"]
    elif "sea" in found and "serpent" in allowed and thing.kind:
        found.insert(0, "serpent")
    return next((form for form in found if form and form in allowed), "")


def _is_dry(sea: str) -> bool:
    dry = "|".join(_data()["dry"].split())
    return bool(re.search(rf"\b({dry}) (sea|ocean)|(sea|ocean) of (\w+ )?({dry})\b", sea.lower()))


def form_in_myth(thing: r.Thing, myth: str) -> str:
    """What a place or a heavenly body is most often called in the myth of its making, if anything."""
    if thing.kind not in ("land", "landmark", "ecosystem", "heavenly body"):
        return ""
    allowed = {*kind_of(thing).forms} - {"land", "sea", "region"}  # a myth speaks of these whatever it is about
    called = Counter(form for form in _forms_in(myth) if form in allowed)
    return called.most_common(1)[0][0] if called else ""


def figure_of(thing: r.Thing, form: str) -> str:
    """Returns a closer drawing for a thing than its form's own, such as a spider for a monster, or nothing."""
    if not (figures := _figures().get(form)):
        return ""
    words = (word for phrase in (thing.noun, _description(thing), _first_name(thing)) for word in _words(phrase)[:8])
    return next(filter(None, (_ending(word, figures) for word in words)), "")


def covers_of(thing: r.Thing, myths: Iterable[str]) -> tuple[str, ...]:
    """What grows or rises on a land, the chief first, and then its waters.

    Its noun and description decide; failing those its name, and failing that its myths. Any of them may add heights.
    """
    forms, name = _forms(), _words(_first_name(thing))
    parts = [word[:n] for word in name for n in range(3, len(word) - 2)]
    sources: list[Iterable[str | None]] = [
        [forms.get(word) for word in (*_words(thing.noun) * 9, *_words(_description(thing)))],
        [*(_ending(word, forms) for word in name), *map(forms.get, parts)],
        [form for myth in myths for form in _forms_in(myth)],
    ]
    counts = [Counter(_AS_COVER.get(form, form) for form in found if form) for found in sources]
    covers: list[str] = []
    for count in counts:
        covers += [form for form, _ in count.most_common() if form in (_HEIGHTS if covers else world.COVERS)]
    waters = (water for water in ("river", "lake") if any(water in count for count in counts))
    return (*list(dict.fromkeys(covers))[:3], *waters)
