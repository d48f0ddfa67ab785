"""What anyone at the table may see. Nothing that is the GM's alone is put in it."""

from companion.moment import Moment
from companion.picture import colour, initials
from companion.rules.pieces import God
from companion.rules.state import State
from companion.screen.desk import Desk
from companion.screen.stage import View, stage_view
from companion.store.advice import waiting_suggestions
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot

_REPLIES_SENT = 4


def table_view(moment: Moment, desk: Desk, new_chronicle: Chronicle | None) -> View:
    """Each key is a part, sent to a page only when it has changed."""
    snapshot, state = moment.snapshot, moment.snapshot.state
    shared = snapshot.margins.suggestions_shown or not state.setup.gm
    return {
        "entry": snapshot.entry,
        "game": _game_view(state),
        "gods": _gods_view(snapshot),
        "ear": moment.ear,
        "talk": talk_view(moment, private=shared),
        "stage": stage_view(moment, new_chronicle),
        "suggestions": suggestions_view(snapshot) if shared else [],
        "vote": _vote_view(state, desk),
        "outcomes": _era_outcomes(state),
    }


def _game_view(state: State) -> View:
    return {
        "world": state.setup.world,
        "has_points": state.setup.has_points,
        "has_shadows": state.setup.has_shadows,
        "has_gm": state.setup.gm,
        "wake_word": state.setup.wake_word,
        "era": state.era,
        "turn": state.turn,
        "turns": state.setup.turns,
        "age": state.age,
        "phase": state.phase,
        "over": state.over,
        "winners": [god.name for god in state.winners()],
        "yet_to_act": [god.name for god in state.yet_to_act()],
    }


def _standing(state: State, god: God) -> str:
    if god.presence != "here":
        return god.presence
    if state.over or not state.setup.has_points:
        return "winner" if god in state.winners() else ""
    if state.has_acted(god, state.turn):
        return "has acted"
    if state.turn in god.forced_rests:
        return "must rest"
    return "rests" if god.go(state.turn).rested else "to act"


def _gods_view(snapshot: Snapshot) -> list[View]:
    state = snapshot.state
    marks = initials(god.name for god in state.gods)
    return [
        {
            "id": god.id,
            "name": god.name,
            "mark": marks[god.name],
            "colour": colour(god.id),
            "player": god.player,
            "portfolio": god.portfolio,
            "standing": _standing(state, god),
            "speaking": god.id == snapshot.margins.speaker,
            "points": god.points,
            "coming": state.coming(god),
            "reward": god.reward,
            "penalty": god.penalty,
            "rests_owed": state.rests_owed(god),
            "meddlers": [state.meddlers[id].name for id in god.meddlers],
        }
        for god in state.gods
    ]


def talk_view(moment: Moment, private: bool) -> View:
    """Replies are numbered, so that a page chimes once for each."""
    numbered = enumerate(moment.replies, moment.reply_count - len(moment.replies) + 1)
    replies = [
        {"n": n, "text": reply.text, "tone": reply.tone, "heard": reply.heard}
        for n, reply in numbered
        if private or not reply.gm_only
    ]
    return {"replies": replies[-_REPLIES_SENT:], "question": moment.question, "hints": moment.hints}


def suggestions_view(snapshot: Snapshot) -> list[View]:
    """The latest myth's first."""
    state = snapshot.state
    return [
        {
            "passage": waiting.passage,
            "god": waiting.god,
            "name": state.gods[waiting.god].name,
            "turn": waiting.turn,
            "award": waiting.suggestion.award,
            "points": waiting.suggestion.points,
            "quote": waiting.suggestion.quote,
            "deity": waiting.suggestion.deity,
            "source": waiting.suggestion.source,
        }
        for waiting in sorted(waiting_suggestions(snapshot), key=lambda waiting: -waiting.passage)
    ]


def _vote_view(state: State, desk: Desk) -> View | None:
    if not (vote := state.vote):
        return None
    return {
        "motion": desk.motion(state),
        "ayes": [state.gods[id].name for id in vote.ayes],
        "noes": [state.gods[id].name for id in vote.noes],
        "waiting": [god.name for god in state.present if god.id not in vote.ayes + vote.noes],
    }


def _era_outcomes(state: State) -> list[View]:
    """S24: the results that the GM's telling must hold."""
    if state.phase != "era telling" or state.over:
        return []
    return [
        {"name": state.gods[r.god].name if r.winner == "god" else state.shadow_name(r.god), "goal": r.winning_goal}
        for r in state.era_rolls()
    ]
