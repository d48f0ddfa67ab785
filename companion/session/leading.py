"""Whether Whisper's prompt led it to a reading. The reading is put to the same model with no prompt at all."""

import re

from rapidfuzz.distance import Levenshtein

from companion.language.grammar import grammar
from companion.language.numbers import read_number
from companion.language.sounds import code
from companion.language.tokens import tokenize, words_of
from companion.language.wake import calls_by_name
from companion.session.candidates import Candidate
from companion.session.voice import Voice, Witness
from companion.speech.cleaning import without_loops

_NEAR = 0.28  # the share of a line's sound by which two hearings of it may differ
# The log probability that may be lost with the prompt, by the quick model and by the careful one.
_BY_A_PHRASE, _BY_A_CUE = (7.0, 11.0), (4.0, 5.0)
_BY_A_SOUND = 1.1  # more for each further unit of a called command's sound, as more of it can be misspelt
_SHORTEST_COMMAND = len(code("undo"))
_CUE = re.compile(r"(?i)\W*(\w+\W+){1,2}?(god|shadow)\W+\w+")
_GOING_ON = frozenset({"how", "what", "where", "when", "why", "who", "which", "whether"})
_WHISPERS_OWN = frozenset({"subscribe"})  # it writes this for a plain "Scribe" more often than not
_THROW = 5  # words
_CLAUSE = 2  # words, within which a pause shows that somebody was called


def is_near(heard: str, best: Candidate) -> bool:
    """The wake word earns little slack, or "Scribe, um" would be near "Scribe, undo"."""
    slack = _NEAR * len(code(best.found.heard + best.found.rest)) + best.found.named
    return Levenshtein.distance(code(heard), code(best.text)) <= slack


def calls_nobody(text: str) -> bool:
    """There is no pause after its first words: "Scry on them"."""
    return not any(token.ends_clause for token in tokenize(text)[:_CLAUSE])


def holds_the_wake_word(text: str, wake_word: str) -> bool:
    """Inside a longer word or after another, in a sentence that goes on: "Describe how", "The scribe creates"."""
    words = [*words_of(text), "", "", ""]
    first, second, wanted = code(words[0]), code(words[1]), code(wake_word)
    inside = wanted in first and len(first) > len(wanted) + 1 and words[0] not in _WHISPERS_OWN
    after = second == wanted and words[0] not in grammar().openers
    return (inside or after) and (calls_nobody(text) or words[1 + after] in _GOING_ON)


def _loses_the_cue(goal: str, witness: Witness, most: float) -> bool:
    """The prompt's "My god wants" is written for "My dog wants"."""
    if not (cue := _CUE.match(goal)):
        return False
    plain = " ".join(words_of(cue[0])).capitalize()
    own = " ".join(witness.text.split()[: len(plain.split())])
    heard, *cued = witness.weigh([own, plain, plain.replace("god", "God")], whole=False)
    return heard - max(cued) > most


def _loses_its_opening(best: Candidate, wake_word: str, witness: Witness, most: float) -> bool:
    """Free text fits any sound, so it cannot vouch for "Scribe, note", which is written for "Scry now"."""
    cue = best.reading.cue
    own = " ".join(witness.text.split()[: len(f"{wake_word} {cue}".split())]).rstrip(".,!?")
    heard, *cued = witness.weigh([own, *(f"{wake_word}{gap}{cue}" for gap in (", ", " "))], whole=False)
    return heard - max(cued) > most + _BY_A_SOUND * max(0, len(code(cue)) - _SHORTEST_COMMAND)


def _has_both_dice(text: str, best: Candidate) -> bool:
    """ "4.6" bears out "God four, shadow six", however many times it is written."""
    faces = [face for label, face in best.reading.values if label.endswith("_die") and isinstance(face, int)]
    words = list(words_of(re.sub(r"[.-]", " ", without_loops(text))))
    heard = iter(number[1] for at in range(len(words)) if (number := read_number(words[at : at + 1], 0)))
    return len(faces) == 2 and len(words) <= _THROW and all(face in heard for face in faces)


def was_led(best: Candidate, said: str, voice: Voice, wake_word: str, *, careful: bool) -> bool:
    witness = voice.unprompted(said, careful=careful)
    if not best.found.named and best.reading.phrase.does == "goals":
        return _loses_the_cue(best.text, witness, _BY_A_CUE[careful])
    plain = calls_by_name(witness.text, wake_word) and best.reading.error < 1
    unanchored = best.found.named and best.reading.cue and not plain
    doubted = best.found.named and best.reading.phrase.does != "ask" and not voice.surely_woken(said)
    if (doubted or unanchored) and holds_the_wake_word(witness.text, wake_word):
        return True
    if unanchored and _loses_its_opening(best, wake_word, witness, _BY_A_CUE[careful]):
        return True
    # Dice can be pieced together from the prompt's list of faces.
    suspect = voice.echoes(best.found.heard) or (not best.found.named and best.reading.phrase.does == "throw")
    if not suspect or is_near(witness.text, best):
        return False
    if _has_both_dice(witness.text, best):
        return False
    heard, copied = witness.weigh([witness.text, best.text])
    sounds = len(code(best.found.heard)) if best.found.named else 0
    return heard - copied > _BY_A_PHRASE[careful] + _BY_A_SOUND * max(0, sounds - _SHORTEST_COMMAND)
