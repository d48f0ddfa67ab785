"""Resolves the words that mean the same in every game: numbers, kinds, awards and directions."""

import re
from typing import cast, get_args

from companion.english.numbers import amount_in
from companion.english.tokens import words_of
from companion.nlu.frames import Frame
from companion.nlu.lexicon.names import fixed_names
from companion.nlu.resolve.meanings import ask, refuse
from companion.nlu.tagger import tagger
from companion.rules.history import Way

_BOUGHT_AS = {"empower": "empowerment", "protect": "protection", "inspire": "inspiration"}
_COMPASS = re.compile(r"\b(?:(north|south) ?(east|west)?|(east|west))(ern|wards?)?\b")
_WAYS: dict[Way, str] = {
    "between": "between",
    "in the middle of": "middle centre center heart",
    "above": "above",
    "below": "below under beneath underneath",
    "next to": "next near beside by off alongside bordering borders mouth foot around round surrounding",
}


def whole_number(words: str, label: str) -> int:
    """Returns the number that some words give. It asks if they give none, and refuses a fraction."""
    amount = amount_in(words)
    if amount is None:
        ask("How many?", label, "price", in_place_of=words)
    if amount != int(amount):
        refuse(f"{amount:g} is no whole number. Say it again with one.")
    return int(amount)


def number(frame: Frame, label: str) -> int | None:
    """Returns the number in a slot, if the frame has that slot."""
    return whole_number(frame.get(label), label) if frame.has(label) else None


def needed_number(frame: Frame, label: str, question: str) -> int:
    return whole_number(frame.get(label), label) if frame.has(label) else ask(question, label, "price")


def term_in(words: str, slot: str) -> str | None:
    """Returns the kind, award or age that the book's own word for it names among some words, the longest first."""
    said = words_of(words)
    runs = (" ".join(said[at : at + size]) for size in (3, 2, 1) for at in reversed(range(len(said) - size + 1)))
    return next((str(name.value) for run in runs for name in fixed_names(slot).spelt(run)), None)


def kind_of(variant: str) -> str | None:
    """Returns the book's name for a variant of "buy", if it is a kind."""
    names = fixed_names("kind").spelt(_BOUGHT_AS.get(variant, variant))
    return str(names[0].value) if names else None


def kinds_meant(words: str) -> dict[str, float]:
    """Returns the probability of each kind that a thing described by these words would be bought as."""
    model = tagger()
    shares = model.variants_of(f"I create {words}.", "buy") if model else {}
    return {kind: share for variant, share in shares.items() if (kind := kind_of(variant))}


def award_meant(words: str) -> str | None:
    """Returns the award that some words name or, failing that, surely describe: "the boot he lost"."""
    if (award := term_in(words, "award")) or not (model := tagger()):
        return award
    variant, share = max(model.variants_of(f"give five for {words}.", "award").items(), key=lambda each: each[1])
    return term_in(variant, "award") if share > 0.5 else None


def way_in(words: str) -> Way:
    """Returns where some words put a thing, as against the place that follows them: "just south of", "in"."""
    said = words_of(words)
    text, ways = " ".join(said), cast(list[Way], sorted(get_args(Way), key=len, reverse=True))
    if compass := _COMPASS.search(text):
        point = "".join(part for part in compass.groups()[:3] if part)
        inside = compass[4] == "ern" or (said[0] != "to" and "the" in said and {"in", "on", "at", "the"} & {said[0]})
        return cast(Way, f"in the {point} of" if inside else f"{point} of")
    literal = next((way for way in ways if way != "in" and way in text), None)
    return literal or next((way for way, cues in _WAYS.items() if set(cues.split()) & set(said)), "in")
