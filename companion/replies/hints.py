"""What can be said now."""

from companion.english.wording import a
from companion.rules import events as e
from companion.rules.pieces import God, ShadowRoll
from companion.rules.state import State
from companion.store.advice import waiting_suggestions
from companion.store.snapshot import Snapshot

_MOST = 4
_KINDS_OFFERED = ("land", "race", "hero", "animal", "plant")  # the first that the god can pay for


def hints(snapshot: Snapshot) -> tuple[str, ...]:
    """The likeliest first, each as it is to be said: with the wake word, unless it is a reply that needs none."""
    state, margins = snapshot.state, snapshot.margins
    bare: list[str] = []
    if not margins.listening:
        woken = ["start listening"]
    elif state.open_passage:
        woken = [*(["go on"] if margins.paused else []), "done", "forget that"]
    elif state.over:
        woken = ["read the chronicle", "recap", "undo"]
    elif state.vote:
        voted = state.vote.ayes + state.vote.noes
        name = next((god.name for god in state.present if god.id not in voted), state.gods[0].name)
        woken = [f"{name} votes yes", f"{name} votes no", "all in favour", "close the vote"]
    elif state.open_fight:
        bare, woken = ["dice " + ", ".join("…" for _ in state.open_fight.dice_needed)], ["roll", "cancel the fight"]
    elif state.open_roll:
        bare, woken = _in_a_roll(state, state.open_roll)
    elif state.phase == "era telling":
        told = any(p.kind == "telling" and p.era == state.era and p.text for p in state.passages[-_MOST:])
        woken = ["the GM creates …", "what may the GM destroy"]
        woken = ["begin the next era", *woken] if told else ["the GM tells the era", *woken, "begin the next era"]
    else:
        woken = _owed(snapshot) + _in_play(state, whose_go(snapshot))
    return (*bare, *(f"{state.setup.wake_word}, {line}" for line in woken))[:_MOST]


def whose_go(snapshot: Snapshot) -> God | None:
    """The god who last took the go, until it rests, another god moves, or the turn or era ends."""
    state, speaker = snapshot.state, snapshot.margins.speaker
    if speaker is None or speaker >= len(state.gods) or state.over or state.phase != "play":
        return None
    for at in range(snapshot.margins.speaker_since, len(snapshot.steps)):
        for event in snapshot.steps[at].events:
            match event:
                case e.TurnEnded() | e.EraBegan() | e.RestDeclared():
                    return None
                case e.ThingMade(thing) if thing.maker.role == "god" and thing.maker.id != speaker:
                    return None
                case e.RollCalled(roll) if roll.god != speaker:
                    return None
    return state.gods[speaker] if state.gods[speaker].presence == "here" else None


def _in_a_roll(state: State, roll: ShadowRoll) -> tuple[list[str], list[str]]:
    if not (roll.god_goal and roll.shadow_goal):
        return [f"My {side} wants …" for side in ("god", "shadow") if not roll.goal(side)], ["cancel the roll"]
    if not roll.fallen:
        helps = ["… helps the god", "… helps the shadow"] if any(thing.standing for thing in state.things) else []
        return ["God two, shadow one" if state.setup.die < 5 else "God five, shadow three"], ["roll", *helps]
    if not roll.winner:
        return [f"{roll.dice_awaited[0].title()} two"], ["roll"]
    others = (god for god in state.present if god.id != roll.god and god.meddlers)
    meddles = [f"{god.name} meddles with {state.meddlers[god.meddlers[0]].name}" for god in others]
    return [], ["settle the roll", *(f"{line}, reroll the {roll.winner} die" for line in meddles[:1]), "undo"]


def _owed(snapshot: Snapshot) -> list[str]:
    """What the last moves have left hanging."""
    state = snapshot.state
    lines = ["accept the suggestions"] if any(w.turn == state.turn for w in waiting_suggestions(snapshot)) else []
    if state.fights and (fight := state.fights[-1]).turn == state.turn:
        fought = [state.things[f.id] for f in fight.attackers + fight.defenders if f.what == "thing"]
        lines += [f"{thing.name} is destroyed" for thing in fought if thing.defeated][:1]
    if snapshot.steps and any(isinstance(x, e.MeddlerJoined) and not x.named for x in snapshot.steps[-1].events):
        lines.append("the new meddler is called …")
    ready = [d for d in state.deities if d.turn == state.turn and d.thing is None and not d.withdrawn]
    return lines + [f"{deity.name} creates {_within(state, deity.budget)} called …" for deity in ready[:1]]


def _within(state: State, points: int) -> str:
    points = min(points, state.setup.turn_cap or points)
    fitting = (kind for kind in _KINDS_OFFERED if state.book.kinds[kind].least <= points)
    return next((a(kind) for kind in fitting if not state.book.kinds[kind].needs), "")


def _in_play(state: State, go: God | None) -> list[str]:
    last = None if state.last_actor is None else state.gods[state.last_actor]
    last = last if last and last.presence == "here" else None
    if not (first := go or last or next(iter(state.present), None)):
        return [f"{state.gods[0].name} is back"]
    roll = [f"shadow roll for {first.name}"] if state.setup.has_shadows else []
    if not state.setup.has_points:
        return [f"{first.name} creates …", f"{first.name} decrees that …", *roll, "end the era"]
    myth = []
    if last and (bought := last.go(state.turn).things):
        told = any(p.kind == "myth" and bought[-1] in p.things and p.text for p in state.passages[-_MOST:])
        myth = [] if told else [f"{last.name} tells a myth"]
    if not (waiting := state.yet_to_act()):
        return [*myth, "end the turn", *roll, "end the era"]
    god = go if go and go in waiting else waiting[0]
    buy = [f"{god.name} creates {kind} called …"] if (kind := _within(state, god.points)) else []
    return [*myth, *buy, f"{god.name} rests", *roll]
