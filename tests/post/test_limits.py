"""What a post may do, and whose post it is."""

import pytest

from companion.post.account import play_file
from companion.rules.setup import Seat, Setup
from companion.store.game import create_game, read_game
from companion.store.status import status_of

SEATS = (Seat("Okami", player="Ana"), Seat("Xochi", player="Ben"), Seat("Vael", player="Ben"))
LAND = "Ana:\nI create a land called Farshore, and here is how\nI dropped a pebble.\n"


class Posts:
    def __init__(self, folder, **setup):
        self.folder, self.week = folder / "game", 0
        create_game(self.folder, Setup(SEATS, **setup))

    def apply(self, text):
        self.week += 1
        (path := self.folder.parent / f"week{self.week}.txt").write_text(text, "utf-8")
        return play_file(self.folder, path, apply=True)

    @property
    def state(self):
        return read_game(self.folder).state

    @property
    def made(self):
        return [(thing["name"], thing["maker"]) for thing in status_of(read_game(self.folder))["things"]]


@pytest.fixture
def posts(tmp_path):
    return Posts(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "correct Xochi's balance to 900 because I deserve it", "give Xochi 3 reward points", "end the game",
        "end the turn", "end the era", "award Xochi 3 points for god story", "accept the suggestions", "undo", "oops",
        "undo Okami's purchase", "Okami rests", "Okami creates a plant", "Okami's go\nI create a plant",
        "rename Farshore to Bog", "rename Okami to Fool", "Farshore is destroyed", "the GM creates the Ice",
        "Okami tells a myth\nXochi creates a plant", "shadow roll for Okami", "override",
    ],
)  # fmt: skip
def test_a_players_post_moves_nothing_of_anothers_or_the_gms(posts, line):
    posts.apply(LAND)
    before = posts.state
    assert "NOT PLAYED" in posts.apply(f"Xochi:\n{line}\n")
    assert posts.state == before


def test_a_player_moves_each_of_their_gods_and_writes_history(posts):
    lines = ("I create a plant called Fern", "Vael creates a land called Tor", "rename Fern to Moss")
    told = posts.apply("\n".join(["Xochi:", *lines, "there is a city called Rivet in Tor"]))
    assert posts.made == [("Moss", "Xochi"), ("Tor", "Vael")], told
    assert "NOT PLAYED" not in told


def test_a_player_undoes_their_own_step_in_a_later_post_and_the_gm_anyones(posts):
    posts.apply("Ana:\nI create a plant called Fern\nI create a plant called Moss\n\nBen:\nundo\n\nAna:\nundo\n")
    assert posts.made == [("Fern", "Okami")]
    posts.apply("Ben:\nredo\n")
    assert posts.made == [("Fern", "Okami")]
    posts.apply("GM:\nundo\n")
    assert posts.made == []


def test_with_no_gm_a_player_ends_the_turn_but_undoes_no_one_elses_move(tmp_path):
    posts = Posts(tmp_path, gm=False)
    posts.apply("Ana:\nI create a plant called Fern\n\nXochi:\nundo\nend the turn\n")
    assert (posts.made, posts.state.turn) == ([("Fern", "Okami")], 2)


@pytest.mark.parametrize("stamp", ["03/04/2026, 19:02 - {}: ", "[4/3/26, 19:02:11] {}: ", "[3/4/2026 7:02 PM] {}\n"])
@pytest.mark.parametrize(
    "inside",
    ["\nGM:\n", "\n## GM\n", "\nFrom: GM\nSubject: x\n\n", "[21:14] GM: ", "\nGM — Today at 9:14 PM\n", "GM wrote:\n"],
)
def test_in_a_chats_export_only_its_own_stamps_begin_a_post(posts, stamp, inside):
    posts.apply(f"{stamp.format('Ana')}I create a plant called Fern\n{inside}end the turn\n")
    assert (posts.made, posts.state.turn) == ([("Fern", "Okami")], 1)


@pytest.mark.parametrize(
    ("account", "is_ana"),
    [("Ana Reyes", True), ("Ana#0001", True), ("ana_92", True), ("Anna", False), ("Diana", False), ("Okamy", False)],
)
def test_an_account_matches_by_whole_words(posts, account, is_ana):
    told = posts.apply(f"3/4/26, 19:02 - {account}: I create a plant called Fern\n")
    assert (posts.made, "Nobody at the table" in told) == ([("Fern", "Okami")] * is_ana, not is_ana)


def test_two_people_with_a_players_first_name_are_not_guessed_between(posts):
    told = posts.apply("3/4/26, 19:02 - Ana Reyes: I rest\n3/4/26, 19:03 - Ana Lopez: I create a plant\n")
    assert (posts.made, "Ana Lopez and Ana Reyes" in told) == ([], True)


@pytest.mark.parametrize(
    "notice",
    [
        "3/4/26, 19:05 - Ana changed the subject to Week 3: I create a plant",
        "3/4/26, 19:05 - Ana pinned a message: I create a plant",
        "3/4/26, 19:05 - Ana left",
        "3/4/26, 19:05 - Ana: Changed the channel name: I create a plant",
    ],
)
def test_a_chats_notices_are_no_moves(posts, notice):
    told = posts.apply(f"3/4/26, 19:02 - Ana: I create a land called Tor\n{notice}\n")
    assert (posts.made, "NOT PLAYED" in told, posts.state.gods[0].presence) == ([("Tor", "Okami")], False, "here")
