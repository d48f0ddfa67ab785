"""Reads a name that is spelt aloud."""

import re

from rapidfuzz import fuzz

from companion.english.tokens import tokenize, words_of

_LETTER_NAMES = (
    "alpha alfa ay", "bravo bee be", "charlie see sea cee", "delta dee", "echo ee", "foxtrot eff ef", "golf gee",
    "hotel aitch", "india eye", "juliet jay", "kilo kay", "lima el ell", "mike em", "november en", "oscar oh",
    "papa pee pea", "quebec cue queue", "romeo are ar", "sierra ess es", "tango tea tee", "uniform you",
    "victor vee", "whiskey whisky doubleyou", "xray ex", "yankee why", "zulu zed zee",
)  # fmt: skip
_LETTERS = {name: chr(ord("a") + i) for i, names in enumerate(_LETTER_NAMES) for name in names.split()}
_LETTERS |= {"space": " ", "hyphen": "-", "dash": "-", "apostrophe": "'"}
RADIO = tuple(names.split()[0] for names in _LETTER_NAMES)
_ALIKE = 60  # per cent, for a misheard word of the radio alphabet
_MARKS = ("double", "capital")
CUE = re.compile(r"(?i)[^.?!]*?\bspel(l|t|led)\b")


def spelt_out(spoken: str) -> str:
    """Returns the name spelt by letters, their names or the radio alphabet, even if Whisper ran letters together."""
    letters, double = "", False
    words = words_of(re.sub(r"(?i)x-ray", "xray", re.sub(r"(?i)double[ -](you|u)\b", "w", spoken)))
    by_radio = sum(len(word) > 3 and _is_letter(word) for word in words) > 1  # then "Indier" is India, misheard
    for word in words:
        if word not in _MARKS:
            letters += _LETTERS.get(word, word[0] if by_radio and len(word) > 3 else word) * (1 + double)
        double = word == "double"
    return " ".join(word.capitalize() for word in letters.split())


def is_prose(spoken: str) -> bool:
    """Whether words describe a spelling, as "with two Vs" does, and do not give it letter by letter."""
    words = words_of(spoken)
    return len(words) > 2 and 2 * sum(map(_is_letter, words)) < len(words)


def _is_letter(word: str) -> bool:
    misheard = len(word) > 3 and any(word[0] == name[0] and fuzz.ratio(word, name) >= _ALIKE for name in RADIO)
    return word in _LETTERS or word in _MARKS or (len(word) == 1 and word.isalpha()) or misheard


def with_letters_joined(text: str) -> str:
    """Removes the commas and stops between the letters of a spelling, which would otherwise end the command."""
    if not (cue := CUE.match(text)):
        return text
    tokens = [token for token in tokenize(text) if token.start >= cue.end()]
    pieces, done = [], 0
    for token, following, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        # "I think so" begins with a letter too.
        alone = not after or following.gap != " " or _is_letter(after.word)
        if _is_letter(token.word) and _is_letter(following.word) and alone and following.gap not in ("'", "’"):
            pieces += [text[done : token.end], " " if token.ends_clause else token.gap]
            done = following.start
        elif token.ends_sentence:
            break
    return "".join(pieces) + text[done:]
