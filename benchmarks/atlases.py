"""Unlike worlds, of 5 to 200 things, played through the rules: for timing the map and for looking at it."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import BEARINGS, Direction, EntryKind, NewEntry, Party, RelationKind
from companion.rules.setup import Seat, Setup
from companion.store.entries import Played
from companion.store.game import Game, header_for
from companion.store.snapshot import opening

GODS = ("Okami", "Xochi", "Vael", "Tamsin")


class Telling:
    """Plays by name, and overrides the rule of one kind a turn."""

    def __init__(self, world: str, **setup: Any) -> None:
        self.setup = Setup(tuple(map(Seat, GODS)), world=world, **{"points": 100_000, "seed": 7, **setup})
        self.game = Game(opening(header_for(self.setup)))

    def id(self, name: str) -> int:
        thing = self.game.snapshot.state.thing_named(name)
        assert thing, name
        return thing.id

    def play(self, *commands: c.Command) -> None:
        for command in commands:
            events = decide(self.game.snapshot.state, command)
            assert isinstance(events, tuple), (command, events)
            self.game.write(Played(events))

    def make(
        self, kind: str | None, name: str, said: str = "", *, noun: str = "", at: str = "", of: str = "", **ways: str
    ) -> None:
        """``ways`` are such as ``south_of="Farshore"`` and ``between="Farshore, Ashfall"``."""
        state = self.game.snapshot.state
        price = state.book.kinds[kind] if kind else None
        directions = tuple(
            Direction(way.replace("_", " "), tuple(map(self.id, others.split(", "))))  # type: ignore[arg-type]
            for way, others in ways.items()
        )
        self.play(
            c.Create(
                c.Maker("god", len(state.things) % len(GODS)),
                kind,
                (name,) if name else (),
                price=(price.least + price.most) // 2 if price else None,
                target=self.id(of) if of else None,
                place=self.id(at) if at else None,
                override=True,
                description=said,
                noun=noun,
                directions=directions,
            )
        )
        if kind:
            self.play(c.EndTurn())

    def say(self, subject: str, kind: RelationKind, *objects: str | NewEntry) -> None:
        others = tuple(Party("thing", self.id(x)) if isinstance(x, str) else x for x in objects)
        self.play(c.Relate(kind, (Party("thing", self.id(subject)),), others, instead=True))

    def enter(self, entry: EntryKind, noun: str, name: str, way: Any = "", *places: str, said: str = "") -> None:
        where = (Direction(way, tuple(map(self.id, places))),) if way else ()
        self.play(c.Enter((NewEntry(name, entry, noun),), description=said, directions=where))

    def found(self, founder: str, **settlements: str) -> None:
        for name, noun in settlements.items():
            self.say(founder, "founded", NewEntry(name.replace("_", " "), "settlement", noun))

    def roll(self, name: str, god_die: int, shadow_die: int, destroy: bool = False) -> None:
        call = c.CallRoll(0, self.id(name), destroy)
        self.play(call, c.StateGoals("light", "dark"), c.Throw(god_die, shadow_die), c.SettleRoll())

    def end_era(self) -> None:
        self.play(c.EndEra())
        while self.game.snapshot.state.open_roll:
            self.play(c.StateGoals("light", "dark"), c.Throw(6, 1), c.SettleRoll())
        self.play(c.PassYears(400), c.BeginEra())


def first_morning() -> Telling:
    told = Telling("Verdance")
    told.make("land", "Farshore", "a green island of old forests")
    told.make("heavenly body", "the Lantern", "a sun")
    told.make("race", "the Reedfolk", at="Farshore")
    told.make("landmark", "Mount Ember", "a volcano", at="Farshore", in_the_north_of="Farshore")
    told.make("concept", "Time")
    return told


def shadows() -> Telling:
    """No kinds: each thing is drawn from its name and its words."""
    told = Telling("The Drowned Reach", rules="shadows")
    told.make(None, "the Shattered Isles")
    told.make(None, "the Salt Sea", east_of="the Shattered Isles")
    told.make(None, "Gullhome", "an island of ice", north_of="the Salt Sea")
    told.make(None, "the Pale Moon")
    told.make(None, "the Tidefolk", at="the Shattered Isles")
    told.make(None, "the Kraken")
    told.make(None, "Cinder Isle", east_of="the Salt Sea")
    told.make(None, "the Last Lighthouse", at="Cinder Isle")
    told.make(None, "Old Mereth", "an island", south_of="the Salt Sea")
    told.make(None, "the Rot")
    told.make(None, "Longing")
    told.play(c.Decree(0, "no god may touch the sea"))
    told.found("the Tidefolk", Wrack="port")
    told.roll("Old Mereth", 6, 1, destroy=True)
    told.roll("Cinder Isle", 1, 6)
    return told


def two_eras() -> Telling:
    told = Telling("Orrowmere")
    told.make("land", "Greenmantle", "a continent of deep forest and rolling hills")
    told.make("heavenly body", "the Forge")
    told.make("land", "Ashfall", southeast_of="Greenmantle")
    told.make("underworld", "the Grey Halls")
    told.make("race", "the Humans", at="Greenmantle")
    told.make("race", "the Dwarves", at="Ashfall")
    told.make("land", "the Glass Waste", "a desert", west_of="Greenmantle", next_to="Greenmantle")
    told.make("race", "the Ocelo", at="the Glass Waste")
    told.make("landmark", "the Spine of Heaven", at="Greenmantle", in_the_north_of="Greenmantle")
    told.make("civilization", "the Tellers’ League", of="the Humans")
    told.make("civilization", "Karak Varn", of="the Dwarves")
    told.make("civilization", "the Obsidian Throne", of="the Ocelo")
    told.found("the Tellers’ League", Hearsay="city", Fable="town")
    told.found("Karak Varn", Rivet="fortress")
    told.make("landmark", "the Last Stair", at="Greenmantle")
    told.make("concept", "Death")
    told.end_era()
    told.make("land", "Rime", "an island of ice and pines", northeast_of="Greenmantle")
    told.make("land", "the Scatterlings", "a chain of jungle islands", east_of="Greenmantle")
    told.make("heavenly body", "the Widow", "a moon")
    told.make("landmark", "Lake Sorrow", at="Greenmantle")
    told.make("landmark", "the Needle", at="the Glass Waste")
    told.make("race", "the Moths", at="Greenmantle")
    told.make("curse", "Sunburn", of="the Moths")
    told.make("hero", "Little Kofi", of="the Humans")
    told.make("artefact", "the Ember Crown")
    told.say("Little Kofi", "carries", "the Ember Crown")
    told.make("monster", "Cipactli", at="Ashfall")
    told.make("monster", "Old Gullet", "a sea serpent")
    told.make("plane", "the Loom")
    told.make("technology", "Steel")
    told.make("concept", "Hospitality")
    told.make("prophecy", "the Long Supper")
    told.make("weather", "the Weeping Wind")
    told.make("underworld", "the Kiln")
    told.say("the Moths", "lives in", "Rime")
    told.say("the Obsidian Throne", "at war with", "the Tellers’ League")
    told.roll("Cipactli", 1, 6)
    told.roll("the Needle", 6, 1, destroy=True)
    return told


def one_continent() -> Telling:
    told = Telling("The Five Crowns of Aldermarch")
    told.make("land", "Aldermarch", "a continent of plains")
    told.make("land", "Hjarn", "mountains and snow", north_of="Aldermarch", next_to="Aldermarch")
    told.make("land", "Sahret", "dunes", southeast_of="Aldermarch", next_to="Aldermarch")
    told.make("land", "the Fenlands", "marsh", west_of="Aldermarch", next_to="Aldermarch")
    told.make("land", "Ixmal", "jungle and volcanoes", northeast_of="Sahret")
    crowns = {
        "Aldermarch": "Casterne",
        "Hjarn": "Ulfmark",
        "Sahret": "Zahir",
        "the Fenlands": "Eelwick",
        "Ixmal": "Tlal",
    }
    towns = iter(("Oster", "Brack", "Skarn", "Vinter", "Qasr", "Mirage", "Stilts", "Peat", "Copal", "Jade"))
    for (land, crown), race in zip(crowns.items(), ("Men", "Trolls", "Djinn", "Newts", "Jaguars"), strict=True):
        told.make("race", f"the {race}", at=land)
        told.make("civilization", crown, of=f"the {race}", at=land)
        told.found(crown, **{next(towns): "city", next(towns): "village"})
    told.say("Ulfmark", "rules", "Hjarn")
    told.make("landmark", "the River Long", at="Aldermarch")
    told.make("ecosystem", "the Blackwood", at="Aldermarch", in_the_east_of="Aldermarch")
    told.make("landmark", "the Great Rift", at="Sahret")
    told.make("landmark", "the World Tree", at="Ixmal")
    told.enter("settlement", "castle", "Watchmeet", "between", "Oster", "Skarn")
    for kind, names in (("heavenly body", "Sol Sun,Hare Moon,the Red Comet"), ("technology", "Fire,Writing,Sail")):
        for name in names.split(","):
            told.make(kind, name)
    told.say("Casterne", "at war with", "Zahir")
    told.say("the Trolls", "lives in", "the Fenlands")
    return told


def trade_roads(title: str = "Ouremar") -> Telling:
    """Each terrain, and each way of saying where a place is."""
    told = Telling(title)
    told.make("land", "Harrow", "rolling farmland", noun="continent")
    told.make("land", "the Grieving", "it goes all the way round", noun="ocean", west_of="Harrow")
    told.make("land", "Qarth", noun="desert continent", east_of="Harrow")
    told.make("land", "Skell", noun="frozen island", north_of="the Grieving")
    told.make("land", "Clinker", noun="volcanic island", south_of="the Grieving")
    told.make("land", "Yaxal", noun="jungle", south_of="Qarth")
    told.make("land", "the Sump", "one great swamp", south_of="Harrow")
    told.make("landmark", "the Knuckles", noun="mountain range", in_the_north_of="Harrow")
    told.make("landmark", "the Eel", noun="river", between="the Knuckles, the Grieving")
    told.enter("settlement", "city", "Eelmouth", "next to", "the Eel", said="at the mouth of the Eel")
    told.enter("settlement", "town", "Delve", "next to", "the Knuckles", said="at the foot of the Knuckles")
    told.enter("settlement", "port", "Saffron", "in the east of", "Qarth")
    told.enter("settlement", "city", "Fathom", "below", "the Grieving", said="under the Grieving")
    told.enter("settlement", "town", "Stilts", "in", "the Sump")
    told.make("landmark", "the Salt Road", noun="road", between="Delve, Saffron")
    told.make("landmark", "the Drove", noun="road", between="Eelmouth, Stilts")
    told.make("land", "Toll", noun="island", between="Qarth, Yaxal")
    told.make("race", "the Selkies", at="the Grieving")
    told.make("hero", "Wren")
    told.enter("person", "", "the Pie War")
    return told


def crowded(count: int = 200, seed: int = 1) -> Telling:
    """Things of every kind, at random. One in fourteen is a land."""
    chance, told = Random(seed), Telling("Myriad")
    starts = ("Ash", "Bright", "Dusk", "Frost", "Gloam", "Hollow", "Iron", "Lark", "Mist", "Night", "Pale", "Thorn")
    ends = ("wing", "root", "song", "fang", "crown", "bloom", "reach", "fall", "tide", "mark", "wyn", "gard", "ling")
    names = [f"{a}{b}{n}" for n in ("", " Major", " Minor", " Elder") for a, b in product(starts, ends)][: count + 60]
    chance.shuffle(names)
    words = {
        "land": ("a continent", "an island", "islands", "forest", "desert", "mountains and ice", "jungle", "plains"),
        "landmark": ("a tower", "a lake", "mountains", "a river", "a temple", "a volcano", "a cave", "a gate"),
        "ecosystem": ("forest", "marsh", "desert", "pines"),
        "heavenly body": ("a sun", "a moon", "a comet", "a planet"),
    }
    kinds = [*told.game.snapshot.state.book.kinds, *("landmark", "landmark", "civilization", "race") * 3]
    made: dict[str, list[str]] = {"land": [], "race": [], "civilization": []}
    while (n := len(told.game.snapshot.state.things)) < count:
        kind = "race" if n == 1 else chance.choice([x for x in kinds if x != "land"])
        kind, name = "land" if len(made["land"]) <= n // 14 else kind, names.pop()
        where = {}
        if kind == "land" and made["land"] and chance.random() < 0.4:
            where = {chance.choice([*BEARINGS[:8], "next to"]).replace(" ", "_"): chance.choice(made["land"])}
        elif kind in ("civilization", "curse", "empowerment", "hero", "inspiration"):
            where = {"of": chance.choice(made["race"])}
        elif kind == "protection":
            where = {"of": chance.choice(made["land"])}
        elif kind in ("landmark", "ecosystem", "race", "monster", "animal", "plant"):
            where = {"at": chance.choice(made["land"][-5:])}
        told.make(kind, name, chance.choice(words.get(kind, ("",))), **where)
        made.setdefault(kind, []).append(name)
        if kind == "civilization" and n + 1 < count:
            told.found(name, **{names.pop(): chance.choice(("city", "town"))})
    for one, other in zip(made["civilization"][:4:2], made["civilization"][1:4:2], strict=False):
        told.say(one, "at war with", other)
    return told


def contrary(lands: int = 60, directions: int = 200) -> Telling:
    """Lands, and then directions between them at random, most of which cannot hold together."""
    chance, told = Random(1), Telling("Contraria")
    names = [f"Land {n + 1}" for n in range(lands)]
    for name in names:
        told.make("land", name)
    for _ in range(directions):
        kind = chance.choice([*BEARINGS[:8], "next to", "between"])
        subject, *others = chance.sample(names, 3 if kind == "between" else 2)
        told.say(subject, kind, *others)
    return told


WORLDS: dict[str, Callable[[], Telling]] = {
    world.__name__: world for world in (first_morning, shadows, two_eras, one_continent, trade_roads, crowded)
}
