"""Waiting suggestions as the GM hears them, and the commands that take them up or dismiss them."""

from itertools import groupby

from companion.advisor.suggestions.case import objection
from companion.english.wording import listed
from companion.moment import Reply
from companion.requests import Accept, Dismiss
from companion.rules.commands import Command, DismissSuggestions, GiveAwards, Grant
from companion.rules.state import State
from companion.store.advice import Waiting, myths_owed_suggestions, waiting_suggestions
from companion.store.snapshot import Snapshot

_MYTHS_READ_OUT = 2


def resolve(snapshot: Snapshot, request: Accept | Dismiss) -> Command | tuple[Command, ...] | Reply:
    """Returns the commands that carry a request out, or a refusal.

    It answers one myth at a time, the latest that fits, so that a phrase never pays for a myth long forgotten.
    """
    state, waiting = snapshot.state, waiting_suggestions(snapshot)
    amounts = dict(request.amounts) if isinstance(request, Accept) else {}
    named = {*request.only, *([request.award] if request.award else [])}

    def fits(god: int | None, passage: int) -> bool:
        return request.god in (None, god) and request.passage in (None, passage)

    def is_meant(award: str) -> bool:
        return (not named or award in named or award in amounts) and award not in request.without

    fitting = [w for w in waiting if fits(w.god, w.passage) and (not named or w.suggestion.award in named)]
    newest = fitting[-1].passage if fitting else -1
    if any(fits(myth.god, myth.id) and myth.id > newest for myth in myths_owed_suggestions(snapshot)):
        return _refused("The suggestions for that myth are still on their way. Say it again when they come.")
    of_myth = [w for w in waiting if w.passage == newest]
    if not (chosen := [w for w in of_myth if is_meant(w.suggestion.award)]):
        return _refused(_none_fits(state, waiting))
    if isinstance(request, Dismiss):
        return _dismissal(chosen)
    if request.points is not None:
        if len(chosen) > 1:
            awards = [w.suggestion.award for w in chosen]
            return _refused(f'Which one: {listed(awards, "or")}? Say "accept the {awards[0]} for {request.points}".')
        amounts[chosen[0].suggestion.award] = request.points
    giving = _giving(state, chosen, amounts)
    declined = [w for w in of_myth if w.suggestion.award in request.without]
    # With no GM the awards go to a vote, during which nothing else can be done.
    return (giving, _dismissal(declined)) if declined and state.setup.gm and not isinstance(giving, Reply) else giving


def _dismissal(chosen: list[Waiting]) -> DismissSuggestions:
    return DismissSuggestions(tuple((w.passage, w.suggestion.award) for w in chosen))


def _giving(state: State, chosen: list[Waiting], amounts: dict[str, int]) -> GiveAwards | Reply:
    """Passes over a suggestion that the rules no longer allow. An amount that the GM named is left to the engine."""
    first, offered = chosen[0], {w.suggestion.award for w in chosen}
    grants = [w.grant(amounts.get(w.suggestion.award)) for w in chosen]
    grants += [Grant(first.god, award, n, turn=first.turn) for award, n in amounts.items() if award not in offered]
    if allowed := tuple(grant for grant in grants if grant.award in amounts or not objection(state, grant)):
        return GiveAwards(allowed)
    return _refused(f'{objection(state, grants[0])} Or say "dismiss the {grants[0].award}".')


def _refused(text: str) -> Reply:
    return Reply(text, "refused")


def _none_fits(state: State, waiting: list[Waiting]) -> str:
    if not state.setup.has_points:
        return "Awards belong to Creation, and this table plays Shadows alone."
    if not waiting:
        return "No suggestion is waiting. They come when a myth ends."
    return 'No such suggestion is waiting. Ask "what do you suggest", or give the award yourself.'


def suggestions_line(snapshot: Snapshot) -> str:
    """For "what do you suggest": the latest myths first."""
    state, waiting = snapshot.state, waiting_suggestions(snapshot)
    coming = " More are on their way." if myths_owed_suggestions(snapshot) else ""
    if not waiting:
        return "The suggestions are on their way." if coming else _none_fits(state, waiting)
    myths = [list(group) for _, group in groupby(waiting, lambda w: w.passage)][::-1]
    lines = [offer_line(state, myth) for myth in myths[:_MYTHS_READ_OUT]]
    if older := myths[_MYTHS_READ_OUT:]:
        lines.append(f"Older ones wait for {listed(dict.fromkeys(state.gods[m[0].god].name for m in older))}.")
    whose = f" to take {state.gods[waiting[-1].god].name}'s" if len(myths) > 1 else ""
    return f'{" ".join(lines)} Say "accept the suggestions"{whose}.{coming}'


def offer_line(state: State, waiting: list[Waiting]) -> str:
    """Returns one myth's suggestions in one breath. Their quotations, guides and costs are on the GM's page."""
    first = waiting[0]
    turn = f", turn {first.turn}" if first.turn != state.turn else ""
    offers = listed(_offer(state, each) for each in waiting)
    return f"Suggested for {state.gods[first.god].name}{turn} ({first.suggestion.source}): {offers}."


def _offer(state: State, waiting: Waiting) -> str:
    offer = waiting.suggestion
    deity = f" called {offer.deity}" if offer.deity else ""
    barred = " (the rules no longer allow it)" if objection(state, waiting.grant()) else ""
    return f"{offer.award}{deity} {offer.points}{barred}"


def reminder(snapshot: Snapshot, since: int = 0) -> str:
    """Of the myths told from that turn on. It names no amount, as the whole table hears it."""
    state = snapshot.state
    waiting = [w for w in waiting_suggestions(snapshot) if not objection(state, w.grant())]
    told = [(w.god, w.turn) for w in waiting] + [(myth.god, myth.turn) for myth in myths_owed_suggestions(snapshot)]
    gods = [god for god, turn in told if god is not None and turn >= since]
    if not gods:
        return ""
    names = listed(dict.fromkeys(state.gods[god].name for god in gods))
    return f'Suggestions still wait for {names}: "accept the suggestions" pays them for their own turn.'
