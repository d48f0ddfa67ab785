"""The myth brings a new god into being."""

import re
from collections.abc import Iterator, Sequence

from companion.advisor.reading.cues import cue
from companion.advisor.reading.hits import Find, Hit, facts, says
from companion.advisor.reading.lines import Line

_OUTRIGHT = (
    r"\b(?:an?|one|two|three|the|this) (?:\w+ )?<young> (?:\w+ )?<god>|\banother <god>|\bgodling\b",
    r"(?:\b(?:into|(?:made|makes?) (?:him|her|it)|birth to|was born|as)|<emerge>) an? (?:\w+ )?<god>",
    r"\ban? (?:\w+ )?<god> (?:was|is) born|\bto godhood\b|\b(?:him|her) divine\b|\b(?:youngest|newest) of the gods",
    r"\b(?:is now|will be|shall be|became|becomes?) (?:an? |the )?<god>",
)
_TITLED = r"(?:<god>|\blord|\blady|\bpatron) (?:of|who)\b|\ban? (?:\w+ )?<god>|\bthe <god> \w+"
_CHILD = r"\b(?:i|we) (?:had|bore|begot|fathered|have|gave birth to) an? (?:\w+ )?(?:son|daughter|child)\b"
_THE_TELLER = r"\b(?:i|me),? (?:(?:am|is|was|have|has|been|once|became|become|now|still|only|just|as|the|an?) )*$"
_NAME = r"([A-Z][\w'-]+(?: [A-Z][\w'-]+)?)"
_NAMINGS = (
    rf"\b(?:god|goddess|deity|daughter|son|sister|brother|child),? (?:named |called )?{_NAME}",
    rf"{_NAME}(?:,| is now| is| will be) (?:the |a )?(?:\w+ )?(?:god|goddess|deity|lord|lady)\b",
    r"\b(?:name (?:is|was)|(?:[Hh]e|[Ss]he|This) (?:is|was)(?: called| named)?|(?:named?|call(?:ed)?) "
    rf"(?:him|her)) {_NAME}",
)
_NO_NAMES = ("The", "He", "She", "It", "There", "This", "That", "Now", "Then", "So", "And", "But", "Here")


def new_deity(lines: list[Line], teller: str, others: tuple[str, ...], kind: str) -> Find | None:
    for hit in _births(lines, (teller, *others), kind):
        known = "|".join(re.escape(name.casefold()) for name in others) or "$^"
        is_old = re.search(rf"{_THE_TELLER}|\b(?:{known}),? (?:the |is |an? )*$|\blike (?:an? |the )?$", hit.before)
        if is_old and not re.match(r"i |we |made|make|bore|creat|shap|rais|father|beg[eo]t", hit.match[0]):
            continue
        near = hit.around(lines, 0, 1)
        points = 2 if says([hit.line], r"<lowly> (?:\w+ )?<god>") else 4 if says(near, "<lofty>") else 3
        return Find("new deity", points, hit.quote, _new_name(near, (teller, *others)))
    return None


def _births(lines: list[Line], gods: tuple[str, ...], kind: str) -> Iterator[Hit]:
    yield from (hit for hit in facts(lines, *_OUTRIGHT) if not hit.match[0].startswith("as ") or "born" in hit.before)
    for title in facts(lines, _TITLED):
        named = _new_name(title.around(lines, 0, 1), gods)
        born = says(title.around(lines, 1, 1), r"<kin>|\bborn\b|<emerge> (?:out|from|forth|up)\b")
        if cue("<kin>").search(title.before) or (named and (born or cue("<emerge>").search(title.before))):
            yield title
    if kind != "hero":  # a god's child is a god, unless it was bought as a hero
        yield from facts(lines, _CHILD)


def _new_name(lines: Sequence[Line], gods: tuple[str, ...]) -> str:
    found = (match[1] for naming in _NAMINGS for line in lines for match in re.finditer(naming, line.said))
    names = (" ".join(word for word in each.split() if word not in _NO_NAMES) for each in found)
    return next((name for name in names if name and name.removesuffix("'s") not in gods), "")
