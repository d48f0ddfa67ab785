"""Taking back and correcting any step of the history."""

from random import Random

import pytest

from companion.advisor.chronicle.record import era_record
from companion.requests import TakeBack, Undo
from companion.rules import commands as c
from companion.session.clerk import Clerk
from companion.store.game import Game, header_for
from companion.store.snapshot import opening
from companion.store.status import status_of
from tests.rules.chance import any_setup, play_at_random
from tests.rules.invariants import check_books, check_meddlers, check_pieces, check_turns
from tests.rules.playing import END, GOALS, Evening, award, buy

ASIDE = c.Describe(2, "appearance", "tall")


def take_back(game, at):
    return Clerk(game, None).carry_out([TakeBack(at, game.snapshot.steps[at].entries[0])]).reply


def standing(game):
    """All that the table can see of a game, whatever ids it has used up."""
    state, status = game.snapshot.state, status_of(game.snapshot)
    return {
        **status,
        "gods": [god | {"meddlers": sorted(god["meddlers"])} for god in status["gods"]],
        "things_now": [(t.name, t.fate, t.defeated, t.bearer, t.description, t.flaw, t.pin) for t in state.world()],
        "ties": {(r.kind, r.subject, r.object) for r in state.relations if not (r.until or r.withdrawn)},
        "gods_now": [(god.reward, god.presence, god.portfolio, god.go(state.turn).rested) for god in state.gods],
        "others": (state.vote, state.year, len(state.fights), [p.dismissed for p in state.passages if p.text]),
        "aims": [(roll.thing, roll.prophet, roll.meddlings) for roll in state.rolls],
    }


LAND, RACE = buy(0, "land", "Reach"), buy(1, "race", "Reedfolk")
BEASTS = [
    buy(0, "hero", "Aru", override=True),
    buy(1, "monster", "Wyrm", price=8, override=True),
    buy(2, "artefact", "Blade", price=3),
    END,
]
THROWN = [LAND, c.CallRoll(1, 0), GOALS, c.Throw(2, 5)]
FORETOLD = [c.Prophesy(0, 0, "Winter"), GOALS, c.Throw(5, 2)]
LIVES = c.Relate("lives in", (c.Party("thing", 1),), (c.Party("thing", 0),))
CASES = {
    "purchase": ([], LAND),
    "rest": ([], c.Rest(0)),
    "award": ([], award(0, "sacrifice", 15)),
    "deity": ([], award(0, "new deity", 3, deity="Ren")),
    "award in place of another": ([award(0, "sacrifice", 15)], award(0, "sacrifice", 3)),
    "waiver": ([award(0, "sacrifice", 15)], c.Soften()),
    "reward": ([], c.Reward(0, 2)),
    "balance": ([], c.CorrectBalance(0, 150, reason="a slip")),
    "price": (BEASTS, c.CorrectPrice(1, 12, "a slip")),
    "myth": ([], c.Tell("myth", 0, text="I sang.")),
    "rewording": ([c.Tell("myth", 0, text="I sang.")], c.Reword(0, "I wept.")),
    "dismissal": ([c.Tell("myth", 0, text="I sang.")], c.DismissSuggestions(((0, "sacrifice"),))),
    "name": ([LAND], c.Rename("thing", 0, "Farshore")),
    "absence": ([], c.SetPresence(0, "away")),
    "gift": (BEASTS, c.Hand(2, 0)),
    "fight": (BEASTS, c.Challenge(0, 1)),
    "fate": ([*BEASTS, c.Hand(2, 1), c.Attack(0, (1,))], c.DecideFate((1,))),
    "call": ([LAND], c.CallRoll(1, 0, destroy=True)),
    "goals": (THROWN[:2], GOALS),
    "help": (THROWN[:3], c.Help((0,), "god")),
    "dice": (THROWN[:3], THROWN[3]),
    "meddling": (THROWN, c.Meddle(0, 1, "shadow")),
    "twisting": (THROWN, c.SettleRoll()),
    "die": ([*THROWN, c.SettleRoll()], c.CorrectDie(0, "god", 6)),
    "prophecy": (FORETOLD, c.SettleRoll()),
    "prophecy come true": ([*FORETOLD, c.SettleRoll()], c.CloseProphecy(0, True)),
    "vote": ([c.Propose("whether the sea is salt")], c.CastVotes((0,))),
    "relation": ([LAND, RACE], LIVES),
    "end of a relation": ([LAND, RACE, LIVES], c.Unrelate(("lives in",), c.Party("thing", 1))),
    "description": ([LAND], c.DescribeThing(0, "all reeds")),
    "drag": ([LAND], c.Pin(0, (3, 4))),
    "years": ([], c.PassYears(800)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_game_is_as_if_the_step_had_not_been_played(case):
    earlier, step = CASES[case]
    game = Evening().play(*earlier, step, ASIDE).game
    played = standing(game)
    assert take_back(game, len(earlier)).tone == "done"
    assert standing(game) == standing(Evening().play(*earlier, ASIDE).game) != played
    assert take_back(game, len(earlier)).tone == "refused"
    Clerk(game, None).carry_out([Undo()])
    assert standing(game) == played


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ([RACE, ASIDE, buy(0, "curse", price=10, target=0), END, c.Rest(0)], "curse"),
        ([END, LAND, ASIDE], "Reach"),
        ([c.CallRoll(1), ASIDE, GOALS, c.Throw(1, 2)], "light"),
        ([c.Rest(0), ASIDE, END, LAND], "Turn 1 ends"),
    ],
)
def test_a_refusal_names_the_step_that_depends_on_it(steps, named):
    game = Evening().play(*steps).game
    before, reply = game.snapshot, take_back(game, 0)
    assert (reply.tone, game.snapshot) == ("refused", before) and named in reply.text


def test_the_end_of_a_turn_goes_once_all_after_it_has():
    table = Evening().play(END, LAND, RACE)
    assert [take_back(table.game, at).tone for at in (1, 2, 0)] == ["done"] * 3
    assert (table.state.turn, table.points) == (1, [200] * 3)


def test_the_roll_that_a_purchase_settled_stays_settled():
    table = Evening().play(*THROWN, RACE, ASIDE)
    take_back(table.game, len(THROWN))
    assert table.roll.settled and table.thing("Reach").twisted and not table.thing("Reedfolk")


def test_a_corrected_die_changes_what_became_of_the_thing():
    table = Evening().play(LAND, RACE, LIVES, c.CallRoll(1, 0, destroy=True), GOALS, c.Throw(6, 1), END)
    assert not table.thing("Reach").standing
    table.play(c.CorrectDie(0, "shadow", 6))
    assert table.thing("Reach").standing and not table.state.relations[0].until
    assert not table.play(c.CorrectDie(0, "shadow", 2)).thing("Reach").standing


def test_an_open_myth_stays_open_and_keeps_its_subject():
    table = Evening().play(RACE, LAND, c.Tell("myth", 0), c.Dictate("I sang."))
    assert [take_back(table.game, at).tone for at in (1, 0)] == ["refused", "done"]
    assert table.state.open_passage.text == "I sang." and not table.thing("Reedfolk")


@pytest.mark.parametrize("seed", range(12))
def test_the_books_balance_whatever_is_taken_back_from_a_random_game(seed):
    rng = Random(seed)
    game, done = Game(opening(header_for(any_setup(rng)))), 0
    clerk = Clerk(game, None)
    for round in range(40):
        steps = play_at_random(game, rng.random(), game.snapshot.entry + 5).steps
        if steps:
            at = rng.randrange(max(0, len(steps) - (8 if round % 3 else 100)), len(steps))
            done += clerk.carry_out([TakeBack(at, steps[at].entries[0])]).reply.tone == "done"
        for check in (check_books, check_meddlers, check_pieces, check_turns):
            check(game.snapshot.state)
    assert done > 5


def test_a_chronicle_leaves_out_what_was_taken_back():
    table = Evening(rules="creation").play(*BEASTS, c.Attack(2, (1,)), c.DecideFate((1,)), ASIDE)
    assert [take_back(table.game, at).tone for at in (5, 4)] == ["done"] * 2
    never = Evening(rules="creation").play(*BEASTS, ASIDE)
    assert len({era_record(each.play(c.EndEra()).game.snapshot, 1).deeds for each in (table, never)}) == 1
