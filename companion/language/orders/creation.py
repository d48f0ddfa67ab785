"""What the phrases of Creation mean: buying, awards and fights."""

from msgspec.structs import replace

from companion.language import requests as r
from companion.language.orders.filled import Filled, Meaning, Several, meaning, unmeant
from companion.language.orders.naming import new_name, split_names, tidy
from companion.rules import commands as c
from companion.rules.history import Party
from companion.rules.state import State


def _maker(f: Filled) -> c.Maker:
    if f.has("gm") and not f.has("deity"):
        return c.Maker("gm")
    if f.has("deity"):
        return c.Maker("deity", f.one("deity"))
    if f.has("shadow"):
        return c.Maker("shadow", f.one("shadow") if f.text("shadow") else f.god)
    return c.Maker("god", f.god)


def _create(f: Filled, name: str) -> Meaning:
    kind, target = f.text("kind") or None, f.maybe("target")
    count = f.one("count") if f.has("count") else 1
    if kind and target is None and " of " in name:  # "Aru of the Reedfolk"
        own, _, people = name.rpartition(" of ")
        if (thing := f.state.thing_named(people)) and thing.kind == f.state.book.kinds[kind].needs == "race":
            name, target = own if kind == "hero" else name, thing.id
    command = c.Create(
        _maker(f),
        kind,
        split_names(name, count) if name else (),
        count,
        f.maybe("price"),
        target,
        f.maybe("place"),
        f.has("next_age"),
        f.text("age") or None,
        f.has("myth"),
    )
    if f.has("about") and f.state.setup.gm:  # what is said of it is kept as a note
        return Several((command, c.Tell("note", thing=len(f.state.things), text=f.text("about"))))
    return Several((command, c.Dictate(f.text("rest")))) if f.has("rest") else command


@meaning
def create(f: Filled) -> Meaning:
    if f.has("proper") and f.has("name"):
        unmeant()
    if f.has("titled") and not (f.state.setup.has_points and _maker(f).role in ("god", "deity")):
        unmeant()  # where nothing needs a kind, the Land of Nod is a name
    return _create(f, new_name(f, "proper" if f.has("proper") else "name"))


@meaning
def create_freely(f: Filled) -> Meaning:
    if f.text("free").lower().startswith(("to ", "that ", "so ")):
        unmeant()
    return _create(f, new_name(f, "name" if f.has("name") else "free"))


@meaning
def take_go(f: Filled) -> Meaning:
    return r.TakeGo(f.god)


@meaning
def rest(f: Filled) -> Meaning:
    if f.has("all") or len(f.ints("god")) > 1:
        return Several(tuple(c.Rest(god) for god in f.ints("god") or (god.id for god in f.state.present)))
    return c.Rest(f.god, not f.has("not"))


def _last_teller(state: State) -> int:
    myths = (state.passages[i] for i in reversed(range(len(state.passages))))
    myth = next((passage for passage in myths if passage.kind == "myth"), None)
    if myth and myth.god is not None and myth.turn == state.turn:
        return myth.god
    if state.last_actor is not None and state.gods[state.last_actor].go(state.turn).things:
        return state.last_actor
    return unmeant(f'Nobody has told a myth this turn. Name the god: "award {state.gods[0].name} 3 for god story".')


@meaning
def award(f: Filled) -> Meaning:
    god = _last_teller(f.state) if f.any_god is None else f.god
    if not f.has("award"):
        unmeant(f'Say what it is for: "award {f.state.gods[god].name} {f.one("points")} for god story".')
    pairs = list(zip(f.texts("award"), f.ints("points"), strict=True))
    if f.has("name") and "new deity" not in f.texts("award"):
        unmeant()
    deity = tidy(f.text("name"))
    return c.GiveAwards(tuple(c.Grant(god, kind, n, deity * (kind == "new deity"), f.turn) for kind, n in pairs))


@meaning
def reward(f: Filled) -> Meaning:
    return c.Reward(f.god, f.one("number") if f.has("number") else 1)


@meaning
def accept(f: Filled) -> Meaning:
    return r.Accept(f.text("award") or None, f.maybe("number"), f.maybe("god"))


@meaning
def dismiss(f: Filled) -> Meaning:
    return r.Dismiss(f.text("award") or None, f.maybe("god"))


@meaning
def show_suggestions(f: Filled) -> Meaning:
    return r.ShowSuggestions(not f.has("not"))


@meaning
def soften(f: Filled) -> Meaning:
    return c.Soften(f.has("rest"), f.maybe("god"), f.text("award") or None)


@meaning
def hand(f: Filled) -> Meaning:
    command = c.Hand(f.one("thing"), f.maybe("bearer"))
    bearer = None if command.bearer is None else f.state.things[command.bearer]
    if bearer and (f.has("carries") or bearer.is_entry) and bearer.kind != "artefact":
        return c.Relate("carries", (Party("thing", bearer.id),), (Party("thing", command.artefact),))
    swapped = command.bearer is not None and f.state.things[command.bearer].kind == "artefact"
    return replace(command, artefact=command.bearer, bearer=command.artefact) if swapped else command


@meaning
def fight(f: Filled) -> Meaning:
    if f.has("rival"):
        return c.Challenge(f.god, f.one("rival"))
    if f.any_god is not None:
        return c.Attack(f.god, f.ints("foe") or f.ints("thing"))
    return c.Clash(f.ints("thing"), f.ints("foe"))


@meaning
def cancel_fight(f: Filled) -> Meaning:
    return c.CancelFight()


@meaning
def fate(f: Filled) -> Meaning:
    met = f"turned to {f.text('turned')}" if f.has("turned") else f.text("fate") or "destroyed"
    if f.has("dies") and not f.has("by") and all(f.state.things[id].is_entry for id in f.ints("thing")):
        met = "died"
    return c.DecideFate(f.ints("thing"), met, not f.has("stands"), f.maybe("by"))


@meaning
def end_turn(f: Filled) -> Meaning:
    return c.EndTurn()


@meaning
def end_game(f: Filled) -> Meaning:
    return c.EndGame()


@meaning
def vote(f: Filled) -> Meaning:
    gods = tuple(god.id for god in f.state.present) if f.has("all") else f.ints("god") or (f.speaker,)
    return c.CastVotes(noes=gods) if f.has("not") else c.CastVotes(gods, f.ints("nay"))


@meaning
def close_vote(f: Filled) -> Meaning:
    return c.CloseVote((f.one("ayes"), f.one("noes")) if f.has("ayes") else None)


@meaning
def cancel_vote(f: Filled) -> Meaning:
    return c.CloseVote((0, 0))


@meaning
def propose(f: Filled) -> Meaning:
    return c.Propose(f.text("text"))
