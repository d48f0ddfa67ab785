"""The myth shows who the god is."""

import re

from companion.advisor.reading.hits import Find, first, hits
from companion.advisor.reading.lines import Line

_WHYS = (
    r"<because>,? (?:\w+ ){0,2}?i <nature>",
    r"<because> (?:they|mortals|people|men) (?:call|name|know) (?:me|i)\b",
    r"\bi ha(?:ve|s) (?:hated|loved|feared|been the|been an?|distrusted) [^.;]{0,60}(?:ever since"
    r"|since that|from that)",
    r"\bi <feel> [^.;,]{0,50} because\b",
    r"\b(?:ask|asks|wonder|know|reason|explains) why i\b|\bi ha(?:ve|s) never since\b",
    r"\b(?:so now|and now|now) i (?:always|never|go|wear|hide|keep|trust|hate|fear|cannot)\b",
    r"\b(?:it|that|this|which) (?:made|left|has made|turned) me (?:into )?(?:an? )?(?:<temper>|what i am|who i am)",
    r"\bmy (?:mother|father|parents) (?:was|were)\b|\b(?:is|was) my (?:mother|father)\b",
    "<past_self>",
)
_HINTS = (
    r"\bi (?:have|has|had) (?:always|never been)\b|\bi (?:always|secretly) (?:have|<feel>)",
    r"\bi (?!\w+ed\b)(?:do |so |truly )?<feel>(?! (?:it|them|how|what|this|that|my new)\b)",
    r"\bi (?:am|is) (?:an? |very |so |by nature )?<temper>(?! of (?:it|them|my))",
    r"\bi,? (?:am |is )?(?:the|an?) (?:\w+ )?(?:<god>|lord|lady|keeper|mother|father) (?:of|who)\b",
    r"\bi (?:cannot|can't|can never|could never) (?:bear|stand|abide|resist)\b|\bmy nature\b",
)


def god_story(lines: list[Line], maimed: bool) -> Find | None:
    """A lasting change belongs to the sacrifice or the fight that ``maimed`` the god, and earns nothing more."""
    if origin := first(hits(lines, "<origin>")):
        return Find("god story", 9, origin.quote)
    for why in hits(lines, *_WHYS):
        if not maimed or re.search(r"why|reason|call|hate|love|fear|young|child", why.match[0]):
            return Find("god story", 5, why.quote)
    hints = list(hits(lines, *_HINTS))
    return Find("god story", min(3, 1 + len({hint.number for hint in hints})), hints[0].quote) if hints else None
