"""Small pieces of English that refusals and replies share."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_UNCOUNTED = ("weather", "material")


def a(noun: str) -> str:
    if noun.endswith(_UNCOUNTED):
        return noun
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("hero", "s")) else "s")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else plural(noun)}"


def listed(names: Iterable[str], joint: str = "and", most: int = 12) -> str:
    items = list(names)
    if len(items) > most:
        items[most:] = [f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def unaccented(text: str) -> str:
    """Lower case without Latin accents. Other scripts keep their marks, which tell their words apart."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """What two spellings of one name share: no case, accents, spaces, punctuation or leading "the"."""
    plain = re.sub(r"^the\s+(?=\S)", "", unaccented(name).strip())
    return "".join(letter for letter in plain if unicodedata.category(letter)[0] in "LMN") or plain


def is_plural(name: str, kind: str | None = None) -> bool:
    """Whether a name takes a plural verb: "the Moths", "the Reedfolk", "Children of Ash", a race's, but not "Atlas"."""
    if kind == "race" and not name.endswith(("'s race", "kind", "ity")):
        return True
    head = re.split(r" (?:of|in|from|who|that) ", name)[0]
    if re.search(r"(?i)(folk|kin|people|men|children|born|dead|ae)$", head):
        return head[:4].lower() == "the " or not head.endswith(("men", "kin", "born", "ae"))
    return bool(re.search(r"[^su'i]s$", head)) and (head[:4].lower() == "the " or not re.search(r"[ao]s$", head))
