"""Who or what the words of a statement name: something known, or an entry to be made."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import ClassVar, cast

from rapidfuzz import fuzz

from companion.english.inflection import lemmas
from companion.english.phonetics import bare, sound_key
from companion.language.cast import HEARD_BY_SOUND
from companion.language.terms import cue, nouns
from companion.rules.history import EntryKind, Mention, NewEntry, Party, Relation
from companion.rules.pieces import Thing
from companion.rules.state import State
from companion.rules.wording import is_plural, name_key

_LONGEST_NAME = 6  # words
_JOINERS = r"of|the|de|du|von|van|al|el|ibn|upon|under"
_POINTING = re.compile(r"(?i)(?:they|them|he|she|him|her|it|there|(?:the|that|this) \S+)$")
_NO_NAME = re.compile(
    r"(?i)(?:i|we|you|he|she|it|they|them|him|her|his|its|their|my|our|your|me|us|this|that|these|those|there|here|who"
    r"|what|which|where|when|why|how|if|maybe|perhaps|no|not|nobody|nothing|none|every\w*|some\w*|any\w*|all|both|each"
    r"|an?|and|or|but|is|are|was|do|does|did|can|could|should|would|will|let|to|in|on|at|for|with|gm)\b"
)


def _recent(state: State) -> Iterator[Thing]:
    things = (state.things[id] for id in reversed(range(len(state.things))))
    return islice((thing for thing in things if not thing.withdrawn), HEARD_BY_SOUND)


@lru_cache(maxsize=2 * HEARD_BY_SOUND)
def short_name(name: str) -> str:
    """The word by which a name goes for short: "League" of the Tellers' League, "Hilda" of Queen Hilda the Unburnt."""
    return re.split(r"(?i),| (?:the|of) ", bare(name))[0].rpartition(" ")[2]


@lru_cache(maxsize=2 * HEARD_BY_SOUND)
def _short_names(name: str, former_names: tuple[str, ...], is_a_person: bool) -> frozenset[str]:
    first = bare(name).partition(" ")[0] if is_a_person else ""
    return frozenset(map(name_key, (*former_names, short_name(name), first)))


class _Index:
    """The recent things. One sentence looks hundreds of its runs of words up, so the last index is kept."""

    _last: ClassVar["_Index | None"] = None

    def __init__(self, state: State) -> None:
        self._things, self.recent = state.things, list(_recent(state))
        self.by_short_name: dict[str, list[Thing]] = {}
        self.by_sound: dict[str, list[Thing]] = {}
        for thing in self.recent:
            self.by_sound.setdefault(sound_key(thing.name).rstrip("s"), []).append(thing)
            is_a_person = thing.entry == "person" or thing.kind == "hero"
            for key in _short_names(thing.name, thing.former_names, is_a_person) if thing.named else ():
                self.by_short_name.setdefault(key, []).append(thing)

    @classmethod
    def of(cls, state: State) -> "_Index":
        if not (index := cls._last) or index._things is not state.things:
            index = cls._last = cls(state)
        return index


def known(state: State, said: str, *, loosely: bool = True) -> Party | None:
    """By its name or, ``loosely``, by a part of it, its sound, a pronoun, or what it is: "the curse"."""
    key = name_key(said)
    if thing := state.thing_named(said):
        return Party("thing", thing.id)
    for god in state.gods:
        if key in map(name_key, (god.name, god.player or god.name, *god.former_names, *god.sounds_like)):
            return Party("god", god.id)
    for deity in state.deities:
        if key == name_key(deity.name) and not deity.withdrawn:
            return Party("deity", deity.id)
    if not (loosely and key):
        return None
    index = _Index.of(state)
    alike = index.by_sound.get(sound_key(said).rstrip("s"), ())
    close = index.by_short_name.get(key) or [t for t in alike if fuzz.ratio(key, name_key(t.name)) >= 75]
    if len(close) == 1:
        return Party("thing", close[0].id)
    spoken_of = _last_spoken_of(state, index.recent) if _POINTING.match(said) else ()
    return next((Party("thing", thing.id) for thing in spoken_of if _is_meant(thing, said)), None)


def named_among(state: State, words: str) -> Party | None:
    """The first that any run of these words names."""
    said = words.split()[: 2 * _LONGEST_NAME]
    runs = (" ".join(said[at:end]) for at in range(len(said)) for end in range(len(said), at, -1))
    return next(
        (party for run in runs if (party := known(state, run, loosely=run == words or not run.islower()))), None
    )


def _last_spoken_of(state: State, recent: list[Thing]) -> list[Thing]:
    last = state.relations[-1] if state.relations else None
    just_now = (last.subject, last.object) if last and last.since.moment == state.moment else ()
    return [state.things[party.id] for party in just_now if party.what == "thing"] + recent


def _is_meant(thing: Thing, said: str) -> bool:
    person = thing.entry == "person" or thing.kind in ("hero", "monster")
    match said.lower().split():
        case ["they" | "them"]:
            return thing.is_living and not person
        case ["he" | "she" | "him" | "her"]:
            return person
        case ["it"]:
            return not is_plural(thing.name, thing.kind) and thing.entry != "person"
        case ["there"]:
            return thing.is_place
        case ["the" | "that" | "this", noun]:
            return noun in (thing.noun, thing.kind, thing.entry) or (noun, thing.kind) == ("gift", "empowerment")
    return False


def _is_a_name(said: str, careless: bool) -> bool:
    """``careless`` is for a line with no capitals to go by."""
    parts = bare(said).split()
    if not parts or _NO_NAME.match(bare(said)) or re.search(r"[,;:?!]", said):
        return False
    if careless:
        return len(parts) <= 2 and not any(map(_NO_NAME.fullmatch, parts)) and parts[-1] not in nouns()
    named = [not part[0].islower() for part in parts if not re.fullmatch(_JOINERS, part)]
    return len(parts) <= _LONGEST_NAME and bool(named) and all(named) and not parts[-1][0].islower()


def new_entry(name: str, usual: str, noun: str = "") -> NewEntry:
    """Its kind is that of its noun or of a telling word in its name, or else the ``usual`` one for its part."""
    name = re.sub(r"^[Tt]he ", "the ", name.title() if name.islower() else name)
    parts = bare(name).lower().partition(" of ")[0].split() or [name]
    titled, last = (nouns().get(word) for word in (parts[0], parts[-1]))
    head = nouns().get(noun) if noun else None
    if not noun and len(parts) > 1 and titled and titled[1] == "person":
        head = titled
    elif not noun and last and name.lower() != parts[-1] and (usual != "being" or last[1] == "group"):
        head = last
    many = is_plural(name) and name != bare(name)
    if head:
        return NewEntry(name, "group" if head[1] == "person" and many else head[1], head[0])
    kind = "group" if many and usual in ("being", "settlement") else "person" if usual == "being" else usual
    return NewEntry(name, cast(EntryKind, kind), noun)


def rulers(state: State, mention: Mention) -> list[Relation]:
    """The reigns that it is a party to, on either side."""
    return [tie for tie in state.ties(mention) if tie.kind == "rules"] if isinstance(mention, Party) else []


def _is_a_new_name(said: str, careless: bool, introduced: bool) -> bool:
    """With no capitals to go by, an English word is a name only if it is given as one: "a city called hope"."""
    if not said.islower():
        return _is_a_name(said, careless=False)
    plausible = (careless or introduced) and _is_a_name(said, careless=True)
    return plausible and (introduced or not any(map(lemmas, bare(said).split()[:1])))


def _one(state: State, said: str, usual: str, careless: bool, noun: str = "") -> Mention | None:
    said = said.strip('"“” ')
    if party := known(state, said, loosely=not noun):
        return party
    title, _, rest = said.partition(" ")
    if title.lower() in nouns() and (party := known(state, rest)):
        return party
    if qualified := cue("qualified").fullmatch(said):
        last, name = qualified["qualities"].split()[-1], qualified["name"]
        if (party := known(state, name)) or not name[0].islower():
            return party or _one(state, name, usual, careless, nouns().get(last, (noun,))[0])
    titled = careless and title in nouns() and nouns()[title][1] == "person" and _is_a_name(rest, careless)
    return new_entry(said, usual, noun) if usual and (titled or _is_a_new_name(said, careless, bool(noun))) else None


def mentions(state: State, said: str, usual: str, *, careless: bool = False, noun: str = "") -> list[Mention]:
    """All that the words name, or nothing if any of them names nothing. With no ``usual`` kind, none may be new."""
    said = said.strip(" ,")
    if party := known(state, said, loosely=not noun) or known(state, said := cue("share").sub("", said), loosely=False):
        return [party]
    if introduced := cue("introduced").fullmatch(said):
        word, names = introduced["noun"].lower(), introduced["names"]
        meant = nouns().get(word)
        if introduced["of"] and meant and meant[1] == "person" and introduced["noun"].islower():
            realms = mentions(state, names, "")
            return [tie.subject for x in realms for tie in rulers(state, x) if tie.object == x] or realms
        if introduced["called"] or (meant and introduced["noun"].islower()):
            found = mentions(state, names, usual, careless=careless, noun=noun or (meant[0] if meant else word))
            if found and (introduced["called"] or not names.islower()):
                return found
    if (apposed := cue("apposed").fullmatch(said)) and apposed["noun"] in nouns():
        return mentions(state, apposed["name"], usual, careless=careless, noun=apposed["noun"])
    each = [_one(state, part, usual, careless, noun) for part in re.split(r",? and |, | & ", said)]
    return [one for one in each if one] if all(each) else []
