"""Chooses the passage of a myth that a chronicle quotes: one unbroken run of whole sentences, in the teller's words."""

import re
from collections.abc import Sequence

from companion.advisor.chronicle.deeds import Tale
from companion.advisor.sentences import opening_words, sentences, without_lead_in, word_count
from companion.english.wording import capital

_SHORTEST = 60  # words: less of a myth makes no sense by itself
_LEEWAY = 1.4  # by which a passage may overrun its share, to reach the end or the point
_MOST_SENTENCES = 200
_STOPS = (".", "!", "?", "…", "。", "！", "？")
_HESITATION = re.compile(r"(?:\b(\w+),? )?\b(?:[Uu]m+|[Uu]h+|[Ee]rm)\b[,.]? (?(1)(?:\1\b ?)?)")
_RESULT = re.compile(
    r"(?i)\b(?:bec[ao]mes?|turn(?:ed|s) (?:in)?to|that(?: is|['’]s) (?:how|what|why|the)|what we call"
    r"|(?:was|were) born|ever since|to this day|those were)\b"
)
_ASIDE = re.compile(r"(?i)\b(?:you guys|hang on|my turn|where was i|(?:\d+|many|get|worth|some) points)\b")
_LEANS = re.compile(r"(?i)\W*(?:but|yet|instead|that|this|these|those|each|the (?:rest|others?|second|last))\b")
_PRONOUN = re.compile(r"(?i)\b(?:it|its|they|them|their|he|him|his|she|her)\b")
_TAKES_BACK = re.compile(r"(?i)\W*(?:but(?: \S+){1,7}$|(?:no|except|instead|or so|actually|just kidding)\b)")


def quoted(words: str) -> str:
    """Returns the words as a quotation that ends a sentence."""
    words = re.sub(r'["“]([^"“”]*)["”]', r"‘\1’", " ".join(words.split())).rstrip(",;:")
    return f"“{stopped(capital(words))}”"


def stopped(words: str) -> str:
    """Returns the words with a full stop, unless they end a sentence already."""
    return words if words.rstrip("’”'\"").endswith(_STOPS) else f"{words}."


def is_first_person(words: str) -> bool:
    return bool(re.search(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b", re.sub(r"[\"“][^\"”]*[\"”]|what we call", "", words)))


def fluent(text: str) -> str:
    """Returns dictated words without their "um"s and their lead-in."""
    text = without_lead_in(" ".join(text.split()))
    return _HESITATION.sub(lambda found: f"{found[1]} " if found[1] else "", text).strip() or text


def passages(tales: Sequence[Tale], words: int) -> dict[Tale, str]:
    """Shares so many words among the tales. Short ones stay whole, and the last go without if there are too many."""
    chosen: list[Tale] = []
    spare = words
    for tale in tales:
        if (need := min(_SHORTEST, word_count(tale.text))) <= spare:
            chosen.append(tale)
            spare -= need
    found = {}
    for place, tale in enumerate(sorted(chosen, key=lambda tale: word_count(tale.text))):
        found[tale] = best_passage(tale, max(_SHORTEST, words // (len(chosen) - place)))
        words -= word_count(found[tale])
    return found


def best_passage(tale: Tale, most: int) -> str:
    """Returns the run of about so many words that best stands alone and tells how the thing came to be."""
    lines = [capital(line) for line in sentences(fluent(tale.text))[:_MOST_SENTENCES]]
    lengths, names = [word_count(line) for line in lines], [name.split()[-1].casefold() for name in tale.about]
    asides = [bool(_ASIDE.search(line)) for line in lines]
    results = [bool(_RESULT.search(line)) or any(name in line.casefold() for name in names) for line in lines]
    best, run = -1000.0, (0, 0)
    for start, first in enumerate(lines):
        # The true beginning needs nothing before it. Any other may lean on words that are left out.
        leans = _LEANS.match(first) or _leans(" ".join(lines[start : start + 3]), tale.teller)
        opening = 5.0 if not start else -3.0 if leans else 0.0
        for end in range(start + 1, len(lines) + 1):
            if (length := sum(lengths[start:end])) > most * _LEEWAY:
                break
            broken = end < len(lines) and (_TAKES_BACK.match(lines[end]) or " ".join(lines[:end]).count('"') % 2)
            worth = opening + 4 * min(1, length / most) - length / 1000 + 3 * any(results[start:end])
            worth += 2 * (end == len(lines)) or results[end - 1]
            if (worth := worth - 10 * sum(asides[start:end]) - 3 * bool(broken)) > best:
                best, run = worth, (start, end)
    text = " ".join(lines[slice(*run)]) or f"{opening_words(' '.join(lines), most)}…"  # no sentence is short enough
    return capital(re.sub(r"(?i)^(?:(?:so|and|then),? )+(?=\w)(?!that|much|many)", "", text))


def _leans(sentence: str, teller: str) -> bool:
    """Whether a pronoun comes too early in a sentence to stand for anything in it."""
    start = " ".join(sentence.split()[:8])
    return bool(_PRONOUN.search(start)) and not (teller and teller in start)
