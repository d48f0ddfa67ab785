"""The god defeats something."""

import re
from collections.abc import Iterator

from companion.advisor.reading.cues import cue
from companion.advisor.reading.hits import Find, Hit, deeds, facts, first, hits, says
from companion.advisor.reading.lines import Line

_LIVING = ("monster", "animal", "hero", "race")  # a creature in such a myth is most likely the purchase itself
_SLAIN_BY_ME = r"(?:slain|killed|defeated|felled|beaten|vanquished) by (?:me|i|my)\b|fell (?:to|before|beneath) my\b"
_WHOM = r"(?:it|him|her|them|its|his|their|every head|(?:the|an?|that|this) (?:[\w-]+ ){0,3}?(?:<foe>|<beast>))\b"
_BLOW = rf"<strike> (?:(?:off|out|down|my \w+ \w+) )?{_WHOM}"


def slaying(lines: list[Line], kind: str) -> Find | None:
    hit = first(deeds(lines, "<slay>(?! <no_foe>)"), facts(lines, _SLAIN_BY_ME))
    if not hit and not says(lines, "<defeat>"):
        hit = first(_fights_won(lines), _foes_undone(lines, kind))
    if not hit:
        return None
    near = hit.around(lines, 3, 3)
    mighty = says(near, "<mighty>") and not says(near, r"<petty> (?:\w+ )?(?:<foe>|<beast>)")
    points = 15 if says(near, "<epic>") else 10 if says(near, "<scarred>") else 5 if mighty else 2
    return Find("slaying", points, hit.quote)


def _fights_won(lines: list[Line]) -> Iterator[Hit]:
    fights = (*deeds(lines, "<fight>(?! <no_foe>)"), *facts(lines, "<hostile>"))
    for fight in fights:
        after = fight.around(lines, 0, 4)
        if blow := first(deeds(after, _BLOW), facts(after, "<beaten>")):
            yield blow._replace(number=fight.number + blow.number)
    yield from deeds(lines, "<fight> (?:with )?(?:the|an?) ~ (?:<foe>|<beast>)")


def _foes_undone(lines: list[Line], kind: str) -> Iterator[Hit]:
    """No word for fighting, but a foe is there, and then it is struck or dead."""
    for foe in hits(lines, "<foe>|<beast>"):
        after = foe.around(lines, 0, 3)
        is_fell = bool(cue("<foe>").fullmatch(foe.match[0]))
        troubles = says(after[:1], "<troubling>", r"(?:<foe>|<beast>) ~ (?:me|my)\b")
        if cue(r"\bi (?:\w+ )?<make> (?:\w+ ){0,3}$|\b(?:my|like an?) $").search(foe.before) or (
            kind in _LIVING and not troubles
        ):
            continue
        endings = [blow for blow in deeds(after, _BLOW) if _is_violent(blow)]
        if (is_fell or troubles) and says(after, r"\bi\b") and not says(after, r"<person> ~ (?:<slay>|<fight>)"):
            endings += facts(after, "<beaten>")
        if is_fell and troubles:
            endings += hits(after, r"(?:\bso |\buntil |^)i (?!<kindly>)\w+ (?:on |at )?(?:it|him|her)\b")
        yield from (ending._replace(number=foe.number + ending.number) for ending in endings)


def _is_violent(blow: Hit) -> bool:
    """Without a fight around it, "put it", "threw it" or "cut it" is no blow unless it lands on the foe."""
    if re.match(r"(?:put|br\w+ght|bring|r[au]n|end|finish|cast)", blow.match[0]):
        return bool(re.match(r" (?:down|through|off|out|to death|low)\b", blow.line.read[blow.match.end() :]))
    mild = re.match(r"(?:thr[eo]w|fl[iu]ng|hurl|cut|split|br[eo]|b[io]u?nd|burn)\w* (?:it|them)\b", blow.match[0])
    return not mild or bool(cue("<foe>|<beast>").search(blow.line.read, 0, blow.match.start()))
