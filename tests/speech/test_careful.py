"""The careful model on faster-whisper. The small folder of the quick model stands in, as it is loaded the same way."""

from types import SimpleNamespace

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.speech.whisper import careful
from companion.speech.whisper.recognizer import WhisperRecognizer
from tests.voices import clip, silence

LINE = "The river ran down to the sea."


@pytest.fixture(scope="module")
def quick(models):
    return WhisperRecognizer(models.quick)


def test_it_writes_a_line_and_goes_on_from_its_opening(models, quick):
    heard = careful.CarefulRecognizer(models.quick, quick).hear(np.concatenate([silence(0.3), clip(LINE)]))
    assert heard.prompted("Okami, <|endoftext|>.").transcribe("The river") == "ran down to the sea."
    assert heard.transcribe() == heard.dictate() == LINE


def test_a_transcript_that_ends_at_the_first_stop_is_written_again_with_times(models, quick):
    recognizer = careful.CarefulRecognizer(models.quick, quick)
    transcribe = recognizer.model.transcribe

    def stopping_short(samples, **options):
        return transcribe(clip("That is lovely.") if options["without_timestamps"] else samples, **options)

    recognizer.model.transcribe = stopping_short
    assert recognizer.hear(np.concatenate([clip("That is lovely."), clip(LINE)])).transcribe().endswith(LINE)


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu(models, quick, monkeypatch):
    def lacks_a_library(*_, **__):
        raise RuntimeError("Library libcublas.so.12 is not found")

    real, broken = careful._Model, SimpleNamespace(model=SimpleNamespace(device="cuda"), transcribe=lacks_a_library)
    monkeypatch.setattr(careful, "_Model", lambda *a, **k: broken if k["device"] == "auto" else real(*a, **k))
    assert careful.CarefulRecognizer(models.quick, quick).device == "cpu"


def test_a_damaged_model_is_named_with_its_remedy(tmp_path):
    (tmp_path / "model.bin").write_text("half")
    with pytest.raises(CompanionError, match="Delete it"):
        careful.CarefulRecognizer(tmp_path, SimpleNamespace(name="base"))
