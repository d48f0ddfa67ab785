"""The names that a slot can hold just now, by spelling and by sound."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from companion.config.book import load_book
from companion.english.numbers import ORDINALS, in_words
from companion.english.phonetics import bare, code, name_codes, sound_key
from companion.rules.pieces import Thing
from companion.rules.state import State
from companion.rules.wording import name_key, plural
from companion.store.snapshot import Snapshot

T = TypeVar("T")

FIXED_SLOTS = ("kind", "award", "age", "ordinal", "number")  # they hold the same in every game
HEARD_BY_SOUND = 600  # the latest things; older ones are found by their spelling
_MOST_REMEMBERED = 100
_ALIAS = 0.6  # what a part of a name, or a former one, costs beside a whole name
_SMALL_WORDS = frozenset({"the", "of", "and", "with", "from", "that", "decree", "creation"})


class Name(NamedTuple):
    value: int | str
    shown: str  # as the game writes it
    form: str  # as it may be said
    cost: float = 0.0


class Names:
    """A few names, by spelling."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.all = list(names)

    @cached_property
    def _by_key(self) -> dict[str, list[Name]]:
        found = defaultdict(list)
        for name in self.all:
            found[name_key(name.form)].append(name)
        return found

    def spelt(self, key: str) -> list[Name]:
        return self._by_key.get(key, [])


class Lexicon(Protocol):
    """What a grammar's slots can hold."""

    def names(self, slot: str) -> Names: ...

    def spelt(self, slot: str, key: str) -> list[Name]:
        """Those whose ``name_key`` this is."""

    def twins(self, slot: str, name: Name) -> list[Name]:
        """The others in this slot that sound just like it."""


@cache
def fixed_names(slot: str) -> Names:
    book = load_book()
    if slot == "age":
        return Names(Name(age, age, age) for age in book.ages)
    if slot == "ordinal":
        return Names(Name(n, word, word) for n, word in enumerate(ORDINALS, start=1))
    if slot == "number":
        return Names(Name(n, str(n), in_words(n)) for n in (*range(1, 21), *range(25, 101, 5)))
    table = book.kinds if slot == "kind" else book.awards
    forms = [(name, form) for name, entry in table.items() for form in (name, *entry.also)]
    forms += [(name, plural(form)) for name, form in forms] + [("plane", "planes of existence")] * (slot == "kind")
    return Names(Name(name, form, form) for name, form in forms)


@lru_cache(maxsize=20_000)
def _parts(name: str) -> tuple[str, ...]:
    """A thing is often called by one word of its name: the Wyrm, for the Gloam Wyrm."""
    words = bare(name).replace(",", " ").split()
    return tuple(word for word in words if len(words) > 1 and len(word) > 2 and word.lower() not in _SMALL_WORDS)


def _thing_forms(thing: Thing) -> tuple[Name, ...]:
    return _forms(thing.id, thing.name, thing.former_names, thing.named)


@lru_cache(maxsize=2 * HEARD_BY_SOUND)
def _forms(id: int, name: str, former_names: tuple[str, ...], named: bool) -> tuple[Name, ...]:
    aliases = (*former_names, *(_parts(name) if named else ()))
    return Name(id, name, name), *(Name(id, name, form, _ALIAS) for form in aliases)


class Cast:
    """Follows one game. Things are indexed as they come, so reading a line costs no more in a long game."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._indexed = 0
        self._by_key: dict[str, dict[int, None]] = defaultdict(dict)
        self._by_sound: dict[str, dict[int, None]] = defaultdict(dict)
        self._worked_out: dict[Hashable, Any] = {}
        self.snapshot = snapshot
        self.follow(snapshot)

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """A spoken line is read in its closing silence, and again when it is over."""
        if key not in self._worked_out:
            result = work()
            if len(self._worked_out) >= _MOST_REMEMBERED:
                self.forget()
            self._worked_out[key] = result
        return cast(T, self._worked_out[key])

    def forget(self) -> None:
        self._worked_out.clear()

    def follow(self, snapshot: Snapshot) -> None:
        """Must see every snapshot in which names were undone; what is stale in the index is checked at look-up."""
        if snapshot is not self.snapshot:
            self.forget()
        self.snapshot = snapshot
        self.state: State = snapshot.state
        self.margins = snapshot.margins
        self._small: dict[str, Names] = {}
        given = self.state.names_given
        # The last name may have been replaced by an amendment, leaving the count as it was.
        for index in range(max(0, min(self._indexed, len(given)) - 8), len(given)):
            name, id = given[index]
            self._by_sound[sound_key(name)][id] = None
            for form in (name, *_parts(name)):
                self._by_key[name_key(form)][id] = None
        self._indexed = len(given)

    def _things(self, ids: dict[int, None] | None, most: int = 8) -> list[Thing]:
        things, found = self.state.things, []
        for id in reversed(ids or {}):
            if id < len(things) and not things[id].withdrawn:
                found.append(things[id])
            if len(found) == most:
                break
        return found

    def _learnt(self, names: list[Name]) -> list[Name]:
        sounds = self.margins.sounds
        return [n._replace(form=s.sound) for s in sounds for n in names if n.form == n.shown == s.name]

    def names(self, slot: str) -> Names:
        if slot in FIXED_SLOTS:
            return fixed_names(slot)
        if slot not in self._small:
            names = list(self._list(slot))
            self._small[slot] = Names(names + self._learnt(names))
        return self._small[slot]

    def _list(self, slot: str) -> Iterator[Name]:
        state, roll = self.state, self.state.open_roll
        gods = state.gods if slot in ("god", "shadow") else (state.gods[roll.god],) if roll else ()
        if slot in ("god", "roller"):
            for god in gods:
                yield from (Name(god.id, god.name, form) for form in (god.name, *god.sounds_like))
                others = (god.player, *god.former_names, *_parts(god.name))
                yield from (Name(god.id, god.name, form, _ALIAS) for form in others if form)
        elif slot in ("shadow", "own_shadow"):
            yield from (Name(god.id, god.shadow, god.shadow) for god in gods if god.shadow)
        elif slot == "thing":
            for id in range(max(0, len(state.things) - HEARD_BY_SOUND), len(state.things)):
                if not state.things[id].withdrawn:
                    yield from _thing_forms(state.things[id])
        else:
            for piece in state.meddlers if slot == "meddler" else [d for d in state.deities if not d.withdrawn]:
                yield Name(piece.id, piece.name, piece.name)
                yield from (Name(piece.id, piece.name, form, _ALIAS) for form in piece.former_names)

    def spelt(self, slot: str, key: str) -> list[Name]:
        if slot != "thing":
            return self.names(slot).spelt(key)
        things = self._things(self._by_key.get(key))
        if key in self.state.thing_ids:
            things.append(self.state.things[self.state.thing_ids[key]])
        found = [name for thing in things for name in _thing_forms(thing) if name_key(name.form) == key]
        for learnt in self.margins.sounds:
            if name_key(learnt.sound) == key and (thing := self.state.thing_named(learnt.name)):
                found.append(Name(thing.id, thing.name, learnt.sound))
        return found

    def twins(self, slot: str, name: Name) -> list[Name]:
        key = sound_key(name.form)
        if slot == "thing":
            others = [Name(thing.id, thing.name, thing.name) for thing in self._things(self._by_sound.get(key))]
        else:
            others = self.names(slot).all if slot in ("god", "meddler", "deity") else []
        return [o for o in others if o.value != name.value and not o.cost and sound_key(o.form) == key]

    def sounds_like(self, name: str) -> str | None:
        """Another name in the game that could be taken for this one."""
        probe = Name(-1, name, name)
        twins = (twin.shown for slot in ("god", "thing", "meddler", "deity") for twin in self.twins(slot, probe))
        return next((shown for shown in twins if shown != name), None)


def sounds_of(slot: str, name: Name) -> tuple[str, ...]:
    return (code(name.form),) if slot in FIXED_SLOTS else name_codes(name.form)
