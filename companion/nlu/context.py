"""What the reader is told besides the words: the game's names, what is awaited, and who said what before."""

from typing import Literal, NamedTuple

from companion.nlu.frames import Frame
from companion.nlu.lexicon.names import Lexicon
from companion.nlu.tagger.features import Awaiting
from companion.rules.state import State
from companion.store.snapshot import Snapshot

# The replies that are the answer to a question, by the phrases' `reply`.
ANSWERS = frozenset(
    {"price", "target", "god", "kind", "award", "meddler", "side", "name", "reason", "option", "choice"}
)


class Earlier(NamedTuple):
    """The speaker turn so far, from its last move on. The next utterance may be more of it."""

    text: str
    awaiting: Awaiting  # what the game awaited when it began
    lexicon: Lexicon  # and the names that it held then
    called: bool = False
    held: bool = False  # it is the wake word alone
    last: Frame | None = None  # its last move, which was carried out or asked about
    same_voice: bool = False  # the speaker is known, and is speaking again
    soon: bool = False  # the clock shows that only a short pause has passed


class Context(NamedTuple):
    lexicon: Lexicon
    medium: Literal["transcript", "speech", "typed"] = "transcript"
    awaited: frozenset[str] = frozenset()  # the replies that need no wake word
    at_once: bool = True  # nobody else has talked since they were asked for
    dictating: bool = False
    listening: bool = True
    speaker: int | Literal["gm"] | None = None  # a god's player, the GM, or someone unknown
    not_the_roller: bool = False  # surely
    earlier: Earlier | None = None
    by: str = ""  # the speaker, as the journal notes who gave a step
    goes_on: bool = False  # the move follows another in the same breath

    @property
    def snapshot(self) -> Snapshot:
        return self.lexicon.snapshot

    @property
    def state(self) -> State:
        return self.lexicon.state

    @property
    def wake_word(self) -> str:
        return self.state.setup.wake_word

    @property
    def needs_no_call(self) -> bool:
        return self.medium == "typed" or bool(self.earlier and self.earlier.held)

    @property
    def awaiting(self) -> Awaiting:
        """What is awaited, in the tagger's terms."""
        if self.awaited & ANSWERS - {"choice"}:
            return "price" if "price" in self.awaited else "question"
        if self.awaited:
            return "dice" if "dice" in self.awaited else "goal" if "goal" in self.awaited else "question"
        return "fallen" if self.state.open_roll else "telling" if self.state.phase == "era telling" else "play"


def awaited_replies(state: State) -> frozenset[str]:
    """Returns the replies that the game itself waits for, as against the answers to a question."""
    roll = state.open_roll
    dice = state.open_fight or (roll and roll.dice_awaited and roll.god_goal and roll.shadow_goal)
    return frozenset(reply for reply, due in (("goal", roll and not roll.fallen), ("dice", dice)) if due)
