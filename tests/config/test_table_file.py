import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.config.book import load_book
from companion.config.table_file import LARGEST_TABLE_FILE, read_table_file, setup_from
from companion.errors import CompanionError
from companion.rules.setup import OldThing, Seat, Setup
from companion.store.game import header_for

CLEAN = """\
world = "Verdánce"
rules = "creation"   # a comment's fine
points = 1000
turn_cap = 100
scale = "continental"
last_age = "medieval"
victory = "spent"
variant = "heroic"
start = "interloper"
turns = 12
gm = false
die = 8
seed = 7
wake_word = "Herald"

[[gods]]
name = "Xochi"
sounds_like = ["so chee"]
player = "Ana"
portfolio = "the hunter's moon"
shadow = "the Hunger"
meddlers = ["Brindle", "Tock"]

[[gods]]
name = "O'Kami"

[[things]]
name = "Reach"
kind = "land"

[[things]]
name = "the Spire"
kind = "landmark"
cost = 5
place = "Reach"
"""
MEANT = Setup(
    gods=(
        Seat("Xochi", ("so chee",), "Ana", "the hunter's moon", shadow="the Hunger", meddlers=("Brindle", "Tock")),
        Seat("O'Kami"),
    ),
    world="Verdánce", rules="creation", points=1000, turn_cap=100, scale="continental", last_age="medieval",
    victory="spent", variant="heroic", start="interloper", turns=12, gm=False, die=8, seed=7, wake_word="Herald",
    things=(OldThing("Reach", "land"), OldThing("the Spire", "landmark", 5, place="Reach")),
)  # fmt: skip
AS_SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines and stray spaces": CLEAN.replace("\n", " \t\n\n  "),
    "no last newline": CLEAN.strip(),
    "spaces in quotes": re.sub(r'"([^"]*)"', r'" \1  "', CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "decomposed accents": CLEAN.replace("á", "a\u0301"),
    "curly quotes": re.sub(r'"([^"]*)"', r"“\1”", CLEAN.replace("'", "’")),
    "curly quotes in cp1252": re.sub(r'"([^"]*)"', r"“\1”", CLEAN).encode("cp1252"),
    "single curly quotes": re.sub(r'"([^"]*)"', r"‘\1’", CLEAN.replace("'", "’")),
    "German quotes": re.sub(r'"([^"]*)"', r"„\1“", CLEAN),
    "half curly": re.sub(r'"([^"]*)"', r'"\1”', CLEAN),
    "no quotes": CLEAN.replace('"', ""),
    "fenced": f"```toml\n{CLEAN}```\n",
    "a full stop": CLEAN.replace("heroic", "Heroic."),
    "colons": CLEAN.replace(" = ", ": "),
    "capital keys": re.sub(r"(?m)^\W*\w+", lambda key: key[0].upper(), CLEAN),
    "spaced keys": CLEAN.replace("_", " "),
    "hyphened keys": CLEAN.replace("_", "-"),
    "capital values": re.sub("creation|medieval|heroic|false|land", lambda word: word[0].upper(), CLEAN),
    "numbers in quotes": re.sub(r"= (\d+|false)", r'= "\1"', CLEAN),
    "numbers as written": CLEAN.replace("1000", "1,000").replace("= 8", '= "d8"').replace("= 12", "= 12.0"),
    "words": CLEAN.replace("1000", '"Universe"').replace("false", '"no"').replace("medieval", "the Medieval Age"),
    "single brackets": CLEAN.replace("[[", "[").replace("]]", "]"),
    "a list as text": CLEAN.replace('["Brindle", "Tock"]', '"Brindle, Tock"').replace('["so chee"]', '"so chee"'),
    "a list in words": CLEAN.replace('["Brindle", "Tock"]', "Brindle and Tock  # two will do"),
    "a comma after a bare value": CLEAN.replace('"Ana"', "Ana,"),
    "a setting at the bottom": CLEAN.replace("turns = 12\n", "") + "turns = 12\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "table.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table_file(tmp_path / "table.toml")

    return read


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_same_game(read, way):
    assert read(AS_SAVED[way]) == MEANT


def test_only_the_gods_names_are_needed_and_the_seed_is_random(read):
    first, second = read('gods = ["Okami", "Xochi"]'), setup_from({"gods": "Okami, Xochi", "points": " ", "gm": ""})
    assert first == Setup((Seat("Okami"), Seat("Xochi")), seed=first.seed)
    assert second == Setup(first.gods, seed=second.seed) != first


def test_quotes_and_marks_inside_a_valid_text_are_kept(read):
    setup = read('gods = ["A"]\nbounds = """\nrule: no “gore”, # none\n"""\ntone = "say \\"aye\\""\ngm = False')
    assert (setup.bounds, setup.tone) == ('rule: no "gore", # none', 'say "aye"')


def test_C14_kinds_go_by_their_longer_names_plurals_and_spellings():
    written = {
        "Planes of Existence": "plane",
        "HEROES": "hero",
        "artifacts": "artefact",
        "heavenly-bodies": "heavenly body",
    }
    written |= {also: name for name, kind in load_book().kinds.items() for also in (name, *kind.also)}
    setup = setup_from({"gods": ["A"], "things": [{"name": word, "kind": word} for word in written]})
    assert {thing.name: thing.kind for thing in setup.things} == written


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("turn_cpa = 5", '"turn_cpa" is not a key. Did you mean "turn_cap"?'),
        ("zzz = 5", "The keys are gods, world"),
        ('rules = "creaton"', 'rules must be "combined", "creation" or "shadows", not "creaton". Did you mean'),
        ("points = 0", "points must be a whole number from 1 to"),
        ("points = 1.000", 'not "1.000"'),
        ("points = 12.5", "points must be"),
        ("points = true", "points must be"),
        ("points = 1" + "0" * 5000, "too many digits"),
        ("points = 0x" + "f" * 5000, "points must be"),
        ("world = 0x" + "f" * 5000, "world must be words"),
        ("die = 1", "die must be a whole number from 2 to 1,000"),
        ('gm = "maybe"', 'gm must be "true" or "false"'),
        ('last_age = "plastic"', '"stone", "bronze"'),
        ('first_age = "iron"\nlast_age = "stone"', "comes after"),
        ('start = ["interloper", "sage"]', '"void", "interloper" or "sage", not a list'),
        ("points = 5\nPoints = 6", "points is given twice"),
        ("points = 5\npoints = 6", "line 3 (points = 6) repeats a key"),
        ('world = "Open', 'line 2 (world = "Open) cannot be read'),
        ('world = "' + "x" * 121 + '"', "world is over 120 characters"),
        ('wake_word = "okami"', "Choose another wake_word"),
        ('wake_word = "?"', "something that can be said"),
        ('[[things]]\nkind = "land"', "name of thing 1 is missing"),
        ('[[things]]\nname = "X"\nkind = "monstr"', 'Did you mean "monster"?'),
        ('[[things]]\nname = "X"\nkind = "monster"\ncost = 20', "cost of thing 1 must be a whole number from 5 to 15"),
        ('[[things]]\nname = "X"\nkind = "land"\ncost = 20', "must be 30, not 20"),
        ('[[things]]\nname = "X"\nplace = "Y"', "none of the other things"),
        ("x = " + "[" * 5000, "nested too deeply"),
        ("a." * 100_000 + "a = 1", "dots"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_value_names_the_key_and_what_is_allowed(read, lines, message):
    with pytest.raises(CompanionError, match=re.escape(message)) as error:
        read(f'gods = ["Okami"]\n{lines}\n')
    assert "table.toml" in str(error.value) and "\n" not in str(error.value) and len(str(error.value)) < 900


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no god"),
        ('[[god]]\nname = "A"', 'Did you mean "gods"?'),
        ('[[gods]]\nname = "A"\nmedlers = []', '"medlers" of god 1 is not a key. Did you mean "meddlers"?'),
        ('[[gods]]\nname = "A"\nname = "B"', "put [[gods]] above each god"),
        ('[[gods]]\nname = "A"\nmeddlers = ["b", "c", "d", "e"]', "meddlers of god 1 lists 4, and the most is 3"),
        ('gods = ["Ökami", "okami"]', "two gods are called"),
        ('gods = [{name = "A", player = "B"}, "B"]', "the name of another god"),
        (f"gods = {[str(n) for n in range(101)]}", "the most is 100"),
        (r"{\rtf1\ansi gods}", "rich text"),
        (b"PK\x03\x04\x00\x00\x08\x00word/document.xml", "not plain text"),
        (b" " * (LARGEST_TABLE_FILE + 1), "over 5 MB"),
    ],
    ids=lambda text: str(text[:30]),
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(CompanionError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ('gods = ["Okami" "Xochi"]', 2, "lacks a comma"),
        ("gods = [“Okami” “Xochi”]", 2, "lacks a comma"),
        ("gods = ['Okami' 'Xochi']", 2, "lacks a comma"),
        ('gods = [\n  "Okami"\n  "Xochi"\n]', 4, "lacks a comma"),
        ('gods = ["Okami", "Xochi"\npoints = 50', 2, "does not close it"),
        ('gods = ["Okami”, “Xochi"]', 2, "as one name"),
        ('gods = ["Okami, Xochi"]', 2, "as one name"),
        ("gods = Okami Xochi", 2, "cannot be read"),
        ('world = World #1\ngods = ["A"]', 2, "Put the value in quotes"),
        ('[[gods]]\nname = "Okami" player = "Ana"', 3, "cannot be read"),
        ("[[gods]]\nname = Okami, player = Ana", 3, "cannot be read"),
        ('[[gods]]\nname = "A"\n[[gods]]\nname = "B"\nplayr = "C"', 6, "is not a key"),
        ('[[gods]]\nname = "A"\n[[gods]]\nplayer = "B"', 4, "name of god 2 is missing"),
        ('[[gods]]\nname = "A"\n[[gods]]\nname = "a"', 5, "two gods"),
        ('[[gods]]\nname = "A"\nDie = 1', 4, "die must be"),
        ('gods = ["A"]\n[prices]\nlamd = 5', 4, 'Did you mean "land"?'),
        ('gods = ["A"]\n[prices]\nlands = [9, 5]', 4, "the least and the most"),
        ('gods = ["A"]\n[prices]\nland = 0', 4, "from 1 up"),
        ('gods = ["A"]\n[prices]\nland = 2.5', 4, "whole number"),
        ('gods = ["A"]\n[prices]\nland = 5\nlands = 6', 5, "given twice"),
        ('gods = ["A"]\n[awards]\nrest = [1, 3]', 4, "one whole number"),
        ('gods = ["A"]\nprices = 5', 3, "headed [prices]"),
    ],
)
def test_a_slip_gets_its_line_and_cause(read, lines, line, cause):
    with pytest.raises(CompanionError, match=rf"line {line}\b.*{re.escape(cause)}"):
        read(f"# Our table\n{lines}\n")


@pytest.mark.parametrize("text", [CLEAN, 'seed = 7\ngods = ["Okami", "Xochi", "Vael"]\n'], ids=["full", "short"])
@pytest.mark.parametrize("quotes", ['"\\1"', "“\\1”", "'\\1'"])
def test_a_lost_or_doubled_mark_gives_the_game_that_was_meant_or_its_line(read, text, quotes):
    text = re.sub(r'"([^"]*)"', quotes, text.replace("'", ""))
    meant = read(text)
    for mark in re.finditer(r"""["“”'\[\],=\n]""", text):
        for slip in ("", mark[0] * 2):
            if not slip and text[: mark.start()].endswith("fine"):
                continue  # the next line would be part of the comment
            try:
                assert read(slipped := text[: mark.start()] + slip + text[mark.end() :]) == meant, slipped
            except CompanionError as error:
                assert re.search(r"line \d", str(error)), slipped


@pytest.mark.parametrize("comma", "，、،；")
def test_another_scripts_comma_parts_two_gods(read, comma):
    for form in ("女娲{}伏羲", '"女娲{}伏羲"', "[女娲{} 伏羲]"):
        assert [seat.name for seat in read(f"gods = {form.format(comma)}").gods] == ["女娲", "伏羲"]
    for form in ('["女娲{}伏羲"]', '["女娲"{}"伏羲"]'):
        with pytest.raises(CompanionError, match="line 1"):
            read(f"gods = {form.format(comma)}")


def test_gods_in_words_may_have_their_players(read):
    gods = read("gods = Okami (Ana and Bo), Old Man Crow & Vael").gods
    assert gods == (Seat("Okami", player="Ana and Bo"), Seat("Old Man Crow"), Seat("Vael"))
    assert [god.name for god in read('gods = ["Okami, the Wolf", "Salt and Sea"]').gods] == [
        "Okami, the Wolf",
        "Salt and Sea",
    ]


def test_a_missing_file_or_a_folder_gets_its_cause(tmp_path):
    for path in (tmp_path, tmp_path / "none.toml"):
        with pytest.raises(CompanionError, match="Cannot read the table file"):
            read_table_file(path)


def test_a_mangled_file_gives_a_game_or_one_clean_line(read):
    rng, outcomes = Random(5), set()
    scraps = [
        *"\"'“”‘’[]{}=,.#\\\n\0 -",
        '"""',
        "\x1b[2J",
        "1e9",
        "nan",
        "1979-05-27",
        "\\u001b",
        "[[gods]]",
        "\\ud800",
    ]
    for _ in range(600):
        text = CLEAN
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice((0, 1, 9)) :]
        try:
            outcomes.add(type(header_for(read(text)).setup))
        except CompanionError as error:
            assert str(error).isprintable(), text
            outcomes.add(CompanionError)
    assert outcomes == {Setup, CompanionError}


KEYS = st.sampled_from([*Setup.__struct_fields__, *Seat.__struct_fields__, *OldThing.__struct_fields__])
PLAIN = st.booleans() | st.integers() | st.text(max_size=8) | st.dates() | st.sampled_from(["land", "sage", "5"])
VALUES = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=6)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(Setup.__struct_fields__), VALUES)
def test_any_value_gives_a_game_that_starts_or_our_own_error(key, value):
    with suppress(CompanionError):
        assert header_for(setup_from({"gods": ["Okami"], key: value})).events


def test_the_manuals_example_plays_and_every_key_is_in_the_manual(read):
    page = (Path(__file__).parents[2] / "docs" / "table-file.md").read_text("utf-8")
    assert header_for(read(re.search(r"```toml\n(.*?)```", page, re.S)[1])).events[0].points == 280
    keys = {*Setup.__struct_fields__, *Seat.__struct_fields__, *OldThing.__struct_fields__} - {"history"}
    with pytest.raises(CompanionError, match="history"):  # only a sequel has it
        read('history = 1\n[[gods]]\nname = "Ixa"')
    assert keys <= set(re.findall(r"`\[*(\w+)\]*`", page))
