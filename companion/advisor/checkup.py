"""For ``companion doctor``: tries the user's model as play would, on a myth of our own."""

import time
from pathlib import Path

from companion.advisor.case import Case, Told
from companion.advisor.client import Llm
from companion.advisor.faults import LlmError
from companion.advisor.llm_suggestions import checked, proposed
from companion.advisor.prompts import check_prompts
from companion.advisor.server import loads_on_demand, server_name, server_url
from companion.config.settings import Settings
from companion.shipped import load_book

_MYTH = "The sea was empty. I cut off my left hand and dropped it in, and it became the Reach."


def check_llm(settings: Settings, folder: Path | None = None) -> tuple[bool, str]:
    """Whether play would get suggestions from the model, and a line that says so or how to mend it."""
    if not settings.llm_model.strip():
        return True, "No LLM is named, so suggestions and chronicles are plain. To use one, set COMPANION_LLM_MODEL."
    case = Case(Told(_MYTH, "Okami", kind="land", made=("the Reach",)), tuple(load_book().awards))
    try:
        check_prompts(folder)
        llm = Llm(settings)
        if loads_on_demand(settings):
            llm.warm()
        start = time.monotonic()
        sound = checked(proposed(llm, case, folder), case)
    except LlmError as error:
        return False, error.advice
    found = f"{settings.llm_model} answers at {server_name(server_url(settings))}, in {time.monotonic() - start:.1f} s."
    return True, found if sound else f"{found} But none of its suggestions for a sample myth passed the checks."
