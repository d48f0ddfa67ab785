"""Resolves purchases, free creations, decrees and rests."""

import re
from collections.abc import Iterator

from companion.english.numbers import ORDINALS
from companion.english.phonetics import bare
from companion.english.tokens import words_of
from companion.english.wording import a, capital, listed
from companion.nlu.context import Context
from companion.nlu.frames import Frame, Slot
from companion.nlu.lexicon.names import fixed_names
from companion.nlu.resolve import gods
from companion.nlu.resolve.descriptions import description_in
from companion.nlu.resolve.meanings import Orders, ask, refuse, resolves
from companion.nlu.resolve.naming import as_prose, new_name, split_names, tidy, titled, with_its_article
from companion.nlu.resolve.places import Where, where_in
from companion.nlu.resolve.things import (
    anything,
    is_people,
    listed_in,
    of_kind,
    salient,
    thing_in,
    things_in,
    things_meant,
)
from companion.nlu.resolve.values import kind_of, kinds_meant, number, term_in
from companion.policy import policy
from companion.rules import commands as c
from companion.rules.limits import LONGEST_NAME
from companion.rules.pieces import Thing

_ACTS_ON = ("curse", "empowerment", "inspiration", "protection")
_TAKE_THE = ("race", "organisation")  # the Elves, but Spiders
_UNNAMING = re.compile(r"(?i)^((a|an|some|new|brand|another|more|other)\s+)+")
_LONGEST_JOIN = 3  # words between two names of a list
_SEVERAL = ("two", "three", "four", "couple", "pair", "both")
_ANOTHER = re.compile(r"(?i)\b(another|other|second|third|also|too|plus)\b|^,? and \w+ \w+,? (called|named) $")
_CREDIBLE = 0.02  # the probability from which a kind that is named outright is taken to be meant
_OUT_OF_RANGE = 0.2  # what is left of a kind's probability when the price said is not one of its own


@resolves("buy")
def buy(frame: Frame, context: Context) -> Orders:
    """Several things that each have a price or a sentence of their own are bought one by one."""
    names, prices = ([slot for slot in frame.slots if slot.label == label] for label in ("name", "price"))
    if parts := _by_sentence(_with_only_listed_names(frame)):
        return tuple(_purchase(part, context) for part in parts)
    if not (frame.variants and 1 < len(names) == len(prices)):
        return _purchase(frame, context)
    shared = [slot for slot in frame.slots if slot.label not in ("name", "price", "count")]
    return tuple(_purchase(frame._replace(slots=(*shared, *own)), context) for own in zip(names, prices, strict=True))


def _by_sentence(frame: Frame) -> list[Frame]:
    """Parts "... the Tuckfolk. Oh, and also dwarves, in the Ribs", so that neither takes what was said of the other."""
    names = [slot for slot in frame.slots if slot.label == "name" and slot.start >= 0]
    gap = frame.words[names[0].end - frame.start : names[1].start - frame.start] if len(names) == 2 else ""
    lead = re.split(r"[.!?] ", gap)[-1]
    if frame.has("count") or lead == gap or not _ANOTHER.search(lead):
        return []
    cut = names[1].start - len(lead)
    shared = [slot for slot in frame.slots if slot.label in ("who", "price") and len(frame.all(slot.label)) == 1]
    first = [slot for slot in frame.slots if slot.start < cut or slot in shared]
    second = [slot for slot in frame.slots if slot.start >= cut or slot.start < 0 or slot in shared]
    return [frame._replace(slots=tuple(slots)) for slots in (first, second)]


def _purchase(frame: Frame, context: Context) -> c.Create:
    """A purchase, or a creation that costs nothing. All that is said about the thing goes into its description."""
    state, count, price = context.state, number(frame, "count"), number(frame, "price")
    maker = gods.maker_in(
        gods.with_its_mover(frame, context), context, gods.speaker_or(lambda _: _unknown_buyer(frame, context))
    )
    age = term_in(frame.get("age") or frame.get("name"), "age")
    if frame.variant == "age" and (age or not frame.has("name") or "age" in words_of(frame.words)):
        return c.Create(maker, "technology", count=count or 1, next_age=True, age=age, with_myth=frame.has("myth"))
    like = _last_bought(context, maker) if frame.variant == "same" else None
    is_paid = state.setup.has_points and maker.role in ("god", "deity")
    kind = like.kind if like else _kind(frame, context, price) if is_paid else _kind_named(frame)
    frame = _with_only_listed_names(_with_nouns_apart(frame)) if count is None else frame
    names, where = _names(frame, kind, count), where_in(frame, context, kind)
    target, names = _target(frame, context, kind, names, where)
    noun = tidy(_UNNAMING.sub("", frame.get("noun")))
    if not (kind or names or noun or frame.has("about")):
        ask("What is it called?", "name", "name")
    too_long = [noun] if len(noun) > LONGEST_NAME else []
    return c.Create(
        maker,
        kind,
        tuple(names),
        max(count or 1, len(names)) if count != 0 else 0,
        like.cost if like and price is None and is_paid else price,
        like.target if like and target is None and where.place is None else target,
        where.place,
        with_myth=frame.has("myth"),
        description=description_in(frame, [*too_long, *frame.all("noun")[:-1]], [*where.words, *_peoples(frame)]),
        noun="" if too_long or fixed_names("kind").spelt(noun) else noun,
        directions=where.directions,
    )


def _unknown_buyer(frame: Frame, context: Context) -> int | None:
    """Whoever made "my Tallymen", or bought "the same" before; otherwise the next who has not acted."""
    if context.speaker == "gm" and frame.says("i"):
        return None
    for words in frame.all("target", "people", "place"):
        mine = things_meant(words, context) if words_of(words)[:1] in (("my",), ("our",)) else []
        if len(mine) == 1 and mine[0].maker.role == "god":
            return mine[0].maker.id
    last = gods.last_god(context)
    again = frame.variant == "same" and last is not None and context.state.gods[last].go(context.state.turn).things
    return last if again or (context.goes_on and last is not None) else gods.next_to_act(context)


def _last_bought(context: Context, maker: c.Maker) -> Thing:
    bought = [thing for thing in reversed(context.lexicon.recent) if thing.kind and thing.kind != "decree"]
    own = [thing for thing in bought if thing.maker == maker]
    return (own or bought)[0] if bought else refuse("Nothing has been made yet. Say what it is to be.")


def _kind_named(frame: Frame) -> str | None:
    """The kind whose own word was said: in the slot for it, as what the thing is, or among the move's other words."""
    if frame.has("kind"):
        return term_in(frame.get("kind"), "kind") or _likeliest(kinds_meant(frame.get("kind")))
    credible = {kind_of(variant) for variant, share in frame.variants if share >= _CREDIBLE}
    said = [words for words in frame.all("noun", "name") if fixed_names("kind").spelt(_UNNAMING.sub("", words))]
    named = (term_in(words, "kind") for words in (*reversed(frame.own_words), *said))
    return next((kind for kind in named if kind and kind in credible), None)


def _likeliest(kinds: dict[str, float]) -> str | None:
    return max(kinds, key=kinds.__getitem__, default=None)


def _kind(frame: Frame, context: Context, price: int | None) -> str:
    """The book's own word settles it. Otherwise the meaning does, helped by the price, or else it asks."""
    if kind := _kind_named(frame):
        return kind
    what = frame.get("name") or frame.get("noun")
    kinds = {kind: share for variant, share in frame.variants if (kind := kind_of(variant))} or kinds_meant(what)
    fits = {kind: price is None or context.state.book.kinds[kind].allows(price) for kind in kinds}
    kinds = {kind: share * (1 if fits[kind] else _OUT_OF_RANGE) for kind, share in kinds.items()}
    ranked = sorted(kinds, key=kinds.__getitem__, reverse=True)[:2]
    if ranked and frame.variant != "unsaid" and kinds[ranked[0]] >= policy().kind * sum(kinds.values()):
        return ranked[0]
    if ranked and not frame.variants and kinds[ranked[0]] >= policy().act["default"]:
        return ranked[0]
    question = f"Is that {listed(map(a, ranked), 'or')}?" if ranked else "What kind of thing is it?"
    return ask(
        f"{capital(what)}: {question[0].lower()}{question[1:]}" if what else question, "kind", "kind", tuple(ranked)
    )


def _with_nouns_apart(frame: Frame) -> Frame:
    """In "a whip, La Culebra", the plain noun says what the named thing is, and is no second thing."""
    names = [slot for slot in frame.slots if slot.label == "name"]
    if not names or names[-1].words.islower():
        return frame
    nouns = (slot._replace(label="noun") if slot in names and slot.words.islower() else slot for slot in frame.slots)
    return frame._replace(slots=tuple(nouns))


def _with_only_listed_names(frame: Frame) -> Frame:
    """With no count, a further name is another thing only in a list. Elsewhere it is said of the first."""
    if frame.says(*_SEVERAL) and not frame.has("price"):
        return frame
    slots, last = list[Slot](), None
    for slot in frame.slots:
        gap = frame.words[last.end - frame.start : slot.start - frame.start] if last else ""
        if last and slot.label == "name" and min(last.start, slot.start) >= 0:
            if slot.words.startswith(last.words):  # "Fintan, Fintan the Wet"
                slots.remove(last)
            elif len(words_of(gap)) > _LONGEST_JOIN and not _ANOTHER.search(gap):
                lead = re.split(r"[,.;] ", gap)[-1].lstrip()
                slots.append(Slot("about", f"{lead}{slot.words}", slot.start - len(lead)))
                continue
        slots.append(slot)
        last = slot if slot.label == "name" else last
    return frame._replace(slots=tuple(slots))


def _names(frame: Frame, kind: str | None, count: int | None) -> list[str]:
    """A plain noun serves as a name, unless it is only the kind's own word."""
    slots = [slot for slot in frame.slots if slot.label == "name"]
    if len(slots) == 1 and not frame.variants:
        return split_names(new_name(frame), count or 1)
    names = [name for slot in slots if (name := _name(slot, frame, kind))]
    names = list({bare(name).lower(): name for name in names}.values())
    if len(names) > (count or len(names)):
        return names[-(count or 1) :]
    if len(names) == 1 and (count or 1) > 1:
        one = bare(names[0]).removesuffix("s")
        is_common = slots[0].words.islower() and one != bare(names[0]) and (count or 0) <= len(ORDINALS)
        return (
            [f"the {nth.title()} {one}" for nth in ORDINALS[:count]] if is_common else split_names(names[0], count or 1)
        )
    return names


def _name(slot: Slot, frame: Frame, kind: str | None) -> str:
    name = with_its_article(slot, frame)
    if not name.islower():
        return name
    before = words_of(frame.words[: max(0, slot.start - frame.start)])[-3:]
    if fixed_names("kind").spelt(name := _UNNAMING.sub("", name)):
        return ""
    is_one = not {"called", "named", "call"} & set(before) and (kind in _TAKE_THE or {"a", "an"} & set(before[-2:]))
    return titled(f"the {name}" if is_one and not name.startswith("the ") else name)


def _target(
    frame: Frame, context: Context, kind: str | None, names: list[str], where: Where
) -> tuple[int | None, list[str]]:
    """What the purchase acts on or is of, and its names less any race that one ends in: "Aru of the Reedfolk"."""
    state = context.state
    needs = state.book.kinds[kind].needs if kind else None
    if frame.has("target") and (kind in _ACTS_ON or not frame.variants):
        return things_in(frame, context, "target", of_kind("race") if needs == "race" else anything)[0].id, names
    if needs == "race":
        own, _, people = "".join(names[:1]).rpartition(" of ")
        if own and len(names) == 1 and (race := state.thing_named(people)) and race.kind == "race":
            return race.id, [own] if kind == "hero" else names
        return next((race.id for race in _races_in(frame, context)), None), names
    if kind == "protection" and frame.says("it", "them", "him", "her"):
        return thing_in(frame, context, "target").id, names
    return where.land if needs == "land" else None, names


def _races_in(frame: Frame, context: Context) -> Iterator[Thing]:
    """Those that it is said to be of, outright or in passing: "a dwarf girl"."""
    for words in (part for slot in frame.all("people", "target") for part in listed_in(slot, context)):
        found = things_meant(words, context, is_people)
        for thing in found if len(found) == 1 else ():
            race = context.state.things[thing.target] if thing.kind != "race" and thing.target is not None else thing
            yield from [race] * (race.kind == "race")
    said = {word.rstrip("s") for words in frame.all("noun", "about") for word in words_of(words)}
    yield from (t for t in salient(context) if t.kind == "race" and words_of(t.name)[-1].rstrip("s") in said)
    god = gods.known_speaker(context)
    if god is not None and not {"my", "our"}.isdisjoint(words_of(frame.words)):  # "one of my lot"
        own = [thing for thing in salient(context) if thing.kind == "race" and thing.maker == c.Maker("god", god)]
        yield from own if len(own) == 1 else ()


def _peoples(frame: Frame) -> list[str]:
    """The engine holds one race for a purchase, so several are kept in words."""
    peoples = frame.all("people")
    return [f"of {listed(peoples)}"] if len(peoples) > 1 or " and " in "".join(peoples) else []


@resolves("decree")
def decree(frame: Frame, context: Context) -> Orders:
    text = as_prose(frame.all("text")) or ask("What is the decree?", "text", "reason")
    return c.Decree(gods.god_in(frame, context, gods.speaker_or(gods.next_to_act)), text)


@resolves("break_decree")
def break_decree(frame: Frame, context: Context) -> Orders:
    if not any(context.state.standing("decree")):
        refuse("No god has decreed anything yet.")
    found = things_meant(frame.get("thing"), context, of_kind("decree")) if frame.has("thing") else []
    return c.BreakDecree(found[0].id if found else thing_in(Frame(""), context, wanted=of_kind("decree")).id)


@resolves("rest", "unrest")
def rest(frame: Frame, context: Context) -> Orders:
    resting = frame.intent == "rest"
    named = gods.gods_in(frame, context, gods.speaker_or(gods.next_to_act if resting else gods.last_god))
    state = context.state
    free = [god for god in named if not state.has_acted(state.gods[god], state.turn)] if len(named) > 1 else named
    return tuple(c.Rest(god, resting) for god in free or named) or refuse("That leaves nobody to rest.")
