"""Resolves who is meant: a god by name or by player, "I", "him", "everyone", a Shadow or the GM."""

import re
from collections.abc import Callable, Iterator

from companion.english.tokens import words_of
from companion.english.wording import listed
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.lexicon.lookup import look_up
from companion.nlu.resolve.meanings import ask
from companion.policy import policy
from companion.rules import events as e
from companion.rules.commands import Maker
from companion.store.snapshot import Snapshot

MINE = frozenset({"i", "me", "my", "mine", "myself", "we", "us", "our"})
_EVERYONE = frozenset({"everyone", "everybody", "all", "each", "every", "rest", "others"})
_ANOTHER = frozenset({"he", "she", "him", "her", "you", "your"})
_LOOKED_BACK = 200  # characters
_THE_GM = re.compile(r"(?i)\b(gm|g m|dm|game ?master)\b")
_REMEMBERED = 12  # steps
_ANY_SOUND = 0.7  # the looseness at which a god is offered as a guess
Usual = Callable[[Context], int | None]


def lately(snapshot: Snapshot) -> Iterator[e.Event]:
    """Yields the events of the last few steps, the latest first."""
    steps = snapshot.steps
    for at in range(len(steps) - 1, max(len(steps) - _REMEMBERED, 0) - 1, -1):
        yield from reversed(steps[at].events)


def _movers(snapshot: Snapshot) -> Iterator[int]:
    """The gods that this turn's moves were by or for, the latest first."""
    for event in lately(snapshot):
        match event:
            case e.TurnEnded():
                return
            case e.ThingMade(thing) if thing.maker.role in ("god", "shadow"):
                yield thing.maker.id
            case e.PassageOpened(passage) if passage.god is not None:
                yield passage.god
            case e.Awarded(award) if award.source == "gm":
                yield award.god
            case e.RollCalled(roll):
                yield roll.god
            case e.RestDeclared(god) | e.Rewarded(god):
                yield god


def last_god(context: Context) -> int | None:
    """Returns the god that "he" or "she" means: the one that this turn's last move was by or for."""
    return next(_movers(context.snapshot), context.state.last_actor)


def known_speaker(context: Context) -> int | None:
    """Returns the speaker's god by voice or else by the go, which lasts until the turn ends or another god acts."""
    steps, margins = context.snapshot.steps, context.snapshot.margins
    if isinstance(context.speaker, int) or len(context.state.gods) == 1:
        return context.speaker if isinstance(context.speaker, int) else 0
    if margins.speaker is None or margins.speaker >= len(context.state.gods):
        return None
    for at in range(len(steps) - 1, max(margins.speaker_since, len(steps) - 10 * _REMEMBERED) - 1, -1):
        for event in steps[at].events:
            made = isinstance(event, e.ThingMade) and event.thing.maker.role == "god" and event.thing.maker
            if isinstance(event, e.TurnEnded) or (made and made.id != margins.speaker):
                return None
    return margins.speaker


def next_to_act(context: Context) -> int | None:
    """Returns the next god in table order who has not acted, counting on from the last who did."""
    state = context.state
    waiting = [god.id for god in (state.yet_to_act() if state.setup.has_points else state.present)]
    moved = [god.id for god in state.present if god.id not in waiting and state.turn not in god.forced_rests]
    last = next((god for god in _movers(context.snapshot) if god in moved or not state.setup.has_points), -1)
    return next((god for god in waiting if god > last), waiting[0] if waiting else last_god(context))


def god_named(words: str, context: Context, label: str = "who") -> int | None:
    """Returns the god that some words name, by its own name or its player's. Between two that sound alike it asks."""
    found = look_up(words, "god", context.lexicon, policy().looseness["god"] if not words.islower() else 0.2)
    if len(found) == 1 and context.medium != "typed" and not found[0].is_alias:
        found += context.lexicon.twins("god", found[0])[:1]
    if len(found) > 1:
        names = tuple(name.shown for name in found)
        ask(f"Which god: first, {listed(names, 'or second,')}?", label, "god", names, words)
    return int(found[0].value) if found else None


def god_meant(words: str, context: Context, usual: Usual, label: str = "who") -> int:
    """Returns the god that some words mean. ``usual`` gives the god for no words, or for an "I" that is not known."""
    said = set(words_of(words))
    god = None if said <= MINE else god_named(words, context, label)
    if god is None and said and not said & MINE:
        god = _by_its_shadow(words, context)
        if god is None and re.search(
            r"(?<=.)[A-Z]|^(?!(He|She|Him|Her|His|They|Them|You|Your|The|That|This)\b)[A-Z]", words
        ):
            guess = tuple(name.shown for name in look_up(words, "god", context.lexicon, _ANY_SOUND)[:1])
            question = f"Did you mean {guess[0]}?" if guess else "Which god is it?"
            ask(f"I know no god called {words}. {question}", label, "god", guess, words)
        god = last_god(context) if god is None else god
    if god is None and said & MINE:
        god = known_speaker(context)
    god = usual(context) if god is None else god
    return ask("Which god?", label, "god", in_place_of=words or None) if god is None else god


def _by_its_shadow(words: str, context: Context) -> int | None:
    found = look_up(words, "shadow", context.lexicon, policy().looseness["new"])
    return int(found[0].value) if found else None


def speaker_or(usual: Usual) -> Usual:
    """Returns a rule that takes the speaker's god where that is known, and otherwise follows ``usual``."""
    return lambda context: god if (god := known_speaker(context)) is not None else usual(context)


def god_in(frame: Frame, context: Context, usual: Usual, label: str = "who") -> int:
    """Returns the one god in a slot, or the usual one if the slot is empty."""
    return god_meant(frame.get(label), _as_answered(frame, context, label), usual, label)


def optional_god(frame: Frame, context: Context, label: str = "who") -> int | None:
    return god_in(frame, context, last_god, label) if frame.has(label) else None


def gods_in(frame: Frame, context: Context, usual: Usual, label: str = "who") -> list[int]:
    """Returns every god in a slot, which may be "everyone" or a list, less any in the slot "except"."""

    def each(slot: str) -> Iterator[int]:
        for words in frame.all(slot):
            whole = context.lexicon.exactly("god", words)
            for part in [words] if whole else re.split(r",? and |, | & ", words):
                if not whole and _EVERYONE.intersection(words_of(part)):
                    yield from (god.id for god in context.state.present)
                else:
                    yield god_meant(part, _as_answered(frame, context, slot), usual, slot)

    left_out = set(each("except"))
    everyone = [god.id for god in context.state.present] if left_out else []
    named = list(each(label)) or everyone or [god_meant("", context, usual, label)]
    return [god for god in dict.fromkeys(named) if god not in left_out]


def gods_named_in(text: str, context: Context) -> dict[int, str]:
    """Returns each god that a text names, with the words that name it, in the order in which they were first said."""
    run = text.split()
    phrases = (" ".join(run[at : at + size]) for at in range(len(run)) for size in (1, 2, 3))
    names = (re.sub(r"['’](s|ll)$", "", words.strip(",.!?")) for words in phrases if words[0].isupper())
    return {int(name.value): words for words in names for name in context.lexicon.exactly("god", words)}


def with_its_mover(frame: Frame, context: Context) -> Frame:
    """Gives a move that has no mover the one god that its other words name, unless the speaker says "I"."""
    named = [*gods_named_in(" | ".join(frame.own_words), context).values()]
    is_clear = len(named) == 1 and not frame.has("who") and not frame.says(*MINE)
    return frame.answered("who", named[0]) if is_clear else frame


def with_its_antecedent(frame: Frame, text: str, context: Context) -> Frame:
    """In "Dice out, Gina. Scribe, a roll for her", "her" is the one god that the speaker has just named."""
    label = "defender" if frame.intent == "fight" else "who"
    if _ANOTHER.isdisjoint(words_of(frame.get(label))[:1]) or len(frame.all(label)) > 1:
        return frame
    named = [*gods_named_in(text[max(0, frame.start - _LOOKED_BACK) : frame.start], context).values()]
    return frame.answered(label, named[0]) if len(named) == 1 else frame


def maker_in(frame: Frame, context: Context, usual: Usual) -> Maker:
    """Returns who makes something: a god, its Shadow, a new deity or the GM."""
    words, lexicon = frame.get("who"), context.lexicon
    if not lexicon.exactly("god", words):
        if deities := look_up(words, "deity", lexicon, policy().looseness["new"]):
            return Maker("deity", int(deities[0].value))
        narrates = context.state.phase == "era telling" and context.speaker == "gm" and set(words_of(words)) <= MINE
        if _THE_GM.search(words) or narrates:
            return Maker("gm")
        if (god := _by_its_shadow(words, context)) is not None:
            return Maker("shadow", god)
    owner = re.sub(r"(?i)(['’]s)?\s*\bshadow\b.*", "", words)
    is_shadow = frame.has("shadow") or (owner != words and not lexicon.exactly("god", words))
    frame = frame.answered("who", owner) if is_shadow and owner != words else frame
    return Maker("shadow" if is_shadow else "god", god_in(frame, context, usual))


def _as_answered(frame: Frame, context: Context, label: str) -> Context:
    """An answer to "which?" is taken as it is spelt, or names that sound alike would be asked about for ever."""
    answered = any(slot.label == label and slot.start < 0 for slot in frame.slots)
    return context._replace(medium="typed") if answered else context
