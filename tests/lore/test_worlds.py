import json

import jsonschema
import pytest

from companion.errors import CompanionError
from companion.export import publish
from companion.export.data import schema
from companion.lore.query.answers import answer
from companion.lore.query.browse import browse
from companion.lore.sequel.inheriting import inherit
from companion.lore.sequel.world_file import read_world
from companion.requests import Ask
from companion.rules.setup import OldThing, Seat, Setup
from companion.shipped import shipped
from companion.store.game import create_game, read_game
from companion.store.lore_tables import tables_of
from tests.lore.worlds import MYTH, saved_verdance

NEW_TABLE = Setup((Seat("Ixa"), Seat("Brume")))


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    saved_verdance(folder / "game")
    publish(folder / "game", folder / "world.json")
    return folder


def begun(folder, setup, source):
    create_game(folder, inherit(setup, source))
    return read_game(folder)


def test_json_out_and_in_loses_nothing(old):
    assert read_world(old / "world.json") == tables_of(read_game(old / "game"))
    assert inherit(NEW_TABLE, old / "world.json") == inherit(NEW_TABLE, old / "game")


def test_the_export_follows_the_shipped_schema(old):
    published = json.loads(shipped("data", "world.schema.json").read_text("utf-8"))
    jsonschema.validate(json.loads((old / "world.json").read_bytes()), published)

    def fields(found):
        return {name: list(shape["properties"]) for name, shape in found["$defs"].items()}

    assert fields(published) == fields(schema()), "python -m companion.export.data > data/world.schema.json"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"format": "table-companion-world", "version": 1}, published)


def test_the_old_world_stands_and_its_lore_is_the_past(old, tmp_path):
    new, before = begun(tmp_path, NEW_TABLE, old / "world.json"), tables_of(read_game(old / "game"))
    after = tables_of(new)

    def world(tables):
        names = {thing.id: thing.name for thing in tables.things} | {None: None}
        return [
            (x.name, x.kind, x.maker, x.cost, x.standing, x.twisted, names[x.place_id], names[x.target_id])
            for x in tables.things
        ]

    assert world(after) == world(before)
    assert (after.world.name, after.world.start) == ("Verdance", "interloper")
    assert [god.points for god in after.gods] == [200 - 10 * 11] * 2  # C34: no hero, monster or fallen thing counts
    past = " ".join(piece.text for piece in (*after.legends, *after.things))
    words = [x.text for x in (*before.myths, *before.notes, *before.chronicles, *before.things)]
    words += [goal for roll in before.rolls for goal in (roll.god_goal, roll.shadow_goal)]
    assert not [text for text in words if text not in past]
    assert MYTH[:30] in answer(new, Ask("about", text="Verdant Reach"))
    assert "boil the shallow" in answer(new, Ask("about", text="the Lantern"))
    assert MYTH in browse(new, "")["eras"][0]["text"]
    assert "Verdant Reach" in answer(new, Ask("made", text="Okami"))


def test_a_third_game_keeps_the_first_ones_lore(old, tmp_path):
    second = begun(tmp_path / "second", NEW_TABLE, old / "game")
    third = begun(tmp_path / "third", Setup((Seat("Moth"),), start="sage"), tmp_path / "second")
    assert third.state.gods[0].points == 20
    assert set(second.state.setup.past) < set(third.state.setup.past)
    assert third.state.setup.things == second.state.setup.things


def test_a_name_that_the_new_table_takes_becomes_old(old, tmp_path):
    table = Setup((Seat("Farshore"), Seat("Okami"), Seat("Rot")), things=(OldThing("Aru", "plant"),))
    state = begun(tmp_path, table, old / "game").state
    assert state.things[state.thing_named("Gloam Wyrm").place].name == "Old Farshore"
    assert [state.thing_named(name).kind for name in ("the Old Rot", "Old Aru", "Aru")] == [None, "hero", "plant"]
    assert state.gods[1].spent == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:500], "not a whole JSON export"),
        (lambda text: "[]", "not a whole JSON export"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
        (lambda text: text.replace('"cost": 30', '"cost": "30"'), r"things\[0\].cost"),
        (lambda text: text.replace('"kind": "land"', '"kind": "lamp"'), "kind 'lamp'"),
        (lambda text: text.replace('"place_id": 0', '"place_id": 99'), "an id"),
        (lambda text: text.replace('"cost": 30,', '"cost": 30', 1), r'line \d+ \("cost": 30\) has a comma'),
        (lambda text: text.replace('"cost": 30', '"cost": thirty', 1), r'line \d+ \("cost": thirty,\)'),
        (lambda text: text.replace('"cost": 30', '"cots": 30', 1), r"`cost` - at `\$.things\[0\]`"),
        (lambda text: text.replace('"name": "Farshore"', '"name": " "'), r"things\[\d+\].name"),
    ],
)
def test_a_bad_export_is_refused_with_its_cause(old, tmp_path, change, cause):
    (tmp_path / "bad.json").write_text(change((old / "world.json").read_text("utf-8")), "utf-8")
    with pytest.raises(CompanionError, match=cause):
        inherit(NEW_TABLE, tmp_path / "bad.json")


def test_an_export_saved_again_by_notepad_is_read(old, tmp_path):
    (tmp_path / "world.json").write_text((old / "world.json").read_text("utf-8"), "utf-16", newline="\r\n")
    assert read_world(tmp_path / "world.json") == read_world(old / "world.json")
