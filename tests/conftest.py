import os
import threading

import pytest

import companion  # noqa: F401 - turns telemetry off before Piper loads
from companion.advisor import scheduler
from companion.advisor.suggestions import plain
from companion.config.settings import Settings
from companion.nlu import fetch_reader
from companion.session.evening import Evening
from companion.store.game import SavedGame, create_game
from tests.advisor.stand_in import read_by_phrases
from tests.games import setup

os.environ["COMPANION_LLM_PORTS"] = ""  # no test may look for a server that it did not start
SLOW_FIXTURES = {"browser", "chromium", "encoder", "models", "pulse"}


def pytest_sessionstart():
    """Most tests of play read free speech, so the reader's encoder is fetched once for them all."""
    if lack := fetch_reader(print):
        pytest.exit(lack)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A worker takes a whole file, for its fixtures. One takes all that hear, as each of those wants every core."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")
        hears = "speech" in item.nodeid.split("/") and item.get_closest_marker("slow")
        item.add_marker(pytest.mark.xdist_group("speech" if hears else item.nodeid.partition("::")[0]))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own settings, no LLM, and a stand-in to read myths. Models stay in their usual cache."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    monkeypatch.setattr(scheduler, "find_base", lambda: None)
    monkeypatch.setattr(plain, "myth_reader", lambda *_: read_by_phrases)
    for name in ("COMPANION_LLM_MODEL", "COMPANION_LLM_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def evening(tmp_path):
    """A saved game whose loop is running."""
    create_game(tmp_path, setup())
    with SavedGame(tmp_path) as game:
        evening = Evening(game, Settings())
        loop = threading.Thread(target=evening.run)
        loop.start()
        yield evening
        evening.end()
        loop.join()
        evening.close()
