import re
import string
import tomllib
from collections import Counter

import pytest

from benchmarks.chronicles.eras import GAMES, saltmarch
from companion.advisor.chronicle.deeds import Tale
from companion.advisor.chronicle.excerpts import excerpts
from companion.advisor.chronicle.plain import MOST_WORDS, plain_chronicle
from companion.advisor.chronicle.record import era_record
from companion.advisor.chronicle.tones import plain_tone, tone_names
from companion.config.book import load_book
from companion.rules import commands as c
from companion.shipped import shipped
from companion.store.entries import Undone
from tests.advisor.tables import AN_ERA, ERA_ROLLS, HAPPENED, LAND, LOST, Sitting, buy, myth, roll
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
    "the Ice",
)


@pytest.mark.parametrize("tone", tone_names())
def test_every_tone_and_version_tells_what_happened_and_only_that(tone):
    record = era_record(Sitting(world="Verdance").play(*EVENTFUL).game.snapshot, 1)
    versions = [plain_chronicle(record, tone, version) for version in range(6)]
    for title, text, facts in versions:
        assert title and 3 <= len(text.split("\n\n")) == len(facts) <= 9 and len(text.split()) <= MOST_WORDS
        for words in (
            *NAMES,
            *HAPPENED,
            "I cut off my left hand",
            "forgot the shore",
            "may touch the sea",
            "ten thousand years",
        ):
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
            phrases = [phrases] if isinstance(phrases, str) else phrases
            usual = slots(tones["mythic"].get(occasion) or [tones["bare"][occasion]])
            needed = set.intersection(*usual) & {"goal", "outcome", "words", "things", "deed", "maker", "name"}
            allowed = set.union(*usual) | {"god", "shadow", "world", "nth", "prophet"}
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
    assert "Moonwort" not in first.text and not any(goal in table.chronicle.text for goal in HAPPENED)
    assert all(words in table.chronicle.text for words in ("Moonwort", "Long Winter", "the snow spared the reeds"))
    assert "Gloam Wyrm" not in table.chronicle.text
    assert plain_chronicle(era_record(table.game.snapshot, 1)).text == first.text


def test_a_crowded_era_names_everything_in_a_few_paragraphs():
    table = Sitting(rules="creation", points=5000)
    for turn in range(40):
        table.play(*(buy(god, ("plant", "animal")[turn % 2], f"Kind{turn}x{god}") for god in range(3)))
        table.play(myth(f"Tale {turn} of the sea. " * 40), c.EndTurn())
    text = table.play(c.EndEra()).chronicle.text
    assert all(f"Kind{turn}x{god}" in text for turn in range(40) for god in range(3))
    assert len(text.split()) <= MOST_WORDS


@pytest.mark.parametrize(
    ("text", "heart"),
    [
        (  # the deed, with the sentence that says what "it" is
            "It was dark. I had a drum. I beat it until it burst, and flung it upward. People like it well enough.",
            "I had a drum. I beat it until it burst, and flung it upward.",
        ),
        (  # on to the land itself
            "Okami was bored. Okami trapped a whale and flayed it. The skin is Verdant Reach. Nobody goes there.",
            "Okami trapped a whale and flayed it. The skin is Verdant Reach.",
        ),
        (  # never without what takes it back
            "The sea was wide. Okami drew a knife and cut off a hand. Except that was a lie. The sea is still wide.",
            "Okami drew a knife and cut off a hand. Except that was a lie.",
        ),
        (  # "she" is not the god
            "Okami was asleep. A heron came by. She stabbed the mud and pulled up Verdant Reach. It was wet.",
            "A heron came by. She stabbed the mud and pulled up Verdant Reach.",
        ),
    ],
)
def test_a_myth_is_cut_to_one_run_that_tells_the_making(text, heart):
    shortest, *_, whole = found = excerpts(Tale("myth", "Okami", text, ("Verdant Reach",)))
    assert (shortest, whole) == (heart, text) and all(excerpt in text for excerpt in found)


def test_history_is_told_by_people_with_its_years_and_its_threads():
    snapshot = saltmarch()
    first, second = (plain_chronicle(era_record(snapshot, era)) for era in (1, 2))
    assert first.title == "The War of the Selkin and the Threshers" and re.search("(Fall|Days) of Wrack", second.title)
    selkin = next(paragraph for paragraph in first.text.split("\n\n") if "unbuttoned" in paragraph)
    assert all(words in selkin for words in ("founded Wrack, and Queen Maud ruled there", "turns to sand", "salt pans"))
    assert re.search("(?is)salt pans.*two hundred years.*moved from Highbarley to the Shingle", first.text)
    assert "the Threshers burned the fields and blamed the sea" in first.text
    for words in ("year 300", "had burned the fields", "after Queen Maud", "was swallowed whole", "Wrack sank"):
        assert words in second.text


def test_a_goal_that_names_nothing_follows_its_gods_works():
    text = plain_chronicle(era_record(GAMES["hollow"](), 1)).text
    (noor,) = (paragraph for paragraph in text.split("\n\n") if "words for colours" in paragraph)
    assert "the air was still" in noor


def test_what_was_just_named_is_not_named_again():
    table = Sitting().play(buy(XOCHI, "race", "the Moths"), c.CallRoll(XOCHI, 0))
    table.play(*roll("them to fly", "their wings to be eaten", False), c.EndEra(), *ERA_ROLLS, c.BeginEra())
    assert "the Moths, and their wings were eaten" in table.chronicle.text


def test_a_fall_outweighs_a_quarrel():
    table = Sitting().play(LAND, buy(XOCHI, "race", "the Moths"), c.EndTurn(), buy(XOCHI, "civilization", "Rivet"))
    table.play(c.EndTurn(), c.Challenge(VAEL, OKAMI), c.EndEra(), *ERA_ROLLS, c.DecideFate((2,)), c.BeginEra())
    assert re.fullmatch("The (Fall|Last Days) of Rivet", table.chronicle.title)


@pytest.mark.parametrize("tone", tone_names())
def test_no_stock_phrase_comes_twice(tone):
    stock = tomllib.loads(shipped("data", "tones.toml").read_text("utf-8"))
    phrases = [phrase for name in ("mythic", tone) for listed in stock[name].values() for phrase in listed]
    pieces = {piece.strip(" ,.:").casefold() for phrase in phrases for piece in re.split(r"{\w+}", phrase)}
    games = [Sitting().play(*EVENTFUL).game.snapshot, *(game() for game in GAMES.values())]
    for text in (plain_chronicle(era_record(g, era), tone).text for g in games for era in g.state.closed_eras):
        counts = Counter({piece: text.casefold().count(piece) for piece in pieces if len(piece.split()) > 2})
        assert counts.most_common(1)[0][1] == 1, counts.most_common(1)


def test_names_stay_text_and_an_empty_era_is_told():
    table = Sitting(world="{world} $x", rules="creation").play(buy(OKAMI, "land", "{0} <b>"), c.EndEra())
    assert "{0} <b>" in table.chronicle.text and "{world} $x" in table.chronicle.text
    assert table.play(c.EndGame()).chronicle.era == 2 and len(table.chronicle.text.split()) > 20
