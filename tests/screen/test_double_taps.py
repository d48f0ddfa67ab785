"""A double tap on the GM's page does one thing, however fast the page redraws between the two taps."""

import pytest
from playwright.sync_api import expect

from companion.rules import commands as c
from tests.rules.playing import END, GOALS, buy
from tests.screen.sitting import MYTH, PHONE, press

MYTHS = [step for god in (0, 1) for step in (buy(god, "land", f"Isle {god}"), c.Tell("myth", god, text=MYTH))]
ROLL = [buy(0, "land", "Reach"), c.CallRoll(1), GOALS]
# What has been played, the tab, and the button.
TAPS = {
    "end the turn": ([], "Now", "End the turn"),
    "accept": (MYTHS, "Now", "Accept"),
    "dismiss": (MYTHS, "Now", "Dismiss"),
    "show": (MYTHS, "Now", "Show the table"),
    "vote": ([c.Propose("whether the sea is salt")], "Now", "Okami votes yes"),
    "last vote": ([c.Propose("whether it is"), c.CastVotes((0, 1))], "Now", "Vael votes no"),
    "tick": (ROLL, "Now", "Reach helps the god"),
    "roll": (ROLL, "Now", "Roll"),
    "settle a closing roll": ([c.EndEra(), GOALS, c.Throw(5, 3)], "Now", "Settle"),
    "add facts": ([c.Tell("myth", 0, text="Queen Orla founded a town called Hearsay.")], "Now", "Add to the lore"),
    "done": ([c.Tell("myth", 0), c.Dictate(MYTH)], "Now", "Done"),
    "cancel a closing roll": ([c.EndEra()], "Now", "Cancel the roll"),
    "stop listening": ([], "Now", "Stop listening"),
    "undo": ([END, END], "History", "Undo"),
}
# Entries that the game writes by itself are not counted.
MOVES = ('"Played"', '"Undone"', '"Marked"')


def moves(table):
    lines = (table.evening.game.folder / "journal.jsonl").read_text("utf-8").splitlines()
    return sum(any(f'"body":{{"type":{kind}' in line for kind in MOVES) for line in lines)


@pytest.mark.parametrize("case", TAPS)
def test_the_second_tap_does_nothing(table, visit, case):
    played, tab, name = TAPS[case]
    table.evening.set_ear("open")
    table.play(*played)
    gm = visit(table.screen.gm_url, PHONE)
    gm.clock.install()
    press(gm, tab, "nav")
    button = gm.get_by_role("button", name=name, exact=True).first
    button.click(trial=True)
    gm.clock.pause_at(gm.evaluate("Date.now()") / 1000 + 2)  # so that a slow machine still taps twice in quick time
    box, before, said = button.bounding_box(), moves(table), gm.locator("#replies").inner_text()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    gm.mouse.dblclick(*spot)  # before the answer
    expect(gm.locator("#replies")).not_to_have_text(said, use_inner_text=True)
    gm.clock.run_for(300)
    gm.mouse.click(*spot)  # and after the page has been redrawn
    gm.clock.resume()
    expect(gm.locator(".shield")).to_have_count(0)
    table.play()
    assert moves(table) == before + 1


def test_a_double_tap_on_a_row_does_not_reach_the_button_that_slides_under_it(table, visit):
    table.play(*MYTHS)
    gm = visit(table.screen.gm_url, PHONE)
    gm.clock.install()
    press(gm, "History", "nav")
    rows, take_back = gm.locator(".step > button"), gm.get_by_role("button", name="Take back")
    rows.nth(2).click()
    button = take_back.bounding_box()
    rows.nth(0).click()  # which pushes the third row down over that spot
    expect(rows.nth(0)).to_have_attribute("aria-expanded", "true")
    row, before = rows.nth(2).bounding_box(), moves(table)
    top, bottom = max(row["y"], button["y"]), min(box["y"] + box["height"] for box in (row, button))
    assert top < bottom
    expect(gm.locator(".shield")).to_have_count(0)
    gm.clock.pause_at(gm.evaluate("Date.now()") / 1000 + 2)
    gm.mouse.dblclick(button["x"] + button["width"] / 2, (top + bottom) / 2)
    gm.clock.resume()
    expect(gm.locator(".shield")).to_have_count(0)
    table.play()
    expect(rows.nth(2)).to_have_attribute("aria-expanded", "true")
    assert take_back.bounding_box() == button and moves(table) == before


def test_a_key_pressed_twice_does_one_thing_and_a_later_press_another(table, visit):
    table.play(END, END, END)
    gm = visit(table.screen.gm_url, PHONE)
    gm.clock.install()
    press(gm, "History", "nav")
    gm.clock.pause_at(gm.evaluate("Date.now()") / 1000 + 2)
    gm.press("#undo", "Enter")
    expect(gm.locator("#when")).to_contain_text("Turn 3")
    gm.press("#undo", "Enter")
    table.play()
    assert table.status()["turn"] == 3
    gm.clock.run_for(1000)
    gm.press("#undo", "Enter")
    expect(gm.locator("#when")).to_contain_text("Turn 2")


def test_a_tap_on_a_page_that_is_behind_does_nothing(table, visit):
    gm = visit(table.screen.gm_url, PHONE)
    gm.route("**/order?*", lambda tap: (table.hear("Scribe, end the turn."), tap.continue_()))
    press(gm, "End the turn")
    expect(gm.locator("#replies")).to_contain_text("that tap did nothing")
    assert table.status()["turn"] == 2
