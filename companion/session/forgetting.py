"""What "forget that" says, and when it asks first. No reply quotes the words."""

from companion.moment import Reply
from companion.store.erasing import Erasure
from companion.store.scrubbing import LOST

_SORTS = {
    "origin": "Meddler's story",
    "deed": "Meddler's story",
    "bounds": "social contract",
    "disputes": "rule for disputes",
}


def _sort(erasure: Erasure) -> str:
    return _SORTS.get(erasure.sort, erasure.sort)


def nothing_to_forget(entry: int) -> Reply:
    text = 'There is nothing to forget: the game holds no words of the table\'s own. "Undo" takes back a move.'
    return Reply(text, "refused", forgets=entry + 1)


def asking_first(erasure: Erasure, entry: int) -> Reply:
    text = f'That would go back to the last {_sort(erasure)}. Erase its words for good? Say "yes" or "no".'
    return Reply(text, "question", forgets=entry + 1)


def forgotten(erasure: Erasure) -> Reply:
    if erasure.sort == LOST:
        return Reply("Forgotten: the last words, which the repair left out, are erased.", forgets=erasure.first)
    return Reply(f"Forgotten: the last {_sort(erasure)} is erased.", forgets=erasure.first)
