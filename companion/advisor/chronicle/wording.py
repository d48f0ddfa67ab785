"""One deed as a sentence or two of the plain chronicle."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeGuard

from msgspec.structs import replace

from companion.advisor.chronicle.deeds import Battle, Coming, Deed, Fate, Making, Record, Struggle, Tale, Tie, Years
from companion.advisor.chronicle.excerpts import is_first_person, quoted
from companion.advisor.chronicle.facts import BESTOWED, catalogue, outcome, relation, with_reason
from companion.advisor.chronicle.tones import Voice
from companion.english.inflection import every, some, spelt
from companion.english.tense import Context, retold
from companion.language.terms import is_a_deed
from companion.rules.wording import capital

_LONGEST_RUN = 3
_PARTICIPLE = re.compile(r"(?:\w+ed|slain|eaten|broken|bound|driven|thrown|cast|sent|lost|torn|sunk|burnt|set|put)\b")


class Line(NamedTuple):
    """A sentence or two, and the deeds that they tell. With none, they tell the record's setting."""

    text: str
    deeds: tuple[Deed, ...] = ()


def _subject(deed: Deed) -> str:
    """Who does it, where the sentence has one such."""
    match deed:
        case Making(role="god" | "deity"):
            return every([deed.maker])
        case Tie(ended=False):
            return every(deed.subjects)
        case Battle(between_gods=False):
            return every(deed.attackers)
        case Fate():
            return every([deed.name])
    return ""


class Wording:
    """Tells deeds in the order of reading, so that it can say "there" and "them", and name a Shadow's god once.

    ``extras`` holds the deeds that there is room to say more of, each with the words chosen for it.
    """

    def __init__(self, record: Record, voice: Voice, extras: Mapping[Deed, str]) -> None:
        self._record, self._voice, self._extras = record, voice, extras
        self._shadows: set[str] = set()
        self._run: list[str] = []  # the parts of the last sentence
        self.new_paragraph()

    def new_paragraph(self) -> None:
        self._before: Deed | None = None
        self._place = self._people = self._open = ""  # what "there", "them" and a run-on sentence would mean
        self._waning = self._recalled = False

    def tell(self, deed: Deed, lines: list[Line]) -> None:
        """Adds a line, or runs the last one on if the two have one subject."""
        told, subject = self._sentence(deed), _subject(deed)
        if self._is_of_last_town(deed):
            if deed.kind == "rules" and re.fullmatch(r"[^,:“]*\.", lines[-1].text):
                lines[-1] = Line(
                    f"{lines[-1].text[:-1]}, and {every(deed.subjects)} ruled there.", (*lines[-1].deeds, deed)
                )
                self._before, self._open = deed, ""
                return
            if deed.kind == "capital of":
                told, subject = f"It {relation(replace(deed, subjects=())).strip()}.", ""
        self._before, self._recalled = deed, False
        if not isinstance(deed, Making):
            self._place = self._people = ""
        if self._is_open(subject) and told.startswith(f"{capital(subject)} "):
            *first, last = self._run = [*self._run, told[len(subject) + 1 :].removesuffix(".")]
            stop = "" if told.endswith("”") else "."
            lines[-1] = Line(f"{', '.join(first)}, and {last}{stop}", (*lines[-1].deeds, deed))
        elif told:
            if lines and (opener := re.match(r"(?:But|Then|And|So) ", told)) and lines[-1].text.startswith(opener[0]):
                told = capital(told[opener.end() :])
            lines.append(Line(told, (deed,)))
            self._run = [told.removesuffix(".")]
        runs_on = len(self._run) < _LONGEST_RUN and not re.search(r"[:“,]| and |[.!?] ", told)
        self._open = subject if runs_on else ""

    def _is_of_last_town(self, deed: Deed) -> TypeGuard[Tie]:
        """Whether it gives a first ruler to the place that the last sentence ended on, or makes that a capital."""
        before = self._before
        if not (isinstance(deed, Tie) and isinstance(before, Tie)) or deed.ended or deed.former or deed.why:
            return False
        town = deed.objects if deed.kind == "rules" else deed.subjects
        places = [(subject.name,) for subject in self._record.subjects.values() if subject.is_place]
        return town == before.objects and town in places and not (before.why or before.former)

    def _is_open(self, subject: str) -> bool:
        return bool(subject) and subject == self._open

    def _sentence(self, deed: Deed) -> str:
        say = self._voice.say
        match deed:
            case Making():
                told = self._making(deed)
            case Tale():
                told = self._tale(deed)
            case Struggle():
                told = self._struggle(deed)
            case Battle():
                occasion = f"{'feud' if deed.between_gods else 'fight'}_{deed.outcome}"
                told = say(occasion, attackers=every(deed.attackers), defenders=every(deed.defenders))
            case Fate():
                told = self._fate(deed)
            case Coming():
                told = say("birth" if deed.parent else "arrival", name=deed.name, parent=deed.parent)
            case Tie():
                told = with_reason(relation(deed), deed.why)
            case Years():
                told = say("years", years=f"{spelt(deed.years)} {'year' if deed.years == 1 else 'years'}")
        return told

    def recall(self, deed: Struggle | Tie, lines: list[Line]) -> None:
        """Adds a line on something of an earlier era."""
        if isinstance(deed, Tie):
            told = self._voice.say("old_war", sides=every(deed.subjects + deed.objects))
        else:
            told = self._voice.say(
                "omen" if deed.prophecy else "scar" if deed.twisted else "recalled",
                outcome=outcome(self._record, deed, "future" if deed.prophecy else "perfect") or "",
                prophecy=every([deed.prophecy]),
                shadow=every([deed.shadow]),
                thing=every([deed.over]),
            )
        lines.append(Line(told, (deed,)))
        self._before, self._open, self._recalled = None, "", True

    def _making(self, making: Making) -> str:
        voice, maker = self._voice, every([making.maker])
        if making.kind == "decree":
            words = quoted(making.words, sentence=True)
            return voice.say("decree" if making.words else "lost_decree", maker=maker, words=words)
        if making.role == "gm" and self._is_told_already(making):
            return ""
        if making.role in ("gm", "history"):
            told = voice.say("arose" if making.role == "gm" else "entered", things=catalogue([making]))
        else:
            deed = self._work(making)
            occasion = "by_shadow" if making.role == "shadow" else "next" if self._before else "first"
            occasion = "again" if self._is_open(maker) else "now" if self._recalled else occasion
            told = voice.say(occasion, maker=maker, deed=deed)
        words = self._extras.get(making, "").rstrip(".")
        if not words or is_first_person(words) or re.search(r"[.!?]", words):
            return f"{told} {quoted(words, sentence=True)}" if words else told
        return f"{told.removesuffix('.')}{',' if re.match(r'(?:wh(?:o|ich|ere|ose)|with) ', words) else ':'} {words}."

    def _is_told_already(self, making: Making) -> bool:
        tellings = " ".join(words for deed, words in self._extras.items() if getattr(deed, "kind", "") == "telling")
        return not making.unnamed and making not in self._extras and all(name in tellings for name in making.names)

    def _work(self, making: Making) -> str:
        voice, target = self._voice, every([making.target])
        things = every([*making.names, *([some(making.unnamed, making.kind)] if making.unnamed else [])])
        last = self._before
        just_made = last.things if isinstance(last, Making) and last.names == (making.target,) else ()
        if making.target and making.target == self._people:
            target = "them"
        elif making.kind in BESTOWED and just_made and self._is_open(every([making.maker])):
            target = "them" if self._record.subjects[just_made[0]].plural else "it"
        is_race = making.kind == "race" and len(making.names) == 1
        self._people = making.names[0] if is_race and making not in self._extras else ""
        if making.is_age:
            return voice.phrase("age", things=" and then ".join(making.names))
        if making.kind in BESTOWED and target:
            named = "named_" if making.names else ""
            return voice.phrase(f"{named}{making.kind}", target=target, things=things)
        single = len(making.things) == len(making.names) == 1 and not making.noun and making.kind not in BESTOWED
        if single and voice.has_fresh(str(making.kind)):
            deed = voice.phrase(str(making.kind), things=things)
        else:
            deed = voice.phrase("made", things=catalogue([making]))
        if target and making.target != making.place:
            deed += f" {'among' if making.kind in ('hero', 'civilization') else 'for'} {target}"
        if making.place:
            deed += " there" if making.place == self._place else f" in {every([making.place])}"
        is_land = self._record.subjects[making.things[0]].is_place and len(making.names) == 1
        self._place = making.names[0] if is_land and not making.place else "" if is_land else making.place
        return deed

    def _tale(self, tale: Tale) -> str:
        chosen, before = self._extras[tale], self._before
        words, about = quoted(chosen, sentence=True), every(tale.about[:3])
        follows = bool(tale.things) and isinstance(before, Making) and before.things[0] == tale.things[0]
        if tale.kind == "myth":
            own = "myth" if is_first_person(chosen) else "unannounced"
            occasion = own if follows else "myth_of" if about else "story"
        elif tale.kind in ("telling", "flaw"):
            occasion = tale.kind
        else:
            occasion = "unannounced" if follows else "note" if about else "saying"
        return self._voice.say(occasion, god=tale.teller, about=about, words=words)

    def _shadow(self, roll: Struggle) -> str:
        known = roll.shadow.startswith(roll.god) or roll.shadow in self._shadows
        if not roll.god_won:
            self._shadows.add(roll.shadow)
        name = every([roll.shadow])
        return name if known else f"{roll.god}'s Shadow, {name},"

    def _struggle(self, roll: Struggle) -> str:
        say, side, shadow = self._voice.say, "god" if roll.god_won else "shadow", self._shadow(roll)
        winner = roll.god if roll.god_won else shadow
        words = {"god": roll.god, "shadow": shadow, "winner": winner, "thing": every([roll.over])}
        words |= {"goal": quoted(roll.goal), "prophet": roll.prophet, "prophecy": every([roll.prophecy])}
        lines = []
        harmed = "twisted" if roll.twisted else "destroyed" if roll.destroyed else ""
        if harmed and roll.referent == words["thing"] and re.match(r"(?i)(?:its?|them|their) ", roll.goal):
            roll = replace(roll, referent="it" if roll.goal.lower().startswith("it") else "they")
        told = outcome(self._record, roll, "future" if roll.prophecy else "past")
        if not roll.goal:
            lines.append(say("prophet_unspoken" if roll.prophecy else harmed or "unspoken", **words))
        elif roll.prophecy:
            lines.append(say(f"{'foretold' if told else 'prophesied'}_{side}", outcome=told or "", **words))
        elif harmed and told:
            lines.append(say(f"{harmed}_and", outcome=told, **words))
        elif harmed:
            lines += [say(harmed, **words), say("wished", **words | {"winner": every([roll.winner])})]
        elif roll.goal.lower().startswith("to ") and (own := outcome(self._record, roll, wisher=winner)):
            lines.append(f"{self._late(roll, own)}.")
        elif told:
            lines.append(self._late(roll, self._voice.phrase(f"won_{side}", outcome=told, **words)))
        else:
            lines.append(self._late(roll, self._voice.phrase(f"wish_{side}", **words)))
        if roll in self._extras and roll.meddlers:
            senders = every(dict.fromkeys(god for _, god in roll.meddlers))
            lines.append(say("meddled", meddlers=every(name for name, _ in roll.meddlers), senders=senders))
        if roll in self._extras and roll.allies:
            lines.append(say("allies", allies=every(roll.allies), winner=every([roll.winner])))
        return " ".join(lines)

    def _late(self, roll: Struggle, sentence: str) -> str:
        """The first of a paragraph's closing rolls says that time has gone by, if it opens with a name."""
        opens = sentence.startswith((roll.god, every([roll.shadow])))
        if roll.ends_era and opens and self._before and not self._waning:
            self._waning = True
            return self._voice.say("late", sentence=sentence)
        return capital(sentence)

    def _fate(self, fate: Fate) -> str:
        say, thing = self._voice.say, every([fate.name])
        if fate.foretelling:
            if fate.fate != "came true":
                return say("averted", thing=thing)
            told = outcome(self._record, fate.foretelling)
            return say("came_true_so" if told else "came_true", thing=thing, outcome=told or "")
        if fate.kind == "decree" and fate.fate == "broken":
            thing, words = re.sub(r" \d+$", "", thing), quoted(fate.words, sentence=True)
            fresh = self._before and self._before.things == fate.things
            return say("broken_fresh" if fresh or not fate.words else "broken", thing=thing, words=words)
        if fate.fate in ("destroyed", ""):
            return say("ended" if fate.falls else "endured", thing=thing)
        if is_a_deed(fate.fate):
            return f"{capital(thing)} {fate.fate}."
        pronoun = "them" if self._record.subjects[fate.things[0]].plural else "it"
        wish = f"to be {fate.fate}" if _PARTICIPLE.match(fate.fate) else fate.fate
        if wish.startswith("to ") and (told := retold(f"{pronoun} {wish}", "past", Context(referent=thing))):
            return f"{capital(told)}."
        return say("fate_told", thing=thing, words=quoted(fate.fate))
