"""Questions that pick an LLM. Nothing is saved, and so nothing of a game is sent, until the user has chosen."""

from msgspec.structs import replace

from companion.advisor.llm.discovery import HOW_TO_GET_ONE, LocalModel, local_models
from companion.advisor.llm.server import disclosure, server_url
from companion.cli.asking import agrees, ask, tell
from companion.config.settings import load_settings, save_settings


def offer_local_llm() -> None:
    """Offers the models on this computer, during set-up. It asks nothing if there is none, or one is named already."""
    if load_settings().llm_model or not (found := local_models()):
        return
    _show(found)
    while (answer := ask("Its number or name, or none", "none")).casefold() not in ("none", "no", "n"):
        if model := _picked(answer, found):
            save_settings(llm_model=model.name, llm_url=model.url)
            tell(disclosure(load_settings()))
            return
        tell("That is not in the list.")


def ask_for_llm(named: str | None) -> None:
    """Asks for any model and server, for ``companion settings llm``."""
    now, found = load_settings(), local_models()
    tell("Suggestions and chronicles are made without an LLM, unless you name one.")
    if found and not named:
        _show(found)
    elif not named:
        tell(f"None runs on this computer. For one, {HOW_TO_GET_ONE}")
    question = "Its number, any other model's name, or none" if found else "An LLM's model name, or none"
    if (answer := named or ask(question, now.llm_model or "none")) == "none":
        save_settings(llm_model="")
        return
    if model := _picked(answer, found):
        chosen = replace(now, llm_model=model.name, llm_url=model.url)
    else:
        url = ask("Its server's address, such as http://localhost:11434/v1", now.llm_url or "default")
        # The address that is agreed to is saved, so that no variable can change it later.
        url = server_url(replace(now, llm_url="")) if url == "default" else url
        chosen = replace(now, llm_model=answer, llm_url=url)
    tell(disclosure(chosen))
    if agrees("Use it?", "no"):
        save_settings(llm_model=chosen.llm_model, llm_url=chosen.llm_url)


def _show(found: list[LocalModel]) -> None:
    tell("This computer runs LLMs. One of them could suggest awards and write the chronicles:")
    for number, model in enumerate(found, start=1):
        tell(f"  {number}. {model.name} ({model.server})")


def _picked(answer: str, found: list[LocalModel]) -> LocalModel | None:
    numbered = enumerate(found, start=1)
    return next((model for n, model in numbered if answer.casefold() in (str(n), model.name.casefold())), None)
