"""Deeds as English. A name or a player's words may be of any number and shape, so no pattern here inflects one."""

import re
from typing import NamedTuple

from companion.advisor.chronicle.deeds import (
    Battle,
    Coming,
    Deed,
    Fate,
    Making,
    Record,
    Return,
    Struggle,
    Tale,
    Tie,
    Years,
)
from companion.advisor.chronicle.excerpts import best_passage, is_first_person, quoted, stopped
from companion.advisor.chronicle.tones import Voice
from companion.advisor.sentences import word_count
from companion.english.inflection import every, some, spelt
from companion.english.tense import Context, Tense, retold
from companion.english.tokens import words_of
from companion.english.wording import capital
from companion.rules.history import BEARINGS, WITHIN

_MAKES = {
    "race": "gave life to {}",
    "animal": "gave life to {}",
    "monster": "let loose {}",
    "hero": "raised up {}",
    "civilization": "founded {}",
    "organisation": "founded {}",
    "heavenly body": "set {} in the sky",
    "artefact": "fashioned {}",
    "technology": "gave the world {}",
    "concept": "brought {} into the world",
    "weather": "sent {}",
    "miracle": "worked a wonder: {}",
    "prophecy": "spoke a prophecy: {}",
}
BESTOWS = {  # without a name, and with one
    "curse": ("cursed {target}", "cursed {target} with {names}"),
    "empowerment": ("gave {target} a new power", "gave {names} to {target}"),
    "inspiration": ("inspired {target}", "inspired {target} with {names}"),
    "protection": ("protected {target}", "protected {target} with {names}"),
}
_TIES = {  # as it begins, and as it ends
    "lives in": ("settled in {}", "left {}"),
    "rules": ("came to rule {}", "ceased to rule {}"),
    "founded": ("founded {}", ""),
    "worships": ("worshipped {}", "ceased to worship {}"),
    "part of": ("became part of {}", "ceased to be part of {}"),
    "capital of": ("became the capital of {}", "ceased to be the capital of {}"),
    "came from": ("came from {}", ""),
    "split from": ("broke away from {}", ""),
    "at war with": ("went to war with {}", "made peace with {}"),
    "allied with": ("made an alliance with {}", "broke with {}"),
    "hates": ("hated {}", "ceased to hate {}"),
    "carries": ("took up {}", "gave up {}"),
}
_BATTLES = {"won": "fought and defeated {}", "lost": "fought {} and lost", "stalemate": "fought {} to a standstill"}
_NO_ARTICLE = re.compile(r"(?i)^(?:the|an?|my|our|some|those|all) |['’]s? |(?:kind|ity|^(?:wo)?man)$|[^\x00-\u024f]")
_SHORTEST_DESCRIPTION = 4  # words: "a big one" says nothing after a name
_LONGEST_DESCRIPTION = 40


class Clause(NamedTuple):
    subject: str
    predicate: str

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate}"


class Wording:
    """Tells an era's deeds, in the order of reading."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._peoples = {subject.name for subject in record.subjects.values() if subject.kind == "race"}
        self._introduced: set[str] = set()

    def names(self, *names: str) -> str:
        """Lists names to fit a sentence. A people gets its "the", unless it is "Mankind" or the like."""
        return every(
            f"the {name}" if name in self._peoples and not _NO_ARTICLE.search(name) else name for name in names
        )

    def things(self, *makings: Making) -> str:
        """Lists what was made: by name, or else by the book's word for its kind."""
        listed = [self.names(name) for making in makings for name in making.names]
        for kind in dict.fromkeys(making.kind for making in makings if making.unnamed):
            alike = [making for making in makings if making.kind == kind]
            count, beside_names = sum(making.unnamed for making in alike), len(makings) == 1 and listed
            listed.append(f"{spelt(count)} more" if beside_names else some(count, kind))
        return every(listed)

    def clause(self, deed: Deed) -> Clause | None:
        """Returns a deed as subject and predicate, or ``None`` if it is told otherwise or not at all."""
        match deed:
            case Making(role="god" | "deity" | "shadow") if deed.kind != "decree":
                return Clause(self.names(deed.maker), self._making(deed) + self._description(deed))
            case Tie() if predicate := self._tie(deed):
                return Clause(self.names(*deed.subjects), predicate)
            case Battle():
                return Clause(self.names(*deed.attackers), _BATTLES[deed.outcome].format(self.names(*deed.defenders)))
            case Return(name):
                return Clause(self.names(name), "came back")
            case Coming(name, parent):
                return Clause(parent, f"brought forth a new god, {name}") if parent else Clause(name, "joined the gods")
        return None

    def _making(self, making: Making) -> str:
        target, place = self.names(making.target), self.names(making.place)
        if making.is_age:
            return f"led the world into {' and then '.join(map(self.names, making.names))}"
        if making.kind in BESTOWS and target:
            return BESTOWS[making.kind][bool(making.names)].format(target=target, names=self.names(*making.names))
        form = _MAKES.get(making.kind or "", "made {}") if making.names else "made {}"
        if not form.endswith("{}") or ":" in form:
            return form.format(self.things(making))
        among = "among" if making.kind in ("hero", "civilization", "organisation") else "for"
        whose = f" {among} {target}" if target and target != place else ""
        form = "made {}" if whose and making.kind == "technology" else form
        return form.format(self.things(making)) + whose + (f" in {place}" if place else "")

    def _description(self, making: Making) -> str:
        if not is_described(making):
            return ""
        words = making.words.rstrip(".")
        if word_count(words) > _LONGEST_DESCRIPTION:
            words = best_passage(Tale("description", "", making.words), _LONGEST_DESCRIPTION)
        if making.names and making.kind in ("miracle", "prophecy"):  # their names have had the colon
            return f". {quoted(words)}"
        if is_first_person(words) or re.search(r"[.!?]", words):
            return f": {quoted(words)}"
        return f"{',' if re.match(r'(?:wh(?:o|ich|ere|ose)|with|so) ', words) else ':'} {words}"

    def _tie(self, tie: Tie) -> str:
        objects = self.names(*tie.objects)
        if tie.kind in (*BEARINGS, *WITHIN):
            told = "" if tie.ended else f"lay {tie.kind} {objects}"
        elif tie.former:
            moved = f"moved from {tie.former} to {objects}"
            told = f"came to rule {objects} after {tie.former}" if tie.kind == "rules" else moved
        else:
            told = _TIES[tie.kind][tie.ended].format(objects)
        if not (told and tie.why):
            return told
        joint = " " if re.match(r"(?:over|for|about|after|to|because|across|by|since)\b", tie.why) else ": "
        return told + joint + tie.why.rstrip(".")

    def outcome(self, roll: Struggle, tense: Tense = "past") -> str | None:
        """Returns the winning goal as a clause, or ``None`` if its grammar is in doubt."""
        subjects = (self._record.subjects[id] for id in roll.things)
        numbers = {words[-1]: s.plural for s in subjects if s.plural is not None and (words := words_of(s.name))}
        return retold(_goal(roll), tense, Context(self.names(roll.winner), roll.god, roll.referent, numbers))

    def sentence(self, deed: Deed, voice: Voice) -> str:
        """Returns a deed as a sentence or two. Empty for one that has nothing to tell."""
        if clause := self.clause(deed):
            return stopped(capital(str(clause)))
        match deed:
            case Making(kind="decree", words=words):
                return capital(f"{self.names(deed.maker)} " + (f"decreed: {quoted(words)}" if words else "made a law."))
            case Making():
                lead = "The histories speak of" if deed.role == "history" else "By no god's hand came"
                return stopped(f"{lead} {self.things(deed)}{self._description(deed)}")
            case Struggle():
                return self._struggle(deed, voice)
            case Fate():
                return self._fate(deed)
            case Years(years):
                return voice.say("years", years=f"{spelt(years)} {'year' if years == 1 else 'years'}")
        return ""

    def _struggle(self, roll: Struggle, voice: Voice) -> str:
        winner, over = self.names(roll.winner), self.names(roll.over)
        if not (roll.god_won or roll.shadow.startswith(roll.god) or roll.shadow in self._introduced):
            self._introduced.add(roll.shadow)
            winner = f"{roll.god}'s Shadow, {winner},"
        if roll.prophecy:
            return f"{capital(self._foretelling(roll, winner))} People call it {self.names(roll.prophecy)}."
        harm = f"{winner} twisted {over}" if roll.twisted else f"{winner} destroyed {over}" if roll.destroyed else ""
        if not roll.goal:
            return capital(f"{harm or f'{winner} prevailed'}.")
        if told := self.outcome(roll):
            if harm or told.startswith(self.names(roll.winner)):
                return capital(f"{harm}, and {told}." if harm else f"{told}.")
            return voice.say("won_god" if roll.god_won else "won_shadow", winner=winner, outcome=told)
        wish, wisher = _wish(roll), self.names(roll.winner) if harm else winner
        granted = voice.say("wanted" if _is_infinitive(wish) else "wished", winner=wisher, wish=wish)
        return f"{capital(harm)}. {stopped(granted)}" if harm else stopped(granted)

    def _foretelling(self, roll: Struggle, winner: str) -> str:
        if told := self.outcome(roll, "future"):
            return f"{winner} spoke through the prophet {roll.prophet}, and foretold that {told}."
        if _is_infinitive(wish := _wish(roll)):
            return f"{winner} wanted {wish}. The prophet {roll.prophet} foretold that it would be so."
        return stopped(f"{winner} spoke through the prophet {roll.prophet}" + (f": {wish}" if wish else ""))

    def _fate(self, fate: Fate) -> str:
        thing = self.names(fate.name)
        if fate.foretelling and fate.fate == "came true":
            told = self.outcome(fate.foretelling)
            return f"{capital(thing)} came true{f': {told}' if told else ''}."
        if fate.foretelling:
            return f"{capital(thing)} never came to pass."
        if fate.kind == "decree" and fate.fate == "broken":
            return f"A decree was broken: {quoted(fate.words)}" if fate.words else "A decree was broken."
        if not fate.fate or (fate.falls and " " not in fate.fate):
            return f"That was the end of {thing}." if fate.falls else f"{capital(thing)} endured."
        if re.fullmatch(r"(?:killed|slain|murdered|destroyed|burn(?:ed|t)|captured|conquered) by .+", fate.fate):
            deed, _, doer = fate.fate.partition(" by ")
            return capital(f"{self.names(doer)} {'slew' if deed == 'slain' else deed} {thing}.")
        if " " not in fate.fate:
            return stopped(f"One word tells the fate of {thing}: {fate.fate}")
        words = quoted(fate.fate) if is_first_person(fate.fate) else fate.fate
        return stopped(f"And this was the fate of {thing}: {words}")


def is_described(making: Making) -> bool:
    """Whether it has a description that is worth reading out."""
    return len(making.words.split()) >= (1 if making.kind in BESTOWS else _SHORTEST_DESCRIPTION)


def _goal(roll: Struggle) -> str:
    """The winning goal without a repeated "the Hunger wants"."""
    return re.sub(r"^(?:[\w'’-]+ ){1,3}wants (?=.*\bto |that )", "", " ".join(roll.goal.split())).rstrip(".!,")


def _wish(roll: Struggle) -> str:
    """The winning goal, with names for the pronouns that a listener could not follow."""
    words = re.sub(r"^(?:[Ii]t|[Tt]hem)\b(?!['’])", lambda found: roll.referent or found[0], _goal(roll))
    words = re.sub(r"\b[Mm]y\b(?! (?:god|shadow|own)\b)", lambda _: f"{roll.god}'s", words)
    words = re.sub(r"^(?:The|An?|That|To|It|Them|For)\b", lambda found: found[0].lower(), words)
    return quoted(words) if is_first_person(words) or re.search(r"[.!?]", words) else words


def _is_infinitive(wish: str) -> bool:
    """Whether the words can only follow "wanted": "them to sing", but not "a road to town"."""
    return bool(re.match(r"(?:to |(?:it|them|him|her)(?: \w+)? to |(?:only |for )?(?:the |[A-Z])[^,]* to [a-z])", wish))
