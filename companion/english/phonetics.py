"""How a written word sounds, roughly, so that "a commie" can be found near "Okami".

Rules and not a dictionary, because the words that matter most here are invented.
"""

import re
from functools import lru_cache
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from companion.english.numbers import in_words
from companion.english.tokens import words_of

# Capitals are finished sounds: A E I O U the long vowels, W as in "how", C "ch", S "sh", T "th", N "ng", J "j".
_IRREGULAR = {
    "one": "wun", "once": "wuns", "two": "tU", "to": "tU", "do": "dU", "undo": "undU", "redo": "rEdU", "who": "hU",
    "whose": "hUz", "the": "Tu", "of": "uv", "are": "ar", "have": "hav", "give": "giv", "gives": "givz", "done": "dun",
    "none": "nun", "some": "sum", "come": "kum", "comes": "kumz", "gone": "gon", "does": "duz", "i": "I", "eye": "I",
    "four": "for", "you": "yU", "your": "yor", "were": "wer", "where": "wer", "there": "Ter", "their": "Ter",
    "heart": "hart", "said": "sed", "says": "sez", "won": "wun", "son": "sun", "get": "get", "gets": "gets",
    "begin": "bigin", "forget": "forget", "creates": "krEAts", "create": "krEAt", "gm": "JEem", "era": "Era",
}  # fmt: skip
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^[kgp]n", "n"), (r"^wr", "r"), (r"^ps", "s"), (r"^x", "z"), (r"mb$", "m"), (r"gn(?=s?$)", "n"),
        (r"[ts]s?ion", "Sun"), (r"ture", "Cer"), (r"t?ch", "C"), (r"sh", "S"), (r"th", "T"), (r"ph", "f"),
        (r"wh", "w"), (r"(?<=[tCr])ough$", "uf"), (r"ough", "O"), (r"eigh", "A"), (r"igh", "I"), (r"^gh", "g"),
        (r"gh", ""), (r"que$", "k"), (r"qu", "kw"), (r"ck|q", "kk"), (r"x", "ks"), (r"dg", "JJ"),
        (r"sc(?=[eiy])|c(?=[eiy])", "s"), (r"c", "k"), (r"ng(?![eiy])", "N"), (r"(?<=[^g])g(?=[eiy])|j", "J"),
        (r"(?<=[ao])l(?=k)", ""), (r"a(?=ll)", "o"), (r"(?<=w)a(?=[rnt])", "o"),
        (r"(?<=[^aeiouylr])le(?=[sd]?$)", "ull"),
        (r"a[eiy]|ey(?=.)|ei", "A"), (r"e[ea]|ie|ey$", "E"), (r"o[ae]|ow(?=s?$)", "O"), (r"oo|ew|u[ei]", "U"),
        (r"o[uw]", "W"), (r"a[uw]", "o"), (r"o[iy]", "oE"), (r"^([^aeiouAEIOUW]+)y(?=s?$)", r"\1I"),
        (r"(?<=[^aeiouAEIOUW])y(?![aeiou])", "i"),
        (r"(?<=[szSCJ])es$", "iz"), (r"(?<=[td])ed$", "id"),
    )
]  # fmt: skip
_LONG_BY_E = re.compile(r"(?<![aeiou])([aeiou])([^aeiouAEIOUW])e(?=[sd]?$)")
_TIDYING = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"([aeiouAEIOUW].*[^aeiouAEIOUW])e(?=[sd]?$)", r"\1"), (r"[ie]$", "E"), (r"o$", "O"), (r"u$", "U"),
        (r"(?<=[aeiouAEIOUW])h(?![aeiouAEIOUW])", ""), (r"[iu]r(?![aeiouAEIOUWr])", "er"), (r"(.)\1+", r"\1"),
    )
]  # fmt: skip

# A consonant is its family and itself, a vowel only its family. Plain edit distance then charges 1 for a near
# consonant or any vowel, and 2 for a far or missing consonant.
_FAMILIES = {"1": "pb", "2": "td", "3": "kg", "4": "fvT", "5": "sSCJ", "6": "mnN", "7": "lr"}
_CODES = (
    {sound: family + sound for family, sounds in _FAMILIES.items() for sound in sounds}
    | {"z": "5s", "w": "u", "y": "i", "h": "h", "N": "6n"}
    | dict.fromkeys("aouIW", "a")
    | dict.fromkeys("eiAE", "i")
    | {"U": "u", "O": "a"}
)


@lru_cache(maxsize=50_000)
def pronounce(word: str) -> str:
    """Returns the sounds of a lower-case word, one letter for each."""
    if word.isdecimal() and len(word) < 4:
        return "".join(map(pronounce, in_words(int(word)).split()))
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for pattern, sound in _RULES:
        word = pattern.sub(sound, word)
    word = _LONG_BY_E.sub(lambda found: found[1].upper() + found[2], word)
    for pattern, sound in _TIDYING:
        word = pattern.sub(sound, word)
    return word


@lru_cache(maxsize=50_000)
def codes(word: str) -> tuple[str, ...]:
    """Returns the phonetic code of each sound in a lower-case word."""
    return tuple(_CODES.get(sound, sound) for sound in pronounce(word))


@lru_cache(maxsize=50_000)
def code(text: str) -> str:
    """Returns a text's phonetic code. The edit distance between two codes says how unlike the texts sound."""
    return "".join(sound for sound, _ in groupby(sound for word in words_of(text) for sound in codes(word)))


def bare(name: str) -> str:
    """Returns a name without its leading "the"."""
    return re.sub(r"(?i)^the\s+(?=\S)", "", name)


@lru_cache(maxsize=50_000)
def sound_key(name: str) -> str:
    """Returns a key that is equal for two names that nobody could tell apart by ear."""
    return re.sub(r"(.)\1+", r"\1", "".join(map(pronounce, words_of(bare(name)))).replace("z", "s"))


@lru_cache(maxsize=50_000)
def name_codes(name: str) -> tuple[str, ...]:
    """Returns the code of each way to say a name: its "ch" may be hard, its "x" a "sh", its last "e" spoken."""
    plain = " ".join(words_of(bare(name)))
    readings = [plain, plain.replace("ch", "k"), re.sub(r"\bx", "sh", plain), re.sub(r"(?<=[^aeiou])e\b", "ay", plain)]
    return tuple(dict.fromkeys(map(code, readings)))


def sound_distance(said: str, name: str) -> float:
    """Returns how unlike a name some words sound, from 0 (the same) to 1, by the nearest way to say the name."""
    heard = code(said)
    return min(Levenshtein.normalized_distance(heard, sound) for sound in name_codes(name))
