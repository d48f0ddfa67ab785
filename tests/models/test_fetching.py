"""Fetching models from a stand-in for the hub, and what a player is told when that fails."""

import errno
import hashlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
import soundfile
from huggingface_hub import constants, hf_api
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars

from companion.config.settings import Settings, models_folder
from companion.errors import CompanionError
from companion.models import cache, whisper
from tests.running import new_game, run

WHISPER = ("model.bin", "config.json", "tokenizer.json", "vocabulary.txt")


class Hub(BaseHTTPRequestHandler):
    """Each file's content is its name."""

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.tokens.append(self.headers.get("Authorization"))
        if hub.silent:
            hub.closing.wait()
            return
        repository, _, file = path.removeprefix("/api/models").lstrip("/").partition("/resolve/main/")
        listing = {"id": repository, "siblings": [{"rfilename": name} for name in hub.held.get(repository, ())]}
        body = (file or json.dumps(listing)).encode()
        self.send_response(hub.status if repository in hub.held else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Empty caches, a user with a token, and a hub on this computer that holds the default speech models."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.held = {f"Systran/faster-whisper-{size}": (*WHISPER, "README.md") for size in ("base", "small")}
    server.tokens, server.status, server.silent, server.closing = [], 200, False, threading.Event()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    monkeypatch.setattr(hf_api.api, "endpoint", address)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def fails(error):
    def fail(*_, **__):
        raise error

    return fail


def test_the_defaults_are_fetched_without_a_token_and_kept_once(hub, tmp_path):
    first = whisper.get_models(Settings(), print)
    assert {file.name for file in first.careful.iterdir()} == set(WHISPER)
    assert len(list(tmp_path.rglob("model.bin"))) == 2
    assert set(hub.tokens) == {None}
    hub.tokens.clear()
    assert whisper.get_models(Settings(), pytest.fail) == first
    assert not hub.tokens


def test_a_download_in_the_background_draws_no_bar_over_the_game(hub):
    hub.held["some/voices"] = ("a.onnx", "b.onnx")
    enable_progress_bars()
    cache.fetch("some/voices", ["a.onnx"], print)
    assert not are_progress_bars_disabled()
    with ThreadPoolExecutor() as pool:
        pool.submit(cache.fetch, "some/voices", ["b.onnx"], print).result()
    assert are_progress_bars_disabled()


def test_files_keep_their_paths_and_one_repository_may_hold_many_models(hub):
    hub.held["some/voices"] = ("en/a.onnx", "en/b.onnx")
    assert cache.find("some/voices", ["en/a.onnx"]) is None
    for name in hub.held["some/voices"]:
        assert (cache.fetch("some/voices", [name], print) / name).read_text("utf-8") == name
    assert cache.find("some/voices", ["en/a.onnx"])


def test_what_the_hubs_cache_holds_is_used_where_it_is(hub, tmp_path):
    held = huggingface_hub.hf_hub_download("Systran/faster-whisper-base", "model.bin", token=False)
    assert str(cache.fetch("Systran/faster-whisper-base", ["model.bin"], pytest.fail) / "model.bin") == held
    assert not models_folder().exists()


def test_read_only_downloads_are_kept_without_their_mode(hub, monkeypatch):
    def download(repository, files, target):
        target.mkdir()
        (target / "a").touch(0o444)

    monkeypatch.setattr(cache, "download", download)
    assert (cache.fetch("some/model", ["a"], print) / "a").stat().st_mode & 0o200


@pytest.mark.parametrize(("status", "words"), [(429, "is busy"), (503, "is busy"), (403, "refused it")])
def test_a_hub_that_gives_nothing_is_named_with_the_remedies(hub, status, words):
    hub.status, hub.held["openai/whisper-base"] = status, ()
    with pytest.raises(CompanionError, match=rf"{words} \(HTTP {status}\)\. Try again.*--typed"):
        whisper.fetch_model("base", print)


def test_a_hub_that_never_answers_is_given_up(hub, monkeypatch):
    hub.silent = True
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.1)
    with pytest.raises(CompanionError, match="did not answer in time"):
        whisper.fetch_model("base", print)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space"), "No space left on device. Make room"),
        (RuntimeError(f"IO Error: No space left on device (os error {errno.ENOSPC})"), "Make room"),
        (PermissionError(errno.EACCES, "Permission denied"), r"Permission denied\. Name a folder .* COMPANION_MODELS"),
        (ConnectionError("certificate verify failed"), r"\(certificate verify failed\). Connect to the internet"),
    ],
)
def test_a_failed_download_names_its_cause(hub, monkeypatch, error, words):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fails(error))
    with pytest.raises(CompanionError, match=words):
        cache.fetch("Systran/faster-whisper-base", WHISPER, print)


def test_play_goes_on_without_the_careful_model_and_says_why(hub):
    del hub.held["Systran/faster-whisper-small"]
    told = []
    assert whisper.get_models(Settings(), told.append).careful is None
    assert "HTTP 404" in " ".join(told) and "companion doctor" in told[-1]


def test_a_download_that_is_killed_leaves_no_model_and_is_taken_up_again(hub):
    dying = (
        "import os; from companion.models.cache import make_once\n"
        f"make_once('base', lambda draft: ([(draft / file).touch() for file in {WHISPER}], os._exit(9)))"
    )
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    assert whisper.find_model("base") is None
    assert whisper.fetch_model("base", print) == whisper.find_model("base")


def test_a_mistyped_folder_is_not_taken_for_a_name_on_the_hub(hub, tmp_path):
    with pytest.raises(CompanionError, match="neither a folder nor one of tiny"):
        whisper.get_models(Settings(speech_model="my/modle"), print)
    with pytest.raises(CompanionError, match=r"has no model\.bin"):
        whisper.get_models(Settings(speech_model=str(tmp_path)), print)


@pytest.mark.parametrize(
    ("status", "last_line", "words"),
    [
        (1, f"OSError: [Errno {errno.ENOSPC}] No space left on device", "Make room"),
        (1, "ImportError: DLL load failed while importing onnx_cpp2py_export", r"Visual C\+\+"),
        (-9, "", "Memory may have run out"),
        (1, "ValueError: its format, 9, is not known", "Delete that folder"),
    ],
)
def test_a_failed_conversion_names_its_cause(hub, monkeypatch, status, last_line, words):
    ready = whisper.fetch_model("base", print)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], status, "", last_line))
    with pytest.raises(CompanionError, match=words):
        whisper.laid_out(ready)


@pytest.mark.parametrize(
    ("library", "error"),
    [
        (
            "ctranslate2",
            """FileNotFoundError("Could not find module 'ctranslate2.dll' (or one of its dependencies)")""",
        ),
        ("soxr", 'ImportError("DLL load failed while importing soxr_ext")'),
    ],
)
@pytest.mark.slow
def test_windows_without_the_visual_cpp_runtime_is_told_where_to_get_it(tmp_path, library, error):
    (tmp_path / f"{library}.py").write_text(f"raise {error}", "utf-8")
    soundfile.write(tmp_path / "a.wav", [0.0] * 800, 8000)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    done = run("play", new_game(tmp_path), "--audio", tmp_path / "a.wav", env={"PYTHONPATH": path})
    [line] = done.stderr.splitlines()
    assert (done.returncode, "Visual C++ Redistributable" in line) == (1, True)
