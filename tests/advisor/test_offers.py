from companion.advisor.scheduler import reminder, resolve, suggestions_line
from companion.requests import Accept, Dismiss
from companion.rules import commands as c
from companion.rules.decide import decide
from tests.advisor.tables import HANG, LAND, Sitting, buy, myth
from tests.games import OKAMI, XOCHI


def answer(table, request):
    return resolve(table.game.snapshot, request)


def grants(table, request):
    return [(grant.god, grant.award, grant.points) for grant in answer(table, request).grants]


def two_myths():
    return Sitting().play(LAND, myth(), buy(XOCHI, "plant"), myth("I spat, and it grew.", XOCHI))


def test_the_line_gives_amount_quotation_guide_cost_and_source():
    table = Sitting().play(myth("I tore out my heart for them."))
    assert suggestions_line(table.game.snapshot) == (
        "Suggested for Okami (plain): sacrifice 10 for “I tore out my heart for them” (guide 10: its heart, or its one "
        'weapon; costs penalty 5 or a rest). Say "accept the suggestions".'
    )
    assert not table.game.snapshot.state.awards


def test_accepting_takes_one_myth_at_a_time():
    table = two_myths()
    assert grants(table, Accept()) == [(XOCHI, "creation myth", 2)]
    assert grants(table, Accept(god=OKAMI)) == [(OKAMI, "creation myth", 2), (OKAMI, "sacrifice", 5)]
    assert grants(table, Accept("sacrifice", 4)) == [(OKAMI, "sacrifice", 4)]
    assert grants(table, Accept("creation myth", passage=0)) == [(OKAMI, "creation myth", 2)]
    assert "to take Xochi's" in suggestions_line(table.game.snapshot)
    table.play(answer(table, Accept())).play(answer(table, Dismiss("sacrifice")))
    assert grants(table, Accept()) == [(OKAMI, "creation myth", 2)]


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


def test_an_older_myth_is_not_paid_while_the_latest_is_with_the_model(server):
    server.replies = [HANG]
    table = Sitting(two_myths().game, "m").play(myth("I sold my soul.", XOCHI))
    assert "on their way" in answer(table, Accept()).text
    assert grants(table, Accept("sacrifice", god=OKAMI)) == [(OKAMI, "sacrifice", 5)]
    table.advice.close()


def test_one_sentence_that_earns_twice_is_read_out_once():
    line = suggestions_line(Sitting().play(LAND, myth("I tore out my heart for it.")).game.snapshot)
    assert line.count("I tore out") == 1 and "sacrifice 10 for the same words" in line
