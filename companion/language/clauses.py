"""One clause of history as facts for the engine. It gives none unless every word is accounted for."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from msgspec.structs import replace

from companion.language.parties import known, mentions
from companion.language.terms import Verb, compiled, cue, nouns, terms
from companion.rules import commands as c
from companion.rules.history import HOMES, Mention, NewEntry, Party, RelationKind, Way
from companion.rules.state import State
from companion.rules.wording import a
from companion.rules.years import opening_years, years_in


def _way(found: re.Match[str]) -> Way:
    point = re.sub(r"[ -]", "", found["within"] or found["bearing"] or "").lower()
    if found["within"]:
        way = f"in the {point} of"
        return cast(Way, way) if way in get_args(Way) else "in the middle of"
    named = {"bearing": f"{point} of", "between": "between", "next": "next to", "above": "above", "below": "below"}
    return cast(Way, next((way for group, way in named.items() if found[group]), "in"))


def _cuts(text: str, joint: str) -> list[tuple[str, str]]:
    """The whole, and then each way to part it at that cue."""
    return [(text, ""), *((text[: cut.start()], text[cut.end() :]) for cut in cue(joint).finditer(text))]


class ClauseReader:
    def __init__(self, state: State, *, careless: bool) -> None:
        """``careless`` is for a line with no capitals to tell its names by."""
        self.state, self._careless = state, careless

    def facts(self, text: str) -> list[c.Fact]:
        text = cue("opening").sub("", text)
        if years := self._years(text):
            return years
        for pattern, plain in terms().rewordings:
            text = compiled(pattern).sub(plain, text)
        return next(self._relations(text), None) or self._lying(text) or self._entries(text)

    def _named(self, said: str, usual: str = "", noun: str = "") -> list[Mention]:
        return mentions(self.state, said, usual, careless=self._careless, noun=noun)

    def _placing(self, subjects: list[Mention], way: Way, around: list[Mention], why: str = "") -> c.Relate:
        first = subjects[0]
        thing = self.state.things[first.id] if isinstance(first, Party) and first.what == "thing" else None
        living = first.entry in ("person", "group") if isinstance(first, NewEntry) else not thing or thing.is_living
        return c.Relate("lives in" if living and way == "in" else way, tuple(subjects), tuple(around), why)

    def _placed(self, said: str, usual: str) -> tuple[list[Mention], list[c.Fact]]:
        """Names, and where they are said to lie: "a city called Wick in the north of Ashfall"."""
        for way in cue("way").finditer(said):
            named, around = self._named(said[: way.start()], usual), self._named(said[way.end() :])
            if named and around:
                return named, [self._placing(named, _way(way), around)]
        return self._named(said, usual), []

    def _years(self, text: str) -> list[c.Fact]:
        if year := cue("year").fullmatch(text):
            passed = years_in(f"{year['year']} years") - self.state.year
            return [c.PassYears(passed)] if passed > 0 else []
        passed, rest = opening_years(text)
        later = self.facts(rest) if passed and rest else []
        return [c.PassYears(passed), *later] if passed and (later or not rest) else []

    def _relations(self, text: str) -> Iterator[list[c.Fact]]:
        """By the first verb that fits, in its longest wording."""
        found = [
            (match, verb)
            for verb in terms().verbs
            for say in verb.say
            for match in compiled(rf" (?:{say})(?= |,|$)").finditer(text)
        ]
        for match, verb in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
            before, after = text[: match.start()], text[match.end() :].lstrip(", ")
            denial = cue("denial").search(before)
            if denial and (verb.ends or (denial["not"] and not re.search(r"(?i)any ?more$", after))):
                continue
            if denial:
                before, verb = before[: denial.start()], replace(verb, ends=True, new=("", ""), alone=True)
            after = cue("part").sub(r" \g<whole>, in the \g<part>", cue("afterword").sub("", f" {after}"))
            noun = (match.groupdict().get("noun") or "").lower()
            for objects, why in _cuts(after, "reason"):
                if facts := self._relation(verb, cue("helpers").sub("", before), objects.strip(), why, noun):
                    never = bool(denial and denial["never"])
                    yield [replace(x, mistaken=never) if isinstance(x, c.Unrelate) else x for x in facts]

    def _relation(self, verb: Verb, before: str, after: str, why: str, noun: str) -> list[c.Fact]:
        usual = verb.new[::-1] if verb.turned else verb.new
        subjects = self._named(before, usual[0], "" if known(self.state, before) else noun)
        objects, places = self._placed(after, usual[1]) if after else ([], [])
        anchored = any(isinstance(x, Party) or x.noun for x in subjects + objects)
        if not subjects or (after and not objects) or (self._careless and not anchored):
            return []
        if verb.means == ("founded",) and not verb.turned and self._may_be_a_purchase(subjects, objects):
            return []
        pairs = [(objects, subjects) if verb.turned and after else (subjects, objects)]
        if not after and verb.mutual and len(subjects) > 1:
            earlier = verb.means == ("hates",)  # hatred is one-sided unless it is said both ways
            others = [(subjects[:at] if earlier else []) + subjects[at + 1 :] for at in range(len(subjects))]
            pairs = [([one], rest) for one, rest in zip(subjects, others, strict=True) if rest]
        elif not after and not (verb.ends and (verb.alone or verb.mutual)):
            return []
        if not verb.ends:
            return [*(c.Relate(verb.means[0], tuple(x), tuple(y), why, verb.instead) for x, y in pairs), *places]
        kinds: tuple[RelationKind, ...] = (*HOMES, "part of") if verb.means == ("lives in",) else verb.means
        return [
            c.Unrelate(kinds, one, tuple(other for other in others if isinstance(other, Party)))
            for ones, others in pairs
            for one in ones
            if isinstance(one, Party)
        ]

    def _may_be_a_purchase(self, makers: list[Mention], made: list[Mention]) -> bool:
        """What a god builds is bought, and so is a landmark. An unknown builder may be a god who was misheard."""
        if any(isinstance(x, Party) and x.what != "thing" for x in makers):
            return True
        strange = any(isinstance(x, NewEntry) and not x.noun for x in makers)
        return strange and any(isinstance(x, NewEntry) and x.noun not in nouns() for x in made)

    def _lying(self, text: str) -> list[c.Fact]:
        for verb in cue("lies").finditer(text):
            rest = ("next to " if verb["borders"] else "") + text[verb.end() :]
            way = cue("way").match(rest)
            subjects = self._named(cue("helpers").sub("", text[: verb.start()]), "settlement") if way else []
            for around, why in _cuts(cue("afterword").sub("", rest[way.end() :]), "reason") if way and subjects else ():
                others = self._named(around, "region")
                if way and others and any(isinstance(x, Party) for x in subjects + others):
                    return [self._placing(subjects, _way(way), others, why)]
        return []

    def _entries(self, text: str) -> list[c.Fact]:
        """Such as "there is a city called Wick in Ashfall", "Wick is a port" or "the Long Night happens"."""
        there = cue("there_is").match(text)
        said = text[there.end() :] if there else text
        if is_a := cue("is_a").fullmatch(said):
            named = self._named(is_a["names"], "settlement", nouns()[is_a["noun"].lower()][0])
            return self._entered(named, is_a["rest"], is_a["what"])
        if appears := cue("appears").search(text):
            named = self._named(text[: appears.start()], "event" if appears["event"] else "settlement")
            return self._entered(named, text[appears.end() :])
        for names, rest in _cuts(said, "detail") if there else ():
            named = self._named(names, "settlement")
            if named and isinstance(named[0], NewEntry) and named[0].noun in nouns():
                return self._entered(named, rest, a(named[0].noun))
        return []

    def _entered(self, named: list[Mention], rest: str, what: str = "") -> list[c.Fact]:
        """What follows the names is a place, or a description, or both."""
        new = tuple(x for x in named if isinstance(x, NewEntry))
        if not new or len(new) < len(named):
            return []
        rest, places = rest.strip(" ,:"), list[c.Fact]()
        if way := cue("way").match(rest):
            for place, more in _cuts(rest[way.end() :], "detail"):
                if around := self._named(place):
                    places, rest = [self._placing(named, _way(way), around)], more
                    break
        described = rest or len(what.split()) > 2
        return [c.Enter(new, f"{what} {rest}".strip() if described else ""), *places]
