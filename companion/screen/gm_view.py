"""What the GM's page has beyond the table's view."""

from companion.advisor.suggestions.case import objection
from companion.english.wording import counted, listed
from companion.moment import Moment
from companion.rules.book import AwardKind, Book, Priced
from companion.rules.state import State
from companion.screen.stage import View, era_outcomes, passage_title, roll_view
from companion.screen.table_view import numbered, reply_view, suggestion_view
from companion.store.advice import Waiting, waiting_suggestions
from companion.store.snapshot import position

_MOST_NAMES = 60


def gm_view(moment: Moment) -> View:
    snapshot, state = moment.snapshot, moment.snapshot.state
    untouched = state.untouched() if state.phase == "era telling" and not state.over else []
    replies = [reply_view(n, reply) | {"forgets": reply.forgets is not None} for n, reply in numbered(moment)]
    return {
        "talk": {"replies": replies, "question": moment.page_question or moment.question},
        "stage": None,
        "settled": None,
        "passage": _passage_view(moment),
        "suggestions": [_card(state, waiting) for waiting in waiting_suggestions(snapshot)],
        "shown": snapshot.margins.suggestions_shown,
        "roll": roll_view(state, state.open_roll) if state.open_roll else None,
        "outcomes": era_outcomes(state),
        "untouched": {"names": [thing.name for thing in untouched[-_MOST_NAMES:]], "count": len(untouched)},
        "history": {"position": position(snapshot), "steps": len(snapshot.steps), "can_redo": bool(snapshot.undone)},
        "prices": _prices_view(state.book),
        "tokens": moment.tokens,
        "llm": moment.llm,
    }


def _passage_view(moment: Moment) -> View | None:
    state, margins = moment.snapshot.state, moment.snapshot.margins
    if not (passage := state.open_passage):
        return None
    view = {"title": passage_title(state, passage), "words": len(passage.text.split()), "paused": margins.paused}
    return view | {"left_out": moment.left_out, "everyone_tells": margins.everyone_tells}


def _card(state: State, waiting: Waiting) -> View:
    given = state.awards_of(state.gods[waiting.god], waiting.turn)
    replaces = next((a.points for a in given if (a.kind, a.source) == (waiting.suggestion.award, "gm")), None)
    return suggestion_view(state, waiting) | {"replaces": replaces, "objection": objection(state, waiting.grant())}


def _prices_view(book: Book) -> View:
    def row(name: str, priced: Priced) -> View:
        amounts = {"least": priced.least, "most": priced.most, "span": priced.span}
        return amounts | {"name": name, "limits": priced.limits, "guidance": priced.guidance}

    def costs(name: str, award: AwardKind) -> dict[int, str]:
        amounts = range(award.least, award.most + 1)
        if name == "new deity":
            return {points: f"The deity gets {book.budgets[points - 1]} to spend next turn." for points in amounts}
        return {points: _cost(award, points) for points in amounts}

    return {
        "kinds": [row(name, kind) | {"needs": kind.needs} for name, kind in sorted(book.kinds.items())],
        "awards": [row(name, award) | {"costs": costs(name, award)} for name, award in book.awards.items()],
    }


def _cost(award: AwardKind, points: int) -> str:
    """C20."""
    toll = award.toll(points)
    parts = [f"a penalty of {counted(toll.penalty, 'point')}" if toll.penalty else "", "a rest" if toll.rest else ""]
    instead = ", which you may make a rest instead" if toll.or_rest else ""
    return f"It costs the god {listed(filter(None, parts))}{instead}." if any(parts) else ""
