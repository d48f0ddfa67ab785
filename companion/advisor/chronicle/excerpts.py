"""Choosing the players' words for a chronicle. An excerpt is one unbroken run of whole sentences."""

import re

from companion.advisor.chronicle.deeds import Tale
from companion.advisor.sentences import sentences, without_lead_in, word_count
from companion.english.inflection import among, is_plural, is_small, lemmas, past_of, words_of
from companion.rules.wording import capital

_STOPS = (".", "!", "?", "…", "。", "！", "？")
_RESULT = re.compile(
    r"\b(?:bec[ao]mes?|turn(?:ed|s) (?:in)?to|that(?: is|['’]s) (?:how|what)|(?:is|are) what we call"
    r"|(?:was|were) born|(?:is|are) now|and now|now (?:no|every)\w*|sprang|hatche[sd]|ever since|to this day)\b",
    re.IGNORECASE,
)
_TAKES_BACK = re.compile(
    r"(?i)\W*(?:no\b|except|instead|or so|actually|just kidding|(?:but |in fact |only )?(?:none of )?(?:that|it|this) "
    r"(?:was|is) (?:a lie|a dream|not|true|only)|but\b.{0,30}(?:n['’]t|\bnot|\bnever)\b(?: do| dare| really| \w+)?\W*$)"
)
_LEANS = re.compile(
    r"(?i)\W*(?:but|yet|instead|that|this|these|those|each|the (?:rest|others?|second|last)|there(?! w))\b"
)
_PRONOUN = re.compile(r"(?i)\b(it|its|they|them|their|he|him|his|she|her)\b")
_CHAT = re.compile(r"(?i)\?$|\b(?:you (?:know|remember|guys)|hang on|wait,|sorry|i guess|i mean|points?)\b")
_SPEAKS = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")


def quoted(words: str, *, sentence: bool = False) -> str:
    """In quotation marks, and closing a sentence of ours."""
    words = " ".join(words.split()).rstrip(",;:")
    stop = "" if words.rstrip("\"”’'").endswith(_STOPS) else "."
    return f"“{capital(words) if sentence else words}{stop}”"


def is_chatty(words: str) -> bool:
    return any(map(_CHAT.search, sentences(words)))


def is_first_person(words: str) -> bool:
    return bool(_SPEAKS.search(re.sub(r"[\"“][^\"”]*[\"”]|what we call", "", words)))


def excerpts(tale: Tale) -> list[str]:
    """Ever longer ones, the last being the whole. A myth's shortest tells the making; any other tale's, its start."""
    lines = sentences(without_lead_in(" ".join(tale.text.split())))
    if tale.kind == "myth":
        start, end = _heart(lines, tale)
        spans = [(start, end), (start, _closed(lines, end + 1)), (start, len(lines)), (0, len(lines))]
    else:
        spans = [(0, _closed(lines, count)) for count in (2, 3, 4, 6, 9, 14, len(lines))]
    runs = (" ".join(lines[start:end]) for start, end in spans)
    return list(dict.fromkeys(re.sub(r"(?i)^(?:(?:so|and|then),? )+(?=\w)(?!that|much|many)", "", run) for run in runs))


def _heart(lines: list[str], tale: Tale) -> tuple[int, int]:
    """The run that says most of the making for its length: the god's deed, what that leans on, and what came of it."""
    names = [words[-1] for name in tale.about if (words := words_of(name))]
    results = [bool(_RESULT.search(line)) or not set(names).isdisjoint(words_of(line)) for line in lines]
    deeds = [_deeds(line, tale.teller) for line in lines]

    def span(peak: int) -> tuple[int, int]:
        start = peak
        while start and _leans(lines, start, tale.teller):
            start -= 1
        near = range(peak + 1, min(len(lines), peak + 3))
        result = next((i for i in near if results[i] and (i == peak + 1 or word_count(lines[i - 1]) < 14)), peak)
        return start, _closed(lines, (peak if _RESULT.search(lines[peak]) else result) + 1)

    def worth(run: tuple[int, int]) -> float:
        chosen = slice(*run)
        length = word_count(" ".join(lines[chosen]))
        return max(deeds[chosen]) + sum(deeds[chosen]) / 4 + 2 * any(results[chosen]) - length / 25

    return max((span(peak) for peak in range(min(len(lines), 200))), key=worth)


def _deeds(line: str, teller: str) -> float:
    """How much is done in a sentence, above all by the god."""
    words = words_of(line)
    verbs = [verb for i, word in enumerate(words) if words[i - 1 : i] != ["the"] and (verb := past_of(word))]
    done = sum(verb not in among("states") and not is_small(verb) for verb in verbs)
    by_god = not {"i", "he", "she", *words_of(teller)}.isdisjoint(words[:5])
    return min(3, done) + (1.5 if done and by_god else 0) - (3 if _CHAT.search(line) else 0)


def _leans(lines: list[str], at: int, teller: str) -> bool:
    """Whether a sentence cannot be understood without the one before."""
    line = re.sub(r"(?i)^(?:so|and|then),? ", "", lines[at])
    if _LEANS.match(line):
        return True
    gendered = set(re.findall(r"\b(?:he|him|his|she|her)\b", line.lower()))
    if gendered & {"he", "him", "his"} and gendered & {"she", "her"}:
        return True
    for pronoun in _PRONOUN.finditer(line):
        word, before = pronoun[1].lower(), words_of(line[: pronoun.start()])
        if word not in gendered:
            if not _has_noun(before, plural=word.startswith("the")):
                return True
        elif all(map(is_small, before)) and not _is_the_god(lines[:at], teller):
            return True
    return False


def _has_noun(words: list[str], *, plural: bool) -> bool:
    nouns = [i for i, word in enumerate(words) if (not is_small(word) and "VERB" not in lemmas(word)) or _led(words, i)]
    return any(is_plural(words[i]) is plural or (plural and "and" in words[i:]) for i in nouns)


def _led(words: list[str], i: int) -> bool:
    return not is_small(words[i]) and not among("determiners").isdisjoint(words[max(0, i - 2) : i])


def _is_the_god(before: list[str], teller: str) -> bool:
    """Whether a "he" or "she" after these sentences is the teller: the last that has a subject of its own says."""
    for line in reversed(before):
        if teller.casefold() in line.casefold():
            return True
        if not re.match(r"(?i)\W*(?:(?:so|and|then|but),? )?(?:he|she|his|her)\b", line):
            return False
    return False


def _closed(lines: list[str], end: int) -> int:
    """An excerpt does not stop before a sentence that takes it back, or inside a quotation."""
    while end < len(lines) and (_TAKES_BACK.match(lines[end]) or len(re.findall('["“”]', " ".join(lines[:end]))) % 2):
        end += 1
    return min(end, len(lines))
