"""The lore store with its cross-references, each found in one pass so that a whole book costs linear time."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar, cast

from companion.english.phonetics import bare
from companion.english.wording import name_key
from companion.lore.names import Names
from companion.lore.wording.lines import Key, Line, Link, What, era_link
from companion.rules.history import HOMES
from companion.rules.pieces import PLACES
from companion.store import lore_records as r
from companion.store.lore import Lore
from companion.store.lore_tables import tables_of
from companion.store.snapshot import Snapshot

REALMS = ("land", "heavenly body", "plane", "underworld")
_TITLES = (
    "the",
    "old",
    "young",
    "little",
    "great",
    "king",
    "queen",
    "prince",
    "princess",
    "lord",
    "lady",
    "sir",
    "saint",
)

T = TypeVar("T")
K = TypeVar("K")
Subject = r.God | r.Deity | r.Meddler | r.Thing
Text = r.Passage | r.Roll | r.Chronicle | r.Legend | r.Thing


def grouped(items: Iterable[T], keys: Callable[[T], Iterable[K]]) -> dict[K, list[T]]:
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for item in items:
        for key in dict.fromkeys(keys(item)):
            groups[key].append(item)
    return dict(groups)


def keys(what: What, *ids: int | None) -> list[Key]:
    return [(what, id) for id in ids if id is not None]


def maker_keys(thing: r.Thing) -> list[Key]:
    return keys("deity" if thing.maker_role == "deity" else "god", thing.maker_id)


def words_in(text: Text) -> str:
    if isinstance(text, r.Roll):
        return f"{text.god_goal or ''}\n{text.shadow_goal or ''}"
    return f"{text.text}\n{text.description}\n{text.flaw}".strip() if isinstance(text, r.Thing) else text.text


class Codex:
    def __init__(self, lore: Lore) -> None:
        self.lore = lore
        self.tables = tables = lore.tables()
        self.world = tables.world
        self.gods = {god.id: god for god in tables.gods}
        self.things = {thing.id: thing for thing in (*tables.things, *tables.entries)}
        self.rolls = {roll.id: roll for roll in tables.rolls if roll.god_goal or roll.shadow_goal or roll.winner}
        self.chronicles = {chronicle.era: chronicle for chronicle in tables.chronicles}
        self.passages = sorted((*tables.myths, *tables.notes), key=lambda passage: passage.id)
        self.subjects: dict[Key, Subject] = {("god", god.id): god for god in tables.gods}
        self.subjects |= {("deity", deity.id): deity for deity in tables.deities}
        self.subjects |= {("thing", thing.id): thing for thing in self.things.values()}
        self.subjects |= {("meddler", meddler.id): meddler for meddler in tables.meddlers}
        self._worked_out: dict[object, Any] = {}

    def once(self, work: Callable[["Codex"], T]) -> T:
        """Returns ``work(self)``, computed on the first call and then kept, so other modules can add indexes."""
        if work not in self._worked_out:
            self._worked_out[work] = work(self)
        return cast(T, self._worked_out[work])

    @property
    def title(self) -> str:
        return self.world.name or "The World"

    @property
    def has_points(self) -> bool:
        return self.world.rules != "shadows"

    @cached_property
    def eras(self) -> range:
        has_past = self.tables.legends or any(thing.era == 0 for thing in self.things.values())
        return range(0 if has_past else 1, self.world.era + 1)

    def link(self, what: What, id: int) -> Link:
        return era_link(id) if what == "era" else Link(what, id, self.subjects[what, id].name)

    def links(self, things: Iterable[r.Thing]) -> list[Link]:
        return [Link("thing", thing.id, thing.name) for thing in things]

    def shadow(self, god: int) -> str:
        return self.gods[god].shadow or f"{self.gods[god].name}'s Shadow"

    def maker(self, thing: r.Thing) -> Line:
        return [Link(*key, thing.maker) for key in maker_keys(thing)] or [thing.maker]

    def era_title(self, era: int) -> str:
        title = self.chronicles[era].title if era in self.chronicles else ""
        return title or (f"Era {era}" if era else "The Past")

    @cached_property
    def names(self) -> Names:
        subjects = [(subject, self.link(*key)) for key, subject in self.subjects.items()]
        gods = [(god, self.link("god", god.id)) for god in self.tables.gods]
        written = [(subject.name, link) for subject, link in subjects]
        written += [(alias, link) for subject, link in subjects for alias in subject.aliases]
        spoken = [(sound, link) for subject, link in subjects for sound in subject.sounds_like]
        spoken += [(name, link) for god, link in gods for name in (god.player, god.shadow)]
        named = [thing for thing in self.things.values() if thing.named and not thing.age]
        short = [(_short_name(x.name), x) for x in named]
        short += [(x.name.partition(" ")[0], x) for x in named if x.kind == "hero" or x.entry == "person"]
        return Names(
            written, spoken, ((word, self.link("thing", x.id)) for word, x in short if word.lower() not in _TITLES)
        )

    @cached_property
    def related(self) -> dict[Key, list[r.Relation]]:
        """Each subject's relations, past and present, on either side, oldest first."""
        return grouped(self.tables.relations, lambda relation: (relation.subject.key, relation.object.key))

    def ties(self, key: Key, *kinds: str) -> list[r.Relation]:
        """The relations of these kinds that hold now."""
        return [x for x in self.related.get(key, ()) if x.until_order is None and x.kind in kinds]

    def objects(self, key: Key, *kinds: str) -> list[Key]:
        return [tie.object.key for tie in self.ties(key, *kinds) if tie.subject.key == key]

    def year_at(self, order: int) -> int:
        spans = self.tables.spans
        passed = bisect_right(spans, order, key=lambda span: span.order)
        return spans[passed].year - spans[passed].years if passed < len(spans) else self.world.year

    @cached_property
    def published(self) -> dict[Key, Subject]:
        """The subjects, without the Meddlers that have played no part."""
        used = {*self.told, *self.rolled, *self.related, *self.mentions, *self.legends}
        return {key: subject for key, subject in self.subjects.items() if key[0] != "meddler" or key in used}

    @cached_property
    def works(self) -> dict[Key, list[r.Thing]]:
        return grouped(self.tables.things, maker_keys)

    @cached_property
    def bearing_on(self) -> dict[int | None, list[r.Thing]]:
        """For each thing, what is aimed at it or was made for it."""
        return grouped(self.tables.things, lambda thing: [thing.target_id] if thing.target_id != thing.place_id else [])

    @cached_property
    def told(self) -> dict[Key, list[r.Passage]]:
        def subjects(passage: r.Passage) -> list[Key]:
            about = keys("thing", *passage.thing_ids) + keys("meddler", passage.meddler_id)
            if passage.kind == "myth" or not about:
                about += keys("god", passage.god_id)
            return about if about and passage.kind != "telling" else keys("era", passage.era)

        return grouped((x for x in self.passages if x.kind not in ("bounds", "disputes")), subjects)

    @cached_property
    def rolled(self) -> dict[Key, list[r.Roll]]:
        foretold = {thing.foretold_by: thing.id for thing in self.tables.things}
        return grouped(
            self.rolls.values(),
            lambda roll: (
                keys("god", roll.god_id)
                + keys("era", roll.era)
                + keys("thing", roll.thing_id, foretold.get(roll.id), *(helper.thing_id for helper in roll.helpers))
                + keys("meddler", roll.prophet_id, *(meddling.meddler_id for meddling in roll.meddlings))
            ),
        )

    @cached_property
    def fought(self) -> dict[Key, list[r.Fight]]:
        fights = (fight for fight in self.tables.fights if fight.outcome)
        return grouped(fights, lambda fight: [(f.what, f.id) for f in (*fight.attackers, *fight.defenders)])

    @cached_property
    def flaws(self) -> dict[int, list[r.Award]]:
        """An award names no thing, so a flaw goes to the subject of that turn's myth, or else to its purchase."""
        awards = grouped(self.tables.awards, lambda x: [(x.god_id, x.turn)] if x.award == "flawed creation" else [])
        myths = grouped(self.tables.myths, lambda myth: [(myth.god_id, myth.turn)])
        bought = grouped(self.tables.things, lambda x: [(x.maker_id, x.turn)] if x.maker_role == "god" else [])
        flaws: defaultdict[int, list[r.Award]] = defaultdict(list)
        for go, earned in awards.items():
            told = myths.get(go, [])
            named = [x.id for myth in told for x in self.names.named_in(myth.text) if x.what == "thing"]
            own = [id for id in named if maker_keys(self.things[id]) == [("god", go[0])]]
            ids = [id for myth in told for id in myth.thing_ids] or [x.id for x in bought.get(go, []) if x.cost] or own
            for id in dict.fromkeys(ids):
                flaws[id] += earned
        return dict(flaws)

    @cached_property
    def legends(self) -> dict[Key, list[r.Legend]]:
        """The lore of earlier games, listed under each subject that its title names."""
        return grouped(self.tables.legends, lambda x: [link.key for link in self.names.named_in(x.title)])

    @cached_property
    def texts(self) -> list[Text]:
        worded = (thing for thing in self.things.values() if words_in(thing))
        return [*self.passages, *self.rolls.values(), *worded, *self.tables.chronicles, *self.tables.legends]

    @cached_property
    def mentions(self) -> dict[Key, list[Text]]:
        def named(text: Text) -> list[Key]:
            return [link.key for link in self.names.named_in(words_in(text), any_case=isinstance(text, r.Roll))]

        return grouped(self.texts, named)

    @cached_property
    def lands(self) -> dict[int, int | None]:
        """The land or other realm that each thing is in, through whatever holds it or it belongs to."""
        lands: dict[int, int | None] = {}
        for thing in self.things.values():
            path: dict[int, None] = {}
            at: int | None = thing.id
            while at is not None and at not in lands and at not in path:
                path[at], step = None, self.things[at]
                above = self._above(step)
                if (step.kind in PLACES or self._is_lived_in(step)) and (above is None or step.kind in REALMS):
                    lands[at] = at
                else:
                    at = above
            lands |= dict.fromkeys(path, None if at is None else lands.get(at))
        return lands

    def _is_lived_in(self, thing: r.Thing) -> bool:
        key: Key = ("thing", thing.id)
        return thing.entry != "settlement" and any(tie.object.key == key for tie in self.ties(key, *HOMES))

    def _above(self, thing: r.Thing) -> int | None:
        key: Key = ("thing", thing.id)
        ties = self.ties(key, "carries", "founded")
        above = self.objects(key, *HOMES)
        if not thing.standing and thing.target_id is not None:  # it does not follow its people when they move
            above += keys("thing", self.things[thing.target_id].place_id)
        above += keys("thing", thing.target_id)
        above += self.objects(key, "capital of", "part of", "rules", "split from", "came from")
        above += [*(tie.subject.key for tie in ties if tie.object.key == key), *keys("thing", thing.place_id)]
        return next((id for what, id in above if what == "thing"), None)

    def old_maker(self, name: str) -> str | None:
        key = name_key(name)
        return next((x.maker for x in self.tables.things if x.maker_id is None and name_key(x.maker) == key), None)


def _short_name(name: str) -> str:
    """The word by which a name goes for short: "League" of the Tellers' League, "Hilda" of Queen Hilda the Unburnt."""
    return re.split(r"(?i),| (?:the|of) ", bare(name))[0].rpartition(" ")[2]


_latest: dict[bool, tuple[Snapshot, Codex]] = {}


def codex_of(snapshot: Snapshot, *, gm: bool = False) -> Codex:
    """The lore of a game in play, whose lore.json may be a moment behind: the players' or, with ``gm``, all of it."""
    latest = _latest.get(gm)
    if latest is None or latest[0] is not snapshot:
        latest = _latest[gm] = snapshot, Codex(Lore.of(tables_of(snapshot, gm=gm)))
    return latest[1]
