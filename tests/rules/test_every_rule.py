import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
RULES = [f"{book}{n}" for book, last in (("C", 36), ("S", 25), ("B", 9)) for n in range(1, last + 1)]
NOT_ENFORCED = {
    "C4": "the size of a land is the GM's judgement; the scale is only recorded and shown",
    "C36": "play by post and reuse of the world ask nothing of the engine; posts and exports have their own tests",
}


def test_each_rule_has_a_test_that_names_it_or_a_reason():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "tests" / "rules").glob("test_*.py"))
    tested = {id for name in re.findall(r"^def test_(\w+)", sources, re.M) for id in name.split("_")}
    assert [id for id in RULES if id not in tested] == list(NOT_ENFORCED)


def test_each_rule_can_be_looked_up_in_the_docs():
    page = (ROOT / "docs" / "rulings.md").read_text("utf-8")
    assert re.findall(r"^\| ([CSB]\d+) \|", page, re.M) == RULES


def test_the_engine_cites_only_real_rules():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "companion" / "rules").rglob("*.py"))
    assert set(re.findall(r"\b[CSB]\d+\b", sources)) <= set(RULES)
