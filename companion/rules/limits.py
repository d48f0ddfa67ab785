"""Bounds far above real play, so that a slip or a wild input is refused quickly."""

MEDDLERS_EACH = 3  # S5
MOST_GODS = 100
MOST_IN_ONE_PURCHASE = 1_000
MOST_POINTS = 10**12
LONGEST_NAME = 120
LONGEST_SENTENCE = 2_000  # a goal, decree, fate, reason or trait
LONGEST_DESCRIPTION = 20_000
LONGEST_PASSAGE = 200_000
MOST_OLD_THINGS = 20_000
MOST_SIDES = 1_000
MOST_TURNS = 1_000_000
MOST_SOUNDS = 50  # for one name
MOST_YEARS = 10**12  # that pass at once
