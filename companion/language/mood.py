"""What the companion is ready to hear from one actor, besides a command after the wake word."""

from typing import NamedTuple

from companion.language.continuing import Lead
from companion.language.readings import Manner
from companion.rules.state import State


class Mood(NamedTuple):
    awaited: frozenset[str] = frozenset()  # the grammar's replies that need no wake word
    at_once: bool = True  # nobody has spoken since the last command
    held: bool = False  # the wake word has been said already
    dictating: bool = False
    listening: bool = True
    typed: bool = False
    spoken: bool = False  # the words are a speech model's
    lead: Lead | None = None
    speaker: int | None = None  # the god that "I" means, if the speaker is known
    not_the_roller: bool = False  # surely

    @property
    def manner(self) -> Manner:
        return Manner(awaited=self.awaited, at_once=self.at_once, typed=self.typed, speaker=self.speaker)


def awaited_replies(state: State) -> frozenset[str]:
    """Those that the game waits for, as against the answers to a question."""
    roll = state.open_roll
    dice = state.open_fight or (roll and roll.dice_awaited and roll.god_goal and roll.shadow_goal)
    return frozenset(reply for reply, due in (("goal", roll and not roll.fallen), ("dice", dice)) if due)
