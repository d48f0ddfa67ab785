"""Which known names are put into dictated words, with given odds from the model."""

import pytest

from companion.hearing.known_names import with_known_names
from companion.nlu.lexicon.respelling import names_like
from tests.session.talking import seated

NAMES = ["Okami", "Vael", "Maren", "the Pale Sister"]


class Heard:
    """A known name fits the sound worse than the written words by ``loss``, or far worse unless it is ``heard``."""

    def __init__(self, text, loss, heard=""):
        self.text, self.loss, self.heard = text, loss, heard

    def score(self, texts, said, whole):
        return [
            -1 if text in self.text else -1 - self.loss - 30 * (self.heard not in f"{said} {text}") for text in texts
        ]


@pytest.mark.parametrize(
    ("written", "loss", "heard", "kept"),
    [
        ("So Okani's children left.", 3, "", "So Okami's children left."),
        ('He said, "Go to Okani."', 3, "", 'He said, "Go to Okami."'),
        ("She woke the Pail System at last.", 1, "", "She woke the Pale Sister at last."),
        ("They cried to a call me for help.", -3, "to Okami for", "They cried to Okami for help."),
    ],
)
def test_a_name_that_sounds_alike_and_fits_is_put_in(written, loss, heard, kept):
    assert with_known_names(Heard(written, loss, heard), written, NAMES, "", "") == kept


@pytest.mark.parametrize(
    ("written", "loss"),
    [
        ("She wore a veil of mist.", 0.5),
        ("So Okani left.", 12),
        ("So Bertram left.", 0.5),
        ("So the Mariner left.", 0.5),
        ("So Vael left.", -5),
        ("", 0),
    ],
)
def test_plain_words_new_names_and_other_known_names_stay(written, loss):
    assert with_known_names(Heard(written, loss), written, NAMES, "", "") == written


@pytest.mark.parametrize(
    ("draft", "earlier", "name"), [("", "", "Baren"), ("So Maren left.", "", "Maren"), ("", "Maren came.", "Maren")]
)
def test_a_name_in_the_draft_or_told_earlier_is_expected(draft, earlier, name):
    assert with_known_names(Heard("So Baren left.", 6), "So Baren left.", NAMES, draft, earlier) == f"So {name} left."


def test_an_old_name_is_sought_though_it_was_written_as_plain_words():
    table = seated("Ixchel creates a land called Brinsholm")
    assert names_like("We rowed until we saw the prince's home.", table.game.snapshot.state)[0] == "Brinsholm"
