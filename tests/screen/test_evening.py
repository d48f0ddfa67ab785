"""The real command and a real browser, from end to end."""

import re
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.running import new_game, run, start, status
from tests.screen.sitting import MYTH, press
from tests.voices import clip, save, silence


class Playing:
    """``companion play`` on pipes."""

    def __init__(self, game, *flags):
        self.process = start("play", game, *flags)
        self.host_url, self.gm_url = (re.search(r"http://\S+", self.process.stderr.readline())[0] for _ in range(2))
        self.port = urlsplit(self.host_url).port

    def say(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def kill(self):
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()


@pytest.fixture
def play():
    sittings = []
    yield lambda *args: sittings.append(Playing(*args)) or sittings[-1]
    for sitting in sittings:
        sitting.kill()


def test_an_evening_is_followed_on_screen(tmp_path, play, visit):
    game = new_game(tmp_path)
    table = play(game, "--transcript", "-", "--port", 0)
    received = []
    page, gm = visit(table.host_url), visit(table.gm_url, (390, 844))
    page.on("websocket", lambda live: live.on("framereceived", lambda frame: received.append(frame)))
    page.reload()

    def see(where, text):
        expect(page.locator(where)).to_contain_text(text)

    see("#now", "Yet to act: Okami, Xochi and Vael")
    table.say("Can somebody pass the crisps?", "Scribe, Okami creates a land called Verdant Reach.")
    see('[data-god="0"] .points', "170")
    see('[data-god="0"] .meddlers', "Pip, Ash, Juniper")
    see("#now", "Yet to act: Xochi and Vael")
    see("#heard", "Okami creates a land called Verdant Reach")
    see("#replies", "170")
    see("#hints", "Okami tells a myth")
    see("#world", "Verdant Reach")

    table.say("Scribe, Okami tells a myth.", MYTH)
    see(".told", MYTH)
    table.say("It drank the dark and swelled.")
    see(".told", f"{MYTH} It drank the dark and swelled.")
    table.say("Scribe, done.")
    sacrifice = gm.locator('[data-award="sacrifice"]')
    sacrifice.get_by_role("spinbutton").fill("15")
    sacrifice.get_by_role("button", name="Accept").click()
    see('[data-god="0"] .coming', "+15")
    see('[data-god="0"] .standing', "1 rest owed, penalty 10")
    assert status(game)["gods"][0]["awarded"] == 15

    table.say(
        "Scribe, Xochi creates a heavenly body called the Ember.", "Scribe, shadow roll for Xochi over the Ember."
    )
    table.say("My god wants the Ember to warm every shore.", "Does anyone want tea?", "My shadow wants it to scorch.")
    see(".side.god", "the Ember to warm every shore")
    see(".side.shadow", "it to scorch")
    table.say("Scribe, Verdant Reach helps the god.", "God three, shadow four.")
    see(".side.god .chips", "+1 Verdant Reach")
    see(".between", "3 + 1 against 4Xochi wins the tie")
    see(".meddle", "Can still meddle: Okami (3) and Vael (3)")
    table.say("Scribe, Vael meddles with Quill, reroll the shadow die.")
    see(".verdict", "Throw the shadow die")
    table.say("Shadow six.", "Scribe, settle the roll.")
    expect(page.get_by_role("img", name="shadow die: 6")).to_be_visible()
    see(".side.shadow", "it is so")
    see('[data-god="1"] .meddlers', "Quill")

    table.say("Scribe, end the turn.")
    see("#when", "Era 1 · Turn 2")
    see('[data-god="0"] .points', "185")
    see('[data-god="0"] .standing', "must rest")
    see(".side.shadow", "it is so")  # a settled roll stays to be read
    see('#world [data-name="the Ember"]', "twisted")

    table.say("Scribe, end the era.")
    for _ in range(3):
        table.say("My god wants rain.", "My shadow wants drought.", "God five, shadow two.", "Scribe, settle the roll.")
    see("#scene", "Vael wins")
    press(page, "Go on")
    see("#scene", "How era 1 ends")
    expect(gm.locator("#untouched")).to_contain_text("Verdant Reach and the Ember")
    table.say("Scribe, begin the next era.")
    see(".prose", "Verdant Reach")
    see("#when", "Era 2")

    assert received and not re.search("crisps|want tea", "".join(received))
    assert "Traceback" not in table.process.communicate(timeout=60)[1]
    assert table.process.returncode == 0  # with pages still open


def test_both_pages_reconnect_after_a_crash_and_restart(tmp_path, play, visit):
    game = new_game(tmp_path)
    first = play(game, "--typed")
    page, gm = visit(first.host_url), visit(first.gm_url)
    first.say("Okami creates a land called Verdant Reach", "shadow roll for Vael", "my god wants rain")
    expect(page.locator(".side.god")).to_contain_text("rain")
    first.kill()
    expect(page.locator("#lost")).to_be_visible()
    expect(gm.locator("#lost")).to_contain_text("out of reach")

    second = play(game, "--typed", "--port", first.port)
    second.say("my shadow wants drought")
    expect(page.locator(".side.shadow")).to_contain_text("drought")
    expect(page.locator("#lost")).to_be_hidden()
    expect(gm.locator("#roll")).to_contain_text("drought")
    press(gm, "Cancel the roll")
    expect(page.locator("#world")).to_be_visible()
    assert status(game)["rolls"] == []

    second.kill()
    (tmp_path / "other").mkdir()
    play(new_game(tmp_path / "other", 'world = "Elsewhere"\n[[gods]]\nname = "Aru"'), "--typed", "--port", first.port)
    expect(page.locator("#lost")).to_contain_text("Another game")
    expect(page.locator("#title")).not_to_have_text("Elsewhere")
    expect(gm.locator("#lost")).to_contain_text("This key is not this game’s")


def test_a_port_in_use_ends_play_with_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("play", new_game(tmp_path), "--typed", "--port", port)
    assert done.returncode != 0
    assert f"Port {port} is in use" in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_spoken_command_comes_through_the_browsers_microphone(tmp_path, play, chromium):
    game = new_game(tmp_path)
    speech = save(tmp_path / "command.wav", silence(3), clip("Scribe, Okami creates a land called Verdant Reach."))
    table = play(game, "--typed", "--port", 0)
    with chromium(f"--use-file-for-fake-audio-capture={speech}%noloop") as browser:
        page = browser.new_page(reduced_motion="reduce")
        page.goto(table.host_url)
        page.get_by_text("Set up").click()
        page.get_by_role("button", name="Browser microphone").click()
        expect(page.locator("#ear-word")).to_have_text("Listening", timeout=600_000)  # it may have models to fetch
        expect(page.locator('[data-god="0"] .points')).to_have_text("170", timeout=60_000)
    assert [(thing["kind"], thing["maker"]) for thing in status(game)["things"]] == [("land", "Okami")]
