"""The names that a slot can hold in one game at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Protocol, get_args

from companion.config.book import load_book
from companion.english.numbers import ORDINALS, in_words
from companion.english.phonetics import bare, name_codes, sound_key
from companion.english.wording import name_key, plural
from companion.rules.history import Way
from companion.rules.pieces import Thing
from companion.store.snapshot import Snapshot

FIXED_SLOTS = ("kind", "award", "age", "way", "ordinal", "number")  # they hold the same in every game
RECENT = 600  # things; older ones are found by their whole name alone, so that a long game is read as quickly
_SHORTEST_SOUND = 5  # units; a shorter name sounds like too many words
_SMALL_WORDS = frozenset({"the", "of", "and", "with", "from", "that", "decree", "creation"})


class Name(NamedTuple):
    value: int | str
    shown: str  # as the game writes it
    form: str  # as it may be said
    is_alias: bool = False  # a part of the name, or a former one


class Names:
    """A list of names that can be searched by spelling."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.all = list(names)

    @cached_property
    def _by_key(self) -> dict[str, list[Name]]:
        found = defaultdict(list)
        for name in self.all:
            found[name_key(name.form)].append(name)
        return found

    @cached_property
    def _by_sound(self) -> dict[str, list[Name]]:
        found = defaultdict(list)
        for name in (name for name in self.all if not name.is_alias):
            for sound in name_codes(name.form):
                found[sound].append(name)
        return found

    def spelt(self, words: str) -> list[Name]:
        """Returns those that are these words, but for case, accents, spaces and a leading "the"."""
        return self._by_key.get(name_key(words), [])

    def sounded(self, words: str) -> list[Name]:
        """Returns those that sound just like these words."""
        sound = name_codes(words)[0]
        return self._by_sound.get(sound, []) if len(sound) >= _SHORTEST_SOUND else []


class Vocabulary(Protocol):
    """What any grammar's slots can hold."""

    def names(self, slot: str) -> Names: ...

    def exactly(self, slot: str, words: str) -> list[Name]: ...


@cache
def fixed_names(slot: str) -> Names:
    """Returns the names for one of ``FIXED_SLOTS``."""
    book = load_book()
    if slot == "age":
        return Names(Name(age, age, age) for age in book.ages)
    if slot == "way":
        return Names(Name(way, way, way) for way in get_args(Way) if way != "in")
    if slot == "ordinal":
        return Names(Name(n, word, word) for n, word in enumerate(ORDINALS, start=1))
    if slot == "number":
        return Names(Name(n, str(n), in_words(n)) for n in (*range(1, 21), *range(25, 101, 5)))
    table = book.kinds if slot == "kind" else book.awards
    forms = [(name, form) for name, entry in table.items() for form in (name, *entry.also)]
    forms += [(name, plural(form)) for name, form in forms] + [("plane", "planes of existence")] * (slot == "kind")
    return Names(Name(name, form, form) for name, form in forms)


def _parts(name: str) -> list[str]:
    """A thing is often called by one word of its name: the Wyrm, for the Gloam Wyrm."""
    words = bare(name).replace(",", " ").split()
    return [word for word in words if len(words) > 1 and len(word) > 2 and word.lower() not in _SMALL_WORDS]


@lru_cache(maxsize=2 * RECENT)
def _forms(id: int, name: str, former_names: tuple[str, ...], named: bool) -> tuple[Name, ...]:
    aliases = (*former_names, *(_parts(name) if named else ()))
    return Name(id, name, name), *(Name(id, name, form, is_alias=True) for form in aliases)


class Lexicon:
    """The names of one snapshot. Each list is made when it is first wanted, and any thread may ask."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.state = snapshot, snapshot.state
        self._lists: dict[str, Names] = {}

    @cached_property
    def recent(self) -> list[Thing]:
        """The latest things and entries that were not taken back, oldest first."""
        things = self.state.things
        return [things[id] for id in range(max(0, len(things) - RECENT), len(things)) if not things[id].withdrawn]

    def names(self, slot: str) -> Names:
        if slot in FIXED_SLOTS:
            return fixed_names(slot)
        if slot not in self._lists:
            names, sounds = list(self._list(slot)), self.snapshot.margins.sounds
            learnt = [n._replace(form=each.sound) for each in sounds for n in names if n.form == n.shown == each.name]
            self._lists[slot] = Names(names + learnt)
        return self._lists[slot]

    def exactly(self, slot: str, words: str) -> list[Name]:
        """Returns the names that these very words are, a whole name before any alias. A god's may be by sound."""
        found = self.names(slot).spelt(words)
        if slot == "thing" and (thing := self.state.thing_named(words)) and all(n.value != thing.id for n in found):
            found = [*found, Name(thing.id, thing.name, thing.name)]
        if not found and slot in ("god", "roller"):
            found = self.names(slot).sounded(words)
        return [name for name in found if not name.is_alias] or found

    def twins(self, slot: str, name: Name) -> list[Name]:
        """Returns the others in this slot that nobody could tell from it by ear."""
        key = sound_key(name.form)
        others = (other for other in self.names(slot).all if other.value != name.value and not other.is_alias)
        return [other for other in others if sound_key(other.form) == key]

    def sounds_like(self, name: str) -> str | None:
        """Returns another name in the game that could be taken for this one."""
        probe = Name(-1, name, name)
        twins = (twin.shown for slot in ("god", "thing", "meddler", "deity") for twin in self.twins(slot, probe))
        return next((shown for shown in twins if shown != name), None)

    def _list(self, slot: str) -> Iterator[Name]:
        state, roll = self.state, self.state.open_roll
        gods = state.gods if slot in ("god", "shadow") else (state.gods[roll.god],) if roll else ()
        if slot in ("god", "roller"):
            for god in gods:
                yield from (Name(god.id, god.name, form) for form in (god.name, *god.sounds_like))
                others = (god.player, *god.former_names, *_parts(god.name), *god.player.split()[:1])
                yield from (Name(god.id, god.name, form, is_alias=True) for form in dict.fromkeys(others) if form)
        elif slot in ("shadow", "own_shadow"):
            yield from (Name(god.id, god.shadow, god.shadow) for god in gods if god.shadow)
        elif slot in ("thing", "artefact"):
            for thing in (thing for thing in self.recent if slot in ("thing", thing.kind)):
                yield from _forms(thing.id, thing.name, thing.former_names, thing.named)
        else:
            for piece in state.meddlers if slot == "meddler" else [d for d in state.deities if not d.withdrawn]:
                yield from _forms(piece.id, piece.name, piece.former_names, True)
