"""Goes back to the sound of dictated words, for known names that Whisper wrote as something else."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from companion.english.phonetics import bare, code, sound_distance
from companion.english.tokens import Token, tokenize, words_of
from companion.speech.recognizer import Recognition

_MOST_WORDS = 3  # that one word of a name may be written as
_FOLLOWING = 3  # words, weighed with it
_ARTICLES = ("the", "a", "an")
_NEAR, _FAR = 0.35, 0.6  # the share of a name's sound that may be misheard: as plain words, and as another name
# In log probability.
_STRANGER, _EXPECTED = 8.0, 3.0  # how much worse a known name may fit than an unknown one that sounds the same
_SOUND_LOST = 0.7  # for each unit, as Whisper favours a shorter text


class _Place(NamedTuple):
    lead: float
    start: int
    end: int
    name: str


def _is_stranger(text: str, tokens: Sequence[Token], first: int, last: int, name: str) -> bool:
    """Whether Whisper took it for a name of this sort. "The Mariner" is no Maren."""
    if not first or tokens[first - 1].ends_sentence or (tokens[first - 1].word in _ARTICLES and name == bare(name)):
        return False
    return all(text[token.start : token.end].istitle() and len(token.word) > 1 for token in tokens[first:last])


def _spans(text: str, tokens: Sequence[Token], known: set[str], most: int) -> Iterator[tuple[int, int]]:
    """Runs of words in one clause, that begin and end with a whole word and hold no known name."""
    for first, token in enumerate(tokens):
        if text[token.start - 1 : token.start] in ("", " ") or tokens[first - 1].gap.startswith(" "):
            free = takewhile(lambda each: text[each.start : each.end] not in known, tokens[first : first + most])
            for last, word in enumerate(free, first + 1):
                if word.gap not in ("'", "’") or (last < len(tokens) and tokens[last].word == "s"):
                    yield first, last
                if word.ends_clause:
                    break


def _places(
    heard: Recognition, text: str, full_name: str, known: set[str], draft: str, earlier: str
) -> Iterator[_Place]:
    tokens, name = tokenize(text), bare(full_name)
    expected = draft.count(name) > text.count(name) or name in f"{earlier} {text}"
    for first, last in _spans(text, tokens, known, _MOST_WORDS + name.count(" ")):
        start, end = tokens[first].start, tokens[last - 1].end
        said, _, quote = text[:start].rpartition(" ")
        unlike, stranger = sound_distance(text[start:end], name), _is_stranger(text, tokens, first, last, full_name)
        if unlike > (_FAR if stranger or expected else _NEAR) or words_of(text[start:end]) == words_of(name):
            continue
        whole = last + _FOLLOWING >= len(tokens)
        tail = text[end : len(text) if whole else tokens[last + _FOLLOWING - 1].end]
        written, named = heard.score([quote + text[start:end] + tail, quote + name + tail], said, whole=whole)
        # Plain words stay unless the name fits outright better: "a veil of mist", with Vael at the table.
        lost = _SOUND_LOST * max(0, len(code(text[start:end])) - len(code(name)))
        allowed = _STRANGER * max(0, 1 - unlike / _FAR) + _EXPECTED * expected if stranger else -lost
        if (lead := named - written + allowed) > 0:
            yield _Place(lead, start, end, name)


def with_known_names(heard: Recognition, text: str, names: Sequence[str], draft: str, earlier: str) -> str:
    """``draft`` is another model's text for the same speech, and ``earlier`` was told just before it."""
    known = {word for name in names for word in bare(name).split() if word != word.lower()}
    proper = (name for name in names if bare(name)[:1].isupper())
    places = [place for name in proper for place in _places(heard, text, name, known, draft, earlier)]
    chosen: list[_Place] = []
    for place in sorted(places, reverse=True):
        if all(place.end <= other.start or other.end <= place.start for other in chosen):
            chosen.append(place)
    for place in sorted(chosen, key=lambda place: -place.start):
        text = text[: place.start] + place.name + text[place.end :]
    return text
