import numpy as np

from companion.speech.whisper import model as whisper
from tests.voices import clip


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
