"""The decoder on ONNX Runtime, against CTranslate2 on the same weights."""

import numpy as np
import onnxruntime
import pytest
from ctranslate2.specs import common_spec, model_spec
from faster_whisper import WhisperModel

from companion.errors import CompanionError
from companion.nlu.context import Context
from companion.nlu.lexicon.names import Lexicon
from companion.rules.commands import Create, Maker
from companion.session.moves import Moves
from companion.speech.whisper import graphs
from companion.speech.whisper import model as whisper
from companion.speech.whisper.clip import Clip
from companion.speech.whisper.recognizer import WhisperRecognizer
from companion.speech.whisper.weights import Weights
from companion.understand.hypotheses import n_best
from tests.games import new_game, play
from tests.voices import clip, silence

LINE = "The river ran down to the sea."


@pytest.fixture(scope="module")
def model(models):
    return WhisperRecognizer(models.quick)


def heard(model, *lines):
    return model.hear(np.concatenate([silence(0.3), *map(clip, lines)]))


def test_it_writes_what_faster_whisper_writes_and_is_as_sure(model, models):
    [theirs], _ = WhisperModel(str(models.quick)).transcribe(clip(LINE), "en", without_timestamps=True)
    ours = heard(model, LINE)
    assert ours.transcribe() == ours.dictate() == LINE
    assert theirs.text.strip().capitalize() == LINE
    assert ours.score([LINE])[0] / (len(theirs.tokens) + 1) == pytest.approx(theirs.avg_logprob, abs=0.2)


def test_a_transcript_that_ends_at_the_first_stop_is_written_again_with_times(model, monkeypatch):
    monkeypatch.setattr(Clip, "likeliest", lambda *_: model.model.tokens("That is lovely."))
    assert heard(model, "That is lovely.", LINE).transcribe().endswith(LINE)


def test_texts_read_together_do_not_see_each_other(model):
    texts = LINE, "The liver ran down to the sea.", "The river ran.", "No."
    together = heard(model, LINE).score(texts)
    assert together == pytest.approx([heard(model, LINE).score([text])[0] for text in texts], abs=0.5)
    assert together[0] > max(together[1:]) + 3


def test_the_search_finds_the_nearest_line_of_the_grammar(model):
    sound = heard(model, "Scribe, Okami protects the turnip.").prompted("Okami, Vael. Scribe, Okami rests.")
    game = new_game()
    play(game, Create(Maker("god", 0), "race", ("the Turnups",)))
    texts = sound.search(Moves(Context(Lexicon(game.snapshot), "speech")).starts(called=True), "", 30)
    assert "turnups" not in sound.transcribe().lower()
    assert "okami protects the turnups" in texts[0].lower()


def test_plain_talk_is_not_searched_but_a_call_is(model):
    grammar = Moves(Context(Lexicon(new_game().snapshot), "speech"))
    talk, call = heard(model, "I never liked that film anyway."), heard(model, "Scribe, end the turn.")
    assert not n_best(talk, talk.prompted(grammar.prompt("")), grammar, 2).hypotheses
    assert n_best(call, call.prompted(grammar.prompt("")), grammar, 2).hypotheses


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
