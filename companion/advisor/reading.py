"""What a myth plainly says: a sacrifice, a slaying, a flaw, a god's story or a new deity, and how great a one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.advisor.cues import cue
from companion.advisor.lines import Line, lines_of

_MEANT_TO_HARM = ("curse", "monster", "prophecy", "miracle", "underworld")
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
    rf"lets? (?:\w+ ){{1,3}}(?:take|have|eat|keep|devour) {_MY}{_BODY}",
    rf"<make> (?:[\w'-]+ ){{1,4}}(?:from|out of) {_MY}(?:<being>|<organ>|heart|eye|blood)\b",
)
_PRICES_PAID = (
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


class Find(NamedTuple):
    award: str
    points: int
    quote: str
    deity: str = ""


class _Hit(NamedTuple):
    number: int  # of the line
    line: Line
    match: re.Match[str]

    @property
    def quote(self) -> str:
        return self.line.quote(self.match.start())


@lru_cache(maxsize=256)
def read_myth(text: str, teller: str, others: tuple[str, ...] = (), kind: str = "") -> tuple[Find, ...]:
    """``kind`` is what the teller bought this turn. Amounts follow the book's guides."""
    lines = lines_of(text, teller, others)
    slaying, sacrifice = _slaying(lines, kind), _sacrifice(lines)
    finds = (_flaw(lines, kind), _god_story(lines), sacrifice, _deity(lines, (teller, *others)), slaying)
    return tuple(find for find in finds if find)


def _hits(lines: Sequence[Line], *patterns: str) -> Iterator[_Hit]:
    for number, line in enumerate(lines):
        for pattern in patterns:
            yield from (_Hit(number, line, match) for match in cue(pattern).finditer(line.read))


def _true(lines: Sequence[Line], *patterns: str) -> Iterator[_Hit]:
    return (hit for hit in _hits(lines, *patterns) if hit.line.is_real(hit.match.start()))


def _deeds(lines: Sequence[Line], *patterns: str) -> Iterator[_Hit]:
    return (hit for hit in _hits(lines, *patterns) if hit.line.is_by_the_god(hit.match.start()))


def _says(lines: Sequence[Line], pattern: str) -> bool:
    return any(_hits(lines, pattern))


def _sacrifice(lines: list[Line]) -> Find | None:
    hits = [*_deeds(lines, *_SACRIFICES), *_true(lines, *_PRICES_PAID)]
    hits = [
        hit for hit in hits if not cue(_FIGURES_OF_SPEECH).search(hit.line.read, hit.match.start(), hit.match.end() + 9)
    ]
    finds = [
        Find("sacrifice", _worth(hit.line.read[hit.match.start() : hit.match.end() + 14], lines), hit.quote)
        for hit in hits
    ]
    if not finds and (prized := next(_hits(lines, "<prized>"), None)):
        gone = next(_true(lines[prized.number : prized.number + 3], "<gone>"), None)
        if gone or _says(lines[prized.number :], "(?:never|not) (?:have|get|see) (?:it|them) (?:back|again)"):
            only_weapon = cue("only (?:one )?(?:\\w+ )?<weapon>").search(prized.line.read)
            return Find("sacrifice", 10 if only_weapon else 3, prized.quote)
    return max(finds, key=lambda find: find.points, default=None)


def _worth(given: str, lines: list[Line]) -> int:
    partly = re.search(r"\b(?:piece|part|bit|sliver|drop|little|spark|shard|some|fragment|portion|strand) of", given)
    if cue(r"my (?:\w+ ){0,2}<being>|myself|everything|(?:all|what) (?:that )?i\b").search(given):
        return 7 if partly else 12 if "half" in given else 5 if cue("<maim> myself").search(given) else 15
    if cue("<core>|only (?:\\w+ )?(?:<weapon>|<kin>)").search(given):
        return 5 if partly else 10
    if cue("<weapon>").search(given):
        return 10 if _says(lines, "(?:only|one|sole) (?:\\w+ )?<weapon>|unarmed|weaponless") else 5
    if cue("<organ>|<limb>").search(given):
        return 7 if re.search(r"\bboth\b|\beyes\b", given) else 5
    return 3


def _slaying(lines: list[Line], kind: str) -> Find | None:
    hit = next(_deeds(lines, "<slay>(?! <no_foe>)"), None) or next(
        _true(
            lines,
            r"(?:slain|killed|defeated|felled|beaten|vanquished) by (?:me|i|my)\b|fell (?:to|before|beneath) my\b",
        ),
        None,
    )
    if not hit and not _says(lines, "<defeat>"):
        fights = next(_deeds(lines, "<fight>(?! <no_foe>)"), None) or next(_true(lines, "<hostile>"), None)
        foe = next(_hits(lines, "<foe>"), None) if kind not in ("monster", "animal", "hero", "race") else None
        foe = foe or next(_hits(lines, r"\b(?:an?|some|the) (?:\w+ ){0,3}<foe> ~ (?:me|my)\b"), None)
        blow = None
        if start := fights or foe:
            whom = r"(?:it|him|her|them|its|his|their|every head|(?:the|an?|that|this) (?:[\w-]+ ){0,3}?<foe>)\b"
            blows = _deeds(lines[start.number : start.number + 4], rf"<strike> (?:(?:off|out|down|my \w+ \w+) )?{whom}")
            blow = next((b for b in blows if fights or _is_violent(b)), None)
        if fights and (blow or _says(lines[fights.number :], "<beaten>")):
            hit = blow or fights
        else:
            hit = blow or next(_deeds(lines, "<fight> (?:with )?(?:the|an?) ~ <foe>"), None)
    if not hit:
        return None
    near = lines[max(0, hit.number - 3) : hit.number + 4]
    mighty = _says(near, "<mighty>") and not _says(near, "<petty> (?:\\w+ )?<foe>")
    points = 15 if _says(near, "<epic>") else 10 if _says(near, "<scarred>") else 5 if mighty else 2
    return Find("slaying", points, hit.quote)


def _is_violent(blow: _Hit) -> bool:
    """Without a fight around it, "put it", "threw it" or "cut it" is no blow unless it lands on the foe."""
    if re.match(r"(?:put|br\w+ght|bring|r[au]n|end|finish|cast)", blow.match[0]):
        return bool(re.match(r" (?:down|through|off|out|to death|low)\b", blow.line.read[blow.match.end() :]))
    mild = re.match(r"(?:thr[eo]w|fl[iu]ng|hurl|cut|split|br[eo]|b[io]u?nd|burn)\w* (?:it|them)\b", blow.match[0])
    return not mild or bool(cue("<foe>").search(blow.line.read, 0, blow.match.start()))


def _flaw(lines: list[Line], kind: str) -> Find | None:
    faults = (h for h in _true(lines, "<fault>") if not re.search(r"\bno (?:\w+ )?$", h.line.read[: h.match.start()]))
    slips = [*_hits(lines, "<slip>"), *_deeds(lines, r"<make> ~ too (?!many to|much to)\w+")]
    hit = next(faults, None) or next((h for h in slips if _harm_follows(lines, h)), None)
    hit = hit or next(_deeds(lines, r"<make> (?:it|them|him|her|the \w+|their \w+|its \w+) (?:\w+ )?too \w+"), None)
    if not hit and kind not in _MEANT_TO_HARM:
        spoilt = (
            r"\b(?:but|yet|though|although|however|only),? (?!i\b|my\b|we\b)(?:[\w'-]+,? ){0,7}?(?:<harm>|too \w+)",
            r"\bi (?:\w+ )?(?:made|makes?|left) (?:it|them) (?:\w+ )?<harm>",
            r"\bi (?:\w+ )?(?:cursed?|crack(?:ed)?|poison(?:ed)?|taint(?:ed)?|blight(?:ed)?|cripple[ds]?)s? (?:it"
            r"|them|my own)\b",
        )
        hits = (
            h
            for h in _hits(lines, *spoilt)
            if not re.search(r"\b(?:never|not|no|nothing)\b (?:\w+ )?\w+$|cannot be$", h.match[0])
        )
        hit = next(hits, None) or next(_true(lines, "<doom>"), None) or _catastrophe(lines)
    if not hit:
        return None
    after = lines[max(0, hit.number - 1) : hit.number + 4]
    if doom := next(_true(after, "<doom>"), None):
        return Find("flawed creation", 20, doom.quote)
    if catastrophe := _catastrophe(after):
        return Find("flawed creation", 15, catastrophe.quote)
    if grave := next(_hits(lines[hit.number : hit.number + 4], "<widespread>"), None):
        return Find("flawed creation", 10, grave.quote)
    slight = _says(lines[hit.number : hit.number + 3], "<slight>")
    return Find("flawed creation", 2 if slight else 8 if kind == "land" else 5, hit.quote)


def _harm_follows(lines: list[Line], slip: _Hit) -> bool:
    rest = " ".join([slip.line.read[slip.match.end() :][:400], *(line.read for line in lines[slip.number + 1 :][:2])])
    return bool(cue("<harm>|<doom>|<disaster>|<slight>").search(rest))


def _catastrophe(lines: list[Line]) -> _Hit | None:
    ruin = r"<disaster>|<wreck> ~ (?:cit(?:y|ies)|towns?|villages?|coasts?|every(?:thing|one)|all|whole|lands?|world)\b"
    ruin += r"|(?:whole \w+|land|world|everything|seas?|mountains?|ground|cities) (?:\w+ )?<wreck>|\berupts?\b"
    return next((hit for hit in _hits(lines, "<recurring>") if _says(lines[hit.number :][:1], ruin)), None)


def _god_story(lines: list[Line]) -> Find | None:
    if origin := next(_hits(lines, "<origin>"), None):
        return Find("god story", 9, origin.quote)
    why = (
        r"<because>,? (?:\w+ ){0,2}?i <nature>",
        r"<because> (?:they|mortals|people|men) (?:call|name|know) (?:me|i)\b",
        r"\bi ha(?:ve|s) (?:hated|loved|feared|been the|been an?|distrusted) [^.;]{0,60}(?:ever since"
        r"|since that|from that)",
        r"\bi <feel> [^.;,]{0,50} because\b",
        r"\bmy (?:mother|father|parents) (?:was|were)\b",
        "<past_self>",
    )
    changed_by_a_loss = _sacrifice(lines) or _says(lines, "<scarred>")
    for hit in _hits(lines, *why):
        if not changed_by_a_loss or re.search(r"why|reason|call|hate|love|fear|young|child", hit.match[0]):
            return Find("god story", 5, hit.quote)
    hints = (
        r"\bi (?:have|has|had) (?:always|never been)\b|\bi (?:always|secretly) (?:have|<feel>)",
        r"\bi (?!\w+ed\b)(?:do |so |truly )?<feel>(?! (?:it|them|how|what|this|that|my new)\b)",
        r"\bi (?:am|is) (?:an? |very |so |by nature )?<temper>",
        r"\bi,? (?:am |is )?(?:the|an?) (?:\w+ )?(?:<god>|lord|lady|keeper|mother|father) (?:of|who)\b",
        r"\bi (?:cannot|can't|can never|could never) (?:bear|stand|abide|resist)\b|\bmy nature\b",
    )
    hints_given = list(_hits(lines, *hints))
    return (
        Find("god story", min(3, 1 + len({h.number for h in hints_given})), hints_given[0].quote)
        if hints_given
        else None
    )


def _deity(lines: list[Line], gods: tuple[str, ...]) -> Find | None:
    plainly = (
        r"\b(?:an?|one|two|three|the|this) (?:\w+ )?<young> (?:\w+ )?<god>|\banother <god> ~ <emerge>|\bgodling\b",
        r"(?:\b(?:became|becomes?|into|made (?:him|her|it)|makes? (?:him|her|it)|birth to|bore|was born)"
        r"|<emerge>) an? (?:\w+ )?<god>",
        r"\ban? (?:\w+ )?<god> (?:was|is) born|\bto godhood\b|\b(?:him|her) divine\b",
    )
    titled = r"(?:<god>|\blord|\blady) (?:of|who)\b|\b(?:is|was) an? <god>|\bthe <god> \w+"
    known = "|".join(re.escape(name.casefold()) for name in gods[1:]) or "$^"
    for hit in (*_true(lines, *plainly), *_true(lines, titled)):
        before = hit.line.read[max(0, hit.match.start() - 60) : hit.match.start()]
        near = lines[max(0, hit.number - 1) : hit.number + 2]
        teller = r"\b(?:i|me),? (?:(?:am|is|was|have|has|been|once|became|become|now|still|only|just|as|the|an?) )*$"
        if re.search(rf"{teller}|\b(?:{known}),? (?:the |is |an? )*$|\b(?:like|as) (?:an? |the )?$", before) and not (
            re.match(r"made|make|bore|creat|shap|rais|father|beg[eo]t", hit.match[0])
        ):
            continue
        name = _new_name(lines[hit.number : hit.number + 2], gods)
        born = cue("<kin>|<emerge>").search(before) or (
            name and _says(near, r"<kin>|\bborn\b|<emerge> (?:out|from|forth|up)\b")
        )
        if hit.match.re is not cue(titled) or (born and (name or cue("<kin>").search(before))):
            points = 2 if _says([hit.line], "<lowly> (?:\\w+ )?<god>") else 4 if _says(near[-2:], "<lofty>") else 3
            return Find("new deity", points, hit.quote, name)
    return None


def _new_name(lines: list[Line], gods: tuple[str, ...]) -> str:
    name = r"([A-Z][\w'-]+(?: [A-Z][\w'-]+)?)"
    namings = (
        rf"\b(?:god|goddess|deity|daughter|son|sister|brother|child),? (?:named |called )?{name}",
        rf"(?<!^){name}, (?:the |a )?(?:\w+ )?(?:god|goddess|deity|lord|lady)\b",
        r"\b(?:(?:[Hh]is|[Hh]er|[Ii]ts|whose) name (?:is|was)|(?:[Hh]e|[Ss]he) (?:is|was)(?: called| named)?"
        rf"|(?:named?|call(?:ed)?) (?:him|her)) {name}",
    )
    found = (match[1] for naming in namings for line in lines for match in re.finditer(naming, line.said))
    return next((each for each in found if each.removesuffix("'s") not in (*gods, "The")), "")
