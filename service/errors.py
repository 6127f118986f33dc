"""The failures that every layer knows, and how to describe any other without giving away what it quotes."""

import traceback
from pathlib import Path

_OURS = {"engine", "service", "templates"}
_ROOT = Path(__file__).parent.parent


class PlainError(Exception):
    """Its text is ready for the operator to read, and holds no address, secret or story."""


class Unavailable(PlainError):
    """Nothing could be stored just now. A provider must not be told that we have its message."""


class RequestRefused(PlainError):
    """An operator's request that was not carried out."""


def describe(error: BaseException) -> str:
    """Its type, and the last line of ours that it passed through. Its message may quote a story or a token."""
    where = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = Path(frame.f_code.co_filename)
        if path.is_relative_to(_ROOT) and (inside := path.relative_to(_ROOT)).parts[0] in _OURS:
            where = f" at {inside.as_posix()}:{line}"
    return type(error).__name__ + where


def explain(error: BaseException) -> str:
    """A failure in words that are safe to log and to store."""
    return str(error) if isinstance(error, PlainError) else describe(error)
