"""The habits of the servers that people have, each played by a server on loopback against the real client."""

import select
import threading
import time

import pytest

from companion.advisor.checkup import check_llm
from companion.advisor.llm.server import disclosure, loads_on_demand
from companion.config.settings import Settings
from companion.rules import commands as c
from tests.advisor.tables import AN_ERA, GOOD_DRAFT, HANG, LAND, Sitting, chat_server, fails, myth, says, suggests
from tests.games import OKAMI

GOOD = suggests(("sacrifice", 6, "I cut off my left hand"))
PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")


def ollama(request):
    thinks = request.get("reasoning_effort") != "none"
    return says("", "length", reasoning="Let me see.") if thinks else says(GOOD)


def ollama_that_always_thinks(request):
    return says("", "length", reasoning="Let me see.") if "max_tokens" in request else says(GOOD, reasoning="So.")


def llama_cpp_that_thinks_aloud(request):
    return says("<think>Let me see", "length") if "max_tokens" in request else says(f"<think>So.</think>{GOOD}")


def openai_reasoning(request):
    if "max_tokens" in request:
        return fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", param="max_tokens")
    if "temperature" in request:
        return fails(400, "Unsupported value: 'temperature' does not support 0 with this model.", param="temperature")
    if request.get("reasoning_effort") == "none":
        return fails(400, "'reasoning_effort' does not support 'none' with this model. Use 'low', 'medium' or 'high'.")
    if request.get("max_completion_tokens", 1000) < 1000:
        return fails(400, "Could not finish the message because max_tokens or model output limit was reached.")
    return says(GOOD)


def openai_plain(request):
    unknown = "reasoning_effort" in request
    return fails(400, "Unrecognized request argument supplied: reasoning_effort") if unknown else says(GOOD)


def openrouter_that_must_think(request):
    refusal = {"error": {"code": 400, "message": "Reasoning is mandatory for this endpoint and cannot be disabled."}}
    return (200, refusal) if request.get("reasoning_effort") == "none" else says(GOOD)


def lm_studio(request):
    return says("", reasoning_content=GOOD) if "response_format" in request else says(GOOD, reasoning_content="So.")


def never_done_thinking(_):
    return says("", "length", reasoning="Let me see.")


def only_thinks(_):
    return says("<think>Let me see")


WORKING = (
    ollama, ollama_that_always_thinks, llama_cpp_that_thinks_aloud, openai_reasoning, openai_plain,
    openrouter_that_must_think, lm_studio,
)  # fmt: skip


@pytest.mark.parametrize("habit", [*WORKING, never_done_thinking, only_thinks])
def test_a_thinking_model_gives_suggestions_and_the_doctor_agrees_with_play(server, habit):
    server.replies, server.greeting = [habit], habit
    table = Sitting(model="m").warmed().play(LAND, myth()).finish()
    assert (table.offers == [("sacrifice", 6, "llm")]) == (habit in WORKING)
    calls = len(server.requests)
    table.play(myth("Again I cut off my left hand.")).finish()
    assert len(server.requests) == calls + 1, "what was learnt is kept"
    assert check_llm(Settings(llm_model="m"))[0] == (habit in WORKING)


def test_the_model_is_warmed_when_play_starts_a_myth_opens_or_the_era_ends(server):
    table = Sitting(model="m").warmed()
    steps = (
        LAND,
        c.EndEra(),
        c.StateGoals("rain", "drought"),
        c.CancelRoll(),
        c.Tell("myth", OKAMI),
        c.Dictate("A sea."),
    )
    assert [len(table.play(step).warmed() and server.greetings) for step in steps] == [1, 2, 2, 2, 3, 3]
    assert not server.requests and not table.told
    assert "sea" not in str(server.greetings)


def test_a_model_that_is_slow_to_load_is_not_hung_up_on(server, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "0.2")
    loaded = threading.Event()
    server.greeting, server.replies = lambda _: loaded.wait(60) and says("ready"), [HANG, says(GOOD)]
    table = Sitting(model="m").play(LAND, myth()).finish()
    assert "in time" in table.told[-1].text and table.advice.llm.state == "failed" and server.asked.wait(60)
    hung_up, _, _ = select.select(server.callers, [], [], 0.5)
    assert not hung_up
    loaded.set()
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "60")
    assert ("sacrifice", 6, "llm") in table.play(myth("Again I cut off my left hand.")).finish().offers
    assert table.advice.llm.state == "ready"


def test_loading_ends_with_the_first_answer_even_if_the_greeting_never_gets_one(server):
    server.greeting, server.replies = HANG, [says(GOOD)]
    table = Sitting(model="m")
    assert table.advice.llm.state == "loading"
    assert table.play(LAND, myth()).finish().advice.llm.state == "ready"


def test_an_answer_may_take_as_long_as_its_words_keep_coming_and_another_may_queue_behind_it(server, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "3")
    written = threading.Event()
    server.replies = [says(GOOD_DRAFT), lambda _: written.wait(60) and says(GOOD)]
    server.pause = lambda: written.is_set() or time.sleep(0.1)  # some four seconds in all
    table = Sitting(model="m").warmed().play(*AN_ERA)
    server.asked.wait(60)
    table.play(myth())
    while table.chronicle.awaits_llm:
        table.land()
    written.set()
    assert table.finish().chronicle.source == "llm" and table.offers == [("sacrifice", 6, "llm")]


def test_the_doctor_waits_for_a_model_to_load(server, monkeypatch):
    monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "1")
    server.greeting, server.replies = lambda _: server.over.wait(1.2) or says("ready"), [says(GOOD)]
    assert check_llm(Settings(llm_model="m"))[0]


def use_proxy(monkeypatch, address):
    for name in PROXIES:
        for variable in (name, name.lower()):
            monkeypatch.setenv(variable, "" if name == "NO_PROXY" else address)


@pytest.mark.parametrize("scheme", ["http", "socks5"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_call_to_this_computer_never_goes_through_a_proxy(monkeypatch, scheme, host):
    with chat_server(monkeypatch) as proxy, chat_server(monkeypatch) as server:
        server.replies = proxy.replies = [says(GOOD)]
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://{host}:{server.server_port}/v1")
        use_proxy(monkeypatch, f"{scheme}://127.0.0.1:{proxy.server_port}")
        assert Sitting(model="m").warmed().play(LAND, myth()).finish().offers == [("sacrifice", 6, "llm")]
        assert server.requests and not proxy.callers


def test_a_call_to_another_computer_does(server, monkeypatch):
    server.replies = [says(GOOD)]
    monkeypatch.setenv("OPENAI_BASE_URL", "http://llm.invalid/v1")
    use_proxy(monkeypatch, f"http://127.0.0.1:{server.server_port}")
    assert check_llm(Settings(llm_model="m"))[0] and server.requests
    use_proxy(monkeypatch, f"socks4://127.0.0.1:{server.server_port}")
    assert "proxy cannot be used" in check_llm(Settings(llm_model="m"))[1]


@pytest.mark.parametrize(
    ("url", "model", "here", "warmed"),
    [
        ("http://me:hunter2@LOCALHOST:11434/v1", "qwen3", True, True),
        ("http://[::1]:8080/v1", "qwen3", True, True),
        ("http://127.0.0.2/v1", "cloudy", True, True),
        ("http://0.0.0.0:11434/v1", "qwen3", True, True),
        ("http://localhost:11434/v1", "gpt-oss:120b-cloud", False, False),
        ("http://localhost:11434/v1", "glm-4.6:cloud", False, False),
        ("http://192.168.1.9:11434/v1", "qwen3", False, True),
        ("https://localhost.example/v1", "qwen3", False, False),
        ("https://localhost:hunter2@llm.example/v1", "qwen3", False, False),
        ("", "gpt-5", False, False),
    ],
)
def test_on_this_computer_is_said_only_when_true(url, model, here, warmed):
    settings = Settings(llm_model=model, llm_url=url)
    said = disclosure(settings)
    assert ("on this computer" in said, loads_on_demand(settings)) == (here, warmed)
    assert "hunter2" not in said and ("OpenAI (api.openai.com)" in said) == (not url)


@pytest.mark.parametrize("echoed", [slice(1, 2), slice(0, 2)])
def test_an_echo_is_no_chronicle(server, echoed):
    server.replies = [lambda request: says("\n".join(message["content"] for message in request["messages"][echoed]))]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert table.chronicle.source == "plain" and "repeated" in table.told[-1].text
