"""What a GM can run from the campaign chapter, and what a new player learns from the primer."""

import pytest

from companion.export.markdown import unlinked
from companion.export.notes import Writer
from companion.lore.campaign.chapter import campaign
from companion.lore.campaign.primer import primer
from companion.lore.codex import codex_of
from companion.lore.wording.lines import plain
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from companion.store.game import read_game
from tests.export.awkward import saved_crowded_world
from tests.games import OKAMI, VAEL, XOCHI, new_game, play
from tests.lore.worlds import id_of, make, roll

MYTH = "I lit a lamp and the Moths came. That's why they fear the dawn. But the Moths cannot bear salt."
TELLING = "Tobin Reed wants the wells of Rivet. He has hired spies. Last spring a leviathan was seen off Wick."


def relate(game, subject, kind, object, why=""):
    def mention(who):
        return Party("thing", id_of(game, who)) if isinstance(who, str) else who

    play(game, c.Relate(kind, (mention(subject),), (mention(object),), why))


def farshore():
    game = new_game(world="Verdance", bounds="no spiders")
    make(game, OKAMI, "land", "Farshore", description="a coast of black sand")
    make(game, XOCHI, "race", "the Moths", place="Farshore", noun="moth folk")
    play(game, c.Tell("myth", XOCHI, text=MYTH), c.GiveAwards((c.Grant(XOCHI, "flawed creation", 2),)))
    make(game, VAEL, "organisation", "the Lamp League")
    play(game, c.EndTurn())
    make(game, VAEL, "curse", price=5, target="the Moths", description="they cannot swim")
    for town in ("Rivet", "Wick"):
        relate(game, NewEntry(town, "settlement", "town"), "in", "Farshore")
    relate(game, NewEntry("Queen Orla", "person", "queen"), "rules", "Wick")
    relate(game, "the Lamp League", "lives in", "Wick")
    relate(game, "the Lamp League", "at war with", "the Moths", "over the oil")
    relate(game, NewEntry("Tobin Reed", "person"), "hates", "the Lamp League")
    relate(game, "the Moths", "worships", Party("god", XOCHI))
    play(game, c.Prophesy(OKAMI, 0, "the Long Winter"))
    roll(game, "the snow to melt", "the snow to bury Rivet", 2, 5)
    play(game, c.EndEra())
    roll(game, "the Lamp League to light the coast", "them to wreck ships", 1, 6)
    roll(game, "Tobin to find peace", "Tobin to burn Rivet", 6, 1)
    roll(game, "the sea to sleep", "a leviathan to wake", 2, 4)
    play(game, c.Tell("telling", text=TELLING), c.BeginEra())
    return game


def chapter(game):
    return {section.key: section for section in campaign(codex_of(game.snapshot, gm=True))}


def entries(section):
    return {plain(x.title): {fact.label: plain(fact.line) for fact in x.facts} for x in section.entries}


@pytest.fixture(scope="module")
def sections():
    return chapter(farshore())


def test_it_starts_in_the_best_connected_town(sections):
    assert entries(sections["start"])["Wick"]["Rule"] == "Queen Orla rules Wick"
    assert list(entries(sections["neighbours"])) == ["Farshore", "Rivet"]
    assert plain(sections["now"].text[0]) == TELLING


def test_what_lost_is_the_rumour_and_what_won_is_the_truth(sections):
    assert {(plain(x.belief), plain(x.truth)) for x in sections["rumours-1"].rumours} == {
        ("The Lamp League lit the coast.", "The Lamp League wrecked ships."),
        ("Tobin burned Rivet.", "Tobin found peace."),
        ("The sea slept.", "A leviathan woke."),
        ("It was foretold that the snow would melt.", "It was foretold that the snow would bury Rivet."),
    }


def test_factions_and_people_have_their_wants_and_enemies(sections):
    league, tobin = entries(sections["factions"])["the Lamp League"], entries(sections["people"])["Tobin Reed"]
    assert league["Wants"] == "The oil; to light the coast (Okami's wish, so far in vain)"
    assert (league["At war with"], league["Hated by"]) == ("The Moths, over the oil", "Tobin Reed")
    assert (tobin["Wants"], tobin["Hates"]) == ("“Tobin Reed wants the wells of Rivet”", "The Lamp League")


def test_the_threats_are_the_shadows_victories_and_open_prophecies(sections):
    threats = entries(sections["threats"])
    assert list(threats) == ["A leviathan woke", "The Lamp League wrecked ships", "the Long Winter"]
    assert "seen off Wick" in threats["A leviathan woke"]["Told since"]
    assert sections["threats"].entries[0].label.endswith("it has reached Wick")


def test_each_god_is_a_faith_and_each_people_can_be_played(sections):
    faiths, moths = entries(sections["faiths"]), entries(sections["peoples"])["the Moths"]
    assert list(faiths) == ["Okami", "Xochi", "Vael"]
    assert faiths["Xochi"]["Worshipped by"] == "The Moths"
    assert "why they fear the dawn" in faiths["Xochi"]["Teaches"]
    assert (moths["Your home"], moths["Your enemies"]) == ("Farshore", "The Lamp League")
    assert "cannot bear salt" in moths["Your burdens"]


def test_a_throne_that_is_left_empty_is_a_thread():
    game = farshore()
    play(game, c.DecideFate((id_of(game, "Queen Orla"),), "died"))
    found = chapter(game)
    assert any(plain(x.text[0]).startswith("Nobody has ruled it since Queen Orla") for x in found["threads"].entries)
    assert "Queen Orla" not in entries(found["people"])


def test_a_large_world_asks_no_question_twice_and_every_face_of_a_die_has_one_rumour(tmp_path):
    saved_crowded_world(tmp_path / "game")
    sections = campaign(codex_of(read_game(tmp_path / "game"), gm=True))
    asked = [entry.question.split()[:4] for section in sections for entry in section.entries if entry.question]
    assert len(asked) > 6
    assert all(asked.count(opening) == 1 for opening in asked)
    tables = [section for section in sections if section.rumours]
    assert [len(table.rumours) for table in tables] == [8, 8]
    for table in (*tables, chapter(farshore())["rumours-1"]):
        ranges = [[int(face) for face in rumour.faces.split("–")] for rumour in table.rumours]
        assert [face for ends in ranges for face in range(ends[0], ends[-1] + 1)] == list(range(1, table.die + 1))


def test_a_world_with_little_in_it_gets_a_short_chapter():
    game = new_game()
    assert chapter(game) == {}
    make(game, OKAMI, "land", "Farshore")
    assert list(chapter(game)) == ["start"]


def test_the_primer_tells_what_anyone_knows_and_gives_nothing_away():
    codex = codex_of(farshore().snapshot)
    text = Writer(codex, unlinked).chapter("Primer", "", primer(codex)).body
    for known in ("coast of black sand", "Ruled by Queen Orla", "Cursed: they cannot swim", "at war with the Moths"):
        assert known in text
    hidden = ("Winter", "snow", "wreck", "leviathan", "salt", "spies", "Shadow", "spiders")
    assert [word for word in hidden if word in text] == []


def test_a_goal_that_must_be_quoted_says_what_its_it_is():
    game = new_game()
    make(game, OKAMI, "heavenly body", "the Forge")
    play(game, c.CallRoll(OKAMI))
    roll(game, "the Forge to rise every day", "it to rise only if we're afraid", 1, 6)
    (rumour,) = chapter(game)["rumours-1"].rumours
    assert plain(rumour.truth) == "Of the Forge: “it to rise only if we're afraid”."
