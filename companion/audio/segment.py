"""A stretch of speech. It is apart from the segmenter so that typed play, which names it, loads no sound library."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from companion.audio.sound import Samples


class Segment(NamedTuple):
    """A stretch of speech, from ``start`` to ``end`` in seconds. The samples reach a little beyond both."""

    samples: "Samples"
    start: float
    end: float
    speaker: str = ""  # empty if unknown
    ruled_out: frozenset[str] = frozenset()  # those who it surely is not
    another: bool = False  # surely not the voice that has been telling the open passage

    @property
    def seconds(self) -> float:
        return self.end - self.start
