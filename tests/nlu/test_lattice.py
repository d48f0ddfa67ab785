"""The grammar from left to right must allow what the matcher reads, or hearing could not be steered to it."""

import pytest

from companion.nlu import Context, Lexicon, starts
from companion.rules.commands import Create, Maker
from tests.games import new_game, play


@pytest.fixture(scope="module")
def lexicon():
    game = new_game()
    play(game, Create(Maker("god", 0), "race", ("the Reedfolk",)))
    return Lexicon(game.snapshot)


def allows(place, rest):
    """A star stands for free words."""
    if not rest:
        return place.may_end
    if rest.startswith(" *"):
        return any(allows(place.after(way), rest[2:]) for _, way in place.gaps)
    return any(allows(place.after(w.way), rest[len(w.spelt) :]) for w in place.words if rest.startswith(w.spelt))


@pytest.mark.parametrize(
    "line",
    [
        "Scribe Okami creates a heavenly body called *",
        "Okay Scribe um so chee curses the Reedfolk for twenty five points please",
        "Scribe award Ana 3 points for creation myth",
        "Scribe Vael's shadow creates *",
        "Scribe the GM tells the era",
        "Scribe Xochi meddles with Brindle re-roll the shadow die",
    ],
)
def test_a_command_can_be_followed_word_by_word(lexicon, line):
    assert allows(*starts(Context(lexicon), called=True), f" {line}")


@pytest.mark.parametrize("line", ["Okami rests", "Scribe Gandalf rests", "Scribe Okami creates", "Scribe * joins"])
def test_what_is_no_command_or_could_be_anything_leads_nowhere(lexicon, line):
    assert not allows(*starts(Context(lexicon), called=True), f" {line}")


def test_only_the_awaited_reply_needs_no_wake_word(lexicon):
    [start] = starts(Context(lexicon, awaited=frozenset({"dice"})), called=False)
    assert allows(start, " God five shadow 3")
    assert not allows(start, " My god wants *")
    assert not allows(start, " undo")
