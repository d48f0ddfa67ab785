"""Names that a myth or telling brings up and the world does not know. They are offered, and never added unasked."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from companion.english.inflection import is_small, lemmas
from companion.english.tokens import sentences
from companion.language.parties import known, new_entry, short_name
from companion.language.terms import nouns
from companion.rules.history import NewEntry
from companion.rules.state import State
from companion.rules.wording import name_key
from companion.shipped import shipped

_RECENT_PASSAGES = 12  # older offers lapse
_MOST_IN_A_PASSAGE = 12
_WORD = r"[^\W\d_a-z][^\W\d_]+(?:-[^\W\d_]+)*"
_NAME = re.compile(rf"(?<![\w'’-])(?:[Tt]he )?{_WORD}(?:(?: of the | of | the | ){_WORD})*")
_LEADS_TO = r"(?:[,:]| called| named| of|(?<=capital) is)? (?:(?:the )?[^\W\d_a-z]\w*(?:, | and |, and | ))*$"
_LEADS = {
    "region": "call(?:s|ed)? (?:it|that|the place)|across",
    "settlement": "in|into|at|under|near|beneath|towards?|reach(?:es|ed)?",
    "group": "(?:war|allied|alliance|peace|trades?) (?:with|on|against)",
}


class Offer(NamedTuple):
    passage: int
    entry: NewEntry
    sentence: str


@cache
def _everyday() -> frozenset[str]:
    return frozenset(shipped("data", "everyday_words.txt").read_text("utf-8").split())


def _is_english(word: str) -> bool:
    return word in _everyday() or is_small(word) or bool(lemmas(word))


def _guessed(name: str, before: str, after: str) -> NewEntry:
    """Its kind goes by the noun that introduces it, or else by the words around it."""
    noun = re.search(rf"\b([a-z]+){_LEADS_TO}", before)
    if noun and noun[1] in nouns():
        return new_entry(name, "settlement", nouns()[noun[1]][0])
    usual = next((kind for kind, lead in _LEADS.items() if re.search(rf"(?i)\b(?:{lead}) $", before)), "being")
    return new_entry(name, "being" if after.startswith(("'s", "’s")) else usual)


@lru_cache(maxsize=256)
def _names_in(text: str) -> list[tuple[NewEntry, str]]:
    """A sentence's first word has a capital anyway, so it counts only if it is a title or no English word."""
    found = []
    for sentence in sentences(text):
        for name in _NAME.finditer(sentence):
            start, (first, _, rest) = name.start(), name[0].partition(" ")
            opens = not re.search(r"[\w,] $", sentence[:start]) and not (first.lower() == "the" and rest)
            if opens and not (rest and first.lower() in nouns()) and _is_english(first.lower()):
                start += len(first) + 1 + (3 if rest.startswith("of ") else 0)
            said = sentence[start : name.end()]
            if said and not said.isupper() and not is_small(said.lower()):
                found.append((_guessed(said, sentence[:start], sentence[name.end() :]), sentence.strip()))
    return found


def _is_known(state: State, name: str) -> bool:
    others = (*(meddler.name for meddler in state.meddlers), *(god.shadow for god in state.gods))
    ours = (*others, state.setup.world, state.setup.wake_word, "god", "gods", "shadow", "GM")
    last = short_name(name)
    return name_key(name) in map(name_key, ours) or bool(known(state, name) or known(state, last, loosely=False))


def _offers(state: State) -> Iterator[Offer]:
    for id in range(max(0, len(state.passages) - _RECENT_PASSAGES), len(state.passages)):
        passage = state.passages[id]
        if passage.offers_names and not passage.open and passage.kind not in ("bounds", "disputes"):
            new = [
                each
                for each in _names_in(passage.text)[: 10 * _MOST_IN_A_PASSAGE]
                if not _is_known(state, each[0].name)
            ]
            yield from (Offer(id, *each) for each in new[:_MOST_IN_A_PASSAGE])


def offered_names(state: State) -> list[Offer]:
    """From the latest passages, oldest first, each name once."""
    offers: dict[str, Offer] = {}
    for offer in _offers(state):
        words = set(map(name_key, offer.entry.name.split())) - {"the"}
        if not any(words <= set(map(name_key, other.entry.name.split())) for other in offers.values()):
            offers[name_key(offer.entry.name)] = offer
    return list(offers.values())
