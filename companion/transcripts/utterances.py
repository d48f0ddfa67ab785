"""A transcript as utterances: whole sentences, each with its speaker and its times where the file has them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from companion.files import printable
from companion.transcripts.cues import Cue, Cues
from companion.transcripts.messages import is_like_a_name
from companion.transcripts.unspoken import spoken

# A name in a voice tag, in brackets or in bold, or a numbered speaker, is surely a label.
_MARKED = re.compile(
    r"(?:<v\S* +(?P<tagged>[^>]{1,80})>|\((?P<numbered>speaker [\d?]+)\)|\*\*(?P<bold>[^*:!?]{1,80}):?\*\*"
    r"|\[(?P<bracketed>[^\]]{1,80})\](?=:)|\[(?P<unpunctuated>[A-Z][^\]A-Z][^\]]{0,78}|GM|SPEAKER[_ ]\w?\d+)\]"
    r"|(?P<unnamed>(?i:(?:unknown )?speaker)(?:[ _](?:\d+|[A-Z]))?)(?=:|$)):?\s*(?P<words>.*)"
)
_LABEL = re.compile(r"(?:From )?(?P<name>[^:!?\"“]{1,80}?)(?: to Everyone)? ?:(?:\s+(?P<words>\S.*))?")
_NEW_VOICE = re.compile(r"(?:>>+|[-–] )\s*")
_ENDED = re.compile(r"""[.!?]["”’')]*$""")
_DANGLING = re.compile(r"(?:\b(?:the|an?|my|our|his|their|called|named|of|and)|,)$")
_MURMUR = r"m+-?h+m*|m{2,}|h+m+|uh[- ]?huh|u+[hm]+|a+h+a?|o+h+|huh|wow|(?:ha)+h?|heh|lol"
_ONLY_MURMURS = re.compile(rf"(?:(?:{_MURMUR})\b\W*+){{1,4}}", re.I)
# These might answer the companion's question, so they are passed over only in the middle of another's sentence.
_ONLY_ASSENT = re.compile(rf"(?:(?:{_MURMUR}|yeah|yes|yep|yup|ok|okay|right|sure|nice|cool|go on)\b\W*+){{1,4}}", re.I)
_NO_PAUSE, _BREATH = 0.5, 1.5  # seconds between two cues of one sentence
_WORDS_A_SECOND = 2.5
_LONGEST_SENTENCE = 2_000

Sort = Literal["person", "god"] | None


class Utterance(NamedTuple):
    words: str
    speaker: str = ""  # as the transcript names them
    span: tuple[float, float] | None = None  # in seconds


class _Label(NamedTuple):
    name: str
    words: str
    marked: bool = False


class Transcript:
    """``sort_of`` says whether a name is of someone at the table, and ``calls`` whether words begin a command."""

    def __init__(self, sort_of: Callable[[str], Sort], calls: Callable[[str], bool]) -> None:
        self._sort_of, self._calls = sort_of, calls
        self._cues = Cues(lambda name: bool(name and sort_of(name)))
        self._labelled = False  # it names its speakers
        self._names: Counter[str] = Counter()
        self._punctuated = False  # so words without a full stop end within a sentence
        self._ends_known = False  # so a pause between two cues is a real one
        self._speaker = ""
        self._stays = False  # the speaker was named above the words, and so keeps the floor
        self._start = self._end = self._shift = 0.0

    def utterances(self, parts: Iterable[list[str]]) -> Iterator[Utterance]:
        """Yields each as soon as it is whole. Nothing that has arrived is held back for a later part."""
        last = Utterance("")
        for part in chain(parts, [[""]]):
            cues = list(self._cues.read([printable(line) for line in part]))
            self._survey(cues)
            held, heard_until = None, None
            for piece, tie in chain.from_iterable(map(self._pieces, cues)):
                if self._is_a_listener(piece, last):
                    heard_until = piece.span[1] if piece.span else 0.0
                    continue
                if held and self._goes_on(held, piece, tie, heard_until):
                    span = held.span and piece.span and (held.span[0], piece.span[1])
                    piece = Utterance(f"{held.words} {piece.words}", held.speaker, span)
                elif held:
                    yield held
                held = last = piece
                heard_until = None
            yield from [held] if held else ()

    def _survey(self, cues: list[Cue]) -> None:
        """Learns from all that has arrived whether this transcript has full stops, and names its speakers."""
        self._punctuated |= any(_ENDED.search(cue.lines[-1]) for cue in cues)
        labels = [(label, cue) for cue in cues if (label := self._label(cue.lines[0]))]
        self._names.update(label.name for label, _ in labels)
        self._labelled |= len(labels) >= max(0.8 * len(cues), 2 if any(cue.times for cue in cues) else 4)
        for label, cue in labels:
            sort, calls = self._sort_of(label.name), self._calls(label.words)
            self._labelled |= label.marked or sort == "person" or bool(sort and (cue.times or calls))
            self._labelled |= calls and (bool(cue.times) or self._names[label.name] > 1)

    def _label(self, line: str) -> _Label | None:
        """What would be the line's speaker, if the transcript has them. A myth, too, may say "Xochi: rise"."""
        if found := _MARKED.fullmatch(line):
            name = next(filter(None, found.groups())).strip()
            if self._sort_of(name) or (spoken(f"({name.title()})", by_machine=False) and not self._calls(name)):
                return _Label("" if "?" in name else name, found["words"], marked=True) if _is_a_name(name) else None
        if (found := _LABEL.fullmatch(line)) and _is_a_name(found["name"]) and not self._calls(found["name"]):
            return _Label(found["name"], found["words"] or "")
        return None

    def _pieces(self, cue: Cue) -> Iterator[tuple[Utterance, bool | None]]:
        """Each line, and whether its layout ties it to the one before, parts it from that, or does not say."""
        span = self._span(cue)
        tie: bool | None = cue.goes_on or None
        self._ends_known |= len(cue.times) == 2
        if cue.speaker or not (span or self._stays):
            self._speaker = cue.speaker
        for line in cue.lines:
            if span and (dash := _NEW_VOICE.match(line)):
                line, tie, self._speaker = line[dash.end() :], False, ""
            label = self._label(line) if self._labelled and not cue.speaker else None
            if label and (label.marked or not tie or self._sort_of(label.name) or self._names[label.name]):
                line, self._speaker, self._stays = label.words, label.name, not label.words
            elif self._is_a_name_alone(line, cue):
                line, self._speaker, self._stays = "", line, True
            if words := spoken(line, by_machine=bool(span or self._speaker)):
                yield Utterance(words, self._speaker, span), tie
                tie = True

    def _is_a_name_alone(self, line: str, cue: Cue) -> bool:
        """A first name alone might answer a question, unless words follow in its cue or others were named so."""
        if cue.speaker or line != cue.lines[0] or _ENDED.search(line) or not line.istitle() or not is_like_a_name(line):
            return False
        full = len(line.split()) > 1
        if self._sort_of(line) == "person":
            return full or len(cue.lines) > 1 or self._stays or not self._labelled
        return self._stays and self._punctuated and not self._calls(line) and (not cue.times or len(cue.lines) > 1)

    def _span(self, cue: Cue) -> tuple[float, float] | None:
        """Time never runs back, as it does at midnight and where two files were joined."""
        if not cue.times:
            return None
        start, *end = cue.times
        if start + self._shift < self._start - 60:
            self._shift = self._end - start
        lasts = end[0] - start if end else len(" ".join(cue.lines).split()) / _WORDS_A_SECOND
        self._start = max(self._start, start + self._shift)
        self._end = self._start + max(lasts, 0)
        return self._start, self._end

    def _is_a_listener(self, piece: Utterance, last: Utterance) -> bool:
        """Whether it is only another's "mhm", which does not take the floor."""
        if not (piece.speaker and last.speaker) or piece.speaker == last.speaker:
            return False
        return bool((_ONLY_ASSENT if self._is_unfinished(last) else _ONLY_MURMURS).fullmatch(piece.words))

    def _is_unfinished(self, said: Utterance) -> bool:
        return bool(_DANGLING.search(said.words)) or (self._punctuated and not _ENDED.search(said.words))

    def _goes_on(self, held: Utterance, piece: Utterance, tie: bool | None, heard_until: float | None) -> bool:
        """Whether the piece is more of the held sentence. ``heard_until`` is the end of a listener's "mhm" between."""
        if tie is False or held.speaker != piece.speaker or len(held.words) > _LONGEST_SENTENCE:
            return False
        if not (held.span and piece.span):
            cut = heard_until is not None or bool(piece.speaker and _DANGLING.search(held.words))
            return cut and self._is_unfinished(held) and not self._calls(piece.words)
        if self._calls(piece.words) and not (self._punctuated and piece.words[0].islower()):
            return bool(re.search(r"\b(?:the|a|my|our|his|her|their)$", held.words))
        # A capital begins a name or, where a full stop was lost, a new sentence.
        doubtful = piece.words[0].isupper() and not _DANGLING.search(held.words) and heard_until is None
        if doubtful and held.speaker and not (tie or self._ends_known):
            return False
        pause = piece.span[0] - max(held.span[1], heard_until or 0)
        return bool(tie) or (self._is_unfinished(held) and pause <= (_NO_PAUSE if doubtful else _BREATH))


def _is_a_name(name: str) -> bool:
    """An account may be written "sam jones"."""
    return is_like_a_name(name.title() if name.islower() and len(name.split()) <= 2 else name) or name == "speaker ?"
