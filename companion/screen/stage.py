"""What takes the middle of the table's screen in place of the world: a passage, a roll, a fight or a chronicle."""

from typing import Any, TypeAlias

from companion.moment import Moment
from companion.rules import events as e
from companion.rules.pieces import MODIFIER_CAP, SIDES, Fight, Fighter, Passage, ShadowRoll
from companion.rules.state import State
from companion.rules.wording import capital, listed
from companion.store.advice import standing_chronicles
from companion.store.entries import Chronicle

View: TypeAlias = dict[str, Any]

_OPENING = 60  # characters by which a reply is known to be a chronicle read out


def stage_view(moment: Moment, new_chronicle: Chronicle | None) -> View | None:
    """``passing`` marks what has just ended: the page shows it for a while and then goes back to the world."""
    snapshot, state = moment.snapshot, moment.snapshot.state
    if state.open_passage:
        return passage_view(state, state.open_passage) | {"paused": snapshot.margins.paused}
    if chronicle := _chronicle_asked_for(moment):
        return _chronicle_view(chronicle) | {"asked": moment.reply_count}
    if state.open_roll:
        return roll_view(state, state.open_roll)
    if state.open_fight:
        return _fight_view(state, state.open_fight)
    latest = {type(event) for event in snapshot.steps[-1].events} if snapshot.steps else set()
    standing = standing_chronicles(snapshot)
    if new_chronicle and new_chronicle in standing:
        return _chronicle_view(new_chronicle)
    if standing and latest & {e.EraBegan, e.GameEnded} and standing[-1].era == state.closed_eras[-1]:
        return _chronicle_view(standing[-1])
    if e.FightDecided in latest:
        return _fight_view(state, state.fights[-1]) | {"passing": True}
    if e.ThingMade in latest or snapshot.undone:
        return None
    if e.RollSettled in latest:
        return roll_view(state, state.rolls[-1]) | {"passing": True}
    if e.PassageClosed in latest and state.passages and state.passages[-1].text:
        told = e.PassageOpened in latest and state.passages[-1].id >= len(snapshot.steps[-1].before.passages)
        return passage_view(state, state.passages[-1]) | {"passing": True} if told else None
    return None


def _chronicle_asked_for(moment: Moment) -> Chronicle | None:
    if not moment.replies or moment.replies[-1].tone != "answer" or moment.replies[-1].gm_only:
        return None
    answer, standing = moment.replies[-1].text, standing_chronicles(moment.snapshot)
    whole = (c for c in standing if c.text and " ".join(c.text.split()) in answer)
    begun = (c for c in standing if len(c.text) > _OPENING and " ".join(c.text.split())[:_OPENING] in answer)
    return next(whole, None) or next(begun, None)


def _chronicle_view(chronicle: Chronicle) -> View:
    return {"what": "chronicle", "id": chronicle.era, "title": chronicle.title, "text": chronicle.text}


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


def passage_view(state: State, passage: Passage) -> View:
    return {
        "what": "passage",
        "id": passage.id,
        "title": passage_title(state, passage),
        "god": passage.god,
        "parts": [part for part in passage.parts if part],
        "open": passage.open,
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
                "meddlings": [
                    {"god": state.gods[m.god].name, "meddler": state.meddlers[m.meddler].name, "was": m.old_die}
                    for m in roll.meddlings
                    if m.side == side
                ],
            }
            for side in SIDES
        ],
        "modifier": roll.modifier,
        "capped": abs(uncapped) > MODIFIER_CAP,
        "fallen": roll.fallen,
        "winner": roll.winner,
        "settled": roll.settled,
        "can_meddle": [
            {"god": god.id, "name": god.name, "meddlers": len(god.meddlers)}
            for god in state.present
            if god.id != roll.god and god.meddlers and not roll.settled
        ],
    }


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
