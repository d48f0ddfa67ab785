"""Notices that the table has moved on while the companion waits, and says once what it is waiting for."""

from companion.english.wording import listed
from companion.rules.state import State

# Words of table talk. A question lapses soon, whereas goals take some discussing.
_AFTER_A_QUESTION, _IN_A_ROLL = 12, 35


class Reminder:
    def __init__(self) -> None:
        self._awaited, self._words = "", 0

    def addressed(self) -> None:
        """Notes that someone has spoken to the companion, so the table has not moved on."""
        self._words = min(0, self._words)

    def talk(self, words: int, state: State, question: str) -> str:
        """Counts table talk, and gives the reminder when one is due. ``question`` is the open one, if any."""
        awaited = f"I am still asking: {question}" if question else _awaited(state)
        if awaited != self._awaited:
            self._awaited, self._words = awaited, 0
        if self._words < 0 or not awaited:
            return ""
        self._words += words
        if self._words < (_AFTER_A_QUESTION if question else _IN_A_ROLL):
            return ""
        self._words = -1  # told
        return awaited


def _awaited(state: State) -> str:
    if state.open_fight:
        return "I am still waiting for the fight's dice."
    if not (roll := state.open_roll) or roll.winner:
        return ""
    goals = [f"the {side}'s goal" for side in ("god", "shadow") if not roll.goal(side) and not roll.fallen]
    dice = [f"the {side} die" for side in roll.dice_awaited]
    return f"I am still waiting for {listed(goals or dice)}, in {state.gods[roll.god].name}'s roll."
