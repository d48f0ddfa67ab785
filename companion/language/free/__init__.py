"""The parser for free speech: a learned intent and labels for a line, read by the grammar's own meaning functions.

It is fitted on data/sentences/, needs no download, and gives the same readings for the same words and game.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from companion.english.phonetics import code
from companion.language.cast import Cast
from companion.language.free.features import features, situation
from companion.language.free.labels import ASIDE, PLAIN
from companion.language.free.lexicon import Lexed, lex
from companion.language.free.slots import Span, is_odd, spans, taken
from companion.language.free.vocabulary import stem
from companion.language.grammar import Phrase, grammar
from companion.language.orders import mean
from companion.language.orders.filled import Filled, Meaning, Problem, Values
from companion.language.readings import Manner, Reading

if TYPE_CHECKING:
    from companion.language.free.crf import Model, Tagging

NO_ORDER = "no_order"  # the intent of a question, a supposing, a negation or talk
LONGEST = 80  # words
_LEAST = 0.02  # the probability of an intent that is still worth reading
_ODD = Problem('Points and dice are whole numbers above nought. Say it again, as in "for 5 points".')
# Intents that the grammar knows under another name. Candidates that do the same are pooled by it.
_AS_IN_THE_GRAMMAR = {"buy": "create", "advance": "create", "faces": "throw", "remark": "record", "note": "tell"}


class Parse(NamedTuple):
    readings: list[Reading]  # likeliest first
    shares: dict[str, float]  # the probability of each ``does``
    aside: int  # where the words begin that the likeliest intent leaves at the end
    why: str = ""  # where it is likeliest to be no order, what it is instead


def parse(text: str, cast: Cast, manner: Manner) -> Parse:
    """Each reading has the parser's doubts as its ``signs``."""
    text, manner = text.rstrip(), manner._replace(at_once=True, typed=False)  # they make no difference here
    return cast.remembered(("freely", text, manner), lambda: _parse(text, cast, manner))


def _model() -> "Model":
    from companion.language.free.crf import model  # only now, as NumPy is slow to import

    return model()


def _parse(text: str, cast: Cast, manner: Manner) -> Parse:
    short = len(text) <= 10 * LONGEST and len(text.split()) <= LONGEST
    line = lex(text if short else "", cast)
    if not line.units:
        return Parse([], {}, len(text))
    taggings = list(_model().taggings(features(line, cast.state, situation(cast.state)), _LEAST))
    shares: dict[str, float] = {}
    found: dict[Meaning, tuple[float, Reading]] = {}
    for tagging in taggings:
        does = _AS_IN_THE_GRAMMAR.get(tagging.intent.does, tagging.intent.does)
        shares[does] = shares.get(does, 0) + tagging.probability
        heeded = does != NO_ORDER and (manner.commands or tagging.intent.reply in manner.awaited)
        if heeded and (reading := _read(line, tagging, cast, manner)):
            so_far, first = found.get(reading.meaning, (0.0, reading))
            found[reading.meaning] = so_far + tagging.probability, first
    forbidden = sum(x.probability for x in taggings if dict(x.intent.values).get("why", "talk") not in ("talk", "tale"))
    orders = sum(share for does, share in shares.items() if does != NO_ORDER)
    ranked = sorted(found.values(), key=lambda pair: -pair[0])
    readings = [_weighed(reading, share, orders, forbidden) for share, reading in ranked]
    last = spans(line, taggings[0].labels)[-1] if taggings else None
    aside = line.tokens[last.units[0].first].start if last and last.label == ASIDE else len(text)
    return Parse(readings, shares, aside, dict(taggings[0].intent.values).get("why", "") if taggings else "")


def _weighed(reading: Reading, share: float, orders: float, forbidden: float) -> Reading:
    """The probabilities are of this reading, of any order, and of a question, a supposing or a negation."""
    doubt = -math.log(min(share, 1))
    signs = {
        "free_doubt": doubt,
        "free_odds_against": math.log(max(1 - share, 0.01) / share),
        "free_rivals": 1 - share / orders,
        "free_forbidden": forbidden,
    }
    return reading._replace(cost=doubt, signs={**reading.signs, **signs})


def _read(line: Lexed, tagging: "Tagging", cast: Cast, manner: Manner) -> Reading | None:
    """What the line means with this intent and these labels, if anything."""
    intent, parts = tagging.intent, spans(line, tagging.labels)
    matched = tuple(taken(line, span, cast) for span in parts)
    values: Values = (*intent.values, *((each.label, each.fill.value) for each in matched if each.label))
    filled = Filled((*values, *_passed_over(parts)), cast.snapshot, manner.speaker)
    meaning = _ODD if any(is_odd(line, span) for span in parts) else mean(intent.does, filled)
    if meaning is None:
        return None
    own = [span.units[0] for span in parts if span.label == PLAIN]
    strange = [unit for unit in own if not unit.matches and stem(unit.word) not in _model().words[intent.does]]
    unlabelled = [unit for span in parts if span.label in (PLAIN, ASIDE) for unit in span.units]
    asides = sum(len(span.units) for span in parts if span.label == ASIDE)
    signs = {
        "free": 1,
        "exact": 0,
        "free_labels": min(4, -math.log(max(tagging.label_probability, 1e-9))),
        "free_strange": min(4, len(strange)),
        "free_unexplained": (len(strange) + asides) / len(line.units),
        "free_stray": min(2, sum(bool(unit.matches) and unit.word != "one" for unit in own)),
        "free_lost_name": any(map(line.is_unknown_name, unlabelled)),
        "free_unknown": any(each.label.startswith("unknown") for each in matched),
        "free_loose": filled.has("loose"),
    }
    signs[f"free_{'command' if intent.reply == '' else intent.reply}"] = 1
    size = sum(len(code(each.fill.said)) for each in matched if not each.fill.free)
    error = sum(each.fill.error for each in matched)
    return Reading(meaning, _phrase(intent.does, intent.reply), 0, error, size, matched, False, values, signs)


def _passed_over(parts: list[Span]) -> Iterator[tuple[str, int | str]]:
    """Words in no slot can still tell: the verb of a purchase, or the "ten" of "twelve, not ten"."""
    for unit in (span.units[0] for span in parts if span.label == PLAIN):
        number = unit.match("number")
        yield ("passed over", number.value) if number else ("word", unit.word)


def _phrase(does: str, reply: str) -> Phrase:
    does = _AS_IN_THE_GRAMMAR.get(does, does)
    when = next((phrase.when for phrase in grammar().phrases if phrase.does == does), "")
    return Phrase(does, reply=reply, when=when)
