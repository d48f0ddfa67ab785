"""Resolves awards, reward points, and what is done with suggestions and offered facts."""

from collections.abc import Iterable

from companion import requests as r
from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.resolve import gods
from companion.nlu.resolve.meanings import Orders, ask, refuse, resolves
from companion.nlu.resolve.naming import new_name
from companion.nlu.resolve.values import award_meant, needed_number, number, term_in, whole_number
from companion.rules import commands as c
from companion.rules import events as e

_AWARDS = "the myth, god story, a flaw, a sacrifice or slaying"


def last_teller(context: Context) -> int | None:
    """Returns the god that an award with no name is for: this turn's last to be awarded, to tell a myth or to act."""
    for event in gods.lately(context.snapshot):
        match event:
            case e.TurnEnded():
                break
            case e.Awarded(award) if award.source == "gm":
                return award.god
            case e.PassageOpened(passage) if passage.kind == "myth":
                return passage.god
    state = context.state
    myth = state.last_passage("myth")
    told = myth.god if myth and myth.turn == state.turn else None
    acted = state.last_actor is not None and state.has_acted(state.gods[state.last_actor], state.turn)
    return told if told is not None else state.last_actor if acted else None


def turn_in(frame: Frame, context: Context) -> int | None:
    """Returns the earlier turn that an award is said to be for."""
    said = set(words_of(frame.get("turn")))
    if not said or "this" in said:
        return None
    return (
        number(frame, "turn")
        if said.isdisjoint({"last", "previous", "before", "earlier", "ago"})
        else context.state.turn - 1
    )


@resolves("award")
def award(frame: Frame, context: Context) -> Orders:
    """The grammar gives a breath's awards in one frame, and the tagger a frame for each."""
    state, named = context.state, gods.gods_in(gods.with_its_mover(frame, context), context, last_teller)
    name = state.gods[named[0]].name
    kinds = [award_meant(words) for words in frame.all("award")] or [term_in(frame.variant, "award")]
    if frame.variants and len(named) == 1 and len(reasons := _after_each_amount(frame)) > 1 and all(reasons):
        kinds = list(reasons)
    if not all(kinds):
        ask(f"What is {name}'s {frame.get('points') or 'award'} for: {_AWARDS}?", "award", "award")
    rule = state.book.awards[kinds[0] or ""]
    needed_number(frame, "points", f"How many points for {name}'s {kinds[0]}, {rule.least} to {rule.most}?")
    amounts = [whole_number(words, "points") for words in frame.all("points")]
    if len(kinds) == 1 and len(amounts) == len(named):
        given = [(god, kinds[0], amount) for god, amount in zip(named, amounts, strict=True)]
    else:
        given = [(god, *each) for god in named for each in zip(kinds, amounts[-len(kinds) :], strict=False)]
    turn = turn_in(frame, context)
    return c.GiveAwards(
        tuple(
            c.Grant(god, kind or "", n, new_name(frame) if kind == "new deity" else "", turn) for god, kind, n in given
        )
    )


def _after_each_amount(frame: Frame) -> list[str | None]:
    """The award that is named after each amount, in case the tagger has run several into one move."""
    amounts = [slot for slot in frame.slots if slot.label == "points" and slot.start >= 0]
    ends = [*(slot.start for slot in amounts[1:]), frame.end]
    pieces = (frame.words[slot.end - frame.start : end - frame.start] for slot, end in zip(amounts, ends, strict=False))
    return [term_in(piece, "award") for piece in pieces]


@resolves("reward")
def reward(frame: Frame, context: Context) -> Orders:
    points = 1 if (said := number(frame, "points")) is None else said
    points = -abs(points) if frame.variant == "take" else points
    named = gods.gods_in(frame, context, gods.last_god)
    return tuple(c.Reward(god, points) for god in named) or refuse("That leaves nobody to reward.")


@resolves("accept", "dismiss")
def take_or_leave(frame: Frame, context: Context) -> Orders:
    """Suggested awards, unless the words name a story's facts, or pick something that is no award."""
    only, without = tuple(frame.all("only")), tuple(frame.all("except"))
    picked = [*only, *without]
    if frame.variant == "lore" or (picked and not all(map(award_meant, picked))):
        if frame.intent == "dismiss" and picked:
            return r.TakeFacts(only=without, without=only)
        return r.TakeFacts(only=only, without=without, declined=frame.intent == "dismiss")
    god, points = gods.optional_god(frame, context), [whole_number(words, "points") for words in frame.all("points")]
    if frame.intent == "dismiss":
        return r.Dismiss(god=god, only=_awards(only), without=_awards(without))
    changed = _awards(frame.all("award")) or _changed(frame)
    if points and not changed:
        return r.Accept(points=points[-1], god=god, without=_awards(without))
    amounts = tuple(zip(changed, points, strict=False))
    return r.Accept(god=god, only=_awards(only), without=_awards(without), amounts=amounts)


def _awards(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(award for each in words if (award := award_meant(each)))


def _changed(frame: Frame) -> tuple[str, ...]:
    """The awards that are taken for another amount: each is named just before its amount."""
    pairs = zip(frame.slots, frame.slots[1:], strict=False)
    return _awards(first.words for first, second in pairs if (first.label, second.label) == ("only", "points"))


@resolves("show_suggestions")
def show_suggestions(frame: Frame, context: Context) -> Orders:
    return r.ShowSuggestions(not frame.has("not"))


@resolves("soften")
def soften(frame: Frame, context: Context) -> Orders:
    named = award_meant(frame.get("award")) if frame.has("award") else None
    god = gods.god_named(frame.get("who"), context) if frame.has("who") else None
    return c.Soften(frame.variant == "rest", god, None if named == "rest" else named)
