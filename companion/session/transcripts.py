"""A transcript as utterances: whole sentences, each with its speaker and its times where the file has them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.errors import CompanionError
from companion.files import printable, read_text
from companion.language.wake import calls_by_name
from companion.rules.state import State
from companion.session.authors import author_of, owner_of
from companion.session.captions import Captions, Cue, lines_of
from companion.session.evening import Evening
from companion.session.standard_input import batches
from companion.store.snapshot import Snapshot
from companion.understand.decisions import Input

_LABEL = re.compile(r"(?:From )?(?P<name>[^:!?\"“]{1,80}?)(?: to Everyone)? ?:\s+(?P<words>\S.*)")
_NEW_VOICE = re.compile(r"(?:>>+|[-–] )\s*")
_ENDED = re.compile(r"""[.!?]["”’')]*$""")
_ABOUT_ADVICE = re.compile("suggest|accept|dismiss|chronicle", re.I)
_NO_PAUSE, _BREATH = 0.5, 1.5  # seconds between two cues of one sentence
_WORDS_A_SECOND = 2.5
_LONGEST_SENTENCE = 2_000


class Line(NamedTuple):
    words: str
    speaker: str = ""  # a god's name, "GM", or a stranger's name as the transcript has it
    span: tuple[float, float] | None = None


def open_transcript(evening: Evening, path: Path) -> Callable[[], None]:
    """Reads a file, and so checks it, now. Returns what plays it. Standard input is played as it arrives."""
    piped = str(path) == "-"
    parts = batches() if piped else [_read(path)]

    def play() -> None:
        entry = evening.game.snapshot.entry
        answered = _play(evening, Transcript(lambda: evening.game.snapshot.state).lines(parts))
        if not (piped or answered or entry != evening.game.snapshot.entry):
            evening.notify(_unheeded(path, evening.game.snapshot))
        evening.wait_for_advice()

    return play


def _read(path: Path) -> list[str]:
    try:
        return lines_of(read_text(path, "transcript"))
    except (msgspec.DecodeError, RecursionError) as error:
        raise CompanionError(f"The transcript {path} is not whisper.cpp's JSON ({error}). Save it as SRT.") from None


def _unheeded(path: Path, snapshot: Snapshot) -> str:
    wake_word = snapshot.state.setup.wake_word
    if not snapshot.margins.listening:
        return f'Nothing in {path} was played: the companion is not listening, until "{wake_word}, start listening".'
    return f'Nothing in {path} was for the companion, so nothing has changed. A command begins with "{wake_word}".'


def _play(evening: Evening, lines: Iterable[Line]) -> bool:
    """Whether any line got a reply. The table keeps the transcript's time, where it has any."""
    table, began, answered = evening.table, evening.table.clock(), False
    for words, speaker, times in lines:
        if _ABOUT_ADVICE.search(words):
            evening.wait_for_advice()  # a file runs faster than a table
        if span := times and (began + times[0], began + times[1]):
            evening.submit(partial(setattr, table, "clock", partial(float, span[1])))
        taken = evening.submit(partial(table.take, Input(words, "voice", speaker, span)))
        answered |= bool(taken.exception() or taken.result())
    return answered


class Transcript:
    def __init__(self, state: Callable[[], State]) -> None:
        self._state, self._captions = state, Captions()
        self._labelled = False  # it names its speakers
        self._all_labelled = False
        self._punctuated = False  # so a cue without a full stop ends within a sentence
        self._speaker = ""
        self._start = self._end = self._shift = 0.0

    def lines(self, parts: Iterable[list[str]]) -> Iterator[Line]:
        """Nothing that has arrived whole is held back for a later part."""
        for part in chain(parts, [[""]]):
            held: Line | None = None
            cues = list(self._captions.read([printable(line) for line in part]))
            self._punctuated |= any(cue.start is not None and _ENDED.search(cue.lines[-1]) for cue in cues)
            self._all_labelled = self._all_labelled or self._are_all_labelled(cues)
            for line, tie in chain.from_iterable(map(self._pieces, cues)):
                if held and held.span and line.span and self._goes_on(held, line, tie):
                    held = Line(f"{held.words} {line.words}", held.speaker, (held.span[0], line.span[1]))
                else:
                    yield from [held] if held else ()
                    held = line
            yield from [held] if held else ()

    def _pieces(self, cue: Cue) -> Iterator[tuple[Line, bool | None]]:
        """Each line, and whether its layout ties it to the one before, parts it from that, or does not say."""
        span = self._span(cue)
        for at, words in enumerate(cue.lines):
            tie = True if at or cue.goes_on else None
            if span and (dash := _NEW_VOICE.match(words)):
                words, tie, self._speaker = words[dash.end() :], False, ""
            label = _LABEL.fullmatch(words)
            if label and (speaker := self._named(label, heads_a_cue=bool(span) and not tie)):
                words, self._speaker, self._labelled = label["words"], speaker, True
            elif not span:
                self._speaker = ""
            yield Line(words, self._speaker, span), tie

    def _span(self, cue: Cue) -> tuple[float, float] | None:
        """Time never runs back, as it does at midnight and where two files were joined."""
        if cue.start is None:
            return None
        if cue.start + self._shift < self._start - 60:
            self._shift = self._end - cue.start
        lasts = len(" ".join(cue.lines).split()) / _WORDS_A_SECOND if cue.end is None else cue.end - cue.start
        self._start = max(self._start, cue.start + self._shift)
        self._end = self._start + max(lasts, 0)
        return self._start, self._end

    def _named(self, label: re.Match[str], *, heads_a_cue: bool) -> str | None:
        """Words before a colon are a speaker only in a transcript that has them: a myth may say "Xochi: rise"."""
        state, name = self._state(), label["name"]
        called = self._is_called(label["words"])
        words = name.partition("(")[0].split()
        like_a_name = 0 < len(words) <= 4 and not any(word.islower() and len(word) > 3 for word in words[1:])
        like_a_name |= self._all_labelled and heads_a_cue and len(words) <= 6
        labelled = self._labelled or self._all_labelled
        if self._is_called(name) or not like_a_name or not (heads_a_cue or called or labelled):
            return None
        author = owner_of(state, name) if heads_a_cue or name.istitle() else author_of(state, name)
        if author is not None:
            return "GM" if author == "gm" else state.gods[author].name
        return name if (heads_a_cue and called) or labelled else None

    def _is_called(self, words: str) -> bool:
        return calls_by_name(words[:200], self._state().setup.wake_word)

    def _are_all_labelled(self, cues: list[Cue]) -> bool:
        """Or nearly all, as Zoom writes them. Then even "sam jones" is a name."""
        labels = filter(None, (_LABEL.fullmatch(cue.lines[0]) for cue in cues))
        count = sum(not self._is_called(label["name"]) for label in labels)
        return count >= max(0.8 * len(cues), 2 if any(cue.start is not None for cue in cues) else 4)

    def _goes_on(self, held: Line, line: Line, tie: bool | None) -> bool:
        assert held.span and line.span
        if tie is False or held.speaker != line.speaker or len(held.words) > _LONGEST_SENTENCE:
            return False
        if self._is_called(line.words) and not (self._punctuated and line.words[0].islower()):
            return bool(re.search(r"\b(?:the|a|my|our|his|her|their)$", held.words))
        unended = self._punctuated and not _ENDED.search(held.words)
        # A capital begins a name or, where a full stop was lost, a new sentence.
        longest = _NO_PAUSE if line.words[0].isupper() and not held.words.endswith(",") else _BREATH
        return bool(tie) or (unended and line.span[0] - held.span[1] <= longest)
