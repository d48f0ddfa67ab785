import os

import pytest

from companion.config.settings import Settings
from companion.models.reading import fetch_encoder, find_encoder
from tests.advisor.tables import chat_server


@pytest.fixture
def server(home, monkeypatch):
    with chat_server(monkeypatch) as running:
        yield running


@pytest.fixture
def encoder(home, monkeypatch):
    """Turns the reading model on. Only CI fetches it."""
    monkeypatch.delenv("COMPANION_READING_MODEL")
    found = fetch_encoder(print) if os.environ.get("CI") else find_encoder(Settings())
    return found or pytest.skip("The reading model is not here. `companion doctor` fetches it.")
