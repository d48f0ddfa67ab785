"""Every fault, through the real client against a server on loopback."""

import json
import socket
import subprocess
import sys

import pytest

from companion.advisor.checkup import check_llm
from companion.config.settings import Settings
from companion.store.game import SavedGame, create_game
from tests.advisor.tables import AN_ERA, DRIP, GOOD_DRAFT, HANG, LAND, Sitting, fails, myth, says, suggests
from tests.games import setup

KEY = "sk-test-0123456789abcdef"
GOOD = suggests(("sacrifice", 6, "I cut off my left hand"))
PLAIN = [("creation myth", 2, "plain"), ("sacrifice", 5, "plain")]
FAULTS = {
    "missing key": (fails(401), "wants a key"),
    "forbidden": (fails(403), "OPENAI_API_KEY"),
    "no such model": (fails(404), "COMPANION_LLM_MODEL"),
    "429": (fails(429), "429"),
    "500": (fails(500), "500"),
    "hang": (HANG, "in time"),
    "drip": (DRIP, "in time"),
    "refusal": (says(None, refusal="I cannot help with that."), "declined"),
    "filtered": (says("", "content_filter"), "declined"),
    "cut off": (says('{"suggestions": [{"award": "sacri', "length"), "cut off"),
    "null content": (says(None), "empty"),
    "no credit": (fails(402, "Insufficient credits", code=402), "out of credit"),
    "no quota": (fails(429, "You exceeded your current quota", code="insufficient_quota"), "out of credit"),
    "moderation": (fails(403, "Your input was flagged", metadata={"reasons": ["violence"]}), "moderation"),
    "no credit in a 200": ((200, {"error": {"code": 402, "message": "Insufficient credits"}}), "out of credit"),
    "busy in a 200": ((200, {"error": {"code": 429, "message": "Rate limited"}, "choices": None}), "rate limit"),
    "down in a choice": ((200, {"choices": [{"message": {"content": "{"}, "error": {"code": 502}}]}), "down"),
    "a web page": ((200, "<html>hello</html>"), "not a chat reply"),
    "no choices": ((200, {"choices": []}), "not a chat reply"),
    "an error in mid-stream": (
        (200, 'data: {"choices": [{"delta": {"content": "A"}}]}\n\ndata: {"error": {"code": 502}}\n'),
        "down",
    ),
    "a stream that stops": ((200, 'data: {"choices": [{"delta": {"content": "The Ember"}}]}\n\n'), "broke off"),
    "null message": ((200, {"choices": [{"message": None}]}), "not a chat reply"),
}


@pytest.mark.parametrize("job", ["suggestions", "chronicle"])
@pytest.mark.parametrize(("reply", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_gives_one_calm_line_and_the_plain_result(server, monkeypatch, job, reply, words):
    if reply in (HANG, DRIP):
        monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "0.3")
    server.replies = [reply]
    table = Sitting(model="m").play(*((LAND, myth()) if job == "suggestions" else AN_ERA)).finish()
    result, fault = table.told
    assert words in fault.text and "plain" in fault.text and "\n" not in fault.text
    assert (fault.tone, fault.gm_only) == ("notice", False)
    assert "(plain)" in result.text
    assert table.offers == PLAIN if job == "suggestions" else table.chronicle.source == "plain"
    assert len(server.requests) <= 1


def test_a_refusal_in_words_is_no_chronicle(server):
    server.replies = [says("I'm sorry, but I can't help with that.")]
    table = Sitting(model="m").play(*AN_ERA).finish()
    assert "declined" in table.told[-1].text and table.chronicle.source == "plain"


def test_a_server_that_is_down(monkeypatch):
    with socket.socket() as ours:  # bound but not listening
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:hunter2@127.0.0.1:{ours.getsockname()[1]}/v1")
        monkeypatch.setenv("COMPANION_LLM_TIMEOUT", "5")
        table = Sitting(model="m").play(LAND, myth()).finish()
    assert "plain" in table.told[-1].text and "hunter2" not in table.told[-1].text
    assert table.offers == PLAIN


def test_openai_without_a_key_is_never_called(monkeypatch):
    monkeypatch.setattr("openai.OpenAI", lambda **_: pytest.fail("a client was made"))
    table = Sitting(model="m").play(LAND, myth()).finish()
    assert "OPENAI_API_KEY" in table.told[-1].text and table.offers == PLAIN


@pytest.mark.parametrize(
    ("variable", "value"),
    [("COMPANION_LLM_TIMEOUT", "soon"), ("COMPANION_LLM_CONTEXT", "12"), ("OPENAI_API_KEY", "sk-‘curly’")],
)
def test_a_bad_variable_is_named(server, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    table = Sitting(model="m").play(LAND, myth()).finish()
    assert variable in table.told[-1].text and table.offers == PLAIN and not server.requests


@pytest.mark.parametrize("reply", [fails(401, f"Incorrect API key provided: {KEY}"), says(f"{GOOD_DRAFT} {KEY}")])
def test_the_key_goes_to_the_server_and_nowhere_else(server, monkeypatch, tmp_path, capfd, reply):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.replies = [reply]
    create_game(tmp_path, setup())
    with SavedGame(tmp_path) as game:
        table = Sitting(game, "m").play(*AN_ERA).finish()
    assert server.keys == [f"Bearer {KEY}"] and "key" in table.told[-1].text
    kept = [file.read_text("utf-8") for file in tmp_path.iterdir()]
    assert KEY not in repr((kept, table.told, capfd.readouterr()))


def test_a_key_alone_sends_nothing(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    table = Sitting().play(LAND, myth(), *AN_ERA[1:])
    assert table.offers == PLAIN and not table.advice.busy
    assert check_llm(Settings())[0] and not server.requests


@pytest.mark.slow
def test_plain_play_never_imports_openai():
    code = "from tests.advisor.tables import *; Sitting().play(myth(), *AN_ERA)"
    code += "; import sys; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "False"


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{GOOD}\n```",
        f"<think>Perhaps {suggests(('sacrifice', 15, 'I cut off'))}?</think>\n{GOOD}",
        f"Hmm.</think>Here you are:\n```\n{GOOD}\n```\nEnjoy [1]!",
        f"Certainly {{friend}}! {GOOD} Anything else?",
        json.dumps(json.loads(GOOD)["suggestions"]),
        [{"type": "text", "text": GOOD}],
    ],
)
@pytest.mark.parametrize("streams", [True, False])
def test_wrapped_replies_are_used(server, content, streams):
    server.replies, server.streams = [says(content)], streams
    assert Sitting(model="m").play(LAND, myth()).finish().offers == [("sacrifice", 6, "llm")]


@pytest.mark.parametrize("names_it", [True, False])
@pytest.mark.parametrize(
    "parameter", ["max_tokens", "temperature", "response_format", "reasoning_effort", "stream", "store"]
)
def test_a_rejected_parameter_is_dropped_for_the_evening(server, parameter, names_it):
    refusal = fails(400, f"Unsupported parameter: '{parameter}'" if names_it else "Bad request")
    server.replies = [lambda request: refusal if parameter in request else says(GOOD)]
    table = Sitting(model="m").play(LAND, myth()).finish()
    assert table.offers == [("sacrifice", 6, "llm")] and len(table.told) == 2
    calls = len(server.requests)
    assert calls == 2 or not names_it
    table.play(myth("Again I cut off my left hand.")).finish()
    assert len(server.requests) == calls + 1


def test_a_server_that_rejects_everything_is_given_up_on(server):
    server.replies = [fails(400, "Bad request")]
    assert Sitting(model="m").play(LAND, myth()).finish().offers == PLAIN
    assert set(server.requests[-1]) == {"model", "messages"} and len(server.requests) <= 9


def test_the_doctor_tells_how_to_mend_it(server, home):
    server.replies = [says(GOOD), fails(401), says("ready"), says(suggests(("sacrifice", 99, "I wept")))]
    settings = Settings(llm_model="m")
    well, line = check_llm(settings)
    assert well and line.startswith(f"m answers at 127.0.0.1:{server.server_port}, in ") and "But" not in line
    for mended, words in ((False, "OPENAI_API_KEY"), (False, "no suggestions"), (True, "passed the checks")):
        well, line = check_llm(settings)
        assert well == mended and words in line
    (home / "prompts").mkdir()
    (home / "prompts" / "chronicle.md").write_text(" ", "utf-8")
    well, line = check_llm(settings)
    assert not well and "chronicle.md is empty" in line
