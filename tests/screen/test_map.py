"""The map in a browser: zooming, the eras, easing to what is new, saving, and the GM's dragging."""

import struct
import threading

import pytest
from playwright.sync_api import expect

from companion.rules import commands as c
from tests.rules.playing import buy
from tests.screen.sitting import until

ZOOM = "() => new DOMMatrix(getComputedStyle(document.querySelector('#world .sheet')).transform).a"


@pytest.fixture
def table(sit):
    table = sit(rules="creation")
    table.play(buy(0, "land", "Farshore"), buy(1, "race", "the Moths", place=0))
    return table


def thing(page, name):
    return page.locator(f'#world [data-name="{name}"]')


def drag(page, name, dx, dy):
    box = thing(page, name).locator("text").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=3)
    page.mouse.up()


def test_a_page_zooms_to_a_finer_map_and_pans_but_moves_nothing(table, visit):
    page = visit(table.screen.table_url)
    expect(thing(page, "Farshore")).to_be_visible()
    with page.expect_response(lambda response: "zoom=2" in response.url):
        page.get_by_role("button", name="Zoom in").click()
    assert page.evaluate(ZOOM) == 2
    sheet, steps = page.locator("#world .sheet"), len(table.evening.game.snapshot.steps)
    box, before = page.locator("#world").bounding_box(), sheet.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 260, box["y"] + 100, steps=3)
    page.mouse.up()
    assert sheet.bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    assert len(table.evening.game.snapshot.steps) == steps
    page.keyboard.press("0")
    assert page.evaluate(ZOOM) == 1


def test_a_page_steps_through_the_eras_and_saves_the_one_shown(table, visit):
    table.play(c.EndEra(), buy(2, "land", "Rime"))
    page = visit(table.screen.table_url)
    expect(thing(page, "Rime")).to_have_count(1)
    page.get_by_role("button", name="The era before").dispatch_event("click")
    expect(thing(page, "Rime")).to_have_count(0)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the map as a PNG").dispatch_event("click")
    assert saving.value.suggested_filename == "Verdance, Era 1.png"
    png = saving.value.path().read_bytes()
    assert struct.unpack(">II", png[16:24]) in ((3840, 2400), (3360, 2720))
    assert len(png) > 500_000  # a blank one is a tenth of that
    page.get_by_role("button", name="The era after").dispatch_event("click")
    expect(thing(page, "Rime")).to_have_count(1)


def test_a_map_that_was_stepped_back_returns_to_today_at_the_next_move(table, visit):
    table.play(c.EndEra(), buy(2, "land", "Rime"))
    page = visit(table.screen.table_url)
    expect(thing(page, "Rime")).to_have_count(1)
    page.get_by_role("button", name="The era before").dispatch_event("click")
    expect(thing(page, "Rime")).to_have_count(0)
    table.play(c.EndTurn())
    expect(thing(page, "Rime")).to_have_count(1)


def test_a_slow_map_does_not_hold_up_the_gms_page(table, monkeypatch):
    begun, released = threading.Event(), threading.Event()
    monkeypatch.setattr("companion.screen.world.draw_world", lambda *_, **__: begun.set() or str(released.wait(60)))
    drawing = threading.Thread(target=table.ask, args=(f"/world.svg?key={table.key}",))
    drawing.start()
    until(begun.is_set)
    status, found, _ = table.ask(f"/lore?q=Farshore&key={table.gm_key}")
    released.set()
    drawing.join()
    assert (status, "Farshore" in found) == (200, True)


def test_the_screen_eases_towards_what_was_just_made(table, visit):
    page = visit(table.screen.table_url)
    expect(thing(page, "Farshore")).to_be_visible()
    page.emulate_media(reduced_motion="no-preference")
    table.play(buy(2, "landmark", "the Spire", place=0, price=3))
    until(lambda: page.evaluate(ZOOM) > 1.79)
    expect(thing(page, "the Spire")).to_be_in_viewport(ratio=1)


def test_the_gms_drag_is_an_event_that_every_page_shows_and_undo_takes_back(table, visit):
    gm, screen = visit(table.screen.gm_url), visit(table.screen.table_url)
    before = thing(screen, "the Moths").get_attribute("data-at")
    gm.get_by_role("button", name="Map", exact=True).click()
    drag(gm, "the Moths", 30, 20)
    expect(thing(screen, "the Moths")).not_to_have_attribute("data-at", before)
    (x, y), (was_x, was_y) = table.evening.game.snapshot.state.things[1].pin, map(int, before.split())
    assert (x - was_x) / (y - was_y) == pytest.approx(30 / 20, rel=0.1)
    gm.locator("#undo").dispatch_event("click")
    expect(thing(screen, "the Moths")).to_have_attribute("data-at", before)
