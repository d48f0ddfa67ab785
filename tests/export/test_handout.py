"""What a stranger can tell from the first pages of the book, and what a GM can from its hooks."""

import re

import pytest

from companion.export.book import book
from companion.lore.codex import codex_of
from companion.lore.hooks import hooks
from companion.lore.wording.lines import plain
from companion.session.table import Table
from tests.export.test_book import checked
from tests.games import new_game

EVENING = """Okami creates a land called Farshore; Xochi creates a race called the Elves in Farshore
Vael creates a race called the Moths in Farshore; end the turn; Okami curses the Elves for 5 points
the curse means that they cannot swim; Vael creates a civilization called the Lamp League for the Moths
Queen Orla rules the League; the Elves hate the Moths because of the smoke; the Elves only eat at night
shadow roll for Vael; my god wants rain; my shadow wants the league to burn its own ships; god one, shadow six
settle the roll; eight hundred years pass; the League breaks into two cities, Wick and Tallow; Tam rules Wick
Orla dies; the GM creates the Hush"""


@pytest.fixture(scope="module")
def codex():
    table = Table(new_game())
    for line in EVENING.replace("\n", ";").split(";"):
        assert table.type(line)[0].tone == "done", line
    return codex_of(table.game.snapshot)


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


def test_hooks_quote_the_table_and_name_who_cares(codex):
    found = {hook.kind: (plain(hook.line), [link.name for link in hook.cares]) for hook in hooks(codex)}
    assert "“the league to burn its own ships”" in found["A Shadow's victory"][0]
    assert "the Lamp League" in found["A Shadow's victory"][1]
    assert found["Grudge"][1][:2] == ["the Elves", "the Moths"]
    assert found["Empty throne"][0].startswith("Nobody has ruled it since Queen Orla")
