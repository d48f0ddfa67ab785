"""Whose step a correction means, secrets, and the offers of a story's facts. Orders are given as they are read."""

import pytest

from companion import requests as r
from companion.export import publish
from companion.lore import offers
from companion.lore.codex import codex_of
from companion.lore.sequel.inheriting import inherit
from companion.rules import commands as c
from companion.rules.history import NewEntry
from companion.rules.setup import Seat, Setup
from companion.session.clerk import Clerk
from companion.store import entries as j
from companion.store.advice import era_basis
from companion.store.game import SavedGame, create_game, header_for
from companion.store.secrets import without_secrets
from companion.store.snapshot import opening
from tests.games import OKAMI, VAEL, XOCHI, setup
from tests.rules.playing import GOALS, award, buy

HOLD, HASK, BRAKKA = NewEntry("Grudgehold", "settlement"), NewEntry("Hask", "person"), NewEntry("Brakka", "person")
ORCS, SULL = NewEntry("the Orcs", "group"), NewEntry("the Sull", "group")
ZEBRA = NewEntry("Zebra", "person")
STORY = "Brakka killed Hask and took Grudgehold, and the Orcs fell on the Sull."
FACTS = [
    c.Enter((BRAKKA,)),
    c.Fall((HASK,), by=BRAKKA),
    c.Relate("rules", (BRAKKA,), (HOLD,)),
    c.Relate("at war with", (ORCS,), (SULL,)),
]


class Desk:
    def __init__(self, game):
        self.game, self.clerk = game, Clerk(game, None)

    def __call__(self, *orders, by="gm"):
        """The reply to the last order."""
        return [self.clerk.carry_out([order], beside=by == "page", by=by).reply for order in orders][-1]

    @property
    def state(self):
        return self.game.snapshot.state

    def ask(self, aspect, name, past=False):
        return self(r.Ask("about", text=name, aspect=aspect, past=past)).text


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(offers, "facts_of", lambda text, snapshot: FACTS if text == STORY else [])
    create_game(tmp_path / "game", setup())
    with SavedGame(tmp_path / "game") as game:
        desk = Desk(game)
        desk(c.Relate("rules", (HASK,), (HOLD,)))
        yield desk


@pytest.mark.parametrize("teller", ["0", ""])
def test_make_it_five_from_the_page_means_the_gms_award_and_leaves_the_myth_open(desk, teller):
    desk(award(XOCHI, "god story", 3), by="page")
    desk(buy(OKAMI, "monster", "Gloam", price=9, with_myth=True), c.Dictate("I sneezed."), by=teller)
    assert desk(r.Amend(points=5), r.Amend(god=VAEL), by="page").tone == "done"
    assert ([desk.state.coming(god) for god in desk.state.gods], desk.state.things[-1].cost) == ([0, 0, 5], 9)
    assert (desk.state.open_passage.god, desk.state.open_passage.text) == (OKAMI, "I sneezed.")


def test_a_player_corrects_their_own_purchase_though_others_have_moved(desk):
    desk(buy(OKAMI, "monster", "Gloam", price=9), c.Tell("myth", OKAMI, text="I sneezed."), by="0")
    desk(buy(XOCHI, "monster", "Wyrm", price=7), by="1")
    assert "Okami has 195" in desk(r.Amend(points=5), by="0").text
    assert [thing.cost for thing in desk.state.world()] == [5, 7]
    assert desk(r.Amend(points=5), by="2").tone == "refused"


def test_an_open_myth_changes_its_teller_and_goes_on(desk):
    desk(c.Tell("myth", OKAMI), c.Dictate("I sneezed."), r.Amend(god=XOCHI), c.Dictate("Twice."), c.Done(), by="0")
    assert (desk.state.passages[-1].god, desk.state.passages[-1].text) == (XOCHI, "I sneezed. Twice.")


def test_a_correction_that_changes_nothing_does_not_sound_like_success(desk):
    assert desk(r.Amend(points=5)).tone == "refused"


SECRETS = {
    "note": [c.Tell("note", thing=0, text="He keeps a zebra.", secret=True)],
    "dictated": [c.Tell("note", thing=0, secret=True), c.Dictate("He keeps a zebra."), c.Done()],
    "entry": [c.Record((c.Enter((ZEBRA,), "striped"),), secret=True)],
    "ruler": [c.Record((c.Relate("rules", (ZEBRA,), (HOLD,)),), secret=True)],
    "fate": [c.Record((c.Fall((HASK,), "eaten by a zebra"),), secret=True)],
    "description, afterwards": [c.DescribeThing(0, "a zebra in disguise"), r.KeepSecret()],
    "relation, afterwards": [c.Relate("rules", (ZEBRA,), (HOLD,), "as a zebra may"), r.KeepSecret()],
}


@pytest.mark.parametrize("orders", SECRETS.values(), ids=SECRETS)
def test_a_secret_is_the_gms_alone_until_it_is_revealed(desk, orders, tmp_path):
    def has_it(gm):
        publish(desk.game.folder, out := tmp_path / f"{gm}-{desk.game.snapshot.entry}.json", gm=gm)
        return "zebra" in (out.read_text("utf-8") + repr(codex_of(desk.game.snapshot, gm=gm).tables)).lower()

    replies = [desk(*orders), desk(r.Undo()), desk(r.Redo())]
    replies += [desk(r.Ask("about", text="Hask")), desk(r.Ask("recap")), desk(r.Ask("era"))]
    assert "zebra" not in repr(replies).lower()
    assert (has_it(gm=False), has_it(gm=True)) == (False, True)
    assert desk.ask("ruler", "Grudgehold") == "Hask rules Grudgehold."

    sequel = opening(header_for(inherit(Setup((Seat("Ixa"),)), desk.game.folder)))
    assert ["zebra" in repr(codex_of(sequel, gm=gm).tables).lower() for gm in (False, True)] == [False, True]

    assert "zebra" in desk(r.Reveal()).text.lower()
    assert has_it(gm=False)
    assert without_secrets(desk.game.snapshot).steps == desk.game.snapshot.steps


def test_a_public_deed_does_not_give_away_the_secret_that_it_ends(desk):
    desk(*SECRETS["ruler"])
    assert "Zebra" not in desk(c.Relate("rules", (BRAKKA,), (HOLD,))).text
    assert desk.ask("ruler", "Grudgehold", past=True).startswith("Hask ruled")


def test_a_story_offers_its_facts_and_adds_none_unasked(desk):
    reply = desk(c.Tell("note", text=STORY))
    assert "Hask was slain by Brakka; Brakka rules Grudgehold" in reply.text
    assert (reply.tone, desk.state.thing_named("Brakka")) == ("done", None)
    assert desk(r.TakeFacts()).tone == "done"
    assert desk.ask("ruler", "Grudgehold") == "Brakka rules Grudgehold."
    assert desk(r.TakeFacts()).tone == "refused"
    assert "Shall I add that?" in desk(r.Undo(), r.Ask("offers")).text


@pytest.mark.parametrize(
    ("answer", "known"),
    [
        (r.TakeFacts(without=("the war",)), (True, False)),
        (r.TakeFacts(only=("the war",)), (False, True)),
        (r.TakeFacts(without=("Brakka",)), (False, True)),
        (r.TakeFacts(only=("Hask's death",)), (True, False)),
        (r.TakeFacts(source=("passage", 0), ticked=("the Orcs are at war with the Sull",)), (False, True)),
        (r.TakeFacts(declined=True), (False, False)),
    ],
)
def test_the_table_picks_among_the_facts_and_is_not_asked_again(desk, answer, known):
    assert desk(c.Tell("note", text=STORY), answer).tone == "done"
    assert (not desk.state.thing_named("Hask").standing, bool(desk.state.thing_named("the Sull"))) == known
    assert desk(r.Ask("offers")).text == "Nothing is on offer."


def test_words_that_fit_no_fact_add_nothing(desk):
    assert desk(c.Tell("note", text=STORY), r.TakeFacts(without=("the zebra",))).tone == "refused"


def test_a_settled_roll_offers_its_winning_goal_and_a_secret_offers_nothing(desk):
    assert "Shall I" not in desk(c.Tell("note", text=STORY, secret=True)).text
    assert "Shall I" in desk(c.CallRoll(VAEL), c.StateGoals(STORY, "dark"), c.Throw(6, 1), c.SettleRoll()).text


def end_the_era(desk):
    desk(c.EndEra(), *[GOALS, c.Throw(6, 1), c.SettleRoll()] * 3)
    return desk(c.BeginEra())


def test_an_era_ends_with_at_most_three_questions(desk):
    kings = [NewEntry(f"King {name}", "person") for name in "ABCD"]
    desk(*(c.Relate("rules", (king,), (NewEntry(f"{king.name}'s town", "settlement"),)) for king in kings))
    desk(c.Fall((HASK, *kings)))
    text = end_the_era(desk).text
    assert ("Who rules Grudgehold, now that Hask is gone?" in text, text.count("?")) == (True, 3)


def test_a_stale_chronicle_has_the_new_name_and_not_the_myth_that_was_taken_back(desk):
    desk(buy(OKAMI, "plant", "Fern"), c.Tell("myth", OKAMI, text="I combed my zebra, and it took root."))
    end_the_era(desk)
    text = "Hask held Grudgehold. Okami said: I combed my zebra, and it took root."
    desk.game.write(j.Chronicle(1, "Of Hask", text, "plain", era_basis(desk.state, 1), edited=True))
    desk(c.Rename("thing", 0, "Durn"), c.WithdrawMyth())
    chronicle = codex_of(desk.game.snapshot).chronicles[1]
    assert (chronicle.title, chronicle.text) == ("Of Durn", "Durn held Grudgehold.")


def test_answers_follow_parts_capitals_and_the_past(desk):
    realm, east = NewEntry("the Marches", "group"), NewEntry("Kharad", "region")
    desk(c.Relate("capital of", (NewEntry("Spout", "settlement"),), (realm,)), c.Relate("rules", (BRAKKA,), (realm,)))
    desk(c.Relate("part of", (HOLD,), (east,)), c.Relate("lives in", (ORCS,), (HOLD,)))
    desk(c.Relate("lives in", (SULL,), (HOLD,)), c.Relate("in the east of", (SULL,), (east,)))
    assert "Brakka rules the Marches" in desk.ask("ruler", "Spout")
    assert all(x in desk.ask("dwellers", "Kharad") for x in ("Orcs live in Grudgehold", "in the east of Kharad"))
    assert desk.ask("home", "the Sull", past=True).startswith("The Sull lived in Grudgehold")


def test_the_timeline_keeps_a_death_that_is_over(desk):
    assert desk(c.Fall((HASK,)), r.Ask("about", text="Hask", aspect="alive")).text == "No: Hask died."
    assert "Hask died. Hask came back." in desk(c.Rise((HASK,)), r.Ask("era")).text


def test_the_recap_does_not_say_what_a_later_story_has_outdated(desk):
    assert "Hask rules" in desk(r.Ask("recap")).text
    desk(c.CallRoll(VAEL), c.StateGoals(STORY, "dark"), c.Throw(6, 1), c.SettleRoll())
    assert "Hask rules" not in desk(r.Ask("recap")).text


@pytest.mark.parametrize(
    ("question", "rule"),
    [
        ("can I make an underworld and a monster in the same turn?", "C9"),
        ("what happens if I attack Xochi?", "C28"),
        ("who wins ties on the dice", "S9"),
        ("can I meddle in my own roll", "S12"),
        ("when do the points that I was awarded arrive", "C11"),
        ("do cities cost anything?", "B8"),
    ],
)
def test_a_common_question_of_the_rules_gets_its_ruling(desk, question, rule):
    assert desk(r.Ask("rule", text=question)).text.endswith(f"({rule}).")


def test_it_says_what_it_is_waiting_for(desk):
    assert "what the shadow wants" in desk(c.CallRoll(VAEL), c.StateGoals("light"), r.Ask("waiting")).text


def test_a_refusal_does_not_give_a_secret_away(desk):
    reply = desk(*SECRETS["fate"], c.Relate("hates", (HASK,), (ORCS,)))
    assert (reply.tone, "no longer" in reply.text) == ("refused", False)


def test_a_second_yes_does_not_reach_back_to_an_older_story(desk):
    desk(c.Tell("note", text=STORY), c.Tell("note", text=STORY), r.TakeFacts(declined=True))
    assert desk(r.TakeFacts()).tone == "refused"
    assert desk(r.TakeFacts(source=("passage", 0))).tone == "done"
