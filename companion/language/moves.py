"""The games' grammar at one moment: the candidates for a line, and what a speech model should listen for."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from companion import requests as r
from companion.english.tokens import first_sentence
from companion.language import doubts
from companion.language.alternatives import alternatives
from companion.language.candidates import TALK, UNFINISHED, UNKNOWN, Candidate
from companion.language.card import likeness_to_a_phrase
from companion.language.cast import Cast
from companion.language.continuing import TRAIL, continued, first_order
from companion.language.free.stretches import Accounts, by_either
from companion.language.grammar import grammar
from companion.language.lattice import Lattice, Place
from companion.language.mood import Mood
from companion.language.obscenities import is_obscene
from companion.language.orders.filled import Chosen
from companion.language.prompts import prompt_for
from companion.language.readings import Manner, Reading, belongs, phrases_for, read
from companion.language.senses import of_reading, sense
from companion.language.splitting import split
from companion.language.stretches import Stretch, by_clauses, by_sentences
from companion.language.wake import Waking, waking
from companion.rules import commands as c
from companion.rules.decide import Question, decide

_RIVALS, _BEHIND = 4, 2.0  # readings of one stretch, and how far they may trail the best
_TYPED_IN_A_PASSAGE = c.Done | r.Undo | r.Forget | r.ForgetName | r.Listen | r.GoOn  # all else is its words


class Move(NamedTuple):
    """The meaning of a candidate."""

    reading: Reading
    amends: bool = False  # it takes the place of the last step


@lru_cache(maxsize=1)
def _lattice(cast: Cast, _entry: int) -> Lattice:
    return Lattice(cast)


class Moves:
    """Changes nothing. ``cast`` must stay at its snapshot for as long as this is used."""

    def __init__(self, cast: Cast, mood: Mood) -> None:
        self.cast, self.mood, self.state = cast, mood, cast.state
        self.wake_word, self.dictating = cast.state.setup.wake_word, mood.dictating

    def prompt(self, draft: str) -> str:
        return prompt_for(self.state, self.mood, draft)

    def starts(self, *, called: bool) -> list[Place]:
        lattice, mood = _lattice(self.cast, self.cast.snapshot.entry), self.mood

        def start(manner: Manner, wake_word: str = "") -> Place:
            patterns = tuple(pattern for phrase in phrases_for(manner) for pattern in phrase.say)
            return lattice.start(patterns, grammar().before if manner.commands else "", wake_word)

        places = [start(mood.manner, self.wake_word)] if called else []
        if mood.held or (mood.lead and not mood.lead.reading and mood.lead.woken):
            places.append(start(mood.manner))
        elif not mood.dictating:
            trail = TRAIL.awaited if mood.lead and mood.lead.takes_details else frozenset()
            if awaited := mood.awaited | trail:
                places.append(start(mood.manner._replace(commands=False, awaited=awaited)))
        return places

    def alternatives(self, candidate: Candidate) -> Iterator[str]:
        if isinstance(candidate.meaning, Move):
            yield from alternatives(candidate.head + candidate.rest, candidate.meaning.reading.taken, self.cast)

    def parse(self, text: str, *, by_sound: bool = True) -> list[Candidate]:
        """The candidates for the head of a line. Talk comes first, unless the line is typed outside a passage."""
        mood, line, chained = self.mood, text, False
        if cut := split(text, self.cast, mood):
            line, chained = text[: cut.at].rstrip(" ,;:—–-.…") + ". ", cut.chained
        sentence = first_sentence(line) or line
        woken = waking(sentence, self.wake_word)
        woken = None if mood.typed and woken and woken.how == "near" else woken  # nothing typed is misheard
        found = [] if mood.typed and not mood.dictating else [Candidate(TALK, sentence, "", line[len(sentence) :])]
        found += filter(self._is_heeded, self._addressed(line, sentence, woken, by_sound))

        def placed(candidate: Candidate) -> Candidate:
            ends_at_cut = bool(cut and not candidate.rest.strip())
            end = cut.at if cut and ends_at_cut else len(line) - len(candidate.rest)
            signs = {**doubts.of_line(text[:end], text[end:], woken), **self._context, **candidate.features}
            holds = candidate.holds or (chained and ends_at_cut)
            return candidate._replace(head=text[:end], rest=text[end:], features=signs, holds=holds)

        return list(map(placed, found))

    @cached_property
    def _context(self) -> dict[str, float]:
        mood = self.mood
        return {"held": mood.held, "dictating": mood.dictating, "typed": mood.typed, "at_once": mood.at_once}

    @cached_property
    def _of_the_speaker(self) -> dict[str, float]:
        roll = self.state.open_roll
        return {"by_the_roller": bool(roll and roll.god == self.mood.speaker), "by_another": self.mood.not_the_roller}

    def _is_heeded(self, candidate: Candidate) -> bool:
        reading = candidate.meaning.reading if isinstance(candidate.meaning, Move) else None
        if not self.mood.listening and not self.mood.typed:
            meant = reading.meaning if reading else None
            answers = isinstance(meant, Chosen) and bool(self.mood.awaited)
            return answers or meant == r.Listen(True) or isinstance(meant, r.Forget | r.ForgetName | r.ForgetVoice)
        names = (taken.fill.said for taken in reading.taken if taken.slot in ("name", "proper")) if reading else ()
        return not (self.mood.spoken and any(map(is_obscene, names)))

    def _addressed(self, line: str, sentence: str, woken: Waking | None, by_sound: bool) -> Iterator[Candidate]:
        mood, following = self.mood, line[len(sentence) :]
        if woken and woken.is_alone and not first_sentence(following):
            yield Candidate(UNFINISHED, "", "", features={"unfinished": 1}, holds=True)
        elif woken:
            command = following if woken.is_alone else woken.command + following
            yield from self._commands(command.lstrip(), mood.manner, by_sound, surely=True)
            if woken.how == "near":  # the wake word may have run into the command: "scribed on"
                yield from self._commands(woken.line + following, mood.manner._replace(wake=self.wake_word), by_sound)
                yield from self._commands(line, mood.manner, by_sound) if mood.held else ()
        elif mood.typed and mood.dictating:
            exact = read(line, self.cast, mood.manner, by_sound=False)[:1] if line == sentence else []
            yield from self._moves(Stretch(line, "", [x for x in exact if isinstance(x.meaning, _TYPED_IN_A_PASSAGE)]))
        elif mood.held or mood.typed:
            yield from self._commands(line, mood.manner, by_sound, surely=True)
        if mood.dictating or mood.held or mood.typed or (woken and woken.how == "named"):
            return
        yield from (replies := list(self._replies(line, sentence, by_sound)) if mood.awaited else [])
        if mood.lead and first_sentence(sentence) and all(reply.intent != "answer" for reply in replies):
            whole, readings = continued(mood.lead, sentence, self.cast, mood.manner, spoken=mood.spoken)
            joined: dict[str, float] = {"continues": 1, "completes": not mood.lead.reading, "restated": 0}
            yield from self._moves(Stretch(whole, following, readings), joined, amends=mood.lead.played)
            if mood.spoken and mood.lead.woken and not mood.lead.reading:  # it was a false start
                yield from self._moves(by_sentences(line, self.cast, mood.manner, by_sound=False), {"afresh": 1})

    def _commands(self, text: str, manner: Manner, by_sound: bool, *, surely: bool = False) -> Iterator[Candidate]:
        yield from self._all(found := by_either(text, self.cast, manner, by_sound=by_sound))
        for clause in by_clauses(text, self.cast, manner) if self.mood.spoken else ():
            yield from self._moves(clause, {"cut_at_a_comma": 1})
        if surely and not found.is_plain:
            head = first_sentence(text) or text
            signs = {"unknown": 1, "like_a_phrase": likeness_to_a_phrase(head, self.state), **found.signs}
            yield Candidate(UNKNOWN, head.strip(), "", text[len(head) :], features=signs)

    def _replies(self, line: str, sentence: str, by_sound: bool) -> Iterator[Candidate]:
        manner = self.mood.manner._replace(commands=False)
        yield from self._all(found := by_either(line, self.cast, manner, by_sound=by_sound), {"reply": 1})
        if self.mood.spoken and not found.exact.readings and line == sentence:
            more = read(f"{line.rstrip(' .,…')} something", self.cast, manner, by_sound=False)
            if any(reading.free_spans(("text",)) for reading in more):
                yield Candidate(UNFINISHED, line, "", features={"unfinished": 1, "reply": 1})

    def _all(self, found: Accounts, signs: dict[str, float] | None = None) -> Iterator[Candidate]:
        for stretch in (found.exact, found.free):
            yield from self._moves(stretch, signs)

    def _moves(
        self, stretch: Stretch, signs: dict[str, float] | None = None, *, amends: bool = False
    ) -> Iterator[Candidate]:
        distinct: dict[object, Reading] = {}
        for reading in stretch.readings:
            if reading.cost <= stretch.readings[0].cost + _BEHIND and len(distinct) < _RIVALS:
                distinct.setdefault(sense(reading, self.state), reading)
        for slots, reading in distinct.items():
            features = doubts.of_match(reading.taken) | of_reading(reading, stretch.readings[0], self.state)
            features |= self._of_the_speaker if reading.phrase.does == "goals" else {}
            features |= {**reading.signs, **(signs or {})}
            if features.get("free_loose") and features.get("reply") and not features.get("by_the_roller"):
                features["anyones_wish"] = 1
            move = Move(reading, amends)
            yield Candidate(reading.phrase.does, stretch.text, "", stretch.rest, slots, features, move, stretch.holds)

    def progress(self, candidate: Candidate) -> Literal["whole", "unfinished", "spelling"]:
        """Whether the speaker may well have more to say after these words."""
        if not isinstance(candidate.meaning, Move):
            return "unfinished"
        reading, roll = candidate.meaning.reading, self.state.open_roll
        order = first_order(reading.meaning)
        if reading.letters:
            return "spelling"
        if isinstance(order, c.Throw) and roll and (order.god_die is None) != (order.shadow_die is None):
            return "whole" if len(roll.dice_awaited) == 1 else "unfinished"
        lacking = isinstance(order, c.Create | c.Meddle) and isinstance(decide(self.state, order), Question)
        dangling = candidate.head.rstrip().endswith((",", "...")) or not belongs(reading.phrase, self.state)
        tells = isinstance(order, c.Tell) or (isinstance(order, c.Create) and order.with_myth)
        dictated = reading.free_spans(("text", "rest")) or tells
        return "unfinished" if lacking or dangling or dictated else "whole"
