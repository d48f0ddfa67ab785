"""The GM's page: what waits on it, what it puts right, and what it keeps from the table."""

import json

from playwright.sync_api import expect

from companion.lore import offers
from companion.requests import Forget, KeepSecret
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from tests.rules.playing import END, award, buy
from tests.screen.sitting import MYTH, PHONE, press
from tests.screen.test_gm import LAND, TOLD, row, save
from tests.screen.test_guards import view

HASK, BRAKKA, HOLD = NewEntry("Hask", "person"), NewEntry("Brakka", "person"), NewEntry("Grudgehold", "settlement")
MUMBLE = "purple monkey dishwasher"


def choose(gm, text, field, label):
    if gm.locator('#history [aria-expanded="true"]', has_text=text).count() == 0:
        row(gm, text)
    press(gm, field, "#history")
    gm.select_option("#editor-choice", label=label)
    press(gm, "Save")
    expect(gm.locator("#editor")).to_be_hidden()


def state(table):
    return table.evening.game.snapshot.state


def test_a_purchase_an_award_and_a_myth_are_put_right_from_history(table, visit):
    table.play(LAND, buy(1, "monster", "Gloam", price=9), c.Tell("myth", 1, text="I sneezed."))
    table.play(award(1, "god story", 3), END)
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "History", "nav")
    for field, label in (("Kind", "Animal"), ("Maker", "Vael"), ("Place", "Reach")):
        choose(gm, "creates Gloam", field, label)
    press(gm, "Description", "#history")
    save(gm, "It has nine legs.")
    choose(gm, "gets 3", "Receiver", "Okami")
    choose(gm, "myth is written", "Teller", "Vael")
    gloam, now = state(table).things[1], table.status()
    assert (gloam.kind, gloam.maker.id, gloam.place, gloam.description) == ("animal", 2, 0, "It has nine legs.")
    assert (now["myths"], now["gods"][0]["points"]) == ([{"god": "Vael", "text": "I sneezed."}], 173)


def test_history_is_put_right_and_the_dead_return(table, visit):
    table.play(c.Enter((BRAKKA,)), c.Relate("rules", (HASK,), (HOLD,)), c.Fall((BRAKKA,)))
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "History", "nav")
    gm.locator("#history .step > button").first.click()
    press(gm, "Bring Brakka back")
    expect(gm.locator("#history .step")).to_have_count(4)
    choose(gm, "Hask rules", "Kind of Grudgehold", "Region")
    choose(gm, "Hask rules", "Not Hask", "Brakka")
    now = state(table)
    assert [now.name_of(x.subject) for x in now.relations if not x.withdrawn] == ["Brakka"]
    assert (now.thing_named("Brakka").standing, now.thing_named("Grudgehold").entry) == (True, "region")


def test_a_closed_editor_is_not_opened_again_by_news_that_comes_before_its_close_event(table, visit):
    table.play(LAND, buy(1, "monster", "Gloam", price=9))
    gm = visit(table.screen.gm_url, PHONE)
    gm.evaluate("addEventListener('close', (event) => event.stopPropagation(), true)")
    press(gm, "History", "nav")
    choose(gm, "creates Gloam", "Kind", "Animal")
    with gm.expect_response("**/item?*"):
        table.play(END)
    expect(gm.locator("#history")).to_contain_text("Turn 1 ends")
    expect(gm.locator("#editor")).to_be_hidden()


def test_only_the_ticked_facts_of_a_story_are_added(table, visit, monkeypatch):
    facts = [c.Relate("rules", (BRAKKA,), (HOLD,)), c.Relate("hates", (BRAKKA,), (HASK,))]
    monkeypatch.setattr(offers, "facts_of", lambda *_: facts)
    table.play(c.Tell("note", text="Brakka rules Grudgehold, and hates Hask."))
    gm = visit(table.screen.gm_url, PHONE)
    gm.get_by_label("Brakka hates Hask").uncheck()
    table.play(LAND)
    expect(gm.locator("#replies")).to_contain_text("Reach")
    assert not state(table).relations
    press(gm, "Add to the lore")
    expect(gm.locator(".offer")).to_have_count(0)
    assert [relation.kind for relation in state(table).relations] == ["rules"]


def test_a_new_card_moves_no_other(table, visit):
    table.play(LAND, TOLD)
    gm = visit(table.screen.gm_url, (390, 1400))
    accept = gm.locator('[data-award="sacrifice"] button.main').first
    places = [accept.bounding_box(), gm.locator("#moves button").bounding_box()]
    table.miss(MUMBLE)
    table.play(buy(1, "land", "Tor"), c.Tell("myth", 1, text=MYTH))
    expect(gm.locator('[data-award="sacrifice"]')).to_have_count(2)
    expect(gm.locator(".unheard")).to_have_count(1)
    assert [accept.bounding_box(), gm.locator("#moves button").bounding_box()] == places


def test_a_vote_or_roll_that_opens_is_brought_into_view(table, visit):
    gm = visit(table.screen.gm_url, PHONE)
    for order, panel in ((c.CallRoll(0), "#roll"), (c.Propose("whether it rains"), "#vote")):
        press(gm, "Prices", "nav")
        table.play(order)
        expect(gm.locator(f"{panel} h2")).to_be_in_viewport()


def test_a_long_result_is_not_cut_off(table, visit):
    gm = visit(table.screen.gm_url, PHONE)
    table.play(c.Create(c.Maker("god", 0), "plant", tuple(f"the Tall Fern of {x}" for x in ("Ur", "Kesh", "Dol")), 3))
    expect(gm.locator("#replies")).to_contain_text("Dol")
    assert gm.evaluate(
        "[...document.querySelectorAll('#replies, #replies span')].every((x) => x.scrollHeight <= x.clientHeight + 1)"
    )


def test_what_was_not_understood_waits_in_memory_to_be_completed(table, visit):
    table.miss(MUMBLE)
    table.hear(*["Scribe, help."] * 40)
    gm = visit(table.screen.gm_url, PHONE)
    expect(gm.locator(".unheard")).to_have_count(1)
    assert not any(b"monkey" in path.read_bytes() for path in table.evening.game.folder.iterdir() if path.is_file())
    gm.get_by_label("The command that was meant").fill("Okami creates a land called Tor")
    press(gm, "Play it")
    expect(gm.locator(".unheard")).to_have_count(0)
    assert table.status()["things"][0]["name"] == "Tor"
    table.miss(MUMBLE)
    expect(gm.locator(".unheard")).to_have_count(1)
    table.order(Forget()).result()
    expect(gm.locator(".unheard")).to_have_count(0)


def test_a_secret_is_on_the_gms_page_alone_until_it_is_revealed(table, visit):
    def public():
        asked = (table.ask(f"{path}key={table.key}")[1] for path in ("/lore?", "/lore?q=Hask&", "/world.svg?"))
        return "".join([view(table), view(table, table.host_key), *asked]).lower()

    table.play(LAND, c.Enter((HASK,)), c.Tell("note", thing=1, secret=True), c.Dictate("He keeps a zebra."))
    assert "zebra" not in public()
    table.play(c.Done())
    table.hear("Scribe, there is a city called Zebra Town in Reach.")
    assert "zebra town" in public()
    table.play(KeepSecret(2), c.Record((c.Relate("rules", (Party("thing", 1),), (Party("thing", 2),)),), secret=True))
    assert "zebra" not in public()
    assert "zebra" in json.dumps(table.ask(f"/lore?q=Hask&key={table.gm_key}")[1])
    gm = visit(table.screen.gm_url, PHONE)
    press(gm, "Correct", "nav")
    press(gm, "Reveal: Hask: He keeps a zebra.")
    expect(gm.get_by_label("Reveal: Hask: He keeps")).to_have_count(0)
    assert "keeps a zebra" in public() and "zebra town" not in public()
    press(gm, "History", "nav")
    row(gm, "is written down")
    press(gm, "Keep secret")
    expect(gm.locator("#history").get_by_role("button", name="Reveal", exact=True)).to_be_visible()
    assert "zebra" not in public()
