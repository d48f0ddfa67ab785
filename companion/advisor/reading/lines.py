"""A myth's sentences recast in the first person, so that one set of cues reads "I", "Okami" and "she" alike."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from companion.advisor.reading.cues import cue
from companion.advisor.sentences import sentences

LONGEST_QUOTE = 28  # words
_LONGEST_LINE = 500  # characters: speech can come with no full stops, and a search must stay short
_LOOK_BACK = 240  # characters in which a verb's subject is sought

_FIRST_PERSON = {"he": "i", "she": "i", "his": "my", "her": "my", "him": "me", "himself": "myself", "herself": "myself"}
_SHORT_FORMS = {"i'm": "i am", "i've": "i have", "i'd": "i had", "i'll": "i will"}
_JOINTS = ("and", "but", "then", "when", "so", "until", "while", "once")
_OTHER_SUBJECT = (
    r"\b(?:he|she|they|who|which)\b|(?:[,;:] (?:and |so )?|\b(?:but|though|when|until|while|before|as) )"
    r"(?:the|an?|it|its|his|her|their|some)\b"
)
_BEFORE_A_VERB = (
    r"(?:\b(?:\w+ly|then|just|also|had|have|has|did|was|am|will|must|myself|now|first|even|at last|finally|once) )*$"
)


class Line(NamedTuple):
    said: str  # word for word
    read: str

    def quote(self, at: int = 0) -> str:
        """The sentence, or of a long one the words around a place in ``read``."""
        words = list(re.finditer(r"\S+", self.said))
        first = max(0, min(self.read.count(" ", 0, at) - 6, len(words) - LONGEST_QUOTE))
        return self.said[words[first].start() : words[min(len(words), first + LONGEST_QUOTE) - 1].end()]

    def is_real(self, at: int) -> bool:
        """False after "not", "if", "refused to" and the like in the same clause."""
        clause = re.split(r"[,;:]|\b(?:but|so|and|until|then)\b", self.read[max(0, at - 50) : at])[-1]
        return not cue("<unreal>").search(clause)

    def is_by_the_god(self, at: int) -> bool:
        """Whether the teller, and truly, does the verb at this place."""
        before = re.sub(_BEFORE_A_VERB, "", self.read[max(0, at - _LOOK_BACK) : at])
        if not self.is_real(at) or not re.search(r"(?:^|[,;:]|\b(?:i|and|to|so|by|but|after|before))\s*$", before):
            return False
        if not (mine := [found.end() for found in re.finditer(r"\b(?:i|we)\b", before)]):
            # "To make it, ..." and "Cutting off my hand, I ..." leave the subject for later.
            opens = not before.strip() or re.match(r"(?:so|and|by|after|to)\b", before)
            return bool(opens) and not re.search(_OTHER_SUBJECT, before)
        return not re.search(_OTHER_SUBJECT, before[mine[-1] :])


def lines_of(text: str, teller: str, others: tuple[str, ...] = ()) -> list[Line]:
    """Leaves out a sentence that pleads for points: it is no part of the tale."""
    cut = (line for each in sentences(text) for line in textwrap.wrap(each, _LONGEST_LINE, break_on_hyphens=False))
    said = [line for line in cut if not cue("<plea>").search(line.casefold())]
    name = re.compile(rf"(?<!\w){re.escape(teller)}('s)?(?!\w)" if teller else r"$^()", re.IGNORECASE)
    plain = [line.replace("’", "'") for line in said]
    narration = re.sub(r'"[^"]*"|“[^”]*”', "", " ".join(plain))
    if re.search(r"\b(?:i|my|me)\b", narration, re.IGNORECASE) and not name.match(narration):
        recast = [name.sub(lambda found: "my" if found[1] else "i", line).casefold() for line in plain]
    else:
        named = [name.sub(lambda found: "my" if found[1] else "I", line) for line in plain]
        recast = list(_with_pronouns_recast(named, others))
    spelt_out = (re.sub(r"\bi'\w+", lambda short: _SHORT_FORMS.get(short[0], short[0]), line) for line in recast)
    return [Line(*pair) for pair in zip(said, (re.sub(r"\bi,? i\b,?", "i", line) for line in spelt_out), strict=True)]


def _with_pronouns_recast(lines: list[str], others: tuple[str, ...]) -> Iterator[str]:
    """A pronoun is the teller's until somebody else takes the stage."""
    on_stage, gender, rivals = True, "", {name.casefold() for name in others}
    for line in lines:
        words = re.sub(r"^The god(?:dess)?\b(?! of)", "I", line).split()
        recast: list[str] = []
        shared, opening = False, 0
        for at, word in enumerate(words):
            bare = word.strip("\"“”'.,;:!?").casefold()
            its_gender = "f" if bare in ("she", "her", "herself") else "m"
            if bare in ("i", "my"):
                on_stage = True
            elif bare in _FIRST_PERSON:
                own = words[at + 1 : at + 2] == ["own"] or bare in ("he", "she", "himself", "herself")
                if on_stage and gender in ("", its_gender) and (own or not shared):
                    gender, word = its_gender, word.casefold().replace(bare, _FIRST_PERSON[bare])
            elif bare in rivals or cue("<person>|<foe>|<beast>").fullmatch(bare):
                shared, on_stage = True, on_stage and (at - opening > 2 or "i" in recast[opening:])
            if bare in _JOINTS or word.endswith((",", ";")):
                opening = at + 1 if words[at + 1 : at + 2] in (["the"], ["a"], ["an"]) else opening
            recast.append(word.casefold())
        yield " ".join(recast)
