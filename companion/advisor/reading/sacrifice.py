"""The god gives up something of its own."""

import re

from companion.advisor.reading.cues import cue
from companion.advisor.reading.hits import Find, Hit, deeds, facts, first, hits, says
from companion.advisor.reading.lines import Line

_WORD = r"(?!(?:and|or|to|in|into|on|of|with|for|from|the|a|as|at|so|but|that|over)\b)[\w'-]+,? "
_SOME_OF = r"(?:(?:both|all|half|(?:an? |the )?(?:[\w-]+ ){1,2}of) )?"
_MY = rf"{_SOME_OF}my (?:{_WORD}){{0,3}}?"
_BODY = "(?:<being>|<core>|<organ>|<limb>|<token>)(?!')"
_SACRIFICES = (
    rf"<sever> (?:off|out|away|free|loose|open) {_MY}{_BODY}",
    rf"<sever> {_MY}{_BODY} (?:off|out|from|in two|in half|apart|free|loose|open)\b",
    r"<sever> (?:\w+ ){1,3}(?:from|out of) my (?:own )?(?:chest|breast|body|side|skull|sockets?|ribs|flesh)\b",
    rf"<sever> (?:off |out )?(?:an?|one|two|three|the) (?:{_WORD})?(?:<organ>|<limb>) (?:from|of) (?:my|mine)\b",
    rf"<maim> (?:{_MY}{_BODY}|myself)",
    rf"<renounce> (?:{_MY}(?!<no_loss>)[\w-]+\b|{_SOME_OF}myself|(?:an?|one) (?:<organ>|<limb>)|everything"
    r"|all (?:that )?i)",
    rf"<spend> (?:(?:it|them|him|her|the \w+) )?(?:{_MY}{_BODY}|{_SOME_OF}myself (?:to|into|up|for)\b|(?:an|one) eye)",
    rf"<ruin> (?:down |up )?{_MY}(?:<weapon>|<treasure>)",
    rf"(?:<spend>|<use>|<ruin>) (?:down |up |out |off )?{_SOME_OF}my (?:own |most |one )?<dear> (?!<no_loss>)[\w-]+",
    rf"<use> (?:out |in )?(?:{_MY}(?:<being>|<organ>|blood\b)|{_SOME_OF}my (?:own|beating|living) "
    r"(?:\w+ )?(?:heart|eye))",
    rf"(?:take|took|throw|threw|flung|placed?|forged?|turn(?:ed)?|used?)s? {_MY}heart\b",
    r"(?:<use>|<spend>|<sever>) (?:\w+ )?(?:a |the )?(?:half|part|piece|most|all|last) of (?:myself"
    rf"|what i am|{_MY}{_BODY})",
    rf"(?:open|cut|prick|pierc|stabb?)\w* (?:an? |{_MY})(?:vein|wrist|palm|breast|chest)s?\b(?! [^.]*heart)",
    r"\b(?:bled|bleeds?) (?:myself|into|onto|over|upon|for)\b",
    r"(?:gave|gives?|given|spent|poured) (?:up |out |away )?(?:nearly |almost )?(?:all|everything) (?:that )?i\b",
    rf"lets? (?:\w+ ){{1,3}}(?:take|have|eat|keep|devour) {_MY}{_BODY}",
    rf"<make> (?:[\w'-]+ ){{1,4}}(?:from|out of) {_MY}(?:<being>|<organ>|heart|eye|blood)\b",
)
_PRICES_PAID = (
    rf"\b(?:off|out) (?:came|comes|went|goes) {_MY}{_BODY}",
    rf"\bmy (?:{_WORD}){{0,2}}(?:<being>|<organ>|heart|eye|arm|leg|hand)s? (?:became|becomes?|(?:is"
    r"|are) now|went into)\b",
    r"\b(?:was|is) my (?:\w+ )?sacrifice|\bi (?:made|makes?) (?:a|the|this) (?:\w+ )?sacrifice",
    rf"costs? (?:me|i) (?:{_MY}(?!<no_loss>)\w+|(?:an?|one) {_BODY})",
    rf"\b(?:price|cost|payment|toll) (?:\w+ ){{0,3}}(?:was|is) {_MY}\w+",
    rf"\bmy (?:{_WORD}){{0,2}}{_BODY} (?:was|is|were) the (?:price|cost|payment)",
    rf"\b(?:is|was|are|were) (?:made (?:of|from) )?my (?:own|left|right|severed) (?:{_WORD})?(?:<organ>"
    r"|eye|heart|arm|leg)",
)
_FIGURES_OF_SPEECH = (
    r"heart and soul|lost my (?:head|heart|mind|voice for)|(?:hung|buried|burying) my (?:head|face|hands?|fingers)"
    r"|plant\w* my (?:feet|foot)|(?:ground|grind\w*) my teeth|(?:gave|give\w*|offer\w*) (?:\w+ ){0,2}my "
    r"(?:name|hand)\b(?! up)"
    r"|(?:put|took|take\w*|pull\w*|drew|draw\w*|lift\w*) (?:out |off |away )?my (?:\w+ )?(?:hands?|arms?"
    r"|foot|feet|fingers?|head|tongue)\b"
    r"|(?:took|take\w*|tore) my eyes (?:off|from)|(?:left|leave\w*) my (?:\w+ )?(?:hand|foot|name)"
    r"|(?:burn\w*|split) my (?:finger|tongue|hand)s?\b"
    r"|spent my life|lost myself|(?:pour\w*|put) (?:all )?my (?:heart|strength|power)"
)


def sacrifice(lines: list[Line]) -> Find | None:
    told = [*deeds(lines, *_SACRIFICES), *facts(lines, *_PRICES_PAID)]
    told = [hit for hit in told if not cue(_FIGURES_OF_SPEECH).search(hit.words(9))] or _implied(lines)
    if told:
        return max((Find("sacrifice", _worth(hit.words(14), lines), hit.quote) for hit in told), key=lambda f: f.points)
    prized = first(hits(lines, "<prized>"))
    if prized and says(prized.around(lines, 2, 3), "<gone>"):
        return Find("sacrifice", 10 if _was_the_only_weapon(lines) else 3, prized.quote)
    return None


def _implied(lines: list[Line]) -> list[Hit]:
    """No verb that we know, but something of the god's is named and a loss is spoken of close by."""
    if says(lines, "<scarred>") and says(lines, "<foe>|<fight>|<slay>|<hostile>"):
        return []
    owned = facts(lines, rf"\bmy (?:{_WORD}){{0,2}}?(?:{_BODY}|<weapon>|<treasure>)", r"\b(?:one|two|both) of mine\b")
    return [hit for hit in owned if not _is_only_used(hit) and says(hit.around(lines, 1, 2), "<loss>", "<gone>")]


def _is_only_used(hit: Hit) -> bool:
    if cue(r"my (?:\w+ )?(?:heart|soul|<organ>)").match(hit.match[0]) and hit.before.endswith(" with "):
        return False
    return bool(cue(r"(?:\b(?:with|in|on|at|under|between|over|through|to|by|into)|<gesture>) $").search(hit.before))


def _was_the_only_weapon(lines: list[Line]) -> bool:
    return says(lines, r"\b(?:only|one|sole|last|no other) (?:\w+ )?<weapon>|\bno weapon|unarmed|weaponless")


def _worth(given: str, lines: list[Line]) -> int:
    partly = re.search(r"\b(?:piece|part|bit|sliver|drop|little|spark|shard|some|fragment|portion|strand) of", given)
    if cue(r"my (?:\w+ ){0,2}<being>|myself|everything|(?:all|what) (?:that )?i\b").search(given):
        return 7 if partly else 12 if "half" in given else 5 if cue("<maim> myself").search(given) else 15
    if cue(r"<core>|only (?:\w+ )?<kin>").search(given):
        return 5 if partly else 10
    if cue("<weapon>").search(given):
        return 10 if _was_the_only_weapon(lines) else 5
    if cue(r"<organ>|<limb>|of mine").search(given):
        return 7 if re.search(r"\bboth\b|(?<!of my )\beyes\b", given) else 5
    return 4 if re.search(r"blood|vein|bled|bleed", given) else 3
