"""Keeps play under a gigabyte, of which the loaded models take three quarters."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_HEAVY_WORK = threading.Lock()


def give_back_memory() -> None:
    """Returns freed memory to the system. glibc keeps it, and each thread that decodes would keep its own."""
    if _trim:
        _trim(0)


@contextmanager
def heavy_work() -> Iterator[None]:
    """Has the voice and the careful model take turns, as each needs 100 MB or more while it works. Do not nest it."""
    with _HEAVY_WORK:
        try:
            yield
        finally:
            give_back_memory()
