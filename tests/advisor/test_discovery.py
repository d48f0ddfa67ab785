"""Finding the models on this computer. Only servers that the test starts are looked at."""

import socket

import pytest

from companion.advisor.checkup import check_llm
from companion.advisor.llm.discovery import local_models
from companion.config.settings import Settings, load_settings
from companion.errors import CompanionError
from tests.advisor.tables import chat_server
from tests.running import run

MODELS = ["gemma3:4b", "nomic-embed-text", "glm-4.6:cloud", "qwen3:8b", "bad\x1b[2J", None]
SET_UP = "Okami, Vael\n\n\n\n\n"


@pytest.fixture
def local(server, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("COMPANION_LLM_PORTS", str(server.server_port))
    server.pages["/v1/models"] = {"data": [{"id": name} for name in MODELS]}
    return server


def test_only_chat_models_that_stay_on_this_computer_are_found_and_no_key_is_sent(local, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789abcdef")
    with chat_server(monkeypatch) as website, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        website.pages["/v1/models"] = "<html>some other program</html>"
        ports = (website.server_port, closed.getsockname()[1], local.server_port)
        monkeypatch.setenv("COMPANION_LLM_PORTS", ", ".join(map(str, ports)))
        assert [(model.name, model.url) for model in local_models()] == [
            ("gemma3:4b", local.url),
            ("qwen3:8b", local.url),
        ]
    assert "sk-test" not in str(local.got + website.got)


def test_a_bad_list_of_ports_is_named(monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_PORTS", "ollama")
    with pytest.raises(CompanionError, match="COMPANION_LLM_PORTS"):
        local_models()


def test_the_doctor_names_what_it_finds_or_how_to_get_one(local):
    assert "gemma3:4b" in check_llm(Settings())[1] and "ollama pull" not in check_llm(Settings())[1]
    local.pages.clear()
    assert "ollama pull" in check_llm(Settings())[1] and not local.callers


@pytest.mark.slow
@pytest.mark.parametrize(("answers", "model"), [("", ""), ("\n", ""), ("7\n2\n", "qwen3:8b")])
def test_set_up_offers_them_and_uses_none_unless_it_is_picked(local, tmp_path, answers, model):
    done = run("new", tmp_path / "game", stdin=SET_UP + answers)
    assert done.returncode == 0 and "1. gemma3:4b" in done.stderr and not local.callers
    assert (load_settings().llm_model, load_settings().llm_url) == (model, model and local.url)
