"""Walks a phrase's tree along a line, keeping the few cheapest ways through."""

from operator import attrgetter
from typing import NamedTuple

from companion.language.grammar import Chain, Choice, Node, Slot, Tag
from companion.language.lines import Fill, Line

_BEAM = 48
_MOST_REPEATS = 24
# Labels that may be filled more than once; a second price or name is no reading at all.
_LISTS = frozenset({"thing", "foe", "god", "number", "points", "award", "name", "roller", "own_shadow", "side", "nay"})


class Taken(NamedTuple):
    slot: str  # empty for a word or a tag
    label: str  # empty for a word
    fill: Fill


class Path(NamedTuple):
    at: int = 0
    cost: float = 0.0
    error: float = 0.0
    values: tuple[tuple[str, int | str], ...] = ()
    taken: tuple[Taken, ...] = ()


def walk(node: Node, line: Line, paths: list[Path]) -> list[Path]:
    if isinstance(node, str):
        return _take(line, paths, "", node, "")
    if isinstance(node, Chain):
        for part in node.nodes:
            if not (paths := walk(part, line, paths)):
                break
        return paths
    if isinstance(node, Choice):
        return _cheapest([path for option in node.nodes for path in walk(option, line, paths)])
    if isinstance(node, Slot):
        return _cheapest(_take(line, paths, node.kind, "", node.label))
    if isinstance(node, Tag):
        return [path._replace(values=(*path.values, (node.label, node.value))) for path in paths]
    found = list(paths)
    for _ in range(_MOST_REPEATS):
        if not (paths := walk(node.node, line, paths)):
            break
        found += paths
    return _cheapest(found)


def _take(line: Line, paths: list[Path], slot: str, word: str, label: str) -> list[Path]:
    found = []
    for path in paths:
        fills = line.fills(slot, word, path.at)
        if not fills or (label and label not in _LISTS and any(label == given for given, _ in path.values)):
            continue
        for fill in fills:
            if label == "count" and fill.error:  # "to" is far more often a misheard "a" than a "two"
                continue
            if (error := path.error + fill.error) <= line.allowance(fill.end):
                values = (*path.values, (label, fill.value)) if label else path.values
                taken = (*path.taken, Taken(slot, label, fill))
                found.append(Path(fill.end, path.cost + fill.cost, error, values, taken))
    return found


def _cheapest(paths: list[Path]) -> list[Path]:
    """Paths that have reached different positions do not compete, or long free text could never be kept."""
    if len(paths) < 2:
        return paths
    kept: dict[tuple[int, object], Path] = {}
    crowd: dict[int, int] = {}
    for path in sorted(paths, key=attrgetter("cost")):
        if (path.at, path.values) not in kept and crowd.get(path.at, 0) < (_BEAM // 8 if len(kept) < _BEAM else 2):
            kept[path.at, path.values] = path
            crowd[path.at] = crowd.get(path.at, 0) + 1
    return list(kept.values())


def finish(line: Line, paths: list[Path]) -> list[Path]:
    """Those that reach the line's end, past any last fillers."""
    return [
        path._replace(cost=path.cost + step.cost)
        for path in paths
        for step in line.onward(path.at)
        if step.end == line.end
    ]
