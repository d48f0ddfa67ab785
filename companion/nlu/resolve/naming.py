"""Writes down new names and descriptions as they were said: tidied, listed or spelt out."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from companion.english.phonetics import sound_key
from companion.english.spelling import is_prose, spelt_out
from companion.english.wording import capital
from companion.nlu.frames import Frame, Slot
from companion.nlu.resolve.meanings import refuse

_SMALL = frozenset({"the", "of", "and", "a", "an", "in", "to"})
_DANGLING = re.compile(rf" (for|at|{'|'.join(sorted(_SMALL))})$")


def tidy(words: str) -> str:
    """Returns the words without hesitations, and with a leading "The" lowered."""
    words = re.sub(r"(?i)[,.…]*\s+(um+|uh+|erm?)\b[,.…]*", "", words)
    return re.sub(r"^The (?=\S)", "the ", words.strip())


def titled(name: str) -> str:
    """Gives capitals to a name that came with none: "the last stair" is the Last Stair."""
    if name != name.lower():
        return name
    words = name.split(" ")
    return " ".join(word if word in _SMALL and word != words[-1] else capital(word) for word in words)


def with_its_article(slot: Slot, frame: Frame) -> str:
    """Returns a name with the "the" that stood before it, and no small word after it. The tagger may miss an edge."""
    before = frame.words[: max(0, slot.start - frame.start)].lower() if slot.start >= 0 else ""
    name = tidy(slot.words)
    name = name if name.islower() else _DANGLING.sub("", name)
    return f"the {name}" if f" {before}".endswith(" the ") and not name.startswith("the ") else name


def new_name(frame: Frame, label: str = "name") -> str:
    """Returns the name in a slot, or nothing. Any letters that the frame spells out take its place."""
    slots = [slot for slot in frame.slots if slot.label == label]
    name = with_its_article(slots[-1], frame) if slots else ""
    return respelt(name, frame.get("letters")) if frame.has("letters") else name


def respelt(name: str, spoken: str) -> str:
    """Returns the name that some spoken letters spell. It keeps the "the" of the name that it replaces."""
    letters = spelt_out(spoken)
    if is_prose(spoken):
        refuse('Spell the whole name, letter by letter: "spell it V E X".')
    if len(letters) == 1 < len(name):
        refuse("That was one letter. Spell the whole name again, with short pauses.")
    return f"the {letters}" if name.lower().startswith("the ") and not letters.startswith("The ") else letters


def is_mishearing(old: str, new: str) -> bool:
    """Whether a new name sounds so like the old that it corrects it, and is no renaming."""
    return fuzz.ratio(sound_key(old), sound_key(new)) >= 75 and not {*old.lower().split()} < {*new.lower().split()}


def split_names(names: str, count: int) -> list[str]:
    """Parts the names of several things that are bought at once: "Aru, Bel and Cor"."""
    parts = [tidy(part) for part in re.split(r"\s*,\s*(?:and\s+)?|\s+and\s+", names) if part.strip()]
    return parts if len(parts) <= count else [names]


def as_prose(pieces: Iterable[str]) -> str:
    """Joins the pieces that asides cut a description or a goal into."""
    first, *others = [tidy(piece) for piece in pieces] or [""]
    return "".join([first, *(f". {piece}" if piece[:1].isupper() else f", {piece}" for piece in others)])
