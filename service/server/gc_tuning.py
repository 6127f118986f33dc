"""Python's own settings, for a process that runs for months."""

import ctypes
import gc
import platform

_M_MMAP_THRESHOLD = -3


def freeze_startup_objects() -> None:
    """Call it once start-up is over."""
    # What exists now lives for ever, so the collector need not keep walking it. A batch makes many short-lived objects.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, glibc learns to keep blocks as large as a whole mail, in each thread that has once had one.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1_000_000)
