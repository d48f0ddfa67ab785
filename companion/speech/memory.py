"""Gives freed memory back to the system. glibc keeps it, and each thread that decodes would keep its own."""

import ctypes
import sys

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back_memory() -> None:
    if _trim:
        _trim(0)
