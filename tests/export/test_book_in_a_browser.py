import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from companion.export import publish
from tests.chromium import launch
from tests.export.awkward import saved_awkward_world, saved_crowded_world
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


def printed(page, folder, paper):
    """Each page's lines, without its number."""
    page.pdf(path=folder / "book.pdf", format=paper)
    command = [need("pdftotext"), "-enc", "UTF-8", "-layout", folder / "book.pdf", "-"]
    text = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    sheets = ([" ".join(line.split()) for line in sheet.splitlines()] for sheet in text.split("\f")[:-1])
    return [[line for line in lines if line and not line.isdigit()] for lines in sheets]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_with_a_title_page_and_no_blank_one(browser, tmp_path, paper):
    pages = [" ".join(lines) for lines in printed(opened(browser, tmp_path, saved_verdance, 1200), tmp_path, paper)]
    assert "Verdance" in pages[0]
    assert "The Campaign" in pages[0]  # the contents
    for handout, after in (("A Primer", "The Campaign"), ("The World Today", "The Chronicles")):
        assert not [page for page in pages[1:] if handout in page and after in page]
    assert any(MYTH in page for page in pages)
    assert min(map(len, pages)) > 100


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_large_worlds_primer_is_two_pages_and_no_heading_ends_a_page(browser, tmp_path, paper):
    page = opened(browser, tmp_path, saved_crowded_world, 1200)
    headings = {" ".join(text.split()) for text in page.locator("main :is(h2, h3)").all_inner_texts()}
    pages = printed(page, tmp_path, paper)
    assert ("A Primer" in pages[1], "The Campaign" in pages[3]) == (True, True)
    assert [lines[-1] for lines in pages if lines[-1] in headings] == []
