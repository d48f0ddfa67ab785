import re
import string
import tomllib

import pytest

from companion.advisor.plain_chronicle import plain_chronicle
from companion.advisor.record import era_record
from companion.advisor.tones import plain_tone, tone_names
from companion.rules import commands as c
from companion.shipped import load_book, shipped
from companion.store.entries import Undone
from tests.advisor.tables import AN_ERA, ERA_ROLLS, LAND, LOST, MYTH, WON, Sitting, buy, myth, roll
from tests.games import OKAMI, VAEL, XOCHI

REACH, REEDFOLK, WYRM, ARU, BLADE = range(5)
EVENTFUL = (
    LAND, myth(), buy(XOCHI, "race", "the Reedfolk"), buy(VAEL, "monster", "the Gloam Wyrm", price=6), c.EndTurn(),
    buy(OKAMI, "hero", "Aru"), buy(XOCHI, "artefact", "the Sunblade", price=5), c.Hand(BLADE, ARU),
    c.Clash((ARU,), (WYRM,)), c.DecideFate((WYRM,)),
    buy(VAEL, "curse", price=5), c.Decree(VAEL, "no god may touch the sea"),
    c.Create(c.Maker("shadow", VAEL), None, ("the Rot",)),
    c.CallRoll(XOCHI, REEDFOLK), c.StateGoals("them to sing", "them to forget the shore"), c.Help((REACH,), "shadow"),
    c.Throw(6, 1), c.Meddle(VAEL, 6, "god"), c.Throw(god_die=1), c.SettleRoll(),
    c.Tell("origin", meddler=6, text="Quill was a feather that fell from the Shadow's pen."),
    c.Prophesy(OKAMI, 0, "the Long Winter"), *roll("the snow to spare the reeds", "all rivers to freeze", True),
    c.GiveAwards((c.Grant(OKAMI, "new deity", 3, "Ren"),)), c.EndTurn(), c.Challenge(VAEL, OKAMI), c.BreakDecree(6),
    c.EndEra(), *ERA_ROLLS, c.Tell("telling", text="For ten thousand years the forest and the fire drew near."),
    c.Create(c.Maker("gm"), None, ("the Ice",)), c.BeginEra(),
)  # fmt: skip
NAMES = (
    "Verdant Reach",
    "Reedfolk",
    "Gloam Wyrm",
    "Aru",
    "Sunblade",
    "the Rot",
    "Long Winter",
    "Ren",
    "Quill",
    "the Ice",
)


@pytest.mark.parametrize("tone", tone_names())
def test_every_tone_and_version_tells_what_happened_and_only_that(tone):
    record = era_record(Sitting(world="Verdance").play(*EVENTFUL).game.snapshot, 1)
    versions = [plain_chronicle(record, tone, version) for version in range(6)]
    for title, text in versions:
        assert title and 3 <= len(text.split("\n\n")) <= 8
        for words in (*NAMES, *WON, MYTH, "them to forget the shore", "may touch the sea", "ten thousand years"):
            assert words.casefold() in text.casefold()
        assert not any(words in text for words in (*LOST, "them to sing", "rivers to freeze"))
        assert not re.search(r"[{}]|  | [,.]|,[,.]|\bpoints?\b|\bdi(c)?e\b|\bturn \d|[.”] [a-z]", text)
    assert versions[0].text != versions[1].text


def test_a_tones_phrases_use_only_the_slots_of_their_occasion():
    tones = tomllib.loads(shipped("data", "tones.toml").read_text("utf-8"))

    def slots(phrases):
        return [{slot.lower() for _, slot, *_ in string.Formatter().parse(phrase) if slot} for phrase in phrases]

    assert set(load_book().kinds) <= set(tones["mythic"])
    for tone in tones.values():
        for occasion, phrases in tone.items():
            usual = slots(tones["mythic"][occasion])
            needed = set.intersection(*usual) & {"goal", "words", "things", "deed", "maker", "name"}
            allowed = set.union(*usual) | {"god", "shadow", "world", "nth"}
            assert all(needed <= used <= allowed for used in slots(phrases)), occasion


@pytest.mark.parametrize(
    ("asked", "tone"),
    [("Grim", "grim"), ("a bit silly", "playful"), ("not too dark, warm", "fireside"), ("noir", None)],
)
def test_a_tone_is_asked_for_in_the_tables_words(asked, tone):
    assert plain_tone(asked) == tone


def test_nothing_undone_withdrawn_or_cancelled_is_told():
    table = Sitting().play(buy(VAEL, "concept", "Hunger")).write(Undone())
    table.play(buy(VAEL, "plane", "Elsewhere"), myth("I dreamt of Elsewhere.", VAEL), c.WithdrawPurchase(VAEL))
    table.play(c.CallRoll(VAEL), c.StateGoals("a comet", "a plague"), c.Throw(6, 1), c.CancelRoll(), *AN_ERA)
    assert not re.search("Hunger|Elsewhere|comet|plague", table.chronicle.title + table.chronicle.text)


def test_an_era_keeps_to_its_own_events_and_picks_up_the_thread():
    table = Sitting().play(*EVENTFUL[:-1], buy(XOCHI, "plant", "Moonwort"))
    first = table.chronicle
    table.play(c.CloseProphecy(8, True), c.EndGame())
    assert "Moonwort" not in first.text and not any(goal in table.chronicle.text for goal in WON)
    assert all(words in table.chronicle.text for words in ("Moonwort", "Verdant Reach", "Long Winter", "came true"))
    assert "Gloam Wyrm" not in table.chronicle.text
    assert plain_chronicle(era_record(table.game.snapshot, 1)).text == first.text


def test_a_crowded_era_names_everything_in_a_few_paragraphs():
    table = Sitting(rules="creation", points=5000)
    for turn in range(40):
        table.play(*(buy(god, ("plant", "animal")[turn % 2], f"Kind{turn}x{god}") for god in range(3)))
        table.play(myth(f"Tale {turn} of the sea. " * 40), c.EndTurn())
    text = table.play(c.EndEra()).chronicle.text
    assert all(f"Kind{turn}x{god}" in text for turn in range(40) for god in range(3))
    assert len(text.split()) < 1200


def test_a_long_myth_is_quoted_for_its_drama():
    filler = "The waves went by and nothing changed at all. " * 20
    table = Sitting(rules="creation").play(
        LAND, myth(f"It began at sea. {filler}I tore out my heart. {filler}"), c.EndEra()
    )
    assert "It began at sea." in table.chronicle.text and "I tore out my heart." in table.chronicle.text
    assert len(table.chronicle.text.split()) < 160


def test_names_stay_text_and_an_empty_era_is_told():
    table = Sitting(world="{world} $x", rules="creation").play(buy(OKAMI, "land", "{0} <b>"), c.EndEra())
    assert "{0} <b>" in table.chronicle.text and "{world} $x" in table.chronicle.text
    assert table.play(c.EndGame()).chronicle.era == 2 and len(table.chronicle.text.split()) > 20
