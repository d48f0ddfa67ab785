from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import suggestions as benchmark
from companion.advisor.scheduler import resolve
from companion.advisor.suggestions.plain import plain_suggestions
from companion.advisor.suggestions.plain.lines import lines_of
from companion.config.book import load_book
from companion.config.settings import Settings
from companion.requests import Accept
from companion.rules import commands as c
from companion.store.advice import waiting_suggestions
from tests.advisor.tables import LAND, Sitting, buy, myth
from tests.games import OKAMI, VAEL, XOCHI
from training.suggestions.marked import for_development, for_fitting


def test_a_creation_myth_earns_by_its_length():
    lengths = (2, 10, 35, 80)
    offers = [Sitting().play(LAND, myth("The waters rose and fell. " * n)).offers for n in lengths]
    assert offers == [[("creation myth", points, "plain")] for points in (2, 3, 5, 7)]


def test_a_deity_comes_with_its_name_unless_that_is_taken():
    for name, kept in (("Ren", "Ren"), ("Verdant Reach", "")):
        table = Sitting().play(LAND, myth(f"Then a new god called {name} crawled out."))
        assert waiting_suggestions(table.game.snapshot)[-1].suggestion.deity == kept
        table.play(resolve(table.game.snapshot, Accept()))
        assert table.game.snapshot.state.deities[0].name == (kept or "Bramble")


def test_a_real_fight_counts_and_a_challenge_is_not_paid_twice():
    table = Sitting().play(buy(XOCHI, "monster", "the Wyrm", price=12), c.Attack(OKAMI, (0,)))
    assert table.play(myth("It was over by noon.")).offers == [("slaying", 6, "plain")]
    table = Sitting().play(LAND, c.EndTurn(), c.Challenge(XOCHI, OKAMI), myth("I defeated Okami.", XOCHI))
    assert [award for award, *_ in table.offers] == ["god story"]


def test_amounts_follow_the_gms_changes_and_do_not_drift():
    table = Sitting().play(LAND, myth())
    table.play(resolve(table.game.snapshot, Accept("sacrifice", 8)))
    table.play(c.GiveAwards((c.Grant(OKAMI, "creation myth", 4),)))
    for god in (XOCHI, VAEL):
        table.play(buy(god, "plant"), myth("I sawed off my foot and it took root.", god))
        assert table.offers == [("creation myth", 4, "plain"), ("sacrifice", 8, "plain")]
        table.play(resolve(table.game.snapshot, Accept()))


VOCABULARY = "I my he Okami cut off heart slew the giant but doomed god of Ren . , ! “ ” ß İ 龍 ( \\ ’s"
WORDS = st.sampled_from(VOCABULARY.split())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(WORDS | st.text(min_size=1, max_size=5), min_size=1, max_size=60))
def test_any_words_give_amounts_in_range_and_true_quotations(words):
    text = " ".join(" ".join(words).split()) or "x"
    found = plain_suggestions(benchmark.Myth("Okami", text, kind="land").case)
    assert found and all(load_book().awards[s.award].allows(s.points) and s.quote and s.quote in text for s in found)


def test_the_harm_of_a_curse_is_no_flaw():
    text = "I made them badly, and every year floods drown their cities."
    for kind, flawed in (("race", True), ("curse", False)):
        found = plain_suggestions(benchmark.Myth("Okami", text, kind=kind).case)
        assert ("flawed creation" in [suggestion.award for suggestion in found]) == flawed


def test_habits_move_within_a_house_range():
    table = Sitting(awards={"sacrifice": (20, 40)}).play(LAND, myth())
    assert table.offers[-1] == ("sacrifice", 20, "plain")
    table.play(resolve(table.game.snapshot, Accept("sacrifice", 30)), buy(XOCHI, "plant"), myth(god=XOCHI))
    assert table.offers[-1] == ("sacrifice", 30, "plain")


def test_a_long_myths_amount_follows_the_gms_cut():
    table = Sitting().play(LAND, myth("The waters rose and fell. " * 35))
    table.play(resolve(table.game.snapshot, Accept("creation myth", 2)))
    table.play(buy(XOCHI, "plant"), myth("The reeds grew very tall. " * 35, XOCHI))
    assert table.offers == [("creation myth", 2, "plain")]


def test_the_held_out_myths_are_not_fitted_on():
    fitted = {line for each in for_fitting() + for_development() for line in each.lines if len(line.split()) > 9}
    myths = [each for name in benchmark.SETS for each in benchmark.load_myths(name)]
    assert len(myths) >= 120 and not any(fitted.intersection(lines_of(each.text)) for each in myths)


def test_the_evaluation_gives_a_model_no_credit_for_plain_results(server):
    server.replies = [(500, {})]
    model, myths = benchmark.Model(Settings(llm_model="broken")), benchmark.load_myths("spoken")[:3]
    assert benchmark.score(myths, [model(each.case) for each in myths]).wholly_fair == (0, 3)
    assert len(server.requests) == len(model.faults) == 3
