"""Players' words as Markdown that shows them as they are, and their names as file names."""

import re
import sys
import unicodedata
from collections.abc import Callable

from companion.english.wording import capital
from companion.lore.codex import Codex
from companion.lore.wording.events import roll_outcome
from companion.lore.wording.lines import Line, Link
from companion.store import lore_records as r

# Obsidian's own marks are among these: %%comment%%, ==highlight==, $maths$, #tag and ^block.
_INLINE = re.compile(r"[\\`*\[\]$|~^]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#|%(?=%)|(?<=%)%|=(?==)|(?<==)=|&(?=#?\w+;)")
_BLOCK = re.compile(r"^(?:[>=]|[-+](?=[\s-]|$))|(?<=^\d)[.)](?=\s)|(?<=^\d\d)[.)](?=\s)", re.MULTILINE)
_UNSAFE = re.compile(r'[<>:"/\\|?*#^\[\]`%\x00-\x1f]|\.(?=\w+$)')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.IGNORECASE)
_LONGEST_STEM = 100  # bytes, which leaves room under 255 for decomposed accents and a suffix

Linker = Callable[[Link], str]


def _escaped(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text).replace("<", "&lt;")


def inline(text: str) -> str:
    return _escaped(re.sub(r"\s+", " ", text))


def as_paragraph(markdown: str) -> str:
    """Escapes what would make a list or quotation of a line."""
    return _BLOCK.sub(r"\\\g<0>", markdown)


def prose(text: str) -> str:
    return as_paragraph(_escaped("\n".join(line.strip() for line in text.strip().splitlines())))


def unlinked(link: Link) -> str:
    return inline(link.name)


def written(line: Line, linker: Linker) -> str:
    return "".join(inline(part) if isinstance(part, str) else linker(part) for part in line)


def roll_lines(codex: Codex, roll: r.Roll, linker: Linker) -> list[str]:
    goals = (("god", roll.god, roll.god_goal), ("shadow", capital(codex.shadow(roll.god_id)), roll.shadow_goal))
    lines = [
        f"- **{inline(name)} wanted{' (won)' if roll.settled and roll.winner == side else ''}:** {inline(goal)}"
        for side, name, goal in goals
        if goal
    ]
    return [*lines, f"- {written(roll_outcome(codex, roll), linker)}"]


def wikilink(stem: str, shown: str) -> str:
    """Nothing can be escaped inside a wikilink, so a name with markup in it is shown as its file is called."""
    return f"[[{stem}]]" if shown == stem or inline(shown) != shown else f"[[{stem}|{shown}]]"


def safe_stem(name: str) -> str:
    """A file name, less its ending, that Windows, macOS, Linux and a wikilink all accept."""
    system = sys.getfilesystemencoding()
    stem = unicodedata.normalize("NFC", name).encode(system, "replace").decode(system)
    stem = "".join(" " if unicodedata.category(letter) in ("Cn", "Co", "Cc") else letter for letter in stem)
    stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore").strip(". ")
    stem = " ".join(_UNSAFE.sub(" ", stem).split()).strip(". ")
    device = _DEVICE.match(stem)
    return f"{device[0]}_{stem[device.end() :]}" if device else stem or "Unnamed"


def folded(stem: str) -> str:
    """Equal for two names that any of those systems takes for one."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", stem).upper().casefold())
