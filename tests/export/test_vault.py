import re
import unicodedata
from html import unescape

import pytest
import yaml
from markdown_it import MarkdownIt

from companion.errors import CompanionError
from companion.export import publish
from companion.export.markdown import prose
from companion.rules import commands as c
from companion.rules.history import NewEntry
from companion.store.entries import Undone
from companion.store.game import SavedGame, read_game
from tests.export.awkward import NAMES, WORDS, saved_awkward_world
from tests.games import OKAMI, VAEL, play
from tests.lore.worlds import MYTH, id_of, make, saved_verdance


@pytest.fixture
def game(tmp_path):
    saved_verdance(tmp_path / "game")
    return tmp_path / "game"


@pytest.fixture
def vault(game, tmp_path):
    publish(game, tmp_path / "vault")
    return tmp_path / "vault"


def read(path):
    return path.read_text("utf-8")


def edit(path, change):
    path.write_text(change(read(path)), "utf-8")


def notes(vault):
    return {path.relative_to(vault).as_posix(): read(path) for path in vault.rglob("*.md")}


def front(text):
    return yaml.safe_load(text.split("\n---\n")[0])


def check_links(vault):
    stems = [unicodedata.normalize("NFD", path.stem).upper().casefold() for path in vault.rglob("*.md")]
    assert len(set(stems)) == len(stems)
    bodies = [text.split("\n---\n", 1)[-1] for text in notes(vault).values()]
    targets = {link.split("|")[0] for body in bodies for link in re.findall(r"\[\[(.*?)\]\]", body)}
    assert targets
    assert targets <= {path.stem for path in vault.rglob("*.md")}
    return targets


def test_every_subject_has_a_note_and_every_link_resolves(game, vault):
    state, found = read_game(game).state, notes(vault)
    names = {piece.name for piece in (*state.gods, *state.world(), *state.deities)} | {"Pip", "Quill"}
    assert {front(text)["name"] for text in found.values()} == names | {
        "Era 1",
        "Era 2",
        "Verdance",
        "The world today",
        "Primer",
    }
    assert check_links(vault) == names | {"Era 1", "Era 2", "The world today", "Primer"}
    assert "the Ember" in front(found["Places/the Lantern.md"])["aliases"]
    assert MYTH in found["Places/Verdant Reach.md"]
    for roll in state.rolls:
        assert roll.god_goal in found[f"Eras/Era {roll.era}.md"]
        assert roll.shadow_goal in found[f"Eras/Era {roll.era}.md"]
    assert not re.search("Undone|Withdrawn|secret", "".join(found.values()))


def test_awkward_names_make_safe_distinct_files(tmp_path):
    saved_awkward_world(tmp_path / "game")
    vault = tmp_path / "deep/down/vault"
    publish(tmp_path / "game", vault, gm=True)
    check_links(vault)
    found = notes(vault)
    assert set(NAMES) <= {front(text)["name"] for text in found.values()}
    assert len(found) == len(list(tmp_path.rglob("*.md")))
    for path in vault.rglob("*.md"):
        assert not re.search(r'[<>:"/\\|?*#^\[\]]|^[. ]|[. ]$', path.stem)
        assert path.name.split(".")[0].upper() not in ("CON", "NUL", "COM1")
        assert len(path.name.encode()) < 150
        shown = MarkdownIt().render(read(path).split("\n---\n", 1)[1].replace("![The map](Map.svg)", ""))
        assert set(re.findall(r"<(\w+)", shown)) <= {"h1", "h2", "h3", "p", "ul", "li", "strong", "em"}
    assert "(0 changed)" in publish(tmp_path / "game", vault, gm=True)


@pytest.mark.parametrize("words", [WORDS, "# One\n- two\n1. three\n> four\n===\n---\n    five", "snake_case, 3 < 4"])
def test_words_show_as_they_were_told(words):
    shown = MarkdownIt().enable(["table", "strikethrough"]).render(prose(words))
    assert unescape(shown[3:-5]).split() == words.split()


@pytest.mark.parametrize("record", ["kept", "lost"])
def test_what_people_write_survives_wherever_they_write_it(game, vault, record):
    note = vault / "Places/Verdant Reach.md"
    edit(note, lambda text: text.replace("aliases:\n", "# mine\nrating: 5\naliases:\n  - The Green\n  ", 1))
    edit(note, lambda text: text.replace("<!-- companion: begin", "Above.\n\n<!-- companion: begin"))
    edit(note, lambda text: text.replace("## As it is told", "Inside, one.\n\nInside, two.\n\n## As it is told"))
    edit(note, lambda text: text.replace("it fell.", "it fell. And burst.") + "\n## Session 4\nBelow.\n")
    if record == "lost":
        next(vault.glob(".companion-*")).unlink()
    with SavedGame(game) as playing:
        make(playing, OKAMI, "landmark", "the Spire", price=3, place="Verdant Reach")
    publish(game, vault)
    text = read(note)
    for words in ("# mine", "Above.", "Inside, one.\n\nInside, two.", "And burst.", "## Session 4\nBelow."):
        assert text.count(words) == 1
    assert (front(text)["rating"], front(text)["aliases"]) == (5, ["Verdant Reach", "The Green"])
    assert "[[the Spire]]" in text
    assert text.count("**Holds:**") == (1 if record == "kept" else 2)  # in doubt, a line is kept
    assert "(0 changed)" in publish(game, vault)


def test_front_matter_follows_the_game_unless_people_changed_it(game, vault):
    edit(vault / "Characters/Aru.md", lambda text: text.replace("kind: hero", "kind: legend"))
    with SavedGame(game) as playing:
        play(playing, c.Rename("god", OKAMI, "Ookami"))
    publish(game, vault)
    fields = front(read(vault / "Characters/Aru.md"))
    assert (fields["kind"], fields["maker"]) == ("legend", "Ookami")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_saved_on_windows_keeps_its_words(game, vault, encoding):
    note = vault / "Characters/Aru.md"
    note.write_text(read(note) + "Café.\n", encoding, newline="\r\n")
    with SavedGame(game) as playing:
        play(playing, c.Tell("note", thing=playing.snapshot.state.thing_named("Aru").id, text="Aru’s left-handed."))
    publish(game, vault)
    assert "Café." in read(note)
    assert "Aru’s left-handed." in read(note)
    assert read(note).count("# Aru") == 1


def test_a_rename_takes_the_words_along_and_leaves_a_signpost_if_linked(game, vault):
    edit(vault / "Characters/Aru.md", lambda text: text + "Our favourite.\n")
    (vault / "Campaign.md").write_text("Meet [[Aru]].", "utf-8")
    with SavedGame(game) as playing:
        for old, new in (("Aru", "Arun"), ("Farshore", "Nearshore")):
            play(playing, c.Rename("thing", playing.snapshot.state.thing_named(old).id, new))
    publish(game, vault)
    assert "Our favourite." in read(vault / "Characters/Arun.md")
    assert read(vault / "Characters/Aru.md") == "Now called [[Arun]].\n"
    assert not (vault / "Places/Farshore.md").exists()
    check_links(vault)


def test_what_is_undone_or_forgotten_goes_and_peoples_words_stay(game, vault):
    with SavedGame(game) as playing:
        make(playing, OKAMI, "plant", "Moss", "Fern")
        play(playing, c.Tell("myth", VAEL, text="my private address"))
        publish(game, vault)
        edit(vault / "Creatures/Fern.md", lambda text: text + "Draw this.\n")
        edit(vault / "Gods/Vael.md", lambda text: text.replace("## As it", "Mine.\n\n## As it"))
        playing.forget()
        playing.write(Undone())
        playing.write(Undone())
        make(playing, OKAMI, "plant", "Ivy", "Yew")  # with the same ids
    publish(game, vault)
    found = notes(vault)
    assert not re.search("Moss|Fern|private", "".join(found.values()))
    assert [name for name, text in found.items() if "Draw this." in text] == ["Creatures/Fern.md"]
    assert "Creatures/Moss.md" not in found


def test_peoples_own_files_are_never_touched(game, tmp_path):
    own = {"index.md": "mine", "Gods/Okami.md": "also mine", "Lore/ARU.md": "and this"}
    for name, text in own.items():
        (tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / name).write_text(text, "utf-8")
    assert publish(game, tmp_path / "vault").endswith("Index (index).md.")
    assert own.items() <= notes(tmp_path / "vault").items()
    assert {"Okami (god)", "Aru (thing)"} <= check_links(tmp_path / "vault")


def test_a_note_that_people_moved_or_copied_is_followed(game, vault):
    (vault / "Characters/Aru.md").rename(vault / "Our hero.md")
    (vault / "Gods/Okami copy.md").write_text(copy := read(vault / "Gods/Okami.md"), "utf-8")
    publish(game, vault)
    assert "[[Our hero|Aru]]" in read(vault / "Gods/Okami.md")
    assert read(vault / "Gods/Okami copy.md") == copy


def test_another_games_notes_are_left_alone(vault, tmp_path):
    before = notes(vault)
    saved_awkward_world(tmp_path / "other")
    publish(tmp_path / "other", vault)
    assert before.items() <= notes(vault).items()
    check_links(vault)


def test_a_file_in_the_way_is_refused(game, tmp_path):
    (tmp_path / "notes").write_text("mine", "utf-8")
    with pytest.raises(CompanionError, match="is a file"):
        publish(game, tmp_path / "notes")


def test_a_note_follows_a_change_of_sort_unless_people_have_moved_it(game, vault):
    with SavedGame(game) as playing:
        play(playing, *(c.Enter((NewEntry(name, "person"),)) for name in ("Rivet", "Wick")))
        publish(game, vault)
        edit(vault / "Characters/Rivet.md", lambda text: text + "Mine, about [[Rivet]].\n")
        (vault / "Characters/Wick.md").rename(vault / "Gods/Wick.md")
        play(playing, *(c.ClassEntry(id_of(playing, name), "settlement") for name in ("Rivet", "Wick")))
    publish(game, vault)
    assert sorted(name for name in notes(vault) if re.search("Rivet|Wick", name)) == ["Gods/Wick.md", "Places/Rivet.md"]
    assert "Mine, about" in read(vault / "Places/Rivet.md")


def test_the_rumour_table_keeps_its_columns_round_links(game, tmp_path):
    publish(game, tmp_path / "vault", gm=True)
    shown = MarkdownIt().enable("table").render(read(tmp_path / "vault/The campaign.md"))
    rows = [re.findall(r"<td>(.*)</td>", row) for row in shown.split("<tr>")[2:]]
    assert len(rows) == 5
    assert all(len(row) == 3 and " beat " in row[2] for row in rows)
    assert "The Ember ripened the barley" in shown
