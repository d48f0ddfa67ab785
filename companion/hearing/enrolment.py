"""Learning one person's voice, from the microphone or a recording. The sound itself is never kept."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

import numpy as np

from companion.audio.microphone import Microphone
from companion.audio.segment import Segment
from companion.audio.segmenter import Segmenter
from companion.audio.sound import RATE, Funnel, Samples
from companion.errors import CompanionError
from companion.hearing.attribution import Measure, is_usable
from companion.speech.identification import STRANGER, Company, likeliest
from companion.speech.voiceprints import VERSION
from companion.store.voices import Voice

# In seconds.
ENOUGH, _LEAST, _MOST = 10.0, 3.0, 30.0  # of speech
_BETWEEN_SENTENCES, _FINISHED = 0.4, 3.0  # of silence
_PATIENCE = 10.0  # for the first word
_SAME = 0.999  # the probability at which a new voice is taken for one that is learnt


def seconds_of(speech: Iterable[Segment]) -> float:
    return sum(segment.seconds for segment in speech)


def sound_of(speech: Iterable[Segment]) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *(segment.samples for segment in speech)])


def speech_in(blocks: Iterable[Samples], most: float = _MOST, *, live: bool = False) -> list[Segment]:
    """Its first ``most`` seconds of speech. ``live``, it also ends when the speaker has finished, or never begins."""
    segmenter, speech = Segmenter(), list[Segment]()
    for _ in (frame for block in blocks for frame in segmenter.feed(block)):
        if segmenter.is_open and segmenter.pause >= _BETWEEN_SENTENCES:
            speech.append(segmenter.close())
        if seconds_of(speech) + (segmenter.spoken if segmenter.is_open else 0) >= most:
            break
        if live and segmenter.pause >= (_FINISHED if seconds_of(speech) > 1 else _PATIENCE):
            break
    return [*speech, segmenter.close()] if segmenter.is_open else speech


def listen(name: str, most: float = _MOST) -> list[Segment]:
    """What is said next at the microphone."""

    def blocks() -> Iterator[Samples]:
        funnel: Funnel | None = None
        with suppress(Empty):
            while True:
                block, rate = arrived.get(timeout=_FINISHED)
                funnel = funnel if funnel and funnel.rate == rate else Funnel(rate)
                yield funnel.pour(block)

    arrived: SimpleQueue[tuple[Samples, int]] = SimpleQueue()
    with closing(Microphone(name, lambda block, rate, _: arrived.put((block, rate)), lambda _: None)) as microphone:
        microphone.open()
        return speech_in(blocks(), most, live=True)


def voice_of(speech: list[Segment], measure: Measure) -> Voice:
    if (seconds := seconds_of(speech)) < _LEAST:
        heard = f"Only {seconds:.1f} s of speech was heard" if speech else "No speech was heard"
        raise CompanionError(f"{heard}, so no voice is learnt. It takes about ten seconds of one person talking.")
    return Voice(VERSION, round(seconds, 1), tuple(round(number, 5) for number in measure(sound_of(speech)).tolist()))


def warning(speech: list[Segment], measure: Measure, others: Mapping[str, Voice]) -> str:
    """Empty, unless this voice is all but one of the ``others``, which are by name."""
    learnt = {name: np.array(voice.numbers, np.float32) for name, voice in others.items() if is_usable(voice)}
    odds = Company(measure, learnt, unlearnt=1).odds(sound_of(speech)[: int(ENOUGH * RATE)]) if learnt else {}
    if not odds or (twin := likeliest(odds)) == STRANGER or odds[twin] < _SAME:
        return ""
    return f"Careful: it is much like the voice learnt for {twin}, so I will often be unsure which is speaking."
