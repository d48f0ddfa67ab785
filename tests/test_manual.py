"""The README and docs/: their examples run, their links lead somewhere, and they leave nothing public out."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main
from markdown_it import MarkdownIt

import companion
from companion.cli import app
from companion.config.settings import Settings
from companion.config.table_file import read_table_file, setup_from
from companion.session.table import Table
from companion.store.status import status_of
from tests import games
from tests.running import COMMAND, need, new_game, output, say, status

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
# These install, measure, or need a microphone or a recording. .ci/run runs the README's test command.
NOT_RUN = re.compile(r"pip install|-m benchmarks|companion (doctor|microphones)|--(audio|model|microphone)\b")


def parsed(page):
    return MarkdownIt("gfm-like", {"linkify": False}).parse(page.read_text("utf-8"))


def blocks(page, *languages):
    return [token for token in parsed(page) if token.type == "fence" and token.info in languages]


def pages_with(*languages):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, *languages)], ids=lambda p: p.name)


def lines_of(page):
    return [line for block in blocks(page, "transcript") for line in block.content.splitlines()]


@pages_with("transcript")
def test_a_pages_transcripts_are_one_game(page):
    table = Table(games.new_game())
    for line in lines_of(page):
        before, replies = table.game.snapshot, table.hear(line)
        assert [reply.text for reply in replies if reply.tone == "refused"] == [], line
        is_the_talk = "cake" in line
        assert bool(replies or table.game.snapshot is not before) != is_the_talk, line
    assert not table.moment().question


@pytest.mark.slow
def test_the_readmes_game_comes_out_as_it_says(tmp_path):
    game = new_game(tmp_path)
    say(game, *lines_of(README))
    now = status(game)
    assert f"Okami now has {now['gods'][0]['points']} points" in README.read_text("utf-8")
    assert (len(now["myths"]), len(now["rolls"])) == (1, 1)
    assert not [file for file in game.iterdir() if b"cake" in file.read_bytes()]


def test_the_first_evenings_turn_comes_out_as_it_says():
    page, table = ROOT / "docs" / "first-evening.md", Table(games.new_game())
    for line in blocks(page, "transcript")[0].content.splitlines():
        table.hear(line)
    points = [god.points for god in table.game.snapshot.state.gods]
    assert "Okami now has {}, Xochi {} and Vael {}.".format(*points) in page.read_text("utf-8")


def test_the_first_evenings_roll_is_a_tie_that_the_god_wins():
    table = Table(games.new_game())
    for line in lines_of(ROOT / "docs" / "first-evening.md"):
        table.hear(line)
    (roll,) = status_of(table.game.snapshot)["rolls"]
    assert [roll[key] for key in ("god_die", "modifier", "shadow_die", "winner")] == [3, -1, 2, "god"]


def runnable(page):
    return [block for block in blocks(page, "sh", "python", "text") if not NOT_RUN.search(block.content)]


@pytest.mark.parametrize("page", [p for p in PAGES if {b.info for b in runnable(p)} - {"text"}], ids=lambda p: p.name)
@pytest.mark.slow
def test_a_pages_examples_run(page, tmp_path):
    """A ``text`` block after a ``python`` one is what it prints."""
    prelude = f'companion() {{ {shlex.join(COMMAND)} "$@"; }}\n'
    environment, printed = os.environ | {"PYTHONPATH": str(ROOT)}, None
    for block in runnable(page):
        if block.info == "text":
            assert printed in (None, block.content)
            continue
        program = [sys.executable, "-c", block.content]
        if block.info == "sh":
            program = [need("bash"), "-eo", "pipefail", "-c", prelude + block.content]
        done = subprocess.run(
            program, cwd=tmp_path, env=environment, input="", capture_output=True, encoding="utf-8", timeout=300
        )
        assert done.returncode == 0, block.content + done.stderr
        if "companion demo" not in block.content:  # the demo shows a refusal
            assert not re.search(r"(?i)refused|not understood", done.stdout), block.content + done.stdout
        printed = done.stdout if block.info == "python" else None


@pytest.mark.slow
def test_the_example_table_file_makes_a_game(tmp_path):
    block, house_rules = blocks(ROOT / "docs" / "table-file.md", "toml")
    game = new_game(tmp_path, block.content)
    assert [thing["name"] for thing in status(game)["things"]] == ["Old Shore", "the Spire"]
    assert read_table_file(tmp_path / "table.toml").points == tomllib.loads(block.content)["points"]
    assert setup_from(tomllib.loads(house_rules.content)).prices["monster"] == (5, 25)


def links(page):
    inline = [child for token in parsed(page) for child in token.children or ()]
    named = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    return [*filter(None, named), *re.findall(r'<img src="([^"]+)"', page.read_text("utf-8"))]


def anchors(page):
    tokens = parsed(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in links(page):
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES if page != README} <= set(links(README))


@pytest.mark.slow
def test_the_reference_names_all_that_is_public(tmp_path):
    commands = typer.main.get_command(app).commands
    parameters = [parameter for command in commands.values() for parameter in command.params]
    flags = [flag for each in parameters for flag in (*each.opts, *each.secondary_opts) if flag.startswith("--")]
    source = "".join(file.read_text("utf-8") for file in (ROOT / "companion").rglob("*.py"))
    variables = re.findall(r'"((?:COMPANION|OPENAI)_[A-Z_]+)"', source)
    variables += [f"COMPANION_{setting.upper()}" for setting in Settings.__struct_fields__]
    output("demo", "--keep", tmp_path / "demo")
    say(tmp_path / "demo", "Scribe, Okami tells a myth.", "I tore out my heart for them.", "Scribe, done.")
    now = status(tmp_path / "demo")
    keys = [*now, *(key for items in now.values() if isinstance(items, list) for item in items for key in item)]
    assert "quote" in keys

    spans = re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    written = set(re.findall(r"[\w-]+", " ".join(spans)))
    assert {*commands, *flags, *Settings.__struct_fields__, *variables, *keys} - written == set()
    assert all(f"| `{name}" in (ROOT / "docs" / "architecture.md").read_text("utf-8") for name in companion.__all__)
