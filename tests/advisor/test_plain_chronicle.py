import re
import string
import tomllib

import pytest

from benchmarks.chronicles.eras import saltmarch
from companion.advisor.chronicle.deeds import Tale
from companion.advisor.chronicle.excerpts import best_passage, fluent
from companion.advisor.chronicle.plain import MOST_WORDS, plain_chronicle
from companion.advisor.chronicle.record import era_record
from companion.advisor.chronicle.tones import plain_tone, tone_names
from companion.rules import commands as c
from companion.rules.history import NewEntry, Party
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
    for title, text, facts, _ in versions:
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

    for tone in tones.values():
        for occasion, phrases in tone.items():
            usual = slots(tones["mythic"][occasion])
            needed = set.intersection(*usual) & {"wish", "outcome", "words", "name"}
            allowed = set.union(*usual) | {"world", "nth"}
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
    assert len(text.split()) <= MOST_WORDS * 1.1


@pytest.mark.parametrize(
    ("text", "heart"),
    [
        (  # from its beginning, if that reaches the thing made
            "Okami trapped a whale and flayed it. The skin is Verdant Reach. Nobody goes there, or wants to, or will.",
            "Okami trapped a whale and flayed it. The skin is Verdant Reach.",
        ),
        (  # past an aside to the table
            "Hang on, is it my turn? Okami trapped a whale, and its skin is Verdant Reach.",
            "Okami trapped a whale, and its skin is Verdant Reach.",
        ),
        (  # never without what takes it back
            "Okami drew a knife and cut off a hand. Except that was a lie. The sea is as wide as it ever was before.",
            "Okami drew a knife and cut off a hand. Except that was a lie.",
        ),
        ("and then " * 3 + "the sea rose " * 50, "The sea rose the sea rose…"),
    ],
)
def test_a_myth_is_cut_to_one_run_that_tells_the_making(text, heart):
    assert best_passage(Tale("myth", "Okami", text, ("Verdant Reach",)), 12) == heart


def test_hesitations_are_left_out():
    assert fluent("Okay, um, she, um, she hummed, uh, to the umber sea.") == "she hummed to the umber sea."


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_an_era_is_told_in_order_with_its_history():
    snapshot = saltmarch()
    first, second = (plain_chronicle(era_record(snapshot, era)) for era in (1, 2))
    assert first.title == "The War of the Selkin and the Threshers"
    assert in_order(
        first.text, "ground his own teeth", "always late summer", "unbuttoned", "Wrack, and Queen Maud ruled there",
        "turns to sand", "over the salt pans", "wo hundred years", "moved from Highbarley to the Shingle",
        "the Threshers burned the fields and blamed the sea", "Smoke hangs",
    )  # fmt: skip
    assert in_order(
        second.text, "year 300", "had burned the fields", "swallowed whole", "after Queen Maud", "Wrack sank"
    )


def test_the_gms_telling_is_whole_however_long_and_crowded_the_era():
    telling = " ".join(f"In the year {n} the sea rose." for n in range(150)) + " And it looked at them."
    table = Sitting().play(LAND, myth(), *AN_ERA[1:-1], c.Tell("telling", text=telling), c.BeginEra())
    assert telling in table.chronicle.text and "I cut off my left hand" in table.chronicle.text


def test_history_taken_down_from_a_telling_is_not_told_twice():
    hask, slag = NewEntry("Hask", "person"), NewEntry("the Slag", "region", description="a plain of black glass")
    table = Sitting().play(*AN_ERA[:-1], c.Tell("telling", text="Hask seizes the Slag."))
    table.play(c.Record((c.Relate("rules", (hask,), (slag,)), c.Fall((NewEntry("Durn", "person"),), "killed", hask))))
    assert "“Hask seizes the Slag.” Hask killed Durn. " in table.play(c.BeginEra()).chronicle.text.replace("\n\n", " ")


def test_the_dead_come_back_and_a_mistaken_death_is_struck_out_even_later():
    tobin = (Party("thing", 0),)
    table = Sitting(rules="creation").play(c.Fall((NewEntry("Tobin", "person"),)), c.Rise(tobin), c.EndEra())
    assert "That was the end of Tobin. Tobin came back." in table.chronicle.text
    assert "Tobin" in table.play(c.Fall(tobin), c.EndEra()).chronicle.text
    assert "Tobin" not in table.play(c.Rise(tobin, mistaken=True)).chronicle.text


def test_minor_purchases_are_gathered_in_one_sentence():
    table = Sitting(rules="creation").play(buy(OKAMI, "plant", "Fern"), buy(XOCHI, "land", "Mire"), c.EndTurn())
    table.play(buy(OKAMI, "animal", "Eels"), buy(VAEL, "plant", count=3), c.EndEra())
    assert "Xochi made Mire. From Okami came Fern and Eels; and from Vael, three plants." in table.chronicle.text


def test_no_noun_of_the_tables_is_inflected_and_no_name_merely_appears():
    table = Sitting(rules="creation").play(buy(OKAMI, "heavenly body", "Little Sorrow", count=2, noun="moons"))
    table.play(
        c.Relate("rules", (NewEntry("Tobin", "person"),), (NewEntry("Spout", "settlement", "towns"),)), c.EndEra()
    )
    assert "Okami set Little Sorrow and one more in the sky. Tobin came to rule Spout. " in table.chronicle.text


@pytest.mark.parametrize(
    ("lost", "won", "told"),
    [
        ("the Moths to sing", "them to be struck dumb", "the Moths were struck dumb"),
        ("the first rain to fall", "it never to stop", "the first rain never stopped"),
        ("the Moths to sing", "it to burn", "wanted it to burn, and"),
        ("the owls to befriend the Moths", "them to starve", "wanted them to starve, and"),
        ("peace", "a road to the sea", ": a road to the sea."),
        ("peace", "my temples turned into halls", ": Okami's temples turned into halls."),
        ("peace", "The Hunger wants the Moths to starve", "the Moths starved"),
    ],
)
def test_a_goal_of_any_shape_is_told_and_its_pronoun_named_only_when_it_can_mean_one_thing(lost, won, told):
    table = Sitting().play(buy(OKAMI, "race", "the Moths"), c.CallRoll(OKAMI), *roll(lost, won, False), c.EndGame())
    assert told in table.chronicle.text


def test_a_fall_outweighs_a_quarrel():
    table = Sitting().play(LAND, buy(XOCHI, "race", "the Moths"), c.EndTurn(), buy(XOCHI, "civilization", "Rivet"))
    table.play(c.EndTurn(), c.Challenge(VAEL, OKAMI), c.EndEra(), *ERA_ROLLS, c.DecideFate((2,)), c.BeginEra())
    assert re.fullmatch("The (Fall|Last Days) of Rivet", table.chronicle.title)


def test_names_stay_text_and_an_empty_era_is_told():
    table = Sitting(world="{world} $x", rules="creation").play(buy(OKAMI, "land", "{0} <b>"), c.EndEra())
    assert "{0} <b>" in table.chronicle.text and "{world} $x" in table.chronicle.text
    assert table.play(c.EndGame()).chronicle.era == 2 and len(table.chronicle.text.split()) > 20
