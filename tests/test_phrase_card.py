"""The phrase card in docs/. Run this module to renew it."""

import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from tests.chromium import launch
from tests.running import need, output

DOCS = Path(__file__).parent.parent / "docs"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Phrase card</title>
<style>
@page { margin: 12mm }
body { font: 8.5pt/1.2 Arial, "Liberation Sans", sans-serif; max-width: 190mm; margin: auto }
h1 { font-size: 16pt; margin: 0 }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #bbb; padding: 1.5pt 8pt 1.5pt 0; text-align: left; vertical-align: top }
td:first-child { font-weight: bold; white-space: nowrap }
</style>
"""


def cards():
    card = output("phrases")
    return {"phrases.md": card, "phrases.html": PAGE + MarkdownIt("js-default").render(card)}


def test_the_card_is_current():
    for name, card in cards().items():
        assert (DOCS / name).read_text("utf-8") == card, f"Renew docs/{name}: python -m tests.test_phrase_card"


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.slow
def test_the_card_prints_on_one_page(paper, tmp_path):
    pdfinfo = need("pdfinfo")
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page()
        page.goto((DOCS / "phrases.html").as_uri())
        page.pdf(path=tmp_path / "card.pdf", format=paper)
    facts = subprocess.check_output([pdfinfo, tmp_path / "card.pdf"], encoding="utf-8")
    assert re.findall(r"Pages:\s+(\d+)", facts) == ["1"]


if __name__ == "__main__":
    for name, card in cards().items():
        (DOCS / name).write_text(card, "utf-8", newline="\n")
