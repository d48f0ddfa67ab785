"""Each terrain and place that the table states holds in the drawing, and no place is made up."""

import re
from collections import Counter
from functools import cache
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from benchmarks.atlases import Telling, contrary, crowded, trade_roads
from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.picture.layout import Layout
from companion.picture.sheet import draw_world
from companion.picture.survey import Survey
from companion.rules import commands as c

SVG = "{http://www.w3.org/2000/svg}"
NUMBER = r"-?\d+\.?\d*"
TITLES = ("Ouremar", "Tel", "Vantage")  # each gives other coasts


def lines_of(data):
    return [np.array(re.findall(NUMBER, part), float).reshape(-1, 2) for part in data.split("M")[1:]]


class Drawing:
    """What a reader sees, taken from the SVG alone, in the map's own units."""

    def __init__(self, told, zoom=4):
        self.id = told.id
        self.root = ElementTree.fromstring(draw_world(describe(codex_of(told.game.snapshot)), zoom=zoom, fonts=False))
        self.ground = next(
            g for g in self.root.iter(f"{SVG}g") if g.find(".//*[@id='map-shores']") is not None and g.get("transform")
        )
        x, y, self.scale = map(float, re.findall(NUMBER, self.ground.get("transform")))
        self.origin = np.array([x, y])
        self.lands = {int(x.get("data-land")): self._filled(x.get("d")) for x in self.root.iterfind(".//*[@data-land]")}
        self.dry = shapely.union_all(list(self.lands.values()))

    def _filled(self, data):
        rings = [shapely.Polygon(ring).buffer(0) for ring in lines_of(data) if len(ring) > 3]
        return shapely.union_all([x for x in rings if not any(y is not x and y.contains(x) for y in rings)])

    def group(self, name):
        return self.root.find(f".//*[@data-thing='{self.id(name)}']")

    def land(self, name):
        return self.lands[self.id(name)]

    def icon(self, name):
        at = np.array(re.findall(NUMBER, self.group(name).find(f"{SVG}use").get("transform"))[:2], float)
        return shapely.Point((at - self.origin) / self.scale)

    def lettering(self, name):
        text = self.group(name).find(f"{SVG}text")
        left = np.array([text.get("x"), text.get("y")], float) - self.origin
        return shapely.LineString(np.array([left, left + np.array([float(text.get("textLength")), 0])]) / self.scale)

    def way(self, name):
        found = (self.root.iterfind(f".//*[@data-{sort}='{self.id(name)}']/{SVG}path") for sort in ("road", "water"))
        lines = [line for paths in found for path in paths for line in lines_of(path.get("d"))]
        return shapely.MultiLineString([line for line in lines if len(line) > 1])

    def sprigs(self, *symbols):
        uses = (x for x in self.ground.findall(f"{SVG}use") if x.get("transform"))
        found = [
            (x.get("href")[5:], shapely.Point(*map(float, re.findall(NUMBER, x.get("transform"))[:2]))) for x in uses
        ]
        return [(symbol, at) for symbol, at in found if not symbols or symbol in symbols]

    def is_listed(self, name):
        return self.group(name).get("data-at") is None and self.group(name).find(f"{SVG}use") is None


@cache
def ouremar(title):
    return Drawing(trade_roads(title))


def two_lands():
    told = Telling("Verdance")
    told.make("land", "Farshore", noun="continent")
    told.make("land", "Rime", noun="continent")
    return told


@pytest.mark.parametrize(
    ("noun", "said", "symbols"),
    [
        ("desert continent", "", {"dune", "sand"}),
        ("", "nothing but sand, with no trees", {"dune", "sand"}),
        ("frozen continent", "", {"floe", "drift"}),
        ("island", "it is covered in glaciers", {"floe", "drift"}),
        ("volcanic continent", "", {"mount-fire", "mount-ash", "crack", "snag", "sand"}),
        ("jungle", "", {"palm", "oak-c"}),
        ("swamp", "", {"reeds"}),
        ("land", "a vast stinking bog", {"reeds"}),
    ],
)
def test_a_land_is_all_of_the_terrain_that_it_was_said_to_be(noun, said, symbols):
    told = Telling("Verdance")
    told.make("land", "Greenwood", said, noun=noun)
    told.play(c.Tell("myth", 0, thing=0, text="I walked out of the forest and across the meadow to make it."))
    drawn = Counter(symbol for symbol, _ in Drawing(told, zoom=1).sprigs())
    assert drawn.keys() == symbols
    assert drawn.total() > 40


@pytest.mark.parametrize(
    ("name", "noun", "said"),
    [
        ("the Weeping", "ocean", ""),
        ("the Weeping", "frozen ocean", ""),
        ("the Weeping", "land", "it's an ocean that goes all the way around the island"),
        ("the Weeping", "", "a cold, grey sea, full of weed"),
        ("the Salt Sea", "", ""),
    ],
)
def test_an_ocean_is_water_with_its_name_on_it(name, noun, said):
    told = two_lands()
    told.make("land", name, said, noun=noun)
    told.make("land", "Latecomer", noun="continent", next_to=name)
    drawing = Drawing(told)
    assert told.id(name) not in drawing.lands
    assert not drawing.lettering(name).intersects(drawing.dry)


@pytest.mark.parametrize("title", TITLES)
def test_what_is_in_or_under_the_sea_is_in_that_sea(title):
    drawing = ouremar(title)
    for name in ("Fathom", "the Selkies"):
        assert not drawing.icon(name).intersects(drawing.dry)
        assert drawing.icon(name).distance(drawing.lettering("the Grieving")) < 130


@pytest.mark.parametrize("lands", [0, 1, 2])
def test_a_city_under_a_sea_that_has_no_name_is_in_the_water(lands):
    told = Telling("Verdance")
    for name in ("Farshore", "Rime")[:lands]:
        told.make("land", name)
    told.enter("settlement", "city", "Fathom", said="a great city under the sea")
    told.make("land", "Latecomer", noun="continent")
    drawing = Drawing(told)
    assert not drawing.icon("Fathom").intersects(drawing.dry)
    assert len(drawing.lands) == lands + 1


@pytest.mark.parametrize("title", TITLES)
def test_roads_and_rivers_join_their_ends(title):
    drawing = ouremar(title)
    for road, *ends in (("the Salt Road", "Delve", "Saffron"), ("the Drove", "Eelmouth", "Stilts")):
        assert all(drawing.way(road).distance(drawing.icon(end)) < 8 for end in ends)
    river, peaks = (
        drawing.way("the Eel"),
        shapely.MultiPoint([at for _, at in drawing.sprigs("mount-a", "mount-b", "mount-c")]),
    )
    assert river.distance(peaks) < 25
    assert river.intersects(drawing.land("Harrow").boundary)
    assert river.intersection(drawing.dry).length > 0.85 * river.length


@pytest.mark.parametrize("title", TITLES)
def test_in_the_east_of_at_the_mouth_of_and_at_the_foot_of(title):
    drawing = ouremar(title)
    qarth, saffron = drawing.land("Qarth"), drawing.icon("Saffron")
    assert qarth.distance(saffron) < 3 and qarth.boundary.distance(saffron) < 16  # a port
    assert saffron.x - qarth.centroid.x > abs(saffron.y - qarth.centroid.y)
    mouth = drawing.way("the Eel").intersection(drawing.land("Harrow").boundary)
    assert mouth.distance(drawing.icon("Eelmouth")) < 28
    peaks = shapely.MultiPoint([at for _, at in drawing.sprigs("mount-a", "mount-b", "mount-c")])
    assert peaks.distance(drawing.icon("Delve")) < 50
    assert not peaks.convex_hull.contains(drawing.icon("Delve"))


def test_words_of_place_may_come_late_and_name_a_coast():
    told = two_lands()
    told.make("landmark", "the Eel", noun="river", at="Rime")
    told.enter("settlement", "town", "Spout", "in", "Farshore")
    told.enter("settlement", "town", "Brack", "in", "Farshore", said="on the south-west coast")
    told.say("Spout", "in", "Rime")
    told.say("Spout", "next to", "the Eel")
    told.play(c.DescribeThing(told.id("Spout"), "at the mouth of the Eel"))
    drawing = Drawing(told)
    assert drawing.way("the Eel").intersection(drawing.land("Rime").boundary).distance(drawing.icon("Spout")) < 28
    brack, farshore = drawing.icon("Brack"), drawing.land("Farshore")
    assert farshore.boundary.distance(brack) < 16
    assert brack.x < farshore.centroid.x and brack.y > farshore.centroid.y


def test_a_river_that_touches_two_places_runs_between_them():
    told = two_lands()
    told.enter("region", "lake", "the Cup", "in the west of", "Farshore")
    told.enter("settlement", "town", "Brack", "in the east of", "Farshore")
    told.enter("region", "river", "the Eel", "next to", "Brack")
    told.say("the Eel", "next to", "the Cup")
    drawing = Drawing(told)
    assert drawing.way("the Eel").distance(drawing.icon("Brack")) < 8
    assert drawing.way("the Eel").intersects(drawing.way("the Cup"))


def test_a_road_follows_an_end_that_moves():
    told = two_lands()
    for name in ("Spout", "Brack"):
        told.enter("settlement", "town", name, "in", "Farshore")
    told.enter("region", "road", "the Drove", "between", "Spout", "Brack")
    told.say("Brack", "in", "Rime")
    told.play(c.Pin(told.id("Rime"), (0, 800)))
    drawing = Drawing(told)
    assert all(drawing.way("the Drove").distance(drawing.icon(end)) < 8 for end in ("Spout", "Brack"))


def test_what_lies_south_of_a_land_is_not_in_it():
    told = Telling("Verdance")
    told.make("land", "Farshore")
    told.enter("region", "desert", "the Burn", "south of", "Farshore")
    told.enter("settlement", "town", "Outlook", "west of", "Farshore")
    drawing = Drawing(told)
    assert drawing.land("the Burn").centroid.y > drawing.land("Farshore").bounds[3]
    assert drawing.icon("Outlook").x < drawing.land("Farshore").bounds[0]
    assert drawing.icon("Outlook").intersects(drawing.dry)


def test_what_has_no_stated_place_is_listed_until_it_has_one():
    told = two_lands()
    told.make("race", "the Moths", at="Farshore")
    for kind, name in (("hero", "Wren"), ("monster", "Gullet"), ("race", "the Orcs"), ("landmark", "the Grey Tower")):
        told.make(kind, name)
    told.enter("person", "queen", "Orla")
    told.enter("settlement", "city", "Hearsay")
    told.say("Orla", "rules", "Hearsay")
    told.say("the Orcs", "allied with", "the Moths")
    told.make("civilization", "the Horde", of="the Orcs")
    drawing = Drawing(told)
    assert all(map(drawing.is_listed, ("Wren", "Gullet", "the Orcs", "the Grey Tower", "Orla", "Hearsay", "the Horde")))
    told.say("Hearsay", "in", "Rime")
    told.say("the Orcs", "lives in", "Rime")
    drawing = Drawing(told)
    assert all(drawing.land("Rime").contains(drawing.icon(x)) for x in ("Hearsay", "Orla", "the Orcs", "the Horde"))


def test_a_war_or_a_treaty_is_nowhere_even_if_it_was_entered_as_a_person():
    told = two_lands()
    for entry, name in (("person", "the Pie War"), ("group", "the Treaty of Nets"), ("event", "the Long Night")):
        told.enter(entry, "", name, "in", "Rime")
    assert list(describe(codex_of(told.game.snapshot)).things) == [0, 1]


@pytest.mark.parametrize("noun", ["continent", "land", "island", "sea"])
@pytest.mark.parametrize("title", TITLES)
def test_between_moves_nothing_old(title, noun):
    told = Telling(title)
    for name in ("Farshore", "Rime", "Ashfall"):
        told.make("land", name, noun="continent")
    before = Survey(describe(codex_of(told.game.snapshot))).spots
    told.make("land", "Toll", noun=noun, between="Farshore, Rime")
    after = Survey(describe(codex_of(told.game.snapshot))).spots
    assert all(after[id].shape.equals_exact(before[id].shape, 0) for id in before)
    first, last, toll = (after[id].at for id in (0, 1, 3))
    assert abs(first - toll) + abs(toll - last) < abs(first - last) * 1.15
    assert all(after[3].shape.intersection(before[id].shape).area <= after[3].shape.area * 0.1 for id in before)


@pytest.mark.parametrize("seed", range(3))
def test_a_new_land_moves_nothing_whatever_is_said_of_it(seed):
    chance, told, placed = Random(seed), Telling(str(seed)), {}
    for n in range(8):
        others = [f"Land {'abcdefgh'[chance.randrange(n)]}x" for _ in range(3 if n else 0)]
        ways = chance.sample(["north_of", "south_of", "east_of", "west_of", "next_to"], len(others))
        told.make("land", f"Land {'abcdefgh'[n]}x", noun="island", **dict(zip(ways, others, strict=True)))
        now = {id: spot.at for id, spot in Survey(describe(codex_of(told.game.snapshot))).spots.items()}
        assert placed.items() < now.items()
        placed = now


def test_each_contradictory_direction_moves_only_a_few_lands(monkeypatch):
    settled, settle = [], Layout._settle
    monkeypatch.setattr(Layout, "_settle", lambda *arguments: settled.append(settle(*arguments)))
    Survey(describe(codex_of(contrary(20, 60).game.snapshot)))
    assert 20 < len(settled) < 20 + 60 * 3


def test_sixty_things_read_across_a_room_and_fill_the_frame():
    """The map's box on a screen of 1280 by 720 is 1076 by 640 units, of 0.8 pixels."""
    root = ElementTree.fromstring(draw_world(describe(codex_of(crowded(60).game.snapshot)), 1076, 640))
    names = [text for group in root.iterfind(".//*[@data-thing]") for text in group.findall(f"{SVG}text")]
    assert len(names) > 25
    assert min(float(text.get("font-size")) for text in names) * 0.8 >= 14
    coasts = np.vstack([ring for x in root.iterfind(".//*[@data-land]") for ring in lines_of(x.get("d"))])
    assert (np.ptp(coasts, axis=0) * float(root.get("data-scale")) > (1076 * 0.7, 640 * 0.65)).all()


def test_the_rhumb_lines_end_at_the_frame_and_the_scale_is_true():
    drawing = ouremar(TITLES[0])
    rhumbs = np.vstack(lines_of(drawing.root.find(".//*[@class='rhumbs']").get("d")))
    assert (rhumbs > 10).all() and (rhumbs < (1590, 990)).all()
    bar = float(drawing.root.find(".//*[@class='scale']")[1].get("d").split("h")[1])
    miles = next(x.text for x in drawing.root.iter(f"{SVG}text") if x.text.endswith(" miles"))
    assert bar / drawing.scale * 5 == pytest.approx(int(re.sub(r"\D", "", miles)), rel=0.01)


def test_a_secret_leaves_no_trace_on_the_players_map_and_moves_nothing_on_the_gms():
    told = two_lands()
    told.enter("settlement", "city", "Hush", "in", "Rime")
    told.play(c.Conceal("thing", told.id("Hush")))
    told.enter("settlement", "city", "Hearsay", "in", "Rime")
    players, gms = (describe(codex_of(told.game.snapshot, gm=gm)) for gm in (False, True))
    assert ("Hush" in draw_world(players), "Hush" in draw_world(gms)) == (False, True)
    known, all = ({id: spot.at for id, spot in Survey(world).spots.items()} for world in (players, gms))
    assert known.items() < all.items()
