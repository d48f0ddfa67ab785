"""The one error that users are meant to see, and the remedies that several places give."""

import os
import re
import shlex
import sys
from pathlib import PurePath


class CompanionError(Exception):
    """Something a user can mend. The message is one line that names the cause and the remedy."""


def library_fault(error: Exception) -> CompanionError:
    """What to do about a compiled library that does not load."""
    remedy = (
        "Install Microsoft's Visual C++ Redistributable, from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        if "dll" in str(error).lower()  # Windows names the library that wants the runtime, and never the runtime
        else "Install the companion again, in a new virtual environment"
    )
    return CompanionError(f"A library that hearing needs does not load ({error}). {remedy}, or play with --typed.")


def command_line(verb: str, path: PurePath) -> str:
    """A ``companion`` command on a path, quoted so that it can be pasted into this system's shell."""
    word = os.path.join(os.curdir, path) if str(path).startswith("-") else str(path)  # noqa: PTH118 - Path drops "./"
    if sys.platform == "win32":
        word = word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'
    elif word.isprintable():
        word = shlex.quote(word)
    else:  # not UTF-8, so it cannot be shown as it is
        word = "$'" + re.sub(rb"[^\w ./-]", lambda byte: b"\\x%02x" % ord(byte[0]), os.fsencode(word)).decode() + "'"
    return f"companion {verb} {word}"
