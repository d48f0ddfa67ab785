"""A real llama-server. Its tiny model tests the wire and the checks, not the prose."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from companion.advisor.checkup import check_llm
from companion.advisor.llm.client import Llm
from companion.advisor.llm.dialect import Wish
from companion.advisor.llm.discovery import local_models
from companion.advisor.llm.faults import TooLongError
from companion.config.settings import Settings
from companion.store.advice import waiting_suggestions
from tests.advisor.tables import AN_ERA, LAND, MYTH, Sitting, myth

WIRE_FAULTS = (
    "reached",
    "in time",
    "had a fault",
    "not a chat reply",
    "advisor failed",
    "broke off",
    "will not serve",
    "too long",
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def llama_url(tmp_path_factory):
    program = shutil.which(os.environ.get("COMPANION_TEST_LLAMA_SERVER") or "llama-server")
    model = os.environ.get("COMPANION_TEST_GGUF", "")
    if not program or not Path(model).is_file():
        reason = "needs llama-server (on PATH or in COMPANION_TEST_LLAMA_SERVER) and a model in COMPANION_TEST_GGUF"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "log"
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-np", "1"]
    command += ["--repeat-penalty", "1.3", "--repeat-last-n", "256"]  # or so small a model loops to its limit
    with log.open("wb") as output, subprocess.Popen([*command, "--seed", "1"], stdout=output, stderr=output) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, log.read_text("utf-8", "replace")[-2000:]
                with (
                    suppress(OSError),
                    build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health", timeout=5),
                ):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def llama(home, llama_url, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", llama_url)
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "240")
    monkeypatch.setattr(
        "companion.advisor.llm.client.Llm._answer_tokens", lambda _, wish: min(wish.tokens, 260)
    )  # brief


def check_the_wire(table):
    assert table.advice.tokens > 200
    assert not any(fault in reply.text for reply in table.told for fault in WIRE_FAULTS), table.told


def test_the_doctor_finds_it():
    well, line = check_llm(Settings(llm_model="small"))
    assert well or "cut off" in line, line  # so small a model may run on to its limit


def test_a_suggestion():
    table = Sitting(model="small").play(LAND, myth()).finish()
    check_the_wire(table)
    state, offers = table.game.snapshot.state, [w.suggestion for w in waiting_suggestions(table.game.snapshot)]
    assert offers and not state.awards
    assert all(offer.quote in MYTH and state.book.awards[offer.award].allows(offer.points) for offer in offers)
    assert len(table.told) == 2


def test_a_chronicle():
    table = Sitting(model="small").play(*AN_ERA).finish()
    check_the_wire(table)
    told = f"{table.chronicle.title} {table.chronicle.text}".casefold()
    assert "verdant reach" in told and "ember" in told
    assert not table.chronicle.awaits_llm


def test_its_context_and_its_model_are_found(llama_url, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_PORTS", str(urlsplit(llama_url).port))
    assert Llm(Settings(llm_model="small")).context == 4096
    assert [model.url for model in local_models()] == [llama_url]


def test_its_answer_to_too_long_a_prompt_is_understood():
    with pytest.raises(TooLongError):
        Llm(Settings(llm_model="small")).ask("Summarise.", ["the sea rose and fell " * 2000], Wish(0, tokens=16))
