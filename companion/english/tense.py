"""A goal as a thing that happened: "the dwarves to dig and be buried" becomes "the dwarves dug and were buried".

Only verbs change. Wherever the words could be read in two ways there is no answer, and the goal is quoted.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from companion.english.inflection import (
    among,
    is_base_verb,
    is_plural_noun,
    is_small,
    is_surely_verb,
    lemmas,
    past_of,
    pasts,
)

Tense = Literal["past", "perfect", "future"]

_UNTELLABLE = re.compile(
    r"[.!?;:\"“”()\[\]—–…]|n['’]t\b|['’](?:ll|re|ve|m|d)\b"
    r"|\b(?:i|we|us|ours?|you|yours?|myself|tomorrow|tonight|maybe|please|um+|uh+|wants|or something)\b",
    re.IGNORECASE,
)
_SHIFTED = {
    "is": "was", "are": "were", "has": "had", "have": "had", "does": "did", "do": "did", "can": "could",
    "cannot": "could not", "will": "would", "shall": "should", "may": "might", "must": "had to",
}  # fmt: skip
_JOINTS = (",", "and", "but", "or", "then", "yet")
_SUBJECTS = ("they", "it", "he", "she", "there")
_UNNAMED = ("it", "them", "him", "her", "its", "their", "his")


class Context(NamedTuple):
    """What a goal's words may stand for."""

    wisher: str = ""  # the subject of a goal that has none
    god: str = ""  # "me"
    referent: str = ""  # an "it" or "them" that opens it
    plural: Mapping[str, bool] = {}  # by the last word of a name, in lower case


class _DoubtError(Exception):
    pass


def _sure(condition: object) -> None:
    if not condition:
        raise _DoubtError


def retold(goal: str, tense: Tense = "past", context: Context = Context()) -> str | None:  # noqa: B008
    """A clause with no closing stop, or ``None`` if the grammar is in doubt."""
    text = re.sub(r"(?i)^for ", "", " ".join(goal.split()).rstrip(".!,"))
    try:
        _sure(text and not _UNTELLABLE.search(text))
        return _Goal(text, tense, context).retold()
    except _DoubtError:
        return None


class _Goal:
    def __init__(self, text: str, tense: Tense, context: Context) -> None:
        found = re.findall(r"(\s*)(\w+(?:['’-]\w+)*['’]?|\S)", text)
        self.spaces, self.out = [space for space, _ in found], [word for _, word in found]
        if is_small(self.out[0].lower()) and self.out[0].lower() not in among("auxiliaries"):
            self.out[0] = self.out[0].lower()
        self.words = [*self.out, "", ""]  # as written, so that a name is never taken for a verb
        self.end, self.tense, self.context = len(found), tense, context

    def retold(self) -> str:
        at = 0
        while at < self.end:
            at = self._clause(at)
        for i, word in enumerate(self.words):
            if word in ("me", "my"):
                _sure(self.context.god and self.words[i + 1] not in ("god", "shadow", "own"))
                self.out[i] = self.context.god + ("'s" if word == "my" else "")
        return "".join(space + word for space, word in zip(self.spaces, self.out, strict=True) if word).strip()

    def _past_adverbs(self, i: int) -> int:
        def is_adverb(word: str) -> bool:
            return word in among("adverbs") or (word.endswith("ly") and lemmas(word).keys() == {"ADV"})

        while is_adverb(self.words[i]):
            i += 1
        return i

    def _is_infinitive(self, i: int) -> bool:
        return self.words[i] == "to" and is_base_verb(self.words[self._past_adverbs(i + 1)])

    def _is_clear_verb(self, i: int) -> bool:
        """Whether a word that may be a verb is one here."""
        word, after = self.words[i : i + 2]
        return is_surely_verb(word) or after in among("determiners", "objects", "particles") or after[:1].isupper()

    def _find_infinitive(self, start: int, stop: int) -> int | None:
        found = [i for i in range(start, stop) if self._is_infinitive(i)]
        for i in found:
            verb = self._past_adverbs(i + 1)
            nounish = self.words[verb] in among("mostly_nouns") and not self._is_clear_verb(verb)
            if i > start and self.words[i - 1] in among("takes_to", "abstract"):
                # "The stair to lead the dead down" is a wish about the stair; "a way to lead them" is not.
                _sure(nounish or (self._is_definite(start, i) and self.words[i - 1] not in among("abstract")))
                if nounish:
                    continue
            if not (nounish and i != found[-1] and found[found.index(i) + 1] == verb + 1):
                return i
        return None

    def _is_definite(self, start: int, end: int) -> bool:
        return self.words[start] in ("the", "every", "my") or self.words[end - 2][:1].isupper()

    def _clause(self, start: int) -> int:
        """Retells one subject and its verbs, and gives the place of the next subject."""
        to = self._find_infinitive(start, self.end)
        if to is None:
            raise _DoubtError
        head = to
        while head > start and self.words[head - 1] in ("not", "never", "ever", "always", "no", "longer"):
            head -= 1
        verb = self._past_adverbs(to + 1)
        self._check_subject(start, head, verb)
        self.subject = (start, head) if self.words[start] != "there" else (verb + 1, self.end)
        negated = not {"not", "never", "no"}.isdisjoint(self.words[head:verb])
        self._conjugate(head, verb, first=True)
        if head == start:
            _sure(self.context.wisher and start == 0)
            self.out[start] = f"{self.context.wisher} {self.out[start]}"
        return self._predicate(verb, negated)

    def _check_subject(self, start: int, end: int, verb: int) -> None:
        subject, rest = self.words[start:end], self.words[verb + 1 : self.end]
        if not subject:
            return
        if subject[0] in _UNNAMED and start == 0 and not (subject == ["it"] and self.words[verb] in among("weather")):
            owns = subject[0] in ("its", "their", "his") or (subject[0] == "her" and len(subject) > 1)
            referent = self.context.referent
            _sure(referent)
            if not (owns and referent in _SUBJECTS):  # where it has just been named, "their" may stay
                self.out[start] = referent + (("'" if referent.endswith("s") else "'s") if owns else "")
        elif subject[0] in ("them", "him") or subject == ["her"]:
            self.out[start] = {"them": "they", "him": "he", "her": "she"}[subject[0]]
        _sure(subject[-1] not in among("prepositions", "particles", "conjunctions", "auxiliaries", "subordinators"))
        _sure({"enough", "too"}.isdisjoint(subject))
        _sure(subject[0] not in ("that", "let", "may", "not") or len(subject) == 2)
        if not self._is_definite(start, end) and not subject[-1][0].isupper():  # "a home to live in", "bread to eat"
            _sure(rest[-1] not in among("stranded") if rest else self.words[verb] not in among("wanted"))
        for i in range(start, end):
            if (i > start and self.words[i] in ("who", "that", "which", "where", "whose")) or self.words[
                i
            ] == "whoever":
                shifted = self._shift(i, end)
                _sure(shifted and not any(map(self._is_infinitive, range(verb, self.end))))
                _sure(not set(self.words[i:end]) & set(_JOINTS))
                return
            _sure(not self._may_be_finite(i, start, verb))

    def _may_be_finite(self, i: int, start: int, verb: int) -> bool:
        """Whether a goal may be a sentence already: "the sea rises to drown the land"."""
        word, before = self.words[i], self.words[i - 1] if i > start else ""
        if word in among("auxiliaries", "subordinators") and before not in among("determiners"):
            return True
        if "VERB" not in lemmas(word) or is_small(word) or word.endswith("ing"):
            return False
        if not before:
            return is_base_verb(word) and self._is_clear_verb(i) and self.words[i + 1] not in ("to", "of")
        if is_small(before) and before not in _SUBJECTS:
            return False
        if not ("NOUN" in lemmas(before) or before[0].isupper() or before in _SUBJECTS) or "ADJ" in lemmas(before):
            return False
        if is_base_verb(word):
            return is_plural_noun(before.lower()) is not False and not before.endswith(("'", "’", "'s", "’s"))
        if word.endswith("s"):
            return self._is_clear_verb(i) or not self._is_clear_verb(verb)
        return self.words[i + 1] not in among("prepositions") or self.words[i + 1] == "to"

    def _subject_is_plural(self) -> bool:
        start, end = self.subject
        ends = among("prepositions", "subordinators") | {"that", "else"}
        phrase = self.words[start : next((i for i in range(start + 1, end) if self.words[i] in ends), end)]
        if phrase and phrase[0] in ("all", "half", "most", "some") and self.words[start + 1] == "of":
            phrase = self.words[start + 2 : end]
        if not phrase or phrase[0] in ("a", "an", "every", "each", "one", "it", "me", "him", "whoever"):
            return "and" in phrase
        last = phrase[-2 if phrase[-1] in ("all", "both") and len(phrase) > 1 else -1]
        if "and" in phrase or last == "them":
            return True
        known = self.context.plural.get(last.lower())
        if known is None and last[0].isupper() and phrase[0][0].isupper() and not last.endswith("s"):
            known = False
        plural = is_plural_noun(last.lower()) if known is None else known
        _sure(plural is not None)
        return bool(plural)

    def _conjugate(self, start: int, verb: int, *, first: bool) -> None:
        """Rewrites the words from ``start`` to the verb: "never to be" as "were never"."""
        adverbs, word = [w for w in self.words[start:verb] if w != "to"], self.words[verb]
        past, participle = pasts(word)
        _sure(past.isalpha() and participle.isalpha())
        if word == "lie":
            lies = self.words[verb + 1] in ("to", "about")
            _sure(lies or self.words[verb + 1] in among("prepositions", "particles") | {"still", "dormant", "empty"})
            past, participle = ("lied", "lied") if lies else (past, participle)
        if self.tense != "past":
            helper, form = ("would", word) if self.tense == "future" else ("had", participle)
            phrase = [helper, *adverbs, form] if first or "not" in adverbs else [*adverbs, form]
        elif word == "be":
            be = "were" if self._subject_is_plural() else "was"
            phrase = ["then", be, *adverbs[1:]] if adverbs[:1] == ["then"] else [be, *adverbs]
        else:
            phrase = ["did", *adverbs, word] if "not" in adverbs else [*adverbs, past]
        self.out[start : verb + 1] = [" ".join(phrase), *[""] * (verb - start)]

    def _predicate(self, verb: int, negated: bool) -> int:
        nested = False  # whether another verb has come, to which a later one might be joined
        i = verb + 1
        while i < self.end:
            word = self.words[i]
            if word in among("subordinators", "loose_subordinators") or (word == "so" and self.words[i + 1] != "that"):
                if shifted := self._shift(i, self.end):
                    nested, i = True, shifted
            elif word in _JOINTS and self.words[i + 1] not in _JOINTS[1:4]:
                to = self._past_adverbs(i + 1)
                joined = self._past_adverbs(to + 1) if self.words[to] == "to" else to
                if self._joins_a_verb(i, joined):
                    _sure(not nested and (not negated or word == "but" or (word == "or" and "never" in self.words)))
                    self._conjugate(i + 1, joined, first=False)
                    verb = i = joined
                elif self._opens_a_clause(verb, i, nested):
                    return i + 1
            elif word in _UNNAMED[:4] and self.subject[0] == 0 and self.words[i + 1] != "all":
                self._check_object(i)
            elif self._is_infinitive(i):
                nested = nested or self.words[i + 1] not in among("mostly_nouns") or self._is_clear_verb(i + 1)
            elif self.words[verb] in among("causatives") and i > verb + 1 and is_base_verb(word):
                nested = nested or self.words[i - 1] not in among("determiners", "prepositions")
            i += 1
        return self.end

    def _check_object(self, i: int) -> None:
        """In "the sea to swallow them", only the other goal says whom."""
        if self.words[i] != "her" or is_small(self.words[i + 1]) or i + 1 == self.end:
            verb = next((at for at in range(i) if self._is_infinitive(at)), 0) + 1
            others = (word for word in self.words[verb + 1 : i] if not is_small(word))
            _sure(any("NOUN" in lemmas(word) or word[0].isupper() for word in others) or "who" in self.words[:i])

    def _joins_a_verb(self, joint: int, i: int) -> bool:
        word, before, after = self.words[i], self.words[joint - 1], self.words[i + 1]
        if not is_base_verb(word) or (after == "of" and not is_surely_verb(word)):
            return False
        if self._is_infinitive(i + 1) and not is_surely_verb(word):
            return False  # a subject, or the last of a list
        if "ADJ" in lemmas(word) and "ADJ" in lemmas(before) and after not in among("determiners", "objects"):
            _sure(not after and word not in among("mostly_verbs"))
            return False  # "to be warm and calm"
        if self._is_clear_verb(i) or self.out[joint - 1] != before:
            return True
        _sure(word in among("mostly_nouns") and before not in among("particles"))
        return False

    def _opens_a_clause(self, verb: int, joint: int, nested: bool) -> bool:
        """Whether "and the dwarves to forget" has a subject of its own."""
        stop = next((i for i in range(joint + 2, self.end) if self.words[i] in _JOINTS), self.end)
        if self._find_infinitive(joint + 1, stop) is None:
            _sure(not any(self._may_be_finite(i, joint + 1, i) for i in range(joint + 2, stop)))
            return False
        apart = self.words[joint] == "but" or self.words[joint - 1] == "," or joint == verb + 1
        _sure(apart or not (nested or self.words[verb] in among("sends")))
        _sure(apart or not is_base_verb(self.words[joint + 1]))
        if self.words[joint + 1] == "for":
            self.out[joint + 1] = ""
            self.words[joint + 1] = "the"
        return True

    def _shift(self, opener: int, stop: int) -> int:
        """Puts the verb of the clause that opens here in the past, and gives its place, or 0 if it is no clause."""
        if self.words[opener + 1] in ("to", "that"):
            return 0
        subject = self.words[opener] in ("who", "that", "which", "whoever", "whatever", "what")
        noun, plural = "", None
        for i in range(opener + 1, stop):
            word = self.words[i]
            if word in _JOINTS or (word == "to" and self._is_infinitive(i)):
                break
            if word in _SHIFTED and not ("NOUN" in lemmas(word) and self.words[i - 1] in ("the", "a", "its", "their")):
                self.out[i] = _SHIFTED[word]
                return i
            verbs = () if is_small(word) else lemmas(word).get("VERB", ())
            ready = noun or (subject and self._past_adverbs(opener + 1) == i)
            if ready and (word in among("auxiliaries") or (verbs and word not in verbs and past_of(word))):
                return i
            if ready and verbs and (word in verbs if plural else word.endswith("s") or (not noun and word in verbs)):
                sure = not noun or noun in _SUBJECTS or self._is_clear_verb(i) or plural
                _sure(verbs[0] != "lie" and (sure or self.words[opener] in among("subordinators")))
                _sure(noun or self.words[opener] in ("who", "whoever") or word not in verbs or self._is_clear_verb(i))
                self.out[i] = pasts(word if word in verbs else verbs[0])[0]
                return i
            if word in _SUBJECTS or word in among("singulars", "plurals") or word[0].isupper():
                noun, plural = word, self.context.plural.get(word.lower(), is_plural_noun(word.lower()))
            elif not is_small(word) and "NOUN" in lemmas(word):
                noun, plural = word, is_plural_noun(word)
            elif word in among("determiners", "prepositions"):
                noun = ""
        _sure(self.words[opener] in among("loose_subordinators") or self.words[opener] == "so")
        return 0
