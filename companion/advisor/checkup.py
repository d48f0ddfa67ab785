"""For ``companion doctor``: tries plain suggestions and the user's LLM as play would, on myths of our own."""

import sys
import time
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from companion.advisor.llm.client import Llm
from companion.advisor.llm.discovery import HOW_TO_GET_ONE, local_models
from companion.advisor.llm.faults import LlmError
from companion.advisor.llm.prompts import check_prompts
from companion.advisor.llm.server import loads_on_demand, override_note, server_name, server_url
from companion.advisor.suggestions.case import Case, Told
from companion.advisor.suggestions.llm import checked, proposed
from companion.advisor.suggestions.plain import plain_suggestions
from companion.config.book import load_book
from companion.config.settings import Settings
from companion.english.wording import listed
from companion.errors import CompanionError
from companion.models.encoder import fetch_base, find_base
from companion.shipped import shipped
from companion.store.entries import Suggestion

_MYTH = "The sea was empty. I cut off my left hand and dropped it in, and it became the Reach."
_CASE = Case(Told(_MYTH, "Okami", kind="land", made=("the Reach",)), tuple(load_book().awards))


def check_plain_suggestions() -> tuple[bool, str]:
    """Fetches the base encoder if it is not here, and has it read a myth."""
    try:
        base, start = fetch_base(lambda line: print(line, file=sys.stderr)), time.monotonic()
        plain_suggestions(_CASE, base)
    except CompanionError as error:
        return False, f"{error} Until then, plain suggestions go by a myth's length alone."
    return True, f"A short myth is read in {time.monotonic() - start:.1f} s."


def _on_offer() -> str:
    if not (found := local_models()):
        return f"None runs on this computer: {HOW_TO_GET_ONE}"
    models = listed((f"{model.name} ({model.server})" for model in found), most=6)
    return f"This computer serves {models}. `companion settings llm` picks one."


def check_llm(settings: Settings, folder: Path | None = None) -> tuple[bool, str]:
    """Whether play would get suggestions from the model, and a line that says so or how to mend it."""
    if not settings.llm_model.strip():
        return True, f"No LLM is named, so suggestions and chronicles are plain. {_on_offer()}"
    try:
        check_prompts(folder)
        llm = Llm(settings)
        if loads_on_demand(settings):
            llm.warm()
        start = time.monotonic()
        sound = checked(proposed(llm, _CASE, folder), _CASE)
    except LlmError as error:
        return False, error.advice + override_note(settings)
    found = f"{settings.llm_model} answers at {server_name(server_url(settings))}, in {time.monotonic() - start:.1f} s."
    doubt = "" if sound else " But none of its suggestions for a sample myth passed the checks."
    return (
        True,
        f"{found}{override_note(settings)}{doubt} `companion doctor --score` tells whether it beats plain suggestions.",
    )


def _samples() -> Iterator[tuple[Case, dict[str, list[int]]]]:
    """Each myth, with the awards that it earns and their fair amounts."""
    for myth in tomllib.loads(shipped("data", "sample_myths.toml").read_text("utf-8"))["myths"]:
        told = Told(myth["text"], "Okami", kind=myth.get("kind", ""), made=(myth["made"],) if "made" in myth else ())
        needs_a_purchase = () if told.kind else ("creation myth", "flawed creation")
        yield Case(told, tuple(name for name in load_book().awards if name not in needs_a_purchase)), myth["awards"]


def _is_fair(suggestions: Sequence[Suggestion], fair: dict[str, list[int]]) -> bool:
    given = {suggestion.award: suggestion.points for suggestion in suggestions}
    return given.keys() == fair.keys() and all(least <= given[name] <= most for name, (least, most) in fair.items())


def score_llm(settings: Settings, folder: Path | None = None) -> tuple[bool, str]:
    """Sets the model against plain suggestions. A myth for which it gives nothing usable counts against it."""
    if not settings.llm_model.strip():
        return False, "No LLM is named, so there is none to score. Set COMPANION_LLM_MODEL."
    if not (check := check_llm(settings, folder))[0]:
        return check
    llm, samples, faults = Llm(settings), list(_samples()), []
    model = plain = 0
    for case, fair in samples:
        plain += _is_fair(plain_suggestions(case, find_base()), fair)
        try:
            model += _is_fair(checked(proposed(llm, case, folder), case), fair)
        except LlmError as error:
            faults.append(error.cause)
    verdict = "It does better" if model > plain else "Plain does better" if plain > model else "They do as well"
    line = (
        f"Of {len(samples)} sample myths, {settings.llm_model} was wholly fair on {model} and plain on {plain}. "
        f"{verdict} here, though so few myths give only a hint. That took {llm.tokens:,} tokens."
    )
    return True, line + (f" {len(faults)} of its answers failed. {faults[-1]}." if faults else "")
