import pytest

from companion.moment import Moment, Reply
from companion.screen.unheard import Unheard
from tests.games import new_game

ASKED = Reply('Did you mean "Okami rests"?', "question", "Okami nests", guess="Okami rests")


@pytest.mark.parametrize("lapsed", [True, False])
def test_a_guess_waits_for_the_gm_unless_the_table_answers_it(lapsed):
    snapshot, unheard = new_game().snapshot, Unheard()
    unheard.follow(Moment(snapshot, (ASKED,), 1, ASKED.text))
    if lapsed:
        unheard.follow(Moment(snapshot, (ASKED,), 1))
    unheard.follow(Moment(snapshot, (ASKED, Reply("Done.")), 2))
    assert [card["guess"] for card in unheard.waiting()] == ["Okami rests"] * lapsed
