"""Where things are put: what was said holds, and what is there stays."""

from random import Random

import numpy as np
import pytest
import shapely

from benchmarks.atlases import Telling, crowded, one_continent
from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.picture.survey import Survey
from companion.picture.territory import territories
from companion.picture.world import Bearing, Move, Pin, Thing, World
from companion.rules import commands as c

DEGREES = {
    "east": 0, "southeast": 45, "south": 90, "southwest": 135,
    "west": 180, "northwest": -135, "north": -90, "northeast": -45,
}  # fmt: skip


def surveyed(*story, title="Verdance"):
    return Survey(World(title, story)).spots


def land(id, form="land"):
    return Thing(id, f"Land {id}", form)


def middle(spot):
    """Of what is drawn, and not of what the survey believes."""
    return complex(*spot.shape.centroid.coords[0]) if spot.land else spot.at


def lies(way, one, other):
    return abs((np.angle(middle(one) - middle(other), deg=True) - DEGREES[way] + 180) % 360 - 180) < 45


def is_on(spot, ground):
    return shapely.contains_xy(ground.shape, spot.at.real, spot.at.imag)


@pytest.mark.parametrize("way", DEGREES)
def test_a_direction_holds_whether_said_at_the_making_or_long_after(way):
    bearing = Bearing(1, way, (0,))
    for story in ((land(0), land(1), bearing, land(2)), (land(0), land(1), land(2), land(3, "island"), bearing)):
        spots = surveyed(*story, title=way)
        assert lies(way, spots[1], spots[0])
        assert not any(spots[1].shape.intersects(x.shape) for x in spots.values() if x is not spots[1])


@pytest.mark.parametrize("seed", range(6))
def test_every_direction_of_a_spoken_world_holds_at_its_end(seed):
    chance, story, said = Random(seed), [land(0)], []
    for id in range(1, 9):
        said.append(Bearing(id, chance.choice(list(DEGREES)), (chance.randrange(id),)))
        story += [land(id, chance.choice(("land", "island", "continent", "archipelago"))), said[-1]]
    spots = surveyed(*story, title=str(seed))
    assert [x for x in said if not lies(x.way, spots[x.subject], spots[x.others[0]])] == []


def test_a_land_that_is_moved_takes_along_what_was_said_to_lie_beyond_it():
    spots = surveyed(land(0), land(1), land(2), Bearing(2, "south", (1,)), land(3), Bearing(1, "south", (0,)))
    assert lies("south", spots[1], spots[0])
    assert lies("south", spots[2], spots[1])


def test_of_two_directions_that_cannot_both_hold_the_later_does():
    spots = surveyed(land(0), land(1), Bearing(1, "south", (0,)), land(2), Bearing(0, "south", (1,)))
    assert lies("south", spots[0], spots[1])


@pytest.mark.parametrize("way", DEGREES)
def test_in_the_north_of_is_inside_and_to_the_north(way):
    spots = surveyed(land(0), land(1), Thing(2, "Rivet", "town"), Bearing(2, way, (1,), inside=True), title=way)
    assert is_on(spots[2], spots[1])
    assert lies(way, spots[2], spots[1])


@pytest.mark.parametrize("title", "abcd")
def test_next_to_and_between(title):
    spots = surveyed(land(0), land(1), land(2), land(3), Bearing(3, "next to", (1,)), title=title)
    assert spots[3].shape.intersects(spots[1].shape)
    towns = [Thing(id, "Town", "town", within=0) for id in (1, 2, 3, 4)]
    spots = surveyed(land(0), *towns, Bearing(3, "between", (1, 2)), Bearing(4, "next to", (1,)), title=title)
    assert abs(spots[4].at - spots[1].at) < 50
    lands = surveyed(land(0), land(1), land(2, "island"), Bearing(2, "between", (0, 1)), title=title)
    for one, between, other in ((spots[1], spots[3], spots[2]), (lands[0], lands[2], lands[1])):
        detour = abs(middle(one) - middle(between)) + abs(middle(between) - middle(other))
        assert detour < abs(middle(one) - middle(other)) * 1.12


@pytest.mark.parametrize("title", "abcd")
def test_an_island_a_continent_and_an_archipelago_look_like_what_they_are(title):
    island, continent, chain = (
        surveyed(land(0, x), title=title)[0].shape for x in ("island", "continent", "archipelago")
    )
    assert continent.area > 5 * island.area
    assert max(part.area for part in continent.geoms) > 0.75 * continent.area
    assert sum(part.area > 0.03 * chain.area for part in chain.geoms) >= 5
    assert continent.length > 1.8 * continent.convex_hull.length  # bays and islets


def test_adding_a_thing_leaves_the_rest_in_place():
    world = describe(codex_of(crowded(90, seed=3).game.snapshot))
    whole = Survey(world).spots
    cuts = [n for n, step in enumerate(world.story) if isinstance(step, Thing)]
    for cut in cuts[1::6]:
        for id, spot in Survey(World(world.title, world.story[:cut])).spots.items():
            assert spot.at == whole[id].at
            assert spot.shape.equals_exact(whole[id].shape, 0) or not spot.land


def test_a_drag_moves_a_land_whole_with_what_is_on_it_and_nothing_else():
    story = land(0), land(1), Thing(2, "Rivet", "town", within=1), Thing(3, "Fable", "town", within=0)
    before, after = surveyed(*story), surveyed(*story, Pin(1, (900, -700)))
    assert after[1].at == 900 - 700j
    assert after[1].land.shape.equals(before[1].land.shape)
    assert after[2].at - after[1].at == pytest.approx(before[2].at - before[1].at)
    assert (after[0].at, after[3].at) == (before[0].at, before[3].at)
    assert is_on(surveyed(*story, Pin(2, (5000, 0)), Pin(2, None))[2], before[1])


def test_a_mountain_raises_a_land_if_there_is_none_and_a_people_waits_to_be_told_where_it_lives():
    people, peak = Thing(0, "the Moths", "people"), Thing(1, "the Horn", "peak")
    assert surveyed(people, peak).keys() == {-1, 1}
    spots = surveyed(people, peak, Move(0, 1))
    assert is_on(spots[0], spots[-1])
    assert is_on(spots[1], spots[-1])
    assert not spots[-1].thing.named


def test_a_migration_leaves_a_trail_and_may_lead_to_an_underworld():
    story = land(0), land(1), Thing(2, "the Moths", "people", within=0), Move(2, 1, trail=True)
    survey = Survey(World("", story))
    assert is_on(survey.spots[2], survey.spots[1])
    assert [trail.land.thing.id for trail in survey.trails] == [0]
    survey = Survey(World("", (*story, Thing(3, "the Pit", "underworld"), Move(2, 3))))
    assert (survey.guests, list(survey.spots)) == ({2: 3}, [0, 1])


def test_a_nation_holds_its_seat_and_its_towns():
    told = one_continent()
    world = describe(codex_of(told.game.snapshot))
    survey = Survey(world)
    held = territories(world, survey)
    for nation, places in (("Casterne", ("Casterne", "Oster", "Brack")), ("Zahir", ("Zahir", "Qasr", "Mirage"))):
        for place in (survey.spots[told.id(name)] for name in places):
            assert shapely.contains_xy(held[place.on, survey.spots[told.id(nation)]], place.at.real, place.at.imag)


def test_the_map_owes_nothing_to_the_dice_or_to_a_new_name():
    def shape(seed, *commands):
        told = Telling("Verdance", seed=seed)
        told.make("land", "Farshore")
        told.play(*commands)
        return Survey(describe(codex_of(told.game.snapshot))).spots[0].shape

    assert shape(1).equals(shape(2, c.Rename("thing", 0, "the Far Isles")))
