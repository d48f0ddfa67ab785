"""Lines of text from a file or from standard input."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from companion.files import read_text
from companion.session.standard_input import batches


def transcript_lines(path: Path) -> Iterable[str]:
    """A file is read, and so checked, at once. Standard input gives each line as it arrives."""
    return chain.from_iterable(batches()) if str(path) == "-" else read_text(path, "transcript").split("\n")


def is_about_advice(line: str) -> bool:
    return bool(re.search(r"(?i)suggest|accept|dismiss|chronicle", line))
