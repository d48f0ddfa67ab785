"""Buying and making things (C9 to C17, C22, B3)."""

from itertools import islice

from companion.english.wording import a, counted, listed, plural
from companion.rules import events as e
from companion.rules.commands import Create, Decree, Maker, Rest, Tell
from companion.rules.decide.draft import Draft, Question, ask, look_up, refuse, rule_on, sentence
from companion.rules.decide.guards import check_unprotected, check_unrested
from companion.rules.decide.history import describe_and_place, keep_hold, taken_over
from companion.rules.decide.names import new_thing_name, numbered, owner, plain_name
from companion.rules.decide.rolls import clear_the_table, resume_play
from companion.rules.history import WITHIN
from companion.rules.limits import LONGEST_NAME, MOST_IN_ONE_PURCHASE
from companion.rules.pieces import Thing
from companion.rules.state import State

_BOUND_BY_PROTECTION = ("curse", "empowerment", "inspiration", "miracle")
_OPTIONS_OFFERED = 8


@rule_on.register
def _create(command: Create, draft: Draft) -> None:
    maker, count = command.maker, max(command.count, len(command.names))
    if not 1 <= count <= MOST_IN_ONE_PURCHASE:
        refuse("limit", f"one purchase holds 1 to {MOST_IN_ONE_PURCHASE:,} things. Say a number in that range.")
    if command.kind is not None and command.kind not in draft.state.book.kinds:
        refuse("C14", f'there is no kind called {command.kind}. Ask "what can be bought".')
    if maker.role in ("past", "history"):
        refuse("table", "the old world is listed in the table file. Name a god as the maker.")
    if maker.role in ("god", "shadow"):
        draft.player(maker.id)
    if maker.role == "deity":
        look_up(draft.state.deities, maker.id, "deity")
    if command.next_age and command.kind != "technology":
        refuse("C16", 'the next age is bought as a technology. Say "advances the age".')
    if entry := adopted(draft.state, command):
        for what in entry.secrets:  # all know the Created
            draft.add(e.Concealed(what, entry.id, secret=False))
        draft.add(e.EntryAdopted(entry.id, command.kind))
        describe_and_place(draft, entry.id, command.description, command.directions)
        return
    if maker.role == "gm":
        clear_the_table(draft)
    else:
        resume_play(draft)
    paid = draft.state.setup.has_points and maker.role in ("god", "deity")
    if paid and command.kind is None:
        name = draft.state.maker_name(maker)
        refuse("B1", f'things cost points here, so name a kind: "{name} creates a land called ...".')
    ages = _next_ages(draft.state, command, count) if command.next_age else []
    around = next((id for each in command.directions if each.way in WITHIN for id in each.things), command.place)
    place = None if around is None else draft.standing(around, "C15", entries=True)
    noun = command.noun.strip() and sentence(command.noun, "noun", LONGEST_NAME)
    target = None if command.target is None else draft.standing(command.target, "C15", entries=True)
    cost = 0
    if paid:
        _check_purse(draft, command, count)
        target, place = _target(draft.state, command, target, place)
        cost = _price(draft.state, command)
    first = len(draft.state.things)
    for index in range(count):
        state, age = draft.state, ages[index] if ages else None
        named = index < len(command.names)
        entry = taken_over(state, command, command.names[index]) if named else None
        name = entry.name if entry else new_thing_name(state, command.names[index], command.same_name) if named else ""
        thing = Thing(
            id=len(state.things),
            name=name or plain_name(state, maker, command.kind, target, age),
            kind=command.kind,
            maker=maker,
            cost=cost,
            era=state.era,
            turn=state.turn,
            purchase=first,
            named=named or bool(age),
            target=target.id if target else None,
            place=place.id if place else None,
            age=age,
            noun=noun,
            was_entry=entry.id if entry else None,
        )
        draft.add(e.ThingMade(thing))
    for id in range(first, first + count):
        keep_hold(draft, id)
        describe_and_place(draft, id, command.description, command.directions)
    if command.with_myth:
        teller = maker.id if maker.role in ("god", "shadow") else None
        rule_on(Tell("note" if teller is None else "myth", teller, None if paid and count > 1 else first), draft)


def adopted(state: State, command: Create) -> Thing | None:
    """The entry that this adds to the Created, if it does (B8)."""
    thing = state.thing_named(command.names[0]) if command.maker.role == "gm" and len(command.names) == 1 else None
    return thing if thing and thing.is_entry else None


def _next_ages(state: State, command: Create, count: int) -> list[str]:
    ages = state.book.ages
    start = ages.index(state.age) + 1 if state.age else 0
    last = state.setup.last_age or ages[-1]
    if start + count > ages.index(last) + 1:
        rule = "C5" if state.setup.last_age else "C16"
        remedy = "Buy fewer ages." if start <= ages.index(last) else "Buy another technology."
        refuse(rule, f"this world goes no further than the {last.title()} age. {remedy}")
    if command.age not in (None, ages[start + count - 1]):
        refuse("C16", f'ages come in order, and the next is {ages[start].title()}. Say "advances the age".')
    return list(ages[start : start + count])


def _check_purse(draft: Draft, command: Create, count: int) -> None:
    """Checks with the lowest price while none is set, so that nobody is asked to price a hopeless purchase."""
    assert command.kind
    state, kind = draft.state, draft.state.book.kinds[command.kind]
    if command.price is not None and not kind.allows(command.price):
        refuse("C10", f"{a(command.kind)} costs {kind.span}, not {command.price}. Say it again with such a price.")
    total = count * (command.price or kind.least)
    what = f"{a(command.kind)} costs" if count == 1 else f"{count} {plural(command.kind)} cost"
    bill = f"{what} {'' if kind.fixed or command.price else 'at least '}{total}"
    if command.maker.role == "deity":
        _check_budget(state, command.maker, count, total, bill)
        return
    god = draft.god(command.maker.id)
    check_unrested(state, god, "buy")
    bought = god.go(state.turn).things
    if bought and (earlier := state.things[bought[0]].kind) != command.kind:
        refuse("C9", f"{god.name} bought {a(str(earlier))} this turn, and buys one kind a turn. End the turn first.")
    if total > god.points:
        late = f" The {state.coming(god)} awarded arrive when the turn ends (C11)." if state.coming(god) else ""
        refuse("C9", f"{god.name} has {counted(god.points, 'point')} and {bill}. Buy something cheaper, or rest.{late}")
    if (cap := state.setup.turn_cap) and total > (room := cap - god.go(state.turn).spent):
        text = f"{god.name} may spend {room} more under this turn's cap of {cap}, and {bill}."
        refuse("C3", f"{text} Buy less, or end the turn first.")


def _check_budget(state: State, maker: Maker, count: int, total: int, bill: str) -> None:
    deity = state.deities[maker.id]
    if state.turn < deity.turn:
        refuse("C22", f"{deity.name} buys in the next turn. End this one first.")
    if state.turn > deity.turn:
        refuse("C22", f"{deity.name}'s budget lapsed when turn {deity.turn} ended. A god can buy it instead.")
    if deity.thing is not None or count > 1:
        refuse("C22", f"{deity.name} buys one thing only. A god can buy more.")
    if total > deity.budget:
        refuse("C22", f"{deity.name} has a budget of {deity.budget} and {bill}. Choose something cheaper.")


def _target(
    state: State, command: Create, target: Thing | None, place: Thing | None
) -> tuple[Thing | None, Thing | None]:
    """C15, C17: what the purchase needs, and where it is."""
    assert command.kind
    needs = state.book.kinds[command.kind].needs
    acts_on_it = command.kind in (*_BOUND_BY_PROTECTION, "protection")
    if target and not place and not acts_on_it and target.kind != needs and target.is_place:
        target, place = None, target
    if place and not target and (place.kind == needs or (acts_on_it and needs != "race")):
        target = place
    if needs == "land" and place and place.is_place and not target:
        land = _land_around(state, place)
        if land or (place.entry and any(state.standing("land"))):  # B8: a town is in some land, said or not
            return land, place
    if needs and not target and not command.override:
        fitting = (t for t in state.world() if t.standing) if needs == "thing" else state.standing(needs)
        fits = list(islice(fitting, _OPTIONS_OFFERED + 1))
        if not fits:
            text = f'{a(command.kind)} needs {a(needs)}, and there is none. Make one first, or say "override".'
            refuse("C15", text, overridable=True)
        if len(fits) > 1:
            choices = [thing.name for thing in fits[:_OPTIONS_OFFERED]] + ["another"] * (len(fits) > _OPTIONS_OFFERED)
            ask(Question("C15", f"Which {needs}: {listed(choices, 'or')}?", "target", tuple(t.id for t in fits)))
        target = fits[0]
    if target and needs not in (None, "thing", target.kind) and not command.override:
        text = f'{a(command.kind)} needs {a(str(needs))}, and {target.name} is not one. Name one, or say "override".'
        refuse("C15", text, overridable=True)
    if target and command.kind in _BOUND_BY_PROTECTION:
        check_unprotected(state, command.maker, target)
    if target and needs == "land" and target.is_place:
        place = place or target
    return target, place if place and place.is_place else None


def _land_around(state: State, place: Thing) -> Thing | None:
    around = [place.id]
    for id in around:
        if state.things[id].kind == "land" and state.things[id].standing:
            return state.things[id]
        around += [home.id for home in state.homes(id) if home.what == "thing" and home.id not in around]
    return None


def _price(state: State, command: Create) -> int:
    assert command.kind
    kind = state.book.kinds[command.kind]
    if command.price is None and not kind.fixed:
        guidance = f" ({kind.guidance}.)" if kind.guides else ""
        ask(Question("C10", f"How many points for the {command.kind}, {kind.span}?{guidance}", "price"))
    return command.price or kind.least


@rule_on.register
def _decree(command: Decree, draft: Draft) -> None:
    god, text = draft.player(command.god), sentence(command.text, "decree")
    resume_play(draft)
    state, name = draft.state, f"{god.name}'s decree"
    name = numbered(state, name) if owner(state, name, "thing") else name
    id = len(state.things)
    thing = Thing(id, name, "decree", Maker("god", god.id), 0, state.era, state.turn, id, named=False, text=text)
    draft.add(e.ThingMade(thing))


@rule_on.register
def _rest(command: Rest, draft: Draft) -> None:
    state, god = draft.state, draft.player(command.god)
    if not command.resting:
        check_unrested(state, god, "act")
    elif state.has_acted(god, state.turn):
        refuse("C9", f"{god.name} has already bought or fought this turn, and cannot also rest. End the turn first.")
    draft.add(e.RestDeclared(god.id, command.resting))
