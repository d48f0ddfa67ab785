"""Checks that the README's line needs no compiler on the oldest system that it claims for each Python.

    python .ci/wheels.py

It asks uv's resolver for wheels alone. ``pip download --platform`` would judge each dependency's markers by this
system, and so miss what only Windows or macOS needs.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from uv import find_uv_bin

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
UV = find_uv_bin()  # not in the threads: it reads sysconfig, whose first use is not safe there
PURE = "quotequail"  # published only as source, which is all Python and so needs no compiler
OTHERS = ("x86_64-pc-windows-msvc", "x86_64-manylinux_2_28", "aarch64-manylinux_2_28")
INTEL, ARM = "x86_64-apple-darwin", "aarch64-apple-darwin"
CLAIMED = {  # a Mac's platform is followed by its version of macOS
    "3.11": (*OTHERS, f"{INTEL} 11.0", f"{ARM} 11.0"),
    "3.12": (*OTHERS, f"{INTEL} 11.0", f"{ARM} 11.0"),
    "3.13": (*OTHERS, f"{INTEL} 13.0", f"{ARM} 13.0"),
    "3.14": (*OTHERS, f"{ARM} 14.0"),
}


def resolves(python: str, system: str) -> bool:
    platform, _, macos = system.partition(" ")
    target = ["--python", sys.executable, "--python-version", python, "--python-platform", platform]
    done = subprocess.run(
        [UV, "pip", "compile", "--quiet", "--only-binary=:all:", f"--no-binary={PURE}", *target, PROJECT],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "13.0"},
        capture_output=True,
        encoding="utf-8",
    )
    print(f"Python {python} on {system}: {done.stderr if done.returncode else 'no compiler needed'}", flush=True)
    return not done.returncode


if __name__ == "__main__":
    with ThreadPoolExecutor(4) as pool:
        checks = [pool.submit(resolves, python, system) for python, systems in CLAIMED.items() for system in systems]
    sys.exit(not all(check.result() for check in checks))
