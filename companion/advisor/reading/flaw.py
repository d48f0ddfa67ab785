"""The god spoils its own work."""

import re
from collections.abc import Iterator, Sequence

from companion.advisor.reading.cues import cue
from companion.advisor.reading.hits import Find, Hit, deeds, facts, first, hits, says
from companion.advisor.reading.lines import Line

_MEANT_TO_HARM = ("curse", "monster", "prophecy", "miracle", "underworld")
_BUT = r"\b(?:but|yet|though|although|however|only),? "
_SPOILT = (
    rf"{_BUT}(?!i\b|my\b|we\b)(?:[\w'-]+,? ){{0,7}}?(?:<harm>|too \w+)",
    rf"{_BUT}(?:(?:with |gave them |they have |it has )?no (?!one\b|matter\b|god\b)\w+|not (?:\w+ ){{1,2}}enough)",
    r"\bi (?:\w+ )?(?:made|makes?|left) (?:it|them) (?:\w+ )?<harm>",
    r"\bi (?:\w+ )?(?:cursed?|crack(?:ed)?|poison(?:ed)?|taint(?:ed)?|blight(?:ed)?|cripple[ds]?)s? (?:it"
    r"|them|my own)\b",
    r"\b(?:did|does|would) not (?:hold|set|fit|take|work|match)\b|\bnone of (?:the|its|their) \w+ (?:match|fit|work)",
    r"\b(?:was|were|is|are) still (?:wet|soft|raw|unfinished)\b",
)
_DENIED_HARM = r"\b(?:never|not|no|nothing)\b (?:\w+ )?<harm>$|cannot be$"
_RUIN = (
    r"<disaster>|\berupts?\b",
    r"<wreck> ~ (?:cit(?:y|ies)|towns?|villages?|coasts?|every(?:thing|one)|all|whole|thousands|lands?|world|crops)\b",
    r"(?:whole \w+|land|world|everything|seas?|mountains?|ground|cities|harvests?|crops|thousands) (?:\w+ )?<wreck>",
)


def flaw(lines: list[Line], kind: str) -> Find | None:
    # Harm that was there before the god set to work is the reason for the work, and no flaw in it.
    work = first(deeds(lines, "<make>"))
    start = work.number if work else 0
    told = lines[start:]
    hit = first(_faults(lines))
    if not hit and kind not in _MEANT_TO_HARM:
        spoilt = (hit for hit in hits(told, *_SPOILT) if not cue(_DENIED_HARM).search(hit.match[0]))
        hit = first(spoilt, facts(told, "<doom>"), _catastrophes(told))
        hit = hit and hit._replace(number=start + hit.number)
    if not hit:
        return None
    around, after = hit.around(lines, 1, 3), hit.around(lines, 0, 3)
    for points, sign in (
        (20, first(facts(around, "<doom>"))),
        (15, first(_catastrophes(around))),
        (10, first(hits(after, "<widespread>"))),
    ):
        if sign:
            return Find("flawed creation", points, sign.quote)
    return Find("flawed creation", 2 if says(after[:3], "<slight>") else 8 if kind == "land" else 5, hit.quote)


def _faults(lines: list[Line]) -> Iterator[Hit]:
    """The god owns up to a fault, or to a slip that harm follows."""
    for fault in facts(lines, "<fault>"):
        if not re.search(r"\b(?:no|free of|free from) (?:\w+ )?$", fault.before):
            yield fault
    for slip in (*hits(lines, "<slip>"), *deeds(lines, r"<make> ~ too (?!many to|much to)\w+")):
        rest = [slip.words(400).removeprefix(slip.match[0]), *(line.read for line in slip.around(lines, 0, 2)[1:])]
        if cue("<harm>|<doom>|<disaster>").search(" ".join(rest)):
            yield slip
    yield from deeds(lines, r"<make> (?:it|them|him|her|(?:the|their|its) \w+) (?:\w+ ){0,2}too \w+")


def _catastrophes(lines: Sequence[Line]) -> Iterator[Hit]:
    return (hit for hit in hits(lines, "<recurring>") if says([hit.line], *_RUIN))
