"""The start of a game, and gods who come, go and change (C1, C2, C34, C35, S2, S5)."""

from typing import NoReturn

from companion.english.wording import a, listed, name_key
from companion.rules import events as e
from companion.rules.book import Book
from companion.rules.commands import Describe, Join, Maker, SetPresence, Tell
from companion.rules.decide.draft import Draft, refuse, rule_on, sentence
from companion.rules.decide.history import is_handed
from companion.rules.decide.names import owner, stand_in, unused
from companion.rules.decide.rolls import next_era_roll
from companion.rules.history import Party
from companion.rules.limits import LONGEST_NAME, MEDDLERS_EACH, MOST_GODS, MOST_POINTS
from companion.rules.pieces import Thing
from companion.rules.setup import OldDetails, Seat, Setup
from companion.rules.state import State

_SAGE_POINTS = 20
_SAGE_NEEDS = ("land", "heavenly body", "ecosystem", "race", "civilization")
_INTERLOPER_LEAST = 50
_INTERLOPER_TOLL = 10
_INTERLOPER_UNCOUNTED = ("hero", "monster", "concept")


def _starting_points(setup: Setup) -> int:
    if not setup.has_points:
        return 0
    if setup.start == "sage":
        return _SAGE_POINTS
    if setup.start == "interloper":
        things = sum(old.standing and old.kind not in _INTERLOPER_UNCOUNTED for old in setup.things)
        return max(_INTERLOPER_LEAST, setup.points - _INTERLOPER_TOLL * things)
    return setup.points


def empty_state(book: Book, setup: Setup) -> State:
    return State(book.amended(setup.prices, setup.awards), setup, age=setup.first_age)


def open_game(draft: Draft) -> None:
    setup = draft.state.setup
    if not setup.gods:
        refuse("C1", "a game needs at least one god. Name one.")
    if setup.start == "sage":
        kinds = {old.kind for old in setup.things if old.standing}
        if missing := [a(kind) for kind in _SAGE_NEEDS if kind not in kinds]:
            refuse("C35", f"a Sage game starts in a world that also has {listed(missing)}. Add to its things.")
    for seat in setup.gods:
        _seat(draft, seat, _starting_points(setup))
    _old_world(draft)
    if setup.bounds:
        rule_on(Tell("bounds", text=setup.bounds), draft)
    if setup.disputes:
        rule_on(Tell("disputes", text=setup.disputes), draft)


def _old_world(draft: Draft) -> None:
    setup = draft.state.setup
    details, places = (
        {each.name: each for each in setup.history.details},
        {old.name: at for at, old in enumerate(setup.things)},
    )
    order = {name: at for at, name in enumerate(details)}  # as they were made, which the map goes by
    olds = sorted((*setup.things, *setup.history.entries), key=lambda old: order.get(old.name, len(order)))
    ids = {name_key(old.name): id for id, old in enumerate(olds)}
    for id, old in enumerate(olds):
        kind = draft.state.book.kinds.get(old.kind or "")
        more, is_entry = details.get(old.name, OldDetails("")), old.name not in places
        thing = Thing(
            id=id,
            name=unused(draft.state, old.name, "thing"),
            kind=old.kind,
            maker=Maker("history") if is_entry else Maker("past", places[old.name]),
            cost=old.cost if old.cost is not None else kind.least if kind else 0,
            era=0,
            turn=0,
            purchase=id,
            # A protection binds what it names as it enters, so it can name only what came before.
            target=None if (to := ids.get(name_key(old.target))) is None or to >= id else to,
            place=ids.get(name_key(old.place)),
            text=old.lore,
            standing=old.standing,
            twisted=old.twisted,
            entry=more.entry,
            noun=more.noun,
            description=more.description,
            flaw=more.flaw,
            pin=more.pin,
        )
        draft.add(e.EntryMade(thing) if is_entry else e.ThingMade(thing))
        for what in more.secrets:
            draft.add(e.Concealed(what, id))
    for tie in setup.history.relations:
        subject, object = (
            Party(*owner(draft.state, name, "thing") or _unknown(name)) for name in (tie.subject, tie.object)
        )
        draft.add(e.RelationInherited(tie.kind, subject, object, tie.why, tie.since, tie.until))
        if tie.kind == "carries" and tie.until is None and is_handed(draft.state, object, subject):
            draft.add(e.Handed(object.id, subject.id))
        if tie.secret:
            alike = (x for x in reversed(draft.state.relations_of(subject)) if (x.kind, x.object) == (tie.kind, object))
            draft.add(e.Concealed("relation", next(alike).id))
    for note in setup.history.secrets:
        rule_on(Tell("note", thing=ids.get(name_key(note.title)), text=note.text, secret=True), draft)


def _unknown(name: str) -> NoReturn:
    refuse("table", f"the old world's history tells of {name}, which it does not hold. Export it again.")


def _seat(draft: Draft, seat: Seat, points: int) -> None:
    id = len(draft.state.gods)
    if id >= MOST_GODS:
        refuse("limit", f"a table seats at most {MOST_GODS} gods. Let players share one.")
    if len(seat.meddlers) > MEDDLERS_EACH:
        refuse("S5", f"{seat.name} has {len(seat.meddlers)} Meddlers, and a god starts with three. Remove some.")
    unused(draft.state, seat.name, "god")
    draft.add(e.GodJoined(seat, points))
    for name in seat.meddlers:
        draft.add(e.MeddlerJoined(id, unused(draft.state, name, "meddler"), named=True))
    for _ in range(len(seat.meddlers), MEDDLERS_EACH if draft.state.setup.has_shadows else 0):
        draft.add(e.MeddlerJoined(id, stand_in(draft.state), named=False))


@rule_on.register
def _join(command: Join, draft: Draft) -> None:
    setup = draft.state.setup
    if command.points is not None and not (setup.has_points and 1 <= command.points <= MOST_POINTS):
        refuse("C2", "a god starts with a positive number of points, and in Shadows with none. Leave them out.")
    player = command.player and sentence(command.player, "name", LONGEST_NAME)
    seat = Seat(sentence(command.name, "name", LONGEST_NAME), player=player)
    _seat(draft, seat, command.points or _starting_points(setup))


@rule_on.register
def _set_presence(command: SetPresence, draft: Draft) -> None:
    state, god = draft.state, draft.god(command.god)
    if god.presence == command.presence:
        where = "has left" if god.presence == "left" else f"is {god.presence}"
        refuse("table", f"{god.name} {where} already. Name another god.")
    going = command.presence != "here"
    if going and state.present == [god]:
        refuse("C1", f'{god.name} is the last god at the table. Say "end the game", or just stop for today.')
    roll = state.open_roll if going and state.open_roll and state.open_roll.god == god.id else None
    if roll and (roll.fallen or not roll.ends_era):
        refuse("S10", f"{god.name}'s roll is open. Settle or cancel it first.")
    draft.add(e.PresenceSet(god.id, command.presence))
    if roll:
        draft.add(e.RollCancelled())
        next_era_roll(draft)


@rule_on.register
def _describe(command: Describe, draft: Draft) -> None:
    title = command.title and sentence(command.title, "title", LONGEST_NAME)
    text = draft.god(command.god).portfolio if title and not command.text else sentence(command.text, command.trait)
    draft.add(e.Described(draft.god(command.god).id, command.trait, text, title))
