"""From the lore to the map, and the map in each export."""

import re
import tomllib
from xml.etree import ElementTree

import pytest
import shapely

from benchmarks.atlases import Telling, first_morning, two_eras
from companion.config.book import load_book
from companion.errors import CompanionError
from companion.export.atlas import write_map
from companion.export.book import book
from companion.export.data import write_data
from companion.export.vault import write_vault
from companion.lore.codex import codex_of
from companion.lore.map import describe
from companion.lore.sequel.inheriting import inherit
from companion.picture.survey import Survey
from companion.picture.symbols import drawings, figure
from companion.picture.world import FORMS
from companion.rules import commands as c
from companion.rules.setup import Seat, Setup
from companion.shipped import shipped
from companion.store.game import header_for
from companion.store.snapshot import opening


def last_made(told):
    return list(describe(codex_of(told.game.snapshot)).things.values())[-1]


@pytest.mark.parametrize(
    ("kind", "name", "said", "form"),
    [
        ("land", "Tir", "", "land"),
        ("land", "Tir", "a small island in the cold sea", "island"),
        ("land", "Tir", "a string of islands", "archipelago"),
        ("land", "the Isle of Mists", "", "island"),
        ("land", "the Sea of Grass", "", "land"),
        ("land", "the Sunless Sea", "", "sea"),
        ("landmark", "Mount Doomwood", "", "peak"),
        ("landmark", "the Blackwood", "", "forest"),
        ("landmark", "the Tower of the Lake", "", "tower"),
        ("landmark", "the Needle", "a lighthouse on a rock", "tower"),
        ("landmark", "the Weeping Marshes", "", "marsh"),
        ("heavenly body", "Selene", "a pale moon that chases the sun", "moon"),
        ("monster", "Gullet", "lives in the sea", "serpent"),
        ("monster", "Gullet", "a fire-breathing serpent", "monster"),
        ("technology", "Stone Towers", "", "idea"),
        (None, "the Iron Mountains", "", "mountains"),
        (None, "the Fear of Mountains", "", "idea"),
        (None, "the Reedfolk", "", "people"),
        (None, "the Empire of Salt", "", "nation"),
    ],
)
def test_a_thing_is_drawn_as_what_it_was_said_to_be(kind, name, said, form):
    told = Telling("", rules="creation" if kind else "shadows")
    told.make(kind, name, said)
    assert last_made(told).form == form


def test_a_lands_description_outweighs_its_name_but_its_myth_may_add_mountains():
    told = Telling("")
    told.make("land", "Frostmark", "dunes, with no trees")
    told.play(c.Tell("myth", 0, thing=0, text="I pushed up mountains."))
    assert last_made(told).covers == ("desert", "mountains")


@pytest.mark.parametrize(
    ("kind", "name", "myth", "form"),
    [
        ("land", "Tir", "I spat in the sea, and an island rose.", "island"),
        ("land", "Tir", "I pulled it from the sea, and did it well.", "land"),
        ("landmark", "Old Grumble", "A volcano, by a well. The volcano smokes.", "volcano"),
        ("landmark", "the Grey Tower", "I built it over a lake.", "tower"),
        ("heavenly body", "Selene", "The night needed a moon.", "moon"),
    ],
)
def test_the_myth_of_its_making_speaks_for_a_name_that_says_nothing(kind, name, myth, form):
    told = Telling("")
    told.play(c.Create(c.Maker("god", 0), kind, (name,), price=5 if kind == "landmark" else None, override=True))
    told.play(c.Tell("myth", 0, thing=0, text=myth))
    assert last_made(told).form == form


def test_a_thing_of_no_kind_becomes_what_it_is_said_to_do_and_moves_nothing():
    told = Telling("", rules="shadows")
    for name in ("Hollowmark", "the Moths", "Brann", "Longing", "Cinder Isle", "Nid"):
        told.make(None, name)
    before = Survey(describe(codex_of(told.game.snapshot))).spots[4]
    told.say("the Moths", "lives in", "Hollowmark")
    told.say("Brann", "south of", "Hollowmark")
    told.say("Nid", "below", "Brann")
    world = describe(codex_of(told.game.snapshot))
    assert [x.form for x in world.things.values()] == ["land", "people", "land", "idea", "island", "underworld"]
    spots = Survey(world).spots
    assert spots[1].on is spots[0]
    assert spots[2].at.imag > spots[0].at.imag
    assert spots[4].shape.equals(before.shape)


def test_a_monster_or_a_treasure_has_the_likeliest_drawing():
    told = Telling("")
    for kind, name, said in (
        ("monster", "Ungol", "a spider"),
        ("monster", "the Kraken", ""),
        ("artefact", "Sunblade", ""),
        ("artefact", "Hope", ""),
    ):
        told.make(kind, name, said)
    things = describe(codex_of(told.game.snapshot)).things.values()
    assert [figure(x) for x in things] == ["spider", "kraken", "sword", "treasure"]
    lists = tomllib.loads(shipped("data", "map.toml").read_text("utf-8"))["figures"]
    assert {name for figures in lists.values() for name in figures} <= drawings().keys()


def test_a_land_that_is_carried_stays_on_the_map():
    told = first_morning()
    told.make("monster", "the Turtle")
    told.say("the Turtle", "carries", "Farshore")
    assert describe(codex_of(told.game.snapshot)).things[0].bearer is None


def test_every_kind_of_the_book_has_a_heading_and_a_form():
    told = Telling("")
    for kind in sorted(load_book().kinds, key=lambda kind: kind not in ("land", "race")):
        told.make(kind, f"Zz {kind[::-1]}", of="Zz ecar" if kind == "protection" else "")
        assert last_made(told).form in FORMS
        assert last_made(told).heading != "Abroad in the world"


def test_an_earlier_era_has_nothing_of_a_later_one():
    told = two_eras()
    codex = codex_of(told.game.snapshot)
    first, second = describe(codex, 1), describe(codex)
    assert told.id("Rime") not in first.things
    assert (len(first.wars), len(second.wars)) == (0, 1)
    assert first.story == second.story[: len(first.story)]
    told.roll("Ashfall", 1, 6)
    assert [describe(codex_of(told.game.snapshot), era).things[told.id("Ashfall")].twisted for era in (1, 2)] == [0, 1]


def test_a_direction_or_a_drag_that_comes_late_holds_on_the_earlier_plates_too():
    told = Telling("Verdance")
    for name in ("Farshore", "Ashfall", "Rime"):
        told.make("land", name)
    told.end_era()
    told.say("Ashfall", "south of", "Farshore")
    told.play(c.Pin(2, (900, 0)))
    then, now = (Survey(describe(codex_of(told.game.snapshot), era)).lands for era in (1, 2))
    assert [land.at for land in then] == [land.at for land in now]


def test_a_land_that_is_bought_lies_where_it_was_said_to_before():
    told = Telling("Verdance")
    told.make("land", "Farshore")
    told.enter("region", "land", "Rime", "north of", "Farshore")
    told.make("land", "Rime")
    farshore, rime = Survey(describe(codex_of(told.game.snapshot))).lands
    assert rime.thing.id == told.id("Rime")
    assert farshore.at.imag - rime.at.imag > abs(farshore.at.real - rime.at.real)


def test_a_late_description_reshapes_that_land_alone():
    told = Telling("Verdance")
    for name in ("Farshore", "Ashfall", "Rime"):
        told.make("land", name)
    told.make("race", "the Moths", at="Ashfall")
    before = Survey(describe(codex_of(told.game.snapshot))).spots
    told.play(c.DescribeThing(1, "a tiny island"))
    after = Survey(describe(codex_of(told.game.snapshot))).spots
    assert after[1].shape.area < before[1].shape.area / 2
    assert after[1].shape.contains(shapely.Point(after[3].at.real, after[3].at.imag))
    assert all(after[id].shape.equals(before[id].shape) for id in (0, 2))


def test_a_sequel_has_the_same_coasts(tmp_path):
    codex = codex_of(two_eras().game.snapshot)
    write_data(codex, tmp_path / "world.json")
    sequel = opening(header_for(inherit(Setup((Seat("Ixa"),)), tmp_path / "world.json")))
    old, new = (Survey(describe(x)).lands for x in (codex, codex_of(sequel)))
    assert [one.shape.equals(other.shape) for one, other in zip(old, new, strict=True)] == [True] * 5


def test_the_gms_drag_is_on_the_map():
    told = first_morning()
    told.play(c.Pin(told.id("the Reedfolk"), (12, -30)))
    assert Survey(describe(codex_of(told.game.snapshot))).spots[told.id("the Reedfolk")].at == 12 - 30j


def test_the_book_has_a_plate_for_each_era():
    plates = re.findall(r'<figure class="plate">(.*?)</figure>', book(codex_of(two_eras().game.snapshot)), re.DOTALL)
    assert [("Greenmantle" in plate, "Rime" in plate) for plate in plates] == [(True, False), (True, True)]


def test_the_file_replaces_only_its_own_last_export(tmp_path):
    told, out = first_morning(), tmp_path / "map.svg"
    write_map(codex_of(told.game.snapshot), out)
    told.make("concept", "Love")
    write_map(codex_of(told.game.snapshot), out)
    assert "Love" in ElementTree.parse(out).getroot().itertext()
    out.write_text(out.read_text("utf-8").replace("Love", "Hate"), "utf-8")
    with pytest.raises(CompanionError, match="was changed since"):
        write_map(codex_of(told.game.snapshot), out)


def test_the_vault_shows_the_map_and_spares_one_that_was_drawn_on(tmp_path):
    codex = codex_of(first_morning().game.snapshot)
    write_vault(codex, tmp_path)
    assert "![The map](Map.svg)" in (tmp_path / "Index.md").read_text("utf-8")
    (tmp_path / "Map.svg").write_text("<svg>mine</svg>")
    write_vault(codex, tmp_path)
    assert (tmp_path / "Map.svg").read_text() == "<svg>mine</svg>"
    assert "Farshore" in (tmp_path / "Map-2.svg").read_text("utf-8")
    assert "(Map-2.svg)" in (tmp_path / "Index.md").read_text("utf-8")
