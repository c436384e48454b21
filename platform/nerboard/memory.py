"""Gives freed memory back to the system, so that one large job or page does not leave its process large."""

import ctypes
import gc
import threading
import time

LOOK_SECONDS = 5
# A process that used more processor time than this between two looks has been at work.
BUSY_CPU_SECONDS = 0.25


def release_memory_when_idle() -> None:
    """Call it once in each long-lived process, after any fork."""
    threading.Thread(target=_release_after_work, daemon=True).start()


def release_memory() -> None:
    gc.collect()
    # glibc keeps what was freed below a block that is still in use. Other C libraries have no such call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _release_after_work() -> None:
    was_busy = False
    while True:
        before = time.process_time()
        time.sleep(LOOK_SECONDS)
        is_busy = time.process_time() - before > BUSY_CPU_SECONDS
        if was_busy and not is_busy:
            release_memory()
        was_busy = is_busy
