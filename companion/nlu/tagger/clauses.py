"""Makes free words whole. The tagger finds where a goal or a description is, and is less sure where it ends."""

from collections.abc import Iterator, Sequence

from companion.english.tokens import Token, between
from companion.nlu.frames import Frame, Slot

_FREE = ("about", "god_goal", "shadow_goal", "origin")
_GOES_ON = frozenset({"and", "but", "so", "because", "which", "who", "where", "until", "unless", "with", "or"})
_LONGEST_GAP = 3  # words between two pieces that are really one


def with_whole_clauses(
    frames: Sequence[Frame], text: str, tokens: Sequence[Token], calls: Sequence[int]
) -> list[Frame]:
    """Extends each free slot to the end of its clause, and over any that go on with it. ``calls`` are in characters."""
    whole, frames = [], [part for frame in frames for part in _parted(frame, text)]
    for at, frame in enumerate(frames):
        stops = [*calls, *(later.start for later in frames[at + 1 : at + 2])]
        slots = tuple(_extended(list(_joined(frame.slots, text)), text, tokens, stops))
        end = max([frame.end, *(slot.end for slot in slots)])
        whole.append(frame._replace(slots=slots, words=text[frame.start : end]))
    return whole


def _parted(frame: Frame, text: str) -> Iterator[Frame]:
    """An end and a beginning that were run together are two moves: "Orla steps down and Tam rules"."""
    ended = next((at for at, slot in enumerate(frame.slots) if slot.label == "ended"), len(frame.slots))
    for at in range(ended + 1, len(frame.slots)) if len(frame.all("ended")) == 1 else ():
        before, slot = frame.slots[at - 1 : at + 1]
        is_another = slot.label == "subject" and any(each.label == "subject" for each in frame.slots[:ended])
        if is_another or (slot.label == before.label and text[before.end : slot.start] == " for "):
            yield frame._replace(slots=frame.slots[:at], words=text[frame.start : before.end])
            yield frame._replace(slots=frame.slots[at:], words=text[slot.start : frame.end], start=slot.start)
            return
    yield frame


def _joined(slots: Sequence[Slot], text: str) -> Iterator[Slot]:
    """Pieces of one label with a few words between them, and no pause, are one.

    So is "seven point five", and a goal even across a pause, as a goal is kept whole.
    """
    last = None
    for slot in slots:
        gap = text[last.end : slot.start] if last else ""
        is_unbroken = len(gap.split()) <= _LONGEST_GAP and not set(gap) & set(",.;:!?…—")
        is_one_goal = slot.label.endswith("_goal") and len(gap.split()) <= _LONGEST_GAP + 1 and "." not in gap
        if (
            last
            and slot.label == last.label
            and (gap == " point " or is_one_goal or (slot.label in _FREE and is_unbroken))
        ):
            last = last._replace(words=text[last.start : slot.end])
            continue
        yield from [last] if last else []
        last = slot
    yield from [last] if last else []


def _extended(slots: Sequence[Slot], text: str, tokens: Sequence[Token], stops: Sequence[int]) -> Iterator[Slot]:
    for slot in slots:
        inside = [at for at, token in enumerate(tokens) if slot.start <= token.start < slot.end]
        if slot.label not in _FREE or not inside:
            yield slot
            continue
        stop = min((at for at in (*stops, *(other.start for other in slots)) if at >= slot.end), default=len(text))
        last = inside[-1]
        end = next((at for at in range(last, len(tokens)) if tokens[at].ends_sentence), len(tokens) - 1)
        goes_on = _GOES_ON if tokens[end].start < stop else ()  # or the next clause may lead up to the next slot
        for at in range(last + 1, end + 1):
            if tokens[at].start >= stop or (tokens[at - 1].ends_clause and tokens[at].word not in goes_on):
                break
            if (tokens[at].ends_clause or at == end) and tokens[at].word not in _GOES_ON:
                last = at
        words = between(text, tokens, inside[0], last + 1)
        yield slot._replace(words=words) if last > inside[-1] and words.startswith(slot.words) else slot
