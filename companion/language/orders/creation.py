"""What the phrases of Creation mean: rests, awards, fights and turns."""

from itertools import cycle, islice

from msgspec.structs import replace

from companion import requests as r
from companion.language.orders.filled import Filled, Meaning, Several, meaning, missing, unmeant
from companion.language.orders.naming import tidy
from companion.rules import commands as c
from companion.rules.history import Party
from companion.rules.pieces import PEOPLES


@meaning
def take_go(f: Filled) -> Meaning:
    return r.TakeGo(f.god)


@meaning
def rest(f: Filled) -> Meaning:
    if f.has("all") or len(f.ints("god")) > 1:
        return Several(tuple(c.Rest(god) for god in f.ints("god") or (god.id for god in f.state.present)))
    return c.Rest(f.god, not f.has("not"))


def _awarded(f: Filled) -> tuple[int, ...]:
    """The gods named or else, within this turn, the last to tell a myth or to buy."""
    if f.any_god is not None:
        return f.ints("god") or (f.god,)
    state = f.state
    myths = (state.passages[i] for i in reversed(range(len(state.passages))))
    myth = next((passage for passage in myths if passage.kind == "myth"), None)
    if myth and myth.god is not None and myth.turn == state.turn:
        return (myth.god,)
    if state.last_actor is not None and state.gods[state.last_actor].go(state.turn).things:
        return (state.last_actor,)
    return missing("god", "Nobody has told a myth this turn. Which god is it for?")


@meaning
def award(f: Filled) -> Meaning:
    gods, awards, points = _awarded(f), f.texts("award"), f.ints("points")
    name = f.state.gods[gods[0]].name
    if not awards:
        given = f"{name}'s {points[0]}" if points else f"{name}'s award"
        missing("award", f"What is {given} for: the myth, god story, a flaw, a sacrifice or slaying?", "award")
    if not points:
        rule = f.state.book.awards[awards[0]]
        if not (f.has("full") or f.has("least")):
            missing("points", f"How many points for {name}'s {awards[0]}, {rule.least} to {rule.most}?", "price")
        points = (rule.most if f.has("full") else rule.least,)
    if len(set(awards)) == 1:
        awards = awards[:1]
    if len(set(gods)) == 1:
        gods = gods[:1]
    count = max(len(gods), len(awards))
    if {len(gods), len(awards), len(points)} - {1, count} or (f.has("name") and "new deity" not in awards):
        unmeant()
    grants = zip(cycle(gods), cycle(awards), islice(cycle(points), count))
    deity = tidy(f.text("name"))
    return c.GiveAwards(
        tuple(c.Grant(god, kind, n, deity if kind == "new deity" else "", f.turn) for god, kind, n in grants)
    )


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
    command = c.Hand(f.one("thing"), f.maybe("bearer") if f.has("foe") else f.one("bearer"))
    bearer = None if command.bearer is None else f.state.things[command.bearer]
    if bearer and (f.has("carries") or bearer.is_entry) and bearer.kind != "artefact":
        return c.Relate("carries", (Party("thing", bearer.id),), (Party("thing", command.artefact),))
    swapped = command.bearer is not None and f.state.things[command.bearer].kind == "artefact"
    return replace(command, artefact=command.bearer, bearer=command.artefact) if swapped else command


@meaning
def fight(f: Filled) -> Meaning:
    if f.has("rival"):
        if len(set(f.ints("god"))) > 1:
            unmeant("A fight between gods is one against one (C28). Say who challenges whom.")
        return c.Challenge(f.god, f.one("rival"))
    if f.any_god is not None:
        attack = c.Attack(f.god, f.ints("foe") or f.ints("thing") or f.some("foe"))
        decided = f.has("slain") and f.state.setup.variant != "terrestrial"  # there, dice come first
        return Several((attack, c.DecideFate(attack.creatures, "slain"))) if decided else attack
    clash = c.Clash(f.some("thing"), f.some("foe"))
    sides = [f.state.things[id] for id in (*clash.attackers, *clash.defenders)]
    if all(thing.is_entry or thing.kind in PEOPLES for thing in sides):
        unmeant()  # what mortals do to each other is history (B8)
    gear = [id for id in f.ints("gear") if f.state.things[id].bearer != clash.attackers[0]]
    return Several((*(c.Hand(id, clash.attackers[0]) for id in gear), clash)) if gear else clash


@meaning
def cancel_fight(f: Filled) -> Meaning:
    return c.CancelFight()


@meaning
def fate(f: Filled) -> Meaning:
    met = f"turned to {f.text('turned')}" if f.has("turned") else f.text("fate") or "destroyed"
    if f.has("dies") and not f.has("by") and all(f.state.things[id].is_entry for id in f.ints("thing")):
        met = "died"
    return c.DecideFate(f.some("thing"), met, not f.has("stands"), f.maybe("by"))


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
