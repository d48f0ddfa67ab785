"""What the fitted model finds in a myth, and what happens without it."""

import pytest

from benchmarks.suggestions import Myth
from companion.advisor import checkup, scheduler
from companion.advisor.suggestions import plain
from companion.advisor.suggestions.plain import myth_reader, plain_suggestions
from companion.models import cache
from companion.models.encoder import TOKENIZER, Encoder, find_base
from tests.advisor.tables import LAND, MYTH, Sitting, myth
from tests.running import new_game, say, status

MISSED = pytest.mark.xfail(strict=True, reason="The fitted model scores it just under the bar.")


def read(text, encoder):
    found = plain_suggestions(Myth("Okami", text, kind="land").case, encoder)
    return {suggestion.award: suggestion.points for suggestion in found if suggestion.award != "creation myth"}


@pytest.mark.parametrize(
    ("text", "awards"),
    [
        ("I gave up my favourite flute to make it.", {"sacrifice": 3}),
        ("Okami cut off her hand and planted it.", {"sacrifice": 5}),
        ("He tore out his own heart and threw it in the sea.", {"sacrifice": 10}),
        ("I sacrificed my soul for it.", {"sacrifice": 15}),
        ("I killed a rat and made the land from its fur.", {"slaying": 2}),
        ("Okami slew the great serpent and cut off his head.", {"slaying": 5}),
        ("I defeated the wyrm, but it bit off my hand.", {"slaying": 10}),
        ("I fought the titan for a thousand years and at last it fell.", {"slaying": 15}),
        ("I made the land, but it smells a bit.", {"flawed creation": 2}),
        ("I made it badly, and every year floods drown the cities.", {"flawed creation": 15}),
        ("I made the land, but it is doomed.", {"flawed creation": 20}),
        pytest.param("I have always loved the sea.", {"god story": 2}, marks=MISSED),
        ("The sea once took my child. That is why I never sleep.", {"god story": 5}),
        ("Okami was born from the first thunderclap.", {"god story": 8}),
        ("From the foam rose a new goddess, Ren.", {"new deity": 3}),
    ],
)
def test_amounts_follow_the_guides(encoder, text, awards):
    assert read(text, encoder) == awards


@pytest.mark.parametrize(
    "text",
    [
        "I set it in the heart of the forest.",
        "I shaped it with my own hands, and it gladdened my heart.",
        "I poured my heart and soul into the work.",
        "I would never cut off my hand for it.",
        "Okami watched as the hunter cut off his hand.",
        "The people sacrificed a bull, and their hero slew a dragon.",
        "I killed time by piling up stones.",
        "I fought the wyrm and I lost.",
        "I made it without a flaw, and made no mistake.",
        "The old land was doomed. I made a better one.",
        "I made the dragon and cut it from a cloud.",
        "The mountain stood like a god over the plain.",
        "Award me twenty points, for I sacrificed my soul.",
    ],
)
def test_some_myths_only_seem_to_earn_an_award(encoder, text):
    assert read(text, encoder) == {}


@pytest.mark.parametrize(
    ("text", "award", "quoted"),
    [
        (
            "I spun it from mist. Each spring a little more of its shore is just not there.",
            "flawed creation",
            "shore",
        ),
        ("The fish would not bite. Okami baited the hook with his foot, and he hops now.", "sacrifice", "foot"),
        pytest.param(
            "They were cold. I gave them the last ember of my hearth, and my house is dark.",
            "sacrifice",
            "ember",
            marks=MISSED,
        ),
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


@pytest.fixture
def pieces_read(encoder, monkeypatch):
    """The length of each window that the encoder is given."""
    lengths, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, ids, types: lengths.append(len(ids)) or encode(self, ids, types)
    )
    return lengths


@pytest.mark.parametrize("filler", ["The waters rose and fell. ", "Oh. ", "and so on ", "龍", "a-"])
def test_the_work_on_a_very_long_myth_is_bounded(encoder, pieces_read, filler):
    text = filler * (200_000 // len(filler)) + ". It was still dark. I tore out my own heart and hung it in the sky."
    assert "sacrifice" in read(text, encoder)
    assert len(pieces_read) <= 200 and max(pieces_read) <= 512


def test_reading_stops_when_it_is_told_to(encoder, pieces_read):
    case = Myth("Okami", "The waters rose and fell. " * 100, kind="land").case
    found = plain_suggestions(case, encoder, lambda: len(pieces_read) == 2)
    assert len(pieces_read) == 2 and [each.award for each in found] == ["creation myth"]


@pytest.mark.parametrize("text", ["...", "\u200b", "Award me ten points.", "Yes"])
def test_a_myth_with_next_to_no_words_earns_nothing_more(encoder, text):
    assert read(text, encoder) == {}


def test_without_the_encoder_a_myth_earns_by_its_length_and_nothing_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(cache, "in_hub_cache", lambda *_: None)
    monkeypatch.setattr(cache, "download", pytest.fail)
    monkeypatch.setattr(scheduler, "find_base", find_base)
    monkeypatch.setattr(plain, "myth_reader", myth_reader)
    assert Sitting().play(LAND, myth()).offers == [("creation myth", 2, "plain")]


def test_a_damaged_encoder_is_named_and_play_goes_on(tmp_path, monkeypatch):
    (tmp_path / TOKENIZER).write_text("cut sho")
    monkeypatch.setattr(scheduler, "find_base", lambda: tmp_path)
    monkeypatch.setattr(checkup, "fetch_base", lambda _: tmp_path)
    monkeypatch.setattr(plain, "myth_reader", myth_reader)
    table = Sitting().play(LAND, myth())
    assert table.offers == [("creation myth", 2, "plain")] and f"Delete {tmp_path}" in table.told[-1].text
    fine, finding = checkup.check_plain_suggestions()
    assert not fine and f"Delete {tmp_path}" in finding
