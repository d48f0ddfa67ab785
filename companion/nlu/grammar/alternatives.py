"""The rivals of each slot in a line: a speech model may think so little of one as never to try it."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest

from rapidfuzz.distance import Levenshtein

from companion.english.phonetics import code
from companion.nlu.frames import Slot
from companion.nlu.lexicon.names import Names

_RIVALS = 2  # for each slot
_FAR = 0.7  # the share of its sound by which a rival may differ


def alternatives(text: str, slots: Iterable[tuple[Slot, Names]]) -> Iterator[str]:
    """Yields the text with one slot changed at a time, to each of the names for it that sound most like its words."""
    for slot, names in slots:
        sound, own = code(slot.words), {name.value for name in names.spelt(slot.words)}
        others = (
            name for name in names.all if not name.is_alias and name.value not in own and name.shown != slot.words
        )
        ranked = ((Levenshtein.normalized_distance(sound, code(name.form)), name.form) for name in others)
        for _, form in nsmallest(_RIVALS, (each for each in ranked if each[0] <= _FAR)):
            yield text[: slot.start] + form + text[slot.end :]
