"""Where the free parser has a say. The exact grammar goes first, and keeps every line that it reads plainly."""

import math
import re
from itertools import islice, pairwise
from types import MappingProxyType
from typing import NamedTuple

from companion import requests as r
from companion.english.tokens import first_sentence, tokenize, words_of
from companion.language.candidates import Features
from companion.language.cast import Cast
from companion.language.free import NO_ORDER, Parse, parse
from companion.language.grammar import Phrase
from companion.language.lines import Fill
from companion.language.matching import Taken
from companion.language.orders.filled import Lacking, Problem
from companion.language.readings import Manner, Reading, belongs, read
from companion.language.statements import remark
from companion.language.stretches import Stretch, by_sentences, runs
from companion.rules import commands as c
from companion.rules.state import State

_NONE = Stretch("", "", [])
_FREE_REPLIES = frozenset({"goal", "dice"})
_MOST_SENTENCES = 4
_TERSE = 4  # words, beyond which what is no order may be part of a myth
_SURE = 0.35  # the most doubt, as a negative log probability, of a reading that overrules or extends another
_MISHEARD = 0.15  # the share of a phrase's sound that may be wrong, if it is to keep a sentence from being a note
_CORRECTIONS = ("undo", "amend", "rename")
_NEVER_CHAINED = ("ask", "take_go", "tell", "note", "listen", "forget", "end_game", *_CORRECTIONS)
_TITLE = r"(the )?[A-Z][^\s,]*( (\w{1,4} ){0,2}[A-Z]\w*)*( \d+)?"  # Table for Two, Zone 9
_ITS_OWN = frozenset({"it", "its", "they", "their", "he", "his", "she", "her", "there", "the", "all"})
_A_KIND = frozenset({"it", "they", "that", "a", "an", "as"})  # how a sentence that gives the kind begins
_OURS = frozenset({"i", "we", "me", "us", "my", "our"})


class Accounts(NamedTuple):
    """Of the head of one line. Either stretch may have no readings."""

    exact: Stretch
    free: Stretch = _NONE
    is_plain: bool = False  # it is a phrase of the grammar, as it is spelt
    signs: Features = MappingProxyType({})  # for its being no order at all


def by_either(text: str, cast: Cast, manner: Manner, *, by_sound: bool) -> Accounts:
    """The grammar's stretch, the free parser's, or both where neither is plainly the one."""
    exact = by_sentences(text, cast, manner, by_sound=by_sound and not _is_typed_freely(text, cast, manner))
    best = next(iter(exact.readings), None)
    plain = best and _is_plain(best)
    asked = [each for each in exact.readings if each.phrase.does == "ask_history" and not each.error]
    if asked and (not plain or asked[0] is best):
        return Accounts(exact._replace(readings=asked[:1]), is_plain=True)  # "who is Rivet ruled by" names no one new
    if best and plain and not (first_sentence(exact.rest) or best.signs or _may_be_overgrown(best)):
        return Accounts(exact, is_plain=True)
    if manner.wake or not (manner.commands or manner.awaited & _FREE_REPLIES):
        return Accounts(exact, is_plain=bool(plain))
    free, parsed = _stretch(text, cast, manner)
    if best and free.readings and _overrules(free, exact, cast.state):
        return Accounts(_NONE, free, is_plain=bool(plain))
    if best and plain:
        return Accounts(exact._replace(holds=_goes_on(best, exact.rest, cast, manner)), is_plain=True)
    if manner.commands and (remark := _remark(text, cast, best, parsed)):
        return Accounts(remark, is_plain=True)
    is_prose = parsed.why not in ("", "question") and len(words_of(free.text)) > _TERSE
    if is_tale := bool(cast.state.open_passage) and is_prose:  # "Scribe, the old one said, and wept"
        exact, free = _NONE, _NONE
    rivals = [_judged(each, parsed) for each in exact.readings if not (each.lacks_kind and free.readings)]
    signs = {"unknown_no_order": parsed.shares.get(NO_ORDER, 0), "unknown_tale": is_tale}
    return Accounts(exact._replace(readings=rivals), free, signs=signs)


def _is_typed_freely(text: str, cast: Cast, manner: Manner) -> bool:
    """Matching by sound is most of a line's cost, and typed words that make a whole move need none."""
    sentence = first_sentence(text) or text
    if not manner.typed or read(sentence, cast, manner, by_sound=False):
        return False
    best = parse(sentence, cast, manner).readings[:1]
    return any(_is_a_move(x, cast.state) and not (isinstance(x.meaning, Problem) or x.error) for x in best)


def _remark(text: str, cast: Cast, heard: Reading | None, parsed: Parse) -> Stretch | None:
    """A sentence about a known thing is a note on it, unless it may be a move, or a question about one."""
    head = first_sentence(text) or text
    may_be_a_move = parsed.why in ("question", "withdrawn") or any(_is_a_move(x, cast.state) for x in parsed.readings)
    if may_be_a_move or (heard and heard.error <= _MISHEARD * heard.size) or not (kept := remark(cast.state, head)):
        return None
    words = Taken("text", "text", Fill(len(tokenize(head)), value=head, said=head.strip(), free=(0, len(head))))
    return Stretch(head.strip(), text[len(head) :], [Reading(kept, Phrase("record"), 0, 0, 0, (words,))])


def _is_a_move(reading: Reading, state: State) -> bool:
    """The free parser is sure of it, and it is whole. A purchase is none until it names its god."""
    does, has_a_god = reading.phrase.does, any(each.label == "god" for each in reading.taken)
    is_whole = has_a_god if does == "create" else not isinstance(reading.meaning, Problem)
    return reading.cost <= _SURE and does not in ("record", "tell") and belongs(reading.phrase, state) and is_whole


def _is_plain(reading: Reading) -> bool:
    """As it is spelt, and with nothing left that only looks like a name."""
    names = [each.fill.said for each in reading.taken if each.slot == "name"]
    is_pointless = type(reading.meaning) is Problem and any(" " in name for name in names)
    guessed = is_pointless or (isinstance(reading.meaning, r.Ask) and names)
    return not (reading.error or reading.lacks_kind or guessed)


def _may_be_overgrown(reading: Reading) -> bool:
    """Its free words may have swallowed a price, a description or a whole move."""
    long = any(_is_cuttable(each) and " " in each.fill.said.removeprefix("the ") for each in reading.taken)
    common = any(each.label in ("name", "free") and not each.fill.said.istitle() for each in reading.taken)
    return long or common or reading.phrase.does in ("record", "tell")


def _is_cuttable(taken: Taken) -> bool:
    return taken.slot in ("name", "proper") or taken.label in ("god_goal", "shadow_goal", "about")


def _judged(reading: Reading, parsed: Parse) -> Reading:
    """A reading by sound, with what the free parser thinks of its intent."""
    against = -math.log(max(parsed.shares.get(reading.phrase.does.removesuffix("_freely"), 0), 0.02))
    signs = {
        "contested": 1,
        "free_against": against if parsed.shares else 0,
        "free_no_order": parsed.shares.get(NO_ORDER, 0),
    }
    return reading._replace(signs={**reading.signs, **signs})


def _overrules(free: Stretch, exact: Stretch, state: State) -> bool:
    """The grammar's reading stops short of the move, has guessed at a correction, or has a name that runs on."""
    ours, theirs = free.readings[0], exact.readings[0]
    if ours.cost > _SURE or theirs.error or theirs.letters:
        return False
    same = ours.phrase.does == theirs.phrase.does.removesuffix("_freely")
    if len(free.text) > len(exact.text):
        adds = ours.meaning != theirs.meaning and not isinstance(ours.meaning, Problem)
        return adds and (same or theirs.phrase.does == "take_go")
    if theirs.phrase.does == "record" and not same:  # "Okami founds a guild" is a move before it is history
        by_a_god = next((each.label for each in ours.taken if each.label), "") == "god"
        armed = any(each.label == "gear" for each in ours.taken)  # "Aru takes the Sunblade and fights the Wyrm"
        in_play = (ours.phrase.when or ours.phrase.does == "create" or armed) and _is_a_move(ours, state)
        tie = theirs.meaning if isinstance(theirs.meaning, c.Relate) else None
        is_no_purchase = ours.phrase.does == "create" and tie and (tie.kind == "hates" or not tie.why)
        return not (isinstance(ours.meaning, Problem) or is_no_purchase) and bool(by_a_god or in_play)
    if theirs.phrase.does == "tell" and ours.phrase.does == "create":  # "note that Okami buys a sun"
        return _is_a_move(ours, state)
    if isinstance(theirs.meaning, c.Create) and ours.phrase.does == "prophesy":  # it ends "with Pip as her prophet"
        return True
    is_no_name = theirs.phrase.does == "rename" and theirs.taken[-1].fill.said.islower()  # "call that roll off"
    if (theirs.signs.get("repaired") or is_no_name) and not same:
        return True
    spans = [each.fill.free for each in theirs.taken if each.fill.free and _is_cuttable(each)]
    return any(_cuts(free.text + free.rest, span, ours, theirs) for span in spans) and (same or _is_a_price(ours))


def _is_a_price(reading: Reading) -> bool:
    """ "Call it five points" renames nothing."""
    return reading.phrase.does == "amend"


def _cuts(text: str, span: tuple[int, int], ours: Reading, theirs: Reading) -> bool:
    """Whether the free parser ends the grammar's free words sooner, and the writing bears it out."""
    if re.fullmatch(_TITLE, text[slice(*span)]) and not any(each.slot == "thing" for each in ours.taken):
        return False
    tokens, start = tokenize(text), 0
    inside: list[tuple[int, Taken]] = []
    for each in ours.taken:
        if span[0] <= tokens[start].start < span[1]:
            inside.append((start, each))
        start = each.fill.end
    if any(each.label in ("price", "number") for _, each in inside[:1]):
        return True
    if theirs.phrase.does == "goals":
        between = " ".join(each.fill.said for _, each in inside if not each.label.endswith("_goal"))
        has_a_wisher = re.search(r"(?i)\b(god|goddess|shadow|dark|(want|wish|hope)\w*|but|while|whereas)\b", between)
        return bool(has_a_wisher) and len({each.label for _, each in inside if each.label.endswith("_goal")}) > 1
    named = next((at for at, (_, each) in enumerate(inside) if each.label in ("name", "noun")), None)
    if any(
        tokens[at - 1].ends_clause and text[tokens[at].start].islower() for at, x in inside[1:] if x.label != "name"
    ):
        return True  # "the land of ice, and she calls it Ur"
    if named is None or not (beyond := inside[named + 1 :]):
        return any(each.label == "price" for _, each in inside)
    at, words = beyond[0][0], text[slice(*span)]
    if any(each.label == "name" for _, each in beyond) and inside[named][1].label == "name":
        return any(each.label == "noun" for _, each in beyond)  # "a plant called rue and a plant called woad"
    is_small = text[tokens[at].start].islower() or tokens[at].word == "i"
    has_values = any(each.slot in ("thing", "number") for _, each in beyond)
    has_capitals = any(word.istitle() for word in words.split()[: at - inside[0][0] + 1])
    goes_on_titled = words.split()[-1].istitle() and not has_values and len(beyond) < 4
    if tokens[at].word == "of" or goes_on_titled:
        return False
    return is_small and (tokens[at - 1].ends_clause or has_values or has_capitals)


def _stretch(text: str, cast: Cast, manner: Manner) -> tuple[Stretch, Parse]:
    """The longest run of sentences that all belong to one move. Words after it are left, as talk or the next move."""
    heads = list(islice(runs(text, cast), _MOST_SENTENCES))
    head, parsed = heads[0], parse(heads[0], cast, manner)
    for shorter, longer in pairwise(heads):
        whole = parse(longer, cast, manner)
        if whole.readings and _belongs(longer, len(shorter), whole, parsed, manner):
            head, parsed = longer, whole
    if parsed.aside < len(head.rstrip()) and (before := parse(head[: parsed.aside], cast, manner)).readings:
        start = parsed.aside
        if before.readings[0].phrase.does == "tell_myth":  # what follows is its first words
            return Stretch(head[:start].strip(), text[start:], before.readings), before
        if manner.commands and _is_an_order(parse(head[start:], cast, manner), but=_NEVER_CHAINED):
            return Stretch(head[:start].strip(), text[start:], before.readings, holds=True), before
    rest = text[len(head) :]
    holds = any(_goes_on(reading, rest, cast, manner) for reading in parsed.readings[:1])
    return Stretch(head.strip(), rest, parsed.readings, holds=holds), parsed


def _belongs(text: str, start: int, whole: Parse, shorter: Parse, manner: Manner) -> bool:
    """Whether the last sentence, from ``start``, is part of the move. Talk must never become a description."""
    reading, words = whole.readings[0], words_of(text[start:])
    if reading.cost > _SURE or whole.aside <= start + 1:
        return False
    first = len(words_of(text[:start]))
    added = [each for each in reading.taken if each.fill.end > first and each.label]
    runs_on = any(each.fill.free and each.fill.free[0] < start - 1 and each.slot != "rest" for each in added)
    if runs_on or any(each.label.startswith("unknown") for each in added):
        return False
    if any(each.label == "about" for each in added):
        return "?" not in text[start:] and words[0] in _ITS_OWN and _OURS.isdisjoint(words)
    before = shorter.readings[0] if shorter.readings else None
    if before and any(each.label == "myth" for each in before.taken):
        return False  # "here is how" leads into the myth's own words
    stood_alone = before and before.cost <= _SURE and not isinstance(before.meaning, Problem)
    if before and stood_alone:
        if before.phrase.does == "create" and any(each.label == "noun" for each in added) and words[0] not in _A_KIND:
            return False  # a second purchase
        return bool(added) and before.phrase.does in (reading.phrase.does, "take_go")
    return manner.commands and (bool(added) or not isinstance(before and before.meaning, Lacking))


def _is_an_order(parsed: Parse, but: tuple[str, ...], *, named: bool = True) -> bool:
    best = next(iter(parsed.readings), None)
    if not best or best.cost > _SURE or best.phrase.does in but or type(best.meaning) is Problem:
        return False
    names = not named or any(each.slot in ("god", "thing") for each in best.taken)
    return not best.signs["free_strange"] and (names or isinstance(best.meaning, c.EndTurn | c.EndEra | c.Tell))


def _goes_on(reading: Reading, rest: str, cast: Cast, manner: Manner) -> bool:
    """In the same breath, a correction needs no second wake word, and nor does the move after "Okami's go"."""
    sentence = first_sentence(rest)
    parsed = parse(sentence, cast, manner) if sentence and manner.commands and "?" not in sentence else None
    if parsed and reading.phrase.does == "take_go":
        return _is_an_order(parsed, but=_NEVER_CHAINED, named=False)
    return bool(parsed and sum(parsed.shares.get(does, 0) for does in _CORRECTIONS) > 0.9)
