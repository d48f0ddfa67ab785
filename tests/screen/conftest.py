import pytest
from playwright.sync_api import expect, sync_playwright

from tests.chromium import launch
from tests.screen.sitting import Sitting

FLAGS = [
    "--mute-audio", "--autoplay-policy=no-user-gesture-required",
    "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream",
]  # fmt: skip


@pytest.fixture(scope="module")
def chromium():
    """Starts browsers. It lasts for one module, as Playwright holds the thread's event loop while it runs."""
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield lambda *more: launch(playwright, *FLAGS, *more)


@pytest.fixture(scope="module")
def browser(chromium):
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one raises, breaks its content policy or asks anything of another host."""
    pages, faults = [], []

    def visit(url, size=(1280, 720), script=""):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url))
        page.add_init_script(script)
        page.goto(url)
        expect(page.locator("#when")).to_contain_text("Era")
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def sit(tmp_path):
    sittings = []

    def sit(**changes):
        sittings.append(Sitting(tmp_path / f"game{len(sittings)}", **changes))
        return sittings[-1]

    yield sit
    for sitting in sittings:
        sitting.close()
        assert not sitting.failures


@pytest.fixture
def table(sit):
    return sit()
