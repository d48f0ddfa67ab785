"""The lore store with its cross-references, each found in one pass so that a whole book costs linear time."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from companion.lore.lines import Key, Line, Link, What, era_link
from companion.lore.names import Names
from companion.rules.pieces import PLACES
from companion.rules.wording import name_key
from companion.store import lore_records as r
from companion.store.lore import Lore
from companion.store.lore_tables import tables_of
from companion.store.snapshot import Snapshot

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
    return f"{text.god_goal or ''}\n{text.shadow_goal or ''}" if isinstance(text, r.Roll) else text.text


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

    @property
    def title(self) -> str:
        return self.world.name or "The World"

    @property
    def has_points(self) -> bool:
        return self.world.rules != "shadows"

    @cached_property
    def eras(self) -> range:
        has_past = self.tables.legends or any(thing.era == 0 for thing in self.tables.things)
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
        return Names(written, spoken)

    @cached_property
    def works(self) -> dict[Key, list[r.Thing]]:
        return grouped(self.tables.things, maker_keys)

    @cached_property
    def bearing_on(self) -> dict[int | None, list[r.Thing]]:
        """For each thing, what lies in it, is aimed at it or is carried by it."""
        return grouped(self.tables.things, lambda thing: (thing.place_id, thing.target_id, thing.bearer_id))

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
        """Old lore belongs to the things that its title names."""
        return grouped(self.tables.legends, lambda x: [link.key for link in self.names.named_in(x.title)])

    @cached_property
    def texts(self) -> list[Text]:
        worded = (thing for thing in self.tables.things if thing.text)
        return [*self.passages, *self.rolls.values(), *worded, *self.tables.chronicles, *self.tables.legends]

    @cached_property
    def mentions(self) -> dict[Key, list[Text]]:
        return grouped(self.texts, lambda text: [link.key for link in self.names.named_in(words_in(text))])

    @cached_property
    def lands(self) -> dict[int, int | None]:
        """The land or other realm that each thing is in, through whatever holds, bears or is its target."""
        lands: dict[int, int | None] = {}
        for thing in self.things.values():
            path: dict[int, None] = {}
            at: int | None = thing.id
            while at is not None and at not in lands and at not in path:
                path[at], step = None, self.things[at]
                above = next((x for x in (step.place_id, step.bearer_id, step.target_id) if x is not None), None)
                if step.kind in PLACES and (above is None or step.kind not in ("landmark", "ecosystem")):
                    lands[at] = at
                else:
                    at = above
            lands |= dict.fromkeys(path, None if at is None else lands.get(at))
        return lands

    def old_maker(self, name: str) -> str | None:
        key = name_key(name)
        return next((x.maker for x in self.tables.things if x.maker_id is None and name_key(x.maker) == key), None)


_latest: tuple[Snapshot, Codex] | None = None


def codex_of(snapshot: Snapshot) -> Codex:
    """The store in memory, for the process that is playing: its lore.json may be a moment behind."""
    global _latest
    latest = _latest
    if latest is None or latest[0] is not snapshot:
        latest = _latest = snapshot, Codex(Lore.of(tables_of(snapshot)))
    return latest[1]
