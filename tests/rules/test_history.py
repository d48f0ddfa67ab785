"""Entries, relations and years, and what else is said of a thing."""

import pytest

from companion.replies.narration import narrate
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import Direction, NewEntry, Party
from companion.rules.years import years_in
from companion.store import entries as j
from companion.store.status import status_of
from tests.rules.playing import END, Evening, buy

HEARSAY, ORLA, HILDA = (
    NewEntry("Hearsay", "settlement", "city"),
    NewEntry("Orla", "person"),
    NewEntry("Hilda", "person"),
)


class World(Evening):
    def __init__(self, **setup):
        super().__init__(**setup)
        self.play(buy(0, "land", "Farshore"), buy(1, "land", "Ashfall"), END)
        self.play(buy(0, "race", "the Moths", place=0), buy(1, "race", "the Elves", place=1), END)

    def ref(self, name):
        return Party("thing", self.id(name)) if isinstance(name, str) else name

    def relation(self, subject, kind, *objects, **details):
        return c.Relate(kind, (self.ref(subject),), tuple(map(self.ref, objects)), **details)

    def say(self, *words, **details):
        return self.play(self.relation(*words, **details))

    def ties(self, name):
        name_of = self.state.name_of
        return [f"{name_of(r.subject)} {r.kind} {name_of(r.object)}" for r in self.state.ties(self.ref(name))]

    @property
    def reply(self):
        step = self.game.snapshot.steps[-1]
        return narrate(step.before, step.events)


@pytest.mark.parametrize("gm", [True, False])
def test_B8_history_is_free_and_no_part_of_the_created(gm):
    world = World(gm=gm)
    before = status_of(world.game.snapshot)
    world.say("the Moths", "founded", HEARSAY).say(ORLA, "rules", HEARSAY)
    assert world.reply == "Orla rules Hearsay. New in the lore: Orla, a person."
    after = status_of(world.game.snapshot)
    assert (after["gods"], after["things"]) == (before["gods"], before["things"])
    assert world.refuses(c.CallRoll(0, world.id("Hearsay"))) == "B8"


@pytest.mark.parametrize("rules", ["combined", "creation"])
def test_B8_the_gm_adds_an_entry_to_the_created_with_its_history(rules):
    world = World(rules=rules).say(ORLA, "rules", HEARSAY).play(buy(0, None, "hearsay", role="gm"))
    assert [thing.name for thing in world.state.world()][-1] == "Hearsay"
    assert world.ties("Hearsay") == ["Orla rules Hearsay"]


def test_a_thing_that_was_spoken_of_before_it_was_bought_keeps_its_history():
    world = World().say("the Moths", "at war with", NewEntry("the Throne", "group"), why="over iron")
    world.play(c.Tell("note", thing=world.id("the Throne"), text="It is black."))
    world.play(buy(1, "civilization", "the throne", target=world.id("the Elves")))
    assert world.reply.endswith("The Throne was in the lore already, and keeps its history.")
    for is_entry in (False, True):
        throne = world.state.thing_named("the Throne")
        assert (throne.is_entry, len(list(world.state.entries()))) == (is_entry, is_entry)
        assert world.ties("the Throne") == ["the Moths at war with the Throne"]
        assert [(note.things, note.text) for note in world.state.passages] == [((throne.id,), "It is black.")]
        world.play(c.WithdrawPurchase(thing=throne.id))


def test_a_land_is_not_the_city_that_has_its_name():
    world = World().say("the Moths", "founded", HEARSAY)
    assert decide(world.state, buy(0, "land", "Hearsay")).text.startswith("Hearsay is a name in use")


def test_a_move_ends_one_home_and_begins_another():
    world = World().play(c.PassYears(800)).say("the Moths", "lives in", "Ashfall", instead=True)
    assert world.reply == "The Moths live in Ashfall. The Moths no longer live in Farshore."
    old, new = world.state.relations_of(world.ref("the Moths"))
    assert [world.state.year_of(date) for date in (old.since, old.until, new.since)] == [0, 800, 800]
    assert world.say("the Moths", "lives in", "Farshore").state.homes(2) == [Party("thing", 1), Party("thing", 0)]


def test_a_new_ruler_ends_the_old_reign_unless_it_was_a_mistake():
    world = World().say(HILDA, "rules", HEARSAY).say(ORLA, "rules", HEARSAY)
    assert world.ties("Hearsay") == ["Orla rules Hearsay"]
    world.play(c.Unrelate(("rules",), world.ref("Orla"), mistaken=True))
    assert world.ties("Hearsay") == ["Hilda rules Hearsay"]
    assert not world.state.relations_of(world.ref("Orla"))
    assert len(world.play(c.Relate("rules", (ORLA, HILDA), (HEARSAY,))).ties("Hearsay")) == 2


def test_war_is_mutual_and_an_alliance_or_a_peace_ends_it():
    world = (
        World()
        .say("the Moths", "at war with", "the Elves")
        .say("the Elves", "at war with", "the Moths", why="over salt")
    )
    assert [r.why for r in world.state.relations if r.kind == "at war with"] == ["over salt"]
    world.say("the Elves", "allied with", "the Moths")
    assert world.ties("the Moths")[1:] == ["the Elves allied with the Moths"]
    assert world.refuses(c.Unrelate(("at war with",), world.ref("the Moths"))) == "B8"
    assert not world.play(c.Unrelate(("allied with",), world.ref("the Moths"))).ties("the Moths")[1:]


def test_a_death_ends_a_reign_but_not_a_founding():
    world = World().say(ORLA, "founded", HEARSAY).say(ORLA, "rules", HEARSAY)
    world.play(c.DecideFate((world.id("Orla"),), "drowned"))
    assert world.ties("Hearsay") == ["Orla founded Hearsay"]
    assert world.refuses(world.relation("Orla", "rules", "Ashfall")) == "B8"
    assert world.refuses(c.Record((c.DecideFate((world.id("the Moths"),)),))) == "S24"


def test_nothing_lies_within_itself():
    world = World().say(HEARSAY, "in", "Ashfall").say("Ashfall", "in the north of", "Farshore")
    assert world.refuses(world.relation("Farshore", "in", "Hearsay")) == "B8"


def test_carrying_agrees_with_a_heros_strength():
    world = World().play(buy(0, "hero", "Aru", target=2), buy(1, "artefact", "the Crown", price=5))
    assert world.say("Aru", "carries", "the Crown").thing("the Crown").bearer == world.id("Aru")
    assert world.say(ORLA, "carries", "the Crown").thing("the Crown").bearer is None
    assert world.ties("the Crown") == ["Orla carries the Crown"]


def test_a_description_and_a_direction_are_one_step_with_the_purchase():
    world = World()
    before = world.state
    world.play(buy(0, "land", "Rime", description="all ice", directions=(Direction("between", (0, 1)),)))
    assert world.reply.endswith("Rime: “all ice”. Rime lies between Farshore and Ashfall.")
    world.game.write(j.Undone())
    assert world.state == before


def test_a_drag_holds_until_the_thing_is_said_to_lie_elsewhere():
    world = World().play(c.Pin(1, (3.5, -2.0)))
    assert world.thing("Ashfall").pin == (3.5, -2.0)
    assert world.say("Ashfall", "south of", "Farshore").thing("Ashfall").pin is None
    assert world.say("Farshore", "east of", "Ashfall").ties("Ashfall")[1:] == ["Farshore east of Ashfall"]
    assert world.refuses(c.Pin(1, (float("nan"), 0))) == "limit"


def test_a_myth_is_taken_back_by_its_god_or_with_its_purchase():
    world = World().play(buy(0, "land", "Rime"), c.Tell("myth", 0, text="It froze."), c.Tell("myth", 1, text="I saw."))
    world.say("the Moths", "lives in", "Rime", instead=True).play(c.WithdrawPurchase(0))
    assert world.reply.endswith("Okami's myth goes with it.")
    assert world.ties("the Moths") == ["the Moths lives in Farshore"]
    assert world.refuses(c.WithdrawMyth(0)) == "table"
    assert not status_of(world.play(c.WithdrawMyth(1)).game.snapshot)["myths"]


def test_a_telling_dates_what_follows_and_its_years_count_once():
    world = World(rules="creation").play(c.Tell("telling", text="Eight hundred years go by."), c.PassYears(800))
    assert world.state.year == 800
    assert world.play(c.PassYears(5), c.Reword(0, "Two centuries pass.")).state.year == 1005


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Three hundred years. Nobody has seen a dwarf in a century.", 300),
        ("A thousand years pass, and then another fifty years go by", 1050),
        ("Half a century later the dam breaks.", 50),
        ("So, after 1,200 long years, the ice goes.", 1200),
        ("Over the next two decades they build.", 20),
        ("one hundred and twenty-five years have passed", 125),
        ("She is ninety years old, and ruled for ten years. It began six years ago.", 0),
        ("Many years pass.", 0),
    ],
)
def test_the_years_of_a_telling(text, years):
    assert years_in(text) == years


def test_a_mishearing_is_no_former_name():
    world = World().play(c.Rename("thing", 0, "Fair Shore", misheard=True), c.Rename("thing", 0, "Nearshore"))
    assert world.thing("Nearshore").former_names == ("Fair Shore",)
