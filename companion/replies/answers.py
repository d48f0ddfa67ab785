"""Answers to questions about the rules and where the game stands. The lore answers those about the world."""

from companion.english.wording import a, capital, listed
from companion.replies.hints import hints
from companion.replies.narration import describe
from companion.replies.rulings import ruling
from companion.replies.workings import ledger_cause, modifier_working, roll_working, standing_words
from companion.requests import Ask
from companion.rules.book import Priced
from companion.rules.history import Party
from companion.rules.pieces import CREATURES, SIDES, God
from companion.rules.state import State
from companion.store.snapshot import Snapshot

_LEDGER_LINES = 24
_ABOUT_POINTS = ("points", "ledger", "price", "awards", "afford")


def answer(snapshot: Snapshot, ask: Ask) -> str:
    state = snapshot.state
    gods = state.gods if ask.god is None else state.gods[ask.god : ask.god + 1]
    if ask.topic in _ABOUT_POINTS and not state.setup.has_points:
        return "That belongs to Creation. This table plays Shadows alone, where everything is free."
    match ask.topic:
        case "points":
            won = f" {listed(god.name for god in state.winners())} won." if state.winners() else ""
            return "; ".join(standing_words(state, god) + _spent(god, ask) for god in gods) + "." + won
        case "ledger":
            return " ".join(_ledger(state, god) for god in gods)
        case "afford":
            return " ".join(_afford(state, god) for god in gods)
        case "price" | "limits" | "awards":
            return _from_the_book(state, ask)
        case "meddlers":
            held = (
                f"{god.name} holds {listed(state.meddlers[i].name for i in god.meddlers) or 'none'}" for god in gods
            )
            return "; ".join(held) + "."
        case "turn":
            return where_things_stand(state)
        case "roll":
            return _roll(state)
        case "contract":
            return _contract(state)
        case "setup":
            return _setup(state)
        case "vote":
            return f"The vote: {describe(state, state.vote.motion)}" if state.vote else "No vote is open."
        case "strength":
            return _strength(state, ask.text)
        case "rule":
            return (
                ruling(state, ask.text)
                or 'I have no ruling on that, so it is for the table. Ask "help" for what I know.'
            )
        case "waiting":
            return _waiting(snapshot)
        case "untouched":
            if state.phase == "play":
                return "The GM may destroy things only after an era's rolls (S24)."
            return f"The GM may destroy: {listed((t.name for t in state.untouched()), most=60) or 'nothing'}."
    said = "; ".join(f'"{hint}"' for hint in hints(snapshot))
    return f'Begin with "{state.setup.wake_word}", and try: {said}. `companion phrases` prints them all.'


def _spent(god: God, ask: Ask) -> str:
    return f", and has spent {god.spent}" if ask.god is not None else ""


def where_things_stand(state: State) -> str:
    place = f"Era {state.era}" + f", turn {state.turn}" * state.setup.has_points
    if state.age:
        place += f", {state.age.title()} age"
    if state.over:
        return f"{place}. The game is over."
    if roll := state.open_roll:
        return f"{place}. {state.gods[roll.god].name}'s roll is open."
    if state.phase == "era telling" or not state.setup.has_points:
        return f"{place}." + " The era's rolls are done." * (state.phase != "play")
    waiting = listed(god.name for god in state.yet_to_act())
    return f"{place}. " + (f"Yet to act: {waiting}." if waiting else "Everyone has acted.")


def _waiting(snapshot: Snapshot) -> str:
    state, wake_word = snapshot.state, snapshot.state.setup.wake_word
    if state.open_passage:
        return f'For the rest of what is being told, and then "{wake_word}, done".'
    if state.vote:
        voted = state.vote.ayes + state.vote.noes
        voters = listed(god.name for god in state.present if god.id not in voted)
        return f"For {voters or 'the table'} to vote on: {describe(state, state.vote.motion)}"
    if fight := state.open_fight:
        return f"For the fight's dice: {listed(f'a d{sides}' for sides in fight.dice_needed)}."
    if roll := state.open_roll:
        goals = [f"what the {side} wants" for side in SIDES if not roll.goal(side)]
        dice = [f"the {side} die" for side in roll.dice_awaited]
        lacking = listed(goals or dice) or f'a Meddler, or else "{wake_word}, settle the roll"'
        return f"In {state.gods[roll.god].name}'s roll, for {lacking}."
    if state.phase == "era telling":
        return f'For the GM to tell the era, or for "{wake_word}, begin the next era".'
    return f"Nothing is waiting on an answer. {where_things_stand(state)}"


def _ledger(state: State, god: God) -> str:
    lines = [line for line in state.ledger if line.god == god.id]
    terms = [f"{line.change:+d} {ledger_cause(state, line)} (turn {line.turn})" for line in lines[1:]]
    start = f"{god.start} at the start"
    if len(terms) > _LEDGER_LINES:
        start, terms = (
            f"{lines[-_LEDGER_LINES - 1].balance} earlier (`companion log` has it all)",
            terms[-_LEDGER_LINES:],
        )
    return f"{standing_words(state, god)}: {'; '.join([start, *terms])}."


def _afford(state: State, god: God) -> str:
    if state.turn in god.forced_rests:
        return f"{god.name} must rest this turn."
    cap, bought = state.setup.turn_cap, god.go(state.turn).things
    purse = min(god.points, cap - god.go(state.turn).spent) if cap else god.points
    allowed = [str(state.things[bought[0]].kind)] if bought else list(state.book.kinds)
    kinds = [f"{name} {state.book.kinds[name].span}" for name in allowed if state.book.kinds[name].least <= purse]
    one_kind = " (one kind a turn)" * bool(bought)
    return f"{god.name} can spend {purse} on{one_kind}: {', '.join(kinds) or 'nothing'}."


def _from_the_book(state: State, ask: Ask) -> str:
    book = state.book
    entry: Priced | None = book.kinds.get(ask.text) or book.awards.get(ask.text)
    if not entry:
        table = book.awards if ask.topic == "awards" else book.kinds
        return capital(", ".join(f"{name} {each.span}" for name, each in table.items())) + "."
    kind = book.kinds.get(ask.text)
    line = capital(f"{a(ask.text)} costs {entry.span}" if kind else f"{ask.text} earns {entry.span}")
    line += f" and needs {a(kind.needs)}." if kind and kind.needs else "."
    if ask.topic != "price":
        line += f" {entry.limits}"
    if ask.text == "land" and state.setup.scale:
        line += f" Here {book.scales[state.setup.scale]}."
    return line + (f" Guide: {entry.guidance}." if entry.guides else "")


def _setup(state: State) -> str:
    setup = state.setup
    facts = [f"{setup.rules} rules", "a GM" if setup.gm else "no GM", setup.variant and f"the {setup.variant} variant"]
    facts.append(setup.scale and f"{setup.scale} scale ({state.book.scales[setup.scale]})")
    if setup.has_points:
        ages = state.book.ages[: state.book.ages.index(setup.last_age or state.book.ages[-1]) + 1]
        facts += [f"a cap of {setup.turn_cap} a turn" if setup.turn_cap else "no cap on a turn"]
        facts += [f"{setup.turns} turns" if setup.turns else "", setup.victory and f"victory by {setup.victory} points"]
        facts += [f"{name} at {state.book.kinds[name].span}" for name in setup.prices]
        facts += [f"{state.book.awards[name].span} for {name}" for name in setup.awards]
        facts += [f"the ages {', '.join(ages)}"]
    open_budgets = [d for d in state.deities if d.turn >= state.turn and d.thing is None and not d.withdrawn]
    budgets = "".join(f"{d.name} can spend {d.budget} on one thing in turn {d.turn}. " for d in open_budgets)
    return f"{budgets}This table has {'; '.join(str(fact) for fact in facts if fact)}."


def _strength(state: State, name: str) -> str:
    thing = state.thing_named(name)
    if thing and thing.kind == "artefact":
        bearers = (state.name_of(tie.subject) for tie in state.ties(Party("thing", thing.id)) if tie.kind == "carries")
        return capital(f"{listed(bearers) or 'nobody'} carries {thing.name}.")
    if not thing or thing.kind not in CREATURES:
        return "Only heroes and monsters have a strength, and only artefacts are carried."
    working = "".join(f" + {artefact.cost} for {artefact.name}" for artefact in state.carried_by(thing.id))
    return capital(f"{thing.name} has strength {state.strength(thing.id)}: its price of {thing.cost}{working}.")


def _roll(state: State) -> str:
    if not state.rolls:
        return "There has been no Shadow Roll yet."
    roll = state.rolls[-1]
    goals = f"wants “{roll.god_goal or '…'}”; the Shadow wants “{roll.shadow_goal or '…'}”."
    modifier = f"Modifier {roll.modifier:+d}" + f" ({modifier_working(state, roll)})" * bool(roll.helpers) + "."
    return f"{state.gods[roll.god].name} {goals} {roll_working(state, roll) if roll.winner else modifier}"


def _contract(state: State) -> str:
    parts = []
    for kind, title in (("bounds", "In bounds"), ("disputes", "Disputes")):
        texts = [passage.text.rstrip(".") for passage in state.passages if passage.kind == kind and passage.text]
        parts.append(f"{title}: {'; '.join(texts) or 'nothing is recorded'}.")
    notes = [
        p.text.rstrip(".") for p in state.passages if p.kind == "note" and p.text and not p.things and p.god is None
    ]
    return " ".join(parts) + f" Agreed: {'; '.join(notes)}." * bool(notes)
