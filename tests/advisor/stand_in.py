"""Takes the place of the model that reads myths, so that tests of everything else are quick and need no download."""

import re

from companion.advisor.suggestions.plain.features import Find
from companion.advisor.suggestions.plain.lines import lines_of

PHRASES = (
    (r"(cut|sawed) off my", "sacrifice", 5),
    (r"out my (own )?heart", "sacrifice", 10),
    (r"my soul", "sacrifice", 15),
    (r"I slew|I defeated", "slaying", 2),
    (r"I have always", "god story", 2),
    (r"new god", "new deity", 3),
    (r"made them badly", "flawed creation", 15),
)


def read_by_phrases(myth):
    lines = lines_of(myth.text)
    finds = {"god story": Find(-9, lines[0], 2)} if lines else {}
    for phrase, award, points in PHRASES:
        for line in filter(re.compile(phrase).search, lines):
            finds[award] = Find(3, line, points)
    return finds
