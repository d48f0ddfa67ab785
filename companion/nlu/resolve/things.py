"""Resolves which thing is meant: by its name, by "it" or "him", by its maker, or by what it is."""

import re
from collections.abc import Callable, Iterator

from companion.english.tokens import words_of
from companion.english.wording import is_plural, listed
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.lexicon.lookup import DETERMINERS, look_up
from companion.nlu.lexicon.sorts import sort_of
from companion.nlu.resolve.gods import MINE, known_speaker, lately
from companion.nlu.resolve.meanings import ask
from companion.nlu.resolve.values import kinds_meant, term_in
from companion.policy import policy
from companion.rules import events as e
from companion.rules.pieces import CREATURES, PEOPLES, Thing

Wanted = Callable[[Thing], bool]
_MOST_OFFERED = 3
_LIKELY_KIND = 0.1  # the probability from which some words may describe a thing of a kind
_EMPTY = DETERMINERS | {"s", "of", "one", "ones", "thing", "new", "last", "old", "little", "big", "own", "with", "and"}


def anything(thing: Thing) -> bool:
    return True


def is_place(thing: Thing) -> bool:
    return thing.is_place


def is_person(thing: Thing) -> bool:
    return thing.entry == "person" or thing.kind in CREATURES


def is_people(thing: Thing) -> bool:
    return thing.entry == "group" or thing.kind in PEOPLES


def of_kind(*kinds: str) -> Wanted:
    return lambda thing: thing.kind in kinds


# What a pronoun, or a word that says no more than one, can stand for.
_STANDS_FOR: list[tuple[str, Wanted]] = [
    ("he she him her his hers himself herself fella fellow guy chap lad lass bloke", is_person),
    ("they them their themselves", lambda thing: is_people(thing) or is_plural(thing.name, thing.kind)),
    ("people folk folks guys lot peoples", is_people),
    ("there here place", is_place),
    ("it its itself that this one", lambda thing: thing.entry != "person"),
]


def salient(context: Context) -> Iterator[Thing]:
    """Yields the things that were lately spoken of, the latest first, and then the others, the newest first."""
    things, seen = context.state.things, set[int]()
    spoken_of = [things[id] for event in lately(context.snapshot) for id in _concerned(event)]
    for thing in (*spoken_of, *reversed(context.lexicon.recent)):
        if thing.id not in seen and not thing.withdrawn:
            seen.add(thing.id)
            yield thing


def _concerned(event: e.Event) -> tuple[int, ...]:
    match event:
        case e.ThingMade(thing) | e.EntryMade(thing):
            return (thing.id,) if thing.target is None else (thing.id, thing.target)
        case e.PassageOpened(passage):
            return passage.things
        case e.Related():
            parties = (event.object, event.subject) if event.kind == "founded" else (event.subject, event.object)
            return tuple(party.id for party in parties if party.what == "thing")
        case e.FightBegan(fight):
            losers_first = (
                fight.attackers + fight.defenders if fight.outcome == "lost" else fight.defenders + fight.attackers
            )
            return tuple(each.id for each in losers_first if each.what == "thing")
    return ()


def things_named(words: str, context: Context, looseness: float) -> list[Thing]:
    """Returns the things whose name some words are: none, one, or a few that cannot be told apart."""
    found = look_up(words, "thing", context.lexicon, looseness)
    if len(found) == 1 and context.medium != "typed" and not found[0].is_alias:
        found += context.lexicon.twins("thing", found[0])
    return [context.state.things[int(name.value)] for name in found]


def things_described(words: str, context: Context, wanted: Wanted = anything) -> list[Thing]:
    """Returns the things that some words describe best: "him", "Thiago's place", "the little frog fella"."""
    owned, rest = _owner(words, context)
    if re.search(r"(?<=.)[A-Z]", rest) or (rest[:1].isupper() and not _is_everyday(words_of(rest)[0])):
        return []  # it is a name, and no description
    things = [thing for thing in salient(context) if wanted(thing) and (not owned or owned(thing))]
    things = [thing for thing in things if thing.standing] or things
    said = words_of(rest)
    for vague, fits in _STANDS_FOR:
        if said and said[-1] in vague.split():
            things, said = [thing for thing in things if fits(thing)] or things * bool(owned), said[:-1]
            if not owned and _EMPTY.issuperset(said):
                return things[:1]
            break
    if not (telling := {word.rstrip("s") for word in said if word not in _EMPTY}):
        return things if owned else things[:1]
    best = max((_shared_words(thing, telling) for thing in things), default=0)
    if best:
        return [thing for thing in things if _shared_words(thing, telling) == best]
    return _of_a_fitting_kind(rest, things) or (things if owned and wanted is not anything else [])


def _is_everyday(word: str) -> bool:
    return word in _EMPTY or word in MINE or any(word in vague.split() for vague, _ in _STANDS_FOR)


def _shared_words(thing: Thing, words: set[str]) -> int:
    """A word of its name or of what it is counts for more than one of its description."""
    texts = {3: f"{thing.name} {thing.noun}", 2: thing.kind or thing.entry or "", 1: thing.description or thing.text}
    return sum(weight * len(words & {word.rstrip("s") for word in words_of(text)}) for weight, text in texts.items())


def _of_a_fitting_kind(words: str, things: list[Thing]) -> list[Thing]:
    """By meaning: "the volcano" is a landmark, and "the town" a settlement."""
    if not things:
        return []
    if (sort := sort_of(words_of(words)[-1])) and (entries := [thing for thing in things if thing.entry == sort[1]]):
        return entries
    kinds = {kind: 1.0} if (kind := term_in(words, "kind")) else kinds_meant(words)
    best = max(kinds.get(thing.kind or "", 0) for thing in things)
    return [thing for thing in things if kinds.get(thing.kind or "", 0) == best >= _LIKELY_KIND]


def _owner(words: str, context: Context) -> tuple[Wanted | None, str]:
    """A test for the things of whoever the words say that it belongs to, and the other words."""
    first, _, others = words.partition(" ")
    if first.lower() in ("my", "our", "mine"):
        god = known_speaker(context)
        return (lambda thing: thing.maker.role == "god" and god in (None, thing.maker.id)), others
    found = re.fullmatch(r"(?P<owner>.+?)(?:['’]s|(?<=s)['’])(?P<rest>.*)", words)
    found = found or re.fullmatch(
        r"(?P<rest>.+?) (?:of|that|which|from) (?P<owner>.+?)(?: (?:just )?\w+(?:ed|de|ght))?", words
    )
    if found and (gods := look_up(found["owner"], "god", context.lexicon, policy().looseness["thing"])):
        return (lambda thing: thing.maker.role in ("god", "shadow") and thing.maker.id == gods[0].value), found["rest"]
    if found and (owners := things_named(found["owner"], context, policy().looseness["new"])):
        return (lambda thing: owners[0].id in (thing.target, thing.place, thing.bearer)), found["rest"]
    return None, words


def things_meant(words: str, context: Context, wanted: Wanted = anything) -> list[Thing]:
    """Returns what some words may mean, by name first. Of several, those that are ``wanted`` and stand are kept."""
    exact = things_named(words, context, policy().looseness["new"])
    found = exact or things_described(words, context, wanted)
    if not found and MINE.isdisjoint(words_of(words)[:1]):  # "my eels" is no mishearing of the Elves
        found = things_named(words, context, policy().looseness["thing"])
    found = [thing for thing in found if wanted(thing)] or found
    found = [thing for thing in found if thing.standing] or found
    spoken_of = {id for event in lately(context.snapshot) for id in _concerned(event)}
    just_one = [thing for thing in found if thing.id in spoken_of] if not exact else []
    return just_one if len(just_one) == 1 else found


def thing_meant(words: str, context: Context, label: str, wanted: Wanted = anything) -> Thing:
    """Returns the one thing that some words mean. Otherwise it asks, and offers its best guesses."""
    found = things_meant(words, context, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        names = tuple(thing.name for thing in found[:_MOST_OFFERED])
        ask(f"Which one: {listed(names, 'or')}?", label, "target", names, words)
    guess = tuple(
        thing.name for thing in things_named(words, context, 2 * policy().looseness["thing"]) if wanted(thing)
    )[:1]
    question = f"Did you mean {guess[0]}?" if guess else "Which thing is it?"
    return ask(f"I know nothing called {words}. {question}", label, "target", guess, words)


def things_in(frame: Frame, context: Context, label: str, wanted: Wanted = anything) -> list[Thing]:
    """Returns the things in every slot with this label. One slot may list several."""
    found = []
    for slot in (slot for slot in frame.slots if slot.label == label):
        heard = context._replace(medium="typed") if slot.start < 0 else context  # an answer is taken as it is spelt
        found += [thing_meant(part, heard, label, wanted) for part in listed_in(slot.words, context)]
    return list({thing.id: thing for thing in found}.values())


def thing_in(frame: Frame, context: Context, label: str = "thing", wanted: Wanted = anything) -> Thing:
    """Returns the thing in a slot or, if the slot is empty, the one of those ``wanted`` that was last spoken of."""
    found = things_in(frame, context, label, wanted)[-1:] or [thing for thing in salient(context) if wanted(thing)]
    return found[0] if found else ask("Which thing?", label, "target")


def listed_in(words: str, context: Context) -> list[str]:
    """Parts "the Rot and the Tide" in two, unless that is one thing's name."""
    return [words] if context.lexicon.exactly("thing", words) else re.split(r",? and |, (?=the |[A-Z])| & ", words)
