"""Tells when a live stream began, so that two streams can be laid side by side."""

from collections import deque

_WINDOW = 5.0  # seconds over which the promptest block is sought


class StreamClock:
    """Blocks arrive late by varying amounts and never early, so the promptest of them is believed."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._origins: deque[tuple[float, float]] = deque()  # each block's arrival, and the stream's start by it

    def origin(self, arrived: float, seconds: float) -> float:
        """Counts a block of this length, and gives the time of the stream's first sample, had none been lost."""
        self._seconds += seconds
        self._origins.append((arrived, arrived - self._seconds))
        while self._origins[0][0] < arrived - _WINDOW:
            self._origins.popleft()
        return min(start for _, start in self._origins)
