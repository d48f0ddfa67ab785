"""TOML as it comes out of a word processor or a hurried hand.

Valid TOML is always read as it stands. Anything else is mended only where it has one reading.
"""

import json
import re
import tomllib
from typing import Any

from companion.errors import CompanionError

_MOST_DOTS = 200  # tomllib needs memory by the square of a dotted key's length
_ENDS = r"(?=[^\S\n]*+(?:[,\]}#=\n]|\Z))"
# Inside a text, double quotes come as a pair after a space, and an apostrophe follows a letter.
_DOUBLE = r'(?:[^"“”„«»\n]|(?<=[\s(])["“„«](?=\w)[^"“”„«»\n]*+(?<=\S)["“”»])*+'
_SINGLE = r"(?:[^'‘’‚\n]|(?<=\w)['’](?=[\w ]))*?"
_LONG_TEXT = r'"""(?s:.*?)(?:"{3,5}|\Z)|' r"'''(?s:.*?)(?:'{3,5}|\Z)"
_PIECE = re.compile(
    rf"(?P<kept>#[^\n]*+|{_LONG_TEXT})"
    rf"""|(?P<plain>"(?:[^"\\\n]|\\.)*+"{_ENDS}|'[^'\n]*+'{_ENDS})"""
    rf"""|["“”„«](?P<double>{_DOUBLE})["“”»]{_ENDS}"""
    rf"""|(?<!\w)['‘’‚](?P<single>{_SINGLE})['‘’]{_ENDS}"""
    r"""|(?P<unclosed>(?:["“”„«]|(?<!\w)['‘’‚])[^\n]*+)"""
    r"|(?P<space>[^\S\n])"
)  # fmt: skip
_PAIR = re.compile(r"""\s*+(?P<key>\w[\w -]*+|"[^"]++"\s*+)[=:](?P<value>.*)""")
_HEADING = re.compile(r"\s*+\[[\[ ]*+(?P<name>\w++)[\] ]++(?:#.*)?")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s++\D.*|\s*)$")
_DOUBTFUL = re.compile(r"""["“”„«»\[\]{}=#]|\s//|(?<!\w)['‘’]|['’]$""")  # in a value without quotes
_NO_COMMA = re.compile(r"""[\[{].*\S["”'’]\s*["“'‘]\w|^\s*["“'‘]""")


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


def line_of(text: str, section: str, number: int, key: str) -> int | None:
    """Where ``key`` of the ``number``-th ``section`` is written, or else that section. "" is the top of the file."""

    def same(written: str, name: str) -> bool:
        return re.sub(r"[\W_]", "", written).casefold() == re.sub(r"[\W_]", "", name).casefold()

    found, count, within = None, 0, not section
    lines = re.sub(_LONG_TEXT, lambda long: "\n" * long[0].count("\n"), text).split("\n")
    for at, line in enumerate(lines, start=1):
        if heading := _HEADING.fullmatch(line):
            if not section and same(heading["name"], key):
                return at
            count += same(heading["name"], section)
            within = not section or (count == number and same(heading["name"], section))
            found = at if section and within else found
        elif pair := _PAIR.fullmatch(line):
            if within and same(pair["key"], key):
                return at
            found = at if not found and same(pair["key"], section) else found
    return found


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
    key, value = pair["key"].strip('" '), pair["value"].strip()
    return f"{json.dumps(key, ensure_ascii=False)} = {_quoted(key, value) or value}"


def _quoted(key: str, value: str) -> str | None:
    """A value that was written without quotes, unless it may hold a slip."""
    bare = _COMMENT.sub("", value).strip().rstrip(",;")
    if listed := re.fullmatch(r"\[(.*)\]", bare):
        bare = listed[1].strip()
    unparted = key.lower() == "gods" and re.fullmatch(r"\w+(?: (?!and\b)\w+)+", bare)  # one god, or several?
    if not bare or unparted or _DOUBTFUL.search(re.sub(r'(?<=\w )"\w[^"]*+"', "", bare)):
        return None
    return json.dumps(bare, ensure_ascii=False)


def _explained(error: tomllib.TOMLDecodeError, text: str) -> str:
    lines = text.rstrip().split("\n")
    found = re.search(r"at line (\d+), column \d+\)$", str(error))
    number = min(int(found[1]), len(lines)) if found else len(lines)
    in_list = str(error).startswith(("Unclosed array", "Invalid value"))
    if in_list and (opened := _unclosed_list(lines[:number])):
        return f"line {opened} ({lines[opened - 1].strip()[:60]}) opens a list and does not close it. Add ]."
    written = lines[number - 1].strip()[:500]
    line = f"line {number} ({written[:60]})"
    if str(error).startswith(("Cannot overwrite", "Cannot declare", "Cannot mutate")):
        return f"{line} repeats a key. Remove one, or put [[gods]] above each god."
    if in_list and _NO_COMMA.search(written):
        return f"{line} lacks a comma. Put one between every two names in a list."
    if re.fullmatch(r"[^\"'“‘]*#.*", written) and _PAIR.fullmatch(written):
        return f"{line} has a # that may be a comment or part of the value. Put the value in quotes."
    return f'{line} cannot be read. Write one `key = "value"` or `key = ["A", "B"]`, and close every quote and bracket.'


def _unclosed_list(lines: list[str]) -> int | None:
    """tomllib blames the line after it. The last of ``lines`` is the one blamed."""
    if len(lines) > 1 and not (_PAIR.fullmatch(lines[-1]) or _HEADING.fullmatch(lines[-1])):
        return None
    earlier = [(number, pair) for number, line in enumerate(lines[:-1], start=1) if (pair := _PAIR.fullmatch(line))]
    if not earlier:
        return None
    number, pair = earlier[-1]
    rest = _PIECE.sub("", "\n".join([pair["value"], *lines[number:-1]]))
    return number if rest.count("[") > rest.count("]") else None
