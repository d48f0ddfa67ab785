"""Finds the wake word. Whether one in mid-sentence is a call is for the tagger to say."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from companion.english.phonetics import code
from companion.english.tokens import Token, first_sentence, tokenize, words_of
from companion.nlu.grammar.notation import grammar

_PAUSES = " ,.:;!?—–-…"
_REACH = 200  # characters; only a few fillers may come first


class Waking(NamedTuple):
    """A call that opens a sentence: the wake word ("named"), or something like it ("near")."""

    how: Literal["named", "near"]
    line: str  # from the wake word on
    command: str  # after it


def wake_words_in(tokens: Sequence[Token], wake_word: str) -> list[int]:
    """Returns the place of each token at which the wake word begins, as a call or not. "Scribe's" is none."""
    wake, words = words_of(wake_word), tuple(token.word for token in tokens)
    places = (at for at in range(len(words)) if wake and words[at : at + len(wake)] == wake)
    return [at for at in places if tokens[at + len(wake) - 1].gap not in ("'", "’")]


def clause_starts(tokens: Sequence[Token]) -> list[int]:
    """Returns the places, in characters, where a call may begin: at any clause, and after a sentence's first word."""
    opens = [not at or tokens[at - 1].ends_sentence for at in range(len(tokens))]
    return [token.start for at, token in enumerate(tokens) if opens[at] or opens[at - 1] or tokens[at - 1].ends_clause]


def waking(sentence: str, wake_word: str) -> Waking | None:
    """Returns the call that opens a sentence, after any such words as "okay" and "so"."""
    if not wake_word:
        return None
    tokens, wake = tokenize(sentence[: _REACH + 2 * len(wake_word)]), words_of(wake_word)
    wanted = code(wake_word)
    for first, token in enumerate(tokens[:5]):
        for last in range(first + 1, min(first + len(wake) + 1, len(tokens)) + 1):
            words, end = tuple(t.word for t in tokens[first:last]), tokens[last - 1]
            line, command = sentence[token.start :], sentence[end.end :].lstrip(_PAUSES)
            if "".join(words) == "".join(wake) and end.gap not in ("'", "’"):
                if (again := tokens[last : last + len(wake)]) and tuple(t.word for t in again) == wake:
                    command = sentence[again[-1].end :].lstrip(_PAUSES)  # "Scribe, Scribe, ..."
                return Waking("named", line, command)
            heard = code(" ".join(words))
            near = Levenshtein.distance(heard, wanted) <= len(wanted) // 4
            # "Describe" is an everyday word, so it must stand apart as a name does.
            within = len(words) == 1 and heard.endswith(wanted) and end.ends_clause
            if (near and len(words) <= len(wake)) or within or (near and end.ends_clause):
                return Waking("near", line, command)
        if not any(said in grammar().openers for said in (token.word, token.word + "," * token.ends_clause)):
            break
    return None


def calls_by_name(text: str, wake_word: str) -> bool:
    """Whether a text opens with the wake word itself."""
    woken = waking(first_sentence(text), wake_word)
    return woken is not None and woken.how == "named"


def unlikeness(text: str, wake_word: str) -> float:
    """Returns the share of the wake word's sound by which the text's first word or so differs from it, up to one."""
    words, wanted = words_of(text[:_REACH]), code(wake_word)
    heads = (code(" ".join(words[:count])) for count in range(1, len(wake_word.split()) + 2))
    return min(1, *(Levenshtein.distance(head, wanted) / max(1, len(wanted)) for head in heads))
