"""TOML as it comes out of a word processor or a hurried hand. Valid TOML is always read as it stands."""

import json
import re
import tomllib
from typing import Any

from companion.errors import CompanionError

_MOST_DOTS = 200  # tomllib needs memory by the square of a dotted key's length
_ENDS = r"(?=[^\S\n]*(?:[,\]}#=\n]|\Z))"
_PIECE = re.compile(
    r'(?P<kept>#[^\n]*+|"""(?s:.*?)(?:"{3,5}|\Z)|' r"'''(?s:.*?)(?:'{3,5}|\Z))"
    rf"""|(?P<plain>"(?:[^"\\\n]|\\.)*+"{_ENDS}|'[^'\n]*+'{_ENDS})"""
    rf"""|["“”„«](?P<double>[^\n]*?)["“”»]{_ENDS}"""
    rf"""|(?<!\w)['‘’‚](?P<single>[^\n]*?)['‘’]{_ENDS}"""
    r"""|(?P<unclosed>(?:["“”„«]|(?<!\w)['‘’‚])[^\n]*+)"""
    r"|(?P<space>[^\S\n])"
)  # fmt: skip
_PAIR = re.compile(r"\s*+(?P<key>\w[\w -]*+)[=:](?P<value>.*)")
_HEADING = re.compile(r"\s*+\[[\[ ]*+(?P<name>\w++)[\] ]++(?:#.*)?")


def read_toml(text: str) -> dict[str, Any]:
    """Fractions stay text, so that 1.000 is never taken for 1."""
    straight = _PIECE.sub(_straightened, text)
    if any(line.count(".") > _MOST_DOTS for line in _PIECE.sub("", straight).split("\n")):
        raise CompanionError("a key has hundreds of dots in it. Write one `key = value` on a line.")
    try:
        try:
            return tomllib.loads(text, parse_float=str)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(_mended(straight), parse_float=str)
    except tomllib.TOMLDecodeError as error:
        raise CompanionError(_explained(error, text)) from None
    except (RecursionError, ValueError):
        raise CompanionError("a value is nested too deeply or has too many digits. Write a plain one.") from None


def _straightened(piece: re.Match[str]) -> str:
    if piece.lastgroup in ("double", "single"):
        return json.dumps(piece[piece.lastgroup], ensure_ascii=False)
    return " " if piece.lastgroup == "space" else piece[0]


def _mended(text: str) -> str:
    """Keeps the lines' numbers, and leaves the insides of long strings alone."""
    parts = re.split(r'("""(?s:.*?)"{3,5}|' r"'''(?s:.*?)'{3,5})", text)
    return "".join(part if i % 2 else "\n".join(map(_mended_line, part.split("\n"))) for i, part in enumerate(parts))


def _mended_line(line: str) -> str:
    if line.startswith("```"):  # copied from a page or a chat
        return ""
    if heading := _HEADING.fullmatch(line):
        return f'[["{heading["name"].lower()}"]]'
    if not (pair := _PAIR.fullmatch(line)):
        return line
    key, value = json.dumps(pair["key"].strip(), ensure_ascii=False), pair["value"].strip()
    bare = value.partition("#")[0].strip()
    if bare and bare[0] not in "\"'[{“”„«‘’‚":
        value = json.dumps(bare, ensure_ascii=False)
    elif re.fullmatch(r"\[[^\"'\[\]{}]++\]", bare):
        value = json.dumps(bare[1:-1].split(","), ensure_ascii=False)
    return f"{key} = {value}"


def _explained(error: tomllib.TOMLDecodeError, text: str) -> str:
    lines = text.rstrip().split("\n")
    found = re.search(r"at line (\d+), column \d+\)$", str(error))
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = f"line {number} ({lines[number - 1].strip()[:60]})"
    if str(error).startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate")):
        return f"{line} repeats a key. Remove one, or put [[gods]] above each god."
    return f'{line} cannot be read. Write `key = "value"`, and close every quote and bracket.'
