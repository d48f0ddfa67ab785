"""What a stranger can tell from the first pages of the book."""

import re

import pytest

from companion.export.book import book
from companion.lore.codex import codex_of
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from tests.export.test_book import checked
from tests.games import OKAMI, VAEL, XOCHI, new_game, play
from tests.lore.worlds import id_of, make, roll


@pytest.fixture(scope="module")
def codex():
    game = new_game()

    def party(name):
        return (Party("thing", id_of(game, name)),)

    make(game, OKAMI, "land", "Farshore")
    make(game, XOCHI, "race", "the Elves", place="Farshore")
    make(game, VAEL, "race", "the Moths", place="Farshore")
    play(game, c.EndTurn())
    make(game, OKAMI, "curse", price=5, target="the Elves", description="they cannot swim")
    make(game, VAEL, "civilization", "the Lamp League", target="the Moths")
    play(game, c.Relate("rules", (NewEntry("Queen Orla", "person", "queen"),), party("the Lamp League")))
    play(game, c.Relate("hates", party("the Elves"), party("the Moths"), "because of the smoke"))
    play(game, c.Tell("note", thing=id_of(game, "the Elves"), text="The Elves only eat at night"), c.CallRoll(VAEL))
    roll(game, "rain", "the league to burn its own ships", 1, 6)
    cities = tuple(NewEntry(name, "settlement", "city") for name in ("Wick", "Tallow"))
    play(game, c.PassYears(800), c.Relate("split from", cities, party("the Lamp League")))
    play(game, c.Relate("rules", (NewEntry("Tam", "person"),), party("Wick")))
    play(game, c.DecideFate((id_of(game, "Queen Orla"),), "died"), c.Create(c.Maker("gm"), None, ("the Hush",)))
    return codex_of(game.snapshot)


@pytest.fixture(scope="module")
def handout(codex):
    page = book(codex)
    checked(page)
    return " ".join(re.sub(r"<[^>]+>", "", page.split('<section id="today">')[1].split("</section>")[0]).split())


@pytest.mark.parametrize(
    "told",
    [
        "Home Farshore",
        "The curse of the Elves: they cannot swim",
        "The Elves hate the Moths, because of the smoke",
        "“The Elves only eat at night”",
        "The Lamp League, which broke into Wick and Tallow",
        "Tam rules Wick",
        "Queen Orla ruled the Lamp League (until Era 1, year 800)",
        "The league burned its own ships",
        "The Hush",
    ],
)
def test_the_handout_tells(handout, told):
    assert told in handout


def test_every_description_is_in_the_handout():
    game = new_game(turn_cap=None)
    kinds = {"land": None, "race": None, "plant": None, "concept": None, "landmark": 3, "monster": 5, "curse": 5}
    for at, (kind, price) in enumerate(kinds.items()):
        make(game, at % 3, kind, f"Name{at}", price=price, description=f"it is a marvel of a {kind}")
        play(game, c.EndTurn())
    page = book(codex_of(game.snapshot)).split('<section id="today">')[1].split("</section>")[0]
    assert [kind for kind in kinds if f"is a marvel of a {kind}" not in page] == []


def test_no_sort_has_a_wrong_article_and_no_place_has_anothers_story():
    game = new_game()
    make(game, 0, "race", "the Tuckfolk", noun="halflings")
    make(game, 1, "heavenly body", "Sorrow", noun="moons")
    make(game, 2, "underworld", "the Counting House")
    play(game, c.Tell("myth", 2, text="I cut a door in the whale. " * 12 + "Nan lost, and that is the Pie War."))
    page = book(codex_of(game.snapshot))
    assert not re.search(r"\ban? (halflings|moons|an?)\b", checked(page).text.replace("\n", " "))
    opening = page.split('<section id="primer">')[1].split('<section id="pantheon">')[0]
    assert ("myth begins: “I cut a door" in opening, "Pie War" in opening) == (True, False)
