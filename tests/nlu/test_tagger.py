"""The shipped weights fit the code, and play goes on without them."""

import numpy as np
import pytest

from companion.models.encoder import find_base, tokenizer_of
from companion.nlu import tagger as loading
from companion.nlu.frames import DICTATE
from companion.nlu.grammar.notation import grammar
from companion.nlu.resolve.meanings import RESOLVERS
from companion.nlu.tagger.decoding import TALK
from companion.nlu.tagger.features import fingerprint
from companion.session.questions import ANSWERING
from companion.shipped import shipped
from tests.session.talking import bought, say, seated, status
from training.reader.marked import read_lines

REFIT = "Refit with `python -m training.reader`."


@pytest.fixture(scope="module")
def weights():
    return np.load(shipped("data", "reader.npz"))


def test_the_weights_were_fitted_on_the_features_that_the_code_gives(weights):
    assert weights["fingerprint"].tolist() == fingerprint(tokenizer_of(find_base())), REFIT


def test_the_weights_have_every_label_of_the_lines(weights):
    spans = [span for line in read_lines() for span in line.spans]
    assert {span.variant for span in spans if span.move} == set(weights["variants"]) - {TALK}, REFIT
    assert {span.slot for span in spans if span.slot} <= set(weights["slots"]), REFIT


def test_every_intent_has_a_resolver_and_every_resolver_an_intent(weights):
    labels = [*weights["variants"], *(phrase.intent for phrase in grammar().phrases)]
    assert {label.partition(":")[0] for label in labels} - {TALK, *ANSWERING} == set(RESOLVERS) - {DICTATE}


def test_the_plain_forms_work_before_the_encoder_is_fetched(monkeypatch):
    monkeypatch.setattr(loading, "_loaded", [])
    monkeypatch.setattr(loading, "find_base", lambda: None)
    table = seated()
    say(table, "Scribe, Thessaly creates a monster called Grue for nine points.")
    assert bought(table) == [("Grue", "monster", "Thessaly", 9)]
    say(table, "Scribe, shadow roll for Ixchel.", "My god wants the rain to come.", "My shadow wants a flood.")
    assert say(table, "God five, shadow three.")
    before = status(table)
    assert say(table, "Scribe, a kraken would be nice about now.")[0].startswith("Not understood")
    assert status(table) == before
