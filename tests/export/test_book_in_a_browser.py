import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from companion.export import publish
from tests.chromium import launch
from tests.export.awkward import saved_awkward_world
from tests.lore.worlds import MYTH, saved_verdance
from tests.running import need


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


def opened(browser, folder, world, width):
    world(folder / "game")
    publish(folder / "game", folder / "book.html", gm=True)
    page, happened = browser.new_page(viewport={"width": width, "height": 800}), []
    for event in ("request", "dialog", "console", "pageerror"):
        page.on(event, lambda what: happened.append(what))
    page.goto((folder / "book.html").as_uri())
    assert len(happened) == 1  # the book itself
    return page


@pytest.mark.parametrize("world", [saved_verdance, saved_awkward_world])
def test_it_fetches_nothing_and_fits_a_phone(browser, tmp_path, world):
    assert opened(browser, tmp_path, world, 360).evaluate("document.documentElement.scrollWidth") == 360


def test_it_is_accessible(browser, tmp_path):
    results = Axe().run(opened(browser, tmp_path, saved_verdance, 1200))
    assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_with_a_title_page_and_no_blank_one(browser, tmp_path, paper):
    opened(browser, tmp_path, saved_verdance, 1200).pdf(path=tmp_path / "book.pdf", format=paper)
    command = [need("pdftotext"), "-enc", "UTF-8", tmp_path / "book.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    pages = [" ".join(page.split()) for page in printed.split("\f")[:-1]]
    assert "Verdance" in pages[0]
    assert "Threads Left Open" in pages[0]  # the contents
    assert ("The World Today" in pages[1], "The Chronicles" in pages[1]) == (True, False)
    assert "Then rain fell." in pages[2]
    assert any(MYTH in page for page in pages)
    assert min(map(len, pages)) > 100
