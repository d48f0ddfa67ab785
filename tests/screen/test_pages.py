"""The two pages in Chromium, on a game in this process."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from companion.requests import Ask, EditChronicle, Forget, Listen, ShowSuggestions
from companion.rules import commands as c
from companion.rules.setup import OldThing, Seat
from tests.picture.worlds import GODS, invented
from tests.screen.sitting import MYTH, PHONE, press, until

LAND = c.Create(c.Maker("god", 0), "land", ("Verdant Reach",))
EMBER = c.Create(c.Maker("god", 1), "heavenly body", ("the Ember",))
GOALS = c.StateGoals("the Ember to warm every shore", "it to scorch the south to glass")


def choose(page, name):
    page.get_by_text("Set up").click()
    press(page, name)
    page.keyboard.press("Escape")


def old_world(count, gods):
    things = invented(count, gods)
    places = ["" if thing.place is None else things[thing.place].name for thing in things]
    return tuple(
        OldThing(t.name, t.kind, maker=t.maker, place=place, standing=t.standing, twisted=t.twisted)
        for t, place in zip(things, places, strict=True)
    )


def test_the_gm_changes_accepts_dismisses_and_shows_suggestions(table, visit):
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    table.play(LAND, c.Tell("myth", 0, text=MYTH))
    sacrifice = gm.locator('[data-award="sacrifice"]')
    expect(sacrifice).to_contain_text("left hand")
    expect(screen.locator("#aside")).to_be_hidden()
    sacrifice.get_by_role("spinbutton").fill("3")
    press(gm, "Show the table")
    expect(screen.locator("#aside")).to_contain_text("for sacrifice")
    press(gm, "More points for sacrifice")
    press(gm, "Dismiss", '[data-award="creation myth"]')
    expect(gm.locator('[data-award="creation myth"]')).to_have_count(0)
    press(gm, "Accept", '[data-award="sacrifice"]')
    expect(screen.locator('[data-god="0"] .coming')).to_have_text("+4 coming")
    expect(sacrifice).to_have_count(0)
    assert table.status()["gods"][0]["awarded"] == 4


def test_the_gm_ticks_the_created_and_throws(table, visit):
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    table.play(LAND, EMBER, c.CallRoll(1), GOALS)
    press(gm, "Verdant Reach helps the god")
    expect(screen.locator(".side.god .chips")).to_have_text("+1 Verdant Reach")
    press(gm, "Verdant Reach helps the god")
    expect(screen.locator(".chips li")).to_have_count(0)
    gm.fill("#created-search", "ember")
    expect(gm.locator("#created li")).to_have_count(1)
    press(gm, "the Ember helps the shadow")
    expect(screen.locator(".side.shadow .chips")).to_have_text("−1 the Ember")
    press(gm, "Roll")
    press(gm, "Settle")
    expect(gm.locator("#roll")).to_be_hidden()
    assert [(roll["modifier"], roll["settled"]) for roll in table.status()["rolls"]] == [(-1, True)]


def test_the_gm_types_undoes_and_reads_prices(table, visit):
    gm = visit(table.screen.gm_url, PHONE)
    gm.fill("#line", "Okami creates a land called Verdant Reach")
    gm.press("#line", "Enter")
    expect(gm.locator("#line")).to_have_value("")
    press(gm, "History")
    expect(gm.locator("#history li")).to_contain_text(["Verdant Reach"])
    press(gm, "Undo")
    expect(gm.locator("#history")).to_contain_text("Nothing has been played")
    assert table.status()["things"] == []
    press(gm, "Redo")
    expect(gm.locator("#history li")).to_contain_text(["Verdant Reach"])
    press(gm, "Prices")
    expect(gm.locator("#tab-prices details")).to_have_count(27 + 7)
    expect(gm.locator("summary", has_text="Monster")).to_contain_text("5 to 15")


def test_the_gm_corrects_a_name_a_goal_and_a_myth(table, visit):
    table.play(LAND, c.Tell("myth", 0, text=MYTH), c.CallRoll(1), GOALS, c.Throw(5, 3), c.SettleRoll())
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "Correct")

    def correct(what, text):
        press(gm, f"Correct {what}")
        gm.fill("#editor-text", text)
        press(gm, "Save")

    correct("Verdant Reach", "Xochi")
    expect(gm.locator("#editor-refusal")).to_contain_text("Xochi")
    press(gm, "Cancel")
    correct("Verdant Reach", "Farshore")
    correct("Okami’s myth of Farshore", "I threw a pebble.")
    correct("Xochi’s Shadow Roll: the shadow", "it to freeze")
    expect(gm.locator("#editor")).to_be_hidden()
    status = table.status()
    assert status["things"][0]["name"] == "Farshore"
    assert status["myths"][0]["text"] == "I threw a pebble."
    assert status["rolls"][0]["shadow_goal"] == "it to freeze"


def test_a_vote_and_a_fight_are_shown(sit, visit):
    table = sit(gm=False, variant="terrestrial")
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    table.play(c.Propose("whether the sea is salt"), c.CastVotes(ayes=(0,)))
    expect(screen.locator("#aside")).to_contain_text("Yet to vote: Xochi and Vael")
    press(gm, "Close the vote")
    expect(screen.locator("#aside")).to_be_hidden()
    table.play(c.Challenge(0, 1))
    expect(screen.locator(".verdict")).to_have_text("Throw 2 dice")
    table.play(c.Throw(dice=(9, 2)))
    expect(screen.locator(".between")).to_have_text("209 : 202The attack wins")


TOUCHED_ALONG = """() => {
    const { left, right, top, height } = document.querySelector('[data-name="the Ember"] text').getBoundingClientRect();
    const touched = new Set();
    for (let x = left + 2; x < right - 2; x++)
        touched.add(document.elementFromPoint(x, top + height / 2).closest("[data-thing]")?.dataset.name);
    return [...touched];
}"""


def test_the_lore_browser_searches_and_has_a_timeline(sit, visit):
    table = sit(rules="creation")
    table.play(LAND, c.Tell("myth", 0, text=MYTH), EMBER, c.EndEra(), EditChronicle(1, title="The Dawn"))
    screen = visit(table.screen.table_url)
    expect(screen.locator("#scene h2")).to_contain_text("The Dawn")
    press(screen, "Back to the world")
    ember = screen.locator('#world [data-name="the Ember"]')
    ember.hover()
    assert screen.evaluate(TOUCHED_ALONG) == ["the Ember"]
    ember.click()
    expect(screen.locator("#lore-results h4").first).to_contain_text("the Ember")
    screen.fill("#lore-search", "verdent reech")
    expect(screen.locator("#lore-results article").first).to_contain_text(MYTH)
    expect(screen.locator("#lore-eras .era").first).to_contain_text("The Dawn")
    press(screen, "Close")
    table.play(c.Rest(0))
    table.play(Ask("chronicle"))
    expect(screen.locator(".prose")).to_contain_text("Verdant Reach")


def test_forgotten_words_leave_every_page(table, visit):
    table.play(LAND)
    pages = screen, reading, editing = [visit(url) for url in (*[table.screen.table_url] * 2, table.screen.gm_url)]
    table.hear("Scribe, Okami tells a myth.", MYTH, "Scribe, done.")
    expect(screen.locator(".told")).to_contain_text("left hand")
    press(reading, "Lore")
    expect(reading.locator("#lore")).to_contain_text("left hand")
    press(editing, "Lore")
    expect(editing.locator("#tab-lore")).to_contain_text("left hand")
    press(editing, "Correct", "nav")
    press(editing, "Correct Okami’s myth of Verdant Reach")
    table.play(Forget())
    for page in pages:
        expect(page.locator("html")).not_to_contain_text("left hand")
    expect(editing.locator("#editor-text")).to_have_value("")


def test_markup_stays_text(sit, visit):
    name, words = '<img src=x onerror="window.ran=1">', "</p><script>window.ran=1</script><u>myth</u>"
    table = sit(world=name, gods=(Seat(f"<u>{name}", meddlers=("<u>Pip",), shadow="<u>Dark"), Seat("Xochi")))
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url)

    def check(page, where, text):
        expect(page.locator(where)).to_contain_text(text)
        assert page.evaluate("[window.ran, document.querySelectorAll('body :is(img, u, script)').length]") == [None, 0]

    table.play(c.Create(c.Maker("god", 0), "land", (f"{name} isle",)))
    check(screen, "#world", f"{name} isle")
    table.play(c.Tell("myth", 0, text=words), ShowSuggestions(True))
    check(screen, "#scene", words)
    table.play(c.CallRoll(0, 0), c.StateGoals(words, words), c.Help((0,), "god"))
    check(screen, ".side.shadow", words)
    check(gm, "#created", name)
    for tab, where in (("History", "#history"), ("Correct", "#correctable"), ("Lore", "#tab-lore")):
        press(gm, tab, "nav")
        check(gm, where, name)


def test_the_ear_is_shown_with_its_level(table, visit):
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    expect(screen.locator("#ear-word")).to_have_text("No microphone")
    expect(screen.locator("#microphone")).to_have_attribute("hidden", "")
    table.evening.set_ear("open")
    table.loudness = 0.6
    expect(screen.locator("#ear-word")).to_have_text("Listening")
    expect(screen.get_by_role("meter")).to_have_attribute("aria-valuenow", "60")
    press(gm, "Stop listening")
    expect(screen.locator("#ear-word")).to_have_text("Not listening")
    table.play(Listen(True))
    expect(screen.locator("#ear-word")).to_have_text("Listening")


def test_the_browser_streams_its_microphone_one_page_at_a_time(table, visit):
    screen = visit(table.screen.host_url)
    choose(screen, "Browser microphone")
    until(lambda: any(samples.any() for samples, _ in table.sounds))
    screen.reload()
    expect(screen.locator("#microphone")).to_have_attribute("aria-pressed", "true")
    second = visit(table.screen.host_url)
    choose(second, "Browser microphone")
    expect(screen.locator("#trouble")).to_have_text("Another page is the microphone now.")


def test_a_refused_microphone_says_how_to_mend_it(table, visit):
    deny = "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'))"
    screen = visit(table.screen.host_url, script=deny)
    choose(screen, "Browser microphone")
    expect(screen.locator("#trouble")).to_contain_text("Allow it from the address bar")


SPILLS = """() => [...document.querySelectorAll("html, #gods, .card, .side, .between, #replies, #hints")]
    .filter((b) => b.scrollWidth > b.clientWidth + 1 || (b.scrollHeight > b.clientHeight + 1 && innerWidth > 760))
    .map((box) => box.className || box.id || box.tagName)"""
OVERLAPS = """async () => {
    await document.fonts.ready;
    const names = [...document.querySelectorAll("#world [data-thing] text:first-of-type")];
    const box = (text) => {  // its height is by the type's own ascent and descent, which getBBox rounds
        const [y, size] = ["y", "font-size"].map((name) => Number(text.getAttribute(name)));
        return new DOMRect(text.getBBox().x, y - 1.016 * size, text.getBBox().width, 1.361 * size);
    };
    const over = (a, b) => a.left < b.right && a.top < b.bottom - 0.2;  // the map rounds to tenths
    const meet = (a, b) => over(box(a), box(b)) && over(box(b), box(a));
    return names.flatMap((a, n) => names.slice(0, n).filter((b) => meet(a, b)).map((b) => a.outerHTML + b.outerHTML));
}"""


@pytest.mark.parametrize("gods", [2, 8])
def test_nothing_spills_at_any_size_with_two_hundred_things(sit, visit, gods):
    table = sit(gods=tuple(map(Seat, GODS[:gods])), start="interloper", things=old_world(199, gods))
    table.play(LAND)
    screens = [visit(table.screen.table_url, size) for size in ((1920, 1080), (1280, 720), PHONE)]
    for screen in screens:
        expect(screen.locator('#world [data-thing="199"]')).to_have_count(1)
        assert (screen.evaluate(SPILLS), screen.evaluate(OVERLAPS)) == ([], [])
    picture = screens[1].locator("#world svg")
    small = picture.get_attribute("data-scale")
    choose(screens[1], "Large world")
    until(lambda: float(picture.get_attribute("data-scale")) > float(small))
    standing = tuple(thing.id for thing in table.evening.game.snapshot.state.world() if thing.standing)
    goals = c.StateGoals("the sea to rise over every shore, " * 6, "it to boil")
    table.play(c.CallRoll(1), goals, c.Help(standing[:5], "god"), c.Throw(3, 4))
    for screen in screens:
        expect(screen.locator(".sum")).to_contain_text("3 + 3 against 4the modifier is capped")
        assert screen.evaluate(SPILLS) == []


def test_the_accessibility_check_finds_nothing_serious(table, visit):
    def check(page):
        found = Axe().run(page).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], [node["target"] for node in v["nodes"]]) for v in serious] == []

    table.play(LAND, c.Tell("myth", 0, text=MYTH), ShowSuggestions(True), EMBER)
    screen, gm = visit(table.screen.host_url), visit(table.screen.gm_url, PHONE)
    expect(screen.locator("#world [data-thing]")).to_have_count(2)
    check(screen)
    table.play(c.CallRoll(1), GOALS, c.Help((0,), "god"))
    expect(gm.locator("#created li")).to_have_count(2)
    check(gm)
    for tab, sign in (("History", "#history li"), ("Correct", ".clipped"), ("Prices", "details"), ("Lore", ".entry")):
        press(gm, tab, "nav")
        expect(gm.locator(sign).first).to_be_visible()
        check(gm)
    for orders, sign in (
        ([c.Throw(3, 4)], ".won"),
        ([c.Tell("myth", 1)], ".told"),
        ([c.Done(), c.CancelRoll(), c.EndGame()], ".prose"),
    ):
        table.play(*orders)
        expect(screen.locator(sign)).to_be_visible()
        check(screen)
    press(screen, "Lore")
    expect(screen.locator(".entry").first).to_be_visible()
    check(screen)
