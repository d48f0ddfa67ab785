"""Turns a request that points at something recent into commands, or into the reason why it cannot be done."""

from collections.abc import Sequence

from companion import requests as r
from companion.english.wording import listed
from companion.lore.offers import allowed, latest_offer, offer_from, picked
from companion.replies.narration import without_balances
from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.history import Party
from companion.rules.secrets import concealable, secrets_of, tells_a_secret
from companion.rules.state import State
from companion.store.snapshot import Snapshot, Step, last_step_of, steps_of

Resolved = tuple[c.Command, ...] | str


def amendment(snapshot: Snapshot, change: r.Amend, by: str) -> tuple[Resolved, bool]:
    """Corrects this speaker's last step in place. The second value says that the commands replace the top step."""
    if not (step := last_step_of(snapshot, by)):
        return "You have made no move to correct. Name the thing or the award.", False
    state, events = snapshot.state, step.events
    myth = next((x.passage for x in events if isinstance(x, e.PassageOpened) and x.passage.kind == "myth"), None)
    if myth and change == r.Amend(god=change.god) and not _bought(events):
        return (c.CorrectPassage(myth.id, change.god),), False
    if myth and not _bought(events):  # a price or kind is that of the purchase which the myth tells of
        events = next((x.events for x in steps_of(snapshot, by) if set(_bought(x.events)) & set(myth.things)), events)
    if found := _of_things(state, events, change) or _of_awards(state, events, change):
        return found, False
    if again := _played_again(step, change):
        is_top = step is snapshot.steps[-1]
        return (again, True) if is_top else ("Other moves have followed that. Take it back, and play it afresh.", False)
    told = (
        "" if tells_a_secret(state, step.events) else f" Your last move: {without_balances(step.before, step.events)}"
    )
    return f"Nothing was corrected, as I cannot tell what that changes. Name the thing or the award.{told}", False


def _bought(events: Sequence[e.Event]) -> list[int]:
    made = [x.thing.id for x in events if isinstance(x, e.ThingMade) and x.thing.foretold_by is None]
    return made or [x.thing for x in events if isinstance(x, e.ThingCorrected | e.PriceCorrected)]


def _of_things(state: State, events: Sequence[e.Event], change: r.Amend) -> Resolved:
    ids = _bought(events) or [x.thing.id for x in events if isinstance(x, e.EntryMade)][-1:]
    if not ids or change.kind in state.book.awards:
        return ()
    maker = None if change.god is None else c.Maker("god", change.god)
    kind, others = change.kind or None, tuple(ids[1:])
    fixed: list[c.Command] = [
        c.CorrectThing(ids[0], maker, kind, change.points, change.place, change.target, others=others)
    ]
    myth = state.last_passage("myth", thing=ids[0])
    if maker and myth and myth.god == state.things[ids[0]].maker.id != maker.id and (myth.open or state.setup.gm):
        fixed.insert(0, c.CorrectPassage(myth.id, maker.id, myth.things))
    return tuple(fixed)


def _of_awards(state: State, events: Sequence[e.Event], change: r.Amend) -> Resolved:
    ids = [x.award.id for x in events if isinstance(x, e.Awarded)] + [
        x.award for x in events if isinstance(x, e.AwardCorrected)
    ]
    awards = [award for id in ids if (award := state.awards[id]).source == "gm" and not award.withdrawn]
    if not awards or (change.kind and change.kind not in state.book.awards):
        return ()
    named = [award for award in awards if award.kind == change.kind] if change.points is not None else []
    meant = named or awards
    if len(meant) > 1 and (change.points is not None or change.kind):
        kinds = listed((award.kind for award in meant), "or")
        return f'Which award: {kinds}? Say "make the {meant[-1].kind} {change.points or meant[-1].points}".'
    return tuple(c.CorrectAward(award.id, change.god, change.kind or None, change.points) for award in meant)


def _played_again(step: Step, change: r.Amend) -> tuple[c.Command, ...]:
    for event in step.events:
        match event:
            case e.RestDeclared() if change.god is not None:
                return (c.Rest(change.god, event.resting),)
            case e.Rewarded() if change.god is not None or change.points:
                return (c.Reward(event.god if change.god is None else change.god, change.points or event.points),)
            case e.RollCalled(roll) if change.god is not None and roll.prophet is None and not roll.ends_era:
                aim = next((x for x in step.events if isinstance(x, e.RollAimed)), roll)
                return (c.CallRoll(change.god, aim.thing, aim.destroy),)
    return ()


def facts_taken(snapshot: Snapshot, answer: r.TakeFacts) -> Resolved:
    """Returns the commands that add the chosen facts of an offer. The offer ends too, so that it never nags."""
    state = snapshot.state
    if answer.source and not 0 <= answer.source[1] < len(
        state.passages if answer.source[0] == "passage" else state.rolls
    ):
        return "That story is no longer there."
    if not (offer := offer_from(snapshot, answer.source) if answer.source else latest_offer(snapshot)):
        return "Nothing is on offer, and no question is waiting."
    if unknown := [words for words in answer.only + answer.without if not picked(offer, words)]:
        told = "; ".join(each.text for each in offer.facts)
        return f"Nothing was added, as nothing on offer fits “{unknown[0][:60]}”. It holds: {told}."
    only, without = ([x for words in said for x in picked(offer, words)] for said in (answer.only, answer.without))
    chosen = [x for x in offer.facts if (x in only or not answer.only) and x not in without and not answer.declined]
    facts = allowed(state, [x for x in chosen if answer.ticked is None or x.text in answer.ticked])
    return (c.Record(tuple(facts)), offer.closing) if facts else (offer.closing,)


def concealment(snapshot: Snapshot, request: r.KeepSecret, by: str) -> Resolved:
    if request.thing is not None:
        return (c.Conceal("thing", request.thing),)
    step = last_step_of(snapshot, by)
    found = concealable(step.before, step.events) if step else []
    if not (found := [secret for secret in found if secret not in secrets_of(snapshot.state)]):
        return "Nothing was made secret: your last move holds no note, entry or fact that is not one already."
    return tuple(found)


def revelation(snapshot: Snapshot, request: r.Reveal) -> Resolved:
    state, held = snapshot.state, secrets_of(snapshot.state)

    def is_about(secret: c.Conceal, thing: int) -> bool:
        if secret.what == "relation":
            return Party("thing", thing) in (state.relations[secret.id].subject, state.relations[secret.id].object)
        return thing in state.passages[secret.id].things if secret.what == "passage" else secret.id == thing

    def kept_in(step: Step) -> list[c.Conceal]:
        marked = [c.Conceal(x.what, x.id) for x in step.events if isinstance(x, e.Concealed) and x.secret]
        marked += [c.Conceal("passage", x.passage.id) for x in step.events if isinstance(x, e.PassageOpened)]
        return [secret for secret in marked if secret in held]

    if request.thing is not None:
        found = [secret for secret in held if is_about(secret, request.thing)]
    else:
        found = next(filter(None, map(kept_in, reversed(snapshot.steps))), held[-1:])
    return tuple(c.Conceal(x.what, x.id, secret=False) for x in found) or "There is no such secret to reveal."
