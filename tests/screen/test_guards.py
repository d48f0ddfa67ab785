"""Who gets in, and what each may see."""

import asyncio
import json
import os
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import aiohttp
import numpy as np
import pytest
import segno

from companion.config.settings import config_folder
from companion.errors import CompanionError
from companion.requests import Ask, Dismiss, ShowSuggestions, Undo
from companion.rules.commands import CastVotes, CorrectBalance, Create, Dictate, Maker, Reward, Tell
from companion.screen import Screen, address, live, views, world
from companion.screen.keys import Keys
from companion.screen.routes import LARGEST_BODY, Routes
from companion.screen.sound import LARGEST_FRAME, TAKEN_OVER
from tests.screen.sitting import MYTH, until

LAND = Create(Maker("god", 0), "land", ("Verdant Reach",))
REST = {"type": "Rest", "god": 0}


def talk(table, conversation):
    """Runs ``conversation(connect)``, where ``connect(path)`` opens a socket to the screen."""

    async def run():
        async with asyncio.timeout(30), aiohttp.ClientSession(f"http://127.0.0.1:{table.port}") as session:
            return await conversation(session.ws_connect)

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        return thread.submit(asyncio.run, run()).result()


def view(table, key=""):
    async def first_message(connect):
        async with connect(f"/live?key={key or table.key}") as page:
            return await page.receive_str()

    return talk(table, first_message)


def refusal(table, path, **options):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
        talk(table, lambda connect: connect(path, **options))
    return refused.value.status


@pytest.fixture
def lan_on_loopback(monkeypatch):
    monkeypatch.setattr(address, "EVERY_INTERFACE", "127.0.0.1")
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.23", "eth0": "169.254.3.4"}
    found = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in adapters.items()}
    monkeypatch.setattr(address.psutil, "net_if_addrs", lambda: found)


def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda where: where)
    assert address.listen(8123, 0, lan=False) == ("127.0.0.1", 8123)
    assert address.listen(8123, 0, lan=True) == ("0.0.0.0", 8123)


@pytest.mark.parametrize("lan", [False, True])
def test_changing_anything_or_reading_gm_data_needs_the_gms_key(sit, lan, lan_on_loopback):
    table = sit(lan=lan)
    for key in ("", "wrong", "%C3%A9", table.key, table.host_key, table.gm_key[:-1]):
        reading = [(path, None) for path in ("/gm", "/find", "/item", "/history", "/names")]
        for path, body in (("/order", REST), ("/dismiss", {"n": 1}), ("/type", {"text": "Okami rests"}), *reading):
            assert table.ask(f"{path}?key={key}", body)[0] == 403
    assert refusal(table, "/live?key=wrong") == 403
    assert table.evening.game.snapshot.entry == 0
    assert table.ask(f"/order?key={table.gm_key}", REST)[0] == 200
    assert table.evening.game.snapshot.entry == 1


@pytest.mark.parametrize("lan", [False, True])
def test_every_route_but_the_static_files_needs_a_key(sit, lan, lan_on_loopback):
    table = sit(lan=lan)
    routes = Routes(table, Keys(table.evening.game.folder), lan).application().router.routes()
    paths = {(route.resource.canonical, route.method) for route in routes if route.method != "HEAD"}
    closed = {(path, method) for path, method in paths if "{" not in path}
    assert {path for path, _ in paths - closed} <= {"/static/{name}", "/world/{face}.woff"}
    assert {"/", "/lore", "/world.svg", "/live"} < {path for path, _ in closed}
    for path, method in closed:
        for query in ("", "?key=", "?key=wrong"):
            assert table.ask(path + query, REST if method == "POST" else None)[0] == 403
    assert [table.ask(f"{path}?key={table.key}")[0] for path in ("/", "/lore", "/world.svg")] == [200] * 3
    assert table.ask("/static/table.js")[0] == table.ask("/world/roman.woff")[0] == 200


@pytest.mark.parametrize(
    "line",
    [
        "what do we know about the monkey", "a secret about Okami: he is a monkey",
        "Okami creates a monster called Monkey",
    ],
)  # fmt: skip
@pytest.mark.parametrize("gm", [True, False])
def test_what_the_gm_types_does_not_go_to_watchers(sit, line, gm):
    table = sit(gm=gm)
    assert table.type(line).result()
    assert "monkey" in view(table, table.gm_key).lower()
    assert "monkey" not in (view(table) + view(table, table.host_key)).lower()


def test_watchers_see_a_move_but_no_line_that_was_not_understood(table):
    table.miss("purple monkey dishwasher")
    table.miss("purple monkey dishwasher", "keyboard")
    table.type("Xochi rests").result()
    table.hear("Scribe, Okami rests.")
    assert "monkey" in view(table, table.gm_key) and "monkey" not in view(table)
    replies = json.loads(view(table))["talk"]["replies"]
    assert [(reply["tone"], bool(reply["heard"])) for reply in replies] == [
        ("refused", False), ("refused", False), ("done", False), ("done", True),
    ]  # fmt: skip


@pytest.mark.parametrize("lines", [["Okami creates three plants"], ["Okami creates a land called Tor", "Xochi rests"]])
def test_with_no_gm_taking_a_purchase_back_goes_to_the_vote(sit, lines):
    table = sit(gm=False)
    table.hear(*(f"Scribe, {line}." for line in lines))
    row = json.loads(table.ask(f"/history?key={table.gm_key}")[1])[-1]
    table.ask(f"/order?key={table.gm_key}", {"type": "TakeBack", "step": row["step"], "entry": row["entry"]})
    assert table.status()["things"] and json.loads(view(table))["vote"]
    table.play(CastVotes(ayes=(0, 1, 2)))
    assert (table.status()["things"], table.status()["gods"][0]["points"]) == ([], 200)


def test_with_no_gm_one_tap_undoes_nothing_that_was_voted_on(sit):
    table, carried = sit(gm=False), CastVotes(ayes=(0, 1, 2))
    table.play(Reward(0, 2), carried, CorrectBalance(1, 150, reason="a slip"), carried, LAND)

    def take_back(step):
        entry = table.evening.game.snapshot.steps[step].entries[0]
        return table.ask(f"/order?key={table.gm_key}", {"type": "TakeBack", "step": step, "entry": entry})[0]

    assert [take_back(1), take_back(3)] == [409, 200]
    assert (table.status()["gods"][0]["reward"], table.status()["gods"][1]["points"]) == (2, 150)
    table.play(carried)
    assert table.status()["gods"][1]["points"] == 200


def test_no_key_is_in_anything_that_a_watcher_gets(table):
    public = [
        table.ask(f"{path}?key={table.key}")[1]
        for path in ("/", "/lore", "/world.svg", "/static/gm.html", "/static/gm.js")
    ]
    for text in (*public, view(table), view(table, table.host_key)):
        assert table.gm_key not in text and table.host_key not in text


@pytest.mark.parametrize("lan", [False, True])
def test_host_and_origin_are_checked(sit, lan, lan_on_loopback):
    table = sit(lan=lan)
    assert table.ask(f"/?key={table.key}", Host=f"localhost:{table.port}")[0] == 200
    for host in (f"other.example:{table.port}", f"127.0.0.1.other.example:{table.port}", "127.0.0.1:1", ""):
        assert table.ask(f"/lore?key={table.key}", Host=host)[0] == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert table.ask(f"/order?key={table.gm_key}", REST, Origin=origin)[0] == 403
        assert refusal(table, f"/live?key={table.key}", origin=origin) == 403
        assert refusal(table, f"/sound?key={table.host_key}&rate=16000", origin=origin) == 403
    assert table.ask(f"/world.svg?key={table.key}", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="no-cors")[0] == 403
    assert table.ask(f"/?key={table.key}", Sec_Fetch_Site="cross-site", Sec_Fetch_Mode="navigate")[0] == 200
    assert table.evening.game.snapshot.entry == 0


def test_bodies_are_bounded_and_bad_ones_change_nothing(table):
    order = f"/order?key={table.gm_key}"
    assert table.ask(order, b" " * (LARGEST_BODY + 1))[0] == 413
    assert table.ask(order, iter([b" " * LARGEST_BODY, b" "]))[0] == 413  # with no length given
    assert table.ask(order, REST, Content_Type="text/plain")[0] == 415
    for body in (b"", b"{", b'"\xff"', b"[" * 50_000, b"[]", {"type": "Smite"}, {"type": "Rest", "god": "Okami"}):
        assert table.ask(order, body)[0] == 400
    assert json.loads(table.ask(order, {"type": "Rest", "god": 99})[1])["replies"][0]["tone"] == "refused"
    assert table.ask(f"/world.svg?width=wide&key={table.key}")[0] == 400
    for query in ("/history?rows=all", "/item?what=goal&id=-1", "/item?what=goal&id=0&side=left"):
        assert table.ask(f"{query}&key={table.gm_key}")[0] == 400
    assert table.ask(f"/item?what=goal&id=9&key={table.gm_key}")[1] == "null"
    assert table.ask("/static/..%2Fkeys.py")[0] == 404
    assert table.evening.game.snapshot.entry == 0


def test_terminal_codes_do_not_get_into_a_name(table):
    table.ask(f"/order?key={table.gm_key}", {"type": "Rename", "what": "god", "id": 0, "name": "A\x1b[2Jma"})
    assert table.status()["gods"][0]["name"] == "Ama"


def test_pages_may_load_nothing_from_elsewhere_and_are_not_cached(table):
    headers = table.ask(f"/?key={table.key}")[2]
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


def test_the_table_is_not_sent_suggestions_until_the_gm_shows_them(table):
    table.play(LAND, Tell("myth", 0, text=MYTH), Ask("suggestions"))
    assert "sacrifice" in view(table, table.gm_key)
    for text in (view(table), view(table, table.host_key), table.ask(f"/lore?q=Okami&key={table.key}")[1]):
        assert "sacrifice" not in text and '"history"' not in text
    table.play(ShowSuggestions(True))
    assert "sacrifice" in {suggestion["award"] for suggestion in json.loads(view(table))["suggestions"]}
    table.play(ShowSuggestions(False))
    assert "sacrifice" not in view(table)


def test_dismissing_a_hidden_suggestion_does_not_give_it_away(table):
    table.play(LAND, Tell("myth", 0, text=MYTH), Dismiss("sacrifice"), Undo())
    assert "sacrifice" not in view(table)


def test_a_refused_accept_does_not_give_a_hidden_suggestion_away(table):
    table.play(LAND, Tell("myth", 0, text=MYTH))
    for line in ("accept the sacrifice for 99", "accept the suggestions for 4"):
        assert [reply.tone for reply in table.type(line).result()] == ["refused"]
    assert "sacrifice" in json.loads(view(table, table.gm_key))["talk"]["replies"][-1]["text"]
    assert "sacrifice" not in view(table)
    table.hear("Scribe, accept the sacrifice for 99.")
    assert "sacrifice" not in view(table)
    assert json.loads(view(table))["talk"]["replies"][-1]["tone"] == "refused"


def test_an_order_made_against_an_earlier_position_does_nothing(table):
    def tap(kind, against):
        return table.ask(f"/order?key={table.gm_key}", {"type": kind, "against": against})[0]

    def shown():
        return json.loads(view(table, table.gm_key))["history"]["position"]

    for kind, turn in (("EndTurn", 2), ("EndTurn", 3), ("Undo", 2), ("Redo", 3)):
        position = shown()
        assert [tap(kind, position), tap(kind, position), table.status()["turn"]] == [200, 409, turn]
    table.hear("Scribe, Okami tells a myth.")
    position = shown()
    table.hear(MYTH)  # words that are being written down overtake no tap
    assert [tap("EndTurn", position), tap("EndTurn", position), tap("EndTurn", 7)] == [200, 409, 400]


def test_with_no_gm_the_table_sees_suggestions(sit):
    table = sit(gm=False)
    table.play(LAND, Tell("myth", 0, text=MYTH))
    assert "sacrifice" in {suggestion["award"] for suggestion in json.loads(view(table))["suggestions"]}


def test_sound_needs_the_hosts_key_and_arrives_bounded(table):
    for key in ("", "wrong", table.key, table.gm_key):
        assert refusal(table, f"/sound?key={key}&rate=16000") == 403
    for rate in ("", "1", "fast", "9" * 5000):
        assert refusal(table, f"/sound?key={table.host_key}&rate={rate}") == 400

    async def send(connect):
        codes = []
        for last in (b"odd", bytes(LARGEST_FRAME + 4)):
            async with connect(f"/sound?key={table.host_key}&rate=48000") as microphone:
                await microphone.send_bytes(np.array([0.5, np.nan, 7, -np.inf], "<f4").tobytes())
                await asyncio.to_thread(until, lambda: len(table.sounds) > len(codes))
                await microphone.send_bytes(last)
                codes.append((await microphone.receive()).type)
        return codes

    assert aiohttp.WSMsgType.BINARY not in talk(table, send)
    assert [(samples.tolist(), rate) for samples, rate in table.sounds] == [([0.5, 0, 1, -1], 48_000)] * 2


def test_one_page_at_a_time_is_the_microphone(table):
    async def two(connect):
        path = f"/sound?key={table.host_key}&rate=16000"
        async with connect(path) as first, connect(path):
            return (await first.receive()).data

    assert talk(table, two) == TAKEN_OVER


def test_a_page_that_reads_nothing_holds_up_nobody(table):
    async def flood(connect):
        async with connect(f"/live?key={table.key}") as asleep, connect(f"/live?key={table.key}") as awake:
            await asyncio.to_thread(table.play, Tell("note"), Dictate("語" * 190_000))
            for _ in range(40):  # each sends the note again: more than is buffered for the page that is asleep
                await asyncio.to_thread(table.play, Dictate("more"))
                await caught_up(awake)
            await caught_up(asleep)

    async def caught_up(page):
        while (await page.receive_json()).get("entry") != table.evening.game.snapshot.entry:
            pass

    talk(table, flood)


def test_a_crowd_of_watchers_cannot_shut_out_the_gm(table, monkeypatch):
    monkeypatch.setattr(live, "MOST_WATCHERS", 0)
    assert refusal(table, f"/live?key={table.key}") == 503
    assert "history" in view(table, table.gm_key)


def test_nothing_is_worked_out_while_no_page_is_open(table, monkeypatch):
    asked = []
    monkeypatch.setattr(views, "table_view", lambda *_: asked.append("view") or {})
    monkeypatch.setattr(world, "draw_world", lambda *_, **__: asked.append("picture") or "")
    table.play(LAND)
    assert asked == []
    for _ in range(2):
        view(table)
        table.ask(f"/world.svg?key={table.key}")
    assert asked == ["view", "picture"]


def test_a_failure_is_told_once_and_play_goes_on(table, monkeypatch):
    monkeypatch.setattr(world, "draw_world", lambda *_, **__: 1 / 0)
    assert [table.ask(f"/world.svg?key={table.key}")[0] for _ in range(2)] == [500, 500]
    assert "The screen has failed" in table.failures.pop()
    table.play(LAND)
    assert table.failures == []


def test_a_port_in_use_gets_a_clear_message(table, tmp_path):
    with pytest.raises(CompanionError, match=f"Port {table.port} is in use"):
        Screen(table, port=table.port, lan=False, folder=tmp_path).start()
    with pytest.raises(CompanionError, match="no port 70000"):
        Screen(table, port=70_000, lan=False, folder=tmp_path).start()


def test_with_no_port_named_a_game_takes_its_usual_one_or_else_any():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        usual = taken.getsockname()[1]
        with address.listen(None, usual, lan=False) as other:
            assert other.getsockname()[1] != usual
    with address.listen(None, usual, lan=False) as free:
        assert free.getsockname()[1] == usual


def test_keys_outlast_a_restart_and_are_kept_privately_outside_the_game(table, tmp_path):
    folder, secret = table.evening.game.folder, config_folder() / "screen.key"
    assert Keys(folder).of["gm"] == table.gm_key != Keys(tmp_path).of["gm"]
    assert len(table.gm_key) >= 24
    assert os.name == "nt" or stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert not any(table.gm_key.encode() in path.read_bytes() for path in folder.iterdir() if path.is_file())
    secret.write_bytes(b"")  # an empty secret would be guessable
    assert Keys(folder).of["gm"] == Keys(folder).of["gm"] != table.gm_key
    assert secret.stat().st_size == 32


@pytest.mark.parametrize("columns", [60, 120])
def test_lan_prints_a_code_for_the_table_and_another_for_the_gm(sit, lan_on_loopback, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert "█" not in sit().screen.invitation()
    table, encoded, make = sit(lan=True), [], segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda url, **options: encoded.append(url) or make(url, **options))
    invitation = table.screen.invitation()
    assert encoded == [
        f"http://192.168.1.23:{table.port}/{path}" for path in (f"?key={table.key}", f"gm?key={table.gm_key}")
    ]
    assert all(url in invitation for url in encoded)
    assert 0 < max(len(line) for line in invitation.splitlines() if "█" in line) < columns
