"""What takes the middle of the table's screen in place of the world: a passage, a roll, a fight, a long text."""

from typing import Any, TypeAlias

from companion.english.wording import capital, listed
from companion.moment import Moment
from companion.rules import events as e
from companion.rules.commands import Side
from companion.rules.pieces import MODIFIER_CAP, SIDES, Fight, Fighter, Passage, ShadowRoll
from companion.rules.state import State
from companion.store.advice import is_stale, standing_chronicles
from companion.store.entries import Chronicle

View: TypeAlias = dict[str, Any]

_OPENING = 60  # characters by which a reply is known to be a chronicle read out
_LONG_ANSWER = 200  # characters: more than the line for replies holds


def stage_view(moment: Moment, new_chronicle: Chronicle | None) -> View | None:
    """``passing`` marks what has just ended: the page shows it for a while and then goes back to the world.

    ``reply`` is the number of the reply that the scene stands for, which the page then need not repeat.
    """
    snapshot, state = moment.snapshot, moment.snapshot.state
    if state.open_passage:
        view = _passage_view(moment, state.open_passage)
        return view | {"outcomes": era_outcomes(state)} if state.open_passage.kind == "telling" else view
    if asked := _asked_for(moment):
        return asked
    if state.open_roll:
        return roll_view(state, state.open_roll)
    if state.open_fight:
        return _fight_view(state, state.open_fight)
    if outcomes := era_outcomes(state):
        return {"what": "outcomes", "id": state.era, "outcomes": outcomes}
    latest = {type(event) for event in snapshot.steps[-1].events} if snapshot.steps else set()
    standing = standing_chronicles(snapshot)
    if new_chronicle and new_chronicle in standing:
        return _chronicle_view(state, new_chronicle)
    if standing and latest & {e.EraBegan, e.GameEnded} and standing[-1].era == state.closed_eras[-1]:
        return _chronicle_view(state, standing[-1])
    if e.FightDecided in latest:
        return _fight_view(state, state.fights[-1]) | {"passing": True}
    if e.ThingMade in latest or snapshot.undone:
        return None
    if e.PassageClosed in latest and state.passages and state.passages[-1].text:
        told = e.PassageOpened in latest and state.passages[-1].id >= len(snapshot.steps[-1].before.passages)
        return _passage_view(moment, state.passages[-1]) | {"passing": True} if told else None
    return None


def settled_view(state: State) -> View | None:
    """The last roll to be settled. The page keeps it up for a while, though the same step has opened the next."""
    return next((roll_view(state, roll) for roll in reversed(state.rolls[-2:]) if roll.settled), None)


def _asked_for(moment: Moment) -> View | None:
    """A chronicle that has just been read out, or another long answer while no roll or fight needs the stage."""
    state = moment.snapshot.state
    if not moment.replies or (reply := moment.replies[-1]).tone != "answer" or reply.gm_only:
        return None
    standing = standing_chronicles(moment.snapshot)
    whole = (c for c in standing if c.text and " ".join(c.text.split()) in reply.text)
    begun = (c for c in standing if len(c.text) > _OPENING and " ".join(c.text.split())[:_OPENING] in reply.text)
    if chronicle := next(whole, None) or next(begun, None):
        return _chronicle_view(state, chronicle) | {"reply": moment.reply_count}
    if len(reply.text) <= _LONG_ANSWER or reply.source == "page" or state.open_roll or state.open_fight:
        return None
    title = capital(reply.heard) if reply.source == "voice" else "The answer"
    return {"what": "answer", "title": title, "text": reply.text, "reply": moment.reply_count}


def _chronicle_view(state: State, chronicle: Chronicle) -> View:
    view = {"what": "chronicle", "id": chronicle.era, "title": chronicle.title, "text": chronicle.text}
    return view | {"stale": is_stale(state, chronicle)}


def _outcome(state: State, roll: ShadowRoll) -> View:
    name = state.gods[roll.god].name if roll.winner == "god" else capital(state.shadow_name(roll.god))
    return {"god": roll.god, "side": roll.winner, "name": name, "goal": roll.winning_goal}


def era_outcomes(state: State) -> list[View]:
    """S24: the results that the GM's telling must hold."""
    return [_outcome(state, roll) for roll in state.era_rolls()] if state.phase == "era telling" else []


def passage_title(state: State, passage: Passage) -> str:
    meddler = "" if passage.meddler is None else state.meddlers[passage.meddler].name
    things = listed((state.things[id].name for id in passage.things[:4]), most=3)
    teller = "" if passage.god is None else state.gods[passage.god].name
    return {
        "myth": f"{teller}’s myth of {things}" if things else f"{teller}’s myth",
        "origin": f"How {meddler} came to be",
        "deed": f"What {meddler} did",
        "note": f"A note on {about}" if (about := things or meddler or teller) else "A note",
        "telling": f"The telling of era {passage.era}",
        "bounds": "What is in bounds",
        "disputes": "How disputes are settled",
    }[passage.kind]


def _passage_view(moment: Moment, passage: Passage) -> View:
    return {
        "what": "passage",
        "id": passage.id,
        "title": passage_title(moment.snapshot.state, passage),
        "god": passage.god,
        "parts": [part for part in passage.parts if part],
        "open": passage.open,
        "paused": passage.open and moment.snapshot.margins.paused,
        "left_out": moment.left_out,
    }


def roll_title(state: State, roll: ShadowRoll) -> str:
    god = state.gods[roll.god].name
    if roll.prophet is not None:
        return f"{god} foretells {roll.prophecy}, with {state.meddlers[roll.prophet].name} as Prophet"
    title = f"{god}’s roll to end era {roll.era}" if roll.ends_era else f"{god}’s Shadow Roll"
    if roll.thing is not None:
        title += f" {'to destroy' if roll.destroy else 'over'} {state.things[roll.thing].name}"
    return title


def roll_view(state: State, roll: ShadowRoll) -> View:
    names = {"god": state.gods[roll.god].name, "shadow": capital(state.shadow_name(roll.god))}
    uncapped = sum(helper.weight if helper.side == "god" else -helper.weight for helper in roll.helpers)
    earlier = state.era_rolls()[-2:-1] if roll.ends_era and not roll.settled else []
    return {
        "what": "roll",
        "id": roll.id,
        "title": roll_title(state, roll),
        "god": roll.god,
        "die": state.setup.die,
        "sides": [
            {
                "side": side,
                "name": names[side],
                "goal": roll.goal(side),
                "face": roll.die(side),
                "helpers": [
                    {"id": helper.thing, "name": state.things[helper.thing].name, "weight": helper.weight}
                    for helper in roll.helpers
                    if helper.side == side
                ],
                "meddlings": _meddlings(state, roll, side),
            }
            for side in SIDES
        ],
        "modifier": roll.modifier,
        "capped": abs(uncapped) > MODIFIER_CAP,
        "fallen": roll.fallen,
        "winner": roll.winner,
        "settled": roll.settled,
        "earlier": _outcome(state, earlier[0]) if earlier else None,
        "can_meddle": [
            {"god": god.id, "name": god.name, "meddlers": [state.meddlers[id].name for id in god.meddlers]}
            for god in state.present
            if god.id != roll.god and god.meddlers and not roll.settled
        ],
    }


def _meddlings(state: State, roll: ShadowRoll, side: Side) -> list[View]:
    """Each with the face that it threw away, and the one that fell instead."""
    meddlings = [meddling for meddling in roll.meddlings if meddling.side == side]
    faces = [*(meddling.old_die for meddling in meddlings[1:]), roll.die(side)]
    return [
        {"god": state.gods[m.god].name, "meddler": state.meddlers[m.meddler].name, "was": m.old_die, "became": face}
        for m, face in zip(meddlings, faces, strict=False)
    ]


def _fight_view(state: State, fight: Fight) -> View:
    def side(fighters: tuple[Fighter, ...], dice: tuple[int, ...], faces: tuple[int, ...], total: int) -> View:
        members = [{"name": state.piece(f.what, f.id).name, "strength": f.strength} for f in fighters]
        return {"fighters": members, "dice": dice, "faces": faces, "total": total}

    thrown = fight.throws[-1] if fight.throws and fight.outcome else ()
    split, totals = len(fight.dice_sides[0]), fight.totals(thrown)
    return {
        "what": "fight",
        "id": fight.id,
        "sides": [
            side(fight.attackers, fight.dice_sides[0], thrown[:split], totals[0]),
            side(fight.defenders, fight.dice_sides[1], thrown[split:], totals[1]),
        ],
        "outcome": fight.outcome,
    }
