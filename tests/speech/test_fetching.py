"""Fetching a speech model from a stand-in for the hub, and what a player is told when that fails."""

import errno
import os
import subprocess
import sys

import huggingface_hub
import pytest
import soundfile

from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.speech.whisper import models
from tests.running import new_game, run

FILES = ("model.bin", "config.json", "tokenizer.json", "vocabulary.txt")


@pytest.fixture
def ready(tmp_path, monkeypatch):
    """A ready-made model whose files are read-only, as those that come by Xet are."""
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path / "models"))
    (tmp_path / "ready").mkdir()
    for name in FILES:
        (tmp_path / "ready" / name).write_text(name, "utf-8")
        (tmp_path / "ready" / name).chmod(0o444)
    return tmp_path / "ready"


def hub_does(monkeypatch, download):
    def snapshot_download(repository, *, cache_dir, local_files_only, **_):
        if local_files_only:
            raise FileNotFoundError(repository)
        return download(cache_dir)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)


def fails(error):
    def fail(*_, **__):
        raise error

    return fail


def test_the_hubs_read_only_files_are_copied_without_their_mode(ready, monkeypatch):
    hub_does(monkeypatch, lambda _: ready)
    folder = models.fetch_model("tiny", print)
    assert {file.name for file in folder.iterdir() if file.stat().st_mode & 0o200} == set(FILES)


def test_a_hub_cache_that_cannot_be_written_to_is_done_without(ready, monkeypatch, tmp_path):
    def download(cache):
        if not cache.is_relative_to(tmp_path):
            raise PermissionError(errno.EACCES, "Permission denied")
        cache.mkdir()
        return ready

    hub_does(monkeypatch, download)
    assert models.fetch_model("tiny", print) == models.find_model("tiny")
    assert [path.name for path in (tmp_path / "models").iterdir() if path.is_dir()] == ["tiny"]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space"), "No space left on device. Make room"),
        (RuntimeError(f"IO Error: No space left on device (os error {errno.ENOSPC})"), "Make room"),
        (ConnectionError("certificate verify failed"), r"\(certificate verify failed\). Connect to the internet"),
    ],
)
def test_a_failed_download_names_its_cause(ready, monkeypatch, error, words):
    hub_does(monkeypatch, fails(error))
    with pytest.raises(CompanionError, match=words):
        models.fetch_model("tiny", print)


def test_a_folder_that_cannot_be_written_to_is_not_called_full(ready, monkeypatch):
    hub_does(monkeypatch, lambda _: ready)
    monkeypatch.setattr(models.shutil, "copyfile", fails(PermissionError(errno.EACCES, "Permission denied")))
    with pytest.raises(CompanionError, match=r"Permission denied\. Name a folder .* COMPANION_MODELS"):
        models.fetch_model("tiny", print)


def hub_has(monkeypatch, folder, *sizes):
    def snapshot_download(repository, *, local_files_only, **_):
        if local_files_only or repository.rpartition("whisper-")[2] not in sizes:
            raise FileNotFoundError(f"404 for {repository}")
        return folder

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)


@pytest.mark.parametrize("sizes", [("base", "small"), ("base.en", "small"), ("base", "small.en")])
def test_a_default_that_the_hub_lacks_gives_way_to_its_twin_until_doctor_finds_it(ready, monkeypatch, sizes):
    def names(**more):
        return tuple(folder.name for folder in models.get_models(Settings(), told.append, **more))

    told = []
    hub_has(monkeypatch, ready, *sizes)
    assert names() == sizes
    assert any("stands in" in line for line in told)
    told.clear()
    hub_has(monkeypatch, ready, "base.en", "small.en")
    assert (names(), told) == (sizes, [])
    assert names(insist=True) == ("base.en", "small.en")


def test_with_neither_a_default_nor_its_twin_the_error_is_of_the_default(ready, monkeypatch):
    hub_has(monkeypatch, ready)
    with pytest.raises(CompanionError, match=r"speech model base\.en from"):
        models.get_models(Settings(), print)


def test_why_the_careful_model_is_missing_is_told(ready, monkeypatch):
    hub_does(monkeypatch, fails(OSError(errno.ENOSPC, "No space")))
    told = []
    assert models.get_models(Settings(speech_model=str(ready)), told.append, insist=True) == (ready, None)
    assert any("Make room" in line for line in told)


@pytest.mark.parametrize(
    ("status", "last_line", "words"),
    [
        (1, f"OSError: [Errno {errno.ENOSPC}] No space left on device", "Make room"),
        (1, "ImportError: DLL load failed while importing onnx_cpp2py_export", r"Visual C\+\+"),
        (-9, "", "Memory may have run out"),
        (1, "ValueError: its format, 9, is not known", "Delete that folder"),
    ],
)
def test_a_failed_conversion_names_its_cause(ready, monkeypatch, status, last_line, words):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], status, "", last_line))
    with pytest.raises(CompanionError, match=words):
        models.laid_out(ready)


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
