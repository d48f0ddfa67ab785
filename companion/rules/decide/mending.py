"""Corrections to what is already on record."""

from companion.english.wording import a, counted
from companion.rules import events as e
from companion.rules.commands import (
    CorrectBalance,
    CorrectPrice,
    Maker,
    Rename,
    WithdrawAward,
    WithdrawMyth,
    WithdrawPurchase,
)
from companion.rules.decide.awards import take_back
from companion.rules.decide.draft import Draft, Question, ask, look_up, refuse, rule_on, sentence
from companion.rules.decide.names import follow_names, unused
from companion.rules.limits import MOST_POINTS
from companion.rules.pieces import Thing
from companion.rules.state import State


@rule_on.register
def _rename(command: Rename, draft: Draft) -> None:
    state = draft.state
    look_up(state.pieces(command.what), command.id, command.what)
    name = unused(state, command.name, command.what, command.id)
    draft.add(e.Renamed(command.what, command.id, name, command.misheard))
    follow_names(draft)


def _reason(text: str) -> str:
    if not text.strip():
        ask(Question("table", 'What is the reason, for the record? Begin with "because".', "reason"))
    return sentence(text, "reason")


@rule_on.register
def _correct_balance(command: CorrectBalance, draft: Draft) -> None:
    god = draft.god(command.god)
    change = command.points if command.relative else command.points - god.points
    if god.points + change < 0:
        refuse("C9", f"{god.name} has {counted(god.points, 'point')}, and never goes below zero. Take fewer.")
    if not change:
        refuse("table", f"{god.name} has {counted(god.points, 'point')} already. Give another number.")
    if abs(change) > MOST_POINTS:
        refuse("limit", f"a correction moves a balance by {MOST_POINTS:,} at most. Give a smaller one.")
    draft.add(e.BalanceCorrected(god.id, change, _reason(command.reason)))


@rule_on.register
def _correct_price(command: CorrectPrice, draft: Draft) -> None:
    state, thing = draft.state, draft.thing(command.thing)
    if not thing.cost or thing.kind not in state.book.kinds:
        refuse("B3", f"{thing.name} was free, so it has no price to correct. Name something that was bought.")
    kind, more = state.book.kinds[thing.kind], command.price - thing.cost
    if not kind.allows(command.price):
        refuse("C10", f"{a(thing.kind)} costs {kind.span}, not {command.price}. Give such a price.")
    if thing.maker.role == "deity" and command.price > (budget := state.deities[thing.maker.id].budget):
        refuse("C22", f"its maker's budget was {budget}. Give a price within that.")
    if thing.maker.role == "god":
        god = state.gods[thing.maker.id]
        if more > god.points:
            text = f"{god.name} has {counted(god.points, 'point')} and that would take {more}."
            refuse("C9", f"{text} Give a lower price, or correct the balance first.")
        if (cap := state.setup.turn_cap) and god.go(thing.turn).spent + more > cap:
            refuse("C3", f"that would put {god.name} over the cap of {cap} in turn {thing.turn}. Give a lower price.")
    draft.add(e.PriceCorrected(thing.id, command.price, _reason(command.reason)))


@rule_on.register
def _withdraw_purchase(command: WithdrawPurchase, draft: Draft) -> None:
    state = draft.state
    if command.thing is not None:
        things = [draft.thing(command.thing)]
    else:
        god = draft.god(-1 if command.god is None else command.god)
        made = [t for t in state.world() if t.maker == Maker("god", god.id) and (t.cost or not state.setup.has_points)]
        if not made:
            refuse("table", f'{god.name} has bought nothing. For a free thing, say "undo" and its name.')
        things = [thing for thing in made if thing.purchase == made[-1].purchase]
    for thing in reversed(things):
        if thing.maker.role == "past" or thing.foretold_by is not None:
            refuse("table", f"{thing.name} was no purchase. Rename it, or end it in play.")
        if other := dependant(draft.state, thing):
            refuse("table", f"{other} depends on {thing.name}. Undo that first.")
        draft.add(e.ThingWithdrawn(thing.id))
    withdraw_myths(draft, {thing.id for thing in things})


def withdraw_myths(draft: Draft, taken: set[int]) -> None:
    """Withdraws each myth that tells only of things that have been taken back."""
    for passage in draft.state.passages:
        of_these = taken.intersection(passage.things) and passage.text
        if of_these and all(draft.state.things[id].withdrawn for id in passage.things):
            draft.add(e.PassageWithdrawn(passage.id))


@rule_on.register
def _withdraw_myth(command: WithdrawMyth, draft: Draft) -> None:
    teller = "" if command.god is None else f" by {draft.god(command.god).name}"
    about = "" if command.thing is None else f" about {draft.thing(command.thing).name}"
    for myth in reversed(draft.state.passages):
        fits = command.god in (None, myth.god) and command.thing in (None, *myth.things)
        if fits and myth.kind == "myth" and myth.text:
            draft.add(e.PassageWithdrawn(myth.id))
            return
    refuse("table", f'there is no myth{teller}{about}. Name another, or say "undo".')


def dependant(state: State, thing: Thing) -> str | None:
    if thing.age and thing.age != state.age:
        return "a later age"
    for other in state.world():
        if thing.id in (other.target, other.place, other.bearer):
            return other.name
    for roll in state.rolls:
        if roll.thing == thing.id or any(helper.thing == thing.id for helper in roll.helpers):
            return f"{state.gods[roll.god].name}'s roll"
    for fight in state.fights:
        fighters = {fighter.id for fighter in fight.attackers + fight.defenders if fighter.what == "thing"}
        if thing.id in fighters or (thing.bearer in fighters and fight.turn >= thing.turn):
            return "a fight"
    return _dependent_award(state, thing)


def _dependent_award(state: State, thing: Thing) -> str | None:
    if thing.maker.role != "god":
        return None
    god = state.gods[thing.maker.id]
    needs_it = {
        "creation myth": list(god.go(thing.turn).things) == [thing.id],
        "flawed creation": sum(other.maker == thing.maker for other in state.world()) == 1,
    }
    for award in state.awards:
        mine = award.god == god.id and not award.withdrawn
        if mine and needs_it.get(award.kind) and (award.turn == thing.turn or award.kind == "flawed creation"):
            return f"{god.name}'s award for {award.kind}"
    return None


@rule_on.register
def _withdraw_award(command: WithdrawAward, draft: Draft) -> None:
    state, god = draft.state, draft.god(command.god)
    given = (state.awards[i] for i in reversed(range(len(state.awards))))
    for award in given:
        fits = command.award in (None, award.kind) and command.turn in (None, award.turn)
        if fits and award.god == god.id and award.source == "gm" and not award.withdrawn:
            take_back(draft, award)
            return
    refuse("table", f'{god.name} has no such award from the GM. Ask "why does {god.name} have {god.points} points".')
