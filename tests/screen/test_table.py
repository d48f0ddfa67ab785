"""What the table's screen says at each moment."""

from playwright.sync_api import expect

from companion.replies.hints import hints
from companion.requests import TakeGo
from companion.rules import commands as c
from companion.screen.gods import gods_view
from companion.store.entries import Marked
from tests.rules.playing import END, GOALS, Evening, award, buy

LAND = buy(0, "land", "Reach")


def up(table):
    return [(god["name"], god["standing"]) for god in gods_view(table.game.snapshot) if god["up"]]


def test_the_cards_mark_who_is_up():
    table = Evening()
    assert up(table) == []
    table.game.write(Marked(speaker=1))
    assert up(table) == [("Xochi", "is up")]
    assert up(table.play(LAND)) == []
    assert up(table.play(c.Rest(1))) == [("Vael", "is up")]
    assert up(table.play(END)) == []
    assert up(table.play(c.Tell("myth", 0))) == [("Okami", "is telling")]
    table.play(c.EndEra()).throw(5, 3).play(c.SettleRoll())
    assert [god["standing"] for god in gods_view(table.game.snapshot)] == ["has rolled", "is rolling", "to roll"]


def test_hints_fit_the_moment():
    def said(*commands):
        return " | ".join(hints(table.play(*commands).game.snapshot))

    table = Evening(points=38)
    assert "Okami tells a myth" in said(LAND)
    assert "tells a myth" not in said(c.Tell("myth", 0, text="I sang."), award(1, "new deity", 2, deity="Ren"))
    assert "Ren creates a land" in said(END) and "Okami creates a land" not in said()
    table.game.write(Marked(speaker=2))
    assert "Vael rests" in said()
    assert "Wyrm is destroyed" in said(buy(1, "monster", "Wyrm", price=5, override=True), c.Attack(2, (1,)))


def test_the_cards_show_a_rests_point_and_a_budget_and_hints_follow_a_question(table, visit):
    screen = visit(table.screen.table_url)
    table.play(c.Rest(0), award(1, "new deity", 2, deity="Ren"), TakeGo(2))
    expect(screen.locator('[data-god="0"]')).to_contain_text("+1 for the rest")
    expect(screen.locator('[data-god="1"]')).to_contain_text("Ren has 30 next turn")
    expect(screen.locator(".card.up")).to_contain_text("Vael")
    table.hear("Scribe, Vael is the goddess of winter.")
    expect(screen.locator('[data-god="2"]')).to_contain_text("goddess of winter")
    table.play(END)
    expect(screen.locator('[data-god="1"]')).to_contain_text("Ren has 30 to spend")
    expect(screen.locator(".card.up")).to_have_count(0)
    table.hear("Scribe, Okami creates a miracle.", "Scribe, Xochi creates an artefact called the Horn.")
    expect(screen.locator("#hints")).to_contain_text("Just answer")


def test_a_settled_roll_stays_until_it_is_read_or_the_next_has_a_goal(table, visit):
    screen = visit(table.screen.table_url)
    screen.clock.install()
    table.play(c.CallRoll(1), GOALS, c.Throw(5, 3), LAND)
    expect(screen.locator(".laurel")).to_have_text("✓ it is so")
    screen.clock.fast_forward(15_000)
    expect(screen.locator("#scene")).to_be_hidden()
    table.play(c.EndEra(), GOALS, c.Throw(1, 6), c.SettleRoll())
    expect(screen.locator(".card.up")).to_contain_text("Xochi")
    expect(screen.locator(".side.shadow")).to_contain_text("it is so")
    table.play(c.StateGoals("rain"))
    expect(screen.locator(".earlier")).to_have_text("Okami's Shadow won the last roll: dark")


def test_a_chronicle_that_is_read_out_is_not_repeated_below_the_stage(sit, visit):
    table = sit(rules="creation")
    table.play(LAND, c.EndEra(), c.Rest(0))
    table.hear("Scribe, call the chronicle Dawn.")
    screen = visit(table.screen.table_url)
    height = screen.locator("#stage").bounding_box()["height"]
    table.play(c.Rename("thing", 0, "Farshore"))
    table.hear("Scribe, read the chronicle.")
    expect(screen.locator("#scene")).to_contain_text("corrected since this was written")
    expect(screen.locator("#replies")).to_contain_text("It is on the stage.")
    assert screen.locator("#stage").bounding_box()["height"] == height


# Safari's rule: a first lock is granted only during a click.
SAFARI = """window.locks = []; navigator.wakeLock.request = async () => {
    if (!locks.length && window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
    return locks[locks.push(new EventTarget()) - 1];
};"""


def test_a_click_keeps_the_screen_awake_where_a_page_alone_may_not(table, visit):
    screen = visit(table.screen.table_url, script=SAFARI)
    expect(screen.locator("#awake")).to_have_class("wanted")
    screen.get_by_text("Set up").click()
    expect(screen.locator("#awake")).to_be_hidden()
    screen.evaluate(
        "locks[0].dispatchEvent(new Event('release')); document.dispatchEvent(new Event('visibilitychange'))"
    )
    assert screen.evaluate("locks.length") == 2
