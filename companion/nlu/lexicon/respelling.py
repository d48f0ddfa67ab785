"""Puts the game's own spelling on names that Whisper wrote by ear in dictated words."""

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from companion.english.phonetics import bare, code, name_codes, sound_key
from companion.english.tokens import tokenize
from companion.nlu.lexicon.names import Lexicon
from companion.rules.state import State

_SHORTEST = 5  # units of sound
_MOST_SLACK = 4
_MOST_WORDS = 3
_ALIKE, _MOST_ALIKE = 0.5, 12  # the share of a name's sound that may differ, and how many names are wanted


def names_like(text: str, state: State) -> list[str]:
    """Returns the world's names that sound most like some words of the text, likest first, however old they are."""
    tokens, names = tokenize(text), [thing.name for thing in state.things if thing.named and not thing.withdrawn]
    sounds, nearest = [code(bare(name)) for name in names], dict[str, float]()
    for at, first in enumerate(tokens):
        for last in tokens[at : at + _MOST_WORDS]:
            written = text[first.start : last.end]
            near = process.extract(code(written), sounds, scorer=Levenshtein.normalized_distance, score_cutoff=_ALIKE)
            # A speech model gives a capital to what it takes for a name.
            titled = written[0].isupper() and at and not tokens[at - 1].ends_sentence
            for _, distance, index in near:
                nearest[names[index]] = min(nearest.get(names[index], 1), distance + (0 if titled else _ALIKE / 2))
    return sorted(nearest, key=nearest.__getitem__)[:_MOST_ALIKE]


def respell(text: str, lexicon: Lexicon) -> str:
    """Returns the text with the game's spelling for each word that Whisper took for a name: "a veil of mist" stays."""
    names = [name for slot in ("god", "deity", "shadow", "meddler", "thing") for name in lexicon.names(slot).all]
    known = {word for name in names for word in bare(name.shown).split()}
    names = [
        name
        for name in names
        if not name.is_alias and bare(name.shown)[:1].isupper() and len(code(name.form)) >= _SHORTEST
    ]
    tokens, pieces, done, at = tokenize(text), [], 0, 0
    while at < len(tokens):
        opening = at == 0 or tokens[at - 1].ends_sentence
        options = []
        for last in range(at + 1, min(at + _MOST_WORDS, len(tokens)) + 1):
            written = text[tokens[at].start : tokens[last - 1].end]
            if (
                not written[0].isupper()
                or written in known
                or (last > at + 1 and tokens[last - 2].gap not in (" ", "-"))
            ):
                break
            heard = code(written)
            # A capital at a sentence's start says little, nor does one word of several.
            sure = not opening and all(word[0].isupper() for word in written.split())
            slack = min(_MOST_SLACK, len(heard) // (4 if sure else 12))
            for name in names:
                distance = min(
                    Levenshtein.distance(heard, sound, score_cutoff=slack) for sound in name_codes(name.form)
                )
                if distance <= slack and (sure or len(heard) > 6 or sound_key(written) == sound_key(name.form)):
                    options.append((distance / len(heard), -last, bare(name.shown)))
        if options:
            _, end, spelling = min(options)
            pieces += [text[done : tokens[at].start], spelling]
            done, at = tokens[-end - 1].end, -end
        else:
            at += 1
    return "".join(pieces) + text[done:]
