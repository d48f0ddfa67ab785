"""The book's chart of points."""

from xml.etree import ElementTree

from companion.export.chart import points_chart
from companion.lore.codex import codex_of
from companion.rules.setup import Seat
from tests.games import new_game

NAMES = [f"The Keeper of the Sunken {what}" for what in ("Choirs", "Chains", "Chimes", "Charts", "Chests", "Chalk")]


def test_long_names_with_equal_points_are_whole_and_apart():
    chart = ElementTree.fromstring(points_chart(codex_of(new_game(gods=tuple(map(Seat, NAMES))).snapshot)))
    labels = chart.findall("text[@font-weight='bold']")
    assert ["".join(label.itertext()) for label in labels] == [f"{name} 200" for name in NAMES]
    tops = [float(label.get("y")) for label in labels]
    ends = [top + sum(float(line.get("dy")) for line in label) for top, label in zip(tops, labels, strict=True)]
    size, height = float(chart.get("font-size")), float(chart.get("viewBox").split()[3])
    assert all(end + size <= top for end, top in zip(ends, tops[1:], strict=False)) and ends[-1] < height
