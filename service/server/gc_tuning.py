"""Python's own settings, for a process that runs for months."""

import gc


def freeze_startup_objects() -> None:
    """Call it once start-up is over."""
    # What exists now lives for ever, so the collector need not keep walking it. A batch makes many short-lived objects.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
