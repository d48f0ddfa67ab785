"""The GM's taps and typed lines act beside the table's myth or question, and disturb neither."""

from functools import partial

from playwright.sync_api import expect

from companion.rules import commands as c
from companion.understand.decisions import Input
from tests.rules.playing import buy
from tests.screen.sitting import MYTH, PHONE, press

EARLIER = buy(0, "land", "Reach"), c.Tell("myth", 0, text=MYTH)


def send(gm, line, reply):
    gm.fill("#line", line)
    press(gm, "Send")
    expect(gm.locator(".reply", has_text=reply).last).to_be_visible()


def accept(gm):
    press(gm, "Accept", '[data-award="sacrifice"]')
    expect(gm.locator('[data-award="sacrifice"]')).to_have_count(0)


def test_a_myth_goes_on_through_a_tap_and_typed_commands(table, visit):
    table.evening.table.keep_time_by(lambda: 0.0)  # so that it does not pause on a slow machine
    table.play(*EARLIER, buy(1, "land", "Ashfall"))
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    table.hear("Scribe, Xochi tells a myth.", "I blew on the coals.")
    expect(gm.locator("#status")).to_contain_text("Xochi’s myth of Ashfallis being written down: 5 words")
    accept(gm)
    table.hear("The ash fell for a year.")
    send(gm, "Vael creates an artefact called the Horn", "How many points")
    expect(screen.locator("#hints")).to_contain_text("Scribe, done")
    send(gm, "4", "Vael creates the Horn")
    send(gm, "lorem ipsum dolor sit amet", "Not understood")
    gm.fill("#line", "Okami rests.")
    press(gm, "Add words")
    expect(gm.locator("#line")).to_have_value("")
    table.hear("Then it was still.")
    whole = "I blew on the coals. The ash fell for a year. Okami rests. Then it was still."
    expect(screen.locator(".told .quill")).to_have_text(whole)
    table.hear("Scribe, done.")
    expect(gm.locator("#add-words")).to_be_hidden()
    status = table.status()
    assert status["myths"][1]["text"] == whole
    assert status["gods"][0]["awarded"] > 0 and status["things"][-1]["cost"] == 4


def test_a_question_waits_through_a_tap_and_a_typed_command(table, visit):
    table.evening.table.keep_time_by(lambda: 0.0)  # so that it does not lapse on a slow machine
    table.play(*EARLIER)
    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    table.hear("Scribe, Xochi creates an artefact called the Horn.")
    accept(gm)
    send(gm, "Vael rests", "Vael rests")
    for page in (screen, gm):
        expect(page.locator("#replies")).to_contain_text("How many points for the artefact")
    table.hear("Six points.")
    status = table.status()
    assert (status["things"][-1]["maker"], status["things"][-1]["cost"]) == ("Xochi", 6)
    assert status["gods"][0]["awarded"] > 0


def test_both_pages_mark_that_another_voice_was_left_out_and_neither_has_its_words(table, visit):
    def say(actor, line):
        table.evening.submit(partial(table.evening.table.take, Input(line, "voice", actor))).result()

    screen, gm = visit(table.screen.table_url), visit(table.screen.gm_url, PHONE)
    say("Xochi", "Scribe, Xochi tells a myth.")
    say("Vael", "Pass the crisps.")
    for page in (screen, gm):
        expect(page.locator(".left-out")).to_contain_text("1 line in another voice left out")
        assert "crisps" not in page.content()
    press(gm, "Take every voice")
    expect(gm.locator("#replies")).to_contain_text("Every voice")
    say("Vael", "And I watched.")
    expect(screen.locator(".told")).to_have_text("And I watched.")
