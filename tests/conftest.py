import pytest

import companion  # noqa: F401 - turns telemetry off before Piper loads


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has its own settings and no LLM. The speech models stay in their usual cache."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COMPANION_HOME", str(folder))
    for name in ("COMPANION_LLM_MODEL", "COMPANION_LLM_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder
