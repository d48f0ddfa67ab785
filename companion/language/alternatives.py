"""The rivals of each slot in a matched line: a speech model may think so little of one as never to try it."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest

from rapidfuzz.distance import Levenshtein

from companion.english.phonetics import code
from companion.language.cast import Lexicon
from companion.language.matching import Taken

_RIVALS = 2  # for each slot
_FAR = 0.7  # the share of its sound by which a rival may differ


def alternatives(text: str, taken: Sequence[Taken], lexicon: Lexicon) -> Iterator[str]:
    """The text with one slot changed at a time, to each of the values that sound most like it."""
    for slot, _, fill in taken:
        written = re.search(rf"(?i)(?<!\w){re.escape(fill.heard or fill.said)}(?!\w)", text)
        if not slot or fill.free or not written:
            continue
        sound = code(written[0])
        others = (name for name in lexicon.names(slot).all if not name.cost and name.form.lower() != written[0].lower())
        ranked = ((Levenshtein.normalized_distance(sound, code(name.form)), name.form, name.value) for name in others)
        rivals = [each for each in ranked if each[0] <= _FAR and (fill.error or each[2] != fill.value)]
        for _, form, _ in nsmallest(_RIVALS, rivals, key=lambda each: each[0]):
            yield text[: written.start()] + form + text[written.end() :]
