"""Keeps down the memory that the speech models need while they work."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_HEAVY_WORK = threading.Lock()
_EVERY = 0.1  # seconds


def give_back_memory() -> None:
    """Returns freed memory to the system. glibc keeps it, and each thread that decodes would keep its own."""
    if _trim:
        _trim(0)


@contextmanager
def heavy_work() -> Iterator[None]:
    """Has the voice and the careful model take turns, as each needs about 100 MB while it works. Do not nest it.

    Both free large blocks that glibc cannot use again, so memory is given back while they work too.
    """
    done = threading.Event()

    def keep_giving_back() -> None:
        while not done.wait(_EVERY):
            give_back_memory()

    with _HEAVY_WORK:
        threading.Thread(target=keep_giving_back, name="giving back memory", daemon=True).start()
        try:
            yield
        finally:
            done.set()
            give_back_memory()
