from companion.advisor.scheduler import reminder, resolve, suggestions_line
from companion.requests import Accept, Dismiss
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.store.entries import Undone
from tests.advisor.tables import HANG, LAND, Sitting, buy, myth
from tests.games import OKAMI, XOCHI


def answer(table, request):
    return resolve(table.game.snapshot, request)


def grants(table, request):
    return [(grant.god, grant.award, grant.points) for grant in answer(table, request).grants]


def two_myths():
    return Sitting().play(LAND, myth(), buy(XOCHI, "plant"), myth("I spat, and it grew.", XOCHI))


def test_the_line_is_one_breath_long():
    table = Sitting().play(LAND, myth("I tore out my heart for them."))
    line = "Suggested for Okami (plain): creation myth 2 and sacrifice 10."
    assert (
        table.told[0].text == line and suggestions_line(table.game.snapshot) == f'{line} Say "accept the suggestions".'
    )
    assert not table.game.snapshot.state.awards


def test_an_award_by_hand_ends_the_waiting_of_that_myths_suggestions_alone():
    table = two_myths().play(c.GiveAwards((c.Grant(OKAMI, "creation myth", 4),)))
    assert table.offers == [("creation myth", 2, "plain")] and "Okami" not in reminder(table.game.snapshot)
    assert len(table.write(Undone()).offers) == 3


def test_accepting_takes_one_myth_at_a_time():
    table = two_myths()
    assert grants(table, Accept()) == [(XOCHI, "creation myth", 2)]
    assert grants(table, Accept(god=OKAMI)) == [(OKAMI, "creation myth", 2), (OKAMI, "sacrifice", 5)]
    assert grants(table, Accept("sacrifice", 4)) == [(OKAMI, "sacrifice", 4)]
    assert grants(table, Accept("creation myth", passage=0)) == [(OKAMI, "creation myth", 2)]
    assert "to take Xochi's" in suggestions_line(table.game.snapshot)
    table.play(answer(table, Accept())).play(answer(table, Dismiss("sacrifice")))
    assert grants(table, Accept()) == [(OKAMI, "creation myth", 2)]


def test_some_can_be_taken_left_or_changed_in_one_request():
    table = Sitting().play(LAND, myth())
    assert grants(table, Accept(only=("sacrifice",))) == [(OKAMI, "sacrifice", 5)]
    assert grants(table, Accept(amounts=(("sacrifice", 9), ("god story", 1)))) == [
        (OKAMI, "creation myth", 2),
        (OKAMI, "sacrifice", 9),
        (OKAMI, "god story", 1),
    ]
    assert answer(table, Dismiss(without=("sacrifice",))) == c.DismissSuggestions(((0, "creation myth"),))
    state = table.play(*answer(table, Accept(without=("sacrifice",)))).game.snapshot.state
    assert [award.kind for award in state.awards] == ["creation myth"] and not table.offers


def test_refusals_say_what_would_work():
    table = two_myths()
    assert "what do you suggest" in answer(table, Accept("slaying")).text
    assert "creation myth or sacrifice" in answer(table, Accept(points=4, god=OKAMI)).text
    assert "3 to 15" in decide(table.game.snapshot.state, answer(table, Accept("sacrifice", 40))).text
    assert answer(Sitting(), Dismiss()).tone == "refused"
    assert "Shadows" in answer(Sitting(rules="shadows"), Accept()).text


def test_they_can_be_accepted_for_their_own_turn():
    table = Sitting().play(LAND, myth(), c.EndTurn())
    assert "Okami" in reminder(table.game.snapshot) and "5" not in reminder(table.game.snapshot)
    table.play(answer(table, Accept()))
    assert table.game.snapshot.state.gods[OKAMI].points == 177 and reminder(table.game.snapshot) == ""


def test_one_that_the_rules_no_longer_allow_does_not_block_the_rest():
    table = Sitting().play(myth("I slew a rat. I have always hated rats."), c.EndTurn())
    assert "no longer allow" in suggestions_line(table.game.snapshot)
    assert grants(table, Accept()) == [(OKAMI, "god story", 2)]
    table.play(answer(table, Accept()))
    assert "dismiss the slaying" in answer(table, Accept()).text and reminder(table.game.snapshot) == ""


def test_with_no_gm_accepting_opens_a_vote():
    table = Sitting(gm=False).play(LAND, myth())
    table.play(answer(table, Accept()), myth("I sold my soul.", XOCHI))
    assert table.game.snapshot.state.vote and table.offers[-1] == ("sacrifice", 15, "plain")


def test_the_plain_ones_can_be_accepted_while_the_model_thinks(server):
    server.replies = [HANG]
    table = Sitting(two_myths().game, "m").play(myth("I sold my soul.", XOCHI))
    assert grants(table, Accept()) == [(XOCHI, "creation myth", 2), (XOCHI, "sacrifice", 15)]
    assert table.advice.busy and not table.play(answer(table, Accept())).advice.busy
