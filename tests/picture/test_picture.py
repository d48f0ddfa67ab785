import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.picture import Drawn, colour, draw_world, initials
from companion.picture.glyphs import GLYPHS
from companion.picture.layout import lay_out
from companion.picture.palette import NIGHT, PAPER
from companion.picture.realms import gather
from companion.shipped import load_book
from tests.picture.worlds import GODS, invented

SVG = "{http://www.w3.org/2000/svg}"


def labels(svg):
    return {int(g.get("data-thing")): g for g in ElementTree.fromstring(svg).iter(f"{SVG}g") if g.get("data-thing")}


def counted_only(svg):
    return sum(int(number.replace(",", "")) for number in re.findall(r">\+([\d,]+) more<", svg))


def test_a_thing_lies_in_its_place_or_with_its_target():
    things = [
        Drawn(0, "Reach", "land", "Okami"),
        Drawn(1, "Reedfolk", "race", "Okami", place=0),
        Drawn(2, "Thirst", "curse", "Xochi", target=1),
        Drawn(3, "Rain", "weather", "Xochi"),
        Drawn(4, "Pit", "underworld", "Vael"),
        Drawn(5, "Isle", "land", "Vael", place=4),
        Drawn(6, "Rot", None, "the Hunger", place=99),
    ]
    found = [(r.tier, r.thing and r.thing.name, r.within, [t.name for t in r.dwellers]) for r in gather(things)]
    assert found == [
        ("world", "Reach", "", ["Reedfolk", "Thirst"]),
        ("below", "Pit", "", []),
        ("world", "Isle", "Pit", []),
        ("sky", None, "", ["Rain"]),
        ("world", None, "", ["Rot"]),
        ("below", None, "", []),
    ]


def test_every_kind_has_a_drawing_of_its_own():
    assert len({GLYPHS[kind] for kind in (*load_book().kinds, "decree", None)}) == 29


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_two_hundred_things_are_all_named(seed):
    svg = draw_world(invented(200, 8, seed), GODS)
    assert len(labels(svg)) == 200
    assert float(ElementTree.fromstring(svg).get("font-size")) >= 11


def test_a_vast_world_names_the_latest_and_counts_the_rest():
    svg = draw_world(invented(3000), GODS)
    assert len(labels(svg)) > 100
    assert len(labels(svg)) + counted_only(svg) == 3000
    assert 2992 in labels(svg)  # the latest realm


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 260), st.integers(0, 99), st.sampled_from([(1200, 660), (1580, 480), (370, 900), (200, 100)]))
def test_realms_keep_apart_and_inside_the_picture(count, seed, size):
    layout = lay_out(invented(count, 8, seed), *size)
    for n, one in enumerate(layout.blocks):
        assert one.x >= 0 and (one.x + one.width) * layout.size <= size[0] + 1
        assert one.y >= 0 and (one.y + one.height) * layout.size <= size[1] + 1
        for two in layout.blocks[:n]:
            assert two.x + two.width <= one.x or two.y + two.height <= one.y


def test_maker_twist_and_fall_are_shown_by_more_than_colour():
    things = [
        Drawn(0, "Plain", "hero", "Okami"),
        Drawn(1, "Bent", "hero", "Orrery", twisted=True),
        Drawn(2, "Gone", "hero", "the GM", standing=False),
    ]
    drawn = labels(draw_world(things, GODS))
    marks = [list(drawn[id].iter(f"{SVG}text"))[1] for id in range(3)]
    assert [(m.text, m.get("fill")) for m in marks] == [("O", colour(0)), ("Or", colour(6)), ("G", NIGHT.stranger)]
    strokes = [
        [re.sub("[^a-z]", "", path.get("d"))[:1] for path in drawn[id].iter(f"{SVG}path")][1:] for id in range(3)
    ]
    assert strokes == [[], ["q"], ["h"]]
    assert drawn[1].find(f"{SVG}title").text == "Bent: hero by Orrery, twisted"


def test_initials_stay_distinct():
    assert len(set(initials(["Ana", "An", "A", "a", "the Ana", "…", "?", "天照"]).values())) == 8


@pytest.mark.parametrize(("dark", "grounds"), [(True, (NIGHT.soil, NIGHT.sea)), (False, (PAPER.soil, PAPER.deep))])
def test_colours_are_distinct_and_legible(dark, grounds):
    def light(code):
        channels = (int(code[at : at + 2], 16) / 255 for at in (1, 3, 5))
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.05 + sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    colours = [colour(index, dark) for index in range(100)]
    assert len(set(colours)) == 100
    for ground in grounds:
        assert min(max(light(c) / light(ground), light(ground) / light(c)) for c in colours[:8]) >= 4.5


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.text(min_size=1, max_size=120) | st.just('"><script>alert(1)</script>&'))
def test_any_name_stays_text(name):
    svg = draw_world([Drawn(0, name, "land", name), Drawn(1, name, "land", name, place=0)], [name])
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "g", "path", "rect", "circle", "text", "tspan", "title", "linearGradient", "stop"}
    assert len(labels(svg)) == 2


def test_an_empty_world_says_so():
    assert "Nothing has been made yet" in draw_world([], GODS)
