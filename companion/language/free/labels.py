"""The labels that every intent shares."""

PLAIN, ASIDE = "", "aside"  # the labels of a command's own words, and of words around it
# Only a goal's first word is labelled with its side, or the rest would outvote the words that bring it in.
GOALS, GOAL = ("god_goal", "shadow_goal"), "goal"
