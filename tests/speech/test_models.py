import os
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from companion.config.settings import Settings
from companion.errors import CompanionError
from companion.speech.whisper import model as whisper
from companion.speech.whisper.models import fetch_model, find_model, get_models
from tests.voices import clip


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a stand-in for the hub that holds what a test puts in it."""
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path / "models"))
    held = {}

    def download(repository, **_):
        return held[repository]

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return held


def test_the_ready_made_model_is_preferred_and_then_no_network_is_used(hub, models):
    hub[f"Systran/faster-whisper-{Settings().speech_model}"] = models.quick
    told = []
    first = get_models(Settings(), told.append)
    assert (first.quick / "model.bin").stat().st_size == (models.quick / "model.bin").stat().st_size
    assert first.careful is None
    assert any("companion doctor" in line for line in told)
    hub.clear()
    told.clear()
    assert get_models(Settings(), told.append) == first
    assert not any("Fetching" in line for line in told)


def test_the_multilingual_model_of_an_earlier_release_serves_with_no_network(hub, models):
    hub["Systran/faster-whisper-base"] = models.quick
    earlier = fetch_model("base", print)
    hub.clear()
    assert get_models(Settings(), print).quick == earlier


def test_with_no_hub_the_error_names_the_remedies(hub):
    with pytest.raises(CompanionError, match=r"Connect to the internet once.*--typed"):
        get_models(Settings(), print)


def test_a_download_that_is_killed_leaves_no_model_and_is_taken_up_again(hub, models):
    dying = (
        "import os, pathlib; from companion.speech.whisper import models as m\n"
        "m._fill = lambda draft, size: ([(draft / f).write_text('half') for f in m._NEEDED], os._exit(9))\n"
        "m.fetch_model('base', print)"
    )
    assert subprocess.run([sys.executable, "-c", dying], env=os.environ, capture_output=True).returncode == 9
    assert find_model("base") is None
    hub["Systran/faster-whisper-base"] = models.quick
    assert whisper.Whisper(fetch_model("base", print)).tokens("Scribe")


def test_a_mistyped_folder_is_not_taken_for_a_name_on_the_hub(hub, tmp_path):
    with pytest.raises(CompanionError, match="neither a folder nor one of tiny"):
        get_models(Settings(speech_model="my/modle"), print)
    with pytest.raises(CompanionError, match=r"has no model\.bin"):
        get_models(Settings(speech_model=str(tmp_path)), print)


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu(models, monkeypatch):
    class LoadsAndThenFails:
        def encode(self, *_, **__):
            raise RuntimeError("Library libcublas.so.12 is not found")

    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(whisper.ctranslate2.models, "Whisper", lambda *_, **__: LoadsAndThenFails())
    assert whisper.Whisper(models.quick).device == "cpu"


def test_a_gpu_that_works_encodes_as_the_cpu_does(models, monkeypatch):
    """CTranslate2 on the CPU stands in for it, so this also holds our encoder to theirs."""
    real, sound = whisper.ctranslate2.models.Whisper, clip("The river ran down to the sea.")
    ours = whisper.Whisper(models.quick).encode(sound).memory[0]
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(whisper.ctranslate2.models, "Whisper", lambda folder, _, **more: real(folder, "cpu", **more))
    model = whisper.Whisper(models.quick)
    assert model.device == "cuda"
    assert np.corrcoef(ours.ravel(), model.encode(sound).memory[0].ravel())[0, 1] > 0.99
