"""The two games, as ``decide`` and ``apply``. Pure: no I/O, clock or global randomness."""
