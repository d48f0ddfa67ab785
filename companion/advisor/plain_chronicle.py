"""An era's chronicle without an LLM: its deeds in set phrases, around the players' own words."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.advisor.excerpts import excerpt, quoted
from companion.advisor.record import Battle, Coming, Deed, Fate, Gift, Making, Record, Struggle, Tale
from companion.advisor.sentences import word_count
from companion.advisor.tones import Voice
from companion.rules.wording import a, capital, listed, plural

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PARAGRAPH = 70  # words, after which the next making or struggle begins another
_CROWDED = 16  # makings, above which those with no tale are told together
_CHAPTERS = 4
_TALES_QUOTED = 12
_QUOTED_WORDS = 330  # for all of an era's tales together
_TELLING_WORDS = 220
_BESTOWED = ("curse", "empowerment", "inspiration", "protection")
_CALLED = {
    "land": ("land", "of"),
    "race": ("people", "called"),
    "animal": ("beast", "called"),
    "weather": ("weather", "known as"),
    "concept": ("truth", "of"),
    "hero": ("hero", ""),
    "plane": ("realm", "of"),
    "technology": ("craft", "of"),
    "miracle": ("wonder", "of"),
    "prophecy": ("prophecy", "of"),
}


class Prose(NamedTuple):
    title: str
    text: str


def ordinal(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def every(names: Iterable[str]) -> str:
    """All of them, however many, with a leading "The" lowered to fit a sentence."""
    items = [re.sub(r"^The (?=\S)", "the ", name) for name in names]
    return listed(items, most=len(items))


def some(count: int, kind: str | None) -> str:
    noun = kind or "nameless thing"
    if count == 1:
        return f"a new {noun}" if a(noun) == noun else a(noun)
    number = _NUMBERS[count] if count < len(_NUMBERS) else str(count)
    return f"{number} kinds of {noun}" if a(noun) == noun else f"{number} {plural(noun)}"


def plain_chronicle(record: Record, tone: str = "", version: int = 0) -> Prose:
    """``version`` turns the phrases, so a chronicle written again reads differently."""
    return _Chronicler(record, Voice(tone, f"{record.world}{record.gods}", version + record.era)).write()


class _Chronicler:
    def __init__(self, record: Record, voice: Voice) -> None:
        self.record, self.voice = record, voice
        self.times = {"nth": ordinal(record.era), "world": record.world or "the world"}
        tales = [deed for deed in record.deeds if isinstance(deed, Tale) and deed.kind != "telling"]
        self.tales = set(sorted(tales, key=lambda t: (t.kind != "myth", -min(len(t.text), 600)))[:_TALES_QUOTED])
        self.tale_words = max(30, min(90, _QUOTED_WORDS // max(1, len(self.tales))))
        self.unintroduced = {name: portfolio for name, portfolio in record.gods if portfolio}
        self.before: Deed | None = None

    def write(self) -> Prose:
        deeds = [d for d in self.record.deeds if not isinstance(d, Tale) or d.kind == "telling" or d in self.tales]
        dusk = next((i for i, d in enumerate(deeds) if isinstance(d, Struggle) and d.ends_era), len(deeds))
        rolls_end = max((i + 1 for i, d in enumerate(deeds) if isinstance(d, Struggle) and d.ends_era), default=dusk)
        paragraphs = self._days(self._opening(), deeds[:dusk])
        if rolls := deeds[dusk:rolls_end]:
            paragraphs.append([self.voice.say("dusk", **self.times), *map(self._tell, rolls)])
        paragraphs.append([*map(self._tell, deeds[rolls_end:]), *self._ending()])
        return Prose(self._title(), "\n\n".join(" ".join(filter(None, lines)) for lines in paragraphs if lines))

    def _opening(self) -> list[str]:
        record, say = self.record, self.voice.say
        gods = listed(name for name, _ in record.gods)
        old = every(record.inherited[:3])
        if record.era == 1:
            return [say("dawn_old" if old else "dawn", gods=gods, old=old, **self.times)]
        old = every([name for name in record.inherited if name not in record.scars[:1]][:3])
        lines = [say("dawn_later" if old else "dawn_bare", gods=gods, old=old, **self.times)]
        lines += [say("scar", thing=every([name])) for name in record.scars[:1]]
        return lines + [say("omen", prophecy=every([name])) for name in record.prophecies[-1:]]

    def _days(self, opening: list[str], deeds: Sequence[Deed]) -> list[list[str]]:
        if not deeds:
            return [[*opening, self.voice.say("quiet", **self.times)]]
        if sum(isinstance(deed, Making) for deed in deeds) > _CROWDED:
            return [opening, *self._crowded(deeds)]
        paragraphs = [opening]
        for deed in deeds:
            follows = isinstance(deed, Fate | Gift | Coming | Tale) or self._is_about_the_last(deed)
            length = sum(map(word_count, paragraphs[-1]))
            if length > _PARAGRAPH * (2 if follows else 1):
                paragraphs.append([])
                self.before = None
            paragraphs[-1].append(self._tell(deed))
        return paragraphs

    def _is_about_the_last(self, deed: Deed) -> bool:
        return isinstance(deed, Struggle) and isinstance(self.before, Making) and deed.over in self.before.names

    def _crowded(self, deeds: Sequence[Deed]) -> list[list[str]]:
        """A few chapters. Each first names its lesser works, maker by maker, and then tells the rest."""
        storied = {name for tale in self.tales for name in tale.about}
        size, paragraphs = -(-len(deeds) // _CHAPTERS), []
        for start in range(0, len(deeds), size):
            works: dict[str, list[Making]] = {}
            rest = []
            for deed in deeds[start : start + size]:
                if isinstance(deed, Making) and not (deed.words or deed.is_age or storied.intersection(deed.names)):
                    works.setdefault("" if deed.role == "gm" else deed.maker, []).append(deed)
                else:
                    rest.append(deed)
            lines = [self.voice.say("plenty_again" if start else "plenty")] if works else []
            for maker, makings in works.items():
                lines.append(self.voice.say("works" if maker else "arose", maker=maker, things=catalogue(makings)))
            self.before = None
            paragraphs += self._days(lines, rest) if rest else [lines]
        return paragraphs

    def _tell(self, deed: Deed) -> str:
        say = self.voice.say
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
            case Gift():
                fresh = isinstance(self.before, Making) and self.before.names == (deed.artefact,)
                told = say(
                    "gift_fresh" if fresh else "gift", artefact=every([deed.artefact]), bearer=every([deed.bearer])
                )
            case Coming():
                told = say("birth" if deed.parent else "arrival", name=deed.name, parent=deed.parent)
        self.before = deed
        return told

    def _making(self, making: Making) -> str:
        voice, maker = self.voice, making.maker
        things, target = _things(making), every([making.target])
        if making.role == "gm":
            return voice.say("arose", things=catalogue([making]))
        if portfolio := self.unintroduced.pop(maker, ""):
            maker = voice.phrase("epithet", god=maker, portfolio=portfolio)
        if making.kind == "decree":
            return voice.say("decree", maker=maker, words=quoted(making.words, sentence=True))
        if making.is_age:
            deed = voice.phrase("age", things=" and then ".join(making.names))
        elif making.kind in _BESTOWED and target:
            deed = voice.phrase(str(making.kind), target=target) + f", and it was called {things}" * bool(making.names)
        else:
            single = len(making.names) == 1 and not making.unnamed and making.kind not in _BESTOWED
            if single and voice.knows(str(making.kind)):
                deed = voice.phrase(str(making.kind), things=things)
            else:
                deed = voice.phrase("made", things=catalogue([making]))
            if making.target and making.target != making.place:
                deed = voice.phrase(
                    "among" if making.kind in ("hero", "civilization") else "for", deed=deed, target=target
                )
        if making.place and not (making.kind in _BESTOWED and making.place == making.target):
            deed = voice.phrase("in", deed=deed, place=every([making.place]))
        if making.role == "shadow":
            return voice.say("by_shadow", maker=maker, deed=deed)
        earlier = self.before.maker if isinstance(self.before, Making) else None
        occasion = "first" if self.before is None else "again" if earlier == making.maker else "next"
        return voice.say(occasion, maker=maker, deed=deed)

    def _tale(self, tale: Tale) -> str:
        if tale.kind == "telling":
            return self.voice.say("telling", words=excerpt(tale, _TELLING_WORDS))
        words, about = excerpt(tale, self.tale_words), every(tale.about[:3])
        if tale.kind != "myth":
            occasion = "meddler_tale" if tale.kind != "note" else "note" if about else "saying"
        elif isinstance(self.before, Making) and self.before.maker == tale.teller and about:
            occasion = "myth"
        else:
            occasion = "myth_of" if about else "story"
        return self.voice.say(occasion, god=tale.teller, about=about, words=words)

    def _struggle(self, roll: Struggle) -> str:
        say, side = self.voice.say, "god" if roll.god_won else "shadow"
        shadow = roll.shadow
        if not shadow.startswith(roll.god):
            shadow = every([shadow])
        words = {"god": roll.god, "shadow": shadow, "thing": every([roll.over]), "goal": quoted(roll.goal)}
        words["winner"] = roll.god if roll.god_won else shadow
        lines = []
        if roll.prophecy:
            lines.append(say("prophet", prophet=roll.prophet, prophecy=every([roll.prophecy]), **words))
        elif not roll.ends_era or roll.over:
            lines.append(say("wrath" if roll.destroyed else "strife_over" if roll.over else "strife", **words))
        if roll.meddlers:
            senders = every(dict.fromkeys(god for _, god in roll.meddlers))
            lines.append(say("meddled", meddlers=every(name for name, _ in roll.meddlers), senders=senders, **words))
        if roll.allies:
            lines.append(say("allies", allies=every(roll.allies), **words))
        occasion = "foretold" if roll.prophecy else "last" if roll.ends_era else "won"
        lines.append(say(f"{occasion}_{side}" if roll.goal else "unspoken", **words))
        if roll.twisted or roll.destroyed:
            lines.append(say("twisted" if roll.twisted else "destroyed", **words))
        return " ".join(lines)

    def _fate(self, fate: Fate) -> str:
        thing = every([fate.name])
        if fate.fate in ("came true", "averted"):
            return self.voice.say(fate.fate.replace(" ", "_"), thing=thing)
        if fate.words and fate.fate == "broken":
            fresh = [deed.words for deed in self.record.deeds if isinstance(deed, Making) and deed.words] == [
                fate.words
            ]
            words = quoted(fate.words, sentence=True)
            return self.voice.say("broken_fresh" if fresh else "broken", thing=re.sub(r" \d+$", "", thing), words=words)
        if fate.fate == "destroyed":
            return self.voice.say("destroyed", thing=thing)
        if re.match(r"(?:\w+ed|slain|eaten|broken|bound|driven|thrown|cast|sent|lost|torn|sunk|set|put)\b", fate.fate):
            return self.voice.say("fell" if fate.falls else "fate", thing=thing, fate=fate.fate.rstrip("."))
        return self.voice.say("fate_told", thing=thing, words=quoted(fate.fate))

    def _ending(self) -> list[str]:
        record, say = self.record, self.voice.say
        lines = [say("victory", winners=every(record.winners))] if record.winners else []
        if (weightiest := self._weightiest())[1] and len(record.deeds) > 3:
            occasion, name = weightiest
            lines.insert(0, say(occasion.replace("title", "remembered"), name=name))
        return [*lines, say("end_of_all" if record.last else "end", **self.times)]

    def _title(self) -> str:
        occasion, name = self._weightiest()
        return self.voice.say(occasion, name=name, nth=capital(self.times["nth"]))

    def _weightiest(self) -> tuple[str, str]:
        """The kind of title that the era's weightiest deed gives it, and the name in that title."""
        titles: list[tuple[float, str, str]] = [(0, "title_quiet", "")]
        costs = {name: d.cost for d in self.record.deeds if isinstance(d, Making) for name in d.names}
        for deed in self.record.deeds:
            match deed:
                case Making(names=[name, *_]):
                    titles.append((1 + deed.cost / len(deed.names), "title_age" if deed.is_age else "title_made", name))
                case Struggle() if deed.twisted or deed.destroyed:
                    occasion = "title_twisted" if deed.twisted else "title_fall"
                    titles.append((25 + costs.get(deed.over, 20), occasion, deed.over))
                case Fate(fate="came true"):
                    titles.append((70, "title_made", deed.name))
                case Fate(falls=True) if deed.kind not in ("prophecy", "decree"):
                    titles.append((25 + costs.get(deed.name, 10), "title_fall", deed.name))
                case Battle(between_gods=True):
                    titles.append((62, "title_feud", every(deed.attackers + deed.defenders)))
                case Struggle():
                    titles.append((0.5, "title_strife", ""))
        _, occasion, name = max(titles, key=lambda title: title[0])
        return occasion, every([name])


def _things(making: Making) -> str:
    return every([*making.names, *[some(making.unnamed, making.kind)] * bool(making.unnamed)])


def catalogue(makings: Sequence[Making]) -> str:
    """Things by kind: "the lands of A and B, the race called C and three plants"."""
    kinds: dict[str | None, list[Making]] = {}
    for making in makings:
        kinds.setdefault(making.kind, []).append(making)
    parts = []
    for kind, alike in kinds.items():
        names, unnamed = [name for m in alike for name in m.names], sum(m.unnamed for m in alike)
        if names:
            parts += [f"{_called(kind, len(names))} {every(names)}"] if kind else [every([n]) for n in names]
        if unnamed:
            targets = every(dict.fromkeys(m.target for m in alike if m.target and kind in _BESTOWED))
            parts.append(some(unnamed, kind) + f" for {targets}" * bool(targets) + " besides" * bool(names and kind))
    if len(parts) > 1 and any(" and " in part for part in parts):
        stop = ";" if len(parts) > 2 else ","
        return f"{'; '.join(parts[:-1])}{stop} and {parts[-1]}"
    return every(parts)


def _called(kind: str, count: int) -> str:
    noun, joint = _CALLED.get(kind, (kind, "called"))
    return f"the {noun if count == 1 else plural(noun)} {joint}".strip()
