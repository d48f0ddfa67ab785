import json
from contextlib import suppress
from random import Random

import msgspec
import pytest

from companion.errors import CompanionError
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party
from companion.store import entries as j
from companion.store import journal
from companion.store.game import SavedGame, create_game, read_game
from companion.store.repair import repair_game
from companion.store.salvage.lines import mended
from companion.store.status import status_of
from tests import running
from tests.games import OKAMI, VAEL, XOCHI, play
from tests.rules.chance import any_setup, play_at_random
from tests.rules.invariants import check_books, check_meddlers, check_pieces
from tests.rules.playing import END, GOALS, award, buy
from tests.store.saved import change_line, files, saved, wrecked

EVENING = (
    buy(OKAMI, "land", "Reach"),  # line 2
    buy(XOCHI, "race", "Reedfolk"),
    buy(VAEL, "monster", "Wyrm", price=9),
    c.Tell("myth", VAEL),  # line 5
    c.Dictate("The Wyrm woke."),
    c.Done(),
    award(VAEL, "creation myth", 3),
    END,  # line 9
    buy(OKAMI, "hero", "Aru"),
    c.Clash((3,), (2,)),
    c.DecideFate((3,)),
    c.CallRoll(XOCHI, 0),  # line 13
    GOALS,
    c.Throw(1, 6),
    buy(XOCHI, "plant", "Moss"),
)


def repaired(folder):
    report = " ".join(repair_game(folder))
    return report, read_game(folder).state


def names(state):
    return [thing.name for thing in state.world()]


def test_a_sound_game_is_left_alone(tmp_path):
    saved(tmp_path, *EVENING)
    before = files(tmp_path)
    assert "Nothing was changed" in repaired(tmp_path)[0]
    assert files(tmp_path) == before


@pytest.mark.slow
def test_the_command_line_names_the_damage_and_repairs_it(tmp_path):
    change_line(saved(tmp_path, *EVENING), 3, wrecked)
    refused = running.run("status", tmp_path)
    assert (refused.returncode != 0, refused.stderr.count("\n")) == (True, 1)
    assert "Line 3 of" in refused.stderr
    assert "Lost: line 3" in running.output("repair", tmp_path)
    assert running.status(tmp_path)["things"][-1]["name"] == "Moss"


def test_any_one_wrong_byte_of_a_line_is_mended_exactly(tmp_path):
    line = saved(tmp_path, *EVENING).read_bytes().splitlines()[1]
    rng, entry = Random(1), journal.decode_line(line, j.Entry)
    for place in range(len(line)):
        wrong = line[:place] + bytes([line[place] ^ rng.randint(1, 255)]) + line[place + 1 :]
        assert mended(wrong, j.Entry) == entry or wrong.endswith((b"\r", b"\n"))


@pytest.mark.parametrize(
    ("number", "damage"),
    [
        (1, lambda line: line.replace(b"200", b"900", 1)),
        (2, lambda line: line.replace(b'"cost":30', b'"cost":10')),
        (3, lambda line: line[:-1]),
        (3, lambda line: line[:-1] + b"?"),
        (3, lambda line: line[:50] + b"\n" + line[51:]),
        (4, lambda line: b"\0\0 rubbish " + line),
        (4, lambda line: line + b"a stray line\n"),
        (4, lambda line: line * 2),
        (6, lambda line: json.dumps(json.loads(line)).encode() + b"\n"),
        (16, lambda line: line[:-1] + b"?"),
    ],
)
def test_damage_that_lost_nothing_gives_the_whole_game_back_and_keeps_the_original(tmp_path, number, damage):
    path = saved(tmp_path, *EVENING)
    whole = path.read_bytes()
    change_line(path, number, damage)
    damaged = path.read_bytes()
    assert "Saved 15 entries" in repaired(tmp_path)[0]
    assert (path.read_bytes(), (tmp_path / "journal.damaged-1.jsonl").read_bytes()) == (whole, damaged)


def test_later_entries_outlive_a_lost_purchase_and_still_point_at_the_right_things(tmp_path):
    change_line(saved(tmp_path, *EVENING), 3, lambda line: line[:-60] + b"\n")
    report, state = repaired(tmp_path)
    assert "Lost: line 3, in which can still be read: Reedfolk; race" in report
    assert [(t.name, t.standing, t.twisted) for t in state.things] == [
        ("Reach", True, True),
        ("Wyrm", True, False),
        ("Aru", False, False),
        ("Moss", True, False),
    ]
    assert (state.passages[0].things, [god.points for god in state.gods]) == ((1,), [167, 199, 194])
    with SavedGame(tmp_path) as game:
        assert play(game, END).turn == 3


def test_what_needs_a_lost_thing_is_left_out_and_named(tmp_path):
    change_line(saved(tmp_path, *EVENING), 4, wrecked)
    report, state = repaired(tmp_path)
    assert "Line 11 (a fight) needs what is lost" in report
    assert (len(state.fights), state.passages[0].text) == (0, "The Wyrm woke.")


@pytest.mark.parametrize("number", [7, 9])
def test_a_lost_end_of_a_myth_or_a_turn_is_made_good(tmp_path, number):
    path = saved(tmp_path, *EVENING)
    before = status_of(read_game(tmp_path))
    change_line(path, number, lambda line: b"")
    assert f"Lost: 1 entry before line {number}" in repaired(tmp_path)[0]
    assert status_of(read_game(tmp_path)) == before


def test_words_whose_opening_is_lost_are_kept_as_a_note(tmp_path):
    change_line(saved(tmp_path, *EVENING), 5, wrecked)
    assert [(p.kind, p.text, p.open) for p in repaired(tmp_path)[1].passages] == [("note", "The Wyrm woke.", False)]


def test_a_roll_whose_dice_are_lost_is_cancelled_and_the_next_purchase_kept(tmp_path):
    change_line(saved(tmp_path, *EVENING), 15, wrecked)
    report, state = repaired(tmp_path)
    assert "Xochi's roll was cancelled" in report
    assert (len(state.rolls), state.things[0].twisted, names(state)[-1]) == (0, False, "Moss")


def test_points_that_a_lost_award_paid_for_a_purchase_are_put_on_record(tmp_path):
    change_line(saved(tmp_path, award(OKAMI, "god story", 9), END, buy(OKAMI, "race", "Folk"), points=10), 2, wrecked)
    report, state = repaired(tmp_path)
    assert "Okami was given the 4 points" in report
    assert (names(state), state.gods[OKAMI].points, state.ledger[-1].cause) == (["Folk"], 0, "correction")


@pytest.mark.parametrize("number", [3, 4, 5])
def test_undo_stays_in_step_whether_the_step_an_aside_or_the_undo_is_lost(tmp_path, number):
    path = saved(tmp_path, buy(OKAMI, "plant", "Kept"), buy(OKAMI, "plant", "Undone"))
    with SavedGame(tmp_path) as game:
        game.write(j.Marked(speaker=XOCHI))
        game.write(j.Undone())
        play(game, buy(OKAMI, "plant", "Later"))
    change_line(path, number, wrecked)
    assert names(repaired(tmp_path)[1]) == ["Kept", "Later"]


def test_better_transcriptions_and_chronicles_follow_the_new_numbers(tmp_path):
    path = saved(tmp_path, *EVENING[:6])
    with SavedGame(tmp_path) as game:
        game.write(j.Improved(5, ("The Wyrm awoke.",)))
        game.write(j.Chronicle(1, "Dawn", "It began.", "llm", "basis", entries=(1, 2, 5)))
    change_line(path, 2, wrecked)
    assert repaired(tmp_path)[1].passages[0].text == "The Wyrm awoke."
    assert read_game(tmp_path).margins.chronicles[0].entries == (1, 4)


def test_each_repair_keeps_its_own_original(tmp_path):
    path = saved(tmp_path, *EVENING)
    for _ in range(2):
        change_line(path, 2, wrecked)
        repair_game(tmp_path)
    assert {"journal.damaged-1.jsonl", "journal.damaged-2.jsonl", "lore.json"} < set(files(tmp_path))


@pytest.mark.parametrize(
    "damage", [lambda line: line[:-300] + b"\n", lambda line: b"?" * 60 + line[60:], lambda line: line[:-9] + b"\n"]
)
def test_a_damaged_set_up_is_pieced_together(tmp_path, damage):
    path = saved(tmp_path, *EVENING, points=120, world="Verdance", victory="spent")
    before = read_game(tmp_path)
    change_line(path, 1, damage)
    assert "pieced together" in repaired(tmp_path)[0]
    assert read_game(tmp_path) == before


@pytest.mark.parametrize("damage", [wrecked, lambda line: b""])
def test_with_no_set_up_left_the_gods_are_numbered_and_the_play_is_kept(tmp_path, damage):
    change_line(saved(tmp_path, *EVENING), 1, damage)
    report, state = repaired(tmp_path)
    assert "rename God 1" in report and "have their defaults: world, rules, points" in report
    assert ([god.points for god in state.gods], len(names(state))) == ([167, 184, 194], 5)


def test_a_game_of_shadows_is_known_by_its_free_things(tmp_path):
    change_line(saved(tmp_path, buy(OKAMI, None, "Sea"), rules="shadows"), 1, wrecked)
    assert repaired(tmp_path)[1].setup.rules == "shadows"


@pytest.mark.parametrize("content", [b"", b"\0" * 99, b"dear diary\n"])
def test_when_nothing_can_be_saved_nothing_is_touched(tmp_path, content):
    (tmp_path / "journal.jsonl").write_bytes(content)
    with pytest.raises(CompanionError, match="can be saved"):
        repair_game(tmp_path)
    assert files(tmp_path) == {"journal.jsonl": content}


def battered(raw, rng):
    for _ in range(rng.randint(1, 3)):
        at, length = rng.randrange(len(raw)), rng.choice((1, 5, 80, 900))
        patch = rng.choice((b"", b"\0" * length, rng.randbytes(length), raw[rng.randrange(len(raw)) :][:length]))
        raw = raw[:at] + patch + raw[at + length :]
    return raw


def forged(raw, rng):
    """Sound checksums over nonsense: a number is changed, as a faulty program might."""
    lines = raw.splitlines(keepends=True)
    index = rng.randrange(1, len(lines))
    digits = [at for at, byte in enumerate(lines[index]) if chr(byte).isdigit() and lines[index][at - 1] == ord(":")]
    at = rng.choice(digits)
    text = lines[index][:at] + rng.choice((b"9", b"77", b"-1", b"1000000")) + lines[index][at + 1 :]
    lines[index] = journal.encode_line(msgspec.json.decode(text, type=j.Entry))
    return b"".join(lines)


def test_nonsense_under_a_sound_checksum_is_followed_or_repaired(tmp_path):
    path, rng = saved(tmp_path, *EVENING), Random(3)
    whole, reports = path.read_bytes(), []
    for _ in range(60):
        with suppress(msgspec.DecodeError):
            path.write_bytes(forged(whole, rng))
        reports.append(repaired(tmp_path)[0])
    assert any("needs what is lost" in report for report in reports)


@pytest.mark.parametrize("seed", range(6))
def test_any_battered_journal_is_repaired_into_a_sound_game_that_plays_on(tmp_path, seed):
    rng = Random(seed)
    create_game(tmp_path, any_setup(rng, rules="combined", points=200, turns=None))
    with SavedGame(tmp_path) as game:
        play_at_random(game, seed, 90)
    path = tmp_path / "journal.jsonl"
    whole = path.read_bytes()
    for _ in range(8):
        path.write_bytes(battered(whole, rng))
        repair_game(tmp_path)
        with SavedGame(tmp_path) as game:
            for check in (check_books, check_meddlers, check_pieces):
                check(game.snapshot.state)
            status_of(play_at_random(game, seed, game.snapshot.entry + 10))


def told_in_names(state):
    return {(r.kind, state.name_of(r.subject), state.name_of(r.object)) for r in state.relations}


def test_events_that_salvage_never_names_are_renumbered_by_their_declarations(tmp_path):
    hearsay, reach = NewEntry("Hearsay", "settlement"), Party("thing", 1)
    history = (c.Relate("in", (hearsay,), (reach,)), c.DescribeThing(2, "muddy"), c.DescribeThing(0, "soft"))
    change_line(saved(tmp_path, buy(VAEL, "plant", "Moss"), buy(OKAMI, "land", "Reach"), *history), 2, wrecked)
    report, state = repaired(tmp_path)
    assert told_in_names(state) == {("in", "Hearsay", "Reach")}
    assert [thing.description for thing in state.things] == ["", "muddy"]
    assert 'Line 6 ("soft") needs what is lost' in report


def test_a_move_beside_a_myth_does_not_end_it(tmp_path):
    path = saved(tmp_path, buy(VAEL, "plant", "Moss"), c.Tell("myth", OKAMI), c.Dictate("One."))
    with SavedGame(tmp_path) as game:
        game.write(j.Played(decide(game.snapshot.state, c.PassYears(9), beside=True)))
        play(game, c.Dictate("Two."), c.Done())
    change_line(path, 2, wrecked)
    assert [passage.text for passage in repaired(tmp_path)[1].passages] == ["One. Two."]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_is_kept_exactly_where_its_only_loss_changed_nothing(tmp_path, seed):
    create_game(tmp_path, any_setup(Random(seed), rules="combined", points=200, turns=None))
    with SavedGame(tmp_path) as game:
        game.write(j.Marked(speaker=OKAMI))
        before = play_at_random(game, seed, 120).state
    change_line(tmp_path / "journal.jsonl", 2, lambda line: line[20:])
    assert repaired(tmp_path)[1] == before


@pytest.mark.parametrize("number", range(3, 8))
@pytest.mark.parametrize("half", [lambda line: line[len(line) // 2 :], lambda line: line[: len(line) // 2] + b"\n"])
def test_a_half_legible_line_of_history_is_never_taken_for_an_undo(tmp_path, number, half):
    towns = [NewEntry(name, "settlement") for name in ("Rivet", "Spout", "Hearsay", "Tarn", "Wick", "Ford")]
    history = (c.Relate("in", (town,), (Party("thing", 0),)) for town in towns)
    change_line(saved(tmp_path, buy(OKAMI, "land", "Reach"), *history), number, half)
    report, state = repaired(tmp_path)
    assert ("undo" in report, names(state), len(list(state.entries()))) == (False, ["Reach"], 5)
