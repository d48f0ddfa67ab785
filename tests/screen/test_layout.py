"""Eight gods with long names on a television, a laptop and a phone: no text is clipped or covered."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.requests import ShowSuggestions, TakeGo
from companion.rules import commands as c
from companion.rules.setup import Seat
from tests.rules.playing import END, award, buy
from tests.screen.sitting import MYTH, PHONE, press

SIZES = ((1920, 1080), (1280, 720), PHONE)
WORLD = "The Sundered Archipelago of the Everlasting Dusk"
NAMES = (
    "Huitzilopochtli of the South", "Nyarlathotep the Unwelcome", "The Keeper of the Sunken Choirs",
    "The Keeper of the Sunken Chains", "Grandmother Willowwhisper", "Wolfram Hammerschmidt",
    "She Who Mends the Morning", "Marduk Fifty-Names",
)  # fmt: skip
GOALS = c.StateGoals(
    "the tide to carry every lost sailor home to the harbour that he dreamed of",
    "the sea to keep them all, and to ring their bells at night under the water",
)
FAULTS = (Path(__file__).parent / "layout.js").read_text("utf-8")
SMALLEST_NAME = """() => Math.min(...[...document.querySelectorAll("#gods .name")]
    .map((name) => parseFloat(getComputedStyle(name).fontSize)))"""


class Watched:
    """The table's screen at each size, and the GM's page on a phone."""

    def __init__(self, table, visit):
        self.screens = [visit(table.screen.host_url, size) for size in SIZES]
        self.gm = visit(table.screen.gm_url, PHONE)

    def check(self, where, text):
        for screen, (width, height) in zip(self.screens, SIZES, strict=True):
            expect(screen.locator(where)).to_contain_text(text)
            assert screen.evaluate(FAULTS, "html, .told" if width < height else ".told, .chronicle-scene .prose") == []
            assert screen.evaluate(SMALLEST_NAME) >= (16 if width < height else height / 42)
            assert screen.locator("header").bounding_box()["height"] <= (90 if width < height else height / 15)
            assert width < height or screen.locator("#stage").bounding_box()["height"] > height * 0.45
        self.check_gm()

    def check_gm(self):
        assert self.gm.evaluate(FAULTS, "main, #created, #replies, #replies span") == []


@pytest.fixture
def seat(sit, visit):
    def seat(**changes):
        table = sit(world=WORLD, gods=tuple(map(Seat, NAMES)), points=500, **changes)
        return table, Watched(table, visit)

    return seat


def test_the_check_finds_clipped_and_covered_text(table, visit):
    screen = visit(table.screen.table_url)
    screen.locator(".name").first.evaluate("(name) => (name.style = 'overflow: hidden; width: 9px; text-wrap: nowrap')")
    screen.locator("#when").evaluate("(when) => (when.style = 'translate: 0 100%')")
    screen.get_by_text("Set up").click()
    screen.locator("#menu div").evaluate("(menu) => (menu.style = 'width: 90vw; height: 90vh')")
    found = screen.evaluate(FAULTS, "#none")
    assert "clipped at the side: Okami" in found and {"covered", "run over"} <= {f.split(":")[0] for f in found}


def test_a_turn_a_roll_and_an_era(seat):
    table, pages = seat()
    pages.check("#now", "8 gods")
    table.play(
        buy(0, "land", "Verdant Reach"), c.Tell("myth", 0, text=f"{MYTH} I gave it to Orla."), ShowSuggestions(True)
    )
    pages.check("#aside", "for sacrifice")
    table.play(award(1, "sacrifice", 15), award(2, "new deity", 3, deity="Little Ren"), c.Rest(3), TakeGo(4))
    pages.check("#gods", "Little Ren has 50 next turn")
    table.play(END)
    pages.check("#replies", "Turn 1 ends")
    table.hear("Scribe, how many points does everyone have?")
    pages.check(".answer-scene", NAMES[7])
    table.play(c.CallRoll(2, 0), GOALS, c.Help((0,), "god"), c.Throw(3, 5))
    for god in (0, 3, 4):
        table.play(c.Meddle(god, 3 * god, "shadow"), c.Throw(shadow_die=6))
    pages.check(".side.shadow", "sent Otter")
    table.play(c.EndEra())
    for god in range(8):
        table.play(GOALS, c.Throw(1 + 5 * (god % 2), 3))
        if god == 2:
            pages.check(".earlier", NAMES[1])
        table.play(c.SettleRoll())
    table.hear("Scribe, the GM tells the era.", f"{MYTH} " * 4)
    expect(pages.gm.locator("#outcomes li")).to_have_count(8)
    pages.check(".outcomes", NAMES[7])
    table.hear("Scribe, done.")
    pages.check(".outcomes-scene", NAMES[7])
    table.play(c.BeginEra())
    pages.check(".prose", "Verdant Reach")
    for tab, sign in (("History", ".step"), ("Correct", ".versions"), ("Prices", "details"), ("Lore", ".entry")):
        press(pages.gm, tab, "nav")
        expect(pages.gm.locator(f"#tab-{tab.lower()} {sign}").first).to_be_visible()
        assert pages.gm.evaluate(FAULTS, "main, .clipped, #replies, #replies span") == []


def test_a_fight_and_a_vote_in_a_roll(seat):
    table, pages = seat(gm=False, variant="terrestrial")
    table.play(c.Challenge(2, 3), c.Throw(dice=(9, 2)))
    pages.check(".between", "The attack wins")
    table.play(c.CallRoll(2), c.CloseVote((5, 0)), GOALS)
    table.play(c.Propose("whether the drowned may still be counted among the living"), c.CastVotes((0, 1, 2), (3, 4)))
    pages.check("#aside", "Yet to vote")
