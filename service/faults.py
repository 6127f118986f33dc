"""Describing a failure without its message, which may quote a story, an address or a token."""

import traceback
from pathlib import Path

_OURS = {"engine", "service", "templates"}
_ROOT = Path(__file__).parent.parent


def describe(error: BaseException) -> str:
    """Its type, and the last line of ours that it passed through."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = Path(frame.f_code.co_filename)
        if path.is_relative_to(_ROOT) and (inside := path.relative_to(_ROOT)).parts[0] in _OURS:
            where = f" at {inside.as_posix()}:{line}"
    return type(error).__name__ + where
