import pytest

from tests.advisor.tables import chat_server


@pytest.fixture
def server(home, monkeypatch):
    with chat_server(monkeypatch) as running:
        yield running
