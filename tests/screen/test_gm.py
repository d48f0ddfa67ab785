"""The GM's page on a phone: history, cards, rolls, votes and editors."""

from playwright.sync_api import expect

from companion.config.settings import Settings
from companion.requests import EditChronicle, RewriteChronicle, Undo
from companion.rules import commands as c
from tests.advisor.tables import chat_server, fails
from tests.rules.playing import END, GOALS, award, buy
from tests.screen.sitting import MYTH, PHONE, press

LAND, TOLD = buy(0, "land", "Reach"), c.Tell("myth", 0, text=MYTH)


def row(gm, text):
    gm.locator("#history .step > button", has_text=text).last.click()


def save(gm, text):
    gm.fill("#editor-text", text)
    press(gm, "Save")
    expect(gm.locator("#editor")).to_be_hidden()


def test_any_row_is_taken_back_or_corrected_and_the_later_ones_stay(table, visit):
    curse = buy(2, "curse", "Rot", price=10, target=1)
    table.play(LAND, buy(1, "race", "Reedfolk"), curse, award(1, "god story", 3), END)
    table.play(c.CallRoll(1), GOALS, c.Throw(2, 5), c.SettleRoll(), *[c.Reward(0, 1)] * 40)
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "History", "nav")
    press(gm, "Show more of 9 earlier steps")
    row(gm, "creates Reedfolk")
    press(gm, "Take back")
    expect(gm.locator("#history .refusal")).to_contain_text("Vael creates Rot")
    row(gm, "creates Reach")
    press(gm, "Take back")
    expect(gm.locator("#history s")).to_contain_text("creates Reach")
    expect(gm.locator("#history li").first).to_contain_text("Taken back: Okami creates Reach")
    for text, field, value in (
        ("Rot", "Price", "12"),
        ("gets 3", "Points for god story", "5"),
        ("God 2", "The god die", "6"),
    ):
        row(gm, text)
        press(gm, field)
        expect(gm.locator("#editor")).to_be_visible()
        save(gm, value)
    status = table.status()
    assert [thing["name"] for thing in status["things"]] == ["Reedfolk", "Rot"]
    assert [god["points"] for god in status["gods"]] == [200, 205 - status["things"][0]["cost"], 188]
    assert (status["turn"], status["rolls"][0]["winner"]) == (2, "god")


def test_a_card_says_what_accept_will_cost(table, visit):
    table.play(LAND, award(0, "sacrifice", 3), TOLD)
    gm = visit(table.screen.gm_url, PHONE)
    card = gm.locator('[data-award="sacrifice"]')
    card.get_by_role("spinbutton").fill("15")
    expect(card.locator(".cost")).to_have_text(
        "It costs the god a penalty of 10 points and a rest. It replaces the 3 already given."
    )
    press(gm, "Fewer points for sacrifice")
    expect(card.locator(".cost")).to_contain_text("a penalty of 5 points, which you may make a rest")
    table.play(c.WithdrawAward(0))
    expect(card.locator(".cost")).not_to_contain_text("replaces")
    expect(card.get_by_role("spinbutton")).to_have_value("14")


def test_the_roll_shows_its_meddling(table, visit):
    table.play(LAND, c.CallRoll(1), GOALS, c.Help((0,), "god"), c.Throw(2, 5))
    table.play(c.Meddle(0, 1, "shadow"), c.Throw(shadow_die=1))
    gm = visit(table.screen.gm_url, PHONE)
    expect(gm.locator("#roll")).to_contain_text("Helped by Reach")
    expect(gm.locator("#roll .meddling")).to_have_text("↻ Okami sent Ash: 5 → 1")
    expect(gm.get_by_role("img", name="shadow die: 1")).to_be_visible()
    expect(gm.locator("#roll .meddle")).to_contain_text("Okami (Pip, Juniper) and Vael (Quill, Fen, Sorrel)")


def test_a_vote_names_its_subject_and_its_voters(sit, visit):
    table = sit(gm=False)
    table.play(LAND, TOLD, c.DismissSuggestions(((0, "sacrifice"),)), c.CastVotes((0,)))
    gm = visit(table.screen.gm_url, PHONE)
    expect(gm.locator("#vote")).to_contain_text("Dismiss what was suggested for Okami: sacrifice")
    expect(gm.get_by_role("button", name="Okami votes yes")).to_have_attribute("aria-pressed", "true")
    table.play(c.CastVotes(noes=(1, 2)))
    press(gm, "History", "nav")
    last = gm.locator("#history li").first
    expect(last).to_contain_text("1 for (Okami), 2 against (Xochi and Vael): not carried: Dismiss what was suggested")


def test_a_shadows_game_has_no_prices(sit, visit):
    gm = visit(sit(rules="shadows").screen.gm_url, PHONE)
    expect(gm.locator("nav button:visible")).to_have_text(["Now", "History", "Correct", "Lore", "Map"])


def test_every_reply_is_seen(table, visit):
    gm = visit(table.screen.gm_url, PHONE)
    table.hear("Scribe, Okami creates a land called Reach.", "Scribe, Okami rests.", "Scribe, Xochi rests.")
    expect(gm.locator(".reply")).to_contain_text(["Reach", "Refused", "Xochi rests"])
    table.play(c.Rest(2), END)
    press(gm, "2 more new replies")
    expect(gm.locator(".reply")).to_have_count(5)


def test_typing_outlasts_whatever_happens_to_its_text(table, visit):
    table.play(LAND, TOLD)
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "Correct", "nav")
    press(gm, "Correct Okami’s myth of Reach")
    box, typed = gm.locator("#editor-text"), f"{MYTH} Gulls nested there."
    box.fill(typed)
    table.play(c.Reword(0, "I threw a pebble."))
    expect(gm.locator("#editor-news")).to_contain_text("I threw a pebble.")
    table.play(Undo(), Undo())
    expect(gm.locator("#editor-news")).to_contain_text("gone")
    expect(box).to_have_value(typed)
    table.play(c.Tell("myth", 0, text="I sang."))
    expect(gm.locator("#editor-news")).to_contain_text("I sang.")
    save(gm, typed)
    assert table.status()["myths"][0]["text"] == typed
    press(gm, "Correct Okami’s myth of Reach")
    expect(box).to_have_value(typed)
    box.fill(f"{typed} Seals too.")
    table.type("forget that").result()
    table.type("yes").result()
    expect(box).to_have_value("Seals too.")


def test_a_stale_chronicle_is_marked_and_any_version_comes_back(sit, visit):
    table = sit(rules="creation")
    table.play(LAND, c.EndEra())
    first = table.status()["chronicles"][0]["text"]
    table.play(EditChronicle(1, "Second."), RewriteChronicle(1, restore=True), EditChronicle(1, "Third."))
    for text in ("Second.", first):
        table.play(RewriteChronicle(1, restore=True))
        assert table.status()["chronicles"][0]["text"] == text
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "Correct", "nav")
    gm.get_by_text("2 other versions").click()
    press(gm, "Restore version 3 of era 1")
    expect(gm.locator("#correctable .clipped").first).to_have_text("Third.")
    table.play(c.Rename("thing", 0, "Farshore"))
    expect(gm.locator(".versions")).to_contain_text("Stale")
    press(gm, "Write again")
    expect(gm.locator(".versions")).not_to_contain_text("Stale")


def test_each_paragraph_of_a_chronicle_shows_its_facts(sit, visit):
    table = sit(rules="creation")
    table.play(LAND, TOLD, buy(1, "heavenly body", "the Ember"), c.EndEra())
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "Correct", "nav")
    gm.get_by_text("The facts behind each paragraph").click()
    expect(gm.locator(".grounds > p")).to_have_text(table.status()["chronicles"][0]["text"].split("\n\n"))
    expect(gm.locator(".grounds", has=gm.locator("p", has_text="the Ember")).locator("ul").first).to_contain_text(
        "Ember"
    )
    table.play(EditChronicle(1, "It was all a dream."))
    expect(gm.locator(".grounds")).to_have_count(0)


def test_the_llm_is_seen_to_work_and_to_fail(sit, visit, home, monkeypatch):
    with chat_server(monkeypatch) as server:
        server.replies = [fails(401, "wrong key")]
        server.released.clear()
        table = sit(settings=Settings(llm_model="small"))
        gm = visit(table.screen.gm_url, PHONE)
        for order in (LAND, TOLD):
            table.order(order).result()
        expect(gm.locator(".llm")).to_have_text("The LLM is at work…")
        server.released.set()
        expect(gm.locator(".llm.failed")).to_contain_text("key")
