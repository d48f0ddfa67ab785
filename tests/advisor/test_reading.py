"""Suggestions by meaning, and how their model is come by."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from benchmarks.suggestions import Myth
from companion.advisor.checkup import check_reading
from companion.advisor.plain_suggestions import plain_suggestions
from companion.config.settings import Settings
from companion.models import cache, reading
from tests.advisor.tables import LAND, MYTH, Sitting, myth
from tests.running import new_game, say, status


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    monkeypatch.delenv("COMPANION_READING_MODEL")
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path / "models"))
    return tmp_path / "models" / reading.NAME


@pytest.mark.parametrize(
    ("text", "award", "quoted"),
    [
        (
            "I spun it from mist. Each spring a little more of its shore is just not there.",
            "flawed creation",
            "shore",
        ),
        ("The fish would not bite. Okami baited the hook with his foot, and he hops now.", "sacrifice", "foot"),
        ("They were cold. I gave them the last ember of my hearth, and my house is dark.", "sacrifice", "ember"),
        ("A wyrm guarded the spring. I wear its hide now, for I wrung its neck.", "slaying", "wrung"),
    ],
)
def test_what_a_myth_implies_is_found_and_quoted(encoder, text, award, quoted):
    quotes = {found.award: found.quote for found in plain_suggestions(Myth("Okami", text, kind="land").case, encoder)}
    assert quoted in quotes[award] and quotes[award] in text


def test_suggestions_can_be_accepted_in_the_next_breath(encoder, tmp_path):
    game = new_game(tmp_path, '[[gods]]\nname = "Okami"\n[[gods]]\nname = "Xochi"\n')
    said = say(game, "Scribe, Okami tells a myth.", MYTH, "Scribe, done.", "Scribe, accept the suggestions.")
    assert "on their way" not in said and status(game)["gods"][0]["awarded"] == 5


def test_play_does_not_fetch_the_model(no_models, monkeypatch):
    monkeypatch.setattr(cache, "download", pytest.fail)
    assert Sitting().play(LAND, myth()).offers[-1] == ("sacrifice", 5, "plain")
    assert not no_models.parent.exists()


def test_a_damaged_model_is_named_and_words_stand_in(no_models):
    no_models.mkdir(parents=True)
    (no_models / "spiece.model").write_bytes(b"cut sho")
    table = Sitting().play(LAND, myth())
    assert table.offers[-1] == ("sacrifice", 5, "plain") and f"Delete {no_models}" in table.told[-1].text
    fine, finding = check_reading(Settings())
    assert not fine and f"Delete {no_models}" in finding


def test_the_encoder_alone_is_kept_and_is_fetched_once(no_models, tmp_path, monkeypatch):
    source, told = tmp_path / "hub", []
    source.mkdir()
    (source / "spiece.model").write_bytes(b"pieces")
    save_file({name: np.ones(2, np.float32) for name in ("encoder.a", "decoder.a")}, source / "model.safetensors")
    monkeypatch.setattr(cache, "in_hub_cache", lambda *_: source)
    reading.fetch_encoder(told.append)
    shutil.rmtree(source)
    assert reading.fetch_encoder(told.append) == reading.find_encoder(Settings()) == no_models and len(told) == 1
    assert {file.name for file in no_models.iterdir()} == {"spiece.model", "encoder.a.npy"}
    assert reading.find_encoder(Settings(reading_model="none")) is None
