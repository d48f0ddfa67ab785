"""What a purchase means, whether its kind is said or an ordinary noun stands for it."""

import re

from companion.english.numbers import ORDINALS
from companion.english.tokens import words_of
from companion.language.nouns import Noun, hinted_by, is_mass, noun_in, singulars
from companion.language.orders.filled import Filled, Meaning, Several, meaning, missing, unmeant
from companion.language.orders.naming import new_name, respelt, split_names, tidy, titled
from companion.rules import commands as c
from companion.rules.history import BEARINGS, WITHIN, Direction
from companion.rules.pieces import PLACES, Thing
from companion.rules.wording import a, capital, listed

_UNNAMING = re.compile(r"(?i)^((a|an|the|some|new|brand|another|more|other|first|second|own|little bit of)\b\s*)+")
_LONGEST_COMMON_NAME = 2  # words
_UNIQUE = ("race", "organisation")  # their plurals take "the": the Elves, but Spiders


def _maker(f: Filled) -> c.Maker:
    if f.has("gm") and not f.has("deity"):
        return c.Maker("gm")
    if f.has("deity"):
        return c.Maker("deity", f.one("deity"))
    if f.has("shadow"):
        return c.Maker("shadow", f.one("shadow") if f.text("shadow") else f.god)
    return c.Maker("god", f.god)


def _is_paid(f: Filled) -> bool:
    return f.state.setup.has_points and (f.has("deity") or not (f.has("gm") or f.has("shadow")))


def _create(f: Filled, names: tuple[str, ...], noun: str = "") -> Meaning:
    kind, target, place = f.text("kind") or None, f.maybe("target"), f.maybe("place")
    if kind and target is None and len(names) == 1 and " of " in names[0]:  # "Aru of the Reedfolk"
        own, _, people = names[0].rpartition(" of ")
        if (thing := f.state.thing_named(people)) and thing.kind == f.state.book.kinds[kind].needs == "race":
            names, target = (own,) if kind == "hero" else names, thing.id
    directions = _directions(f)
    command = c.Create(
        _maker(f),
        kind,
        names,
        f.one("count") if f.has("count") else max(1, len(names)),
        f.maybe("price"),
        target,
        None if directions and directions[0].way in BEARINGS else place,
        f.has("next_age"),
        f.text("age") or None,
        f.has("myth"),
        description=". ".join(capital(text) if at else text for at, text in enumerate(f.texts("about"))),
        noun=noun,
        directions=directions,
    )
    return Several((command, c.Dictate(f.text("rest")))) if f.has("rest") else command


def _directions(f: Filled) -> tuple[Direction, ...]:
    """ "South of Farshore", "in the north of Farshore", "between Farshore and Ashfall"."""
    places, passed = f.ints("place"), " ".join(f.texts("word"))
    said = "".join(words_of(f.text("direction"))) + " of"
    between = len(places) == 2 and "between" in passed
    ways = (way for way in (*WITHIN, *BEARINGS) if way == said or (way in WITHIN and way != "in" and way in passed))
    way = "between" if between else next(ways, None)
    return (Direction(way, places[: 1 + between]),) if way and places else ()


def _names(f: Filled, name: str) -> tuple[str, ...]:
    return split_names(name, f.maybe("count") or 1) if name else ()


@meaning
def create(f: Filled) -> Meaning:
    if f.has("proper") and f.has("name"):
        unmeant()
    if f.has("titled") and not _is_paid(f):
        unmeant()  # where nothing needs a kind, the Land of Nod is a name
    if gift := f.text("gift"):  # "with boils" says what it does, and "with the Red Thirst" what it is called
        f = f.but(about=gift) if gift.islower() and not f.has("about") else f.but(name=f.text("name") or gift)
    return _create(f, _names(f, new_name(f, "proper" if f.has("proper") else "name")))


@meaning
def create_freely(f: Filled) -> Meaning:
    if f.text("free").lower().startswith(("to ", "that ", "so ")):
        unmeant()
    noun = noun_in(f.text("free")) if f.has("name") else None  # "a river called the Eel"
    return _create(f, _names(f, new_name(f, "name" if noun else "free")), noun.head if noun and noun.kinds else "")


@meaning
def advance(f: Filled) -> Meaning:
    return _create(f.but(kind="technology", next_age=""), ())


@meaning
def buy(f: Filled) -> Meaning:
    """A purchase in free speech. Its nouns give the kind, and the names too where no others are given."""
    if len(set(f.ints("price"))) > 1 or len(set(f.ints("god"))) > 1:
        unmeant()
    said = [part for text in f.texts("noun") for part in split_names(text, 99)]
    nouns = [(text, noun_in(text)) for text in said]
    nouns = [each for at, each in enumerate(nouns) if not at or each[1].kinds or f.has("count")]
    given = [titled(tidy(name)) if f.text("kind") != "prophecy" else capital(name) for name in f.texts("name")]
    if (
        not given and len(said) > 2 and f.maybe("count") == len(said) - 1 and not nouns[0][1].is_kind
    ):  # "two stars, Hope and Spite"
        given, nouns = [titled(name) for name in said[1:]], nouns[:1]
    if f.has("count") and len(given) < f.one("count"):
        given = [part for name in given for part in split_names(name, f.one("count"))]
    if f.has("letters") and len(given) == 1:
        given = [respelt(given[0], f.text("letters"))]
    if not (nouns or given or f.has("kind")):
        if not any(word.startswith(("mak", "creat", "buy", "something")) for word in f.texts("word")):
            unmeant()
        missing("noun", "What is being made?", "noun")
    kind = f.text("kind") or _kind(f, nouns or [(name, noun_in(name)) for name in given])
    if kind in ("hero", "civilization") and not f.has("target") and (race := _race_in(f)):
        f = f.but(target=race.id)
    if kind and (needs := f.state.book.kinds[kind].needs) in ("race", "thing") and not f.has("target"):
        if f.has("unknown target") and kind not in ("hero", "civilization"):
            missing("target", f"I know nothing called {f.text('unknown target')}. Which {needs} is it?")
    elif kind and needs == "land" and f.has("target") and f.state.things[f.one("target")].kind not in PLACES:
        f = f.but("target")  # "a temple for the Elves" stands in a land all the same
    common = [(text, noun) for text, noun in nouns if _is_a_name(text, noun)]
    if nouns and not (given or common) and _names_its_kind(about := f.text("about"), kind):
        f, common = f.but("about"), [(about, noun_in(about))]
    if len(common) == 2 and not f.has("count") and "and" not in words_of(" ".join(f.texts("word") + f.texts("noun"))):
        common = common[1:]  # "people, just humans" are one race
    names = given or _common_names(common, kind, f.maybe("count"))
    if len(names) > (f.maybe("count") or (1 if given else len(names))) and not _are_several(said):
        names = names[-1:]
    word = next((noun.head for _, noun in nouns if noun.kinds and not noun.is_kind), "")
    return _create(f.but(kind=kind), tuple(names), word if given and len(names) == 1 else "")


def _race_in(f: Filled) -> Thing | None:
    """The one that it is said to be of: "she's a dwarf", "a dwarf kingdom"."""
    words = {word for label in ("noun", "about") for text in f.texts(label) for word in words_of(text)}
    races = ((race, words_of(race.name)[-1]) for race in f.state.standing("race"))
    found = [race for race, last in races if words & {last, *singulars(last)}]
    return found[0] if len(found) == 1 else None


def _names_its_kind(about: str, kind: str) -> bool:
    """ "A race of stone giants" is the Stone Giants."""
    noun = noun_in(about)
    return len(about.split()) <= _LONGEST_COMMON_NAME and about.lower().endswith(noun.head) and kind in noun.kinds


def _are_several(nouns: list[str]) -> bool:
    return len(nouns) > 1 or any(noun.endswith("s") for noun in nouns)


def _kind(f: Filled, nouns: list[tuple[str, Noun]]) -> str:
    """The game's own word settles it. Else the verb or the price may choose among the kinds that the noun can be."""
    if named := [noun.kinds[0] for _, noun in nouns if noun.is_kind]:
        return named[-1]
    known = [noun.kinds for _, noun in nouns if noun.kinds]
    kinds = [kind for kind in known[0] if all(kind in others for others in known)] if known else []
    if known and not kinds and len(nouns) > 1 and _is_paid(f) and not f.has("name"):
        unmeant(f"{capital(listed(text for text, _ in nouns))} are of different kinds, and a god buys one kind a turn.")
    kinds = kinds or list(known[0] if known else ())
    if {"a", "an"} & set(f.texts("word")[-4:]) and nouns:  # "an order" is no concept
        kinds = [kind for kind in kinds if not is_mass(nouns[0][1].head, kind)] or kinds
    hints = [kind for word in f.texts("word") if (kind := hinted_by(word))]
    priced = [kind for kind in kinds if f.has("price") and f.state.book.kinds[kind].allows(f.one("price"))]
    kinds = [kind for kind in priced or kinds if kind in hints] or priced or kinds
    if len(kinds) == 1 or not _is_paid(f):
        return kinds[0] if len(kinds) == 1 else ""
    what, offered = nouns[0][0], kinds or hints[:1]
    if not offered and (what.endswith("s") or what.lower().startswith("the ")):
        offered = ["race"] if what.endswith("s") else []
    if len(offered) > 1:
        missing("kind", f"{capital(what)}: is that {listed(map(a, offered), 'or')}?", "kind", offered[0])
    guess = f": {a(offered[0])}, or something else" if offered else ""
    return missing("kind", f"What kind of thing is {what}{guess}?", "kind", offered[0] if offered else None)


def _is_a_name(text: str, noun: Noun) -> bool:
    """ "A land" names nothing, and "a rainforest ecosystem" does."""
    return not noun.is_kind or len(words_of(_UNNAMING.sub("", text))) > len(noun.head.split())


def _common_names(nouns: list[tuple[str, Noun]], kind: str, count: int | None) -> list[str]:
    names = []
    for text, noun in nouns:
        text, head = _UNNAMING.sub("", text), noun.head
        if noun.is_kind and (inner := noun_in(own := text[: -len(head)].strip())).kinds[:1] == noun.kinds:
            text, head = own, inner.head
        is_plural = any(singulars(head.split()[-1])) and not head.endswith("ss") if head else False
        bare = (
            any(is_mass(head, each) for each in noun.kinds)
            or kind.endswith(("concept", "material", "staple"))
            or (is_plural and kind not in _UNIQUE)
        )
        names.append(titled(text if bare or (not noun.kinds and kind == "technology") else f"the {text}"))
    if count and count > 1 and len(names) == 1:  # "two moons"
        one = next((one for one in singulars(nouns[0][1].head) if noun_in(one).kinds), "")
        return [titled(f"the {nth} {one}") for nth in ORDINALS[:count]] if one and count <= len(ORDINALS) else []
    return names
