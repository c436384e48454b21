"""Gives freed memory back to the system, so that one large job or page does not leave its process large."""

import ctypes
import gc
import resource
import threading
import time
from collections.abc import Callable

LOOK_SECONDS = 5
# A process that used more processor time than this between two looks is at work.
BUSY_CPU_SECONDS = 0.25
_M_ARENA_MAX = -8  # from glibc's malloc.h

# What each cache does to hold less in an idle process.
shrinkers: list[Callable[[], None]] = []


def release_memory_when_idle() -> None:
    """Call it once in each long-lived process, after any fork and before its threads get work."""
    # Each thread would get a heap of its own, and the end of such a heap is never trimmed.
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    threading.Thread(target=_release_after_work, daemon=True).start()


def release_memory() -> None:
    for shrink in shrinkers:
        shrink()
    gc.collect()
    _call_glibc("malloc_trim", 0)  # by itself it keeps all that was freed below a block in use


def peak_memory() -> int:
    """The most that this process has had so far, in the system's own unit."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _call_glibc(name: str, *arguments: int) -> None:
    """Does nothing with a C library that lacks the function."""
    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)


def _release_after_work() -> None:
    at_release = time.process_time()
    while True:
        before = time.process_time()
        time.sleep(LOOK_SECONDS)
        if time.process_time() - before < BUSY_CPU_SECONDS < before - at_release:
            release_memory()
            at_release = time.process_time()
