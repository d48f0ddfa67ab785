"""What anyone at the table may see. Nothing that is the GM's alone is put in it."""

from msgspec.structs import replace

from companion.moment import Moment, Reply
from companion.replies.narration import describe
from companion.rules.state import State
from companion.screen.gods import gods_view
from companion.screen.stage import View, settled_view, stage_view
from companion.store.advice import Waiting, waiting_suggestions
from companion.store.entries import Chronicle
from companion.store.snapshot import Snapshot

_REPLIES_SENT = 4
_ANSWERING = ("Just answer, with no wake word", "Never mind")


def table_view(moment: Moment, new_chronicle: Chronicle | None) -> View:
    """Each key is a part, sent to a page only when it has changed."""
    snapshot, state = moment.snapshot, moment.snapshot.state
    shared = snapshot.margins.suggestions_shown or not state.setup.gm
    replies = [(n, reply if shared else _public(reply)) for n, reply in numbered(moment)[-_REPLIES_SENT:]]
    return {
        "entry": snapshot.entry,
        "game": _game_view(state),
        "gods": gods_view(snapshot),
        "ear": moment.ear,
        "talk": {"replies": [reply_view(n, reply) for n, reply in replies if reply], "question": moment.question},
        "hints": _ANSWERING if moment.question and not state.open_passage else moment.hints,
        "stage": stage_view(moment, new_chronicle),
        "settled": settled_view(state),
        "suggestions": [suggestion_view(state, waiting) for waiting in latest_first(snapshot)] if shared else [],
        "vote": _vote_view(state),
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
    }


def numbered(moment: Moment) -> list[tuple[int, Reply]]:
    """Replies are numbered, so that a page chimes once for each and knows which it has shown."""
    return list(enumerate(moment.replies, moment.reply_count - len(moment.replies) + 1))


def _public(reply: Reply) -> Reply | None:
    """Whoever was refused aloud is still told so, but not what was suggested."""
    if reply.gm_only and reply.tone == "refused":
        return replace(reply, text="Not done. The GM's page says why.", heard="")
    return None if reply.gm_only else reply


def reply_view(n: int, reply: Reply) -> View:
    return {"n": n, "text": reply.text, "tone": reply.tone, "heard": reply.heard}


def latest_first(snapshot: Snapshot) -> list[Waiting]:
    return sorted(waiting_suggestions(snapshot), key=lambda waiting: -waiting.passage)


def suggestion_view(state: State, waiting: Waiting) -> View:
    return {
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


def _vote_view(state: State) -> View | None:
    if not (vote := state.vote):
        return None
    return {
        "motion": describe(state, vote.motion),
        "ayes": [state.gods[id].name for id in vote.ayes],
        "noes": [state.gods[id].name for id in vote.noes],
        "waiting": [god.name for god in state.present if god.id not in vote.ayes + vote.noes],
    }
