import os

import pytest

from companion.advisor import scheduler
from companion.advisor.suggestions import plain
from companion.advisor.suggestions.plain import myth_reader
from companion.models.encoder import fetch_base, find_base
from tests.advisor.tables import chat_server


@pytest.fixture
def server(home, monkeypatch):
    with chat_server(monkeypatch) as running:
        yield running


@pytest.fixture
def encoder(home, monkeypatch):
    """The base encoder's folder, with myths read by the real model. Only CI fetches it."""
    monkeypatch.setattr(scheduler, "find_base", find_base)
    monkeypatch.setattr(plain, "myth_reader", myth_reader)
    found = fetch_base(print) if os.environ.get("CI") else find_base()
    return found or pytest.skip("The base encoder is not here. `companion doctor` fetches it.")
