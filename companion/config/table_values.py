"""One section of a table file, and its values as people write them."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NoReturn, TypeVar

from companion.english.wording import listed, unaccented
from companion.errors import CompanionError
from companion.files import printable
from companion.rules.limits import LONGEST_NAME, LONGEST_SENTENCE

T = TypeVar("T")

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_WHOLE = re.compile(r"[+-]?(?:\d{1,30}|\d{1,3}(?:[, _']\d{3}){1,9})(?:\.00?)?")
_COMMAS = ",;，、､﹐﹑；،؛"  # with those of Chinese, Japanese and Arabic
_BETWEEN_ITEMS = re.compile(rf"(?:[{_COMMAS}]\s*(?:and\s)?|\s(?:and|&)\s)(?![^()]{{0,200}}\))")
_RUN_TOGETHER = re.compile(r'\w"\s*[,;]?\s*"\w')
_NOTHING = ("none", "no", "off", "false")
_YES_OR_NO = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys((*_NOTHING, "n", "0"), False)


def folded(text: str) -> str:
    return " ".join(re.sub("[-_]", " ", unaccented(text)).split())


def _shown(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 200:
        return "so long a number"
    if isinstance(value, list | tuple | Mapping):
        return "a section" if isinstance(value, Mapping) else "a list"
    text = " ".join(printable(str(value)).split())
    return f'"{text[:60]}"' if isinstance(value, str) else text.lower()


def nearest(word: str, words: Iterable[str]) -> str:
    close = get_close_matches(word[:60], list(words), 1)
    return f' Did you mean "{close[0]}"?' if close else ""


def _is_several(item: str) -> bool:
    """A slip in the quotes can leave valid TOML. "Okami, the Wolf" is one name, and "Okami, Xochi" is two."""
    parts = [part.strip() for part in re.split(f"[{_COMMAS}]", item)]
    all_names = len(parts) > 1 and all(part.isalpha() and not part[0].islower() for part in parts)
    return all_names or bool(_RUN_TOGETHER.search(item.translate(_STRAIGHT).replace("'", '"')))


class BadValue(CompanionError):
    """``at`` is the section's name ("" for the top of the file), its number and the key."""

    def __init__(self, message: str, at: tuple[str, int, str]) -> None:
        super().__init__(message)
        self.at = at


class Section:
    """``where`` follows a key in messages, as in "cost of thing 2". A blank value is one that was not given."""

    def __init__(
        self,
        given: Mapping[str, object],
        keys: tuple[str, ...],
        where: str = "",
        at: tuple[str, int] = ("", 0),
        spellings: Mapping[str, str] | None = None,
    ) -> None:
        self.where, self._at = where, at
        self.given: dict[str, object] = {}
        self._written: dict[str, str] = {}
        known = {re.sub("[_ ]", "", word): key for word, key in (spellings or {key: key for key in keys}).items()}
        for written, value in given.items():
            key = known.get(folded(written).replace(" ", ""))
            if key is None:
                guess = nearest(folded(written).replace(" ", "_"), keys) or f" The keys are {listed(keys, most=30)}."
                self.fail(written, f"{_shown(written)}{where} is not a key.{guess}")
            self._written[key] = written
            if key in self.given:
                self.fail(key, f"{key}{where} is given twice. Remove one.")
            if value is not None and not (isinstance(value, str) and not printable(value).strip()):
                self.given[key] = value

    def fail(self, key: str, message: str) -> NoReturn:
        raise BadValue(message, (*self._at, self._written.get(key, key)))

    def refuse(self, key: str, allowed: str, hint: str = "") -> NoReturn:
        self.fail(key, f"{key}{self.where} must be {allowed}, not {_shown(self.given[key])}.{hint}")

    def _words(self, key: str, value: object, longest: int) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int) or _shown(value) == "so long a number":
            self.refuse(key, "words in quotes")
        text = " ".join(printable(str(value)).translate(_STRAIGHT).split())
        if len(text) > longest:
            self.fail(key, f"{key}{self.where} is over {longest:,} characters. Shorten it.")
        return text

    def text(self, key: str, longest: int = LONGEST_SENTENCE) -> str:
        return self._words(key, self.given.get(key, ""), longest)

    def name(self, key: str = "name") -> str:
        if key not in self.given:
            self.fail(key, f'{key}{self.where} is missing. Add {key} = "...".')
        if not re.search(r"[^\W_]", name := self.text(key, LONGEST_NAME)):
            self.refuse(key, "something that can be said")
        return name

    def items(self, key: str, most: int) -> list[object]:
        """A list, or one section, or a list in words: "Okami, Xochi and Vael"."""
        value = self.given.get(key, [])
        items = _BETWEEN_ITEMS.split(value) if isinstance(value, str) else value
        items = items if isinstance(items, list | tuple) else [items]
        for item in items:
            if isinstance(item, str) and _is_several(item):
                self.fail(key, f"{key}{self.where} has {_shown(item)} as one name. Put straight quotes around each.")
        kept: list[object] = [item for item in items if not isinstance(item, str) or printable(item).strip()]
        if len(kept) > most:
            self.fail(key, f"{key}{self.where} lists {len(kept):,}, and the most is {most:,}. Remove some.")
        return kept

    def names(self, key: str, most: int) -> tuple[str, ...]:
        return tuple(self._words(key, item, LONGEST_NAME) for item in self.items(key, most))

    def _folded(self, key: str) -> str:
        value = self.given[key]
        return folded(printable(value) if isinstance(value, str) else _shown(value)).rstrip(".")

    def is_off(self, key: str) -> bool:
        return key not in self.given or self._folded(key) in _NOTHING

    def number(self, key: str, least: int, most: int, default: int = 0, words: Mapping[str, int] | None = None) -> int:
        value = self.given.get(key, default)
        if isinstance(value, str):
            text = " ".join(printable(value).lower().split())
            text = re.sub(r"^1?d(?=\d)" if key == "die" else r" ?(points?|turns?)$", "", text)
            value = int(re.sub(r"[, _']|\..*", "", text)) if _WHOLE.fullmatch(text) else (words or {}).get(text)
        if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
            span = f"{least:,}" if least == most else f"a whole number from {least:,} to {most:,}"
            self.refuse(key, listed((span, *(words or ())), "or"))
        return value

    def choice(self, key: str, spellings: Mapping[str, T], default: T, allowed: Iterable[str] = ()) -> T:
        if key not in self.given:
            return default
        if (said := self._folded(key)) not in spellings:
            allowed = list(allowed or spellings)
            self.refuse(key, listed((f'"{word}"' for word in allowed), "or", most=30), nearest(said, allowed))
        return spellings[said]

    def flag(self, key: str, default: bool) -> bool:
        return self.choice(key, _YES_OR_NO, default, ("true", "false"))
