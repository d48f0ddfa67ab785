"""Articles, plurals, lists and keys for names. They need no dictionary, so the rules may use them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_UNCOUNTED = ("weather", "material")
# A noun's ending and what replaces it in the plural. The first that fits is taken, and the last always fits.
_PLURAL_ENDINGS = (
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?<!hu)(?<!sha)(?<!talis)man$", "men"),
    (r"(?<=child)$", "ren"),
    (r"(?:(?<=wi)|(?<=kni))fe$|(?:(?<=el)|(?<=wol)|(?<=dwar)|(?<=thie)|(?<=lea))f$", "ves"),
    (r"(?:(?<=[in]arch)|(?<=epoch)|(?<=loch))$", "s"),
    (r"(?:(?<=[sxz])|(?<=[cs]h)|(?<=hero)|(?<=volcano))$", "es"),
    (r"$", "s"),
)


def a(noun: str) -> str:
    """Returns a noun after "a" or "an", or alone if it is not counted, as "weather" is not."""
    if noun.endswith(_UNCOUNTED):
        return noun
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def plural(noun: str) -> str:
    """Returns the plural of a singular noun: "cities", "marshes", "thieves"."""
    return next(noun[: found.start()] + ending for end, ending in _PLURAL_ENDINGS if (found := re.search(end, noun)))


def counted(number: int, noun: str) -> str:
    """Returns a number with its noun: "1 point", "3 points"."""
    return f"{number} {noun if number == 1 else plural(noun)}"


def listed(names: Iterable[str], joint: str = "and", most: int = 12) -> str:
    """Joins names as "A, B and C". Those past ``most`` become "3 more"."""
    items = list(names)
    if len(items) > most:
        items[most:] = [f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def unaccented(text: str) -> str:
    """Returns text in lower case without Latin accents. Other scripts keep their marks, which tell words apart."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """Returns a key for comparing names, which ignores case, accents, spaces, punctuation and a leading "the"."""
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
