"""Confrontations and what comes of them (C25 to C29, C32, C33, S24)."""

from companion.english.wording import listed
from companion.rules import events as e
from companion.rules.commands import Attack, BreakDecree, CancelFight, Challenge, Clash, DecideFate, Hand, Maker, Relate
from companion.rules.decide.awards import share_slaying
from companion.rules.decide.dice import throw
from companion.rules.decide.draft import Draft, refuse, rule_on, sentence
from companion.rules.decide.guards import check_no_fight, check_unprotected, check_unrested
from companion.rules.decide.rolls import settle
from companion.rules.history import Party
from companion.rules.pieces import CREATURES, Award, Fight, Fighter, Thing, Toll
from companion.rules.state import State

_GOD_AGAINST_CREATURES = 20
_TERRESTRIAL_DICE = {"hero": 8, "monster": 6, "god": 12}
_PREY = {"hero": ("artefact", "organisation"), "monster": ("artefact",)}


@rule_on.register
def _hand(command: Hand, draft: Draft) -> None:
    parties = [draft.thing(id) for id in (command.bearer, command.artefact) if id is not None]
    if command.bearer is not None and any(thing.is_entry for thing in parties):  # B8: it bears on no fight
        rule_on(Relate("carries", (Party("thing", command.bearer),), (Party("thing", command.artefact),)), draft)
        return
    artefact = draft.standing(command.artefact, "C25")
    if artefact.kind != "artefact":
        refuse("C25", f"{artefact.name} is not an artefact, and only those are carried. Name an artefact.")
    # Handing an artefact to a monster is itself the GM's word that it may carry one.
    if command.bearer is not None:
        _creature(draft, command.bearer)
    draft.add(e.Handed(artefact.id, command.bearer))


def _creature(draft: Draft, id: int) -> Thing:
    thing = draft.standing(id, "C25")
    if thing.kind not in CREATURES:
        refuse("C25", f"{thing.name} is neither a hero nor a monster. Name one that is.")
    return thing


def _side(draft: Draft, ids: tuple[int, ...]) -> tuple[Fighter, ...]:
    if not ids:
        refuse("C25", "a fight needs a hero or monster on each side. Name them.")
    creatures = [_creature(draft, id) for id in dict.fromkeys(ids)]
    return tuple(Fighter("thing", c.id, draft.state.strength(c.id)) for c in creatures)


@rule_on.register
def _clash(command: Clash, draft: Draft) -> None:
    if set(command.attackers) & set(command.defenders):
        refuse("C25", "nobody fights on both sides. Name each once.")
    _begin(draft, _side(draft, command.attackers), _side(draft, command.defenders))


@rule_on.register
def _attack(command: Attack, draft: Draft) -> None:
    god, creatures = draft.player(command.god), _side(draft, command.creatures)
    check_unrested(draft.state, god, "slay")
    for creature in creatures:
        check_unprotected(draft.state, Maker("god", god.id), draft.state.things[creature.id])
    _begin(draft, (Fighter("god", god.id, _GOD_AGAINST_CREATURES),), creatures)


@rule_on.register
def _challenge(command: Challenge, draft: Draft) -> None:
    state, god, rival = draft.state, draft.player(command.god), draft.player(command.rival)
    if god.id == rival.id:
        refuse("C28", f"{god.name} cannot challenge itself. Name another god.")
    check_unrested(state, god, "challenge", "C29")
    if god.go(state.turn).rested:
        refuse("C29", f'{god.name} is resting and cannot challenge. Say "{god.name} does not rest" first.')
    for fight in (state.fights[i] for i in god.go(state.turn).fights):
        if fight.between_gods and fight.defenders[0].id == rival.id and fight.outcome != "stalemate":
            refuse("C28", f"{god.name} has fought {rival.name} this turn. It can challenge again in a later one.")
    attacker, defender = (Fighter("god", each.id, each.opening - each.penalty) for each in (god, rival))
    _begin(draft, (attacker,), (defender,))


def _dice_of(state: State, side: tuple[Fighter, ...], has_god: bool) -> tuple[int, ...]:
    if state.setup.variant == "terrestrial":
        return tuple(_TERRESTRIAL_DICE["god" if f.what == "god" else str(state.things[f.id].kind)] for f in side)
    return (6,) if state.setup.variant == "heroic" and not has_god else ()


def _begin(draft: Draft, attackers: tuple[Fighter, ...], defenders: tuple[Fighter, ...]) -> None:
    state, has_god = draft.state, attackers[0].what == "god"
    check_no_fight(state)
    dice = _dice_of(state, attackers, has_god), _dice_of(state, defenders, has_god)
    fight = Fight(len(state.fights), state.era, state.turn, attackers, defenders, dice)
    draft.add(e.FightBegan(fight))
    if fight.dice_needed:
        return
    ours, theirs = (1, 0) if has_god and not fight.between_gods else fight.totals(())  # C26
    _conclude(draft, fight, ours - theirs)


def throw_for_fight(draft: Draft, fight: Fight, real: tuple[int, ...]) -> None:
    """Throws a fight's dice, or takes the table's real ones.

    A tie is thrown again (C33): by the companion at once, and by the table when it is ready.
    """
    needed = fight.dice_needed
    if real and (len(real) != len(needed) or not all(1 <= d <= s for d, s in zip(real, needed, strict=True))):
        wanted = listed(f"d{sides}" for sides in needed)
        rule = "C32" if draft.state.setup.variant == "heroic" else "C33"
        refuse(rule, f'this fight takes {len(needed)} dice. Give a {wanted} in the order named, or say "roll".')
    while True:
        dice = real or tuple(throw(draft.state, sides, ahead) for ahead, sides in enumerate(needed))
        draft.add(e.FightThrown(dice, by_companion=not real))
        ours, theirs = fight.totals(dice)
        if ours != theirs:
            _conclude(draft, fight, ours - theirs)
        if real or ours != theirs:
            return


def _conclude(draft: Draft, fight: Fight, lead: int) -> None:
    draft.add(e.FightDecided("won" if lead > 0 else "lost" if lead < 0 else "stalemate"))
    draft.add(e.Judged((("fight", fight.id),)))
    state, leader = draft.state, fight.attackers[0]
    if leader.what != "god" or not lead:
        return

    def rest(god: int, turns: int = 1) -> None:
        draft.add(e.TollSet(god, Toll("fight", fight.id, 0, tuple(range(state.turn + 1, state.turn + 1 + turns)))))

    if lead < 0:
        rest(leader.id)
    elif fight.between_gods:
        points = state.book.awards["slaying"].most
        award = Award(len(state.awards), leader.id, "slaying", points, state.turn, state.era, "challenge")
        draft.add(e.Awarded(award))
        rest(leader.id, 2)
        rest(fight.defenders[0].id)
    elif any(state.things[loser.id].cost for loser in fight.defenders):
        rest(leader.id)
        share_slaying(draft, leader.id, state.turn)


@rule_on.register
def _cancel(command: CancelFight, draft: Draft) -> None:
    if not draft.state.open_fight:
        refuse("C25", 'no fight is waiting for dice. To take back one that is over, say "undo".')
    draft.add(e.FightCancelled())


@rule_on.register
def _decide_fate(command: DecideFate, draft: Draft) -> None:
    check_no_fight(draft.state)
    if _only_the_last_era_roll_is_unsettled(draft.state):
        settle(draft)
    fate = sentence(command.fate, "fate")
    destroyer = None if command.by is None else _creature(draft, command.by)
    if not command.things:
        refuse("C25", "a fate needs someone to meet it. Name the beaten creature.")
    for id in dict.fromkeys(command.things):
        thing = draft.standing(id, "C25", entries=True)
        if thing.foretold_by is not None:
            refuse("S21", f'a Prophecy ends in one of two ways. Say "{thing.name} comes true" or "is averted".')
        if not (thing.defeated or thing.is_entry) and not (destroyer and thing.kind in _PREY[str(destroyer.kind)]):
            _check_gm_may_destroy(draft.state, thing)
        draft.add(e.FateMet(id, f"{fate} by {destroyer.name}" if destroyer else fate, command.falls))


def _only_the_last_era_roll_is_unsettled(state: State) -> bool:
    rolled = {roll.god for roll in state.era_rolls() if roll.winner}
    return state.phase == "era rolls" and rolled >= {god.id for god in state.present}


def _check_gm_may_destroy(state: State, thing: Thing) -> None:
    if state.phase == "era telling":
        if thing.id in state.touched():
            refuse("S24", f'the era\'s rolls touched {thing.name}. Ask "what may the GM destroy".')
    elif state.phase == "era rolls":
        refuse("S24", "the GM destroys things once every god has rolled for the era. Finish those rolls first.")
    elif state.setup.has_points and thing.kind in CREATURES:
        refuse("C25", f"{thing.name} has not lost a fight, so nobody decides its fate. Fight it first.")
    elif state.setup.has_shadows:
        refuse("S24", f"the GM destroys things after an era's rolls. Before that, roll to destroy {thing.name}.")
    else:
        refuse("C25", "only beaten creatures have a fate, and only a hero or monster destroys an artefact. Name it.")


@rule_on.register
def _break(command: BreakDecree, draft: Draft) -> None:
    decree = draft.standing(command.thing, "S14")
    if decree.kind != "decree":
        refuse("S14", f"{decree.name} is not a decree. Roll to destroy it instead.")
    draft.add(e.FateMet(decree.id, "broken", falls=False))
