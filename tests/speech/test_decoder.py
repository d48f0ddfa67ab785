"""The decoder on ONNX Runtime, against CTranslate2 on the same weights."""

import numpy as np
import onnxruntime
import pytest
from ctranslate2.specs import common_spec, model_spec

from companion.errors import CompanionError
from companion.language.cast import Cast
from companion.language.onward import Ways
from companion.language.readings import Manner
from companion.rules.commands import Create, Maker
from companion.speech.skimming import may_hold
from companion.speech.whisper import graphs
from companion.speech.whisper import model as whisper
from companion.speech.whisper.clip import Clip
from companion.speech.whisper.denoising import hushed
from companion.speech.whisper.weights import Weights
from companion.speech.witness import Witness
from tests.games import new_game, play
from tests.voices import clip, silence

LINE = "The river ran down to the sea."


@pytest.fixture(scope="module")
def model(models):
    return whisper.Whisper(models.quick)


def heard(model, line, prompt=""):
    return Clip(model, model.encode(np.concatenate([silence(0.3), clip(line)])), prompt)


def test_it_writes_what_ctranslate2_writes_and_is_as_sure(model):
    ours = heard(model, LINE, "A myth.")
    theirs = model.decode(ours.encoded, "A myth.")
    assert ours.decoded.text == theirs.text == LINE
    assert ours.decoded.confidence == pytest.approx(theirs.confidence, abs=0.1)


def test_texts_read_together_do_not_see_each_other(model):
    texts = [model.tokens(text) for text in (LINE, "The liver ran down to the sea.", "The river ran.", "No.")]
    together = heard(model, LINE).weigh(texts)
    assert together == pytest.approx([heard(model, LINE).weigh([text])[0] for text in texts], abs=0.5)
    assert together[0] > max(together[1:]) + 3


def test_steering_finds_the_nearest_line_of_the_grammar(model):
    witness = Witness(heard(model, "Scribe, Okami protects the turnip.", "Okami, Vael. Scribe, Okami rests."))
    game = new_game()
    play(game, Create(Maker("god", 0), "race", ("the Turnups",)))
    texts = witness.steered([Ways(Cast(game.snapshot)).opening(Manner(), "Scribe")], 30, 40)
    assert "turnups" not in witness.text.lower()
    assert "okami protects the turnups" in texts[0].lower()


def test_a_skim_passes_over_talk_but_not_a_wake_word_after_it(model):
    talk = np.concatenate([silence(0.3), clip("I never liked that film anyway.", "john")])
    assert not may_hold("Scribe", Clip(model, model.encode(talk)))
    assert may_hold("Scribe", Clip(model, model.encode(np.concatenate([talk, clip("Scribe, end the turn.")]))))


def test_hushing_lowers_steady_noise_by_no_more_than_six_decibels_and_leaves_speech():
    mel = np.zeros((80, 200), np.float32)
    mel[:, 100:150] = 1
    quieter = hushed(mel)
    assert 40 * quieter[:, :90] == pytest.approx(-6, abs=0.1)
    assert quieter[:, 105:145] == pytest.approx(1, abs=0.001)


class Tied(model_spec.ModelSpec):
    name = "Tied"

    def __init__(self, matrix):
        super().__init__()
        self.first, self.second = common_spec.LinearSpec(), common_spec.LinearSpec()
        self.first.weight = self.second.weight = matrix


@pytest.mark.parametrize("stored", ["float32", "float16", "int8"])
def test_weights_are_read_however_they_are_stored(tmp_path, stored):
    matrix = np.random.default_rng(0).uniform(-1, 1, (6, 8)).astype(np.float32)
    spec = Tied(matrix.copy())
    spec.validate()
    spec.optimize(quantization=stored)
    spec.save(str(tmp_path))
    for name in ("first/weight", "second/weight"):
        assert Weights(tmp_path / "model.bin")[name] == pytest.approx(matrix, abs=0.005)


def test_a_damaged_decoder_is_named_with_its_remedy(models, tmp_path, monkeypatch):
    (tmp_path / "step.onnx").write_text("half")
    monkeypatch.setattr(whisper, "laid_out", lambda _: tmp_path)
    with pytest.raises(CompanionError, match="Delete that folder"):
        whisper.Whisper(models.quick)


def test_eight_bit_products_stay_inside_sixteen_bits(tmp_path):
    matrix = np.tile(np.array([[0.5], [-0.5]], np.float32), (8, 64))
    graph = graphs._Graph({"layer/weight": matrix})
    graph.save(tmp_path / "layer.onnx", [graph.linear(graph.input("rows", 2), "layer")])
    rows = np.ones((4, 64), np.float32)
    [product] = onnxruntime.InferenceSession(tmp_path / "layer.onnx").run(None, {"rows": rows})
    assert product == pytest.approx(rows @ matrix.T, rel=0.02)
    rounded, _ = graph.bytes_of("layer/weight")  # for a processor on which the product cannot overflow
    assert np.abs(rounded.reshape(16, -1, 2).sum(axis=2)).max() * 255 < 2**15
