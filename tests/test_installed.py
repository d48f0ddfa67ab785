"""Installed outside the checkout, the companion plays as it does here. Its dependencies are borrowed, not fetched."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.running import need, output, status

ROOT = Path(__file__).parent.parent
FOLDERS = ("companion", "data", "prompts")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of what is packed, with a game that somebody has played beside it."""
    folder = tmp_path / "source"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    (folder / "our-game").mkdir()
    (folder / "our-game" / "journal.jsonl").touch()
    return folder


def wheel(source):
    call(sys.executable, "-m", "build", "--no-isolation", source)  # the sdist, and then the wheel from that
    with tarfile.open(next(source.glob("dist/*.tar.gz"))) as sdist:
        assert not [name for name in sdist.getnames() if "our-game" in name]
    return next(source.glob("dist/*.whl"))


def git_url(source):
    git = [need("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-verify", "-m", "All of it")
    return f"git+{source.as_uri()}"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("pack", [wheel, git_url])
@pytest.mark.slow
def test_it_plays_the_same_evening_when_installed(pack, source, tmp_path):
    site, flags = tmp_path / "site", ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    call(sys.executable, "-m", "pip", "install", *flags, "--target", site, pack(source))
    shutil.move(source, tmp_path / "gone")
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}

    found = call(sys.executable, "-c", "from companion.shipped import shipped; print(shipped())", **outside)
    shipped = Path(found.strip())
    assert shipped.is_relative_to(site)
    for name in ("data", "prompts"):
        assert files_in(shipped / name) == files_in(tmp_path / "gone" / name)
    assert files_in(site / "companion") >= files_in(tmp_path / "gone" / "companion")

    command = shutil.which("companion", path=site / "bin")
    call(command, "demo", "--keep", "there", **outside)
    output("demo", "--keep", tmp_path / "here")
    there = json.loads(call(command, "status", "there", "--json", **outside))
    assert there == status(tmp_path / "here")
    assert there["chronicles"]
    call(command, "export", "there", "--out", "book.html", **outside)
    assert "Greenmantle" in (tmp_path / "book.html").read_text("utf-8")
