"""No page keeps forgotten words, whatever their sort."""

from playwright.sync_api import expect

SAYINGS = (
    ("Scribe, Xochi decrees that my zebra is ill.",),
    ("Scribe, Xochi's portfolio is the zebra.",),
    ("Scribe, correct Xochi's balance to 9 because my zebra is ill.",),
    ("Scribe, vote on whether my zebra is ill.",),
    ("Scribe, shadow roll for Vael.", "My god wants a zebra."),
)


def test_words_of_every_sort_leave_the_pages_that_showed_them(table, visit):
    pages = [visit(url).locator("html") for url in (table.screen.table_url, table.screen.gm_url)]
    for lines in SAYINGS:
        table.hear(*lines)
        for page in pages:
            expect(page).to_contain_text("zebra")
        table.hear("Scribe, forget that.")
        for page in pages:
            expect(page).not_to_contain_text("zebra")
