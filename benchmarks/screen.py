"""How long an event takes from the journal to the slowest of ten open pages.

``companion play`` runs in its own process, and headless Chromium holds nine table screens and the GM's page. The time
runs from the entry's timestamp, taken before it is written and synced, until the last page has laid out the reply.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from companion.rules.setup import OldThing, Seat, Setup
from companion.store.game import create_game

LIMIT_MS = 100
GODS = ("Okami", "Xochi", "Vael", "Brannoch")
FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--mute-audio",
]  # fmt: skip
WATCH = """(name) => {
    const arrival = (id) => new Promise((arrived) => {
        const box = document.getElementById(id);
        if (!box.checkVisibility()) return arrived(0);
        new MutationObserver((_, observer) => {
            if (!box.textContent.toLowerCase().includes(name)) return;
            observer.disconnect();
            box.getBoundingClientRect();
            arrived(Date.now());
        }).observe(box, {childList: true, subtree: true});
    });
    const lost = new Promise((_, fail) => setTimeout(fail, 30000, new Error("the event never arrived")));
    window.arrivals = Promise.race([Promise.all([arrival("replies"), arrival("world")]), lost]);
}"""
AT_REST = "() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)).then(() => 0)"


def old_world(size: int) -> tuple[OldThing, ...]:
    lands = [OldThing(f"Shore {n}", "land", maker=GODS[n % len(GODS)]) for n in range(1 + size // 25)]
    plants = (
        OldThing(f"Fern {n}", "plant", maker=GODS[n % len(GODS)], place=lands[n % len(lands)].name)
        for n in range(size - len(lands))
    )
    return (*lands, *plants)


def last_entry_ms(game: Path) -> float:
    line = (game / "journal.jsonl").read_text("utf-8").splitlines()[-1]
    return datetime.fromisoformat(json.loads(line)["at"]).timestamp() * 1000


def one_event(n: int, play: "subprocess.Popen[str]", game: Path, pages: list[Page]) -> tuple[float, float]:
    """The delay of the reply, and of the picture."""
    name = f"bloom {1000 + n}"
    for page in pages:
        page.evaluate(WATCH, name)
    print(f"{GODS[n % len(GODS)]} creates a plant called {name.title()}", file=play.stdin, flush=True)
    replies, pictures = zip(*(page.evaluate("arrivals") for page in pages), strict=True)
    written = last_entry_ms(game)
    for page in pages:
        page.evaluate(AT_REST)
    return max(replies) - written, max(pictures) - written


def measure(chromium: str, things: int, pages: int, events: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        game = Path(folder, "game")
        create_game(game, Setup(tuple(map(Seat, GODS)), start="interloper", things=old_world(things)))
        command = [sys.executable, "-m", "companion", "play", str(game), "--typed", "--port", "0"]
        home = os.environ | {"COMPANION_HOME": folder, "COMPANION_LLM_MODEL": ""}
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with (
            subprocess.Popen(command, stdin=pipe, stdout=nowhere, stderr=pipe, encoding="utf-8", env=home) as play,
            playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser,
        ):
            assert play.stderr
            table_url, gm_url = re.findall(r"http://\S+", play.stderr.readline() + play.stderr.readline())
            opened = [browser.new_page() for _ in range(pages)]
            opened[0].goto(gm_url)
            opened[0].wait_for_selector("#gods li")
            for page in opened[1:]:
                page.goto(table_url)
                page.wait_for_selector("#world svg")
            delays = [one_event(n, play, game, opened) for n in range(events)]
            play.communicate()
            return delays


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--things", type=int, default=200, help="the size of the world")
    parser.add_argument("--pages", type=int, default=10, choices=range(2, 51), metavar="2..50")
    parser.add_argument("--events", type=int, default=40, choices=range(2, 201), metavar="2..200")
    asked = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        parser.error("chromium is not on PATH")
    replies, pictures = zip(*measure(chromium, asked.things, asked.pages, asked.events), strict=True)
    print(f"{asked.events} events, {asked.pages} pages, {asked.things:,} things; the slowest page each time")
    for what, delays in (("reply", replies), ("picture", pictures)):
        print(f"{what}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")
    slow = statistics.quantiles(replies, n=20, method="inclusive")[-1]
    print(f"reply, 95th percentile: {slow:.0f} ms, {slow / LIMIT_MS:.2f} of the limit of {LIMIT_MS} ms")
    return int(slow > LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
