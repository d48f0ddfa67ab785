"""Turns a marked line into one that stumbles, changes its mind, or denies its move, with the labels that follow."""

import random
import re
from collections.abc import Callable

from companion.english.numbers import UNITS
from training.reader.marked import Line, Span

_CORRECTED = ("who", "name", "price", "points", "count", "target", "place", "receiver", "subject", "object", "defender")
_NUMBERS = ("price", "points")
_SECOND_THOUGHTS = (
    ", I mean ", ", I mean, ", ", no, ", ", sorry, ", ", no, sorry, ", ", no wait, ", ", or rather ", ", uh, no, ",
    ", make that ", ". No. ", ". No, ", ". Sorry, ", "... no, ", ", nah, ", ", scratch that, ", ", actually ",
)  # fmt: skip
_RETRACTIONS = ("Scratch that", "No, scrap that", "Actually no, undo that", "Wait, no, cancel that", "No, take it back")
_VERBS = (
    "create|make|build|buy|curse|empower|protect|inspire|rest|attack|fight|give|get|found|move|declare|invade|destroy"
    "|burn|kill|flee|migrate|settle|conquer|meddle|take|raise|forge|invent|end|undo|award|roll|cancel|accept|rename"
    "|begin|start|call|put|add|close|finish|forget|dismiss|throw"
)
_NOT_NOW = ("don't ", "do not ", "please don't ", "no, don't ", "we won't ", "we shouldn't ", "let's not ", "never ")
_UNREAL = ("won't", "might", "should", "should maybe", "did not", "would never", "can't", "is afraid to", "refuses to")


def _moves(line: Line) -> set[str]:
    return {f"{span.variant} {span.move}" for span in line.spans if span.move}


def _as_talk(line: Line, at: int, text: str) -> Line:
    spans = (text if place == at else span.text for place, span in enumerate(line.spans))
    return line._replace(spans=(Span("".join(spans)),))


def corrected(line: Line, chance: random.Random, other_words: Callable[[Span], str]) -> Line:
    """Puts a wrong value before one slot, or denies one after it. Only the right value stays marked."""
    places = [at for at, span in enumerate(line.spans) if span.slot in _CORRECTED]
    if not places or line.awaiting == "story":
        return line
    span = line.spans[at := chance.choice(places)]
    wrong = chance.choice(UNITS[1:13]) if span.slot in (*_NUMBERS, "count") else other_words(span)
    if not wrong or wrong.lower() == span.text.lower():
        return line
    if chance.random() < 0.15 and line.spans[at + 1 : at + 2] and line.spans[at + 1].text[0] in ",.":
        denial = span._replace(text=f", not {wrong}", slot="")
        return line._replace(spans=(*line.spans[: at + 1], denial, *line.spans[at + 1 :]))
    lead = span._replace(text=wrong + chance.choice(_SECOND_THOUGHTS), slot="")
    return line._replace(spans=(*line.spans[:at], lead, *line.spans[at:]))


def restarted(line: Line, chance: random.Random) -> Line:
    """Says the first words of a move twice."""
    at = next((at for at, span in enumerate(line.spans) if span.move), None)
    words = "".join(span.text for span in line.spans[at:] if span.move == 1).split()
    if at is None or len(words) < 4 or line.awaiting == "story":
        return line
    false_start = " ".join(words[: chance.randint(1, 3)]).rstrip(",.") + chance.choice((", ", ", uh, ", "... ", " "))
    return line._replace(spans=(*line.spans[:at], line.spans[at]._replace(text=false_start, slot=""), *line.spans[at:]))


def with_an_odd_number(line: Line, chance: random.Random) -> Line:
    """A fraction or a minus belongs to its number's slot, so that it is refused and not rounded."""
    form = chance.choice(("{} point five", "minus {}", "{} and a half", "negative {}"))
    odd = (span._replace(text=form.format(span.text)) if span.slot in _NUMBERS else span for span in line.spans)
    return line._replace(spans=tuple(odd))


def retracted(line: Line, chance: random.Random) -> Line:
    if not line.has_a_call or not re.search(r"\{(buy|rest|award|history)[^{}]*\}\.$", str(line)):
        return line
    return line._replace(spans=(*line.spans, Span(" "), Span(chance.choice(_RETRACTIONS), "undo", 999), Span(".")))


def denied(line: Line, chance: random.Random) -> Line:
    """Makes a short line's only move into talk: "don't end the turn", "Odo might make a moon"."""
    places = [at for at, span in enumerate(line.spans) if span.move]
    if len(_moves(line)) != 1 or len(line.text.split()) > 14 or re.search(r"n't|\b(not|no|never)\b", line.text):
        return line
    first, second = line.spans[places[0]], line.spans[places[:2][-1]]
    if not first.slot and re.match(rf"(?i)({_VERBS})\b", first.text):
        return _as_talk(line, places[0], chance.choice(_NOT_NOW) + first.text[0].lower() + first.text[1:])
    if first.slot in ("who", "subject", "attacker") and (verb := re.match(rf" ({_VERBS})(s?)\b", second.text)):
        mood = chance.choice((*_UNREAL, *["doesn't" if verb[2] else "don't"] * 4))
        return _as_talk(line, places[1], f" {mood} {verb[1]}{second.text[verb.end() :]}")
    return line


def reported(line: Line, chance: random.Random) -> Line:
    """Makes a short command into a report of one, which calls nobody."""
    if not line.text.startswith("Scribe, ") or len(line.text.split()) > 9:
        return line
    teller = chance.choice(("He said", "She goes", "I told it", "You just say", "Last week I said", "So he's like"))
    return line._replace(spans=(Span(f"{teller}, ~{line.text}"),))
