"""The README's line as a newcomer runs it: it must hear a real person give the dice for an open roll.

    python .ci/newcomer.py WORDS [PYTHON_VERSION...]

WORDS is ../shared/data/people/words. The line runs as ``nobody``, with an empty home and a hub's cache that is
read-only, on the oldest and the newest Python that pyproject.toml allows.
This needs root, micromamba, and the project's development tools.
"""

import csv
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from itertools import combinations
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import constants, snapshot_download

import companion
from companion.audio.sound import RATE
from companion.config.settings import Settings
from companion.models import encoder, whisper

ROOT = Path(__file__).resolve().parent.parent
USER = pwd.getpwnam("nobody")
FACES = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
TABLE = '[[gods]]\nname = "Okami"\n[[gods]]\nname = "Vael"\n'
ROLL = "Scribe, shadow roll for Vael.\nMy god wants the sea to rise.\nMy shadow wants the sea to boil.\n"


def claimed_pythons() -> list[str]:
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    oldest, beyond = re.findall(r"3\.(\d+)", allowed)
    return [f"3.{oldest}", f"3.{int(beyond) - 1}"]


def clearness(path: Path) -> float:
    """The loudest twentieth of a second against the median one. A clip that is cut off or overloaded has none."""
    samples = soundfile.read(path)[0]
    levels = samples[: len(samples) // 800 * 800].reshape(-1, 800).std(axis=1)
    whole = max(levels[0], levels[-1]) < levels.max() / 10 and np.abs(samples).max() < 0.99
    return float(levels.max() / (np.median(levels) + 1e-4)) if whole else 0.0


def record_dice(words: Path, target: Path) -> list[int]:
    """One person saying two different faces: the pair whose less clear clip is clearest. No recogniser has a say."""
    with (words / "labels.tsv").open(encoding="utf-8") as labels:
        clips = [row for row in csv.DictReader(labels, delimiter="\t") if row["text"] in FACES]
    pairs = [(a, b) for a, b in combinations(clips, 2) if a["speaker"] == b["speaker"] and a["text"] != b["text"]]
    pair = max(pairs, key=lambda pair: min(clearness(words / clip["file"]) for clip in pair))
    quiet = np.zeros(RATE)
    soundfile.write(target, np.concatenate([quiet, *(soundfile.read(words / c["file"])[0] for c in pair), quiet]), RATE)
    print("The dice:", *(clip["file"] for clip in pair), flush=True)
    return [FACES[clip["text"]] for clip in pair]


def open_a_roll(home: Path) -> None:
    (home / "table.toml").write_text(TABLE, "utf-8")
    for words in (["new", home / "game", "--from", home / "table.toml"], ["play", home / "game", "--transcript", "-"]):
        command = [sys.executable, "-m", "companion", *words]
        subprocess.run(command, input=ROLL.encode(), stdout=subprocess.DEVNULL, check=True)


def first_run(work: Path, version: str) -> Path:
    """Gives the home folder that it leaves."""
    python, home = work / f"python-{version}", work / f"home-{version}"
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", python, "--channel", "conda-forge"]
    subprocess.run([*create, f"python={version}"], check=True)
    for name in ("companion", "data", "prompts"):
        shutil.copytree(ROOT / name, home / "clone" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, home / "clone")
    open_a_roll(home)
    subprocess.run(["chown", "-R", f"{USER.pw_uid}:{USER.pw_gid}", home], check=True)
    subprocess.run(["chmod", "-R", "a=rX", work / "hub"], check=True)

    [line] = re.findall(r"(?m)^python3 .*companion play$", (ROOT / "README.md").read_text("utf-8"))
    line += f" ~/game --audio {work}/dice.wav"
    print(f"Python {version}: {line}", flush=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("COMPANION", "PYTHON", "XDG"))}
    env |= {"HOME": str(home), "PATH": f"{python}/bin:/usr/bin:/bin", "HF_HOME": str(work / "hub")}
    env |= {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "HF_HUB_OFFLINE": "1"}
    as_user = {"user": USER.pw_uid, "group": USER.pw_gid, "extra_groups": []}
    subprocess.run(["bash", "-c", line], cwd=home / "clone", env=env, check=True, timeout=1800, **as_user)
    return home


def offer_ready_made(size: str, model: Path) -> None:
    """Puts a converted model where the cache would hold a ready-made one, so that the next run uses that."""
    repository, commit = Path(constants.HF_HUB_CACHE) / f"models--Systran--faster-whisper-{size}", "0" * 40
    if not (repository / "snapshots").exists():
        shutil.copytree(model, repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(commit, "utf-8")


def main(words: Path, versions: list[str]) -> None:
    os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # root's own folders are closed to others
        work, sizes = Path(scratch), (Settings().speech_model, Settings().careful_model)
        work.chmod(0o755)
        dice = record_dice(words, work / "dice.wav")
        constants.HF_HUB_CACHE = str(work / "hub")
        for size in sizes:
            snapshot_download(f"openai/whisper-{size}", allow_patterns=list(whisper.ORIGINAL), cache_dir=work / "hub")
        snapshot_download(encoder.REPOSITORY, allow_patterns=[encoder.GRAPH, encoder.TOKENIZER], cache_dir=work / "hub")
        for version in versions:
            began, home = time.monotonic(), first_run(work, version)
            [roll] = companion.status(home / "game")["rolls"]
            if (heard := [roll["god_die"], roll["shadow_die"]]) != dice:
                sys.exit(f"Python {version}: the dice were {dice}, and the game has {heard}.")
            for size in sizes:
                if (converted := home / ".cache" / "table-companion" / size).is_dir():
                    offer_ready_made(size, converted)
            print(f"Python {version}: heard {dice}, in {time.monotonic() - began:.0f} s.", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or claimed_pythons())
