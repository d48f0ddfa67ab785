"""The finished sheet."""

import re
from functools import cache
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from benchmarks.atlases import WORLDS
from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.picture import colour, initials
from companion.picture.sheet import draw_poster, draw_world
from companion.picture.symbols import drawings
from companion.picture.world import AREAS, FORMS, LANDS, Bearing, Move, Pin, Siting, Thing, World
from tests.chromium import launch

SVG = "{http://www.w3.org/2000/svg}"
BOXES = """async () => {
    await document.fonts.ready;
    return [...document.querySelectorAll("text")].map((text) => {
        const { x, y, width, height } = text.getBBox();
        return [text.textContent, x, y, x + width, y + height];
    });
}"""


@cache
def told(name):
    return describe(codex_of(WORLDS[name]().game.snapshot))


def groups(svg):
    return {g.get("data-name"): g for g in ElementTree.fromstring(svg).iter(f"{SVG}g") if g.get("data-thing")}


def lettered(svg):
    return {name for name, g in groups(svg).items() if g.find(f"{SVG}text") is not None}


@pytest.mark.slow
def test_labels_do_not_collide_or_leave_the_sheet_in_a_browser():
    long = [Thing(n, f"{name} of the Everlasting Twilight", form) for n, (name, form) in enumerate(ODD_NAMES)]
    worlds = [*map(told, WORLDS), World("The Most Serene and Altogether Unending World", tuple(long))]
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page()
        for world, (width, height) in ((x, size) for x in worlds for size in ((1500, 640), (560, 700))):
            page.set_content(draw_world(world, width, height))
            boxes = page.evaluate(BOXES)
            assert len(boxes) >= 5
            assert not [x for x in boxes if x[1] < 0 or x[2] < 0 or x[3] > width or x[4] > height]
            for a, b in combinations(boxes, 2):
                shared = min(a[3], b[3]) - max(a[1], b[1]), min(a[4], b[4]) - max(a[2], b[2])
                assert min(shared) < 1, (world.title, width, a, b)  # a browser rounds a line's height to whole pixels


ODD_NAMES = [
    ("Łódź", "land"), ("Земля", "island"), ("天照大神", "sun"), ("WWWWWWWW", "city"), ("القمر", "moon"),
    ("The Halls", "underworld"), ("The Gate", "plane"), ("Ἀνάγκη", "idea"), ("The Folk", "people"),
]  # fmt: skip


@pytest.mark.parametrize("name", ["first_morning", "shadows", "two_eras", "one_continent", "trade_roads"])
def test_on_paper_an_evenings_world_has_every_name_and_no_other(name):
    world = told(name)
    svg = draw_poster(world)
    assert lettered(svg) == {thing.name for thing in world.things.values() if thing.named}
    ours = f"{world.title} {world.subtitle} at war migration twisted fallen 100 200 500 1,000 miles"
    spoken = " ".join([ours, *(f"{x.name} {x.heading}" for x in world.things.values())]).lower().split()
    assert {word for x in ElementTree.fromstring(svg).iter(f"{SVG}text") for word in x.text.lower().split()} <= {
        *spoken
    }


def test_in_a_crowd_the_important_names_win_and_a_closer_look_shows_the_rest():
    world = told("crowded")
    far, near = (draw_world(world, 1400, 800, zoom=zoom) for zoom in (1, 12))
    assert {x.name for x in world.things.values() if x.form in LANDS} <= lettered(far)
    lesser = {name: int(g.get("data-thing")) for name, g in groups(far).items() if g.get("data-at")}
    assert lesser.keys() <= lettered(near)
    name = min(lesser.keys() - lettered(far), key=lambda name: (world.things[lesser[name]].form != "hero", name))
    assert name in lettered(draw_world(world, 1400, 800, favoured=lesser[name]))


def test_twist_fall_war_migration_and_what_is_carried_are_shown_by_shape():
    svg = draw_world(told("two_eras"), paper=True)
    drawn = groups(svg)

    def marks(name):
        return {x.get("class") or x.get("href") for x in drawn[name]} - {None}

    assert marks("Cipactli") == {"#map-monster", "#map-twist", "twisted"}
    assert marks("the Needle") == {"#map-tower", "#map-fall", "fallen"}
    assert marks("the Forge") == {"#map-sun"}
    assert drawn["the Ember Crown"] in list(drawn["Little Kofi"])
    assert drawn["Steel"].get("data-at") is None
    assert (svg.count('class="war"'), svg.count('class="migration"')) == (1, 1)


def test_every_form_has_its_drawing_and_every_reference_its_target():
    assert set(FORMS) - {*LANDS, *AREAS, "sea"} <= drawings().keys()
    things = (Thing(n, f"Name {n}", form, within=0 if n > 5 else None) for n, form in enumerate(FORMS))
    svg = draw_world(World("All", tuple(things)), key="plate")
    ids = re.findall(r' id="([^"]+)"', svg)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', svg)) <= set(ids)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.text(min_size=1, max_size=120) | st.just('"><script>alert(1)</script>& id="x" href="#y'))
def test_any_name_stays_text(name):
    things = (Thing(n, name, form, heading=name, note=name) for n, form in enumerate(("island", "city", "sun", "idea")))
    svg = draw_world(World(name, tuple(things), name), 800, 500, fonts=False)
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert not tags & {"script", "style", "a", "image", "foreignObject"}
    assert svg.count(" data-thing=") >= 3


@st.composite
def stories(draw):
    story, count = [], draw(st.integers(1, 10))
    for id in range(count):
        old = st.integers(0, id)
        older = st.none() | st.integers(0, id - 1) if id else st.none()
        links = {link: draw(older) for link in ("within", "near", "bearer")}
        story.append(Thing(id, "Name", draw(st.sampled_from(FORMS)), fallen=draw(st.booleans()), **links))
        ways = st.sampled_from(("north", "next to", "between", "middle", "mouth", "foot"))
        points = st.none() | st.tuples(st.floats(-1e9, 1e9), st.floats(-300, 300))
        steps = st.builds(Bearing, old, ways, st.tuples(old, old), st.booleans()) | st.builds(Pin, old, points)
        steps |= st.builds(Siting, old, st.sampled_from(("sea", "coast")))
        story += draw(st.lists(steps | st.builds(Move, old, old, st.booleans(), st.booleans()), max_size=3))
    pairs = st.lists(st.tuples(old, old), max_size=2).map(tuple)
    return World("Any", tuple(story), wars=draw(pairs), holdings=draw(pairs))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(stories(), st.sampled_from([(200, 200), (4000, 200), (200, 4000), (1200, 700)]))
def test_any_story_can_be_drawn_at_any_size(world, size):
    svg = draw_world(world, *size, fonts=False)
    assert ElementTree.fromstring(svg).get("viewBox") == f"0 0 {size[0]} {size[1]}"
    assert not re.search(r"\b(nan|inf)\b", svg)


def test_a_poster_takes_the_shape_of_its_world():
    def is_upright(way):
        story = [step for id in range(3) for step in (Thing(id, "Tir", "island"), Bearing(id, way, (max(0, id - 1),)))]
        sheet = ElementTree.fromstring(draw_poster(World("Verdance", tuple(story))))
        return int(sheet.get("height")) > int(sheet.get("width"))

    assert (is_upright("south"), is_upright("east")) == (True, False)


def test_an_empty_world_says_so():
    assert "Nothing has been made yet" in draw_world(World("Verdance"))


def test_initials_stay_distinct():
    assert len(set(initials(["Ana", "An", "A", "a", "the Ana", "…", "?", "天照"]).values())) == 8


@pytest.mark.parametrize(("dark", "ground"), [(True, "#12364d"), (False, "#d5e6ec")])
def test_the_gods_colours_are_distinct_and_legible(dark, ground):
    def light(code):
        channels = (int(code[at : at + 2], 16) / 255 for at in (1, 3, 5))
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.05 + sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    colours = [colour(index, dark) for index in range(100)]
    assert len(set(colours)) == 100
    assert min(max(light(c) / light(ground), light(ground) / light(c)) for c in colours[:8]) >= 4.5
