"""Keeps down the memory that the speech models need while they work. Only glibc's allocator is tuned."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_HEAVY_WORK = threading.Lock()
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # see mallopt(3)
_MAPPED_FROM = 2_000_000  # bytes; lower saves no more, and slows hearing
_SPARE = 64_000_000  # bytes of free heap that are kept between calls of give_back_memory


def keep_the_heap_small() -> None:
    """Has all threads share one heap, and large blocks kept out of it, where they would leave holes when freed."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _MAPPED_FROM)
        mallopt(_M_TRIM_THRESHOLD, _SPARE)


def give_back_memory() -> None:
    """Returns the heap's free pages to the system."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


@contextmanager
def heavy_work() -> Iterator[None]:
    """Has the voice and the careful model take turns, as each needs about 100 MB while it works. Do not nest it."""
    with _HEAVY_WORK:
        try:
            yield
        finally:
            give_back_memory()
