"""Correcting a thing's maker, kind, price, place or noun, as of the turn in which it was made."""

from msgspec.structs import replace

from companion.english.wording import a, counted, listed
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.apply.things import is_bought
from companion.rules.decide.draft import Draft, Question, ask, look_up, refuse, rule_on, sentence
from companion.rules.decide.history import MADE_AS, check_relation, put_down
from companion.rules.decide.names import follow_names
from companion.rules.history import HOMES, WITHIN, EntryKind, Party, RelationKind
from companion.rules.limits import LONGEST_NAME
from companion.rules.pieces import PEOPLES, PLACES, Award, Thing
from companion.rules.state import State

_OPTIONS_OFFERED = 8


@rule_on.register
def _correct(command: c.CorrectThing, draft: Draft) -> None:
    old, first = draft.thing(command.thing), len(draft.events)
    if command.kind is not None and command.kind not in draft.state.book.kinds:
        refuse("C14", f'there is no kind called {command.kind}. Ask "what can be bought".')
    noun = None if command.noun is None else command.noun.strip() and sentence(command.noun, "noun", LONGEST_NAME)
    if old.is_entry:
        _correct_entry(draft, old, command, noun)
    else:
        # Nameless things that were bought together can be spoken of only together.
        together = not old.named and (command.maker, command.kind, command.price) != (None, None, None)
        things = [x for x in draft.state.world() if x.purchase == old.purchase and not x.named] if together else [old]
        things += [
            x
            for id in dict.fromkeys(command.others)
            if (x := draft.thing(id)) not in things and x.purchase == old.purchase
        ]
        if command.kind not in (None, old.kind) and is_bought(old) and command.maker in (None, old.maker):
            others = (draft.state.things[id] for id in draft.state.gods[old.maker.id].go(old.turn).things)
            _check_kinds(
                draft.state, old.maker.id, old.turn, [command.kind, *(x.kind for x in others if x not in things)]
            )  # before any question
        correct_all(draft, [_corrected(draft, thing, command) for thing in things])
        if noun not in (None, old.noun) or (noun is None and old.noun and command.kind not in (None, old.kind)):
            draft.add(e.NounCorrected(old.id, noun or ""))
    if len(draft.events) == first:
        refuse("B9", f"the record of {old.name} says that already. Say what should be different.")


def _correct_entry(draft: Draft, old: Thing, command: c.CorrectThing, noun: str | None) -> None:
    if command.maker or command.price is not None or command.target is not None:
        refuse("B8", f'{old.name} is history, with no maker or price. A god can buy it, or say "the GM creates" it.')
    assert old.entry
    sort, noun = _sort_of(command.kind) or old.entry, command.kind or old.noun if noun is None else noun
    if (sort, noun) != (old.entry, old.noun):
        draft.add(e.EntryClassed(old.id, sort, noun))
    if command.place is not None:
        _rehome(draft, draft.state.things[old.id], draft.thing(command.place).id)


def _sort_of(kind: str | None) -> EntryKind | None:
    if kind in PLACES or kind in PEOPLES:
        return "region" if kind in PLACES else "group"
    return "person" if kind == "animal" else next((sort for sort, kinds in MADE_AS.items() if kind in kinds), None)


def _corrected(draft: Draft, old: Thing, command: c.CorrectThing) -> Thing:
    state, maker, kind = draft.state, command.maker or old.maker, command.kind or old.kind
    maker = (
        c.Maker("gm") if maker.role == "gm" and old.maker.role != "gm" else old.maker if maker.role == "gm" else maker
    )
    if maker != old.maker:
        _check_maker(draft, old, maker)
    if kind != old.kind and (old.age or old.foretold_by is not None or old.kind == "decree"):
        refuse("B9", f"{old.name} cannot be of another kind. Take it back, and make the other.")
    place = old.place if command.place is None else draft.thing(command.place).id
    new = replace(old, maker=maker, kind=kind, place=place)
    if command.target is not None:
        new = replace(new, target=draft.thing(command.target).id)
    elif kind != old.kind:
        new = replace(new, target=_target(state, new))
    elif (
        place is not None
        and old.target == old.place is not None
        and state.things[place].kind == state.things[old.place].kind
    ):
        new = replace(new, target=place)
    if old.id in (new.target, new.place):
        refuse("B8", f"that names {old.name} on both sides. Name two.")
    return replace(new, cost=_cost(state, old, new, command.price))


def _check_maker(draft: Draft, old: Thing, maker: c.Maker) -> None:
    state = draft.state
    if "past" in (old.maker.role, maker.role) or maker.role == "history" or old.foretold_by is not None:
        refuse("B9", f"who made {old.name} is not for this game to change. Make it a note.")
    if maker.role == "deity":
        deity = look_up(state.deities, maker.id, "deity")
        if deity.thing is not None or deity.turn != old.turn:
            refuse("C22", f"{deity.name} buys one thing, in turn {deity.turn}. Name a god instead.")
    elif maker.role != "gm":
        god = draft.god(maker.id)
        if any(line.cause == "start" and line.god == god.id and line.turn > old.turn for line in state.ledger):
            refuse("B9", f"{god.name} joined after turn {old.turn}, when {old.name} was made. Name another god.")
    if maker.role in ("shadow", "gm") and not state.setup.has_shadows:
        refuse("B1", "that belongs to Shadows, and this table plays Creation alone. Name a god.")


def _target(state: State, thing: Thing) -> int | None:
    """C15: what a thing of its new kind needs, if the world had any."""
    needs = state.book.kinds[str(thing.kind)].needs
    if not needs or not state.setup.has_points:
        return None
    had = (state.things[id] for id in (thing.target, thing.place) if id is not None)
    if fitting := next((x for x in had if needs in ("thing", x.kind)), None):
        return fitting.id
    fits = [x for x in state.world() if needs in ("thing", x.kind) and x.id != thing.id and x.standing]
    if len(fits) > 1:
        names = listed((x.name for x in fits), "or", _OPTIONS_OFFERED)
        ask(Question("C15", f"Which {needs}: {names}?", "target", tuple(x.id for x in fits[:_OPTIONS_OFFERED])))
    return fits[0].id if fits else None


def _cost(state: State, old: Thing, new: Thing, price: int | None) -> int:
    free = new.maker.role in ("shadow", "gm") or new.kind == "decree" or new.foretold_by is not None
    if free or not state.setup.has_points:
        if price:
            refuse("B3", f"{new.name} was free, so it has no price to correct. Name something that was bought.")
        return 0
    if (price, new.kind, new.maker) == (None, old.kind, old.maker):
        return old.cost
    if new.kind not in state.book.kinds:
        refuse("B1", f"things cost points here, so {new.name} needs a kind. Say what it is first.")
    kind = state.book.kinds[new.kind]
    if price is not None and not kind.allows(price):
        refuse("C10", f"{a(new.kind)} costs {kind.span}, not {price}. Give such a price.")
    was_chosen = old.kind in state.book.kinds and not state.book.kinds[old.kind].fixed and kind.allows(old.cost)
    if price is None and not kind.fixed and not was_chosen:
        ask(Question("C10", f"How many points for the {new.kind}, {kind.span}?", "price"))
    return price or (kind.least if kind.fixed else old.cost)


def correct_all(draft: Draft, things: list[Thing]) -> None:
    """Makes each thing's record as it is given here, with all that follows from that."""
    gods, turn = set(), things[0].turn
    for new in things:
        old = draft.state.things[new.id]
        if old.kind != new.kind:
            put_down(draft, Party("thing", old.id))
        if new != replace(old, noun=new.noun):
            draft.add(e.ThingCorrected(new.id, new.maker, new.kind, new.cost, new.target, new.place))
        gods |= {thing.maker.id for thing in (old, new) if is_bought(thing)}
        if old.kind == "miracle" != new.kind and old.fate == "passed":
            draft.add(e.Risen(new.id, mistaken=True))
        elif new.kind == "miracle" != old.kind and new.standing and (turn < draft.state.turn or draft.state.over):
            draft.add(e.FateMet(new.id, "passed", falls=True))
        if new.place is not None and (new.place, new.is_living) != (old.place, old.is_living):
            _rehome(draft, draft.state.things[new.id], new.place)
        if new.maker.role == "deity" and new.cost > (budget := draft.state.deities[new.maker.id].budget):
            refuse("C22", f"its maker's budget was {budget}. Give a price within that.")
    for god in sorted(gods):
        follow_rest(draft, god, turn)
        _check_turn(draft.state, god, turn)
    follow_names(draft)


def _rehome(draft: Draft, thing: Thing, place: int) -> None:
    """The first home on record becomes this one."""
    state, subject, object = draft.state, Party("thing", thing.id), Party("thing", place)
    homes = [x for x in state.relations_of(subject) if x.kind in HOMES and x.subject == subject]
    old = next(iter(homes), None) if not thing.is_entry else next((x for x in reversed(homes) if not x.until), None)
    kind: RelationKind = "lives in" if thing.is_living else "in"
    if old and old.object == object and (old.kind == kind or (old.kind in WITHIN and kind == "in")):
        return
    if not (old and old.until):
        check_relation(state, kind, subject, object)
    draft.add(e.Related(kind, subject, object, replaces=old.id if old else None, implied=True))


def follow_rest(draft: Draft, id: int, turn: int) -> None:
    """Gives or withdraws a past turn's point for resting, so that a god has it only if it did not act (C13)."""
    state, god = draft.state, draft.state.gods[id]
    if not (turn < state.turn or state.over):
        return
    rest = next((award for award in state.awards_of(god, turn) if award.source == "rest"), None)
    if rest and state.has_acted(god, turn):
        draft.add(e.AwardWithdrawn(rest.id))
    elif not rest and not state.has_acted(god, turn):
        era = next((award.era for award in state.awards if award.turn == turn), state.era)
        draft.add(e.Awarded(Award(len(state.awards), id, "rest", state.book.awards["rest"].least, turn, era, "rest")))


def _check_kinds(state: State, god: int, turn: int, kinds: list[str | None]) -> None:
    if len(bought := list(dict.fromkeys(map(str, kinds)))) > 1:
        text = f"{state.gods[god].name} would have bought {listed(map(a, bought))} in turn {turn}"
        refuse("C9", f"{text}, and buys one kind a turn. Take one back, and buy it now.")


def _check_turn(state: State, id: int, turn: int) -> None:
    god = state.gods[id]
    go = god.go(turn)
    if go.things and turn in god.forced_rests:
        refuse("C23", f"{god.name} had to rest in turn {turn}, and could not buy. Name another god.")
    _check_kinds(state, id, turn, [state.things[each].kind for each in go.things])
    if (cap := state.setup.turn_cap) and go.spent > cap:
        refuse("C3", f"that would put {god.name} over the cap of {cap} in turn {turn}. Give a lower price.")
    if god.points < 0:
        refuse("C9", f"{god.name} would be {counted(-god.points, 'point')} short. Correct the balance first.")
