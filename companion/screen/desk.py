"""All that the screen may ask of the game."""

from concurrent.futures import Future
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from companion.moment import Reply
from companion.requests import Order


class Desk(Protocol):
    """Every method is called from the screen's thread, and must return at once."""

    def type(self, text: str) -> Future[list[Reply]]:
        """Plays a typed line."""

    def order(self, order: Order, against: str | None = None) -> Future[Reply | None]:
        """Plays what a button stands for. Made ``against`` a position that the game has left, it gives None."""

    def sound(self, samples: NDArray[np.float32], rate: int) -> None:
        """Takes mono sound from a browser, in place of the computer's own microphone."""

    def level(self) -> float:
        """How loud the room is, from 0 to 1."""

    def notify(self, text: str) -> None:
        """Tells the table that the screen has failed."""
