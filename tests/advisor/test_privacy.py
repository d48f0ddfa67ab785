"""What goes to which server. Another computer is played by a proxy on loopback, so no name is ever looked up."""

import pytest

from companion.advisor.checkup import check_llm
from companion.advisor.llm.server import disclosure, key_for
from companion.config.settings import Settings, load_settings, save_settings
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
from tests.advisor.tables import AN_ERA, GOOD_DRAFT, LAND, Sitting, chat_server, fails, myth, says, suggests
from tests.advisor.test_servers import use_proxy

KEY = "sk-test-0123456789abcdef"
GOOD = says(suggests(("sacrifice", 6, "I cut off my left hand")))


@pytest.fixture(autouse=True)
def key(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_a_saved_server_beats_openai_base_url_and_is_not_sent_the_others_key(monkeypatch):
    with chat_server(monkeypatch) as saved, chat_server(monkeypatch) as other:
        saved.replies = other.replies = [GOOD]
        save_settings(llm_model="m", llm_url=saved.url)
        well, line = check_llm(load_settings())
        assert well and saved.requests and not other.callers
        assert KEY not in str(saved.keys)
        assert "OPENAI_BASE_URL is not used" in line and "OPENAI_BASE_URL is not used" in disclosure(load_settings())


def test_the_companions_own_variable_beats_both(monkeypatch):
    with chat_server(monkeypatch) as named, chat_server(monkeypatch) as other:
        named.replies = [GOOD]
        save_settings(llm_model="m", llm_url=other.url)
        monkeypatch.setenv("COMPANION_LLM_URL", named.url)
        assert check_llm(load_settings())[0] and named.keys == [f"Bearer {KEY}"] and not other.callers


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://llm.invalid/v1", True),
        ("http://localhost/v1", True),
        ("http://[::1]/v1", True),
        ("", True),
        ("HTTP://llm.invalid/v1", False),
        ("http://192.0.2.1/v1", False),
        ("http://localhost.invalid/v1", False),
        ("http://localhost@llm.invalid/v1", False),
    ],
)
def test_which_addresses_get_the_key(url, sent):
    assert key_for(Settings(llm_url=url)).secret == (KEY if sent else "")


def test_another_computer_over_plain_http_gets_no_key_or_password(server, monkeypatch):
    use_proxy(monkeypatch, f"http://127.0.0.1:{server.server_port}")
    server.replies = [GOOD, fails(401)]
    monkeypatch.setenv("OPENAI_BASE_URL", "http://llm.invalid/v1")
    assert check_llm(Settings(llm_model="m"))[0], "a server that needs no key still works"
    assert "https://" in check_llm(Settings(llm_model="m"))[1]
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:hunter2@llm.invalid/v1")
    assert "holds a password" in check_llm(Settings(llm_model="m"))[1]
    assert server.keys == ["Bearer none"] * 2


def test_every_call_asks_not_to_be_stored(server):
    server.replies = [GOOD, says(GOOD_DRAFT)]
    Sitting(model="m").warmed().play(LAND, myth()).finish().play(*AN_ERA[1:]).finish().warmed()
    assert len(server.requests) >= 2 and server.greetings
    assert all(request["store"] is False for request in server.requests + server.greetings)


def test_openai_is_told_so_whatever_it_refuses(server, monkeypatch):
    monkeypatch.setattr("companion.advisor.llm.server.OPENAI", server.url)
    server.replies = [fails(400, "Bad request")]
    assert not check_llm(Settings(llm_model="m"))[0]
    assert set(server.requests[-1]) == {"model", "messages", "store"}


def test_bounds_and_disputes_are_in_no_prompt(server):
    server.replies = [GOOD, GOOD, says(GOOD_DRAFT)]
    table = Sitting(model="m").play(LAND, c.Tell("bounds", text="No spiders."), c.Tell("disputes", text="Toss a coin."))
    table.play(myth()).finish().play(myth("Again I cut off my left hand.")).finish().play(*AN_ERA[1:]).finish()
    assert [p.text for p in table.game.snapshot.state.passages][:2] == ["No spiders.", "Toss a coin."]
    sent = " ".join(server.sent)
    assert "left hand" in sent and "the Ember" in sent and "spiders" not in sent and "a coin" not in sent


SECRETS = (
    c.Tell("note", thing=0, text="A zebra sleeps under the hills.", secret=True),
    c.Record((c.Relate("rules", (NewEntry("Tobin", "person"),), (Party("thing", 0),)),), secret=True),
    c.Record((c.DescribeThing(0, "hollow as a drum, and full of quaggas"),), secret=True),
)


def test_a_secret_is_in_no_prompt_and_is_cut_from_a_draft_that_happens_on_it(server):
    server.replies = [says(f"{GOOD_DRAFT} A zebra slept under the hills.")]
    table = Sitting(model="m").play(LAND, *SECRETS, *AN_ERA[1:]).finish()
    assert table.chronicle.source == "llm"
    for text in (server.sent[0], str(table.game.snapshot.margins.chronicles)):
        assert not any(word in text for word in ("zebra", "Tobin", "quaggas"))


def test_a_chronicle_follows_what_is_concealed_and_revealed():
    table = Sitting().play(LAND, *SECRETS[1].facts, SECRETS[2], *AN_ERA[1:])
    assert "Tobin came to rule" in table.chronicle.text and "quaggas" not in table.chronicle.text
    assert "Tobin" not in str(table.play(c.Conceal("thing", 1)).chronicle)
    assert "Tobin came to rule" in table.play(c.Conceal("thing", 1, False)).chronicle.text
