"""The book's chart of each god's points by turn."""

import textwrap
from collections.abc import Iterator
from html import escape

from companion.lore.codex import Codex, grouped
from companion.picture import colour
from companion.store import lore_records as r

_WIDTH, _HEIGHT = 760, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 540, 16, 312
_LABEL, _LABEL_LETTERS = 18, 22  # the height of a line of a god's label, and its length
_DASHES = ("none", "8 4", "2 4", "10 4 2 4")  # for pages printed in black
_MOST_DOTS = 40


def _step(span: int, most: int) -> int:
    """The least round step that crosses ``span`` in at most ``most``."""
    steps: Iterator[int] = (base * 10**power for power in range(20) for base in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


def points_chart(codex: Codex) -> str:
    balances = codex.tables.balances
    turns = max(1, *(balance.turn for balance in balances))
    least, most = min(x.points for x in balances), max(x.points for x in balances)
    step = _step(max(most - least, 5), 6)
    low, high = least // step * step, (most // step + 1) * step

    def x(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / turns, 1)

    def y(points: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (points - low) / (high - low), 1)

    def axes() -> Iterator[str]:
        for points in range(low, high + 1, step):
            yield f'<path d="M{_LEFT} {y(points)}H{_RIGHT}" stroke="#ddd3bf"/>'
            yield f'<text x="{_LEFT - 8}" y="{y(points) + 5}" text-anchor="end">{points:,}</text>'
        for turn in range(0, turns + 1, _step(turns, 14)):
            yield f'<text x="{x(turn)}" y="{_BOTTOM + 20}" text-anchor="middle">{turn or "start"}</text>'
        yield f'<text x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 6}" text-anchor="middle" font-style="italic">turn</text>'

    lines: list[list[r.Balance]] = list(grouped(balances, lambda balance: [balance.god_id]).values())
    parts, label_at = list(axes()), 0.0
    for line in sorted(lines, key=lambda line: -line[-1].points):
        last = line[-1]
        ink, dashes = colour(last.god_id, dark=False), _DASHES[last.god_id % len(_DASHES)]
        path = " ".join(f"{x(balance.turn)},{y(balance.points)}" for balance in line)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{ink}" stroke-width="2.2" ')
        parts.append(f'stroke-dasharray="{dashes}" stroke-linejoin="round"/>')
        dots = line if turns <= _MOST_DOTS else [last]
        parts += [f'<circle cx="{x(dot.turn)}" cy="{y(dot.points)}" r="3.2" fill="{ink}"/>' for dot in dots]
        label_at = max(y(last.points) + 5, label_at + _LABEL)
        leader = f"M{x(last.turn)} {y(last.points)}L{_RIGHT + 26} {label_at - 5}"
        parts.append(f'<path d="{leader}" stroke="{ink}" stroke-width=".7"/>')
        first, *more = textwrap.wrap(f"{last.god} {last.points:,}", _LABEL_LETTERS)
        spans = "".join(f' <tspan x="{_RIGHT + 40}" dy="{_LABEL}">{escape(words)}</tspan>' for words in more)
        parts.append(
            f'<text x="{_RIGHT + 30}" y="{label_at}" fill="{ink}" font-weight="bold">{escape(first)}{spans}</text>'
        )
        label_at += _LABEL * len(more)
    return (
        f'<svg viewBox="0 0 {_WIDTH} {max(_HEIGHT, label_at + 8)}" role="img" font-size="15" fill="#5b5546" '
        f'aria-label="Each god\'s points at the end of each turn">{"".join(parts)}</svg>'
    )
