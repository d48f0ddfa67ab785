"""The module, as Foundry's own command-line tool unpacks it. No Foundry is run."""

import json
import os
import re
import shutil
import struct
import subprocess
from html import unescape
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.export import publish
from companion.lore.codex import codex_of
from companion.rules import commands as c
from companion.rules.history import NewEntry
from companion.store.game import SavedGame, read_game
from tests.export.awkward import NAMES, saved_awkward_world, saved_crowded_world
from tests.games import OKAMI, play
from tests.lore.worlds import id_of, make, saved_verdance
from tests.running import need

pytestmark = pytest.mark.slow

EXTRACT = "const { extractPack } = await import(process.argv[1]); await extractPack(process.argv[2], process.argv[3]);"
LINK = re.compile(r"@UUID\[JournalEntry\.(\w{16})\]\{([^{}]+)\}")
TRICKS = ("@UUID[Actor.abcdefghijklmnop]{x}", "[[/r 1d20]]", "}@Macro[boom]", '<entry id="0123456789abcdef">x</entry>')


@pytest.fixture
def unpacked(tmp_path_factory):
    """Gives the Adventure in a module. FOUNDRY_CLI is the folder of the npm package @foundryvtt/foundryvtt-cli."""
    tool = Path(os.environ.get("FOUNDRY_CLI", "node_modules/@foundryvtt/foundryvtt-cli")).resolve() / "index.mjs"
    if not tool.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("@foundryvtt/foundryvtt-cli is not installed")

    def unpack(module):
        (pack,), out = json.loads((module / "module.json").read_bytes())["packs"], tmp_path_factory.mktemp("unpacked")
        command = [need("node"), "--input-type=module", "-e", EXTRACT, tool.as_uri(), module / pack["path"], out]
        subprocess.run(command, check=True, timeout=120)
        (file,) = out.iterdir()
        return json.loads(file.read_bytes())

    return unpack


def contents(adventure, ownership):
    entries = (entry for entry in adventure["journal"] if entry["ownership"]["default"] == ownership)
    return unescape("".join(page["text"]["content"] for entry in entries for page in entry["pages"]))


def check(module, adventure):
    """Every id is sound, every link and pin leads somewhere, and nothing else would be taken for a link or dice."""
    entries, (scene,) = {entry["_id"]: entry for entry in adventure["journal"]}, adventure["scenes"]
    pages = [page for entry in adventure["journal"] for page in entry["pages"]]
    documents = [adventure, scene, *adventure["folders"], *adventure["journal"], *pages, *scene["notes"]]
    assert len({document["_id"] for document in documents}) == len(documents)
    assert all(re.fullmatch("[A-Za-z0-9]{16}", x["_id"]) and x["_stats"]["coreVersion"] for x in documents)
    assert all(x.get("name", x.get("text")).strip() for x in documents)
    assert {entry["folder"] for entry in entries.values()} <= {folder["_id"] for folder in adventure["folders"]}
    for ownership, open_to in ((2, (2,)), (0, (0, 2))):
        text = contents(adventure, ownership)
        assert all(entries[id]["ownership"]["default"] in open_to for id, _ in LINK.findall(text))
        assert not re.search(r"[@&]\w+\[|\[\[", LINK.sub(r"\2", text))
    tags = {tag for page in pages for tag in re.findall(r"</?(\w+)", page["text"]["content"])}
    assert tags <= {"h2", "h3", "p", "ul", "li", "strong", "em", "table", "thead", "tbody", "tr", "th", "td"}
    manifest = json.loads((module / "module.json").read_bytes())
    image = module / scene["background"]["src"].removeprefix(f"modules/{manifest['id']}/")
    assert struct.unpack(">II", image.read_bytes()[16:24]) == (scene["width"], scene["height"])
    for pin in scene["notes"]:
        entry = entries[pin["entryId"]]
        assert (pin["pageId"], pin["text"]) == (entry["pages"][0]["_id"], entry["name"])
        assert 0 < pin["x"] < scene["width"]
        assert 0 < pin["y"] < scene["height"]


def test_a_world_of_several_blocks_has_an_entry_for_each_subject_and_a_pin_for_each_land(tmp_path, unpacked):
    saved_crowded_world(game := tmp_path / "game")
    publish(game, module := tmp_path / "throng", "foundry", gm=True)
    assert (module / "packs/world/000003.log").stat().st_size > 3 * 32_768
    check(module, adventure := unpacked(module))
    subjects = codex_of(read_game(game)).published.values()
    assert {x.name.lower() for x in subjects} <= {entry["name"].lower() for entry in adventure["journal"]}
    assert {f"Reach{n}" for n in range(16)} <= {pin["text"] for pin in adventure["scenes"][0]["notes"]}


def test_names_full_of_markup_stay_words(tmp_path, unpacked):
    saved_awkward_world(game := tmp_path / "game")
    with SavedGame(game) as playing:
        make(playing, 1, "animal", *TRICKS)
        play(playing, c.Tell("myth", 1, text=" ".join(TRICKS)))
    publish(game, module := tmp_path / "An Awkward World", "foundry", gm=True)
    check(module, adventure := unpacked(module))
    assert {x.lower() for x in (*NAMES, *TRICKS)} <= {entry["name"].lower() for entry in adventure["journal"]}
    assert " ".join(TRICKS) in contents(adventure, 2).replace("\u2060", "")


def test_the_campaign_is_hidden_and_a_second_export_keeps_the_ids(tmp_path, unpacked):
    saved_verdance(game := tmp_path / "game")
    with SavedGame(game) as playing:
        play(playing, c.Tell("bounds", text="no spiders"), c.Tell("note", thing=0, text="It is hollow.", secret=True))
        play(playing, c.Record((c.Enter((NewEntry("Gloomhold", "settlement"),)),), secret=True))
        publish(game, module := tmp_path / "verdance", "foundry", gm=True)
        first = unpacked(module)  # which leaves its own files in the pack, as Foundry does
        play(playing, c.Rename("thing", id_of(playing, "Farshore"), "Nearshore"))
        make(playing, OKAMI, "land", "Newland")
    for words in ("no spiders", "Some believe", "It is hollow.", "Gloomhold"):
        assert (words in contents(first, 0), words in contents(first, 2)) == (True, False)
    publish(game, module, "foundry")
    check(module, second := unpacked(module))
    assert not contents(second, 0)
    old, new = ({entry["name"]: entry["_id"] for entry in x["journal"]} for x in (first, second))
    assert (new["Nearshore"], new["Okami"], "Newland" in new) == (old["Farshore"], old["Okami"], True)
    assert (second["_id"], second["scenes"][0]["_id"]) == (first["_id"], first["scenes"][0]["_id"])


def test_it_writes_into_no_folder_but_its_own(tmp_path):
    saved_verdance(game := tmp_path / "game")
    saved_awkward_world(other := tmp_path / "other")
    publish(game, module := tmp_path / "verdance", "foundry")
    with pytest.raises(CompanionError, match="another game"):
        publish(other, module, "foundry")
    shutil.copytree(module / "packs", tmp_path / "theirs/packs")
    for out in (tmp_path / "theirs", game, game / "journal.jsonl"):
        with pytest.raises(CompanionError, match="--out"):
            publish(game, out, "foundry")
