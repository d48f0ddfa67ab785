"""Bounds far above real play, so that a slip or a wild input is refused quickly."""

MOST_GODS = 100
MOST_IN_ONE_PURCHASE = 1_000
MOST_POINTS = 10**12
LONGEST_NAME = 120
LONGEST_SENTENCE = 2_000  # a goal, decree, fate, reason or trait
LONGEST_PASSAGE = 200_000
