"""One clause of history as facts for the engine. It gives none unless every word is accounted for."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from msgspec.structs import replace

from companion.language.frames import Fit, fits
from companion.language.parties import known, mentions, rulers
from companion.language.terms import Sort, Verb, compiled, cue, nouns, terms
from companion.rules import commands as c
from companion.rules.history import HOMES, Mention, NewEntry, Party, RelationKind, Way
from companion.rules.pieces import PEOPLES, Thing
from companion.rules.state import State
from companion.rules.wording import a
from companion.rules.years import opening_years, years_in

_LONGEST_LEAD = 80  # characters


def _way(found: re.Match[str]) -> Way:
    point = re.sub(r"[ -]", "", found["within"] or found["bearing"] or "").lower()
    if found["within"]:
        way = f"in the {point} of"
        return cast(Way, way) if way in get_args(Way) else "in the middle of"
    named = {"bearing": f"{point} of", "between": "between", "next": "next to", "above": "above", "below": "below"}
    return cast(Way, next((way for group, way in named.items() if found[group]), "in"))


def _fate(end: re.Match[str], text: str) -> str:
    return (end["done"] or terms().fates[end["does"].lower()]) + text[end.end() :]


def _cuts(text: str, joint: str) -> list[tuple[str, str]]:
    """The whole, and then each way to part it at that cue."""
    return [(text, ""), *((text[: cut.start()], text[cut.end() :]) for cut in cue(joint).finditer(text))]


class ClauseReader:
    def __init__(self, state: State, *, careless: bool) -> None:
        """``careless`` is for a line with no capitals to tell its names by."""
        self.state, self._careless = state, careless
        self._mentioned: dict[tuple[str, str, str], list[Mention]] = {}

    def facts(self, text: str) -> list[c.Fact]:
        text = cue("opening").sub("", text)
        return self._years(text) or self._led(text) or self._plain(text)

    def _plain(self, text: str) -> list[c.Fact]:
        for pattern, plain in terms().rewordings:
            text = compiled(pattern).sub(plain, text)
        text = cue("afterword").sub("", text)
        return self._relations(text) or self._lying(text) or self._entries(text) or self._end(text)

    def _led(self, text: str) -> list[c.Fact]:
        """A reason may come first: "after the flood the Elves move to Ashfall"."""
        starts = cue("after_lead").finditer(text, 0, _LONGEST_LEAD) if cue("lead").match(text) else ()
        for start in sorted(starts, key=lambda start: "," not in start[0]):
            lead = text[: start.start()]
            if " " in lead and not cue("hedge").search(lead) and (facts := self._plain(text[start.end() :])):
                why = lead[0].lower() + lead[1:]
                return [replace(x, why=x.why or why) if isinstance(x, c.Relate) else x for x in facts]
        return []

    def _named(self, said: str, usual: str = "", noun: str = "") -> list[Mention]:
        if (said, usual, noun) not in self._mentioned:
            self._mentioned[said, usual, noun] = mentions(self.state, said, usual, careless=self._careless, noun=noun)
        return self._mentioned[said, usual, noun]

    def _may_name(self, said: str) -> bool:
        part = cue("part").match(said)
        return bool(self._placed(part["whole"] if part else said, "being")[0]) or (self._careless and " " not in said)

    def _subject(self, said: str) -> tuple[str, re.Match[str] | None]:
        """The name among the words before a verb, if there is one, and any "no longer" or "never" after it."""
        denial = cue("denial").search(said)
        said = said[: denial.start()] if denial else said
        ends = (end for end in range(len(said), 0, -1) if end == len(said) or cue("helpers").match(said, end))
        return next((said[:end] for end in ends if self._may_name(said[:end])), ""), denial

    def _thing(self, mention: Mention) -> Thing | None:
        return self.state.things[mention.id] if isinstance(mention, Party) and mention.what == "thing" else None

    def _placing(self, subjects: list[Mention], way: Way, around: list[Mention], why: str = "") -> c.Relate:
        first, thing = subjects[0], self._thing(subjects[0])
        living = first.entry in ("person", "group") if isinstance(first, NewEntry) else not thing or thing.is_living
        return c.Relate("lives in" if living and way == "in" else way, tuple(subjects), tuple(around), why)

    def _placed(self, said: str, usual: str, noun: str = "") -> tuple[list[Mention], list[c.Fact]]:
        """Names, and where those that are new are said to lie: "a city called Wick in the north of Ashfall"."""
        for way in cue("way").finditer(said):
            named, around = self._named(said[: way.start()], usual, noun), self._named(said[way.end() :])
            if around and named and isinstance(named[0], NewEntry):
                return named, [self._placing(named, _way(way), around)]
        return self._named(said, usual, noun), []

    def _years(self, text: str) -> list[c.Fact]:
        if year := cue("year").fullmatch(text):
            passed = years_in(f"{year['year']} years") - self.state.year
            return [c.PassYears(passed)] if passed > 0 else []
        passed, rest = opening_years(text)
        rest = cue("afterword").sub("", f" {rest}").strip()
        later = self.facts(rest) if passed and rest else []
        return [c.PassYears(passed), *later] if passed and (later or not rest) else []

    def _end(self, text: str) -> list[c.Fact]:
        """Of an entry or a realm, in the teller's words, or of the latest war."""
        for end in cue("ends").finditer(text):
            things = [self._thing(x) for x in self._named(self._subject(text[: end.start()])[0])]
            realms = ("civilization", "organisation") if end["does"] else ()
            if things and all(x and (x.is_entry or x.kind in realms) for x in things):
                denied = cue("hedge").search(text[: end.start()]) or cue("unsure").search(text[end.start() :])
                return [] if denied else [c.DecideFate(tuple(x.id for x in things if x), _fate(end, text))]
        held = (x for x in reversed(self.state.relations) if not (x.until or x.withdrawn))
        war = next((x for x in held if x.kind == "at war with"), None) if cue("war_ends").fullmatch(text) else None
        return [c.Unrelate((war.kind,), war.subject, (war.object,))] if war else []

    def _relations(self, text: str) -> list[c.Fact]:
        """By the wording that leaves the fewest words over, and then by the longest."""

        def may_fill(gap: str, said: str) -> bool:
            return bool(self._subject(said)[0] if gap == "A" else self._may_name(said))

        found = [
            (fit, verb) for verb in terms().verbs for frame in verb.frames() for fit in fits(frame, text, may_fill)
        ]
        found.sort(key=lambda pair: (pair[1].loose, len(pair[0].rest), -pair[0].size))
        return next((facts for fit, verb in found for facts in self._fitted(fit, verb) if facts), [])

    def _fitted(self, fit: Fit, verb: Verb) -> Iterator[list[c.Fact]]:
        (subject, denial), why = self._subject(fit.gaps["A"]), fit.rest.strip(" ,")
        if (why and not cue("reason").match(fit.rest)) or cue("unsure").search(why):
            return
        if not denial:
            yield self._relation(verb, subject, fit.gaps.get("B", ""), why, fit.noun)
        elif not (verb.ends or denial["not"]):
            ending = replace(verb, ends=True, new=("", ""), alone=True)
            facts = self._relation(ending, subject, fit.gaps.get("B", ""), "", "")
            yield [replace(x, mistaken=bool(denial["never"])) if isinstance(x, c.Unrelate) else x for x in facts]

    def _relation(self, verb: Verb, first: str, second: str, why: str, noun: str) -> list[c.Fact]:
        doer, done = (second, first) if verb.turned and second else (first, second)
        part = cue("part").match(done)
        subjects, stays = self._placed(doer, verb.new[0], "" if known(self.state, doer) else noun)
        objects, places = self._placed(part["whole"] if part else done, verb.new[1]) if done else ([], [])
        why = f"in {part['part']}{', ' if why else ''}{why}" if part else why
        if not subjects or (done and not objects) or not all(self._may_be(x, verb.of) for x in objects):
            return []
        if not all(self._may_be(x, verb.by) for x in subjects):
            return []
        if self._careless and not any(isinstance(x, Party) or x.noun for x in subjects + objects):
            return []
        if verb.means == ("founded",) and self._may_be_a_purchase(subjects, objects):
            return []
        if verb.of == "ruler":
            objects = [tie.object for x in objects for tie in rulers(self.state, x) if tie.subject == x]
        pairs = [(subjects, objects)]
        if not done and verb.mutual and len(subjects) > 1:
            earlier = verb.means == ("hates",)  # hatred is one-sided unless it is said both ways
            others = [(subjects[:at] if earlier else []) + subjects[at + 1 :] for at in range(len(subjects))]
            pairs = [([one], rest) for one, rest in zip(subjects, others, strict=True) if rest]
        elif not objects and not (verb.ends and (verb.alone or verb.mutual)):
            return []
        if verb.ends:
            kinds: tuple[RelationKind, ...] = (*HOMES, "part of") if verb.means == ("lives in",) else verb.means
            return [
                c.Unrelate(kinds, one, tuple(other for other in others if isinstance(other, Party)))
                for ones, others in pairs
                for one in ones
                if isinstance(one, Party)
            ]
        if verb.means == ("founded",) and getattr(objects[0], "noun", "") == "capital":
            places.append(c.Relate("capital of", tuple(objects), tuple(subjects)))
        instead = verb.instead and not cue("partly").match(doer)
        return [*(c.Relate(verb.means[0], tuple(x), tuple(y), why, instead) for x, y in pairs), *stays, *places]

    def _may_be(self, mention: Mention, sort: Sort) -> bool:
        """In Shadows a thing may have no kind, and can then be a place or an item."""
        thing = self._thing(mention)
        entry = mention.entry if isinstance(mention, NewEntry) else thing.entry if thing else "god"
        kind = thing.kind if thing else None
        match sort:
            case "place":
                return entry not in ("god", "person") and kind not in ("hero", "monster", "artefact", "race")
            case "realm":
                return entry != "god" and kind != "artefact"
            case "people":
                return entry in ("settlement", "person", "group") or kind in PEOPLES
            case "god":
                return entry == "god"
            case "town":
                return isinstance(mention, NewEntry) and bool(mention.noun) and entry == "settlement"
            case "item":
                return not entry and kind in (None, "artefact")
            case "ruler":
                return any(tie.subject == mention for tie in rulers(self.state, mention))
        return True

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
            subjects = self._named(self._subject(text[: verb.start()])[0], "settlement") if way else []
            for around, why in _cuts(rest[way.end() :], "reason") if way and subjects else ():
                others = self._named(around, "region")
                placed = way and others and not cue("unsure").search(why)
                if way and placed and any(isinstance(x, Party) or x.noun for x in subjects + others):
                    return [self._placing(subjects, _way(way), others, why)]
        return []

    def _entries(self, text: str) -> list[c.Fact]:
        """Such as "there is a city called Wick in Ashfall", "Wick is a port" or "the Long Night happens"."""
        there = cue("there_is").match(text)
        said = text[there.end() :] if there else text
        if is_a := cue("is_a").fullmatch(said):
            noun, entry = nouns()[is_a["noun"].lower()]
            thing = next(map(self._thing, self._named(is_a["names"])), None)
            if thing and thing.is_entry:
                return self._classed(thing, c.ClassEntry(thing.id, entry, noun), is_a)
            return self._entered(self._named(is_a["names"], "settlement", noun), is_a["rest"], is_a["what"])
        if appears := cue("appears").search(text):
            named = self._named(text[: appears.start()], "event" if appears["event"] else "settlement")
            rest = text[appears.end() :]
            return self._entered(named, f"in{rest}" if self._named(rest) else rest)
        for names, rest in _cuts(said, "detail") if there else ():
            named = self._named(names, "settlement")
            if named and isinstance(named[0], NewEntry) and named[0].noun in nouns():
                return self._entered(named, rest, a(named[0].noun))
        return []

    def _classed(self, thing: Thing, said: c.ClassEntry, is_a: re.Match[str]) -> list[c.Fact]:
        """It is news only if the entry had no noun, or as a correction. "The queen is a thief" is a note."""
        rest, corrected = cue("not_a").subn("", is_a["rest"])
        is_news = corrected or is_a["actually"] or not thing.noun or said.entry == thing.entry != "person"
        named: list[Mention] = [NewEntry(thing.name, said.entry)]
        entered, *places = self._entered(named, rest, is_a["what"])
        assert isinstance(entered, c.Enter)
        described = [c.DescribeThing(thing.id, entered.description)] if entered.description else []
        return [said, *places, *described] if is_news and not (described and thing.description) else []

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
