"""What is on its way: the open prophecies and the Shadows' victories."""

from collections import Counter
from collections.abc import Iterator

from companion.lore.campaign.questions import Questions, who_cares
from companion.lore.campaign.quotes import Quote, Quoter, all_quotes, goal_told, in_quotes
from companion.lore.campaign.sections import Entry, Rows, Section, facts_of, full_sentence
from companion.lore.campaign.start import starting_place
from companion.lore.codex import Codex, keys
from companion.lore.names import search_words
from companion.lore.wording.events import goal_doer
from companion.lore.wording.lines import Key, plain
from companion.lore.wording.pages import effect, own_words
from companion.store import lore_records as r

_MOST = 12  # of each kind, the latest
_STEM = 6  # letters
_RARE = 2  # a word that is in more of the quotes says nothing of which is meant


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in search_words(text) if len(word) > 2}


class _Signs:
    """Finds where the eras' tellings take a roll's outcome up again."""

    def __init__(self, codex: Codex) -> None:
        self._codex = codex
        quotes = codex.once(all_quotes)
        self._tellings = [(quote, _stems(quote.text)) for quote in quotes if quote.passage.kind == "telling"]
        self._spread = Counter(stem for quote in quotes for stem in _stems(quote.text))

    def of(self, roll: r.Roll) -> list[Quote]:
        """The later quotes that share uncommon words with its goal or, if none does, that name whom it was about."""
        later = [(quote, stems) for quote, stems in self._tellings if quote.passage.order > roll.order]
        rare = {stem for stem in _stems(roll.shadow_goal or "") if self._spread[stem] <= _RARE}
        worded = [quote for quote, stems in later if sum(1 + (len(x) == _STEM) for x in rare & stems) > 1]
        doer = goal_doer(self._codex, roll, "shadow") or goal_doer(self._codex, roll, "god")
        about = {*_named(self._codex, doer), *keys("thing", roll.thing_id)}
        return worded or [quote for quote, _ in later if not about.isdisjoint(quote.names)]


def _named(codex: Codex, *texts: str | None) -> list[Key]:
    return [link.key for text in texts for link in codex.names.named_in(text or "", any_case=True)]


def _prophecies(codex: Codex, questions: Questions) -> Iterator[Entry]:
    for thing in [x for x in reversed(codex.tables.things) if x.kind == "prophecy" and x.standing][:_MOST]:
        link, roll = (
            codex.link("thing", thing.id),
            codex.rolls.get(-1 if thing.foretold_by is None else thing.foretold_by),
        )
        words = own_words(codex, thing) or effect(codex, thing).strip("“”")
        lost = roll and (roll.god_goal if roll.winner == "shadow" else roll.shadow_goal)
        cares = who_cares(codex, _named(codex, words, thing.name))
        rows: Rows = {
            "Prophet": [codex.link("meddler", roll.prophet_id)] if roll and roll.prophet_id is not None else [],
            "Hoped for" if roll and roll.winner == "shadow" else "Feared": [in_quotes(codex, lost)] if lost else [],
            "Who cares": cares,
        }
        text = [full_sentence(in_quotes(codex, words))] if words else []
        yield Entry([link], f"foretold by {thing.maker}", text, facts_of(rows), questions.ask("Foretold", link, cares))


def _victories(codex: Codex, questions: Questions) -> Iterator[Entry]:
    """Those that have reached the starting place come first, and then the latest."""
    signs, quoter, start = _Signs(codex), Quoter(codex), starting_place(codex)
    won = [x for x in codex.rolls.values() if x.settled and x.winner == "shadow" and x.shadow_goal and not x.prophecy]
    since = {roll.id: signs.of(roll) for roll in won[-3 * _MOST :]}

    def is_here(roll: r.Roll) -> bool:
        named = [name for quote in since[roll.id] for name in quote.names] + _named(codex, roll.shadow_goal)
        return start is not None and (start.id == roll.thing_id or ("thing", start.id) in named)

    for roll in sorted((codex.rolls[id] for id in since), key=lambda x: (is_here(x), x.id), reverse=True)[:_MOST]:
        what = goal_told(codex, roll, "shadow")
        later = [name for quote in since[roll.id][-1:] for name in quote.names]
        cares = who_cares(codex, keys("thing", roll.thing_id) + _named(codex, plain(what)) + later)
        cares = cares or who_cares(codex, _named(codex, roll.god_goal))
        rows: Rows = {
            "Told since": quoter.latest(since[roll.id], 2),
            f"{roll.god} wanted": [in_quotes(codex, roll.god_goal)] if roll.god_goal else [],
            "Who cares": cares,
        }
        label = f"won by {codex.shadow(roll.god_id)} in era {roll.era}"
        label += f", and it has reached {start.name}" if start and is_here(roll) else ""
        question = questions.ask("A Shadow's victory", None, cares)
        yield Entry(full_sentence(what)[:-1], label, facts=facts_of(rows), question=question)


def threats(codex: Codex, questions: Questions) -> Section:
    lead = "What the Shadows have won, and what is foretold. Unless somebody acts, it goes on."
    entries = [*_victories(codex, questions), *_prophecies(codex, questions)]
    return Section("threats", "Threats on their way", lead, entries=entries)
